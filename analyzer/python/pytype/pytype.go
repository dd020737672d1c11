// Package pytype holds the types of a Python API in one canonical form, and the
// references by which they name classes. Package sdk makes them from annotations:
// both "Optional[pulumi.Input[Sequence[str]]]" and "list[str] | None" become
//
//	Type{Kind: List, Optional: true, Elem: &Type{Kind: Str}}
package pytype

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
)

// Ref names a module, or a name inside one.
type Ref struct {
	// Module is absolute, such as "pulumi_aws.s3.bucket".
	Module string
	// Name is empty for the module itself. It is dotted for a method or a
	// nested class.
	Name string
}

// String spells the reference in full, as in "pulumi_aws.s3.bucket.Bucket".
func (r Ref) String() string { return bind.Join(r.Module, r.Name) }

// TypeKind is the outermost shape of a type.
type TypeKind uint8

// The kinds of type.
const (
	// Any is also a missing annotation, and one that is not understood.
	Any TypeKind = iota
	Str
	Int
	Float
	Bool
	List
	// Map has string keys.
	Map
	Union
	// Named is a class: sdk.API.ClassOf finds it, unless it is foreign.
	Named
)

// Type is an annotation in canonical form. pulumi.Input, pulumi.InputType,
// Awaitable, quotes and the spelling of builtins leave no trace; Optional and
// pulumi.Output become flags; a Literal is its value's type; and an Args class
// stands for its ArgsDict and its output type as well.
type Type struct {
	Kind     TypeKind
	Optional bool
	// Output says that the value is a pulumi.Output of the type.
	Output bool
	// Unstated marks an Any that the source does not spell out.
	Unstated bool
	// Elem is the element of a List or the value of a Map.
	Elem *Type
	// Members are the alternatives of a Union: two or more, and no Union.
	Members []*Type
	// Ref is a Named type as its module spells it, such as "outputs.Rule".
	Ref Ref
}

// String spells the type for a reader, without its flags.
func (t *Type) String() string {
	switch t.Kind {
	case List:
		return "list[" + t.Elem.String() + "]"
	case Map:
		return "dict[str, " + t.Elem.String() + "]"
	case Union:
		names := make([]string, len(t.Members))
		for i, member := range t.Members {
			names[i] = member.String()
		}
		return strings.Join(names, " | ")
	case Named:
		return bind.LastPart(t.Ref.Name)
	default:
		return [...]string{Any: "Any", Str: "str", Int: "int", Float: "float", Bool: "bool"}[t.Kind]
	}
}

// Alternatives lists the members of a Union, or else the type itself.
func (t *Type) Alternatives() []*Type {
	if t.Kind == Union {
		return t.Members
	}
	return []*Type{t}
}
