package bind

// Form is the meaning of a generic name in an annotation, such as the Optional of Optional[str].
type Form uint8

// The forms that an annotation can take.
const (
	// NoForm is any other name, such as a generic class of the program's own.
	NoForm Form = iota
	// WrapperForm accepts a value of its first argument: Annotated, ClassVar, NotRequired, pulumi.Input.
	WrapperForm
	OptionalForm
	UnionForm
	LiteralForm
	// ListForm is a list, or an abstract type that a list satisfies.
	ListForm
	// IteratorForm can be looped over, but a list does not satisfy it.
	IteratorForm
	SetForm
	TupleForm
	// MappingForm has the type of its values as its last argument.
	MappingForm
	CallableForm
	// ClassForm is type[C].
	ClassForm
	// OutputForm is pulumi.Output.
	OutputForm
)

// FormOf returns the form of a name, given without its module: "Sequence", not "typing.Sequence".
func FormOf(name string) Form {
	switch name {
	case "Input", "InputType", "Awaitable", "NotRequired", "Required", "ReadOnly", "Annotated", "Final", "ClassVar", "InitVar":
		return WrapperForm
	case "Optional":
		return OptionalForm
	case "Union":
		return UnionForm
	case "Literal":
		return LiteralForm
	case "list", "List", "Sequence", "MutableSequence", "Iterable", "Collection":
		return ListForm
	case "Iterator", "Generator":
		return IteratorForm
	case "set", "Set", "frozenset":
		return SetForm
	case "tuple", "Tuple":
		return TupleForm
	case "dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict", "OrderedDict":
		return MappingForm
	case "Callable":
		return CallableForm
	case "type", "Type":
		return ClassForm
	case "Output":
		return OutputForm
	default:
		return NoForm
	}
}

// IsTypingModule reports whether a module, as annotations commonly spell it,
// holds the built-in types or those of typing.
func IsTypingModule(spelling string) bool {
	switch spelling {
	case "builtins", "_builtins", "typing", "t", "typing_extensions", "abc", "collections.abc":
		return true
	}
	return false
}

// IsTypeCheckingFlag reports whether a name is false at run time and true for a type checker.
func IsTypeCheckingFlag(name string) bool { return name == "TYPE_CHECKING" || name == "MYPY" }

// IsEnumBase reports whether a class of the standard library, given without its module, makes its subclasses enums.
func IsEnumBase(name string) bool {
	return name == "Enum" || name == "IntEnum" || name == "StrEnum" || name == "Flag" || name == "IntFlag"
}

// IsEmptyBase reports whether a class of the standard library, given without its
// module, gives its subclasses no attributes and no constructor of interest.
func IsEmptyBase(name string) bool {
	return name == "object" || name == "ABC" || name == "Generic" || name == "Protocol"
}
