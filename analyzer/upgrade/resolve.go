package upgrade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// Resolve works out a move's versions, and downloads its files. It fails only if a
// tree cannot be reached or ctx ends; any other fault is among the result's Problems.
func (r *Resolver) Resolve(ctx context.Context, move manifest.Move) (*Resolved, error) {
	return (&resolution{resolver: r, move: move, head: r.Head}).runOrFail(ctx)
}

// ResolveAlone is Resolve for one release, as if it were added. isInBase says which
// tree has it, should it be kept in the repository.
func (r *Resolver) ResolveAlone(ctx context.Context, name string, requirement *manifest.Requirement, isInBase bool) (*Resolved, error) {
	work := &resolution{resolver: r, move: manifest.Move{Package: name, New: requirement}, head: r.Head}
	if isInBase {
		work.head = r.Base
	}
	return work.runOrFail(ctx)
}

// Latest stands for the newest final release that is not yanked.
const Latest = "latest"

// ResolveVersions downloads two versions of a package from its default index,
// even if they are the same version. newVersion may be Latest. It fails if either
// is no version.
func (r *Resolver) ResolveVersions(ctx context.Context, name, oldVersion, newVersion string) (*Resolved, error) {
	fromIndex := manifest.Source{Kind: manifest.FromIndex}
	newRequirement := &manifest.Requirement{Version: newVersion, Source: fromIndex}
	versions := []string{oldVersion, newVersion}
	if strings.EqualFold(newVersion, Latest) {
		// With no version it is a range that allows all, and so resolves to the newest.
		newRequirement.Version, versions = "", versions[:1]
	}
	for _, version := range versions {
		if _, err := specifier.Version(version); err != nil {
			return nil, fmt.Errorf("%q is not a version, such as 5.4.0", version)
		}
	}
	move := manifest.Move{
		Package: manifest.Normalize(name),
		Old:     &manifest.Requirement{Version: oldVersion, Source: fromIndex},
		New:     newRequirement,
	}
	resolved := (&resolution{resolver: r, move: move, comparesSameVersion: true}).run(ctx)
	resolved.Inferred = false // the user named both
	return resolved, nil
}

// resolution is the work on one move. It fills in its Resolved step by step.
type resolution struct {
	Resolved
	resolver *Resolver
	move     manifest.Move
	// comparesSameVersion says that one version on both sides is still an upgrade to
	// fetch and compare, and not a relock.
	comparesSameVersion bool
	// head is the tree that a new release is read from, if the repository keeps it.
	head tree.Tree
	// treeErr says that a tree could not be reached, which is no fault of the upgrade's.
	treeErr error
}

func (r *resolution) runOrFail(ctx context.Context) (*Resolved, error) {
	resolved := r.run(ctx)
	if err := cmp.Or(ctx.Err(), r.treeErr); err != nil {
		resolved.Close()
		return nil, err
	}
	return resolved, nil
}

func (r *resolution) run(ctx context.Context) *Resolved {
	r.Resolved = Resolved{
		Kind: report.Upgraded, Old: versionOrRange(r.move.Old), New: versionOrRange(r.move.New),
		Facts:     rules.Facts{Package: r.move.Package, Listing: rules.Listing{Now: time.Now()}},
		downloads: map[fileID]index.Download{},
	}
	if err := parallel.Guard(func() error { return r.resolve(ctx) }); err != nil {
		r.addProblem(err)
	}
	return &r.Resolved
}

func versionOrRange(requirement *manifest.Requirement) string {
	if requirement == nil {
		return ""
	}
	return cmp.Or(requirement.Version, requirement.Range)
}

