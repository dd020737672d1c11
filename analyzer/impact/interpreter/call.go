package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// call holds the arguments of a call.
type call struct {
	// node is nil for a call that Python makes by itself.
	node syntax.Node
	at   site
	args []argument
	// moreArgs says that args is followed by an unknown number of the values in spread.
	moreArgs bool
	spread   []value
	// keywords may be nil.
	keywords *dict
}

type argument struct {
	value value
	at    site
}

func (c *call) arg(i int) value { return c.argOr(i, unknown) }

func (c *call) argOr(i int, missing value) value {
	if i < len(c.args) {
		return c.args[i].value
	}
	return missing
}

func (c *call) argSite(i int) site {
	if i < len(c.args) {
		return c.args[i].at
	}
	return c.at
}

func (c *call) values() []value {
	values := make([]value, len(c.args))
	for i, a := range c.args {
		values[i] = a.value
	}
	return values
}

// with returns a call from the same place, of just these arguments.
func (c *call) with(values ...value) *call {
	derived := &call{node: c.node, at: c.at}
	for _, v := range values {
		derived.args = append(derived.args, argument{v, c.at})
	}
	return derived
}

// withoutReceiver turns Class.method(self, ...) into the call that the method sees.
func (c *call) withoutReceiver() *call {
	rest := *c
	rest.args = c.args[min(1, len(c.args)):]
	return &rest
}

// partial is a callable with some of its arguments given.
type partial struct {
	function value
	given    *call
}

// method is a method of a string, a dict, a list, an Output, or a value or class of the SDK.
type method struct {
	receiver value
	name     string
}

func (in *interpreter) evalCall(e *syntax.Call) value {
	wasInHint := in.inHint
	in.inHint = false
	callee := in.eval(e.Func)
	c := &call{node: e, at: in.at(e.Start), args: make([]argument, 0, len(e.Args))}
	for _, arg := range e.Args {
		in.addArgument(c, arg)
	}
	c.keywords = in.newDict(c.at)
	c.keywords.slots = make([]slot, 0, len(e.Keywords))
	for _, keyword := range e.Keywords {
		if v := in.eval(keyword.Value); keyword.Name == "" {
			in.update(c.keywords, v)
		} else {
			in.store(c.keywords, keyword.Name, &entry{at: in.at(keyword.Start), value: v})
		}
	}
	result := in.call(callee, c)
	in.inHint = wasInHint
	return result
}

func (in *interpreter) addArgument(c *call, arg syntax.Expr) {
	at := in.at(arg.Pos())
	starred, isStarred := arg.(*syntax.Starred)
	if !isStarred {
		if v := in.eval(arg); !c.moreArgs {
			c.args = append(c.args, argument{v, at})
		}
		return
	}
	spread := in.iterate(in.eval(starred.Value), at)
	c.moreArgs = c.moreArgs || !spread.exact || len(spread.items) > maxListCopy
	if c.moreArgs {
		c.spread = in.concat(c.spread, spread.items)
		return
	}
	for _, item := range spread.items {
		c.args = append(c.args, argument{item, at})
	}
}

func (in *interpreter) call(callee value, c *call) value {
	if c.keywords == nil {
		c.keywords = in.newDict(c.at)
	}
	if in.nesting >= maxNesting || in.indirections >= maxCallDepth {
		in.giveUp(tooDeep)
		return in.callUnknown(c)
	}
	in.indirections++
	defer func() { in.indirections-- }()
	switch callee := callee.(type) {
	case *symbol:
		return in.callSymbol(callee, c)
	case *function:
		return in.callFunction(callee, c)
	case *class:
		return in.construct(callee, c)
	case external:
		return in.callExternal(callee, c)
	case *method:
		return in.callBuiltinMethod(callee, c)
	case *partial:
		return in.call(callee.function, in.combine(callee.given, c))
	case *object:
		return in.callMethod(callee, "__call__", c)
	case *union:
		return in.callEither(callee, c)
	}
	if callee == inert || callee == probe {
		return callee
	}
	for _, keyword := range c.keywords.slots {
		for _, e := range entries(keyword.cell.value) {
			in.mentionBlindly(keyword.name, report.Passed, e.at)
		}
	}
	return in.callUnknown(c)
}

