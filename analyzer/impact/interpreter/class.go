package interpreter

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// maxLineage bounds the ancestors of a class that are searched.
const maxLineage = 64

// maxInstances bounds the instances on which a method that nothing calls is tried.
const maxInstances = 16

// class is a class of the repository.
type class struct {
	value.Opaque
	scope *scope
	// lineage is the class and its ancestors in the repository, in the order of lookup.
	lineage []*class
	// sdkBase is the SDK's class that it extends, or nil.
	sdkBase Symbol
	// container is "dict" or "list" if its instances are, and containerHint the
	// base with its type arguments, such as list[Queue], or nil.
	container                          string
	containerHint                      value.Value
	isTypedDict, isNamedTuple, isModel bool
	// hasUnknownBase says that a base which is not followed may fill its attributes.
	hasUnknownBase bool

	fields  []field
	methods []*function
	// annotations also holds class variables, and what methods declare on self.
	annotations map[string]field
	// isPastKeywordOnly says that the fields from here on take no position.
	isPastKeywordOnly bool

	// instances and subclasses hold some of each, to run its uncalled methods on.
	instances  []value.Value
	subclasses []*class
	standIn    *object
	// overridden holds the names that a subclass defines.
	overridden map[string]bool
}

// object is an instance of a class of the repository.
type object struct {
	value.Opaque
	// class is nil for a SimpleNamespace.
	class      *class
	attributes *value.Dict
	// isPartlyKnown says that its attributes may hold other values than those seen.
	isPartlyKnown bool
}

func (o *object) isNamedTuple() bool { return o.class != nil && o.class.isNamedTuple }

// super is the result of super(): an object, seen from further up its lineage.
type super struct {
	value.Opaque
	receiver value.Value
	lineage  []*class
}

func (in *Interpreter) defineClass(s *syntax.ClassDef) {
	c := in.newClass()
	var baseLineages [][]*class
	for _, expression := range s.Bases {
		base := in.eval(expression)
		c.inherit(base)
		if own, ok := base.(*class); ok && len(baseLineages) < maxLineage {
			baseLineages = append(baseLineages, own.lineage)
		}
	}
	if c.lineage, _ = bind.Linearize(c, baseLineages); len(c.lineage) > maxLineage {
		c.lineage = c.lineage[:maxLineage]
		in.losses.stopNesting()
	}
	for _, decorator := range s.Decorators {
		in.eval(decorator)
	}
	outer := in.scope
	in.scope = c.scope
	in.block(s.Body)
	in.scope = outer
	if c.sdkBase != nil { // an instance may be passed where the SDK's class is declared
		for _, defined := range c.scope.Slots {
			in.noteOwnAttribute(defined.Name)
		}
	}
	for _, ancestor := range c.lineage[1:] {
		for _, defined := range c.scope.Slots {
			ancestor.overridden[defined.Name] = true
		}
		if len(ancestor.subclasses) < maxInstances {
			ancestor.subclasses = append(ancestor.subclasses, c)
		}
	}
	in.bind(s.Name, c)
}

func (in *Interpreter) newClass() *class {
	c := &class{scope: in.newScope(classScope, in.scope), annotations: map[string]field{}, overridden: map[string]bool{}}
	c.scope.class, c.lineage = c, []*class{c}
	return c
}

// inherit takes over what kind of class a base is.
func (c *class) inherit(base value.Value) {
	switch base := base.(type) {
	case *class:
		c.isTypedDict, c.isNamedTuple = c.isTypedDict || base.isTypedDict, c.isNamedTuple || base.isNamedTuple
		c.hasUnknownBase = c.hasUnknownBase || base.hasUnknownBase
		c.isModel = c.isModel || base.isModel
		if c.container == "" {
			c.container, c.containerHint = base.container, base.containerHint
		}
		if c.sdkBase == nil {
			c.sdkBase = base.sdkBase
		}
	case Symbol:
		if c.sdkBase == nil && base.IsClass() {
			c.sdkBase = base
		}
	case *generic:
		if name := strings.ToLower(base.name); name == "dict" || name == "list" {
			c.container, c.containerHint = name, base
		}
	case value.External:
		switch {
		case base == "typing.TypedDict":
			c.isTypedDict = true
		case base == "typing.NamedTuple":
			c.isNamedTuple = true
		case base == "dict", base == "list":
			c.container = string(base)
		case base == "collections.UserList":
			c.container = "list"
		case isModelBase(base): // its validators may put anything in a field
			c.isModel, c.hasUnknownBase = true, true
		case base == "object", base == "abc.ABC", strings.HasPrefix(string(base), "pulumi."):
			// These leave the attributes to the class.
		default:
			c.hasUnknownBase = true
		}
	}
}

// definedIn finds a name in the bodies of some classes, or returns nil.
func definedIn(lineage []*class, name string) value.Value {
	for _, c := range lineage {
		if found := c.scope.Find(name); found != nil && found.Value != nil {
			return found.Value
		}
	}
	return nil
}

