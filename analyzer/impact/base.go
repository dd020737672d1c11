package impact

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// revision is a file as the proposal found it, and as it leaves it.
type revision struct {
	base, head *listing
	// isNew says that the base lacks the file, and isUnread that the base's could
	// not be read. Either way base is empty.
	isNew, isUnread bool
}

// compareWithBase settles what depends on who wrote a line. It reads nothing of
// the base unless some use does.
func (s *search) compareWithBase(ctx context.Context) error {
	s.markSuppressed()
	dependsOnBase := func(use *foundUse) bool { return use.rejection.ByOldToo || use.shifted || use.Suppression != "" }
	pending := slices.DeleteFunc(slices.Clone(s.found), func(use *foundUse) bool { return !dependsOnBase(use) })
	revisions, err := s.readRevisions(ctx, pending)
	if err != nil {
		return err
	}
	for _, use := range pending {
		revised := revisions[use.file]
		if revised == nil {
			continue
		}
		line := revised.head.line(use.Line)
		// A copy of a suppressed line is a new suppression, and there is no telling which is the copy.
		if use.Suppression != "" && revised.base.counts[line] < revised.head.counts[line] {
			use.Suppression = report.SuppressedInChange
		}
		// Nothing in a call shows which order of arguments it is written for.
		wasRewritten := !revised.isNew && !revised.isUnread && revised.base.counts[line] == 0
		if use.shifted && wasRewritten && use.Suppression == "" {
			use.Effect, use.Outcome = report.Possible, use.Outcome+", which this change may intend"
		}
	}
	candidates := slices.DeleteFunc(pending, func(use *foundUse) bool { return !use.rejection.ByOldToo })
	return s.markAlreadyBroken(ctx, candidates, revisions)
}

// readRevisions returns the revision of each changed file that holds one of the uses.
func (s *search) readRevisions(ctx context.Context, uses []*foundUse) (map[*program.File]*revision, error) {
	changed := map[string]*program.File{}
	for _, use := range uses {
		if s.changed[use.Path] {
			changed[use.Path] = use.file
		}
	}
	revisions := map[*program.File]*revision{}
	if s.code.Base == nil || len(changed) == 0 {
		return revisions, nil
	}
	files, err := s.code.Base.Read(ctx, slices.Sorted(maps.Keys(changed)))
	if err != nil {
		return nil, fmt.Errorf("read the base's source: %w", err)
	}
	for _, base := range files {
		head, isNew := changed[base.Path], errors.Is(base.Err, fs.ErrNotExist)
		revisions[head] = &revision{base: newListing(base.Data), head: newListing(head.Data), isNew: isNew, isUnread: base.Err != nil && !isNew}
	}
	return revisions, nil
}
