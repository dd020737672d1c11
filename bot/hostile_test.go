package bot_test

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// publishBomb lists a wheel whose one module inflates to 4 GiB of blank lines,
// and claims to be of declaredSize.
func (w *world) publishBomb(version string, declaredSize uint64) {
	w.Helper()
	var block, data bytes.Buffer
	deflater, _ := flate.NewWriter(&block, flate.DefaultCompression)
	_, _ = deflater.Write(bytes.Repeat([]byte{'\n'}, 1<<20)) // a buffer cannot fail
	w.must(deflater.Flush())
	stream := bytes.Repeat(block.Bytes(), 4<<10)

	archive := zip.NewWriter(&data)
	metadata, err := archive.Create("pulumi_demo-" + version + ".dist-info/METADATA")
	w.must(err)
	fmt.Fprintf(metadata, "Metadata-Version: 2.1\nName: pulumi-demo\nVersion: %s\n", version)
	module, err := archive.CreateRaw(&zip.FileHeader{
		Name: "pulumi_demo/__init__.py", Method: zip.Deflate, CompressedSize64: uint64(len(stream)), UncompressedSize64: declaredSize,
	})
	w.must(err)
	_, err = module.Write(stream)
	w.must(err)
	w.must(archive.Close())
	path := filepath.Join(w.TempDir(), "pulumi_demo-"+version+"-py3-none-any.whl")
	w.must(os.WriteFile(path, data.Bytes(), 0o600))
	w.must(w.index.Add(releasetest.Listed{Path: path}))
}

func TestHostileInputIsRefusedUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	server := w.spawnAlone(launch{memoryKiB: 1_000_000_000 / 1024})
	longLine := "x = '" + strings.Repeat("a", 100e6) + "'\n"
	brackets := "x = " + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + "\n"
	w.publishBomb("2.0.0", 4<<30)
	w.publishBomb("2.0.1", 1<<20)
	w.publish("2.0.2", map[string]string{"pulumi_demo/__init__.py": longLine})
	w.publish("2.0.3", map[string]string{"pulumi_demo/__init__.py": brackets})
	withFile := func(path, content string) files {
		change := pin(breaking)
		change["__main__.py"], change[path] = usesQueue, content
		return change
	}

	// survives asserts that a refusal was cheap, and that the next job succeeds.
	survives := func(name string, refuse func()) {
		t.Helper()
		before, _ := server.metric("process_cpu_seconds_total")
		refuse()
		after, alive := server.metric("process_cpu_seconds_total")
		if t.Logf("%s: %.2f s of CPU", name, after-before); !alive || after-before > 10 {
			t.Fatalf("%s was not refused within seconds", name)
		}
		w.awaitConclusion(w.repo.OpenPull(pin(harmless)), "success")
	}
	for _, test := range []struct {
		name, cause string
		change      files
	}{
		{"a zip bomb", "too large", pin("2.0.0")},
		{"a zip bomb that hides its size", "corrupt", pin("2.0.1")},
		{"a long line in a release", "too large", pin("2.0.2")},
		{"brackets in a release", "nest", pin("2.0.3")},
		{"a long line in the source", "long.py", withFile("long.py", "import pulumi_demo\n"+longLine)},
		// Python refuses this too, so it matters only in a file that a program runs.
		{"brackets in the source", "__main__.py", withFile("__main__.py", "import pulumi_demo\n"+brackets)},
		{"a long line in a dependency file", "requirements.txt", files{"requirements.txt": "pulumi-demo==1.0.1 # " + longLine}},
		{"brackets in a dependency file", "pyproject.toml", files{"pyproject.toml": brackets + "[project]\ndependencies = ['pulumi-demo']\n"}},
	} {
		survives(test.name, func() {
			pull := w.repo.OpenPull(test.change)
			w.await("an answer to "+test.name, func() bool { return pull.Check().Conclusion != "" })
			w.assert(pull, "failure", test.cause)
		})
	}
	survives("oversized webhooks", w.sendOversizedWebhooks)
	survives("a flood of large unsigned webhooks", w.floodWithLargeWebhooks)

	if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process.Pid)); err == nil {
		t.Logf("%s", regexp.MustCompile(`VmHWM:.*`).Find(status))
	}
}

func (w *world) sendOversizedWebhooks() {
	body := make([]byte, 26<<20)
	for _, reader := range []io.Reader{bytes.NewReader(body), io.MultiReader(bytes.NewReader(body))} {
		// The server may hang up before the client has looked at its answer.
		if status := w.post("pull_request", w.github.Sign(body), reader); status != http.StatusRequestEntityTooLarge && status != 0 {
			w.Errorf("status %d", status)
		}
	}
	w.await("both refusals", func() bool { return strings.Count(w.log.String(), "larger than 25 MiB") == 2 })
}

// floodWithLargeWebhooks keeps 2 GB of bodies one byte from complete, and shows
// that a real webhook is taken meanwhile.
func (w *world) floodWithLargeWebhooks() {
	body := make([]byte, 24<<20)
	var senders sync.WaitGroup
	stalled, finish := io.Pipe()
	for range 90 {
		senders.Go(func() {
			if status := w.post("pull_request", w.github.Sign(nil), io.MultiReader(bytes.NewReader(body), stalled)); status/100 == 2 {
				w.Errorf("status %d", status)
			}
		})
	}
	w.await("the flood", func() bool { return strings.Count(w.log.String(), "too many large bodies") >= 80 })
	w.deliver(w.github.Hold(func() { w.repo.OpenPull(files{"README.md": "text"}) })...)
	finish.Close()
	senders.Wait()
}
