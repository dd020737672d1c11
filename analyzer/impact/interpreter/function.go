package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Definition is what has happened to a def or a lambda, over all its closures.
type Definition struct {
	isCalled bool
	// hasSkippedBranch says that some call decided a condition in it, and
	// hasSkippedCall that a limit kept some call from being followed.
	hasSkippedBranch, hasSkippedCall bool
	hasRunUncalled                   bool
	running                          []activation
	// cost is the most fuel that a run has taken. With lastResult and
	// removesKeys, it tells what skipping a call would save and lose.
	cost        int
	lastResult  value.Value
	removesKeys bool
	// idleRuns counts the runs that had nothing to do with the SDK. It is -1 once one has.
	idleRuns int
}

// AllCallsWereFollowed reports whether the function has callers, and ran for each of them.
func (d *Definition) AllCallsWereFollowed() bool { return d.isCalled && !d.hasSkippedCall }

// methodKind says how a function in a class is reached.
type methodKind uint8

const (
	plainMethod methodKind = iota
	staticMethod
	classMethod
	property
)

// function is a def or a lambda, with the scope that it closes over.
type function struct {
	value.Opaque
	*Definition
	node   syntax.Node
	params []*syntax.Param
	// defaults is parallel to params, and holds nil where there is none.
	defaults []value.Value
	closure  *scope
	kind     methodKind
	// setter belongs to a property, and may be nil.
	setter *function
	// doubted says that it was defined in doubted code.
	doubted bool
}

// frame is one run of a function's or a module's body.
type frame struct {
	// called is the function, when it runs for a real call.
	called *Definition
	// receiver is the first argument, for super().
	receiver value.Value
	result   value.Value
	yields   *value.List
	loop     loopState
	// afterReturn holds the writes of branches that returned early.
	afterReturn []value.Write
}

func (in *Interpreter) newFunction(node syntax.Node, params []*syntax.Param) *function {
	m := in.scope.module
	f := &function{Definition: m.definitions[node], node: node, params: params, closure: in.scope, doubted: in.heap.Doubted}
	f.defaults = make([]value.Value, len(params))
	for i, param := range params {
		f.defaults[i] = in.evalOr(param.Default, nil)
	}
	if f.Definition == nil {
		f.Definition = &Definition{}
		m.definitions[node] = f.Definition
		in.importer.finishLater(m, f)
	}
	return f
}

func (in *Interpreter) defineFunction(s *syntax.FunctionDef) {
	f := in.newFunction(s, s.Params)
	for _, param := range s.Params {
		in.annotations.judge(param.Annotation, true)
	}
	in.annotations.judge(s.Returns, true)
	if in.scope.kind == classScope {
		in.scope.class.methods = append(in.scope.class.methods, f)
	}

	result := f
	for _, decorator := range slices.Backward(s.Decorators) {
		if getter := in.propertySetBy(decorator); getter != nil {
			getter.setter = f
			return
		}
		switch applied := in.eval(decorator); applied {
		case value.External("staticmethod"):
			result.kind = staticMethod
		case value.External("classmethod"):
			result.kind = classMethod
		case value.External("property"), value.External("functools.cached_property"):
			result.kind = property
		default:
			// A decorator that is not followed is taken to keep the function's behaviour.
			c := &value.Call{Node: decorator, At: in.at(decorator)}
			if wrapper, ok := in.call(applied, c.With(result)).(*function); ok {
				result = wrapper
			}
		}
	}
	in.bind(s.Name, result)
}

// propertySetBy returns the property that a decorator such as @name.setter adds to, or nil.
func (in *Interpreter) propertySetBy(decorator syntax.Expr) *function {
	if attribute, ok := decorator.(*syntax.Attribute); ok && attribute.Attr == "setter" {
		if getter, ok := in.eval(attribute.Value).(*function); ok {
			return getter
		}
	}
	return nil
}

