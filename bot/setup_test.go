package bot_test

import (
	"bufio"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// setUp runs the real `wheelwatch setup` and plays the browser. It returns the install link.
func (w *world) setUp() string {
	w.Helper()
	binary, err := buildBinary()
	w.must(err)
	command := exec.CommandContext(w.Context(), binary, "setup", "--org", "acme", "--public-url", "http://127.0.0.1:1")
	command.Env = []string{"WHEELWATCH_GITHUB_API_URL=" + w.github.APIURL, "WHEELWATCH_DATA_DIR=" + w.config.DataDir}
	command.Stderr = &w.log
	output, err := command.StdoutPipe()
	w.must(err)
	w.must(command.Start())
	lines := bufio.NewScanner(output)
	nextLink := func() string {
		for lines.Scan() {
			if line := strings.TrimSpace(lines.Text()); strings.HasPrefix(line, "http://") {
				return line
			}
		}
		return ""
	}

	back, err := w.github.SubmitManifest(nextLink())
	w.must(err)
	send(http.MethodGet, back, nil, nil)
	install := nextLink()
	_, err = io.Copy(io.Discard, output)
	w.must(err)
	w.must(command.Wait())
	return install
}

func TestServeFindsWhatSetupSaved(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{Enterprise: true, Permissions: map[string]string{}, Events: []string{}})
	if link := w.setUp(); link != w.github.WebURL+"/github-apps/wheelwatch-acme/installations/new" {
		t.Errorf("the install link is %q", link)
	}
	binary, err := buildBinary()
	w.must(err)
	w.github.SetWebhookURL(w.startOnFreePort("/readyz", func(port string) []string {
		return []string{binary, "serve", "--listen", "127.0.0.1:" + port, "--data-dir", w.config.DataDir, "--index-url", w.index.URL}
	}) + "/webhook")
	pull := w.repo.OpenPull(pin(breaking))
	w.awaitConclusion(pull, "failure")
	w.assert(pull, "failure", "__main__.py#L3")
}
