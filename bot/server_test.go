package bot_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/bot"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

func TestABadOrMissingSignatureChangesNothing(t *testing.T) {
	w := running(t)
	var pull *githubtest.Pull
	body := w.github.Hold(func() { pull = w.repo.OpenPull(pin(harmless)) })[0].Body
	good := w.github.Sign(body)
	for name, signature := range map[string]string{
		"missing": "", "empty": "sha256=", "cut short": good[:len(good)-2], "without its prefix": good[len("sha256="):],
		"not hexadecimal": "sha256=" + strings.Repeat("z", 64), "of another body": w.github.Sign(append(bytes.Clone(body), ' ')),
	} {
		for _, event := range []string{"pull_request", "ping"} {
			if status := w.post(event, signature, bytes.NewReader(body)); status != http.StatusUnauthorized {
				t.Errorf("%s with a signature that is %s: %d", event, name, status)
			}
		}
	}
	w.expect(pull, "")
	if requests := w.installationRequests(); len(requests) > 0 {
		t.Errorf("requests: %+v", requests)
	}
	w.postSigned("pull_request", body)
	w.expect(pull, "success", harmless)
}

func TestGitHubsOwnExampleSignatureIsAccepted(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.config.WebhookSecret = "It's a Secret to Everybody"
	w.start()
	const signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
	if status := w.post("ping", signature, strings.NewReader("Hello, World!")); status != http.StatusAccepted {
		t.Errorf("status %d", status)
	}
}

func TestBodies(t *testing.T) {
	w := running(t)
	padded := func(body []byte, size int) []byte { return append(body, bytes.Repeat([]byte{' '}, size-len(body))...) }
	for name, test := range map[string]struct {
		rewrite func([]byte) []byte
		status  int
	}{
		"a form":      {func(b []byte) []byte { return []byte("payload=" + url.QueryEscape(string(b))) }, http.StatusAccepted},
		"64 KiB":      {func(b []byte) []byte { return padded(b, 64<<10) }, http.StatusAccepted},
		"the largest": {func(b []byte) []byte { return padded(b, 25<<20) }, http.StatusAccepted},
		"cut short":   {func(b []byte) []byte { return b[:len(b)/2] }, http.StatusBadRequest},
		"empty":       {func([]byte) []byte { return nil }, http.StatusBadRequest},
	} {
		var pull *githubtest.Pull
		body := test.rewrite(w.github.Hold(func() { pull = w.repo.OpenPull(files{"README.md": name}) })[0].Body)
		// MultiReader hides the length, so that the body is sent in chunks.
		for _, reader := range []io.Reader{bytes.NewReader(body), io.MultiReader(bytes.NewReader(body))} {
			if status := w.post("pull_request", w.github.Sign(body), reader); status != test.status {
				t.Errorf("%s: status %d, want %d", name, status, test.status)
			}
		}
		w.expect(pull, map[int]string{http.StatusAccepted: "success"}[test.status])
	}
}

func TestRealPayloadsAreAllAcceptedOrIgnored(t *testing.T) {
	data, err := os.ReadFile(releasetest.Tool(t, "webhook-examples/index.json"))
	var events []struct {
		Name     string
		Examples []map[string]json.RawMessage
	}
	if err != nil || json.Unmarshal(data, &events) != nil {
		t.Fatal("cannot read the examples: ", err)
	}
	w := running(t)
	count := 0
	for _, event := range events {
		for i, example := range event.Examples {
			count++
			send := func() {
				body, err := json.Marshal(example)
				w.must(err)
				if status := w.postSigned(event.Name, body); status != http.StatusAccepted {
					t.Errorf("%s %d (%s): status %d", event.Name, i, example["action"], status)
				}
			}
			send()
			if example["installation"] == nil { // as an App would get it
				example["installation"] = json.RawMessage(`{"id": 987654}`)
				send()
			}
		}
	}
	log := w.log.String()
	for _, event := range []string{"pull_request", "merge_group", "installation"} {
		if !regexp.MustCompile(`"webhook stored".*"event":"` + event + `"`).MatchString(log) {
			t.Errorf("no %s event was stored", event)
		}
	}
	if t.Logf("%d payloads", count); count < 300 || strings.Contains(log, `"level":"ERROR"`) {
		t.Errorf("%d payloads, or an error in the log", count)
	}
}

