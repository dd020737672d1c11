package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// importName is a name that an import is to give.
type importName struct{ target, local string }

// importEdit is what becomes of one import statement.
type importEdit struct {
	file    *source
	removed map[*syntax.Alias]bool
	added   []importName
}

// planImports works out the imports for a set of candidates. It returns those of
// them that can be made, and the edits of imports that each needs.
func (p *proposer) planImports(candidates []*candidate) ([]*candidate, map[*candidate][]report.Edit) {
	var isFree map[*binding]bool
	for count := -1; count != len(candidates); {
		count, isFree = len(candidates), freedBindings(candidates)
		isMade, hasUses := map[*candidate]bool{nil: true}, map[string]bool{}
		for _, c := range candidates {
			isMade[c], hasUses[c.path] = true, hasUses[c.path] || (len(c.uses) > 0 && !p.settled[c])
		}
		candidates = slices.DeleteFunc(candidates, func(c *candidate) bool {
			takesBoundName := c.move != nil && c.move.rebinds() && !isFree[c.move.mention.binding]
			dropsNeededName := slices.ContainsFunc(c.drops, func(b *binding) bool { return !isFree[b] })
			isStray := len(c.uses) == 0 && !hasUses[c.path] && !p.settled[c]
			return takesBoundName || dropsNeededName || isStray || !isMade[c.follows]
		})
	}

	statements := map[syntax.Stmt]*importEdit{}
	needs := map[*candidate][]syntax.Stmt{}
	touch := func(c *candidate, b *binding) *importEdit {
		if statements[b.statement] == nil {
			statements[b.statement] = &importEdit{file: b.file, removed: map[*syntax.Alias]bool{}}
		}
		needs[c] = append(needs[c], b.statement)
		statements[b.statement].removed[b.alias] = isFree[b]
		return statements[b.statement]
	}
	for _, c := range candidates {
		for _, b := range c.drops {
			touch(c, b)
		}
		if c.move != nil {
			edit, name := touch(c, c.move.mention.binding), importName{c.move.target, c.move.local}
			if c.move.borrowed == nil && !slices.Contains(edit.added, name) {
				edit.added = append(edit.added, name)
			}
		}
	}
	rendered := map[syntax.Stmt][]report.Edit{}
	for statement, edit := range statements {
		rendered[statement] = edit.render(statement)
	}
	edits := map[*candidate][]report.Edit{}
	for c, needed := range needs {
		for _, statement := range slices.Compact(needed) {
			edits[c] = append(edits[c], rendered[statement]...)
		}
	}
	return candidates, edits
}

// rebinds reports whether the move gives its import's own name another meaning.
func (m *move) rebinds() bool { return m.borrowed == nil && m.local == m.mention.binding.local }

// freedBindings says which imported names the candidates leave unused.
func freedBindings(candidates []*candidate) map[*binding]bool {
	moves, isBorrowed := map[*binding][]*move{}, map[*binding]bool{}
	for _, c := range candidates {
		for _, b := range c.drops {
			moves[b] = slices.Clip(moves[b]) // an import with no mention has an entry too
		}
		if c.move != nil {
			b := c.move.mention.binding
			moves[b], isBorrowed[c.move.borrowed] = append(moves[b], c.move), true
		}
	}
	isFree := map[*binding]bool{}
	for b, leaving := range moves {
		var meanings []string
		for _, m := range leaving {
			if m.rebinds() && !slices.Contains(meanings, m.target) {
				meanings = append(meanings, m.target)
			}
		}
		isUnused := len(leaving) == len(b.mentions) && !b.isPinned && !isBorrowed[b]
		// A name that is passed on must stay, though it may stand for the successor.
		isFree[b] = isUnused && (len(meanings) == 1 || (len(meanings) == 0 && !b.isPassedOn()))
	}
	return isFree
}

