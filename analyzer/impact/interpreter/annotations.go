package interpreter

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// maxHintDepth bounds how far type aliases are expanded.
const maxHintDepth = 6

// annotations turns type hints into values. An annotation is an expression, and
// its hint is what that evaluates to: a class, or a generic. A value that is
// known always wins over its annotation, since Python enforces none.
type annotations struct {
	in   *Interpreter
	heap *value.Heap
}

// generic is a type with arguments, such as list[Bucket].
type generic struct {
	value.Opaque
	// name has no module.
	name      string
	arguments []value.Value
}

// evalGeneric evaluates a subscript of something from a package that is not read.
func (a annotations) evalGeneric(base value.External, index syntax.Expr) value.Value {
	in, name := a.in, bind.LastPart(string(base))
	if bind.FormOf(name) == bind.LiteralForm { // its strings are no quoted types
		wasInAnnotation := in.inAnnotation
		in.inAnnotation = false
		in.eval(index)
		in.inAnnotation = wasInAnnotation
		return value.Unknown
	}
	switch argument := in.eval(index).(type) {
	case *value.Text:
		return value.Unknown // no type at all, but such as os.environ["NAME"]
	case *value.List:
		return &generic{name: name, arguments: argument.Items}
	default:
		return &generic{name: name, arguments: []value.Value{argument}}
	}
}

// judge runs an annotation where it is written, for the uses in it, and returns
// its hint. One that Python does not evaluate cannot raise, and is doubted.
func (a annotations) judge(annotation syntax.Expr, isEvaluated bool) value.Value {
	if annotation == nil {
		return value.Unknown
	}
	outer := a.in.save()
	a.in.inAnnotation = true
	a.heap.Doubted = a.heap.Doubted || !isEvaluated || a.in.scope.module.hasLazyAnnotations
	hint := a.in.eval(annotation)
	a.in.restore(outer)
	return hint
}

// evalQuoted evaluates a type in quotes, which Python never does.
func (a annotations) evalQuoted(quoted *syntax.Str) value.Value {
	expression, err := syntax.ParseExpr(strings.TrimSpace(quoted.Value()))
	if err != nil {
		return value.Unknown
	}
	outer, at := a.in.save(), a.in.at(quoted)
	a.in.quotedAt, a.heap.Doubted = &at, true
	hint := a.in.eval(expression)
	a.in.restore(outer)
	return hint
}

// read returns an annotation's hint when it is needed, by which time the classes
// that it refers forward to exist.
func (a annotations) read(annotation syntax.Expr, where *scope) value.Value {
	hints := where.module.hints
	hint, isKnown := hints[annotation]
	if !isKnown {
		hints[annotation] = value.Unknown // what a cycle finds
		outer := a.in.save()
		a.in.scope, a.in.IsReread, a.in.inAnnotation = where, true, true
		hint = a.in.eval(annotation)
		a.in.restore(outer)
		hints[annotation] = hint
	}
	return hint
}

// refine falls back on an annotation, which may be nil, for what is not known of a value.
func (a annotations) refine(v value.Value, annotation syntax.Expr, where *scope) value.Value {
	if annotation == nil {
		return v
	}
	if instance, ok := v.(Instance); ok {
		// An AccessKey for "balancer: LoadBalancer" got here past a test that was not understood.
		if class, ok := a.read(annotation, where).(Symbol); ok && instance.IsInstanceOf(class) == value.False {
			return instance.Uncertain()
		}
		return v
	}
	return a.fillUnknown(v, func() value.Value { return a.instanceOf(a.read(annotation, where)) })
}

func (a annotations) refineByHint(v, hint value.Value) value.Value {
	return a.fillUnknown(v, func() value.Value { return a.instanceOf(hint) })
}

// fillUnknown replaces what is unknown in a value by what was declared. Working
// that out can run a constructor, so it is asked for only when it is needed.
func (a annotations) fillUnknown(v value.Value, declared func() value.Value) value.Value {
	isKnown := func(v value.Value) bool { return v != value.Unknown }
	switch v := v.(type) {
	case *value.Dict:
		// queues: dict[str, Queue] = {}
		if v.Declared == nil && len(v.Slots) == 0 {
			v.Declared = declaredItem(declared())
		}
	case *value.List:
		if v.Declared == nil && len(v.Items) == 0 {
			v.Declared = declaredItem(declared())
		}
		if len(v.Items) > 0 && !slices.ContainsFunc(v.Items[:min(len(v.Items), value.MaxMembers)], isKnown) {
			if l, ok := declared().(*value.List); ok {
				return l
			}
		}
	case *value.Output:
		if v.Inner == value.Unknown {
			return a.heap.Lift(declared())
		}
	case *value.Union:
		if i := slices.Index(v.Members, value.Value(value.Unknown)); i >= 0 {
			members := slices.Clone(v.Members)
			members[i] = declared()
			return a.heap.JoinAll(members)
		}
	case value.External:
		if instance := declared(); isKnown(instance) {
			return instance
		}
	case value.Atom:
		if v == value.Unknown {
			return declared()
		}
	}
	return v
}

