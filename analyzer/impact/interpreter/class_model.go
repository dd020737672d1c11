package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// A model is a class that extends pydantic's BaseModel. Its fields become the
// keys of a dict, and so the inputs of a resource:
//
//	class Size(pydantic.BaseModel):
//	    disk_size_gb: float = 10
//	Cluster("a", **Size().model_dump())

func isModelBase(base value.External) bool {
	return base == "pydantic.BaseModel" || base == "pydantic.v1.BaseModel" || base == "pydantic_settings.BaseSettings"
}

// modelMethod returns one of the methods that a model or its class has from pydantic, or nil.
func modelMethod(receiver value.Value, name string) value.Value {
	switch receiver.(type) {
	case *object:
		if name == "model_dump" || name == "dict" || name == "model_copy" {
			return &value.Method{Receiver: receiver, Name: name}
		}
	case *class:
		if name == "model_validate" || name == "parse_obj" {
			return &value.Method{Receiver: receiver, Name: name}
		}
	}
	return nil
}

func (in *Interpreter) callModelMethod(model *object, name string, c *value.Call) value.Value {
	if name != "model_copy" {
		return in.dumpModel(model, c)
	}
	clone := in.library.shallowCopy(model).(*object)
	if update := in.heap.Held(c.Keywords, "update"); update != nil {
		in.heap.Update(clone.attributes, update)
	}
	return clone
}

// validateModel makes a model from a dict.
func (in *Interpreter) validateModel(model *class, c *value.Call) value.Value {
	fromKeys := &value.Call{Node: c.Node, At: c.At, Keywords: in.heap.NewDict(c.At)}
	in.heap.Update(fromKeys.Keywords, c.Arg(0))
	return in.construct(model, fromKeys)
}

// dump is one call of model_dump.
type dump struct {
	in *Interpreter
	// Each option is True, False or Unknown.
	withoutNone, withoutUnset, withoutDefaults, byAlias value.Value
	// done holds what has been dumped, since models may hold each other.
	done map[value.Value]value.Value
}

func (in *Interpreter) dumpModel(model *object, c *value.Call) value.Value {
	option := func(name string) value.Value {
		if c.Keywords.Has(name) == value.False {
			return value.False
		}
		return truth(value.OrUnknown(in.heap.Held(c.Keywords, name)))
	}
	d := dump{
		in: in, done: map[value.Value]value.Value{}, byAlias: option("by_alias"),
		withoutNone: option("exclude_none"), withoutUnset: option("exclude_unset"), withoutDefaults: option("exclude_defaults"),
	}
	dumped, isDict := d.of(model).(*value.Dict)
	if !isDict {
		return value.Unknown
	}
	for _, name := range [...]string{"include", "exclude"} {
		if c.Keywords.Has(name) == value.False {
			continue
		}
		// Anything but a plain set of names may select among nested fields too.
		listed, isList := in.heap.Held(c.Keywords, name).(*value.List)
		if !isList {
			return value.Unknown
		}
		for _, s := range dumped.Slots {
			key := &value.Text{Value: s.Name}
			switch contains(listed, key) {
			case value.Bool(name == "exclude"):
				in.heap.RemoveKey(dumped, key)
			case value.Unknown:
				in.heap.Maybe(func() { in.heap.RemoveKey(dumped, key) })
			}
		}
	}
	return dumped
}

func (d dump) of(v value.Value) value.Value {
	in := d.in
	if done, seen := d.done[v]; seen {
		return done
	}
	if in.nesting >= maxNesting || (!in.heap.Fuel.CanRepeat() && len(d.done) > value.SmallCopy) {
		in.losses.Drop(v)
		return value.Unknown
	}
	d.done[v] = value.Unknown // what a cycle finds
	in.nesting++
	defer func() { in.nesting-- }()
	switch original := v.(type) {
	case *object:
		if original.class != nil && original.class.isModel && !original.class.hasOwnSerializer() {
			d.done[v] = d.fields(original)
		}
	case *value.Union:
		d.done[v] = in.eachMember(original, d.of)
	default:
		d.done[v] = in.library.mapValues(v, d.of)
	}
	return d.done[v]
}

func (d dump) fields(model *object) *value.Dict {
	heap := d.in.heap
	dumped := heap.NewDict(model.attributes.At)
	dumped.Escaped = true // computed fields and extra ones are not followed
	for _, f := range d.in.fieldsOf(model.class) {
		if !bind.IsPublic(f.name) || f.name == "model_config" || f.isExcluded {
			continue
		}
		held, at := value.OrUnknown(heap.Held(model.attributes, f.name)), f.at
		if cell := model.attributes.Find(f.name); cell != nil {
			if entries := (value.Slot{Cell: cell}).Entries(); len(entries) > 0 {
				at = entries[len(entries)-1].At
			}
		}
		isSet := value.Bool(at != f.at)
		if isSet == value.False && model.attributes.HasUnknownKeys {
			isSet, held = value.Unknown, heap.Join(held, value.Unknown)
		}
		isNone := compare(held, syntax.Is, value.None)
		// Each pair is an option, and whether it would leave this field out.
		isLeftOut := value.Value(value.False)
		for _, pair := range [...][2]value.Value{
			{d.withoutNone, isNone}, {d.withoutUnset, value.Not(isSet)}, {d.withoutDefaults, value.Unknown}, {d.byAlias, value.Unknown},
		} {
			if pair[0] == value.True && pair[1] == value.True {
				isLeftOut = value.True
			} else if pair[0] != value.False && pair[1] != value.False && isLeftOut == value.False {
				isLeftOut = value.Unknown
			}
		}
		switch v := d.of(d.in.annotations.refine(held, f.annotation, f.scope)); isLeftOut {
		case value.False:
			heap.Store(dumped, f.name, v, at)
		case value.Unknown:
			heap.DeclareKey(dumped, f.name, v, at)
		}
	}
	return dumped
}

// hasOwnSerializer reports whether a model has a method under @model_serializer, which may give any keys.
func (c *class) hasOwnSerializer() bool {
	for _, ancestor := range c.lineage {
		for _, method := range ancestor.methods {
			if def, ok := method.node.(*syntax.FunctionDef); ok && slices.ContainsFunc(def.Decorators, func(decorator syntax.Expr) bool {
				return syntax.TrailingName(decorator) == "model_serializer" || syntax.CalledName(decorator) == "model_serializer"
			}) {
				return true
			}
		}
	}
	return false
}
