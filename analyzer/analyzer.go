// Package analyzer is the flow from two trees, or two releases, to a Report.
// It reads releases and programs as text, and runs neither.
//
// The work is in the packages below, and each stage can be called alone:
//
//	upgrade   two trees → the dependencies that move → their release files
//	release   two releases → typed changes, and facts about what they ship
//	rules     changes and facts → findings
//	impact    findings and the repository's program → uses
//	fix       uses → edits
//	report    all of that, with its verdicts
//
// [Analyzer.Check] runs them all for a pull request. The Diff methods start from
// two releases that the user names. On the way, each upgrade is a draft.
package analyzer

import (
	"cmp"
	"path/filepath"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/budget"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/notes"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

// The defaults of Options.
const (
	DefaultCacheSize    = 2 << 30
	DefaultMemoryBudget = 768 << 20
)

// Options configure an Analyzer.
type Options struct {
	// IndexURL is the main index. Empty means the public one.
	IndexURL       string
	PrivateIndexes []index.Private
	// UserSettings are those of pip and uv. Only the command line has any.
	UserSettings index.UserSettings
	// DataDir holds the cache of downloads and comparisons.
	DataDir   string
	CacheSize int64
	// MemoryBudget is about how much the releases being read at one time may
	// take. A pair that needs more runs alone.
	MemoryBudget int64
	// OneRun says that the process ends after one report. Judging then goes on with
	// what the last comparison has read, which MemoryBudget does not count meanwhile.
	OneRun   bool
	Progress index.Progress
	Notes    NotesOptions
}

// Analyzer checks upgrades. It is safe for concurrent use, and callers that
// want the same upgrade share one download and one comparison.
type Analyzer struct {
	indexes  upgrade.Indexes
	comparer *release.Comparer
	memory   *budget.Budget
	// notes is nil if no release notes are read.
	notes        *notes.Reader
	notesOptions NotesOptions
}

// New returns an Analyzer. It touches neither the disk nor the network.
func New(options Options) (*Analyzer, error) {
	configured, err := index.NewSet(options.IndexURL, options.PrivateIndexes, options.UserSettings)
	if err != nil {
		return nil, err
	}
	store := cache.New(filepath.Join(options.DataDir, "cache"), cmp.Or(options.CacheSize, DefaultCacheSize))
	memory := budget.New(cmp.Or(options.MemoryBudget, DefaultMemoryBudget))
	var reader *notes.Reader
	if options.Notes.APIURL != "" {
		if reader, err = notes.NewReader(options.Notes.APIURL, store); err != nil {
			return nil, err
		}
	}
	return &Analyzer{
		indexes:      upgrade.Indexes{Configured: configured, Downloader: &index.Downloader{Cache: store, Progress: options.Progress}},
		comparer:     &release.Comparer{Cache: store, Memory: memory, KeepsLast: options.OneRun},
		memory:       memory,
		notes:        reader,
		notesOptions: options.Notes,
	}, nil
}

// Guard turns a panic in work into an error, as the analyzer does for its own
// goroutines, so that one review's bug cannot stop a server.
func Guard(work func() error) error { return parallel.Guard(work) }
