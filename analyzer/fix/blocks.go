package fix

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/successor"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// moveIntoBlock wraps an input in the new one that now holds it, together with its
// neighbours that go there too:
//
//	Job("a", key_name="k", tries=3)
//	Job("a", lock={"key_name": "k", "tries": 3})
//
// Each of them gets the same edits. Values stay where they are, so that they are
// evaluated in the same order, and other fixes can edit inside them.
func (p *proposer) moveIntoBlock(c *candidate, file *source, use *report.Use, e entry, m member) bool {
	block, _ := m.finder.Block(m.owners, m.name)
	// A dict that is built elsewhere, or is joined by **, may not hold all that goes into the block.
	isWhole := e.holder != nil && file.reachesOnly(e.holder, use.Calls) && !file.isUnpacked(e.holder)
	if block == nil || m.access != report.Passed || !isWhole {
		return false
	}
	entries, areAllNamed := file.entriesOf(e.holder)
	if !areAllNamed || slices.ContainsFunc(entries, func(other entry) bool { return other.name == block.Name || other.name == block.Wire }) {
		return false
	}

	quote, blockName := file.quote(e.holder), m.spelling(block, e.name, e.holder)
	var names []string
	var last int
	for i, other := range entries {
		field := p.fieldInBlock(m, other.name, block)
		if field == nil {
			continue
		}
		key := field.Name
		isCamelCase := other.name != strings.ToLower(other.name)
		if (m.isForLookup() || isCamelCase) && field.Wire != "" {
			key = field.Wire
		}
		// The text up to the value is replaced, and so must hold no comment or parenthesis.
		lead := span{Start: file.span(other.node).Start, End: file.span(other.value).Start}
		isApart := len(names) > 0 && i != last+1
		isLeftAlone := slices.ContainsFunc(p.uses[file.Path][lead.Start], func(use foundUse) bool { return !use.isWanted && use.Effect.Breaks() })
		if isApart || isLeftAlone || strings.ContainsAny(file.text(lead), "(#") || !isIdentifier(key) {
			return false
		}
		text := quote + key + quote + ": "
		if _, isKeyword := other.node.(*syntax.Keyword); len(names) == 0 && isKeyword {
			text = blockName + "={" + text
		} else if len(names) == 0 {
			text = quote + blockName + quote + ": {" + text
		}
		c.edits = append(c.edits, file.replace(lead, text))
		c.reach.Start = min(c.reach.Start, lead.Start)
		names, last = append(names, rules.Code(other.asWritten(other.name))), i
	}
	if len(names) == 0 || !isIdentifier(blockName) {
		return false
	}
	c.reach.End = file.span(entries[last].value).End
	c.edits = append(c.edits, file.insert(c.reach.End, "}"))
	c.actions = []action{{text: "Move " + strings.Join(names, ", ") + " into " + rules.Code(e.asWritten(blockName))}}
	c.movesIntoBlock = true
	c.give(file, e, block.Name)
	c.check(checksOfDoubts[successor.OnlyByName])
	return true
}

// joinNeighbours makes one candidate of those that fill the same block, so that they are made or withdrawn together.
func joinNeighbours(candidates []*candidate) (joined []*candidate) {
	blocks := map[span]*candidate{}
	for _, c := range candidates {
		if first := blocks[c.reach]; c.movesIntoBlock && first != nil && slices.Equal(first.edits, c.edits) {
			first.uses = append(first.uses, c.uses...)
			continue
		}
		if c.movesIntoBlock {
			blocks[c.reach] = c
		}
		joined = append(joined, c)
	}
	return joined
}

// fieldInBlock returns what another input of a member's owner is in a block, or nil if it does not move there.
func (p *proposer) fieldInBlock(m member, key string, block *sdk.Field) *sdk.Field {
	old := successor.Fields(p.Old, m.owners.Old, m.access).Keyed(key)
	if old == nil || successor.Fields(p.New, m.owners.New, m.access).Named(old.Name) != nil {
		return nil
	}
	if m.finder.Member(m.owners, old.Name, m.access).Field != nil || m.finder.WasIgnored(m.owners.Old, old.Name) {
		return nil // it has an edit of its own
	}
	if found, field := m.finder.Block(m.owners, old.Name); found != nil && found.Name == block.Name {
		return field
	}
	return nil
}

// entriesOf lists the keywords of a call or the items of a dict. areAllNamed is false if one is a ** or has a computed key.
func (s *source) entriesOf(holder syntax.Expr) (entries []entry, areAllNamed bool) {
	var nodes []syntax.Node
	switch holder := holder.(type) {
	case *syntax.Call:
		for _, keyword := range holder.Keywords {
			nodes = append(nodes, keyword)
		}
	case *syntax.Dict:
		for _, key := range holder.Keys {
			literal, isLiteral := key.(*syntax.Str)
			if !isLiteral {
				return nil, false
			}
			nodes = append(nodes, literal)
		}
	}
	for _, node := range nodes {
		e, isEntry := s.entryAt(s.span(node))
		if !isEntry || e.value == nil {
			return nil, false
		}
		entries = append(entries, e)
	}
	return entries, true
}

// isUnpacked reports whether a dict is merged with others, by ** or by |.
func (s *source) isUnpacked(value syntax.Expr) bool {
	switch parent := s.parents[value].(type) {
	case *syntax.Keyword:
		return parent.Name == ""
	case *syntax.Dict:
		i := slices.Index(parent.Values, value)
		return i >= 0 && parent.Keys[i] == nil
	case *syntax.IfExp:
		return s.isUnpacked(parent)
	case *syntax.BoolOp:
		return s.isUnpacked(parent)
	case *syntax.BinOp:
		return true
	default:
		return false
	}
}
