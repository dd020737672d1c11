package bot_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/bot"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

type files = githubtest.Files

const (
	// patience is generous, since it is spent only by a test that fails.
	patience = 4 * time.Minute

	bothFunctions = "def get_queue(name=None): ...\ndef get_topic(name=None): ...\n"
	oneFunction   = "def get_queue(name=None): ...\n"
	usesTopic     = "import pulumi_demo\n\npulumi_demo.get_topic()\n"
	usesQueue     = "import pulumi_demo\n\npulumi_demo.get_queue()\n"

	// The releases of pulumi-demo. Both breaking ones lose get_topic.
	current, harmless, breaking, alsoBreaking, suspicious = "1.0.0", "1.0.1", "1.1.0", "1.2.0", "1.3.0"
)

func pin(version string) files { return files{"requirements.txt": "pulumi-demo==" + version + "\n"} }

func project() files {
	return files{"requirements.txt": pin(current)["requirements.txt"], "__main__.py": usesTopic, "Pulumi.yaml": "name: infra\nruntime: python\n"}
}

// world is a GitHub with one repository, an index, and later a bot.
type world struct {
	testing.TB
	github       *githubtest.Server
	installation *githubtest.Installation
	repo         *githubtest.Repo
	index        *releasetest.Index
	log          logBuffer

	config bot.Config
	bot    *bot.Bot
	// url is the bot's public port, and metricsURL its private one.
	url, metricsURL string
	stop            func()
}

func newWorld(tb testing.TB, options githubtest.Options) *world {
	tb.Helper()
	w := &world{TB: tb, github: githubtest.New(options)}
	tb.Cleanup(w.github.Close)
	w.installation = w.github.Install("acme")
	w.repo = w.installation.CreateRepo("infra", project())

	var err error
	w.index, err = releasetest.NewIndex()
	w.must(err)
	tb.Cleanup(w.index.Close)
	for version, source := range map[string]string{current: bothFunctions, harmless: bothFunctions, breaking: oneFunction, alsoBreaking: oneFunction} {
		w.publish(version, map[string]string{"pulumi_demo/__init__.py": source})
	}
	w.publish(suspicious, map[string]string{"pulumi_demo/__init__.py": bothFunctions, "hook.pth": "import os\n"})

	w.config = bot.Config{
		AppID: w.github.AppID, PrivateKey: w.github.PrivateKey, WebhookSecret: w.github.WebhookSecret,
		GitHubAPIURL: w.github.APIURL, DataDir: tb.TempDir(), Logger: slog.New(slog.NewJSONHandler(&w.log, nil)),
	}
	w.config.Analyzer, err = analyzer.New(analyzer.Options{IndexURL: w.index.URL, DataDir: w.config.DataDir})
	w.must(err)
	tb.Cleanup(func() {
		if log := w.log.String(); tb.Failed() {
			tb.Log("the end of the bot's log:\n" + log[max(len(log)-6000, 0):])
		}
	})
	return w
}

// running returns a world whose bot has started.
func running(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.start()
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) publish(version string, content map[string]string) {
	w.Helper()
	path, err := releasetest.Release{Name: "pulumi-demo", Version: version, Files: content}.WriteWheel(w.TempDir())
	w.must(err)
	w.must(w.index.Add(releasetest.Listed{Path: path}))
}

func (w *world) listen() (net.Listener, string) {
	w.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	return listener, "http://" + listener.Addr().String()
}

// start runs the bot in this process.
func (w *world) start() {
	w.Helper()
	server, err := bot.New(w.Context(), w.config)
	w.must(err)
	public, url := w.listen()
	private, metricsURL := w.listen()
	w.bot, w.url, w.metricsURL = server, url, metricsURL
	w.github.SetWebhookURL(url + "/webhook")

	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() {
		served <- server.Serve(ctx, public, private)
		public.Close()
	}()
	w.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			w.Error(err)
		}
	})
	w.Cleanup(w.stop)
	if status, text := get(url + "/healthz"); status != http.StatusOK {
		w.Fatal("the bot did not start: ", text)
	}
}

