package fix

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/successor"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// member is the input or output that a use is about.
type member struct {
	finder *successor.Finder
	owners successor.Owners
	name   string
	access report.Access
	// old and new are its field in each release. Either may be nil.
	old, new *sdk.Field
}

// mendMember proposes edits for the use of an input or an output, or returns nil.
// calls are all that receive what is written there.
func (p *proposer) mendMember(use *report.Use, calls []report.Call) *candidate {
	if program.HoldsSettings(use.Path) {
		return p.mendSetting(use)
	}
	file := p.source(use.Path)
	if file == nil {
		return nil
	}
	if use.Syntax == report.ValueSyntax && use.Place.Kind == report.Shifted {
		return p.nameArguments(file, use)
	}
	m, isKnown := p.memberOf(use)
	if !isKnown {
		return nil
	}
	c := &candidate{path: use.Path, reach: use.Bytes}
	e, isEntry := file.entryAt(use.Bytes)
	isMended := false
	switch {
	case use.Rejection == report.MissingInput:
		isMended = p.addOldDefault(c, file, use, m, calls)
	case m.old == nil:
	case m.access == report.Read && use.Rejection == report.WrongShape:
		isMended = reshapeRead(c, file, use.Bytes, m)
	case m.access == report.Read:
		isMended = isEntry && renameRead(c, file, e, m)
	case isEntry && e.value != nil && !use.IsLookedUp:
		c.reach.End = max(c.reach.End, file.span(e.value).End)
		isMended = p.mendInput(c, file, use, e, m) && p.checkSharing(c, file, e, calls)
	}
	if !isMended {
		return nil
	}
	return c
}

func (p *proposer) memberOf(use *report.Use) (m member, isKnown bool) {
	m = member{finder: p.removed, name: bind.LastPart(use.Rejected), access: report.Passed}
	oldAPI, place := p.Old, use.Place
	switch {
	case use.Effect == report.Deprecated && use.HasPlace():
		m.finder, m.name, m.access, oldAPI = p.deprecated, place.Member, place.Access, p.New
		m.owners.New, isKnown = p.New.Resolve(place.Owner)
		m.owners.Old = m.owners.New
	case use.Rejected == "":
		return m, false
	case use.HasPlace() && place.Member == m.name:
		m.access, m.owners.New = place.Access, p.definition(bind.Parent(use.Rejected))
		m.owners.Old, isKnown = p.Old.Resolve(place.Owner)
		if m.access == report.PassedAsState {
			m.owners.New, _ = p.New.Resolve(place.Owner)
		}
	default:
		// Another class stands where the old one did, by the release's doing or by an edit's.
		m.owners.New = p.definition(bind.Parent(use.Rejected))
		if use.HasPlace() {
			if outer, found := p.Old.Resolve(place.Owner); found && outer.Module == nil {
				p.removed.Reaches(outer, m.owners.New.Ref)
			}
		}
		m.owners.Old, isKnown = p.removed.Predecessor(m.owners.New)
		isRead := use.Syntax == report.AttributeSyntax || use.Syntax == report.ValueSyntax
		if use.Rejection == report.NoSuchOutput || (use.Rejection == report.WrongShape && isRead) {
			m.access = report.Read
		}
	}
	oldFields := successor.Fields(oldAPI, m.owners.Old, m.access)
	if m.old = oldFields.Keyed(m.name); m.old != nil {
		m.name = m.old.Name
	}
	m.new = successor.Fields(p.New, m.owners.New, m.access).Named(m.name)
	return m, isKnown && m.owners.New.Ref.Name != ""
}

// entry is a name that a program gives or reads, as a keyword, a key or an attribute.
type entry struct {
	// node is the Keyword, the key's Str or the Attribute, and at the range of the bare name.
	node syntax.Node
	name string
	at   span
	// value is what it is given. It is nil for a read.
	value syntax.Expr
	// holder is the call or the dict that lists it, and nil for an assignment or a read.
	holder syntax.Expr
}

// asWritten marks a name as a keyword, if the entry is one.
func (e entry) asWritten(name string) string {
	if _, isKeyword := e.node.(*syntax.Keyword); isKeyword {
		return name + "="
	}
	return name
}

