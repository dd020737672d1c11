package bot_test

import (
	"database/sql"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
	"github.com/wheelwatch/wheelwatch/bot/queue/queuetest"
)

// firstRelease holds what a server built from commit 57eea5f left behind when it
// was killed: its database, the comment that it wrote and the key of its App.
// Every later version must open it. TestRecordWhatTheFirstReleaseStores wrote it.
const firstRelease = "testdata/57eea5f"

const firstPublicURL = "https://wheelwatch.example"

var firstBinary = flag.String("first-release", "", "record "+firstRelease+" anew with this wheelwatch binary; needs sqlite3 and pg_dump")

// history is the pull requests that the first release saw. The stand-in gives
// them the same commits each time.
type history struct {
	// All these failed. The first four were accepted, and the /accept on acceptPending was stored but not yet obeyed.
	rechecked, rebased, worsened, enqueued, acceptPending, unaccepted *githubtest.Pull
	// These had no answer yet: one was being reviewed, and one waited.
	interrupted, waiting *githubtest.Pull
	opened               []githubtest.Webhook
}

func (w *world) replayHistory() history {
	w.Helper()
	wheels, err := filepath.Glob(firstRelease + "/*.whl")
	w.must(err)
	w.index, err = releasetest.NewIndex(wheels...)
	w.must(err)
	w.Cleanup(w.index.Close)
	w.config.Analyzer, err = analyzer.New(analyzer.Options{IndexURL: w.index.URL, DataDir: w.config.DataDir})
	w.must(err)

	var h history
	h.opened = w.github.Hold(func() {
		open := func(version string) *githubtest.Pull { return w.repo.OpenPull(pin(version)) }
		h.rechecked, h.rebased, h.worsened, h.enqueued = open(suspicious), open(breaking), open(breaking), open(breaking)
		h.acceptPending, h.unaccepted, h.interrupted, h.waiting = open(breaking), open(breaking), open(breaking), open(breaking)
	})
	return h
}

// firstSettings give a process the addresses that the first release had. A page
// link names its index, so the index is reached under one fixed name, by a proxy.
func (w *world) firstSettings() []string {
	index, err := url.Parse(strings.TrimSuffix(w.index.URL, "/simple"))
	w.must(err)
	proxy := httptest.NewServer(httputil.NewSingleHostReverseProxy(index))
	w.Cleanup(proxy.Close)
	return []string{"HTTP_PROXY=" + proxy.URL, "WHEELWATCH_INDEX_URL=http://index.example/simple", "WHEELWATCH_PUBLIC_URL=" + firstPublicURL}
}

func TestRecordWhatTheFirstReleaseStores(t *testing.T) {
	if *firstBinary == "" {
		t.Skip("this only records a fixture; see -first-release")
	}
	for _, database := range []string{"sqlite", "postgres"} {
		w := newWorld(t, githubtest.Options{})
		save := func(name string, data []byte) {
			w.must(os.WriteFile(filepath.Join(firstRelease, name), data, 0o600))
		}
		for _, version := range []string{current, breaking, suspicious} {
			name := "pulumi_demo-" + version + "-py3-none-any.whl"
			_, wheel := get(strings.TrimSuffix(w.index.URL, "simple") + "files/" + name)
			save(name, []byte(wheel))
		}
		h := w.replayHistory()
		l := launch{binary: *firstBinary, env: append(w.firstSettings(), "WHEELWATCH_WORKERS=1")}
		dump := exec.Command("sqlite3", filepath.Join(w.config.DataDir, "wheelwatch.db"), ".dump")
		if database == "postgres" {
			l.databaseURL = queuetest.Postgres(t)
			dump = exec.Command("pg_dump", "--inserts", "--no-owner", l.databaseURL)
		}
		server := w.spawnAlone(l)
		w.deliver(h.opened[:6]...)
		w.await("the reviews", server.idle)
		for _, pull := range []*githubtest.Pull{h.rechecked, h.rebased, h.worsened, h.enqueued} {
			pull.Comment(githubtest.Maintainer, "/accept")
			w.awaitConclusion(pull, "neutral")
		}
		w.await("the acceptances", server.idle)
		release := w.holdAt(githubtest.RouteCompare, func() { w.deliver(h.opened[6]) })
		w.deliver(h.opened[7])
		h.acceptPending.Comment(githubtest.Maintainer, "/accept")
		server.kill()
		release()

		statements, err := dump.Output()
		w.must(err)
		// pg_dump's comments and psql commands are not SQL that a driver can run.
		save(database+".sql", regexp.MustCompile(`(?m)^(--.*|\\.*|)\n`).ReplaceAll(statements, nil))
		save("comment.md", []byte(h.rebased.AppComments()[0].Body))
		save("test-key.pem", w.github.PrivateKey)
	}
}

