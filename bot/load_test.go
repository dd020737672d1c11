package bot_test

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

const (
	mebibyte = 1 << 20
	// With default settings, the server's resident memory stays under these, in MiB.
	usualPeak, azurePeak = 1024, 1536
	// The kernel's cap counts what is mapped, also the threads' stacks that are never touched.
	mappedBeyondResident = 256

	azure, azureOld, azureNew = "pulumi-azure-native", "2.68.0", "3.29.0"
	loadPublicURL             = "https://wheelwatch.example"
)

// capped is the real binary with default settings, which the kernel stops at a cap.
type capped struct {
	*world
	server *process
	peak   int
}

func (w *world) spawnCapped(peak int) capped {
	return capped{w, w.spawnAlone(launch{
		memoryKiB: (peak + mappedBeyondResident) * 1024, env: []string{"WHEELWATCH_PUBLIC_URL=" + loadPublicURL},
	}), peak}
}

// expectAll asserts that each pull request fails for a hit, and that the server kept within its peak.
func (c capped) expectAll(pulls []*githubtest.Pull, hit string) {
	c.Helper()
	for _, pull := range pulls {
		for deadline := time.Now().Add(10 * time.Minute); pull.Check().Conclusion == "" && time.Now().Before(deadline); {
			select {
			case <-c.server.exited:
				c.Fatal("the server died: ", c.server.ProcessState)
			case <-time.After(100 * time.Millisecond):
			}
		}
		c.assert(pull, "failure", hit)
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.server.Process.Pid))
	c.must(err)
	peakKiB, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	c.must(err)
	cpu, _ := c.server.metric("process_cpu_seconds_total")
	if c.Logf("peak %d MiB, %.1f s of CPU", peakKiB/1024, cpu); peakKiB/1024 >= c.peak {
		c.Errorf("the peak is over %d MiB", c.peak)
	}
}

// python returns so many MiB of source under a folder, in files of 64 KiB that all differ.
func python(folder string, size int, header string) files {
	all := files{}
	for i := range size * 16 {
		var source strings.Builder
		source.WriteString(header)
		for n := 0; source.Len() < 64<<10-200; n++ {
			fmt.Fprintf(&source, "def rule_%d_%d(ports, name):\n    return [(name, port + %d) for port in ports if port > 1024]\n\n\n", i, n, i*n)
		}
		all[fmt.Sprintf("%s/group%d/module%d.py", folder, i/100, i)] = source.String()
	}
	return all
}

func TestLoadOfLargeRepositories(t *testing.T) {
	releasetest.Full(t)
	for name, source := range map[string]func() files{
		"100 MiB that the pin does not govern":  func() files { return python("other", 100, "") },
		"200 MiB that the pin does not govern":  func() files { return python("other", 200, "") },
		"100 MiB that all imports the provider": func() files { return python("infra", 100, "import pulumi_demo\n") },
		"as much as the limit allows":           func() files { return python("infra", 511, "") },
		"as many files as GitHub lists at once": func() files {
			all := files{}
			for i := range 98_000 {
				all[fmt.Sprintf("web/component%d/part%d.ts", i/100, i)] = fmt.Sprint(i)
			}
			return all
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, all := newWorld(t, githubtest.Options{}), source()
			for path, content := range withManyFiles(project()) {
				all["infra/"+path] = content
			}
			repo := w.installation.CreateRepo("large", all)
			var pulls []*githubtest.Pull
			opened := w.github.Hold(func() {
				for i := range 16 {
					changes := files{"infra/requirements.txt": "pulumi-demo==" + breaking}
					if i%4 == 3 { // reviews that read the same files share them, so some read others
						changes[fmt.Sprintf("infra/group0/module%d.py", i)] = githubtest.Deleted
					}
					pulls = append(pulls, repo.OpenPull(changes))
				}
			})
			c := w.spawnCapped(usualPeak)
			w.deliver(opened...)
			c.expectAll(pulls, "infra/__main__.py#L3")
		})
	}
}

func (w *world) listAzure() {
	for _, version := range []string{azureOld, azureNew} {
		w.must(w.index.Add(releasetest.Listed{Path: releasetest.Real(w, azure, version)}))
	}
}

// openAzureMajor upgrades a new repository, in which that breaks one line.
func (w *world) openAzureMajor(name string) *githubtest.Pull {
	repo := w.installation.CreateRepo(name, withManyFiles(files{
		"Pulumi.yaml": "name: infra\nruntime: python\n", "requirements.txt": azure + "==" + azureOld,
		"__main__.py": "import pulumi_azure_native as azure\n\nazure.insights.ActionGroup('alerts', resource_group_name='main')\n",
	}))
	return repo.OpenPull(files{"requirements.txt": azure + "==" + azureNew})
}

// keepReading has some readers view a pull request's diff page, until stop is called.
func (w *world) keepReading(pull *githubtest.Pull, readers int) (stop func()) {
	path := regexp.MustCompile(loadPublicURL + `([^)#\s]+)`).FindStringSubmatch(pull.AppComments()[0].Body)[1]
	stopped := make(chan struct{})
	var group sync.WaitGroup
	for range readers {
		group.Go(func() {
			for views := 1; ; views++ {
				if status, text := get(w.url + path); status != http.StatusOK {
					w.Errorf("the page gave %d: %.200s", status, text)
					return
				}
				select {
				case <-stopped:
					if views >= 5 {
						return
					}
				case <-time.After(50 * time.Millisecond):
				}
			}
		})
	}
	return func() {
		close(stopped)
		group.Wait()
	}
}