func (s *source) entryAt(at span) (entry, bool) {
	for _, node := range s.nodes[at.Start] {
		switch node := node.(type) {
		case *syntax.Keyword:
			holder, _ := s.parents[node].(syntax.Expr)
			return entry{node, node.Name, s.word(node.Start), node.Value, holder}, node.Name != ""
		case *syntax.Attribute:
			if s.word(node.AttrPos) == at {
				return entry{node: node, name: node.Attr, at: at, value: s.assignedTo(node)}, true
			}
		case *syntax.Str:
			return s.keyEntry(node)
		}
	}
	return entry{}, false
}

func (s *source) keyEntry(key *syntax.Str) (entry, bool) {
	e := entry{node: key, name: key.Value()}
	// A key that is spelled with escapes, or in pieces, is left alone.
	inside := strings.Index(s.text(s.span(key)), e.name)
	e.at.Start = s.span(key).Start + inside
	e.at.End = e.at.Start + len(e.name)
	switch parent := s.parents[key].(type) {
	case *syntax.Dict:
		if i := slices.Index(parent.Keys, syntax.Expr(key)); i >= 0 {
			e.value, e.holder = parent.Values[i], parent
		}
	case *syntax.Subscript:
		e.value = s.assignedTo(parent)
	case *syntax.Call:
		if syntax.TrailingName(parent.Func) == "setdefault" && len(parent.Args) == 2 {
			e.value = parent.Args[1]
		}
	}
	return e, inside > 0
}

// assignedTo returns the value of an assignment whose only target is this, or nil.
func (s *source) assignedTo(target syntax.Expr) syntax.Expr {
	if assignment, ok := s.parents[target].(*syntax.Assign); ok && len(assignment.Targets) == 1 && assignment.Targets[0] == target {
		return assignment.Value
	}
	return nil
}

// keysOf lists the keywords of a call, or the literal keys of a dict.
func keysOf(holder syntax.Expr) (keys []string) {
	switch holder := holder.(type) {
	case *syntax.Call:
		for _, keyword := range holder.Keywords {
			keys = append(keys, keyword.Name)
		}
	case *syntax.Dict:
		for _, key := range holder.Keys {
			if literal, ok := key.(*syntax.Str); ok {
				keys = append(keys, literal.Value())
			}
		}
	}
	return keys
}

// spelling returns a field's name in the casing of the key that it replaces, or else of that key's neighbours.
func (m member) spelling(field *sdk.Field, written string, holder syntax.Expr) string {
	isCamelCase := func(key string) bool { return key != strings.ToLower(key) }
	_, isDict := holder.(*syntax.Dict)
	isNested := m.owners.New.Class != nil && m.owners.New.Class.Kind != sdk.Resource
	prefersWire := isDict && isNested && !strings.Contains(written, "_") && (m.isForLookup() || slices.ContainsFunc(keysOf(holder), isCamelCase))
	wasWire := m.old != nil && written != "" && written != m.old.Name
	if wasWire || (prefersWire && field.Wire != "") {
		return field.Wire
	}
	return field.Name
}

// isForLookup reports whether the owner is a function or one of its types. A lookup
// sends its dicts as they are written, so only camelCase reaches the provider.
func (m member) isForLookup() bool {
	return m.owners.New.Function != nil || strings.HasPrefix(m.owners.New.Ref.Name, "Get")
}

// claim is a key of a call or a dict.
type claim struct {
	holder syntax.Expr
	key    string
}

