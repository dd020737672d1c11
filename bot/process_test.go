package bot_test

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

var binaryDir string

// hasRaceDetector makes the tests some ten times as slow.
var hasRaceDetector = func() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}()

func TestMain(m *testing.M) {
	// Most tests here wait for one of the server's pauses, and so need no core of
	// their own. A -parallel on the command line still decides.
	testsPerCore := 4
	if hasRaceDetector {
		testsPerCore = 2
	}
	err := flag.Set("test.parallel", strconv.Itoa(testsPerCore*runtime.GOMAXPROCS(0)))
	if err != nil {
		panic(err)
	}
	if binaryDir, err = os.MkdirTemp("", "wheelwatch-binary"); err != nil {
		panic(err)
	}
	m.Run()
	os.RemoveAll(binaryDir)
}

func build(name string, flags ...string) (path string, err error) {
	path = filepath.Join(binaryDir, name)
	arguments := slices.Concat([]string{"build", "-buildvcs=false", "-o", path}, flags, []string{"../cmd/wheelwatch"})
	if output, err := exec.Command("go", arguments...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
}

var buildBinary = sync.OnceValues(func() (string, error) { return build("wheelwatch") })

// buildLikeTheTests builds the binary with the race detector if the tests have it.
// That cannot be the rule, since the detector's memory fits under no cap.
var buildLikeTheTests = sync.OnceValues(func() (string, error) {
	if hasRaceDetector {
		return build("wheelwatch-race", "-race")
	}
	return buildBinary()
})

// process is the real `wheelwatch serve`.
type process struct {
	*exec.Cmd
	url, metricsURL string
	// exited is closed once ProcessState is set.
	exited chan struct{}
}

// launch describes a process beyond what every one is given.
type launch struct {
	dataDir, databaseURL string
	// binary replaces the one built from this checkout.
	binary string
	env    []string
	// memoryKiB caps all that the process may allocate.
	memoryKiB int
}

func (w *world) command(l launch) *exec.Cmd {
	w.Helper()
	binary := l.binary
	if binary == "" {
		var err error
		binary, err = buildBinary()
		w.must(err)
	}
	key := filepath.Join(w.TempDir(), "key.pem")
	w.must(os.WriteFile(key, append([]byte("\ufeff"), w.github.PrivateKey...), 0o600)) // as some editors save it
	command := exec.Command(binary, "serve")
	if l.memoryKiB > 0 {
		command = exec.Command("/bin/sh", "-c", `ulimit -d "$1" && exec "$0" serve`, binary, strconv.Itoa(l.memoryKiB))
	}
	command.Env = []string{
		fmt.Sprint("WHEELWATCH_APP_ID=", w.github.AppID), "WHEELWATCH_PRIVATE_KEY_FILE=" + key,
		"WHEELWATCH_WEBHOOK_SECRET=" + w.github.WebhookSecret + "\n", "WHEELWATCH_GITHUB_API_URL=" + w.config.GitHubAPIURL,
		"WHEELWATCH_INDEX_URL=" + w.index.URL, "WHEELWATCH_DATA_DIR=" + l.dataDir, "WHEELWATCH_DATABASE_URL=" + l.databaseURL,
		"WHEELWATCH_LISTEN=127.0.0.1:0", "WHEELWATCH_METRICS_LISTEN=127.0.0.1:0",
	}
	command.Env = append(command.Env, l.env...)
	return command
}

// spawn returns once the process listens.
func (w *world) spawn(l launch) *process {
	w.Helper()
	p := &process{Cmd: w.command(l), exited: make(chan struct{})}
	output, err := p.StderrPipe()
	w.must(err)
	w.must(p.Start())
	w.Cleanup(p.kill)
	listening := make(chan struct{})
	go func() {
		defer close(p.exited)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			fmt.Fprintln(&w.log, lines.Text())
			var record struct{ Msg, Address, Metrics string }
			if json.Unmarshal(lines.Bytes(), &record) == nil && record.Msg == "listening" {
				p.url, p.metricsURL = "http://"+record.Address, "http://"+record.Metrics
				close(listening)
			}
		}
		_ = p.Wait() // ProcessState tells
	}()
	select {
	case <-listening:
	case <-p.exited:
		w.Fatal("the server did not start: ", p.ProcessState)
	}
	return p
}

// spawnAlone starts the one node that gets all webhooks.
func (w *world) spawnAlone(l launch) *process {
	w.Helper()
	l.dataDir = w.config.DataDir
	p := w.spawn(l)
	w.url = p.url
	w.github.SetWebhookURL(p.url + "/webhook")
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill() // it may have exited
	<-p.exited
}

// metric sums the samples whose name and labels start with prefix.
func (p *process) metric(prefix string) (sum float64, found bool) {
	_, text := get(p.metricsURL + "/metrics")
	for _, match := range regexp.MustCompile(`(?m)^`+regexp.QuoteMeta(prefix)+`\S* (\S+)$`).FindAllStringSubmatch(text, -1) {
		value, _ := strconv.ParseFloat(match[1], 64)
		sum, found = sum+value, true
	}
	return sum, found
}

func (p *process) idle() bool {
	jobs, found := p.metric("wheelwatch_jobs")
	return found && jobs == 0
}

func TestTheBinaryRefusesBadSettingsWithoutQuotingSecrets(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	for want, variable := range map[string]string{
		"no webhook secret": "WHEELWATCH_WEBHOOK_SECRET=",
		"not the key":       "WHEELWATCH_PRIVATE_KEY_FILE=" + string(w.github.PrivateKey),
	} {
		command := w.command(launch{dataDir: w.config.DataDir})
		command.Env = append(command.Env, variable)
		output, _ := command.CombinedOutput()
		if command.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), want) || strings.Contains(string(output), "BEGIN") {
			t.Errorf("%v: %s", command.ProcessState, output)
		}
	}
}

func TestSIGTERMDrains(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	server := w.spawnAlone(launch{})
	var pull *githubtest.Pull
	release := w.holdAt(githubtest.RouteCreateCheck, func() { pull = w.repo.OpenPull(pin(harmless)) })
	w.must(server.Process.Signal(syscall.SIGTERM))
	w.await("the drain", func() bool { return strings.Contains(w.log.String(), "draining") })
	if status, _ := get(server.url + "/readyz"); status != 0 {
		t.Errorf("/readyz answers %d while draining", status)
	}
	release()
	if <-server.exited; !server.ProcessState.Success() {
		t.Error(server.ProcessState)
	}
	w.assert(pull, "success", harmless)
}

func TestWorkResumesWithinAMinuteOfAKill(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	server := w.spawnAlone(launch{})
	var pull *githubtest.Pull
	release := w.holdAt(githubtest.RouteCreateComment, func() { pull = w.repo.OpenPull(pin(harmless)) })
	server.kill()
	release()

	restarted := time.Now()
	w.spawnAlone(launch{})
	w.awaitConclusion(pull, "success")
	if took := time.Since(restarted); took > time.Minute || len(w.repo.CheckRuns("")) != 1 {
		t.Errorf("after %v: %+v", took, w.repo.CheckRuns(""))
	}
	w.assert(pull, "success", harmless)
}
