package interpreter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// A record is a class that is built from its fields: a dataclass, a named tuple or a model.

// field is an annotated name in a class's body.
type field struct {
	name       string
	annotation syntax.Expr
	at         value.Location
	// scope is where the annotation's names are looked up.
	scope      *scope
	byPosition bool
	// isExcluded says that a model leaves it out of its dump.
	isExcluded bool
}

// declareField notes an annotated name in the body of a class.
func (in *Interpreter) declareField(s *syntax.AnnAssign, name *syntax.Name, hint value.Value) {
	c := in.scope.class
	f := field{
		name: name.ID, annotation: s.Annotation, at: in.locate(name.Span, value.NameSyntax), scope: in.scope,
		byPosition: !c.isPastKeywordOnly && !hasOption(s.Value, "init", syntax.False) && !hasOption(s.Value, "kw_only", syntax.True),
		isExcluded: hasOption(s.Value, "exclude", syntax.True),
	}
	c.annotations[f.name] = f
	wrapper, _ := hint.(*generic)
	isClassVariable := hint == value.External("typing.ClassVar") || (wrapper != nil && wrapper.name == "ClassVar")
	switch {
	case hint == value.External("dataclasses.KW_ONLY"):
		c.isPastKeywordOnly = true
	case !isClassVariable:
		c.fields = append(c.fields, f)
	}
}

// hasOption recognizes a field's initial value such as field(init=False).
func hasOption(initial syntax.Expr, name string, constant syntax.ConstantKind) bool {
	options, ok := initial.(*syntax.Call)
	return ok && slices.ContainsFunc(options.Keywords, func(k *syntax.Keyword) bool {
		return k.Name == name && syntax.IsConstant(k.Value, constant)
	})
}

// fillRecord does what a generated __init__ would.
func (in *Interpreter) fillRecord(o *object, args *value.Call) {
	o.attributes.HasUnknownKeys = args.Keywords.HasUnknownKeys || args.MoreArgs
	o.isPartlyKnown = o.isPartlyKnown || o.attributes.HasUnknownKeys
	positional := args.Values()
	for _, f := range in.fieldsOf(o.class) {
		at := cmp.Or(f.at, args.At)
		if f.byPosition && len(positional) > 0 {
			in.heap.Store(o.attributes, f.name, positional[0], at)
			positional = positional[1:]
		} else if v := definedIn(o.class.lineage, f.name); v != nil || o.class.isNamedTuple {
			// Each instance gets its own default, as from a default_factory.
			in.heap.Store(o.attributes, f.name, in.library.shallowCopy(value.OrUnknown(v)), at)
		}
	}
	in.heap.Update(o.attributes, args.Keywords)
	if definedIn(o.class.lineage, "__post_init__") != nil {
		in.callMethod(o, "__post_init__", args.With())
	}
}

// fieldsOf lists a class's fields in the order of a dataclass's parameters.
func (in *Interpreter) fieldsOf(c *class) []field {
	var fields []field
	position := map[string]int{}
	for _, ancestor := range slices.Backward(c.lineage) {
		if !in.heap.Afford(len(ancestor.fields)) {
			break
		}
		for _, f := range ancestor.fields {
			if i, isRedefined := position[f.name]; isRedefined {
				fields[i] = f
			} else {
				position[f.name], fields = len(fields), append(fields, f)
			}
		}
	}
	return fields
}

// namedTuple makes the class that collections.namedtuple returns, from ["a", "b"] or "a, b".
func (in *Interpreter) namedTuple(names value.Value) value.Value {
	c := in.newClass()
	c.isNamedTuple = true
	for _, item := range in.iterate(names, value.Location{}).Items {
		if name, ok := item.(*value.Text); ok {
			c.fields = append(c.fields, field{name: name.Value, at: name.At, byPosition: true})
		}
	}
	if all, ok := names.(*value.Text); ok {
		at := all.At
		at.Syntax = value.ValueSyntax // it holds more than one key
		for name := range strings.FieldsSeq(strings.ReplaceAll(all.Value, ",", " ")) {
			c.fields = append(c.fields, field{name: name, at: at, byPosition: true})
		}
	}
	return c
}
