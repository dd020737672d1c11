package flow

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python"
)

// truth reduces a value to yes, no, probe or unknown.
func truth(v value) value {
	switch v := v.(type) {
	case atom:
		switch v {
		case yes, no, probe:
			return v
		case none:
			return no
		}
	case *text:
		return boolean(v.value != "")
	case integer:
		return boolean(v != 0)
	case *function, *class, *module:
		return yes
	case *dict:
		if slices.ContainsFunc(v.slots, func(s slot) bool { return presence(s.cell.value) == yes }) {
			return yes
		}
	case *list:
		if v.exact && len(v.items) > 0 {
			return yes
		}
	case *symbol:
		if v.doubted {
			return probe
		}
	case *union:
		return unanimous(v.members, truth)
	}
	return unknown
}

// unanimous returns the answer that all the values give, or else probe or unknown.
func unanimous(values []value, ask func(value) value) value {
	var agreed value
	for _, v := range values {
		switch answer := ask(v); {
		case answer == probe:
			return probe
		case agreed == nil:
			agreed = answer
		case answer != agreed:
			agreed = unknown
		}
	}
	return orUnknown(agreed)
}

func negate(v value) value {
	switch v {
	case yes:
		return no
	case no:
		return yes
	}
	return v
}

// choose runs the branches of a condition.
func (in *interpreter) choose(test python.Expr, then, otherwise func() exit) exit {
	return in.chooseBy(truth(in.eval(test)), test, then, otherwise)
}

func (in *interpreter) chooseBy(answer value, test python.Expr, then, otherwise func() exit) exit {
	switch answer {
	case yes:
		return in.decided(test, then, otherwise)
	case no:
		return in.decided(test, otherwise, then)
	}
	side := func(holds bool, run func() exit) outcome {
		return in.branch(answer == probe, func() exit {
			narrowed := in.narrow(test, holds)
			end := run()
			for _, n := range slices.Backward(narrowed) {
				if n.cell.value == n.narrow {
					in.set(n.cell, n.wide)
				}
			}
			return end
		})
	}
	taken, other := side(true, then), side(false, otherwise)
	end := in.merge(taken, other)
	if taken.exit != other.exit && end == fallsThrough {
		// The rest of the block is the branch that did not leave.
		in.narrow(test, taken.exit == fallsThrough)
		in.testedAt = in.now()
		in.doubted = in.doubted || answer == probe && max(taken.exit, other.exit) != raises
	}
	return end
}

// branch attempts code that runs under a condition which could not be decided.
func (in *interpreter) branch(doubted bool, run func() exit) outcome {
	outerTest, outerDoubt := in.testedAt, in.doubted
	in.testedAt, in.doubted = in.now(), outerDoubt || doubted
	result := in.attempt(run)
	in.testedAt, in.doubted = outerTest, outerDoubt
	return result
}

// decided runs the live branch of a condition whose answer is known. If the
// answer came from a caller, the function's own run covers the other branch.
// Otherwise that is switched off, and holds nothing worse than possible uses.
func (in *interpreter) decided(test python.Expr, live, dead func() exit) exit {
	switch {
	case in.frame.called != nil:
		in.frame.called.pruned = true
	case !in.frame.repeating && !in.visited[test]:
		in.visited[test] = true
		in.branch(true, dead)
	}
	end := live()
	if end == raises && in.frame.called == nil {
		return fallsThrough // a placeholder that the user fills in must not hide the rest
	}
	return end
}

// narrowing is a variable whose type a condition has settled.
type narrowing struct {
	cell         *cell
	wide, narrow value
}

// narrow applies what the isinstance calls in a condition say about variables.
func (in *interpreter) narrow(test python.Expr, holds bool) []narrowing {
	switch test := test.(type) {
	case *python.UnaryOp:
		if test.Op == python.Not {
			return in.narrow(test.Operand, !holds)
		}
	case *python.BoolOp:
		var all []narrowing
		if (test.Op == python.And) == holds {
			for _, operand := range test.Values {
				all = append(all, in.narrow(operand, holds)...)
			}
		}
		return all
	case *python.Call:
		if name, ok := test.Func.(*python.Name); ok && name.ID == "isinstance" && len(test.Args) == 2 {
			return in.narrowTo(test.Args[0], in.hint(test.Args[1], in.scope), holds)
		}
	}
	return nil
}

func (in *interpreter) narrowTo(subject python.Expr, kind value, holds bool) []narrowing {
	name, ok := subject.(*python.Name)
	if !ok {
		return nil
	}
	c := in.scope.cellOf(name.ID)
	if c == nil || c.value == nil {
		return nil
	}
	var kept value
	for _, alternative := range alternatives(c.value) {
		if alternative == unknown && holds {
			kept = in.join(kept, in.instanceOf(kind))
		} else if in.isInstance(alternative, kind) != boolean(!holds) {
			kept = in.join(kept, alternative)
		}
	}
	result := narrowing{c, c.value, orUnknown(kept)}
	in.set(c, result.narrow)
	return []narrowing{result}
}

// isInstance answers yes, no or unknown.
func (in *interpreter) isInstance(v, kind value) value {
	if u, ok := v.(*union); ok {
		return unanimous(u.members, func(member value) value { return in.isInstance(member, kind) })
	}
	var kinds []value
	switch kind := kind.(type) {
	case *list:
		kinds = kind.items
	case *generic:
		kinds = kind.arguments
	default:
		return in.isInstanceOfClass(v, kind)
	}
	answer := value(no)
	for _, k := range kinds {
		if one := in.isInstanceOfClass(v, k); one == yes {
			return yes
		} else if one != no {
			answer = unknown
		}
	}
	return answer
}