func (in *interpreter) callEither(callees *union, c *call) value {
	var outcomes []outcome
	result := in.each(callees, func(callee value) (result value) {
		outcomes = append(outcomes, in.attempt(func() exit {
			result = in.call(callee, c)
			return fallsThrough
		}))
		return result
	})
	in.merge(outcomes...)
	return result
}

// combine puts a partial's arguments before those of a call.
func (in *interpreter) combine(given, c *call) *call {
	combined := *c
	combined.args = slices.Concat(given.args, c.args)
	combined.moreArgs = c.moreArgs || given.moreArgs || len(combined.args) > maxListCopy
	if combined.moreArgs {
		combined.args = combined.args[:min(len(combined.args), maxListCopy)]
	}
	if given.keywords != nil && len(given.keywords.slots) > 0 {
		combined.keywords = in.copyDict(given.keywords)
		in.update(combined.keywords, c.keywords)
	}
	return &combined
}

func bound(callee, receiver value, at site) value {
	return &partial{callee, &call{args: []argument{{receiver, at}}}}
}

// positional returns a call's positional arguments as a list.
func (in *interpreter) positional(c *call) *list {
	return in.newList(slices.Concat(c.values(), c.spread), !c.moreArgs)
}

// arguments lists every value in a call.
func (in *interpreter) arguments(c *call) []value {
	return slices.Concat(c.values(), c.spread, in.values(c.keywords))
}

// callUnknown stands in for code that is not followed, which may fill the containers that it is given.
func (in *interpreter) callUnknown(c *call) value {
	given := in.arguments(c)
	for _, v := range given {
		if d, ok := v.(*dict); ok {
			d.escaped = true
		}
	}
	return vagueResult(given...)
}

func (in *interpreter) callBuiltinMethod(m *method, c *call) value {
	switch receiver := m.receiver.(type) {
	case *dict:
		return in.callDictMethod(receiver, m.name, c)
	case *list:
		return in.callListMethod(receiver, m.name, c)
	case *text:
		return callTextMethod(receiver, m.name, c)
	case *typed:
		return in.callTypedMethod(receiver, m.name, c)
	case *symbol: // Base.__init__(self, ...)
		return in.constructSDK(receiver, c.withoutReceiver())
	case *output:
		callback := c.argOr(0, orUnknown(in.held(c.keywords, "func")))
		return in.lift(in.call(callback, c.with(receiver.inner)))
	}
	return unknown
}

// attribute returns v.name.
func (in *interpreter) attribute(v value, name string, at site) value {
	if name == "__class__" {
		return in.typeOfValue(v)
	}
	switch v := v.(type) {
	case *symbol:
		return in.symbolAttribute(v, name, at)
	case *typed:
		return in.typedAttribute(v, name, at)
	case *module:
		return in.moduleAttribute(v, name, at)
	case *object:
		return in.objectAttribute(v, name, at)
	case *class:
		return in.classAttribute(v, name, at)
	case *super:
		return orUnknown(in.inherited(v.receiver, v.lineage, name, at))
	case external:
		return externalAttribute(v, name)
	case *text:
		if name == "value" { // an enum's member
			return v
		} else if name != "apply" {
			return &method{v, name}
		}
	case *dict:
		return in.dictAttribute(v, name, at)
	case *list:
		return &method{v, name}
	case *method:
		if isIntrospection(name) {
			return probe
		}
	case *output:
		if name == "apply" {
			return &method{v, name}
		}
		return in.lift(in.attribute(v.inner, name, at))
	case *union:
		return in.each(v, func(member value) value { return in.attribute(member, name, at) })
	}
	if name == "apply" {
		return &method{&output{unknown}, name}
	}
	if v == inert {
		return inert
	}
	in.mentionBlindly(name, report.Read, at)
	return vagueResult(v)
}

func (in *interpreter) setAttribute(target value, name string, v value, at site) {
	in.mutate(target, func(target value) {
		switch target := target.(type) {
		case *object:
			in.setObjectAttribute(target, name, v, at)
		case *dict:
			if target.instance != nil {
				in.store(target.instance.attributes, name, &entry{at: at, value: v})
			}
		case *class:
			in.bindIn(target.scope, name, v)
		case *module:
			in.bindIn(target.scope, name, v)
		case *typed:
			in.setTypedAttribute(target, name, v, at)
		}
	})
}
