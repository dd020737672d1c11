package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// partial is a callable with some of its arguments given: a functools.partial,
// or one of the repository's methods, bound to its receiver.
type partial struct {
	value.Opaque
	function value.Value
	given    *value.Call
}

func boundTo(receiver, callee value.Value, at value.Location) value.Value {
	return &partial{function: callee, given: (&value.Call{At: at}).With(receiver)}
}

func (in *Interpreter) evalCall(e *syntax.Call) value.Value {
	// In Annotated[int, Field("size")], the string is no type.
	wasInAnnotation := in.inAnnotation
	in.inAnnotation = false
	callee := in.eval(e.Func)
	c := &value.Call{Node: e, At: in.locate(e.Span, value.CallSyntax), Args: make([]value.Argument, 0, len(e.Args))}
	for _, arg := range e.Args {
		in.addArgument(c, arg)
	}
	if len(e.Keywords) > 0 {
		c.Keywords = in.heap.NewDict(c.At)
		c.Keywords.Slots = make([]value.Slot, 0, len(e.Keywords))
	}
	for _, keyword := range e.Keywords {
		if v := in.eval(keyword.Value); keyword.Name == "" {
			in.heap.Update(c.Keywords, v)
			c.Keywords.IsUnpacked = true
		} else {
			in.heap.Store(c.Keywords, keyword.Name, v, in.locate(in.scope.module.tree.NameSpan(keyword.Start), value.KeywordSyntax))
		}
	}
	result := in.call(callee, c)
	in.inAnnotation = wasInAnnotation
	return result
}

func (in *Interpreter) addArgument(c *value.Call, arg syntax.Expr) {
	at := in.at(arg)
	starred, isStarred := arg.(*syntax.Starred)
	if !isStarred {
		// After *unknown, nobody can tell which position this is.
		if v := in.eval(arg); !c.MoreArgs {
			c.Args = append(c.Args, value.Argument{Value: v, At: at})
		}
		return
	}
	spread := in.iterate(in.eval(starred.Value), at)
	c.MoreArgs = c.MoreArgs || !spread.IsExact || len(spread.Items) > value.MaxListCopy
	if c.MoreArgs {
		c.Spread = in.heap.Concat(c.Spread, spread.Items)
		return
	}
	for _, item := range spread.Items {
		c.Args = append(c.Args, value.Argument{Value: item, At: at})
	}
}

func (in *Interpreter) call(callee value.Value, c *value.Call) value.Value {
	if c.Keywords == nil {
		c.Keywords = in.noKeywords
	}
	if in.nesting >= maxNesting || in.indirections >= maxCallDepth {
		in.losses.stopNesting()
		return in.callUnknown(c)
	}
	in.indirections++
	defer func() { in.indirections-- }()
	switch callee := callee.(type) {
	case Symbol:
		in.sdkContacts++
		return callee.Call(c)
	case *function:
		return in.callFunction(callee, c)
	case *class:
		return in.construct(callee, c)
	case value.External:
		return in.library.call(callee, c)
	case *value.Method:
		return in.callBuiltinMethod(callee, c)
	case *partial:
		return in.call(callee.function, in.combine(callee.given, c))
	case *object:
		return in.callMethod(callee, "__call__", c)
	case *value.Union:
		return in.callEither(callee, c)
	}
	if callee == value.Blameless || callee == value.ByRelease {
		return callee
	}
	return in.callUnknown(c)
}

// callEither runs each callee as a branch of its own.
func (in *Interpreter) callEither(callees *value.Union, c *value.Call) value.Value {
	if callees.IsPicked() && !slices.ContainsFunc(callees.Members, isSymbol) {
		// In HANDLERS[type(resource)](resource), each handler is meant for only some arguments.
		defer in.sdk.DoubtSince(in.sdk.Mark(), UsesThatNeverWorked)
	}
	var branches [][]value.Write
	result := in.eachMember(callees, func(callee value.Value) (result value.Value) {
		branches = append(branches, in.heap.Attempt(func() { result = in.call(callee, c) }))
		return result
	})
	in.heap.Merge(branches)
	return result
}

func isSymbol(v value.Value) bool {
	_, ok := v.(Symbol)
	return ok
}

// combine puts a partial's arguments before those of a call.
func (in *Interpreter) combine(given, c *value.Call) *value.Call {
	combined := *c
	combined.Args = slices.Concat(given.Args, c.Args)
	combined.MoreArgs = c.MoreArgs || given.MoreArgs || len(combined.Args) > value.MaxListCopy
	combined.Args = combined.Args[:min(len(combined.Args), value.MaxListCopy)]
	if given.Keywords != nil && len(given.Keywords.Slots) > 0 {
		combined.Keywords = in.heap.CopyDict(given.Keywords)
		in.heap.Update(combined.Keywords, c.Keywords)
		combined.Keywords.IsUnpacked = true
	}
	return &combined
}

// callUnknown stands in for code that is not followed, which may fill the dicts that it is given.
func (in *Interpreter) callUnknown(c *value.Call) value.Value {
	given := in.heap.Arguments(c)
	for _, v := range given {
		if d, ok := v.(*value.Dict); ok {
			d.Escaped = true
		}
	}
	return value.Unmodelled(given...)
}

func (in *Interpreter) callBuiltinMethod(m *value.Method, c *value.Call) value.Value {
	switch receiver := m.Receiver.(type) {
	case *value.Dict:
		return in.heap.CallDictMethod(receiver, m.Name, c)
	case *value.List:
		return in.callListMethod(receiver, m.Name, c)
	case *object:
		return in.callModelMethod(receiver, m.Name, c)
	case *class:
		return in.validateModel(receiver, c)
	case *value.Text:
		if m.Name == "join" && len(c.Args) == 1 {
			in.useItemsAs(c.Args[0], NeedsText, " in join(…)")
		}
		return receiver.CallMethod(m.Name, c)
	case SDKValue:
		return receiver.CallMethod(m.Name, c)
	case *value.Output: // its only method is apply
		callback := c.ArgOr(0, value.OrUnknown(in.heap.Held(c.Keywords, "func")))
		return in.heap.Lift(in.call(callback, c.With(receiver.Inner)))
	}
	return value.Unknown
}
