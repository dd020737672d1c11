package interpreter

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
)

// An instance of a class that extends dict or list is a value.Dict or a
// value.List, so that loops, ** and the SDK see what it holds. Its class and its
// attributes hang on it.

// behavesAsContainer reports whether a class extends dict or list, and leaves its items to it.
func (c *class) behavesAsContainer() bool {
	if c.container == "" || c.hasUnknownBase || c.sdkBase != nil {
		return false
	}
	hasFields := slices.ContainsFunc(c.lineage, func(a *class) bool { return len(a.fields) > 0 })
	if hasFields && definedIn(c.lineage, "__init__") == nil {
		return false // a dataclass keeps its arguments as attributes
	}
	const hooks = "__new__ __setitem__ __getitem__ __delitem__ __iter__ __missing__ __contains__ " +
		"__getattr__ __setattr__ __delattr__ __post_init__ __or__ __ior__ __add__ __iadd__ items keys"
	return !slices.ContainsFunc(strings.Fields(hooks), func(name string) bool { return definedIn(c.lineage, name) != nil })
}

func (in *Interpreter) constructContainer(c *class, args *value.Call) value.Value {
	var made value.Value
	own := &object{class: c, attributes: in.heap.NewDict(args.At)}
	if c.container == "dict" {
		d := in.heap.NewDict(args.At)
		made, d.Instance = d, own
	} else {
		l := in.heap.Tuple().As("list")
		made, l.Instance = l, own
	}
	if c.containerHint != nil {
		in.annotations.refineByHint(made, c.containerHint)
	}
	in.call(in.inherited(made, c.lineage, "__init__", args.At), args)
	return made
}

// containerAttribute reads an attribute of a dict or a list.
func (in *Interpreter) containerAttribute(container value.Value, name string, at value.Location) value.Value {
	o := objectOf(container)
	if o == nil {
		return &value.Method{Receiver: container, Name: name}
	}
	if v := in.heap.Held(o.attributes, name); v != nil {
		return v
	}
	return value.OrUnknown(in.inherited(container, o.class.lineage, name, at))
}
