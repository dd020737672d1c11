package interpreter

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// maxLineage bounds the ancestors of a class that are searched.
const maxLineage = 64

// maxInstances bounds the instances on which a method that nothing calls is tried.
const maxInstances = 16

// class is a class of the repository.
type class struct {
	scope *scope
	// lineage is the class and its ancestors in the repository, in the order of lookup.
	lineage []*class
	// sdkBase is the SDK's class that it extends, or nil.
	sdkBase *symbol
	fields  []field
	methods []*function
	// annotations also holds class variables, and what methods declare on self.
	annotations map[string]field
	// keywordsOnly says that the fields from here on take no position.
	keywordsOnly bool
	// instances are loose views of those made of it or of a subclass.
	instances []value
	// heirs are some of its subclasses.
	heirs []*class
	// extendsDict says that its instances are dicts.
	extendsDict bool
	// isDict and isTuple mark a TypedDict and a NamedTuple.
	isDict, isTuple bool
	// hasUnknownBase says that a base which is not followed may fill its attributes.
	hasUnknownBase bool
	// overridden holds the names that a subclass defines.
	overridden map[string]bool
	prototype  *object
}

// object is an instance of a class of the repository.
type object struct {
	// class is nil for a SimpleNamespace.
	class      *class
	attributes *dict
	// loose says that its attributes may hold other values than those seen.
	loose bool
}

// super is the result of super(): an object, seen from further up its lineage.
type super struct {
	receiver value
	lineage  []*class
}

func (in *interpreter) defineClass(s *syntax.ClassDef) {
	c := in.newClass()
	for _, base := range s.Bases {
		if c.inherit(in.eval(base)); len(c.lineage) > maxLineage {
			c.lineage = c.lineage[:maxLineage]
			in.giveUp(tooDeep)
		}
	}
	for _, decorator := range s.Decorators {
		in.eval(decorator)
	}
	outer := in.scope
	in.scope = c.scope
	in.block(s.Body)
	in.scope = outer
	for _, ancestor := range c.lineage[1:] {
		for _, defined := range c.scope.slots {
			ancestor.overridden[defined.name] = true
		}
		if len(ancestor.heirs) < maxInstances {
			ancestor.heirs = append(ancestor.heirs, c)
		}
	}
	in.bind(s.Name, c)
}

func (in *interpreter) newClass() *class {
	c := &class{scope: in.newScope(classScope, in.scope), annotations: map[string]field{}, overridden: map[string]bool{}}
	c.scope.class, c.lineage = c, []*class{c}
	return c
}

func (c *class) inherit(base value) {
	switch base := base.(type) {
	case *class:
		// An ancestor that two bases share comes after both.
		c.lineage = slices.DeleteFunc(c.lineage, func(a *class) bool { return slices.Contains(base.lineage, a) })
		c.lineage = append(c.lineage, base.lineage...)
		c.isDict, c.isTuple = c.isDict || base.isDict, c.isTuple || base.isTuple
		c.hasUnknownBase = c.hasUnknownBase || base.hasUnknownBase
		c.extendsDict = c.extendsDict || base.extendsDict
		if c.sdkBase == nil {
			c.sdkBase = base.sdkBase
		}
	case *symbol:
		if c.sdkBase == nil && base.old.Class != nil {
			c.sdkBase = base
		}
	case external:
		c.isDict = c.isDict || base == "typing.TypedDict"
		c.isTuple = c.isTuple || base == "typing.NamedTuple"
		c.extendsDict = c.extendsDict || base == "dict"
		isPlain := c.isTuple || base == "dict" || base == "object" || base == "abc.ABC" || strings.HasPrefix(string(base), "pulumi.")
		c.hasUnknownBase = c.hasUnknownBase || !isPlain
	}
}

// definedIn finds a name in the bodies of some classes, or returns nil.
func definedIn(lineage []*class, name string) value {
	for _, c := range lineage {
		if found := c.scope.find(name); found != nil && found.value != nil {
			return found.value
		}
	}
	return nil
}

