package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// A value that a limit drops goes on as unknown. At the end of the run, what was
// dropped is matched with what was done to unknown values: a resource with the
// attributes that were read, and a dict with the inputs that were filled. Each
// match is a possible use.

// blindSpots holds both halves of those matches.
type blindSpots struct {
	lost      orderedSet[value]
	lostLists map[listTail]bool
	// lostIn is any scope in which something was lost.
	lostIn *scope

	mentions orderedSet[mention]
	inputs   orderedSet[typePair]
	// openCalls are the recipients whose inputs have all been added to inputs.
	openCalls orderedSet[sdk.Ref]
}

// mention is an attribute read from an unknown value, or a keyword passed to one.
type mention struct {
	name   string
	access report.Access
	at     site
}

// typePair is the type at one path in each release.
type typePair struct{ old, new *sdk.Type }

// listTail identifies a stretch of a list.
type listTail struct {
	first  *value
	length int
}

type orderedSet[T comparable] struct {
	items []T
	has   map[T]bool
}

// add reports whether the item is new.
func (s *orderedSet[T]) add(item T) bool {
	if s.has[item] {
		return false
	}
	if s.has == nil {
		s.has = map[T]bool{}
	}
	s.items, s.has[item] = append(s.items, item), true
	return true
}

func (in *interpreter) lose(v value) {
	switch v.(type) {
	case nil, atom, *text, integer, external:
	default:
		in.blind.lost.add(v)
		if in.blind.lostIn == nil {
			in.blind.lostIn = in.scope
		}
	}
}

// loseAll goes through a list once, however often it is lost.
func (in *interpreter) loseAll(values []value) {
	if len(values) > smallCopy {
		tail := listTail{&values[0], len(values)}
		if in.blind.lostLists[tail] || !in.afford(len(values)) {
			return
		}
		in.blind.lostLists[tail] = true
	}
	for _, v := range values {
		in.lose(v)
	}
}

// loseInput gives up on a container whose type is known.
func (in *interpreter) loseInput(p passage) {
	in.lose(p.container)
	in.blind.inputs.add(typePair{p.old, p.new})
}

func (in *interpreter) mentionBlindly(name string, access report.Access, at site) {
	if in.Causes.Concerns(name) && !in.muted {
		in.blind.mentions.add(mention{name, access, at})
	}
}

// fillBlindly notes that any of a recipient's inputs may have been given a value that is not known.
func (in *interpreter) fillBlindly(to *recipient) {
	if !in.blind.openCalls.add(to.owner) {
		return
	}
	for _, before := range to.old {
		if after := to.new.Named(before.Name); after != nil {
			in.blind.inputs.add(typePair{before.Type, after.Type})
		}
	}
}

func (in *interpreter) judgeLost() {
	if in.blind.lostIn == nil {
		return
	}
	in.situation = situation{scope: in.blind.lostIn, frame: &frame{}, conditions: conditions{doubted: true}}
	dicts, types := in.lostParts()
	in.judgeMentions(types)
	in.judgeLostDicts(dicts)
}

// lostParts lists the dicts and the SDK's types inside all that was lost.
func (in *interpreter) lostParts() (dicts []*dict, types []typePair) {
	for done := 0; done < len(in.blind.lost.items); { // it grows on the way
		next := in.blind.lost.items[done]
		done++
		switch v := next.(type) {
		case *dict:
			dicts = append(dicts, v)
			in.loseAll(in.values(v))
		case *typed:
			types = append(types, typePair{v.old, v.new})
		case *symbol:
			if v.old.Function != nil && v.new.Function != nil {
				types = append(types, typePair{v.old.Function.Result, v.new.Function.Result})
			}
			in.lose(in.instanceOfSymbol(v))
		default:
			in.loseAll(partsOf(v))
		}
	}
	return dicts, types
}

func partsOf(v value) []value {
	switch v := v.(type) {
	case *list:
		return v.items
	case *union:
		return v.members
	case *generic:
		return v.arguments
	case *output:
		return []value{v.inner}
	case *entry:
		return []value{v.value}
	case *object:
		return []value{v.attributes}
	case *partial:
		return append(v.given.values(), v.function)
	case *function:
		return []value{v.lastResult}
	}
	return nil
}

// affectedWithin lists the classes that some types are or hold, at any depth, and that a finding concerns.
func (in *interpreter) affectedWithin(roots []typePair) []typePair {
	var affected []typePair
	seen := map[[2]*sdk.Class]bool{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		pair := typePair{innermost(queue[0].old), innermost(queue[0].new)}
		before, after := in.classOf(in.Old, pair.old), in.classOf(in.New, pair.new)
		if before == nil || after == nil || seen[[2]*sdk.Class{before, after}] {
			continue
		}
		seen[[2]*sdk.Class{before, after}] = true
		if len(in.Causes.Of(before.Ref)) > 0 {
			affected = append(affected, pair)
		}
		for _, field := range before.Attributes {
			if now := after.Attributes.Named(field.Name); now != nil {
				queue = append(queue, typePair{field.Type, now.Type})
			}
		}
	}
	return affected
}

// innermost looks through lists and maps.
func innermost(t *sdk.Type) *sdk.Type {
	for t != nil && t.Elem != nil {
		t = t.Elem
	}
	return t
}

func (in *interpreter) judgeMentions(lost []typePair) {
	causes := map[mention][]*blame.Cause{}
	add := func(owner sdk.Ref, access report.Access) {
		for _, cause := range in.Causes.Of(owner) {
			if cause.Access == access && (cause.Kind == report.Gone || cause.Kind == report.Retyped) {
				key := mention{name: cause.Member, access: access}
				causes[key] = append(causes[key], cause)
			}
		}
	}
	for _, pair := range in.affectedWithin(lost) {
		add(in.classOf(in.Old, pair.old).Ref, report.Read)
	}
	for _, v := range in.blind.lost.items {
		if s, ok := v.(*symbol); ok {
			add(s.old.Ref, report.Passed)
		}
	}
	for _, m := range in.blind.mentions.items {
		for _, cause := range causes[mention{name: m.name, access: m.access}] {
			in.record(cause, m.at, cause.Owner.Name+"."+m.name, possibly("may break here; the value is past a limit of the search"))
		}
	}
}

// judgeLostDicts judges each dict as every unseen input that has all of its keys.
func (in *interpreter) judgeLostDicts(dicts []*dict) {
	if len(dicts) == 0 {
		return
	}
	byKey := map[string][]typePair{}
	for _, pair := range in.affectedWithin(in.blind.inputs.items) {
		for _, field := range in.classOf(in.Old, pair.old).Attributes {
			for _, key := range slices.Compact([]string{field.Name, field.Wire}) {
				byKey[key] = append(byKey[key], pair)
			}
		}
	}
	for _, d := range dicts {
		if len(d.slots) == 0 || d.at.file == nil {
			continue
		}
		for _, pair := range byKey[d.slots[0].name] {
			if in.meantBy(d, []*sdk.Type{pair.old}) != nil {
				in.judgeDict(input{to: &recipient{sending: byType}, at: d.at}, d, pair.old, pair.new)
			}
		}
	}
}
