package review

import (
	"context"
	"database/sql"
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

// storedStates is what testdata/schema-1.sql holds, once its requests are absorbed.
// The dump is never rewritten: every later version must find the same in it.
func storedStates() map[string]state {
	at := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	failing := objections{"-Wlbf-2MYv5c9XSN4pnDIw", "1Q3selCXkdCGvyHYJ39fmQ", "7S8Lshp0jdtoZ5MtySrSgg", "Yn6fLthSuf8syFAX0EEv9g"}
	return map[string]state{
		"pull/7": {
			Due: true, Fresh: true, Rerun: true, SecondLookAt: at, Delivery: "third", AnnouncedHead: "bbb",
			Commands: []command{
				{Kind: Recheck, ReceivedAt: at},
				{Kind: Accept, Comment: &Comment{ID: 31, Author: "second", CreatedAt: at}, ReceivedAt: at},
			},
			Reactions: []reaction{{30, github.ThumbsUp}},
			Comment:   commentState{ID: 29, Searched: true, MayExist: true, Unanswered: true},
			Check: checkState{
				Head: "aaa", ExternalID: "pull/7#A", ID: 41, Content: "answer", Annotations: 1, Concluded: true, CompletedAt: at,
			},
			Strays: []checkState{{Head: "aaa", ExternalID: "pull/7#B", Unanswered: true}},
			wordedLedger: wordedLedger{
				Worded: ledger{Shown: []showing{{moment{at, at}, failing}}, Accepted: []acceptance{{"first", failing}}}, WordedHead: "aaa",
			},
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
	want := storedStates()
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

	got := map[string]state{}
	for len(got) < len(want) {
		select {
		case job := <-jobs:
			m, err := decodeState(job.State)
			if err != nil {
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
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(state{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAWordedAcceptanceCoversOnlyWhatItCanHaveCovered(t *testing.T) {
	addUse := func(line int) func(*report.Report) {
		return func(r *report.Report) {
			finding := &r.Upgrades[0].Findings[1]
			finding.Uses = append(finding.Uses, report.Use{Path: "a.py", Line: line, Effect: report.Fails})
		}
	}
	for name, test := range map[string]struct {
		edit    func(*report.Report)
		covered bool
	}{
		"the same report":          {func(*report.Report) {}, true},
		"a finding went away":      {func(r *report.Report) { r.Upgrades[0].Findings = r.Upgrades[0].Findings[1:] }, true},
		"a second hit on the line": {addUse(1), true},
		"a hit on another line":    {addUse(2), false},
		"another file":             {func(r *report.Report) { r.Upgrades[0].NewFile.SHA256 = "c" }, false},
		"a new critical finding": {func(r *report.Report) {
			r.Upgrades[0].Findings = append(r.Upgrades[0].Findings, report.Finding{ID: "quarantined", Level: report.Critical})
		}, false},
		"a problem hides the upgrade": {func(r *report.Report) { *r = report.Report{Problems: []report.Problem{{}}} }, false},
	} {
		stored, found := storedStates()["pull/7"], failingReport()
		test.edit(found)
		stored.convert(found, report.FailingVerdicts)
		by := stored.Ledger.accepters(objectionsIn(found, report.FailingVerdicts, "bbb"))
		if slices.Equal(by, []string{"first"}) != test.covered {
			t.Errorf("%s: accepted by %v", name, by)
		}
	}
}
