package analyzer

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/index"
	"github.com/wheelwatch/wheelwatch/analyzer/manifest"
	"github.com/wheelwatch/wheelwatch/analyzer/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// examination takes one changed requirement to the index, and from there to its findings.
type examination struct {
	subject
	analyzer *Analyzer
	move     manifest.Change
	listings *listings
	// alwaysCompare fetches and compares even a release with itself.
	alwaysCompare bool
	downloads     map[fileID]index.Download
}

func (a *Analyzer) newExamination(move manifest.Change, listings *listings) *examination {
	e := &examination{analyzer: a, move: move, listings: listings, downloads: map[fileID]index.Download{}}
	e.upgrade = report.Upgrade{
		Package: move.Package, Old: declared(move.Old), New: declared(move.New),
		Kind: report.Upgraded, DeclaredIn: move.DeclaredIn,
	}
	return e
}

// declared is what to call a side until its version is settled.
func declared(requirement *manifest.Requirement) string {
	if requirement == nil {
		return ""
	}
	return cmp.Or(requirement.Version, requirement.Range)
}

// release lets the cache evict the examination's downloads.
func (e *examination) release() {
	for _, download := range e.downloads {
		download.Release()
	}
}

// isNews is false for a change of wording that installs the same files as before.
func (e *examination) isNews() bool {
	return e.upgrade.Kind != report.Relocked || e.upgrade.NewFile != nil || len(e.upgrade.Findings)+len(e.upgrade.Problems) > 0
}

// run fails only when ctx ends. Whatever else goes wrong is recorded as a Problem.
func (e *examination) run(ctx context.Context) error {
	if err := parallel.Guard(func() error { return e.examine(ctx) }); err != nil {
		e.fail(err)
	}
	return ctx.Err()
}

func (e *examination) examine(ctx context.Context) error {
	old, next := e.move.Old, e.move.New
	switch {
	case next == nil:
		e.upgrade.Kind = report.Removed
		return nil
	case old == nil:
		e.upgrade.Kind = report.Added
	default:
		e.judgeSources(old.Source, next.Source)
		e.noteSameVersion(old.Version, next.Version)
	}
	if next.Source.Kind != manifest.FromIndex {
		return e.skip(next.Source)
	}

	newProject, err := e.list(ctx, next.Source)
	if err != nil {
		return err
	}
	if newProject.Quarantined {
		e.find(rules.Quarantined(e.move.Package))
		return errors.New("the index offers no files of a quarantined project")
	}
	var oldProject *index.Project
	var oldErr error
	if old != nil {
		oldProject, oldErr = e.list(ctx, old.Source)
	}
	if err := e.settleVersions(oldProject, newProject); err != nil {
		return cmp.Or(oldErr, err)
	}
	if e.upgrade.Kind == report.Relocked && oldProject == newProject && len(old.Hashes)+len(next.Hashes) == 0 {
		return nil
	}
	e.find(rules.CheckVersions(e.move.Package, e.upgrade.Old, e.upgrade.New)...)

	newFiles, err := newProject.Release(e.upgrade.New)
	if errors.Is(err, index.ErrNotFound) {
		return notListedYet{err}
	} else if err != nil {
		return err
	}
	var oldFiles []index.File
	if oldProject != nil {
		oldFiles, oldErr = oldProject.Release(e.upgrade.Old)
	}
	if oldErr != nil {
		// The new release still gets the checks that need only one.
		e.fail(fmt.Errorf("the old release could not be compared: %w", oldErr))
	}
	return e.examineFiles(ctx, oldFiles, newFiles)
}

func (e *examination) settleVersions(oldProject, newProject *index.Project) error {
	var oldListed, newListed []string
	if oldProject != nil && e.move.Old.IsRange() {
		oldListed = oldProject.FinalVersions()
	}
	if e.move.New.IsRange() {
		newListed = newProject.FinalVersions()
	}
	versions, err := e.move.Settle(oldListed, newListed)
	if err != nil {
		return notListedYet{err}
	}
	e.upgrade.Old, e.upgrade.New, e.upgrade.Inferred = versions.Old, versions.New, versions.Inferred
	e.noteSameVersion(versions.Old, versions.New)
	return nil
}

func (e *examination) noteSameVersion(old, next string) {
	before, oldErr := pep440.Parse(old)
	after, newErr := pep440.Parse(next)
	if oldErr == nil && newErr == nil && before.Equal(after) && !e.alwaysCompare {
		e.upgrade.Kind = report.Relocked
	}
}