func (w *world) await(what string, done func() bool) {
	w.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatal("timed out waiting for " + what)
		}
	}
}

// awaitBacklog waits until no job runs or is due, and delayed ones wait.
func (w *world) awaitBacklog(delayed int) {
	w.Helper()
	w.await("the queue to settle", func() bool {
		backlog, err := w.bot.Backlog(w.Context())
		w.must(err)
		return backlog.Running+backlog.Due == 0 && backlog.Delayed == delayed
	})
}

func (w *world) settle() {
	w.Helper()
	w.awaitBacklog(0)
}

func (w *world) awaitConclusion(pull *githubtest.Pull, conclusion string) {
	w.Helper()
	w.await("a check run that is "+conclusion, func() bool { return pull.Check().Conclusion == conclusion })
}

// expect settles, then asserts the head's conclusion, and that there is one
// comment with all the phrases, or none if there are no phrases.
func (w *world) expect(pull *githubtest.Pull, conclusion string, phrases ...string) {
	w.Helper()
	w.settle()
	w.assert(pull, conclusion, phrases...)
}

func (w *world) assert(pull *githubtest.Pull, conclusion string, phrases ...string) {
	w.Helper()
	if check := pull.Check(); check.Conclusion != conclusion {
		w.Fatalf("the check run is %q, want %q: %s\n%s", check.Conclusion, conclusion, check.Title, check.Summary)
	}
	comments := pull.AppComments()
	if len(comments) != min(len(phrases), 1) {
		w.Fatalf("%d comments: %+v", len(comments), comments)
	}
	for _, phrase := range phrases {
		if !strings.Contains(comments[0].Body, phrase) {
			w.Fatalf("the comment lacks %q:\n%s", phrase, comments[0].Body)
		}
	}
}

func (w *world) assertAllConcluded() {
	w.Helper()
	for _, run := range w.repo.CheckRuns("") {
		if run.Conclusion == "" {
			w.Errorf("check run left open: %+v", run)
		}
	}
}

// holdAt makes the next request to a route wait, and returns once it has come.
func (w *world) holdAt(route string, cause func()) (release func()) {
	w.Helper()
	first, arrived, released := make(chan struct{}, 1), make(chan struct{}), make(chan struct{})
	first <- struct{}{}
	w.github.BeforeRequest(func(asked, _ string) {
		if asked != route {
			return
		}
		select {
		case <-first:
			close(arrived)
			<-released
		default:
		}
	})
	release = sync.OnceFunc(func() { close(released) })
	w.Cleanup(release)
	cause()
	select {
	case <-arrived:
	case <-time.After(patience):
		w.Fatal("no request to " + route)
	}
	return release
}

func (w *world) deliver(webhooks ...githubtest.Webhook) {
	w.Helper()
	for _, webhook := range webhooks {
		if status := w.github.Deliver(webhook); status != http.StatusAccepted {
			w.Fatalf("%s %s was answered with %d", webhook.Event, webhook.Action, status)
		}
	}
}

// send returns the status and body of a reply, or 0 if there was none.
func send(method, url string, body io.Reader, header map[string]string) (status int, text string) {
	request, err := http.NewRequest(method, url, body)
	if err != nil {
		panic(err)
	}
	for name, value := range header {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

func get(url string) (status int, text string) { return send(http.MethodGet, url, nil, nil) }

func (w *world) post(event, signature string, body io.Reader) int {
	status, _ := send(http.MethodPost, w.url+"/webhook", body,
		map[string]string{"X-GitHub-Event": event, "X-GitHub-Delivery": "by-hand", "X-Hub-Signature-256": signature})
	return status
}

func (w *world) postSigned(event string, body []byte) int {
	return w.post(event, w.github.Sign(body), bytes.NewReader(body))
}

func reactionsTo(pull *githubtest.Pull, id int64) string {
	for _, comment := range pull.Comments() {
		if comment.ID == id {
			return strings.Join(comment.Reactions, " ")
		}
	}
	return "no such comment"
}

type logBuffer struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.Write(line)
}

func (l *logBuffer) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.String()
}
