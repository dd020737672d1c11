package fix

import (
	"bytes"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// source is a Python file of the repository, indexed for editing.
type source struct {
	*program.File
	tree    *syntax.Module
	parents map[syntax.Node]syntax.Node
	// nodes go by where they start, outermost first. An attribute is also under its name.
	nodes map[int][]syntax.Node
	// names holds every Name, and attributes every Attribute, by its identifier.
	names      map[string][]*syntax.Name
	attributes map[string][]*syntax.Attribute
	// literals holds the value of every string.
	literals map[string]bool
	// imports is nil until a name in the file needs an edit.
	imports *imports
}

func newSource(file *program.File, tree *syntax.Module) *source {
	s := &source{
		File: file, tree: tree, parents: map[syntax.Node]syntax.Node{}, nodes: map[int][]syntax.Node{},
		names: map[string][]*syntax.Name{}, attributes: map[string][]*syntax.Attribute{}, literals: map[string]bool{},
	}
	var index func(parent syntax.Node)
	index = func(parent syntax.Node) {
		syntax.InspectChildren(parent, func(node syntax.Node) bool {
			start := s.span(node).Start
			s.parents[node], s.nodes[start] = parent, append(s.nodes[start], node)
			switch node := node.(type) {
			case *syntax.Name:
				s.names[node.ID] = append(s.names[node.ID], node)
			case *syntax.Str:
				s.literals[node.Value()] = true
			case *syntax.Attribute:
				start = s.word(node.AttrPos).Start
				s.nodes[start], s.attributes[node.Attr] = append(s.nodes[start], node), append(s.attributes[node.Attr], node)
			}
			index(node)
			return false
		})
	}
	index(tree)
	return s
}

func (s *source) stored(extent syntax.Span) span {
	return span{Start: s.tree.StoredOffset(extent.Start), End: s.tree.StoredOffset(extent.End)}
}

func (s *source) span(node syntax.Node) span { return s.stored(node.Extent()) }

// word returns the identifier that starts at a position.
func (s *source) word(start syntax.Pos) span { return s.stored(s.tree.NameSpan(start)) }

func (s *source) text(at span) string { return string(s.Data[at.Start:at.End]) }

// nodeAt returns the outermost node of some type that has just this range.
func nodeAt[T syntax.Node](s *source, at span) (found T, exists bool) {
	for _, node := range s.nodes[at.Start] {
		if found, ok := node.(T); ok && s.span(node) == at {
			return found, true
		}
	}
	return found, false
}

// enclosing returns the nearest node of some type around another.
func enclosing[T syntax.Node](s *source, node syntax.Node) (found T, exists bool) {
	for node = s.parents[node]; node != nil; node = s.parents[node] {
		if found, ok := node.(T); ok {
			return found, true
		}
	}
	return found, false
}

func (s *source) isInAnnotation(node syntax.Node) bool {
	for ; node != nil; node = s.parents[node] {
		switch parent := s.parents[node].(type) {
		case *syntax.Param:
			return parent.Annotation == node
		case *syntax.AnnAssign:
			return parent.Annotation == node
		case *syntax.FunctionDef:
			return parent.Returns == node
		}
	}
	return false
}

// callOf returns the call of which an expression is the callee, or nil.
func (s *source) callOf(callee syntax.Node) *syntax.Call {
	if call, ok := s.parents[callee].(*syntax.Call); ok && call.Func == callee {
		return call
	}
	return nil
}

func (s *source) replace(at span, text string) report.Edit {
	return report.Edit{Path: s.Path, Start: at.Start, End: at.End, Text: text}
}

func (s *source) insert(offset int, text string) report.Edit {
	return s.replace(span{Start: offset, End: offset}, text)
}

func (s *source) remove(start, end int) report.Edit {
	return s.replace(span{Start: start, End: end}, "")
}

// skipBlanks returns the first offset from here on that holds no space or tab.
func (s *source) skipBlanks(offset int) int {
	return len(s.Data) - len(bytes.TrimLeft(s.Data[offset:], " \t"))
}

// blanksBefore returns where the spaces and tabs before an offset start.
func (s *source) blanksBefore(offset int) int { return len(bytes.TrimRight(s.Data[:offset], " \t")) }

// indentation returns the blanks before an offset, and whether they are all that its line has before it.
func (s *source) indentation(offset int) (blanks string, startsLine bool) {
	start := s.blanksBefore(offset)
	isFirstLine := start == 0 || string(s.Data[:start]) == "\uFEFF"
	return string(s.Data[start:offset]), isFirstLine || isLineBreak(s.Data[start-1])
}

func isLineBreak(c byte) bool { return c == '\n' || c == '\r' }

// lineEnd returns the offset of the line break after an offset, or the file's end.
func (s *source) lineEnd(offset int) int {
	if i := bytes.IndexAny(s.Data[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(s.Data)
}

// lineBreak returns the line break of the line at an offset, or else of the file's first.
func (s *source) lineBreak(offset int) string {
	for _, end := range []int{s.lineEnd(offset), s.lineEnd(0)} {
		for _, lineBreak := range []string{"\r\n", "\r", "\n"} {
			if bytes.HasPrefix(s.Data[end:], []byte(lineBreak)) {
				return lineBreak
			}
		}
	}
	return "\n"
}

// endsLine reports whether nothing but a comment follows an offset on its line.
func (s *source) endsLine(offset int) bool {
	offset = s.skipBlanks(offset)
	return offset == len(s.Data) || isLineBreak(s.Data[offset]) || s.Data[offset] == '#'
}

// pastComma returns the offset after the comma that follows an item on its line, if one does.
func (s *source) pastComma(end int) (offset int, hasComma bool) {
	if next := s.skipBlanks(end); next < len(s.Data) && s.Data[next] == ',' {
		return next + 1, true
	}
	return end, false
}

// removeLines deletes a range that has its lines to itself, with those lines. A comment at their end stays.
func (s *source) removeLines(at span) (edit report.Edit, isAlone bool) {
	if _, startsLine := s.indentation(at.Start); !startsLine || !s.endsLine(at.End) {
		return report.Edit{}, false
	}
	end := s.skipBlanks(at.End)
	if end == s.lineEnd(end) {
		return s.remove(s.blanksBefore(at.Start), min(end+len(s.lineBreak(end)), len(s.Data))), true
	}
	return s.remove(at.Start, end), true
}

// removeItem deletes an argument or an item of a dict, with one comma.
func (s *source) removeItem(item span) report.Edit {
	end, hasComma := s.pastComma(item.End)
	if edit, isAlone := s.removeLines(span{Start: item.Start, End: end}); isAlone {
		return edit
	}
	before := s.blanksBefore(item.Start)
	switch {
	case hasComma && s.endsLine(end):
		return s.remove(before, end)
	case hasComma:
		return s.remove(item.Start, s.skipBlanks(end))
	case s.Data[before-1] == ',':
		return s.remove(before-1, item.End)
	default:
		return s.remove(item.Start, item.End)
	}
}

// appendItem adds a last item to a call or a dict, on a line of its own if the one
// before it has one. last is that item, or is empty and just inside the opening bracket.
func (s *source) appendItem(holder syntax.Node, last span, text string) report.Edit {
	// Parentheses, a comma and comments may stand between the last item's node and the bracket.
	end, bracket := last.End, s.span(holder).End-1
	for offset := end; offset < bracket; offset++ {
		if c := s.Data[offset]; c == '#' {
			offset = s.lineEnd(offset)
		} else if c == ')' || c == ',' {
			end = offset + 1
		}
	}
	indentation, startsLine := s.indentation(last.Start)
	newLine := s.lineBreak(end) + indentation
	switch hasComma := s.Data[end-1] == ','; {
	case last.Start == last.End:
		return s.insert(end, text)
	case hasComma && startsLine && s.endsLine(end):
		return s.insert(s.lineEnd(end), newLine+text+",")
	case hasComma:
		return s.insert(end, " "+text+",")
	default:
		return s.insert(end, ", "+text)
	}
}

// quote returns the kind of quotes that the file uses first inside a node.
func (s *source) quote(inside syntax.Node) string {
	quote := ""
	syntax.Inspect(inside, func(node syntax.Node) bool {
		if literal, ok := node.(*syntax.Str); ok && quote == "" {
			text := s.tree.Text(literal)
			quote = text[len(text)-1:]
		}
		return quote == ""
	})
	if quote != "'" {
		return `"`
	}
	return quote
}

// isIdentifier reports whether a name from a release can be written into a program as it is.
func isIdentifier(name string) bool {
	isOdd := func(r rune) bool {
		isLetter := ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z')
		return !isLetter && r != '_' && (r < '0' || r > '9')
	}
	return name != "" && !strings.ContainsFunc(name, isOdd)
}

func isDottedName(name string) bool {
	return !slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return !isIdentifier(part) })
}
