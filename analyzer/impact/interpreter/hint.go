package interpreter

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// maxHintDepth bounds how far type aliases are expanded.
const maxHintDepth = 6

// generic is a type with arguments, such as list[Bucket].
type generic struct {
	// name has no module.
	name      string
	arguments []value
}

func (in *interpreter) genericOf(base external, index syntax.Expr) value {
	name := base.lastName()
	if name == "Literal" {
		wasInHint := in.inHint
		in.inHint = false
		in.eval(index)
		in.inHint = wasInHint
		return unknown
	}
	argument := in.eval(index)
	if _, isKey := argument.(*text); isKey {
		return unknown // such as os.environ["NAME"]
	}
	if tuple, ok := argument.(*list); ok {
		return &generic{name, tuple.items}
	}
	return &generic{name, []value{argument}}
}

// judgeHint judges the names in an annotation, where it is written. One that
// Python never evaluates cannot raise.
func (in *interpreter) judgeHint(annotation syntax.Expr, evaluated bool) value {
	if annotation == nil {
		return unknown
	}
	outer := in.situation
	in.inHint = true
	in.doubted = in.doubted || !evaluated || in.scope.module.lazyHints
	hint := in.eval(annotation)
	in.situation = outer
	return hint
}

func (in *interpreter) quotedHint(quoted *syntax.Str) value {
	expression, err := syntax.ParseExpr(strings.TrimSpace(quoted.Value()))
	if err != nil {
		return unknown
	}
	outer, at := in.situation, in.at(quoted.Start)
	in.quotedAt, in.doubted = &at, true
	hint := in.eval(expression)
	in.situation = outer
	return hint
}

// hint reads an annotation when it is needed, by which time the classes that
// it refers forward to exist.
func (in *interpreter) hint(annotation syntax.Expr, where *scope) value {
	hint, known := where.module.hints[annotation]
	if !known {
		where.module.hints[annotation] = unknown
		outer := in.situation
		in.scope, in.muted, in.inHint = where, true, true
		hint = in.eval(annotation)
		in.situation = outer
		where.module.hints[annotation] = hint
	}
	return hint
}

// annotated falls back on an annotation for what is not known of a value.
func (in *interpreter) annotated(v value, annotation syntax.Expr, where *scope) value {
	if annotation == nil {
		return v
	}
	return in.refine(v, func() value { return in.instanceOf(in.hint(annotation, where)) })
}

func (in *interpreter) hinted(v, hint value) value {
	return in.refine(v, func() value { return in.instanceOf(hint) })
}

// orDeclared falls back on what a container is declared to hold, which may be nil.
func orDeclared(v, declared value) value {
	if declared != nil && (v == nil || v == unknown) {
		return declared
	}
	return v
}

// declaredItem returns the instance of a class that a container from an annotation holds, or nil.
func declaredItem(container value) value {
	var items []value
	switch container := container.(type) {
	case *list:
		items = container.items
	case *dict:
		items = container.others
	}
	if len(items) == 1 {
		switch items[0].(type) {
		case *typed, *object:
			return items[0]
		}
	}
	return nil
}

// refine replaces what is unknown in a value by what was declared.
func (in *interpreter) refine(v value, declared func() value) value {
	switch v := v.(type) {
	case *dict:
		if v.declared == nil && len(v.slots) == 0 {
			v.declared = declaredItem(declared())
		}
	case *list:
		if v.declared == nil && len(v.items) == 0 {
			v.declared = declaredItem(declared())
		}
		if len(v.items) > 0 && !slices.ContainsFunc(v.items[:min(len(v.items), maxMembers)], isKnown) {
			if l, ok := declared().(*list); ok {
				return l
			}
		}
	case *output:
		if v.inner == unknown {
			return in.lift(declared())
		}
	case *union:
		if slices.Contains(v.members, value(unknown)) {
			members := slices.Clone(v.members)
			members[slices.Index(members, value(unknown))] = declared()
			return in.joinAll(members)
		}
	case external:
		if instance := declared(); isKnown(instance) {
			return instance
		}
	case atom:
		if v == unknown {
			return declared()
		}
	}
	return v
}

func isKnown(v value) bool { return v != unknown }

// instanceOf returns a value of the type that a hint describes.
func (in *interpreter) instanceOf(hint value) value { return in.instanceWithin(hint, maxHintDepth) }

func (in *interpreter) instanceWithin(hint value, depth int) value {
	in.fuel--
	switch hint := hint.(type) {
	case *symbol:
		return in.instanceOfSymbol(hint)
	case *class:
		if hint.isDict {
			return in.typedDict(hint, depth)
		}
		return in.prototype(hint)
	case *generic:
		if len(hint.arguments) > 0 && (depth == maxHintDepth || depth > 0 && in.fuel > 0) {
			return in.instanceOfGeneric(hint, depth-1)
		}
		in.lose(hint)
	case external:
		if hint == "str" {
			return someText
		}
	case atom:
		if hint == none || hint == inert {
			return hint
		}
	}
	return unknown
}

func (in *interpreter) instanceOfGeneric(hint *generic, depth int) value {
	all := func() []value {
		instances := make([]value, len(hint.arguments))
		for i, argument := range hint.arguments {
			instances[i] = in.instanceWithin(argument, depth)
		}
		return instances
	}
	first := func() value { return in.instanceWithin(hint.arguments[0], depth) }
	switch hint.name {
	case "Optional":
		return in.join(first(), none)
	case "Union":
		return in.pick(all())
	case "Input", "InputType", "Awaitable", "Annotated", "Final", "ClassVar", "Required", "NotRequired":
		return first()
	case "Output":
		return in.lift(first())
	case "Callable":
		result := hint.arguments[len(hint.arguments)-1]
		return &partial{external("typing.cast"), (&call{}).with(result, unknown)}
	case "type", "Type":
		return hint.arguments[0]
	case "tuple", "Tuple":
		if len(hint.arguments) != 2 || hint.arguments[1] != unknown {
			return in.newList(all(), true)
		}
		return in.newList([]value{first()}, false)
	case "list", "List", "Sequence", "MutableSequence", "Iterable", "Iterator", "Collection", "Generator", "set", "Set", "frozenset":
		return in.newList([]value{first()}, false)
	case "dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict", "OrderedDict":
		return in.mappingOf(in.instanceWithin(hint.arguments[len(hint.arguments)-1], depth))
	}
	return unknown
}

// mappingOf returns a dict whose keys are not known.
func (in *interpreter) mappingOf(v value) *dict {
	d := in.newDict(site{})
	d.open, d.others = true, []value{v}
	return d
}

// typedDict returns a dict with the fields of a TypedDict of the repository.
// No key is known to be in it.
func (in *interpreter) typedDict(c *class, depth int) value {
	d := in.newDict(site{})
	d.open = true
	if depth == 0 || !in.hasFuel() {
		if in.blind.lost.add(c) {
			for _, f := range in.fieldsOf(c) {
				in.lose(in.hint(f.annotation, f.scope))
			}
		}
		return d
	}
	for _, f := range in.fieldsOf(c) {
		v := in.instanceWithin(in.hint(f.annotation, f.scope), depth/2)
		d.ensure(f.name, in.join(absent, &entry{at: f.at, value: v, doubted: true}))
	}
	return d
}
