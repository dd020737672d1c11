package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// definition is what has happened to a def or a lambda, over all its closures.
type definition struct {
	called bool
	// pruned says that a call left out a branch, and skipped that a call was not followed.
	pruned, skipped bool
	guessed         bool
	running         []activation
	// cost is the most fuel that a run has taken. With lastResult and
	// removesKeys, it tells what skipping a call would save and lose.
	cost        int
	lastResult  value
	removesKeys bool
}

// binding says how a function in a class is reached.
type binding uint8

const (
	plainMethod binding = iota
	staticMethod
	classMethod
	property
)

// function is a def or a lambda, with the scope that it closes over.
type function struct {
	*definition
	node     syntax.Node
	params   []*syntax.Param
	defaults []value
	closure  *scope
	binding  binding
	// setter belongs to a property, and may be nil.
	setter *function
	// doubted says that it was defined in code that may never run.
	doubted bool
}

// frame is one run of a function's or a module's body.
type frame struct {
	// called is the function, when it runs for a real call.
	called *definition
	// receiver is the first argument, for super().
	receiver value
	result   value
	yields   *list
	loop     loopState
	// afterReturn holds the writes of branches that returned early.
	afterReturn []write
}

func (in *interpreter) newFunction(node syntax.Node, params []*syntax.Param) *function {
	m := in.scope.module
	f := &function{definition: m.definitions[node], node: node, params: params, closure: in.scope, doubted: in.doubted}
	f.defaults = make([]value, len(params))
	for i, param := range params {
		f.defaults[i] = in.evalOr(param.Default, nil)
	}
	if f.definition == nil {
		f.definition = &definition{}
		if len(m.unfinished) == 0 {
			in.unfinished = append(in.unfinished, m.Module)
		}
		m.definitions[node], m.unfinished = f.definition, append(m.unfinished, f)
	}
	return f
}

func (in *interpreter) defineFunction(s *syntax.FunctionDef) {
	f := in.newFunction(s, s.Params)
	for _, param := range s.Params {
		in.judgeHint(param.Annotation, true)
	}
	in.judgeHint(s.Returns, true)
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
		case external("staticmethod"):
			result.binding = staticMethod
		case external("classmethod"):
			result.binding = classMethod
		case external("property"), external("functools.cached_property"):
			result.binding = property
		default:
			// A decorator that is not followed is taken to keep the function's behaviour.
			c := &call{node: decorator, at: in.at(decorator.Pos())}
			if wrapper, ok := in.call(applied, c.with(result)).(*function); ok {
				result = wrapper
			}
		}
	}
	in.bind(s.Name, result)
}

// propertySetBy returns the property that a decorator such as @name.setter adds to, or nil.
func (in *interpreter) propertySetBy(decorator syntax.Expr) *function {
	if attribute, ok := decorator.(*syntax.Attribute); ok && attribute.Attr == "setter" {
		if getter, ok := in.eval(attribute.Value).(*function); ok {
			return getter
		}
	}
	return nil
}

func (in *interpreter) callFunction(f *function, c *call) value {
	isCheap := !in.scope.module.visited[c.node] && f.cost <= smallCall
	fuel, outerReserve := in.fuel, in.budget(c.node)
	defer func() { in.reserve, f.cost = outerReserve, max(f.cost, fuel-in.fuel) }()
	if f.called && (in.callDepth >= maxCallDepth || !isCheap && !in.hasFuel() || in.recursesTooFar(f, c)) {
		return in.skip(f, c)
	}
	f.called, f.running = true, append(f.running, activation{c, in.now()})
	f.lastResult = in.run(f, in.bindArguments(f, c), &frame{called: f.definition, receiver: c.arg(0)})
	f.running = f.running[:len(f.running)-1]
	return f.lastResult
}

// run runs a function's body in a scope that holds its arguments.
func (in *interpreter) run(f *function, locals *scope, current *frame) value {
	outer := in.situation
	in.scope, in.frame, in.quotedAt, in.inHint = locals, current, nil, false
	in.callDepth, in.indirections = in.callDepth+1, 0
	switch node := f.node.(type) {
	case *syntax.Lambda:
		current.result = in.eval(node.Body)
	case *syntax.FunctionDef:
		if in.block(node.Body) == fallsThrough && current.result != nil {
			current.result = in.join(current.result, none)
		}
	}
	in.mayHave(current.afterReturn)
	in.situation = outer
	if current.yields != nil {
		return current.yields
	}
	return in.declaredResult(f, orUnknown(current.result))
}

func (in *interpreter) declaredResult(f *function, result value) value {
	if def, ok := f.node.(*syntax.FunctionDef); ok {
		return in.annotated(result, def.Returns, f.closure)
	}
	return result
}

func (in *interpreter) bindArguments(f *function, c *call) *scope {
	locals := in.newScope(functionScope, f.closure)
	locals.slots = make([]slot, 0, len(f.params)+4)
	in.fuel -= len(f.params)
	positional := c.values()
	for i, param := range f.params {
		var v value
		switch {
		case param.Kind == syntax.VarPositional:
			v, positional = in.newList(slices.Concat(positional, c.spread), !c.moreArgs), nil
		case param.Kind == syntax.VarKeyword:
			v = in.leftoverKeywords(f, c.keywords)
		case param.Kind != syntax.KeywordOnly && len(positional) > 0:
			v, positional = in.annotated(positional[0], param.Annotation, f.closure), positional[1:]
		default:
			v = in.annotated(in.keywordOrDefault(c, param, f.defaults[i]), param.Annotation, f.closure)
		}
		locals.ensure(param.Name, v)
	}
	return locals
}

func (in *interpreter) keywordOrDefault(c *call, param *syntax.Param, fallback value) value {
	v := in.held(c.keywords, param.Name)
	if c.keywords.has(param.Name) == yes {
		return v
	}
	if c.keywords.open || c.moreArgs && param.Kind != syntax.KeywordOnly {
		v = in.join(v, unknown)
	}
	return orUnknown(in.join(v, fallback))
}

func (in *interpreter) leftoverKeywords(f *function, keywords *dict) *dict {
	rest := in.newDict(keywords.at)
	rest.open, rest.escaped = keywords.open, keywords.escaped
	for _, s := range keywords.slots {
		if !slices.ContainsFunc(f.params, func(p *syntax.Param) bool {
			return p.Name == s.name && (p.Kind == syntax.PositionalOrKeyword || p.Kind == syntax.KeywordOnly)
		}) {
			in.copySlot(rest, s)
		}
	}
	return rest
}