// mendInput renames, reshapes or removes an input.
func (p *proposer) mendInput(c *candidate, file *source, use *report.Use, e entry, m member) bool {
	if m.new != nil && use.Rejection == report.WrongShape {
		flip, fits := m.finder.Fits(m.old.Type, m.new.Type, m.access)
		c.actions = []action{{text: "Pass " + rules.Code(e.name) + asShape(flip)}}
		return fits && reshape(c, file, e.value, flip) && len(c.edits) > 0
	}
	found := successor.Member{Field: m.new} // only the provider's spelling of the key has changed
	if m.new == nil || use.Effect == report.Deprecated {
		found = m.finder.Member(m.owners, m.name, m.access)
	}
	if found.Field == nil && m.finder.WasIgnored(m.owners.Old, m.name) {
		return removeInput(c, file, e)
	}
	if found.Field == nil {
		return p.moveIntoBlock(c, file, use, e, m)
	}

	name := m.spelling(found.Field, e.name, e.holder)
	if !isIdentifier(name) || name == e.name || p.isGivenAlready(file, use, e, found.Field) {
		return false
	}
	c.edits = append(c.edits, file.replace(e.at, name))
	c.give(file, e, found.Name)
	c.actions = []action{writeFor(e.asWritten(name), e.asWritten(e.name)).with(strings.Replace(asShape(found.Flip), " as", ", as", 1))}
	c.check(checksOfDoubts[found.Doubt])
	if found.Doubt == successor.Opposite {
		c.actions[0] = c.actions[0].with(", with the opposite value")
		return negate(c, file, e.value)
	}
	if found.ForTrue != "" {
		quote := file.quote(file.parents[e.node])
		c.actions[0] = writeFor(name+"="+quote+found.ForTrue+quote, e.name+"=True")
		c.edits = append(c.edits, file.replace(file.span(e.value), quote+found.ForTrue+quote))
		return syntax.IsConstant(e.value, syntax.True) && isIdentifier(found.ForTrue)
	}
	return reshape(c, file, e.value, found.Flip)
}

// isGivenAlready reports whether an input's successor has a value of its own, from the program or from another edit.
func (p *proposer) isGivenAlready(file *source, use *report.Use, e entry, field *sdk.Field) bool {
	holders := []syntax.Expr{e.holder}
	for _, call := range use.Calls {
		if caller := p.source(call.Path); caller != nil {
			if node, ok := nodeAt[*syntax.Call](caller, call.Bytes); ok && slices.Contains(keysOf(node), "") {
				holders = append(holders, node)
			}
		}
	}
	isSuccessor := func(key string) bool { return key == field.Name || (key != "" && key == field.Wire) }
	// What ** or a later assignment adds to is not seen, so any key of that name in the file counts.
	isOpen := e.holder == nil || len(holders) > 1 || !file.reachesOnly(e.holder, use.Calls)
	if isOpen && (file.literals[field.Name] || (field.Wire != "" && file.literals[field.Wire])) {
		return true
	}
	if slices.ContainsFunc(holders, func(holder syntax.Expr) bool { return slices.ContainsFunc(keysOf(holder), isSuccessor) }) {
		return true
	}
	key := claim{e.holder, field.Name}
	if start, isClaimed := p.claimed[key]; isClaimed && e.holder != nil {
		return start != e.at.Start
	}
	p.claimed[key] = e.at.Start
	return false
}

func removeInput(c *candidate, file *source, e entry) bool {
	// A value in parentheses ends after its node does, and one that makes a resource must still be evaluated.
	isInParentheses := strings.Contains(file.text(span{Start: e.at.End, End: max(file.span(e.value).Start, e.at.End)}), "(")
	makesSomething := false
	syntax.Inspect(e.value, func(node syntax.Node) bool {
		_, isAssignment := node.(*syntax.NamedExpr)
		call, isCall := node.(*syntax.Call)
		makesSomething = makesSomething || isAssignment || (isCall && !isArgsCall(call) && syntax.TrailingName(call.Func) != "get")
		return !makesSomething
	})
	if e.holder == nil || isInParentheses || makesSomething {
		return false
	}
	c.edits = append(c.edits, file.removeItem(span{Start: file.span(e.node).Start, End: file.span(e.value).End}))
	c.actions = []action{{text: "Remove " + rules.Code(e.asWritten(e.name))}}
	c.check(checkIgnored)
	return true
}

