package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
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
		} else if isEmptyDict(v) {
			return no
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
func (in *interpreter) choose(test syntax.Expr, then, otherwise func() exit) exit {
	return in.chooseBy(truth(in.eval(test)), test, then, otherwise)
}

func (in *interpreter) chooseBy(answer value, test syntax.Expr, then, otherwise func() exit) exit {
	switch answer {
	case yes:
		return in.decided(test, then, otherwise)
	case no:
		return in.decided(test, otherwise, then)
	}
	side := func(holds bool, run func() exit) outcome {
		return in.branch(answer == probe, func() exit {
			in.assume(test, holds)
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
		in.assume(test, taken.exit == fallsThrough)
		in.testedAt = in.now()
		in.doubted = in.doubted || answer == probe && max(taken.exit, other.exit) != raises
	}
	return end
}

// branch attempts code that runs under a condition which could not be decided.
func (in *interpreter) branch(doubted bool, run func() exit) outcome {
	outer := in.conditions
	in.testedAt, in.doubted = in.now(), outer.doubted || doubted
	result := in.attempt(run)
	if doubted {
		for i, w := range result.writes {
			result.writes[i].value = in.hedged(w.value)
		}
	}
	in.conditions = outer
	return result
}

// decided runs the live branch of a condition whose answer is known. If the
// answer came from a caller, the function's own run covers the other branch.
// Otherwise that is switched off, and holds nothing worse than possible uses.
func (in *interpreter) decided(test syntax.Expr, live, dead func() exit) exit {
	switch {
	case in.frame.called != nil:
		in.frame.called.pruned = true
	case !in.frame.loop.repeating && !in.scope.module.visited[test]:
		in.scope.module.visited[test] = true
		in.branch(true, dead)
	}
	end := live()
	if end == raises && in.frame.called == nil {
		return fallsThrough // a placeholder that the user fills in must not hide the rest
	}
	return end
}

func (in *interpreter) compare(left value, op syntax.Operator, right value) value {
	var answer value
	switch op {
	case syntax.Eq, syntax.Is, syntax.NotEq, syntax.IsNot:
		answer = unanimous(alternatives(left), func(l value) value { return equal(l, right) })
	case syntax.In, syntax.NotIn:
		answer = contains(right, left)
	}
	if answer == nil || answer == unknown {
		return vagueResult(left, right)
	}
	if op == syntax.NotEq || op == syntax.IsNot || op == syntax.NotIn {
		return negate(answer)
	}
	return answer
}

func equal(a, b value) value {
	aType, bType := builtinTypeOf(a), builtinTypeOf(b)
	aClass, bClass := identityOf(a), identityOf(b)
	if s, ok := a.(*symbol); ok && s.doubted || a == probe {
		return probe
	}
	switch {
	case aClass != nil && bClass != nil:
		return boolean(aClass == bClass)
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

// identityOf returns the definition of an SDK's class, or nil for anything else.
func identityOf(v value) *sdk.Class {
	if s, ok := v.(*symbol); ok {
		return s.old.Class
	}
	return nil
}

func contains(container, item value) value {
	switch container := container.(type) {
	case *dict:
		if key, ok := asKey(item); ok {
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
	case *union:
		return unanimous(container.members, func(member value) value { return contains(member, item) })
	}
	return unknown
}