func (in *Interpreter) construct(c *class, args *value.Call) value.Value {
	if c.isTypedDict {
		return in.heap.DictFromCall(args)
	}
	if c.behavesAsContainer() {
		return in.constructContainer(c, args)
	}
	o := &object{class: c, attributes: in.heap.NewDict(args.At), isPartlyKnown: c.hasUnknownBase || c.container != ""}
	if definedIn(c.lineage, "__init__") != nil || c.sdkBase != nil {
		in.callMethod(o, "__init__", args)
	} else {
		in.fillRecord(o, args)
	}
	for _, ancestor := range c.lineage {
		if len(ancestor.instances) < maxInstances {
			// Nobody knows what has happened to the object by the time that a method is called.
			ancestor.instances = append(ancestor.instances, &object{class: c, attributes: o.attributes, isPartlyKnown: true})
		}
	}
	return o
}

func (in *Interpreter) callMethod(o *object, name string, c *value.Call) value.Value {
	if o.class == nil {
		return value.Unknown
	}
	return in.call(value.OrUnknown(in.inherited(o, o.class.lineage, name, c.At)), c)
}

func (in *Interpreter) objectAttribute(o *object, name string, at value.Location) value.Value {
	if name == "__dict__" {
		return o.attributes
	}
	v := in.heap.Held(o.attributes, name)
	if o.class == nil {
		return value.OrUnknown(v)
	}
	if o.attributes.Has(name) != value.True {
		v = in.heap.Join(v, in.inherited(o, o.class.lineage, name, at))
		if o == o.class.standIn && o.class.overridden[name] {
			v = in.heap.Join(v, value.Unknown) // it may be an instance of the subclass
		}
	}
	if v == nil && name == "_asdict" && o.class.isNamedTuple {
		return &value.Method{Receiver: o.attributes, Name: "copy"}
	}
	if v = value.OrUnknown(v); o.isPartlyKnown {
		v = in.heap.MayBeReplaced(v)
		if d, ok := v.(*value.Dict); ok {
			d.Escaped = true
		}
	}
	for _, ancestor := range o.class.lineage {
		if f, isDeclared := ancestor.annotations[name]; isDeclared {
			return in.annotations.refine(v, f.annotation, f.scope)
		}
	}
	return v
}

// inherited finds a name for an object or a class in its lineage and then in
// the SDK's base class, or returns nil.
func (in *Interpreter) inherited(receiver value.Value, lineage []*class, name string, at value.Location) value.Value {
	owner, o := classOfReceiver(receiver), objectOf(receiver)
	found := definedIn(lineage, name)
	switch f, isFunction := found.(*function); {
	case isFunction && f.kind == classMethod:
		return boundTo(owner, f, at)
	case isFunction && o != nil && f.kind == property:
		return in.call(f, (&value.Call{At: at}).With(receiver))
	case isFunction && o != nil && f.kind == plainMethod:
		return boundTo(receiver, f, at)
	case found == nil && value.BuiltinType(receiver) != "":
		return &value.Method{Receiver: receiver, Name: name}
	case found == nil && owner != nil && owner.isModel:
		return modelMethod(receiver, name)
	case found != nil || owner == nil || owner.sdkBase == nil:
		return found
	case name == "__init__":
		return owner.sdkBase
	case o != nil:
		if owner.hasUnknownBase || definedIn(owner.lineage, "__getattr__") != nil {
			in.noteOwnAttribute(name)
		}
		return in.attribute(owner.sdkBase.Instance(!o.isPartlyKnown), name, at)
	}
	in.noteOwnAttribute(name) // a subclass or a class decorator may supply it
	return in.attribute(owner.sdkBase, name, at)
}

// objectOf returns a value's side as an instance of a class of the repository, or nil.
func objectOf(v value.Value) *object {
	switch container := v.(type) {
	case *value.Dict:
		v = container.Instance
	case *value.List:
		v = container.Instance
	}
	o, _ := v.(*object)
	return o
}

func classOfReceiver(receiver value.Value) *class {
	if o := objectOf(receiver); o != nil {
		return o.class
	}
	c, _ := receiver.(*class)
	return c
}

func (in *Interpreter) setObjectAttribute(o *object, name string, v value.Value, at value.Location) {
	if o.class != nil {
		if getter, ok := definedIn(o.class.lineage, name).(*function); ok && getter.setter != nil {
			in.call(getter.setter, (&value.Call{At: at}).With(o, v))
			return
		}
		if o.class.sdkBase != nil {
			in.noteOwnAttribute(name)
		}
	}
	in.heap.Store(o.attributes, name, v, at)
}

func (in *Interpreter) newSuper(c *value.Call) value.Value {
	from, _ := c.ArgOr(0, in.scope.class).(*class)
	receiver := c.ArgOr(1, value.OrUnknown(in.frame.receiver))
	if owner := classOfReceiver(receiver); owner != nil {
		if i := slices.Index(owner.lineage, from); i >= 0 {
			return &super{receiver: receiver, lineage: owner.lineage[i+1:]}
		}
	}
	return value.Unknown
}
