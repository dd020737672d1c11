package impact

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/judge"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// markAlreadyBroken takes the uses that both releases reject for the same reason.
// Those that the proposal left alone are already broken, and the rest stay hits.
//
// That a line is unchanged does not settle it, since another line may be what
// makes it wrong:
//
//	shape = {"size": 1}    # unchanged, and was fine
//	Disk("a", **shape)     # the proposal wrote Disk for Volume
//
// So the base is judged on the old release, and a use is already broken if it has
// a counterpart among what is rejected there.
func (s *search) markAlreadyBroken(ctx context.Context, candidates []*foundUse, revisions map[*program.File]*revision) error {
	var inPython, settings []*foundUse
	for _, use := range candidates {
		if use.file.IsPython() {
			inPython = append(inPython, use)
		} else {
			settings = append(settings, use)
		}
	}
	if err := s.markOldSettings(ctx, settings, revisions); err != nil {
		return err
	}
	if len(inPython) == 0 {
		return nil
	}
	if s.code.Base == nil || !slices.ContainsFunc(s.code.Changed, s.code.Head.ShapesCode) {
		for _, use := range inPython {
			use.Effect = report.AlreadyBroken
		}
		return nil
	}

	rejected, isWhole, err := s.judgeBase(ctx, inPython)
	if err != nil {
		return err
	}
	origins := lineOrigins{revisions: revisions, kept: map[*program.File]map[int]int{}}
	for _, use := range s.withoutCounterpart(inPython, rejected, origins) {
		switch revised := revisions[use.file]; {
		case revised != nil && revised.isUnread:
			use.Effect = report.Possible
			s.addGap(use.file, use.Line, "is rejected by both releases, and its base could not be read to tell whether this change wrote it", "")
		case !isWhole && origins.inBase(use) != 0:
			// Mending a syntax error must not bring blame for all that it was hiding.
			use.Effect = report.AlreadyBroken
		}
	}
	return nil
}

// markOldSettings is markAlreadyBroken for the keys of stacks, where a line stands by itself.
func (s *search) markOldSettings(ctx context.Context, settings []*foundUse, revisions map[*program.File]*revision) error {
	// A stack's file that is new may be one that was renamed.
	inRemovedFiles := map[string]int{}
	if slices.ContainsFunc(settings, func(use *foundUse) bool { return revisions[use.file] != nil }) {
		removed, err := s.code.Base.Read(ctx, slices.DeleteFunc(slices.Clone(s.code.Changed), func(path string) bool {
			return !program.HoldsSettings(path) || s.code.Head.Has(path)
		}))
		if err != nil {
			return fmt.Errorf("read the base's stacks: %w", err)
		}
		for _, file := range removed {
			for _, line := range newListing(file.Data).lines {
				inRemovedFiles[line]++
			}
		}
	}
	for _, use := range settings {
		revised := revisions[use.file]
		if revised == nil || revised.base.counts[revised.head.line(use.Line)] > 0 {
			use.Effect = report.AlreadyBroken
		} else if line := revised.head.line(use.Line); inRemovedFiles[line] > 0 {
			use.Effect = report.AlreadyBroken
			inRemovedFiles[line]--
		}
	}
	return nil
}

// judgeBase returns what the old release rejects in the base's side of the code
// around the candidates, and whether all of that code could be followed.
func (s *search) judgeBase(ctx context.Context, candidates []*foundUse) (rejected []*foundUse, isWhole bool, err error) {
	// A folder that the proposal renames is governed only by its new name.
	governs := func(path string) bool {
		wasRemoved := s.changed[path] && !s.code.Head.Has(path)
		return s.governs(path) || (wasRemoved && !s.ignores(path))
	}
	base, err := s.code.Head.LoadBase(ctx, s.code.Base, s.changed, governs)
	if err != nil {
		return nil, false, err
	}
	graph := base.Graph(program.Environment{Governs: governs, Installs: s.Installs, Packages: s.packages()})

	// A counterpart is in the candidate's own file, or in a changed one. What makes
	// it wrong is in that file, or in one that imports it.
	mayHoldOne := maps.Clone(s.changed)
	for _, use := range candidates {
		mayHoldOne[use.Path] = true
	}
	isNeeded := graph.MayRun(mayHoldOne)
	users := slices.DeleteFunc(s.usersIn(graph), func(file *program.File) bool { return !isNeeded[file] })
	judged, err := judge.Run(ctx, graph, users, judge.Releases{Old: s.Old, New: s.Old, Causes: blame.NewIndex(nil)})
	if err != nil {
		return nil, false, err
	}
	isWhole = len(judged.Overran) == 0 && !slices.ContainsFunc(graph.Sources, func(file *program.File) bool {
		isUnread := file.Err != nil && !errors.Is(file.Err, fs.ErrNotExist)
		return s.changed[file.Path] && (isUnread || file.SyntaxError() != nil)
	})
	return locate(slices.DeleteFunc(judged.Uses, func(use judge.Use) bool { return use.Rejection == nil })), isWhole, nil
}

