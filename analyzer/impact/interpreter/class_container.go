package interpreter

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
)

// An instance of a class that extends dict is a value.Dict, so that ** and the
// SDK see its keys. Its class and attributes hang on it.

// behavesAsDict reports whether a class extends dict and leaves its keys to it.
func (c *class) behavesAsDict() bool {
	if !c.extendsDict || c.hasUnknownBase || c.sdkBase != nil {
		return false
	}
	hasFields := slices.ContainsFunc(c.lineage, func(a *class) bool { return len(a.fields) > 0 })
	if hasFields && definedIn(c.lineage, "__init__") == nil {
		return false // a dataclass keeps its arguments as attributes
	}
	const hooks = "__new__ __setitem__ __getitem__ __delitem__ __iter__ __missing__ __contains__ " +
		"__getattr__ __setattr__ __delattr__ __post_init__ __or__ __ior__ items keys"
	return !slices.ContainsFunc(strings.Fields(hooks), func(name string) bool { return definedIn(c.lineage, name) != nil })
}

func (in *Interpreter) constructDict(c *class, args *value.Call) value.Value {
	d := in.heap.NewDict(args.At)
	d.Instance = &object{class: c, attributes: in.heap.NewDict(args.At)}
	in.call(in.inherited(d, c.lineage, "__init__", args.At), args)
	return d
}

func (in *Interpreter) dictAttribute(d *value.Dict, name string, at value.Location) value.Value {
	o := objectOf(d)
	if o == nil {
		return &value.Method{Receiver: d, Name: name}
	}
	if v := in.heap.Held(o.attributes, name); v != nil {
		return v
	}
	return value.OrUnknown(in.inherited(d, o.class.lineage, name, at))
}