// addOldDefault gives an input that is now required the value that it had when it was left out.
func (p *proposer) addOldDefault(c *candidate, file *source, use *report.Use, m member, calls []report.Call) bool {
	holder, isFound := nodeAt[syntax.Expr](file, use.Bytes)
	if !isFound || m.old == nil || m.new == nil || slices.Contains(keysOf(holder), m.name) || !isIdentifier(m.name) {
		return false
	}
	value := literalFor(p.removed.OldDefault(m.owners, m.name), m.new.Type, file.quote(holder))
	var last span
	var item string
	switch holder := holder.(type) {
	case *syntax.Call:
		// A call that is given an Args object takes no inputs beside it.
		mayHaveArgs := len(holder.Args) > 1 && m.owners.New.IsResource() && len(holder.Keywords) == 0
		if mayHaveArgs || slices.Contains(keysOf(holder), codegen.ArgsParam) {
			return false
		}
		item, last = m.name+"="+value, span{Start: use.Bytes.End - 1, End: use.Bytes.End - 1}
		syntax.InspectChildren(holder, func(node syntax.Node) bool {
			if at := file.span(node); node != holder.Func && (last.Start == last.End || at.End > last.End) {
				last = at
			}
			return false
		})
	case *syntax.Dict:
		quote := file.quote(holder)
		item, last = quote+m.spelling(m.new, "", holder)+quote+": "+value, span{Start: use.Bytes.Start + 1, End: use.Bytes.Start + 1}
		if n := len(holder.Keys) - 1; n >= 0 {
			last = file.span(holder.Values[n])
			if holder.Keys[n] != nil {
				last.Start = file.span(holder.Keys[n]).Start
			}
		}
		if !p.checkSharing(c, file, entry{node: holder, name: m.name, holder: holder}, calls) {
			return false
		}
	default:
		return false
	}
	c.edits = append(c.edits, file.appendItem(holder, last, item))
	c.actions = []action{{text: "Set " + rules.Code(m.name+"="+value)}}
	c.check(checkOldDefault)
	return value != ""
}

// literalFor writes a value from the docs in Python, or returns "" if it is none of the type's.
func literalFor(value string, t *sdk.Type, quote string) string {
	takes := func(kind sdk.TypeKind) bool {
		return slices.ContainsFunc(t.Alternatives(), func(member *sdk.Type) bool { return member.Kind == kind })
	}
	number, err := strconv.ParseInt(value, 10, 64)
	isPlain := !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune("\\\"'`", r) })
	switch lower := strings.ToLower(value); {
	case takes(sdk.Bool) && (lower == "true" || lower == "false"):
		return strings.ToUpper(lower[:1]) + lower[1:]
	case err == nil && (takes(sdk.Int) || takes(sdk.Float)):
		return strconv.FormatInt(number, 10)
	case takes(sdk.Str) && isPlain && value != "" && lower != "null":
		return quote + value + quote
	default:
		return ""
	}
}

// nameArguments passes by keyword an argument whose position has changed, and all those after it.
func (p *proposer) nameArguments(file *source, use *report.Use) *candidate {
	argument, isFound := nodeAt[syntax.Expr](file, use.Bytes)
	call, isInCall := file.parents[argument].(*syntax.Call)
	isOwnCall := isInCall && slices.ContainsFunc(use.Calls, func(c report.Call) bool { return c.Path == file.Path && c.Bytes == file.span(call) })
	if !isFound || !isOwnCall {
		return nil
	}
	oldOwner, _ := p.Old.Resolve(use.Place.Owner)
	newOwner, _ := p.New.Resolve(use.Place.Owner)
	oldParams, newParams := successor.Fields(p.Old, oldOwner, use.Place.Access), successor.Fields(p.New, newOwner, use.Place.Access)
	first := slices.Index(call.Args, argument)
	if first < 0 || len(call.Args) > len(oldParams) || oldParams[first].Name != use.Place.Member {
		return nil
	}
	c := &candidate{path: file.Path, reach: file.span(call), actions: []action{{text: "Pass the arguments of " + rules.Code(bind.LastPart(use.Place.Owner.Name)) + " by keyword"}}}
	for i, argument := range call.Args {
		_, isStarred := argument.(*syntax.Starred)
		name := oldParams[i].Name
		if param := newParams.Named(name); isStarred || (i >= first && (param == nil || param.Passing == sdk.ByPosition || !isIdentifier(name))) {
			return nil
		}
		if i >= first {
			c.edits = append(c.edits, file.insert(file.argumentStart(call, i), name+"="))
		}
	}
	return c
}

// argumentStart returns where a positional argument starts, with any parentheses around it.
func (s *source) argumentStart(call *syntax.Call, i int) int {
	offset, opener := s.span(call.Func).End, byte('(')
	if i > 0 {
		offset, opener = s.span(call.Args[i-1]).End, ','
	}
	start := s.span(call.Args[i]).Start
	for isPast := false; offset < start; offset++ {
		switch c := s.Data[offset]; {
		case c == '#':
			offset = s.lineEnd(offset)
		case isPast && c == '(':
			return offset
		case c == opener:
			isPast = true
		}
	}
	return start
}