func (in *interpreter) construct(c *class, args *call) value {
	if c.isDict {
		return in.newDictFrom(args)
	}
	if c.behavesAsDict() {
		return in.constructDict(c, args)
	}
	o := &object{class: c, attributes: in.newDict(args.at), loose: c.hasUnknownBase || c.extendsDict}
	if definedIn(c.lineage, "__init__") != nil || c.sdkBase != nil {
		in.callMethod(o, "__init__", args)
	} else {
		in.fillRecord(o, args)
	}
	for _, ancestor := range c.lineage {
		if len(ancestor.instances) < maxInstances {
			ancestor.instances = append(ancestor.instances, &object{c, o.attributes, true})
		}
	}
	return o
}

func (in *interpreter) callMethod(o *object, name string, c *call) value {
	if o.class == nil {
		return unknown
	}
	return in.call(orUnknown(in.inherited(o, o.class.lineage, name, c.at)), c)
}

func (in *interpreter) objectAttribute(o *object, name string, at site) value {
	if name == "__dict__" {
		return o.attributes
	}
	v := in.held(o.attributes, name)
	if o.class == nil {
		return orUnknown(v)
	}
	if presence(o.attributes.slot(name)) != yes {
		v = in.join(v, in.inherited(o, o.class.lineage, name, at))
		if o == o.class.prototype && o.class.overridden[name] {
			v = in.join(v, unknown) // it may be an instance of the subclass
		}
	}
	if v == nil && name == "_asdict" && o.class.isTuple {
		return &method{o.attributes, "copy"}
	}
	if v = orUnknown(v); o.loose {
		v = in.loosen(v)
		if d, ok := v.(*dict); ok {
			d.escaped = true
		}
	}
	for _, ancestor := range o.class.lineage {
		if f, declared := ancestor.annotations[name]; declared {
			return in.annotated(v, f.annotation, f.scope)
		}
	}
	return v
}

func (in *interpreter) classAttribute(c *class, name string, at site) value {
	return orUnknown(in.inherited(c, c.lineage, name, at))
}

// inherited finds a name for an object or a class in its lineage and then in
// the SDK's base class, or returns nil.
func (in *interpreter) inherited(receiver value, lineage []*class, name string, at site) value {
	owner := classOfReceiver(receiver)
	isInstance := objectOf(receiver) != nil
	found := definedIn(lineage, name)
	switch f, isFunction := found.(*function); {
	case isFunction && f.binding == classMethod:
		return bound(f, owner, at)
	case isFunction && isInstance && f.binding == property:
		return in.call(f, &call{at: at, args: []argument{{receiver, at}}})
	case isFunction && isInstance && f.binding == plainMethod:
		return bound(f, receiver, at)
	case found == nil && builtinTypeOf(receiver) == "dict":
		return &method{receiver, name}
	case found != nil || owner == nil || owner.sdkBase == nil:
		return found
	case name == "__init__":
		return owner.sdkBase
	case isInstance:
		return in.attribute(in.instanceOfSymbol(owner.sdkBase), name, at)
	}
	return in.attribute(owner.sdkBase, name, at)
}

func classOfReceiver(receiver value) *class {
	if o := objectOf(receiver); o != nil {
		return o.class
	}
	c, _ := receiver.(*class)
	return c
}

func (in *interpreter) setObjectAttribute(o *object, name string, v value, at site) {
	if o.class != nil {
		if getter, ok := definedIn(o.class.lineage, name).(*function); ok && getter.setter != nil {
			in.call(getter.setter, &call{at: at, args: []argument{{o, at}, {v, at}}})
			return
		}
	}
	in.store(o.attributes, name, &entry{at: at, value: v})
}

func (in *interpreter) newSuper(c *call) value {
	from, _ := c.argOr(0, in.scope.class).(*class)
	receiver := c.argOr(1, orUnknown(in.frame.receiver))
	if owner := classOfReceiver(receiver); owner != nil {
		if i := slices.Index(owner.lineage, from); i >= 0 {
			return &super{receiver, owner.lineage[i+1:]}
		}
	}
	return unknown
}