func (in *interpreter) isInstanceOfClass(v, kind value) value {
	builtin := builtinTypeOf(v)
	switch kind := kind.(type) {
	case external:
		if builtin != "" && (kind == "dict" || kind == "str" || kind == "list" && builtin != "list") {
			return boolean(kind == builtin)
		}
		return unknown
	case *class:
		if o, ok := v.(*object); ok && o.class != nil {
			if slices.Contains(o.class.lineage, kind) {
				return yes
			} else if !o.loose {
				return no
			}
		}
	case *symbol:
		if o, ok := v.(*object); ok && o.class != nil && o.class.sdkBase != nil {
			v = in.instanceOfSymbol(o.class.sdkBase)
		}
		if t, ok := v.(*typed); ok && kind.old.Class != nil && in.classOf(in.Old, t.old) != nil {
			return boolean(slices.Contains(in.Old.Lineage(in.classOf(in.Old, t.old)).Classes, kind.old.Class))
		}
	default:
		return unknown
	}
	if _, isTyped := v.(*typed); isTyped || builtin != "" {
		return no
	}
	return unknown
}

// builtinTypeOf names a value's type, where it is a built-in one. A list may be a tuple or a set.
func builtinTypeOf(v value) external {
	switch v.(type) {
	case *dict:
		return "dict"
	case *list:
		return "list"
	case *text:
		return "str"
	case integer:
		return "int"
	}
	switch v {
	case yes, no:
		return "bool"
	case none:
		return "NoneType"
	}
	return ""
}

func (in *interpreter) compare(left value, op python.Operator, right value) value {
	var answer value
	switch op {
	case python.Eq, python.Is, python.NotEq, python.IsNot:
		answer = unanimous(alternatives(left), func(l value) value { return equal(l, right) })
	case python.In, python.NotIn:
		answer = contains(right, left)
	}
	if answer == nil || answer == unknown {
		return vagueResult(left, right)
	}
	if op == python.NotEq || op == python.IsNot || op == python.NotIn {
		return negate(answer)
	}
	return answer
}

func equal(a, b value) value {
	aType, bType := builtinTypeOf(a), builtinTypeOf(b)
	if s, ok := a.(*symbol); ok && s.doubted {
		return probe
	}
	switch {
	case aType == "" || bType == "":
		return unknown
	case a == none || b == none:
		return boolean(a == b)
	case aType != bType || aType == "dict" || aType == "list":
		return unknown
	case aType == "str":
		return boolean(a.(*text).value == b.(*text).value)
	}
	return boolean(a == b)
}

func contains(container, item value) value {
	switch container := container.(type) {
	case *dict:
		if key, ok := item.(*text); ok {
			return container.has(key.value)
		}
	case *list:
		answer := value(no)
		for _, element := range container.items[:min(len(container.items), maxListCopy)] {
			if one := equal(element, item); one == yes && container.exact {
				return yes
			} else if one != no {
				answer = unknown
			}
		}
		if container.exact && len(container.items) <= maxListCopy {
			return answer
		}
	case *typed:
		if container.isObject() {
			return probe
		}
	}
	return unknown
}

func (in *interpreter) match(s *python.Match) exit {
	subject := in.eval(s.Subject)
	var outcomes []outcome
	for _, c := range s.Cases {
		answer := in.matches(c.Pattern, subject)
		if answer == no && in.frame.called != nil {
			in.frame.called.pruned = true
			continue
		}
		outcomes = append(outcomes, in.branch(answer == no, func() exit {
			if pattern, ok := c.Pattern.(*python.MatchClass); ok {
				in.narrowTo(s.Subject, in.hint(pattern.Class, in.scope), true)
			}
			in.capture(c.Pattern, subject)
			in.evalOr(c.Guard, none)
			return in.block(c.Body)
		}))
		if answer == yes && c.Guard == nil && in.frame.called != nil {
			in.frame.called.pruned = true
			return in.merge(outcomes...)
		}
	}
	return in.merge(append(outcomes, outcome{})...)
}

func (in *interpreter) matches(pattern python.Pattern, subject value) value {
	switch pattern := pattern.(type) {
	case *python.MatchValue:
		return equal(subject, in.eval(pattern.Value))
	case *python.MatchClass:
		if answer := in.isInstance(subject, in.eval(pattern.Class)); answer == no || len(pattern.Patterns)+len(pattern.Keywords) == 0 {
			return answer
		}
	case *python.MatchAs:
		if pattern.Pattern == nil {
			return yes
		}
		return in.matches(pattern.Pattern, subject)
	case *python.MatchOr:
		answers := make([]value, len(pattern.Patterns))
		for i, alternative := range pattern.Patterns {
			answers[i] = in.matches(alternative, subject)
		}
		if slices.Contains(answers, value(yes)) {
			return yes
		}
		return unanimous(answers, truth)
	}
	return unknown
}

// capture binds the names in a pattern. Only one for the whole subject is followed.
func (in *interpreter) capture(pattern python.Pattern, subject value) {
	python.Inspect(pattern, func(node python.Node) bool {
		name, v := "", value(unknown)
		switch node := node.(type) {
		case *python.MatchAs:
			name = node.Name
			if node == pattern && node.Pattern == nil {
				v = subject
			} else if kind, ok := node.Pattern.(*python.MatchClass); ok {
				v = in.instanceOf(in.hint(kind.Class, in.scope))
			}
		case *python.MatchStar:
			name = node.Name
		case *python.MatchMapping:
			name = node.Rest
		}
		if name != "" {
			in.bind(name, v)
		}
		return true
	})
}