func TestLoadOfAzureNative(t *testing.T) {
	releasetest.Full(t)
	w := newWorld(t, githubtest.Options{})
	w.listAzure()
	c := w.spawnCapped(azurePeak)
	openMajors := func(prefix string) (pulls []*githubtest.Pull) {
		for i := range 16 {
			pulls = append(pulls, w.openAzureMajor(fmt.Sprint(prefix, i)))
		}
		return pulls
	}
	t.Log("16 majors, with nothing cached")
	first := openMajors("cold")
	c.expectAll(first, "__main__.py#L3")

	// What follows compares nothing anew, and so has no claim to the higher peak.
	c.server.kill()
	c = w.spawnCapped(usualPeak)
	t.Log("16 majors and 4 readers of their page")
	stop := w.keepReading(first[0], 4)
	pulls := openMajors("cached")
	c.expectAll(pulls, "__main__.py#L3")
	stop()
	t.Log("12 readers")
	w.keepReading(first[0], 12)()
	c.expectAll(pulls, "__main__.py#L3")
}

func TestLoadOfReviewsThatWait(t *testing.T) {
	releasetest.Full(t)
	w := newWorld(t, githubtest.Options{})
	w.listAzure()
	wheel, tarballs := w.stallWheel(breaking), w.stallTarballs("slow")
	c := w.spawnCapped(azurePeak)
	pulls := append(w.openMany(w.repo, 16, pin(breaking)), w.openAzureMajor("slow"))
	w.await("the downloads", func() bool { return wheel.waiting.Load() > 0 && tarballs.waiting.Load() > 0 })
	if resident, _ := c.server.metric("process_resident_memory_bytes"); resident > 150*mebibyte {
		t.Errorf("waiting takes %.0f MiB", resident/mebibyte)
	}
	wheel.release()
	tarballs.release()
	c.expectAll(pulls, "__main__.py#L3")
}

// BenchmarkSmallReviewBeside gives the slowest time from webhook to check run for
// a small upgrade that is cached, while the real binary has other work.
func BenchmarkSmallReviewBeside(b *testing.B) {
	// Each prepares the world, and returns what starts the other work, or keeps it going.
	others := map[string]func(w *world) (keepBusy func()){
		"nothing": func(*world) func() { return func() {} },
		"a slow wheel": func(w *world) func() {
			w.stallWheel(alsoBreaking)
			return sync.OnceFunc(func() {
				slow := w.installation.CreateRepo("slow", project())
				w.openMany(slow, 16, pin(alsoBreaking))
			})
		},
		"a slow tarball": func(w *world) func() {
			w.listAzure()
			slow := w.stallTarballs("slow")
			return sync.OnceFunc(func() {
				w.openAzureMajor("slow")
				w.await("the download", func() bool { return slow.waiting.Load() > 0 })
			})
		},
		"a cold azure-native major": func(w *world) func() {
			w.listAzure()
			var major *githubtest.Pull
			return func() {
				if major != nil && major.Check().Conclusion == "" {
					time.Sleep(200 * time.Millisecond) // to sample each of its stages
					return
				}
				// The last major's search for an unaffected release may still be writing to it.
				w.await("an empty cache", func() bool { return os.RemoveAll(filepath.Join(w.config.DataDir, "cache")) == nil })
				w.awaitConclusion(w.repo.OpenPull(pin(breaking)), "failure")
				major = w.openAzureMajor(fmt.Sprint("azure", time.Now().UnixNano()))
			}
		},
	}
	for _, name := range slices.Sorted(maps.Keys(others)) {
		b.Run(name, func(b *testing.B) {
			w := newWorld(b, githubtest.Options{})
			keepBusy := others[name](w)
			w.spawnAlone(launch{})
			w.awaitConclusion(w.repo.OpenPull(pin(breaking)), "failure")
			var slowest time.Duration
			for b.Loop() {
				keepBusy()
				started := time.Now()
				w.awaitConclusion(w.repo.OpenPull(pin(breaking)), "failure")
				slowest = max(slowest, time.Since(started))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(slowest.Seconds(), "slowest-s")
		})
	}
}

// One review kills the process. The test does the killing for it,
// whenever that review asks GitHub for its comparison.
func TestAfterKillsOnlyTheReviewAtFaultIsNotChecked(t *testing.T) {
	releasetest.Full(t)
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	var deadly *githubtest.Pull
	var innocent []*githubtest.Pull
	opened := w.github.Hold(func() {
		deadly = w.repo.OpenPull(pin(breaking))
		for range 15 {
			innocent = append(innocent, w.repo.OpenPull(pin(harmless)))
		}
	})
	reached := make(chan struct{}, 100)
	w.intercept(func(rw http.ResponseWriter, r *http.Request, github http.Handler) {
		if strings.Contains(r.URL.Path, "/compare/") {
			delay := 700 * time.Millisecond // long enough that all which start with it die with it
			if strings.Contains(r.URL.Path, deadly.Head()) {
				reached <- struct{}{}
				delay = time.Minute
			}
			select {
			case <-time.After(delay):
			case <-r.Context().Done():
				return
			}
		}
		github.ServeHTTP(rw, r)
	})
	server := w.spawnAlone(launch{})
	w.deliver(opened...)
	for kill := range 5 {
		select {
		case <-reached:
		case <-time.After(patience):
			t.Fatalf("the review did not resume after %d kills", kill)
		}
		time.Sleep(100 * time.Millisecond)
		server.kill()
		server = w.spawnAlone(launch{})
	}
	for _, pull := range innocent {
		w.await("an answer", func() bool { return pull.Check().Conclusion != "" })
		w.assert(pull, "success", harmless)
	}
	w.awaitConclusion(deadly, "failure")
	if summary := deadly.Check().Summary; !strings.Contains(summary, "stopped 5 times") {
		t.Errorf("the summary: %s", summary)
	}
}
