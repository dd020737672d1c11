package interpreter

import (
	"slices"
	"strings"
)

// behavesAsDict reports whether a class extends dict and leaves its keys to it.
func (c *class) behavesAsDict() bool {
	if !c.extendsDict || c.hasUnknownBase || c.sdkBase != nil {
		return false
	}
	if slices.ContainsFunc(c.lineage, func(a *class) bool { return len(a.fields) > 0 }) && definedIn(c.lineage, "__init__") == nil {
		return false // a dataclass keeps its arguments as attributes
	}
	const hooks = "__new__ __setitem__ __getitem__ __delitem__ __iter__ __missing__ __contains__ " +
		"__getattr__ __setattr__ __delattr__ __post_init__ __or__ __ior__ items keys"
	return !slices.ContainsFunc(strings.Fields(hooks), func(name string) bool { return definedIn(c.lineage, name) != nil })
}

func (in *interpreter) constructDict(c *class, args *call) value {
	d := in.newDict(args.at)
	d.instance = &object{class: c, attributes: in.newDict(args.at)}
	in.call(in.inherited(d, c.lineage, "__init__", args.at), args)
	return d
}

func (in *interpreter) dictAttribute(d *dict, name string, at site) value {
	if d.instance == nil {
		return &method{d, name}
	}
	if v := in.held(d.instance.attributes, name); v != nil {
		return v
	}
	return orUnknown(in.inherited(d, d.instance.class.lineage, name, at))
}

// objectOf returns a value's side as an instance of a class of the repository, or nil.
func objectOf(v value) *object {
	if d, ok := v.(*dict); ok {
		return d.instance
	}
	o, _ := v.(*object)
	return o
}
