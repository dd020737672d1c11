package review

import (
	"context"
	"database/sql"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/queue"
)

// storedMemories is what testdata/schema-1.sql holds, once its requests are absorbed.
// The dump is never rewritten: every later version must find the same in it.
func storedMemories() map[string]memory {
	at := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	failing := objectionsIn(failingReport(), report.FailingVerdicts, "aaa")
	return map[string]memory{
		"pull/7": {
			Due: true, Fresh: true, Rerun: true, SecondLookAt: at, Delivery: "third", AnnouncedHead: "bbb",
			Commands: []command{
				{Kind: Recheck, ReceivedAt: at},
				{Kind: Accept, Comment: &Comment{ID: 31, Author: "second", CreatedAt: at}, ReceivedAt: at},
			},
			Reactions: []reaction{{30, github.ThumbsUp}},
			Comment:   commentMemory{ID: 29, Searched: true, MayExist: true, Unanswered: true},
			Check: checkMemory{
				Head: "aaa", ExternalID: "pull/7#A", ID: 41, Content: "answer", Annotations: 1, Concluded: true, CompletedAt: at,
			},
			Strays: []checkMemory{{Head: "aaa", ExternalID: "pull/7#B", Unanswered: true}},
			Ledger: ledger{Shown: []showing{{moment{at, at}, failing}}, Accepted: []acceptance{{"first", failing}}},
		},
		"merge-group/ccc": {Due: true, Delivery: "fourth", Group: &MergeGroup{
			HeadSHA: "ccc", HeadRef: "gh-readonly-queue/main/pr-7-ddd", BaseSHA: "ddd",
			RepositoryURL: "https://github.example/acme/infra", Private: true,
		}},
	}
}

func restore(t *testing.T, dump string) (dir string) {
	t.Helper()
	statements, err := os.ReadFile(dump)
	if err != nil {
		t.Fatal(err)
	}
	dir = t.TempDir()
	db, err := sql.Open("sqlite", filepath.Join(dir, "wheelwatch.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	// As the dump ages, it must be neither pruned nor, on a slow clock, early.
	if _, err := db.Exec(string(statements) + `
		UPDATE subjects SET requested_at = unixepoch() * 1000;
		UPDATE river_job SET scheduled_at = datetime('now', '-1 minute') WHERE state = 'available'`); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestTheFirstReleasesDatabaseKeepsItsWorkAndAcceptances(t *testing.T) {
	want := storedMemories()
	jobs := make(chan queue.Job, len(want))
	q, err := queue.Open(t.Context(), queue.Options{
		Dir: restore(t, "testdata/schema-1.sql"), Workers: 1, Logger: slog.New(slog.DiscardHandler),
		Handler: func(_ context.Context, job *queue.Job) time.Duration {
			jobs <- *job
			return queue.Finished
		},
	})
	if err == nil {
		err = q.Start(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = q.Stop(t.Context()) }()

	got := map[string]memory{}
	for len(got) < len(want) {
		select {
		case job := <-jobs:
			var m memory
			if err := json.Unmarshal(job.State, &m); err != nil {
				t.Fatal(err)
			}
			if err := m.absorb(job.Requests); err != nil || job.Repository != "acme/infra" || job.InstallationID != 5 {
				t.Fatalf("%+v: %v", job.Subject, err)
			}
			got[job.Name] = m
		case <-time.After(90 * time.Second):
			t.Fatalf("only these ran: %v", got)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	stored := got["pull/7"].Ledger
	if by := stored.accepters(objectionsIn(failingReport(), report.FailingVerdicts, "bbb")); !slices.Equal(by, []string{"first"}) {
		t.Errorf("accepted by %v", by)
	}
}