func (w *world) firstReleaseFile(name string) string {
	w.Helper()
	data, err := os.ReadFile(filepath.Join(firstRelease, name))
	w.must(err)
	return string(data)
}

// restore loads a dump so that, whatever today's date is, nothing in it is yet to
// happen and nothing is old enough to be pruned.
func (w *world) restore(dump string, db *sql.DB, now int64) {
	w.Helper()
	defer db.Close()
	dump = regexp.MustCompile(`\b20\d\d(-\d\d-\d\d[T ])`).ReplaceAllString(dump, "2000$1")
	dump = regexp.MustCompile(`SELECT pg_catalog.set_config.*|SET .*_timeout.*`).ReplaceAllString(dump, "")
	_, err := db.Exec(dump + fmt.Sprintf(
		`UPDATE subjects SET requested_at = %[1]d; UPDATE requests SET received_at = %[1]d; UPDATE nodes SET seen_at = 0`, now))
	w.must(err)
}

func TestWhatTheFirstReleaseStoredStillWorks(t *testing.T) {
	t.Parallel()
	for _, database := range []string{"sqlite", "postgres"} {
		t.Run(database, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, githubtest.Options{})
			h := w.replayHistory()
			driver, address := "sqlite", filepath.Join(w.config.DataDir, "wheelwatch.db")
			if database == "postgres" {
				w.config.DatabaseURL = queuetest.Postgres(t)
				driver, address = "pgx", w.config.DatabaseURL
			}
			db, err := sql.Open(driver, address)
			w.must(err)
			dump := w.firstReleaseFile(database + ".sql")
			if !strings.Contains(dump, h.rebased.Head()) {
				t.Fatal("the stand-in now names its commits otherwise; record the fixture anew with -first-release")
			}
			w.restore(dump, db, time.Now().Add(-time.Minute).UnixMilli())

			// Only the marker can lead to this comment, whose ID is not the stored one.
			app, err := github.NewApp(github.Config{APIURL: w.github.APIURL, AppID: w.github.AppID, PrivateKey: w.github.PrivateKey})
			w.must(err)
			w.github.Hold(func() {
				client := app.Installation(w.installation.ID).Repository(w.repo.FullName)
				_, err = client.CreateComment(t.Context(), h.rebased.Number, w.firstReleaseFile("comment.md"))
			})
			w.must(err)

			w.start()
			w.expect(h.interrupted, "failure", breaking)
			w.expect(h.waiting, "failure", breaking)
			w.expect(h.acceptPending, "neutral", "Accepted", githubtest.Maintainer)

			h.rechecked.Comment(githubtest.Maintainer, "/recheck")
			w.expect(h.rechecked, "neutral", "Accepted", githubtest.Maintainer)
			h.rechecked.Push(files{"README.md": "text"})
			w.expect(h.rechecked, "neutral", "Accepted", h.rechecked.Head()[:7])

			h.rebased.ForcePush(pin(breaking))
			w.expect(h.rebased, "neutral", "Accepted", h.rebased.Head()[:7])
			h.worsened.Push(files{"__main__.py": usesQueue, "other.py": usesTopic})
			w.expect(h.worsened, "failure", "other.py")

			group := h.enqueued.Enqueue()
			w.settle()
			if runs := w.repo.CheckRuns(group.HeadSHA); len(runs) != 1 || runs[0].Conclusion != "neutral" {
				t.Errorf("the merge group's check runs: %+v", runs)
			}

			decoy := w.openDecoy(h.unaccepted.Head())
			w.expectCommit(decoy.Head(), "failure", "")
			w.assertNeverPassed(decoy.Head())
			h.unaccepted.Comment(githubtest.Maintainer, "/recheck")
			w.expect(h.unaccepted, "failure", breaking)
			h.unaccepted.Comment(githubtest.Maintainer, "/accept")
			w.expect(h.unaccepted, "neutral", "Accepted")
		})
	}
}

func TestAPageLinkOfTheFirstReleaseStillWorks(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.replayHistory()
	w.github.FailShare(1, 1) // it would refuse that key, and a page does not need it
	w.spawnAlone(launch{env: append(w.firstSettings(), "WHEELWATCH_PRIVATE_KEY_FILE="+firstRelease+"/test-key.pem")})
	links := regexp.MustCompile(firstPublicURL+`([^)#\s]+)`).FindAllStringSubmatch(w.firstReleaseFile("comment.md"), -1)
	if len(links) == 0 {
		t.Fatal("the comment has no link")
	}
	for _, link := range links {
		if status, page := get(w.url + link[1]); status != http.StatusOK || !strings.Contains(page, "get_topic") {
			t.Errorf("%s: status %d:\n%.500s", link[1], status, page)
		}
	}
}
