package interpreter

import (
	"strconv"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

func (in *interpreter) evalOr(expression syntax.Expr, missing value) value {
	if expression == nil {
		return missing
	}
	return in.eval(expression)
}

// eval returns what is known of an expression, never nil, and judges the uses in it.
func (in *interpreter) eval(expression syntax.Expr) value {
	in.fuel--
	in.nesting++
	v := in.evalNode(expression)
	in.nesting--
	return v
}

func (in *interpreter) evalNode(expression syntax.Expr) value {
	switch e := expression.(type) {
	case *syntax.Name:
		return in.load(e)
	case *syntax.Attribute:
		return in.attribute(in.eval(e.Value), e.Attr, in.at(e.AttrPos))
	case *syntax.Call:
		return in.evalCall(e)
	case *syntax.Str:
		if in.inHint {
			return in.quotedHint(e)
		}
		return &text{value: e.Value(), at: in.at(e.Start)}
	case *syntax.Num:
		if n, err := strconv.Atoi(e.Text); err == nil {
			return integer(n)
		}
		return someNumber
	case *syntax.Constant:
		return [...]value{syntax.None: none, syntax.True: yes, syntax.False: no, syntax.Ellipsis: unknown}[e.Kind]
	case *syntax.Subscript:
		return in.subscript(e)
	case *syntax.Dict:
		return in.dictDisplay(e)
	case *syntax.List:
		return in.listDisplay(e.Elts).as("list")
	case *syntax.Tuple:
		return in.listDisplay(e.Elts).as("tuple")
	case *syntax.Set:
		return in.listDisplay(e.Elts)
	case *syntax.Lambda:
		return in.newFunction(e, e.Params)
	case *syntax.JoinedStr:
		return in.format(e)
	}
	return in.evalCompound(expression)
}

func (in *interpreter) evalCompound(expression syntax.Expr) value {
	switch e := expression.(type) {
	case *syntax.ListComp:
		return in.listComprehension(e.Elt, e.Generators).as("list")
	case *syntax.SetComp:
		return in.listComprehension(e.Elt, e.Generators)
	case *syntax.GeneratorExp:
		return in.listComprehension(e.Elt, e.Generators)
	case *syntax.DictComp:
		d := in.newDict(in.at(e.Start))
		in.comprehend(e.Generators, func() { in.addPair(d, e.Key, e.Value) })
		return d
	case *syntax.IfExp:
		return in.conditional(e)
	case *syntax.BoolOp:
		if len(e.Values) <= maxMembers {
			return in.shortCircuit(e.Op, e.Values)
		}
	case *syntax.BinOp:
		return in.binary(in.eval(e.Left), e.Op, in.eval(e.Right), in.at(e.Start))
	case *syntax.UnaryOp:
		operand := in.eval(e.Operand)
		if n, ok := operand.(integer); ok && e.Op == syntax.USub {
			return -n
		} else if e.Op == syntax.Not {
			return negate(truth(operand))
		}
		return unknown
	case *syntax.Compare:
		if len(e.Ops) == 1 {
			return in.compare(in.eval(e.Left), e.Ops[0], in.eval(e.Comparators[0]))
		}
	case *syntax.NamedExpr:
		v, home := in.eval(e.Value), in.scope
		for home.kind == comprehensionScope {
			home = home.parent
		}
		in.bindIn(home, e.Target.ID, v)
		return v
	case *syntax.Await:
		return in.eval(e.Value)
	case *syntax.Yield:
		in.yield(e)
		return unknown
	}
	return in.evalChildren(expression)
}

// evalChildren judges the parts of an expression whose own value is not modelled.
func (in *interpreter) evalChildren(expression syntax.Expr) value {
	result := value(unknown)
	syntax.InspectChildren(expression, func(child syntax.Node) bool {
		if _, isText := child.(*syntax.Str); isText {
			return false
		}
		if e, ok := child.(syntax.Expr); ok && in.eval(e) == probe {
			result = probe
		}
		return false
	})
	return result
}

func (in *interpreter) conditional(e *syntax.IfExp) value {
	var result value
	answer := truth(in.eval(e.Test))
	side := func(expression syntax.Expr, excludedBy value) func() exit {
		return func() exit {
			if v := in.eval(expression); answer != excludedBy {
				result = in.join(result, v)
			}
			return fallsThrough
		}
	}
	in.chooseBy(answer, e.Test, side(e.Body, no), side(e.Else, yes))
	if answer == probe {
		return in.hedged(result)
	}
	return result
}

// shortCircuit evaluates a run of "and" or of "or".
func (in *interpreter) shortCircuit(op syntax.Operator, operands []syntax.Expr) value {
	first := in.eval(operands[0])
	if len(operands) == 1 {
		return first
	}
	answer, stopsAt := truth(first), boolean(op == syntax.Or)
	var result value
	rest := func() exit {
		result = in.shortCircuit(op, operands[1:])
		return fallsThrough
	}
	stop := func() exit { return fallsThrough }
	if op == syntax.And {
		in.chooseBy(answer, operands[0], rest, stop)
	} else {
		in.chooseBy(answer, operands[0], stop, rest)
	}
	if answer == stopsAt {
		return first
	}
	for _, alternative := range alternatives(first) {
		if truth(alternative) == negate(stopsAt) {
			continue
		}
		// What ends an "and" is false, and holds nothing to follow.
		if op == syntax.And && alternative != probe {
			alternative = none
		}
		result = in.join(result, alternative)
	}
	return orUnknown(result)
}

func (in *interpreter) binary(left value, op syntax.Operator, right value, at site) value {
	isA := func(kind external) bool {
		for _, operand := range [...]value{left, right} {
			for _, alternative := range alternatives(operand) {
				if builtinTypeOf(alternative) == kind || kind == "str" && alternative == someText {
					return true
				}
			}
		}
		return false
	}
	switch {
	case op == syntax.BitOr && isA("dict"):
		merged := in.newDict(at)
		in.update(merged, left)
		in.update(merged, right)
		return merged
	case op == syntax.BitOr && !isA("list"):
		return &generic{"Union", []value{left, right}}
	case op == syntax.Add && isA("list"):
		sum := in.newList(nil, true)
		in.extend(sum, in.iterate(left, at))
		in.extend(sum, in.iterate(right, at))
		if l, ok := left.(*list); ok {
			sum.builtin = l.builtin
		}
		return sum
	case (op == syntax.Add || op == syntax.Mod) && isA("str"):
		return someText
	}
	return vagueResult(left, right)
}

func (in *interpreter) listDisplay(elements []syntax.Expr) *list {
	l := in.newList(make([]value, 0, len(elements)), true)
	for _, element := range elements {
		if starred, ok := element.(*syntax.Starred); ok {
			in.extend(l, in.iterate(in.eval(starred.Value), in.at(starred.Value.Pos())))
		} else {
			l.items = append(l.items, in.eval(element))
		}
	}
	return l
}

func (in *interpreter) dictDisplay(e *syntax.Dict) *dict {
	d := in.newDict(in.at(e.Start))
	for i, key := range e.Keys {
		in.addPair(d, key, e.Values[i])
	}
	return d
}

// addPair adds key: item to a dict, or **item if there is no key.
func (in *interpreter) addPair(d *dict, key, item syntax.Expr) {
	if key == nil {
		in.update(d, in.eval(item))
	} else {
		in.storeKey(d, in.eval(key), in.eval(item), in.at(key.Pos()))
	}
}

func (in *interpreter) listComprehension(element syntax.Expr, clauses []*syntax.Comprehension) *list {
	l := in.newList(nil, true)
	in.comprehend(clauses, func() { in.push(l, in.eval(element)) })
	return l
}

func (in *interpreter) comprehend(clauses []*syntax.Comprehension, produce func()) {
	if len(clauses) == 0 {
		produce()
		return
	}
	clause, outer := clauses[0], in.scope
	if len(clauses)+len(clause.Ifs) > maxMembers {
		in.giveUp(tooDeep)
		return
	}
	over := in.iterate(in.eval(clause.Iter), in.at(clause.Iter.Pos()))
	in.scope = in.newScope(comprehensionScope, outer)
	var filter func(tests []syntax.Expr) exit
	filter = func(tests []syntax.Expr) exit {
		if len(tests) == 0 {
			in.comprehend(clauses[1:], produce)
			return fallsThrough
		}
		return in.choose(tests[0], func() exit { return filter(tests[1:]) }, func() exit { return fallsThrough })
	}
	in.loop(clause, clause.Target, over, func() exit { return filter(clause.Ifs) })
	in.scope = outer
}

func (in *interpreter) yield(e *syntax.Yield) {
	v := in.evalOr(e.Value, none)
	if in.frame.yields == nil {
		in.frame.yields = in.newList(nil, false)
	}
	if e.From {
		in.extend(in.frame.yields, in.iterate(v, in.at(e.Start)))
	} else {
		in.push(in.frame.yields, v)
	}
}
