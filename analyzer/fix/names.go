package fix

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/successor"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// move takes a mention from its import to another name, which is to stand for target.
type move struct {
	mention       *mention
	local, target string
	// borrowed is the import that gives the name already, if there is one.
	borrowed *binding
}

// mendNames proposes edits for the modules, classes, functions and enum members that a file names.
func (p *proposer) mendNames(file *source) []*candidate {
	in := p.importsOf(file)
	candidates := p.mendImports(file)
	byMention := map[*mention]*candidate{}
	for _, m := range in.mentions {
		uses, isLeftAlone := p.usesIn(m)
		// Without a use, the judge has not vouched that the name is the import's.
		if isLeftAlone || (len(uses) == 0 && m.last == 0 && in.others[m.binding.local]) {
			continue
		}
		finder := p.removed
		var follows *candidate
		if _, isKept := resolve(p.New, m.path(m.last)); isKept {
			// The types in the call of a deprecated resource move with it, though they are not deprecated.
			if owners := p.ownersAround(m); len(owners) > 0 {
				follows = byMention[owners[len(owners)-1]]
			}
			isDeprecated := len(uses) > 0 && !slices.ContainsFunc(uses, (*report.Use).IsHit)
			if finder = nil; isDeprecated || (follows != nil && follows.isOnlyForDeprecation() && compat.IsDataType(m.old.Class)) {
				finder = p.deprecated
			}
			if len(uses) > 0 {
				follows = nil
			}
		}
		if c := p.mendMention(m, finder); c != nil {
			c.uses, c.follows, byMention[m] = uses, follows, c
			candidates = append(candidates, c)
			continue
		}
		for _, use := range uses {
			if p.advice[use].text == "" && use.What != m.old.Ref.Name && m.old.Ref.Name != "" {
				p.advice[use] = action{text: "Replace " + rules.Code(m.old.Ref.Name)} // the use names only its module
			}
		}
	}
	return candidates
}

// usesIn returns the wanted uses in a mention. It is left alone if it has only
// others, as when a comment silences it or the program is ready for its absence.
func (p *proposer) usesIn(m *mention) (wanted []*report.Use, isLeftAlone bool) {
	file := m.binding.file
	for i := range m.parts {
		for _, use := range p.uses[file.Path][m.nameSpan(i).Start] {
			switch {
			case isAboutName(use) && use.isWanted:
				wanted = append(wanted, use.Use)
			case use.Syntax == report.CallSyntax || use.Syntax == report.ValueSyntax: // it only starts here
			case use.Effect == report.Possible && use.Suppression == "" && file.isInAnnotation(m.parts[0]):
			default:
				isLeftAlone = true
			}
		}
	}
	return wanted, isLeftAlone && len(wanted) == 0
}

// nameSpan returns the range of one part's own name.
func (m *mention) nameSpan(part int) span {
	if attribute, ok := m.parts[part].(*syntax.Attribute); ok {
		return m.binding.file.word(attribute.AttrPos)
	}
	return m.binding.file.span(m.parts[part])
}

// mendMention proposes another name for one mention, or returns nil. With no
// finder its class stays, and only an enum's member can change.
func (p *proposer) mendMention(m *mention, finder *successor.Finder) *candidate {
	file := m.binding.file
	oldPath := m.path(m.last)
	found, newPath := successor.Definition{}, oldPath
	if finder == nil {
		found.Symbol, _ = resolve(p.New, oldPath)
	} else if found = p.successorOf(m, finder); found.Exists() {
		newPath = finder.Path(found.Ref)
	}
	if reached, _ := resolve(p.New, newPath); !found.Exists() || reached.Ref != found.Ref || !isDottedName(newPath) {
		return nil
	}
	c := &candidate{path: file.Path, reach: file.span(m.parts[len(m.parts)-1])}
	c.check(checksOfDoubts[found.Doubt])
	oldName, newName := belowRoot(oldPath), belowRoot(newPath)
	if bind.Parent(oldName) == bind.Parent(newName) {
		oldName, newName = bind.LastPart(oldName), bind.LastPart(newName)
	}

	if m.old.Class != nil && m.old.Class.Kind == sdk.Enum && found.Class != nil && m.last+1 < len(m.parts) {
		oldMember := m.old.Class.Attributes.Named(syntax.TrailingName(m.parts[m.last+1]))
		isKept := oldMember == nil || (finder == nil && found.Class.Attributes.Named(oldMember.Name) != nil)
		if !isKept {
			member, doubt := successor.EnumMember(oldMember, found.Class)
			if member == nil || !isIdentifier(member.Name) {
				uses, _ := p.usesIn(m)
				for _, use := range uses {
					p.advice[use] = action{text: "Choose a member of " + rules.Code(newName) + ": none has the value of " + rules.Code(oldName+"."+oldMember.Name)}
				}
				return nil
			}
			c.check(checksOfDoubts[doubt])
			if member.Name != oldMember.Name {
				c.edits = append(c.edits, file.replace(m.nameSpan(m.last+1), member.Name))
				oldName, newName = oldName+"."+oldMember.Name, newName+"."+member.Name
			}
		}
	}
	if oldName == newName {
		return nil
	}
	c.actions = []action{writeFor(newName, oldName)}
	if newPath == oldPath {
		return c
	}

	c.replaced = m.old
	if call := file.callOf(m.parts[len(m.parts)-1]); call != nil {
		c.reach = file.span(call)
		if m.last == len(m.parts)-1 && !p.checkCall(c, call, m.old, found.Symbol) {
			return nil
		}
	}
	if m.old.Module != nil {
		c.check(checksOfDoubts[successor.OnlyByName]) // what the program takes from it is not seen here
	}
	if !p.respell(c, m, newPath) {
		return nil
	}
	return c
}

