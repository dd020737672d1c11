package interpreter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// A record is a class that is built from its fields: a dataclass, a named tuple or a model.

// field is an annotated name in a class's body.
type field struct {
	name       string
	annotation syntax.Expr
	at         site
	scope      *scope
	byPosition bool
}

// declareField notes an annotated name in the body of a class.
func (in *interpreter) declareField(s *syntax.AnnAssign, name *syntax.Name, hint value) {
	c := in.scope.class
	f := field{name.ID, s.Annotation, in.at(name.Start), in.scope, !c.keywordsOnly && !isKeptFromPositions(s.Value)}
	c.annotations[f.name] = f
	wrapper, _ := hint.(*generic)
	switch {
	case hint == external("dataclasses.KW_ONLY"):
		c.keywordsOnly = true
	case hint == external("typing.ClassVar"), wrapper != nil && wrapper.name == "ClassVar":
	default:
		c.fields = append(c.fields, f)
	}
}

// isKeptFromPositions recognizes field(init=False) and field(kw_only=True).
func isKeptFromPositions(initial syntax.Expr) bool {
	options, ok := initial.(*syntax.Call)
	return ok && slices.ContainsFunc(options.Keywords, func(k *syntax.Keyword) bool {
		flag, ok := k.Value.(*syntax.Constant)
		return ok && (k.Name == "init" && flag.Kind == syntax.False || k.Name == "kw_only" && flag.Kind == syntax.True)
	})
}

// fillRecord does what a generated __init__ would.
func (in *interpreter) fillRecord(o *object, args *call) {
	o.attributes.open = args.keywords.open || args.moreArgs
	o.loose = o.loose || o.attributes.open
	positional := args.values()
	for _, f := range in.fieldsOf(o.class) {
		at := cmp.Or(f.at, args.at)
		if f.byPosition && len(positional) > 0 {
			in.store(o.attributes, f.name, &entry{at: at, value: positional[0]})
			positional = positional[1:]
		} else if v := definedIn(o.class.lineage, f.name); v != nil || o.class.isTuple {
			// Each instance gets its own default, as from a default_factory.
			in.store(o.attributes, f.name, &entry{at: at, value: in.shallowCopy(orUnknown(v))})
		}
	}
	in.update(o.attributes, args.keywords)
	if definedIn(o.class.lineage, "__post_init__") != nil {
		in.callMethod(o, "__post_init__", args.with())
	}
}

// fieldsOf lists a class's fields in the order of a dataclass's parameters.
func (in *interpreter) fieldsOf(c *class) []field {
	var fields []field
	position := map[string]int{}
	for _, ancestor := range slices.Backward(c.lineage) {
		if !in.afford(len(ancestor.fields)) {
			break
		}
		for _, f := range ancestor.fields {
			if i, redefined := position[f.name]; redefined {
				fields[i] = f
			} else {
				position[f.name], fields = len(fields), append(fields, f)
			}
		}
	}
	return fields
}

// namedTuple makes the class that collections.namedtuple returns.
func (in *interpreter) namedTuple(names value) value {
	c := in.newClass()
	c.isTuple = true
	for _, item := range in.iterate(names, site{}).items {
		if name, ok := item.(*text); ok {
			c.fields = append(c.fields, field{name: name.value, at: name.at, byPosition: true})
		}
	}
	if all, ok := names.(*text); ok {
		for name := range strings.FieldsSeq(strings.ReplaceAll(all.value, ",", " ")) {
			c.fields = append(c.fields, field{name: name, at: all.at, byPosition: true})
		}
	}
	return c
}