// declaredItem returns the instance of a class that a container from an annotation holds, or nil.
func declaredItem(container value.Value) value.Value {
	var items []value.Value
	switch container := container.(type) {
	case *value.List:
		items = container.Items
	case *value.Dict:
		items = container.OtherValues()
	}
	if len(items) == 1 {
		switch items[0].(type) {
		case Instance, *object:
			return items[0]
		}
	}
	return nil
}

// instanceOf returns a value of the type that a hint describes.
func (a annotations) instanceOf(hint value.Value) value.Value {
	return a.instanceWithin(hint, maxHintDepth)
}

func (a annotations) instanceWithin(hint value.Value, depth int) value.Value {
	a.heap.Fuel.Burn(1)
	switch hint := hint.(type) {
	case Symbol:
		return hint.Instance(false)
	case *class:
		if hint.isTypedDict {
			return a.typedDict(hint, depth)
		}
		if hint.containerHint != nil && hint.behavesAsContainer() && len(hint.methods) == 0 && depth > 0 {
			return a.instanceWithin(hint.containerHint, depth-1) // class Pool(list[Queue]): pass
		}
		return a.in.standIn(hint)
	case *generic:
		// The outermost level is expanded even without fuel.
		mayExpand := depth == maxHintDepth || (depth > 0 && !a.heap.Fuel.IsEmpty())
		if len(hint.arguments) > 0 && mayExpand {
			return a.instanceOfGeneric(hint, depth-1)
		}
		a.in.losses.Drop(hint)
	case value.External:
		if hint == "str" {
			return value.SomeText
		}
	case value.Atom:
		if hint == value.None || hint == value.Blameless {
			return hint
		}
	}
	return value.Unknown
}

func (a annotations) instanceOfGeneric(hint *generic, depth int) value.Value {
	all := func() []value.Value {
		instances := make([]value.Value, len(hint.arguments))
		for i, argument := range hint.arguments {
			instances[i] = a.instanceWithin(argument, depth)
		}
		return instances
	}
	first := func() value.Value { return a.instanceWithin(hint.arguments[0], depth) }
	last := hint.arguments[len(hint.arguments)-1]
	switch bind.FormOf(hint.name) {
	case bind.OptionalForm:
		return a.heap.Join(first(), value.None)
	case bind.UnionForm:
		return a.heap.Pick(all())
	case bind.WrapperForm:
		return first()
	case bind.OutputForm:
		return a.heap.Lift(first())
	case bind.CallableForm:
		// Whatever it is called with, cast(result, Unknown, ...) gives an instance of the result.
		return &partial{function: value.External("typing.cast"), given: (&value.Call{}).With(last, value.Unknown)}
	case bind.ClassForm:
		return hint.arguments[0]
	case bind.TupleForm:
		if isAnyLength := len(hint.arguments) == 2 && last == value.Unknown; !isAnyLength { // as tuple[Queue, ...] is
			return a.heap.Tuple(all()...)
		}
		return a.heap.ListOf(first())
	case bind.ListForm, bind.IteratorForm, bind.SetForm:
		return a.heap.ListOf(first())
	case bind.MappingForm:
		mapping := a.heap.MappingOf(a.instanceWithin(last, depth))
		if class, ok := hint.arguments[0].(Symbol); ok && len(hint.arguments) == 2 {
			mapping.Others[0].Key = class.Instance(false)
		}
		return mapping
	}
	return value.Unknown
}

// typedDict returns a dict with the fields of a TypedDict of the repository.
// No key is known to be in it.
func (a annotations) typedDict(c *class, depth int) value.Value {
	d := a.heap.NewDict(value.Location{})
	d.HasUnknownKeys = true
	if depth > 0 && a.heap.Fuel.CanRepeat() {
		for _, f := range a.in.fieldsOf(c) {
			a.heap.DeclareKey(d, f.name, a.instanceWithin(a.read(f.annotation, f.scope), depth/2), f.at)
		}
	} else if losses := &a.in.losses; !losses.seen[c] {
		losses.Drop(c)
		for _, f := range a.in.fieldsOf(c) {
			losses.Drop(a.read(f.annotation, f.scope))
		}
	}
	return d
}
