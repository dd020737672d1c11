package sdk

import "github.com/wheelwatch/wheelwatch/analyzer/python/pytype"

// These are defined in package pytype, so that a report can hold them without
// depending on the code that reads releases.
type (
	// Ref names a module, or a name inside one.
	Ref = pytype.Ref
	// Type is an annotation in canonical form.
	Type = pytype.Type
	// TypeKind is the outermost shape of a type.
	TypeKind = pytype.TypeKind
)

// The kinds of type.
const (
	Any   = pytype.Any
	Str   = pytype.Str
	Int   = pytype.Int
	Float = pytype.Float
	Bool  = pytype.Bool
	List  = pytype.List
	Map   = pytype.Map
	Union = pytype.Union
	Named = pytype.Named
)

// Symbol is what a name stands for. At most one of its pointers is set. With
// none, it comes from another distribution, or is Unsure.
type Symbol struct {
	// Ref is where the symbol is defined, after all re-exports.
	Ref      Ref
	Module   *Module
	Class    *Class
	Function *Function
	// Variable is a module's variable, a config key or a class's attribute.
	Variable *Field
	// Unsure says that the name may not exist: its module could not be read,
	// has a __getattr__, or star-imports another distribution.
	Unsure bool
}

// IsResource reports whether the symbol is a resource's class.
func (s Symbol) IsResource() bool { return s.Class != nil && s.Class.Resource != nil }

// Symbol returns the symbol that stands for the class.
func (c *Class) Symbol() Symbol { return Symbol{Ref: c.Ref, Class: c} }

// ClassKind tells the generator's classes apart.
type ClassKind uint8

// The kinds of class.
const (
	// Plain is any hand-written class, a hand-written component included.
	Plain ClassKind = iota
	// Resource is a generated resource, component or provider.
	Resource
	// InputType is a @pulumi.input_type, such as BucketArgs.
	InputType
	// InputDict is a TypedDict, such as BucketRuleArgsDict.
	InputDict
	// OutputType is a @pulumi.output_type that is also a dict.
	OutputType
	// ResultType is a @pulumi.output_type that is no dict: what a function returns.
	ResultType
	Enum
)

// Class holds what a class itself defines. API.Constructor, API.Attribute and
// API.Method also see what it inherits.
type Class struct {
	Ref  Ref
	Kind ClassKind
	Line int
	// Bases are spelled as in the class's module; API.Resolve follows them.
	Bases []Ref
	// Init is the constructor without self, or nil if it is inherited. A
	// Resource's is the keyword overload: resource_name, opts, then the inputs.
	// An InputDict's lists its keys.
	Init *Function
	// Attributes can be read from an instance: outputs, properties, fields,
	// class variables and enum members.
	Attributes Fields
	// Methods include a Resource's get, whose parameters are the state.
	Methods []*Function
	Nested  []*Class
	// Resource is set for a Resource, and for a Plain class that passes a
	// literal type token to its base.
	Resource    *ResourceFacts
	Deprecation string
	// Open says that a __getattr__ may supply further attributes.
	Open bool

	// fromFields says that Init was made from the fields, as a dataclass's is.
	fromFields bool
	// setsUnseenMembers says that setattr, a decorator or the like may add attributes.
	setsUnseenMembers bool
}

// ResourceFacts is what a resource tells the engine about itself.
type ResourceFacts struct {
	Token string
	// Args is the class taken by the overload (resource_name, args, opts).
	// Its Name is empty when there is no such overload.
	Args             Ref
	Aliases          []string
	ReplaceOnChanges []string
	// GetFailure is nil unless the resource has a get that cannot work.
	GetFailure *GetFailure
}

// Function is a function, a method or a constructor.
type Function struct {
	Ref  Ref
	Line int
	// Params are in order, without self, cls, *args and **kwargs.
	Params Fields
	// Result is never nil. An _output form's has Output set.
	Result *Type
	// Token is set for a function that invokes the provider.
	Token       string
	Deprecation string
	// MoreArgs and MoreKeywords say that it takes *args and **kwargs.
	MoreArgs, MoreKeywords bool
	// Opaque says that a call may reach something with other parameters: the function
	// has an unknown decorator, is defined in several branches, or is a method that
	// takes other arguments on an instance than on its class.
	Opaque bool
	// TakesInstance says that it is an ordinary method, which needs an instance before
	// its Params when it is called on its class, as in Output.apply(value, callback).
	TakesInstance bool
}

// Passing says how an argument may be given.
type Passing uint8

// The ways to give an argument.
const (
	ByPositionOrKeyword Passing = iota
	ByKeyword
	ByPosition
)

// Field is a parameter, a dict key, an attribute, an enum member, a variable
// or a config key.
type Field struct {
	Name string
	// Wire is the provider's name for the field, or empty where the release
	// does not say.
	Wire string
	// Type is never nil.
	Type *Type
	// Default is canonical source text: a parameter's default, or the value of
	// a constant or an enum member. It is empty for None.
	Default     string
	Deprecation string
	Line        int32
	Passing     Passing
	// Required says that a call must give the parameter, or a dict the key.
	Required bool
	Secret   bool
	// Constant says that Default is used whatever the caller gives.
	Constant bool
	// Computed says that Default's text does not show its value.
	Computed bool
}

// Fields is a list of fields in the order of the source.
type Fields []Field

// Named finds a field by its Python name, or returns nil.
func (fields Fields) Named(name string) *Field {
	for i := range fields {
		if fields[i].Name == name {
			return &fields[i]
		}
	}
	return nil
}

// Finder looks up many of a list's fields by name, each in constant time.
type Finder struct {
	Fields Fields
	next   int
	index  map[string]int
}

// Index returns a field's place in the list, or -1.
func (f *Finder) Index(name string) int {
	// Names are usually asked for in their order, and lists are usually short.
	const window = 16
	for step := range min(window, len(f.Fields)) {
		if i := (f.next + step) % len(f.Fields); f.Fields[i].Name == name {
			f.next = i + 1
			return i
		}
	}
	if len(f.Fields) <= window {
		return -1
	}
	if f.index == nil {
		f.index = make(map[string]int, len(f.Fields))
		for i := range f.Fields {
			f.index[f.Fields[i].Name] = i
		}
	}
	i, found := f.index[name]
	if !found {
		return -1
	}
	f.next = i + 1
	return i
}

// Named is like Fields.Named.
func (f *Finder) Named(name string) *Field {
	if i := f.Index(name); i >= 0 {
		return &f.Fields[i]
	}
	return nil
}

// Keyed finds the field that a dict key stands for, by its Python name or its
// wire name, or returns nil.
func (fields Fields) Keyed(key string) *Field {
	for i := range fields {
		if fields[i].Name == key || (key != "" && fields[i].Wire == key) {
			return &fields[i]
		}
	}
	return nil
}

// Positional lists the parameters that can be given by position, in order.
func (f *Function) Positional() Fields {
	for i := range f.Params {
		if f.Params[i].Passing == ByKeyword {
			return f.Params[:i]
		}
	}
	return f.Params
}

// Config is a provider's configuration.
type Config struct {
	// Namespace comes before the colon in a stack's file, as in "aws:region".
	Namespace string
	// Module defines the keys, such as "pulumi_aws.config.vars".
	Module string
	// Keys have the names of the stack's file as Wire.
	Keys Fields
}