// resolve settles what the dependency files alone can tell, and leaves the rest
// to the index.
func (r *resolution) resolve(ctx context.Context) error {
	base, head := r.move.Old, r.move.New
	switch {
	case head == nil:
		r.Kind = report.Removed
		return nil
	case r.move.LeavesCoreOpen() && !r.comparesSameVersion:
		r.Kind, r.SkipReason = report.Skipped, "a range of the core is checked only against the providers' requirements"
		return nil
	case base == nil:
		r.Kind = report.Added
	default:
		r.compareSources(base.Source, head.Source)
		r.markIfRelocked(base.Version, head.Version)
	}
	switch {
	case head.Folder() != "":
		return r.resolveKept(ctx)
	case head.Source.Kind != manifest.FromIndex:
		return r.skip(head.Source)
	case base.Folder() != "":
		return r.resolveFromKept(ctx)
	}
	if r.installsSameFiles() {
		return nil
	}
	return r.resolveOnIndex(ctx)
}

func (r *resolution) resolveOnIndex(ctx context.Context) error {
	newProject, err := r.resolver.list(ctx, r.move.Package, r.move.New.Source)
	if err != nil {
		return err
	}
	if newProject.Quarantined {
		r.Facts.Listing.Quarantined = true
		return errors.New("the index offers no files of a quarantined project")
	}
	r.Facts.Listing.Status, r.Facts.Listing.StatusReason = newProject.Retired, newProject.RetiredReason
	var oldProject *index.Project
	var oldErr error
	if r.move.Old != nil {
		oldProject, oldErr = r.resolver.list(ctx, r.move.Package, r.move.Old.Source)
	}

	versions := r.move.ResolveVersions(oldProject.Candidates(r.move.Python()), newProject.Candidates(r.move.Python()))
	r.Inferred = versions.Inferred
	// Two ranges can prove to mean one version: ">=6" and ">=6,<7" while 7 is not out.
	r.markIfRelocked(versions.Old, versions.New)
	if r.installsSameFiles() {
		return nil
	}

	var oldFiles []index.File
	if oldProject != nil {
		oldFiles, oldErr = filesOf(oldProject, r.move.Old, versions.Old)
	}
	newFiles, newErr := filesOf(newProject, r.move.New, versions.New)
	// With the index's spelling, "==5.4" and "==5.4.0" are one upgrade.
	if len(oldFiles) > 0 {
		r.Old = oldFiles[0].Version()
	}
	if len(newFiles) > 0 {
		r.New = newFiles[0].Version()
	}
	r.Facts.Versions = rules.Versions{Old: r.Old, New: r.New}
	if newErr != nil {
		return notListedYet{newErr}
	}
	if oldErr != nil {
		// The new release still gets the checks that need only one.
		r.addProblem(fmt.Errorf("the old release could not be compared: %w", oldErr))
	}
	return r.fetchPairs(ctx, oldFiles, newFiles)
}

// filesOf returns the files of the version that a requirement has resolved to.
func filesOf(project *index.Project, requirement *manifest.Requirement, version string) ([]index.File, error) {
	if version == "" {
		return nil, fmt.Errorf("the index lists no release that %s%s allows", project.Name, requirement.Range)
	}
	return project.Release(version)
}

func (r *resolution) markIfRelocked(oldVersion, newVersion string) {
	if specifier.Same(oldVersion, newVersion) && !r.comparesSameVersion {
		r.Kind = report.Relocked
	}
}

// installsSameFiles reports whether both sides ask the same indexes for the same
// files, so that there is no need to ask which those are.
func (r *resolution) installsSameFiles() bool {
	base, head := r.move.Old, r.move.New
	if r.Kind != report.Relocked || base.Source.Kind != manifest.FromIndex {
		return false
	}
	sameIndexes := slices.Equal(r.searchedIndexes(base.Source), r.searchedIndexes(head.Source)) &&
		slices.Equal(base.Source.FirstIndexes, head.Source.FirstIndexes)
	sameHashes := slices.EqualFunc(base.Hashes, head.Hashes, func(a, b manifest.Hash) bool { return a.Digest == b.Digest })
	return sameIndexes && sameHashes && slices.Equal(base.Unhashed, head.Unhashed) && base.NoBinary == head.NoBinary
}