// withoutCounterpart marks each candidate that has a counterpart in the base as
// already broken, and returns the rest. A counterpart serves one candidate only,
// so the copy of a broken line is a hit.
func (s *search) withoutCounterpart(candidates, inBase []*foundUse, origins lineOrigins) []*foundUse {
	// place is where a use is, by one of three measures. It is empty where a measure does not apply.
	type place struct {
		path, text string
		line       int
	}
	texts := &useTexts{lines: map[*program.File]*listing{}, statements: map[*program.File][]statement{}}
	inChangedFile := func(text func(*foundUse) string) func(*foundUse) place {
		return func(use *foundUse) place {
			if !s.changed[use.Path] {
				return place{}
			}
			return place{text: text(use)}
		}
	}
	measures := []struct{ ofBase, ofHead func(*foundUse) place }{
		{ // The line stayed.
			func(use *foundUse) place { return place{path: use.Path, line: use.Line} },
			func(use *foundUse) place { return place{path: use.Path, line: origins.inBase(use)} },
		},
		// The line moved, in its file or to another, or its file was renamed.
		{inChangedFile(texts.line), inChangedFile(texts.line)},
		// A formatter wrapped its statement anew.
		{inChangedFile(texts.statement), inChangedFile(texts.statement)},
	}

	type key struct {
		place
		rejection judge.Rejection
	}
	taken := map[*foundUse]bool{}
	for _, measure := range measures {
		free := map[key][]*foundUse{}
		for _, use := range inBase {
			if at := measure.ofBase(use); at != (place{}) && !taken[use] {
				free[key{at, use.rejection}] = append(free[key{at, use.rejection}], use)
			}
		}
		candidates = slices.DeleteFunc(candidates, func(use *foundUse) bool {
			at := key{measure.ofHead(use), use.rejection}
			if len(free[at]) == 0 {
				return false
			}
			counterpart := free[at][0]
			free[at], taken[counterpart] = free[at][1:], true
			// Sending an old mistake to one more call breaks that call.
			if affectedCalls(use) <= affectedCalls(counterpart) {
				use.Effect = report.AlreadyBroken
			}
			return true
		})
	}
	return candidates
}

func affectedCalls(use *foundUse) int {
	count := 0
	for _, call := range use.calls {
		if call.Affected {
			count++
		}
	}
	return count
}

// lineOrigins traces the head's lines back to the base, one file at a time.
type lineOrigins struct {
	revisions map[*program.File]*revision
	kept      map[*program.File]map[int]int
}

// inBase returns the number that a use's line has in the base's file of the same name, or 0.
func (o lineOrigins) inBase(use *foundUse) int {
	revised := o.revisions[use.file]
	if revised == nil {
		return use.Line
	}
	if o.kept[use.file] == nil {
		o.kept[use.file] = keptLines(revised.base, revised.head)
	}
	return o.kept[use.file][use.Line]
}

// useTexts gives the text around uses, without its layout.
type useTexts struct {
	lines      map[*program.File]*listing
	statements map[*program.File][]statement
}

// statement is a simple statement, or an expression in the header of a compound one.
type statement struct {
	end  int32
	text string
}

func (t *useTexts) line(use *foundUse) string {
	if t.lines[use.file] == nil {
		t.lines[use.file] = newListing(use.file.Data)
	}
	return t.lines[use.file].line(use.Line)
}

func (t *useTexts) statement(use *foundUse) string {
	if t.statements[use.file] == nil {
		t.statements[use.file] = statementsOf(use.file.Syntax())
	}
	all := t.statements[use.file]
	if i := sort.Search(len(all), func(i int) bool { return all[i].end > use.span.Start.Offset }); i < len(all) {
		return all[i].text
	}
	return ""
}

// wrappingRemover drops what a formatter adds when it wraps a statement.
var wrappingRemover = strings.NewReplacer("\n", "", `\`, "", ",", "", "(", "", ")", "")

// statementsOf lists a file's statements in order, without their comments or layout.
func statementsOf(parsed *syntax.Module) []statement {
	source := []byte(parsed.Source)
	for _, comment := range parsed.Comments {
		copy(source[comment.Start.Offset:], strings.Repeat(" ", len(comment.Text)))
	}
	byEnd := map[int32]string{}
	syntax.Inspect(parsed, func(node syntax.Node) bool {
		switch node.(type) {
		case syntax.Expr, *syntax.Assign, *syntax.AnnAssign, *syntax.Return, *syntax.Import, *syntax.ImportFrom:
			span := node.Extent()
			byEnd[span.End.Offset] = wrappingRemover.Replace(layoutRemover.Replace(string(source[span.Start.Offset:span.End.Offset])))
			return false
		}
		return true
	})
	var statements []statement
	for _, end := range slices.Sorted(maps.Keys(byEnd)) {
		statements = append(statements, statement{end, comparisonKey(byEnd[end])})
	}
	return statements
}
