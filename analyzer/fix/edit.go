package fix

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/patch"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// span is a stretch of a file as it is stored.
type span = report.ByteRange

func contains(outer, inner span) bool { return outer.Start <= inner.Start && inner.End <= outer.End }

// sortEdits orders edits by place, with an insertion before what replaces the text after it, and drops repeats.
func sortEdits(edits []report.Edit) []report.Edit {
	slices.SortFunc(edits, func(a, b report.Edit) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(a.Text, b.Text))
	})
	return slices.Compact(edits)
}

// overlaps lists the sorted edits that cannot be made together with another.
func overlaps(edits []report.Edit) map[report.Edit]bool {
	found := map[report.Edit]bool{}
	var furthest report.Edit
	for _, edit := range edits {
		if edit.Path == furthest.Path && edit.Start < furthest.End {
			found[edit], found[furthest] = true, true
		}
		if edit.Path != furthest.Path || edit.End > furthest.End {
			furthest = edit
		}
	}
	return found
}

// revision is one file with sorted edits that do not overlap.
type revision struct {
	edits  []report.Edit
	edited []byte
	// starts holds where each edit's text starts in edited.
	starts []int
}

func revise(original []byte, edits []report.Edit) *revision {
	r := &revision{edits: edits, edited: make([]byte, 0, len(original))}
	done := 0
	for _, edit := range edits {
		r.edited = append(r.edited, original[done:edit.Start]...)
		r.starts = append(r.starts, len(r.edited))
		r.edited, done = append(r.edited, edit.Text...), edit.End
	}
	r.edited = append(r.edited, original[done:]...)
	return r
}

// reviseAll makes sorted edits in each of their files.
func reviseAll(edits []report.Edit, original func(path string) []byte) map[string]*revision {
	revisions := map[string]*revision{}
	for len(edits) > 0 {
		path := edits[0].Path
		count := sort.Search(len(edits), func(i int) bool { return edits[i].Path != path })
		revisions[path], edits = revise(original(path), edits[:count]), edits[count:]
	}
	return revisions
}

// trace finds in the original file a range of the edited one. Part of an edit's
// text stands for all that the edit replaced. A nil revision is a file with no edits.
func (r *revision) trace(edited span) span {
	if r == nil {
		return edited
	}
	find := func(offset int) (inside *report.Edit, original int) {
		i := sort.SearchInts(r.starts, offset+1) - 1
		if i < 0 {
			return nil, offset
		}
		past := offset - r.starts[i] - len(r.edits[i].Text)
		if past < 0 {
			return &r.edits[i], 0
		}
		return nil, r.edits[i].End + past
	}
	inside, start := find(edited.Start)
	if inside != nil {
		start = inside.Start
	}
	inside, last := find(max(edited.End-1, edited.Start))
	if inside != nil {
		return span{Start: start, End: inside.End}
	}
	return span{Start: start, End: last + 1}
}

// Apply makes the fixes of some uses, and returns the files that change. Fixes of
// different upgrades can overlap. Both are then left out, and made lists the others' uses.
func Apply(uses []report.Use) (files []report.EditedFile, made []report.Use) {
	made = slices.DeleteFunc(slices.Clone(uses), func(use report.Use) bool { return use.Fix == nil || use.Fix.Originals == nil })
	editsOf := func(uses []report.Use) (edits []report.Edit) {
		for _, use := range uses {
			edits = append(edits, use.Fix.Edits...)
		}
		return sortEdits(edits)
	}
	// The fixes of one file may depend on each other, through its imports.
	contested := map[string]bool{}
	for edit := range overlaps(editsOf(made)) {
		contested[edit.Path] = true
	}
	made = slices.DeleteFunc(made, func(use report.Use) bool {
		return slices.ContainsFunc(use.Fix.Edits, func(edit report.Edit) bool { return contested[edit.Path] })
	})

	originals := map[string][]byte{}
	for _, use := range made {
		maps.Copy(originals, use.Fix.Originals)
	}
	revisions := reviseAll(editsOf(made), func(path string) []byte { return originals[path] })
	for _, path := range slices.Sorted(maps.Keys(revisions)) {
		if edited := revisions[path].edited; !bytes.Equal(edited, originals[path]) {
			files = append(files, report.EditedFile{Path: path, Original: originals[path], Edited: edited})
		}
	}
	return files, made
}

// Patch returns a patch that `git apply` takes, with some lines of context around each change.
func Patch(files []report.EditedFile, context int) string {
	var text strings.Builder
	for _, file := range files {
		text.WriteString(patch.OfText(file.Path, file.Original, file.Edited, context))
	}
	return text.String()
}

// SafePatch returns the patch of a report's safe fixes, which is empty if it has none.
// Since a report may be shown to many, it quotes only the one line on each side that git needs.
func SafePatch(r *report.Report) string {
	files, _ := Apply(slices.DeleteFunc(r.AllUses(), func(use report.Use) bool { return !use.HasSafeFix() }))
	return Patch(files, 1)
}
