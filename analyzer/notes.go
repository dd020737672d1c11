package analyzer

import (
	"cmp"
	"context"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release/notes"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// NotesOptions say whether release notes are read, and from where.
type NotesOptions struct {
	// APIURL is the only API that is asked. Empty means that no notes are read.
	APIURL string
	// Credentials serve where a Proposal brings none.
	Credentials notes.Credentials
	// Timeout is the longest that a report waits for all its notes.
	Timeout time.Duration
}

const (
	defaultNotesTimeout = 5 * time.Second
	// notesAtOnce counts upgrades. Each has up to three requests under way.
	notesAtOnce = 4
)

// addReleaseNotes gives each upgrade the notes about what the code uses. Whatever
// goes wrong is told beside them, and fails nothing.
func (a *Analyzer) addReleaseNotes(ctx context.Context, credentials notes.Credentials, drafts []*draft) {
	if a.notes == nil {
		return
	}
	if credentials.Token == nil {
		credentials = a.notesOptions.Credentials
	}
	// Upgrades whose turn comes after the deadline still run, to say so.
	timed, cancel := context.WithTimeout(ctx, cmp.Or(a.notesOptions.Timeout, defaultNotesTimeout))
	defer cancel()
	_ = parallel.Each(ctx, len(drafts), notesAtOnce, func(_, i int) error {
		d := drafts[i]
		isKeptInRepository := d.newSource.IsFolder() && d.repository == ""
		if d.Kind != report.Upgraded || isKeptInRepository {
			return nil
		}
		err := parallel.Guard(func() error {
			d.ReleaseNotes = a.notes.Read(timed, credentials, notes.Upgrade{
				Repository: d.repository, Old: d.Old, New: d.New, Used: d.declared, Findings: d.Findings,
			})
			return nil
		})
		if err != nil {
			d.ReleaseNotes = &report.ReleaseNotes{Unread: err.Error()}
		}
		return nil
	})
}