func TestItRefusesToStartAndSaysWhy(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	for want, spoil := range map[string]func(*bot.Config){
		"no webhook secret":    func(c *bot.Config) { c.WebhookSecret = " " },
		"no App ID":            func(c *bot.Config) { c.AppID = 0 },
		"not an RSA key":       func(c *bot.Config) { c.PrivateKey = []byte("key") },
		"check the App ID":     func(c *bot.Config) { c.AppID++ },
		"public URL":           func(c *bot.Config) { c.PublicURL = "wheelwatch.example" },
		"prepare the database": func(c *bot.Config) { c.DatabaseURL = "postgres:///db?host=" + url.QueryEscape(t.TempDir()) },
	} {
		config := w.config
		spoil(&config)
		if _, err := bot.New(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestItDoubtsAnAPIURLAtWhichThereIsNoApp(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.config.GitHubAPIURL += "/api/v4"
	w.start()
	if !strings.Contains(w.log.String(), "check the API URL") {
		t.Error("the log does not name the API URL")
	}
}

func TestItNamesThePermissionsThatTheAppLacks(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{Permissions: map[string]string{"checks": "read"}, Events: []string{"pull_request"}})
	w.start()
	if log := w.log.String(); !strings.Contains(log, "checks: write") || !strings.Contains(log, "issue_comment") {
		t.Error("the log does not name them")
	}
}

func TestItStartsWhileGitHubIsDown(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.github.FailShare(1, 1)
	w.start()
	pull := w.repo.OpenPull(pin(harmless))
	w.github.FailShare(0, 1)
	w.expect(pull, "success", harmless)
}

func TestACredentialedIndexServesOnlyTheAppsOwner(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	var err error
	w.config.Analyzer, err = analyzer.New(analyzer.Options{IndexURL: strings.Replace(w.index.URL, "//", "//user:secret@", 1), DataDir: w.config.DataDir})
	w.must(err)
	w.start()
	strangers := w.github.Install("stranger").CreateRepo("infra", project())
	strangers.SetPrivate(true)
	w.expect(strangers.OpenPull(pin(harmless)), "failure", "pulumi-demo")
	if asked := w.index.Requests(); len(asked) > 0 {
		t.Errorf("the index was asked for %v", asked)
	}
	w.repo.SetPrivate(true)
	w.expect(w.repo.OpenPull(pin(harmless)), "success", harmless)
}

func TestHealthMetricsAndLogs(t *testing.T) {
	w := running(t)
	w.expect(w.repo.OpenPull(pin(breaking)), "failure", breaking)
	for path, want := range map[string]int{"/": 200, "/other": 404, "/healthz": 200, "/readyz": 200, "/metrics": 404, "/webhook": 405} {
		if status, _ := get(w.url + path); status != want {
			t.Errorf("%s: status %d, want %d", path, status, want)
		}
	}
	_, metrics := get(w.metricsURL + "/metrics")
	for _, want := range []string{
		`wheelwatch_run_seconds_count{outcome="breaks-your-code"} 1`, `wheelwatch_webhook_seconds_count{result="stored"} 1`,
		`wheelwatch_jobs{state="due"} 0`, `wheelwatch_github_requests_total{method="PATCH",status="200"} 2`,
	} {
		if !strings.Contains(metrics, want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
	log := w.log.String()
	if !strings.Contains(log, `"msg":"run ended","delivery":"`+w.github.Deliveries()[0].GUID) {
		t.Error("the run is not logged with its delivery")
	}
	for _, secret := range []string{w.github.WebhookSecret, "ghs_", "eyJ", "PRIVATE KEY"} {
		if strings.Contains(log, secret) {
			t.Errorf("the log holds %q", secret)
		}
	}
}

func TestAPageLinkWorksOnAnotherNodeWithNothingStored(t *testing.T) {
	t.Parallel()
	const public = "https://wheelwatch.example"
	w := newWorld(t, githubtest.Options{})
	w.config.PublicURL = public
	w.start()
	pull := w.repo.OpenPull(pin(breaking))
	w.expect(pull, "failure", public)
	path := regexp.MustCompile(public + `([^)#\s]+)`).FindStringSubmatch(pull.AppComments()[0].Body)[1]

	w.stop()
	w.must(os.RemoveAll(w.config.DataDir))
	w.config.PrivateKey = bytes.ReplaceAll(w.config.PrivateKey, []byte("\n"), []byte("\r\n"))
	w.start()
	if status, page := get(w.url + path); status != http.StatusOK || !strings.Contains(page, "get_topic") {
		t.Errorf("status %d:\n%.500s", status, page)
	}
}