func (in *Interpreter) callFunction(f *function, c *value.Call) value.Value {
	fuel := &in.heap.Fuel
	isCheapFirstVisit := !in.scope.module.visited[c.Node] && f.cost <= cheapCall
	fuelBefore, removedBefore, outerReserve := fuel.Left(), in.heap.KeysRemoved, in.budget(c.Node)
	defer func() { fuel.Reserve, f.cost = outerReserve, max(f.cost, fuelBefore-fuel.Left()) }()

	canPay := isCheapFirstVisit || fuel.CanRepeat()
	if f.isCalled && (in.callDepth >= maxCallDepth || !canPay || in.recursesTooFar(f, c)) {
		return in.skipCall(f, c)
	}
	if in.isNotWorthRepeating(f, c) {
		// A branch that only this call would take is left to the run without a caller.
		f.hasSkippedBranch = true
		return in.declaredResult(f, value.Unknown)
	}
	contactsBefore := in.sdkContacts
	f.isCalled, f.running = true, append(f.running, activation{c, in.heap.Now()})
	f.lastResult = in.runBody(f, in.bindArguments(f, c), &frame{called: f.Definition, receiver: c.Arg(0)})
	f.running = f.running[:len(f.running)-1]
	f.removesKeys = f.removesKeys || in.heap.KeysRemoved > removedBefore
	if f.idleRuns >= 0 {
		f.idleRuns++
		if in.sdkContacts > contactsBefore || mayLeadToSDK(f.lastResult) || passesWhatMayLeadToSDK(c) {
			f.idleRuns = -1
		}
	}
	return f.lastResult
}

// runBody runs a function in a scope that holds its arguments.
func (in *Interpreter) runBody(f *function, locals *scope, current *frame) value.Value {
	outer := in.save()
	in.scope, in.frame, in.quotedAt, in.inAnnotation = locals, current, nil, false
	in.callDepth, in.indirections = in.callDepth+1, 0
	switch node := f.node.(type) {
	case *syntax.Lambda:
		current.result = in.eval(node.Body)
	case *syntax.FunctionDef:
		// A body with no return at all may be a stub, so its result stays unknown.
		if in.block(node.Body) == fallsThrough && current.result != nil {
			current.result = in.heap.Join(current.result, value.None)
		}
	}
	in.heap.MayHaveWritten(current.afterReturn)
	in.restore(outer)
	if current.yields != nil {
		return current.yields
	}
	return in.declaredResult(f, value.OrUnknown(current.result))
}

func (in *Interpreter) declaredResult(f *function, result value.Value) value.Value {
	if def, ok := f.node.(*syntax.FunctionDef); ok {
		return in.annotations.refine(result, def.Returns, f.closure)
	}
	return result
}

func (in *Interpreter) bindArguments(f *function, c *value.Call) *scope {
	locals := in.newScope(functionScope, f.closure)
	locals.Slots = make([]value.Slot, 0, len(f.params)+4)
	in.heap.Fuel.Burn(len(f.params))
	positional := c.Values()
	for i, param := range f.params {
		var v value.Value
		switch {
		case param.Kind == syntax.VarPositional:
			v, positional = in.heap.NewList(slices.Concat(positional, c.Spread), !c.MoreArgs), nil
		case param.Kind == syntax.VarKeyword:
			v = in.leftoverKeywords(f, c)
		case param.Kind != syntax.KeywordOnly && len(positional) > 0:
			v, positional = in.annotations.refine(positional[0], param.Annotation, f.closure), positional[1:]
		default:
			v = in.annotations.refine(in.keywordOrDefault(c, param, f.defaults[i]), param.Annotation, f.closure)
		}
		locals.Ensure(param.Name, v)
	}
	return locals
}

func (in *Interpreter) keywordOrDefault(c *value.Call, param *syntax.Param, fallback value.Value) value.Value {
	v := in.heap.Held(c.Keywords, param.Name)
	if c.Keywords.IsUnpacked {
		in.heap.NoteRead(c.Keywords, param.Name)
	}
	if c.Keywords.Has(param.Name) == value.True {
		return v
	}
	if c.Keywords.HasUnknownKeys || (c.MoreArgs && param.Kind != syntax.KeywordOnly) {
		v = in.heap.Join(v, value.Unknown)
	}
	return value.OrUnknown(in.heap.Join(v, fallback))
}

// leftoverKeywords returns what **kwargs receives.
func (in *Interpreter) leftoverKeywords(f *function, c *value.Call) *value.Dict {
	keywords, rest := c.Keywords, in.heap.NewDict(c.At)
	rest.HasUnknownKeys, rest.Escaped = keywords.HasUnknownKeys, keywords.Escaped
	for _, s := range keywords.Slots {
		if !slices.ContainsFunc(f.params, func(p *syntax.Param) bool {
			return p.Name == s.Name && (p.Kind == syntax.PositionalOrKeyword || p.Kind == syntax.KeywordOnly)
		}) {
			in.heap.CopySlot(rest, s)
		}
	}
	return rest
}