func belowRoot(path string) string { return path[strings.IndexByte(path, '.')+1:] }

// successorOf finds what a mention should name. A type goes where the resource
// that takes it went: that of the call around it, or else those of its file.
func (p *proposer) successorOf(m *mention, finder *successor.Finder) successor.Definition {
	if kept, isKept := p.New.Resolve(m.old.Ref); isKept && finder == p.removed {
		return successor.Definition{Symbol: kept} // only the way to it has changed
	}
	isNested := compat.IsDataType(m.old.Class) || (m.old.Class != nil && m.old.Class.Kind == sdk.Enum)
	if !isNested {
		return finder.Of(p.asKnownTo(finder, m.old))
	}
	class := p.asKnownTo(finder, m.old).Class
	if class == nil {
		return successor.Definition{}
	}
	typesIn := func(owner sdk.Symbol) []successor.Definition {
		return finder.TypesIn(p.asKnownTo(finder, owner), class)
	}
	for _, owner := range slices.Backward(p.ownersAround(m)) {
		if found := typesIn(owner.old); len(found) == 1 {
			return found[0]
		}
	}
	var agreed []successor.Definition
	for _, owner := range m.binding.file.imports.owners {
		agreed = append(agreed, typesIn(owner)...)
	}
	switch {
	case len(agreed) == 0:
		return finder.Of(p.asKnownTo(finder, m.old))
	case slices.ContainsFunc(agreed, func(other successor.Definition) bool { return other.Ref != agreed[0].Ref }):
		return successor.Definition{}
	default:
		return agreed[0]
	}
}

// asKnownTo returns a symbol of the old release as the release that a finder starts from has it.
func (p *proposer) asKnownTo(finder *successor.Finder, symbol sdk.Symbol) sdk.Symbol {
	if finder == p.deprecated {
		symbol, _ = p.New.Resolve(symbol.Ref)
	}
	return symbol
}

// ownersAround lists the callees of the SDK's calls that a mention stands in, from the innermost out.
func (p *proposer) ownersAround(m *mention) (owners []*mention) {
	file := m.binding.file
	for call, ok := enclosing[*syntax.Call](file, m.parts[0]); ok; call, ok = enclosing[*syntax.Call](file, call) {
		if owner := file.imports.byNode[call.Func]; owner != nil && owner != m {
			owners = append(owners, owner)
		}
	}
	return owners
}

// checkCall looks for what the judge will not see once a call names another class
// or function, since it then has nothing to compare the arguments with.
func (p *proposer) checkCall(c *candidate, call *syntax.Call, old, replacement sdk.Symbol) (canBeMoved bool) {
	oldInputs, newInputs := successor.Fields(p.Old, old, report.Passed), successor.Fields(p.New, replacement, report.Passed)
	for i, argument := range call.Args {
		_, isStarred := argument.(*syntax.Starred)
		keepsPlace := i < min(len(oldInputs), len(newInputs)) && oldInputs[i].Name == newInputs[i].Name
		isEnum := old.Class != nil && old.Class.Kind == sdk.Enum
		if !isEnum && !old.IsResource() && (isStarred || !keepsPlace) {
			return false
		}
	}
	for _, keyword := range call.Keywords {
		if keyword.Name == "" && !p.removed.TakesAllInputs(old, replacement) {
			c.check(checkUnseenInputs)
		}
		oldInput, newInput := oldInputs.Named(keyword.Name), newInputs.Named(keyword.Name)
		if oldInput == nil || newInput == nil {
			continue
		}
		flip, fits := p.removed.Fits(oldInput.Type, newInput.Type, report.Passed)
		isReshaped := compat.ShapeOf(p.Old, oldInput.Type) != compat.ShapeOf(p.New, newInput.Type)
		if (flip != report.Flip{} || isReshaped) && !isLiteral(keyword.Value) {
			return false
		}
		if !fits {
			c.check(checkInputTypes)
		}
	}
	return true
}