// render returns the fewest edits that it can for one statement. What "from"
// can take joins its names, and the rest gets statements of its own.
func (e *importEdit) render(statement syntax.Stmt) (edits []report.Edit) {
	file := e.file
	slices.SortFunc(e.added, func(a, b importName) int {
		return cmp.Or(cmp.Compare(a.target, b.target), cmp.Compare(a.local, b.local))
	})
	from, isFrom := statement.(*syntax.ImportFrom)
	var aliases []*syntax.Alias
	var module string
	if isFrom {
		aliases, module = from.Names, from.Module
	} else {
		aliases = statement.(*syntax.Import).Names
	}
	kept := slices.DeleteFunc(slices.Clone(aliases), func(alias *syntax.Alias) bool { return e.removed[alias] })
	isFromModule := func(name importName) bool { return module != "" && bind.Parent(name.target) == module }
	if isFrom && len(kept) == 0 && len(e.added) > 0 && !slices.ContainsFunc(e.added, isFromModule) {
		if module = bind.Parent(e.added[0].target); module != "" {
			parts := file.tree.DottedSpans(from.ModulePos, from.Module)
			edits = append(edits, file.replace(file.stored(syntax.Span{Start: parts[0].Start, End: parts[len(parts)-1].End}), module))
		}
	}
	var joining []string
	var apart []importName
	for _, name := range e.added {
		if isFromModule(name) {
			joining = append(joining, name.afterFrom())
		} else {
			apart = append(apart, name)
		}
	}
	lines := statementsFor(apart, isFrom)
	at := file.span(statement)
	indentation, startsLine := file.indentation(at.Start)
	separator := "; "
	if startsLine {
		separator = file.lineBreak(at.Start) + indentation
	}

	if len(kept) == 0 && len(joining) == 0 {
		if edit, isAlone := file.removeLines(at); isAlone && len(lines) == 0 {
			return []report.Edit{edit}
		}
		return []report.Edit{file.replace(at, cmp.Or(strings.Join(lines, separator), "pass"))}
	}
	edits = append(edits, e.renderNames(aliases, kept, joining)...)
	for _, line := range lines {
		if startsLine && file.endsLine(at.End) && line > file.text(at) {
			edits = append(edits, file.insert(file.lineEnd(at.End), separator+line))
		} else {
			edits = append(edits, file.insert(at.Start, line+separator))
		}
	}
	return edits
}

// renderNames edits a statement's list of names, of which at least one is kept or joins.
func (e *importEdit) renderNames(aliases, kept []*syntax.Alias, joining []string) (edits []report.Edit) {
	file := e.file
	if len(kept) == 0 {
		// The first names that join take the places of those that go.
		kept = aliases[:min(len(aliases), len(joining))]
		for i, alias := range kept {
			if file.text(file.span(alias)) != joining[i] {
				edits = append(edits, file.replace(file.span(alias), joining[i]))
			}
		}
		for _, name := range joining[len(kept):] {
			edits = append(edits, e.insertAfter(kept[len(kept)-1], name))
		}
		joining = nil
	}
	for _, name := range joining {
		next := slices.IndexFunc(kept, func(alias *syntax.Alias) bool { return alias.Name > name })
		if next < 0 {
			edits = append(edits, e.insertAfter(kept[len(kept)-1], name))
			continue
		}
		at, separator := file.span(kept[next]), ", "
		if indentation, hasOwnLine := e.ownLine(kept[next]); hasOwnLine {
			separator = "," + file.lineBreak(at.Start) + indentation
		}
		edits = append(edits, file.insert(at.Start, name+separator))
	}
	for i, alias := range aliases {
		if slices.Contains(kept, alias) {
			continue
		}
		at := file.span(alias)
		end, _ := file.pastComma(at.End)
		isAfterKept := alias.Start.Offset > kept[0].Start.Offset
		if _, hasOwnLine := e.ownLine(alias); !hasOwnLine && isAfterKept && aliases[i-1].End.Line == alias.Start.Line {
			// Outside parentheses, no comma may be left at the end.
			edits = append(edits, file.remove(file.span(aliases[i-1]).End, at.End))
		} else if edit, isAlone := file.removeLines(span{Start: at.Start, End: end}); isAlone {
			edits = append(edits, edit)
		} else {
			edits = append(edits, file.remove(at.Start, file.skipBlanks(end)))
		}
	}
	return edits
}

// ownLine reports whether a name and its comma have a line to themselves.
func (e *importEdit) ownLine(alias *syntax.Alias) (indentation string, hasOwnLine bool) {
	at := e.file.span(alias)
	end, hasComma := e.file.pastComma(at.End)
	indentation, startsLine := e.file.indentation(at.Start)
	return indentation, startsLine && hasComma && e.file.endsLine(end)
}

func (e *importEdit) insertAfter(alias *syntax.Alias, name string) report.Edit {
	end := e.file.span(alias).End
	if indentation, hasOwnLine := e.ownLine(alias); hasOwnLine {
		return e.file.insert(e.file.lineEnd(end), e.file.lineBreak(end)+indentation+name+",")
	}
	return e.file.insert(end, ", "+name)
}

// afterFrom spells the name as it stands in "from module import name".
func (n importName) afterFrom() string {
	if name := bind.LastPart(n.target); name != n.local {
		return name + " as " + n.local
	}
	return n.local
}

// statementsFor spells the imports of some sorted names, in the style of the statement that they come from.
func statementsFor(names []importName, isFrom bool) (lines []string) {
	for _, name := range names {
		start := "from " + bind.Parent(name.target) + " import "
		switch {
		case name.target == name.local:
			lines = append(lines, "import "+name.target)
		case !isFrom || !strings.Contains(name.target, "."):
			lines = append(lines, "import "+name.target+" as "+name.local)
		case len(lines) > 0 && strings.HasPrefix(lines[len(lines)-1], start):
			lines[len(lines)-1] += ", " + name.afterFrom()
		default:
			lines = append(lines, start+name.afterFrom())
		}
	}
	return lines
}
