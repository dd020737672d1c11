package analyzer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// examination takes one changed requirement to the index, and from there to its findings.
type examination struct {
	subject
	analyzer *Analyzer
	move     manifest.Move
	listings *listings
	// alwaysCompare fetches and compares even a release with itself.
	alwaysCompare bool
	downloads     map[fileID]index.Download
}

func (a *Analyzer) newExamination(move manifest.Move, listings *listings) *examination {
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
	if e.isRespelled() {
		return nil
	}
	return e.examineReleases(ctx)
}

// isRespelled reports whether both sides ask the same indexes for the same
// files, so that there is no need to ask which those are.
func (e *examination) isRespelled() bool {
	old, next := e.move.Old, e.move.New
	if e.upgrade.Kind != report.Relocked || old.Source.Kind != manifest.FromIndex || !slices.Equal(e.searched(old.Source), e.searched(next.Source)) {
		return false
	}
	return slices.EqualFunc(old.Hashes, next.Hashes, func(a, b manifest.Hash) bool { return a.Digest == b.Digest })
}

func (e *examination) examineReleases(ctx context.Context) error {
	newProject, err := e.list(ctx, e.move.New.Source)
	if err != nil {
		return err
	}
	if newProject.Quarantined {
		e.find(rules.Quarantined(e.move.Package))
		return errors.New("the index offers no files of a quarantined project")
	}
	var oldProject *index.Project
	var oldErr error
	if e.move.Old != nil {
		oldProject, oldErr = e.list(ctx, e.move.Old.Source)
	}
	versions := e.move.ResolveVersions(oldProject.Versions(), newProject.Versions())
	e.upgrade.Inferred = versions.Inferred
	e.noteSameVersion(versions.Old, versions.New)
	if e.isRespelled() {
		return nil
	}

	var oldFiles []index.File
	if oldProject != nil {
		oldFiles, oldErr = releaseOf(oldProject, e.move.Old, versions.Old)
	}
	newFiles, err := releaseOf(newProject, e.move.New, versions.New)
	// With the index's spelling, "==5.4" and "==5.4.0" are one upgrade.
	if len(oldFiles) > 0 {
		e.upgrade.Old = oldFiles[0].Version()
	}
	if len(newFiles) > 0 {
		e.upgrade.New = newFiles[0].Version()
	}
	e.find(rules.CheckVersions(e.move.Package, e.upgrade.Old, e.upgrade.New)...)
	if err != nil {
		return notListedYet{err}
	}
	if oldErr != nil {
		// The new release still gets the checks that need only one.
		e.fail(fmt.Errorf("the old release could not be compared: %w", oldErr))
	}
	return e.examineFiles(ctx, oldFiles, newFiles)
}

// releaseOf returns the files of the version that a requirement has settled on.
func releaseOf(project *index.Project, requirement *manifest.Requirement, version string) ([]index.File, error) {
	if version == "" {
		return nil, fmt.Errorf("the index lists no release that %s%s allows", project.Name, requirement.Range)
	}
	return project.Release(version)
}

func (e *examination) noteSameVersion(old, next string) {
	before, oldErr := pep440.Parse(old)
	after, newErr := pep440.Parse(next)
	if oldErr == nil && newErr == nil && before.Equal(after) && !e.alwaysCompare {
		e.upgrade.Kind = report.Relocked
	}
}