// respell adds the edits by which a mention reaches a new path. It reports false if it finds no way.
func (p *proposer) respell(c *candidate, m *mention, newPath string) bool {
	b, file := m.binding, m.binding.file
	// rewrite keeps the parts at either end that stay, so that their layout does.
	rewrite := func(names []string) {
		first, last := 0, m.last
		for first < last && len(names) > 1 && names[0] == syntax.TrailingName(m.parts[first]) {
			first, names = first+1, names[1:]
		}
		for first < last && len(names) > 1 && names[len(names)-1] == syntax.TrailingName(m.parts[last]) {
			last, names = last-1, names[:len(names)-1]
		}
		if at, text := (span{Start: m.nameSpan(first).Start, End: m.nameSpan(last).End}), strings.Join(names, "."); file.text(at) != text {
			c.edits = append(c.edits, file.replace(at, text))
		}
	}
	_, isTargetKept := resolve(p.New, b.target)
	if rest, isBelow := strings.CutPrefix(newPath, b.target+"."); isBelow && isTargetKept && m.last > 0 {
		_, isReached := p.New.Resolve(sdk.Ref{Module: b.target, Name: rest})
		rewrite(append([]string{b.local}, strings.Split(rest, ".")...))
		return isReached
	}

	// As many names as the program wrote after the import's stay after the new one's: dns.outputs.Rule.
	target, tail := newPath, []string{}
	for part := m.last; part > 0 && strings.Contains(target, "."); part-- {
		if part < m.last && bind.LastPart(target) != syntax.TrailingName(m.parts[part]) {
			break
		}
		target, tail = bind.Parent(target), slices.Insert(tail, 0, bind.LastPart(target))
	}
	if c.move = p.nameFor(m, target); c.move == nil {
		return false
	}
	rewrite(append([]string{c.move.local}, tail...))
	return true
}

// nameFor chooses the name by which a mention will reach a module or a definition, or returns nil.
func (p *proposer) nameFor(m *mention, target string) *move {
	b, in := m.binding, m.binding.file.imports
	for _, other := range in.bindings {
		isAtTop := other.file.parents[other.statement] == syntax.Node(other.file.tree) && other.statement.Pos().Offset < m.parts[0].Pos().Offset
		if other.target == target && (isAtTop || other.statement == b.statement) && !in.others[other.local] {
			return &move{mention: m, local: other.local, target: target, borrowed: other}
		}
	}
	// An import can keep its name, and stand for the successor: "import Bucket as BucketV2".
	standsForSuccessor := m.last == 0
	if module, _ := resolve(p.Old, b.target); module.Module != nil && !standsForSuccessor {
		standsForSuccessor = p.removed.Of(module).Ref.Module == target
	}
	kept := &move{mention: m, local: b.local, target: target}
	if b.local == bind.LastPart(target) || (standsForSuccessor && (b.alias.AsName != "" || b.isPassedOn())) {
		return kept
	}
	_, provider, _ := strings.Cut(bind.Root(target), "_")
	for i, local := range []string{bind.LastPart(target), provider + "_" + bind.LastPart(target)} {
		isBound := in.others[local] || len(b.file.names[local]) > 0 || slices.ContainsFunc(in.bindings, func(other *binding) bool { return other.local == local })
		if reserved := in.reserved[local]; reserved == target || (reserved == "" && !isBound) {
			in.reserved[local] = target
			return &move{mention: m, local: local, target: target}
		}
		if i == 0 && standsForSuccessor {
			return kept
		}
	}
	return nil
}

// mendImports proposes a fix for each use in an import. Its edits are worked out
// later, from what becomes of the names that the import gives.
func (p *proposer) mendImports(file *source) (candidates []*candidate) {
	var uses []*report.Use
	for _, found := range p.uses[file.Path] {
		for _, use := range found {
			if use.isWanted && use.Syntax == report.ImportSyntax && isAboutName(use) {
				uses = append(uses, use.Use)
			}
		}
	}
	slices.SortFunc(uses, func(a, b *report.Use) int { return a.Bytes.Start - b.Bytes.Start })
	for _, use := range uses {
		c := &candidate{uses: []*report.Use{use}, path: file.Path, actions: []action{{text: "Update the import of " + rules.Code(use.What)}}}
		for _, b := range file.imports.bindings {
			from, isFrom := b.statement.(*syntax.ImportFrom)
			isInModule := isFrom && file.span(from).Start <= use.Bytes.Start && use.Bytes.End <= file.span(from.Names[0]).Start
			switch {
			case !isInModule && !contains(file.span(b.alias), use.Bytes):
			case isFrom || b.alias.AsName != "":
				c.drops = append(c.drops, b)
			default: // "import a.b" only loads a.b
				module, _ := resolve(p.Old, b.alias.Name)
				if found := p.removed.Of(module); found.Module != nil && isDottedName(found.Ref.Module) {
					c.edits = append(c.edits, file.replace(file.span(b.alias), found.Ref.Module))
				}
			}
		}
		if len(c.drops)+len(c.edits) > 0 {
			candidates = append(candidates, c)
		}
	}
	return candidates
}
