package bot_test

import (
	"bytes"
	"database/sql"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/wheelwatch/wheelwatch/bot/githubtest"
	"github.com/wheelwatch/wheelwatch/bot/queue/queuetest"
)

func TestWritesThatLandAfterTheyWereRepeatedAreTidiedUp(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	var delayed sync.Map
	landings := make(chan func(), 2)
	w.intercept(func(rw http.ResponseWriter, r *http.Request, github http.Handler) {
		if r.Method == http.MethodPost && strings.HasPrefix(r.URL.Path, "/repos/") {
			if _, repeated := delayed.LoadOrStore(r.URL.Path, true); !repeated {
				late := r.Clone(t.Context())
				body, _ := io.ReadAll(r.Body)
				late.Body = io.NopCloser(bytes.NewReader(body))
				landings <- func() { github.ServeHTTP(httptest.NewRecorder(), late) }
				rw.WriteHeader(http.StatusGatewayTimeout)
				return
			}
		}
		github.ServeHTTP(rw, r)
	})
	w.start()
	pull := w.repo.OpenPull(pin(breaking))
	w.awaitConclusion(pull, "failure")
	(<-landings)()
	(<-landings)()
	if len(pull.AppComments()) != 2 || pull.Check().Conclusion != "" {
		t.Fatal("the late writes did not land")
	}
	w.expect(pull, "failure", breaking)
	w.assertAllConcluded()
}

func TestAnAPIThatLagsBehindItsWebhookIsAskedAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	var first *httptest.ResponseRecorder
	reads := 0 // one job runs at a time
	w.intercept(func(rw http.ResponseWriter, r *http.Request, github http.Handler) {
		if strings.Contains(r.URL.Path, "/pulls/") {
			if reads++; reads == 1 {
				first = httptest.NewRecorder()
				github.ServeHTTP(first, r)
			}
			if reads <= 2 {
				_, _ = rw.Write(first.Body.Bytes()) // the bot would retry
				return
			}
		}
		github.ServeHTTP(rw, r)
	})
	w.start()
	pull := w.repo.OpenPull(pin(harmless))
	w.expect(pull, "success", harmless)
	pull.Push(pin(breaking))
	w.expect(pull, "failure", breaking)
}

func TestStoredStateThatWouldStopEveryRun(t *testing.T) {
	w := running(t)
	pull := w.repo.OpenPull(pin(harmless))
	for _, test := range []struct{ change, conclusion, phrase string }{
		{`run = run + 5`, "failure", "stopped 5 times"},
		{`state = 'not JSON'`, "success", harmless},
	} {
		w.settle()
		w.stop()
		db, err := sql.Open("sqlite", filepath.Join(w.config.DataDir, "wheelwatch.db"))
		w.must(err)
		_, err = db.Exec(`UPDATE subjects SET ` + test.change)
		w.must(err)
		w.must(db.Close())
		w.start()
		pull.MarkReady()
		w.expect(pull, test.conclusion, test.phrase)
	}
}

func TestAWebhookIsRefusedWhileTheDatabaseIsDownAndRecoveredAfter(t *testing.T) {
	databaseURL := queuetest.Postgres(t)
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.config.DatabaseURL = databaseURL
	w.start()

	restore := queuetest.Disconnect(t, databaseURL)
	pull := w.repo.OpenPull(pin(harmless))
	ready, _ := get(w.url + "/readyz")
	healthy, _ := get(w.url + "/healthz")
	if taken := w.github.Deliveries()[0].Status; taken != 503 || ready != 503 || healthy != 200 {
		t.Errorf("webhook %d, /readyz %d, /healthz %d", taken, ready, healthy)
	}
	restore()
	w.awaitConclusion(pull, "success")
	w.assert(pull, "success", harmless)
}
