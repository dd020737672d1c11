// Package apidiff walks the APIs of two releases side by side and lists what
// changed, with one Change for each cause however many twins repeat it.
package apidiff

import (
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Change is one difference between two APIs.
//
// Its Targets name each owner where the old release defines it:
//
//	removed module        {Module, Named}, and one for each module below it
//	removed definition    {Module, Name, Named}, also for its twins, for the types in
//	                      Also, and for each package that no longer re-exports it
//	removed method        {Module, "Class.method", Named}
//	deprecated, retokened {Module, Name, Named}
//	input, parameter      {Module, Name, Member, Passed} for the resource, Args class,
//	                      ArgsDict, function, _output form or "Class.method"; a removed
//	                      field of an Args class is also Read
//	state                 {Module, Resource, Member, PassedAsState}
//	output, enum member   {Module, Name, Member, Read}
//	return type           {Module, Name, Read}
//	shifted parameters    {Module, Name, Member, Passed} for each parameter that moved
//	config key            {Module, Member, Read}
//
// An inherited member has targets for the class that defines it and for each
// public subclass. Where a property's class was swapped for another, the
// targets are on the old class, which may itself live on unchanged.
type Change struct {
	Kind    Kind
	Subject Subject
	Symbol  string
	Group   string
	// Sides says where a member changed.
	Sides Sides
	// Old and New are the values, tokens or parameter names that differ.
	Old, New []string
	// OldType and NewType are set for Retyped, and for a Removed member that has a Successor.
	OldType, NewType *sdk.Type
	// Successor is what replaces something Removed, and Evidence says why we think so.
	Successor string
	Evidence  Evidence
	// NameReused says that a Removed class's name now stands for another.
	NameReused bool
	// Deprecation is the old release's for Removed, and the new one's for Deprecated.
	Deprecation string
	// Also lists what was removed along with the symbol.
	Also    []string
	Origin  report.Origin
	Targets []report.Target

	// rank is that of the twin that gave the Symbol.
	rank int
	// about is the old class or function concerned.
	about sdk.Symbol
	// tokens are those of a removed package's resources.
	tokens []string
	// dropped are the old types that this change may have left unused.
	dropped []*sdk.Type
}

// Kind says what happened.
type Kind uint8

// The kinds of change.
const (
	Added Kind = iota
	Removed
	NowRequired
	// EchoNowRequired is NowRequired on a type that only echoes a lookup's result.
	EchoNowRequired
	Retyped
	// Reshaped is a method that became an attribute, or the like. New names the new form.
	Reshaped
	Retokened
	// Respelled is a key whose wire name changed while its Python name did not.
	Respelled
	// Restricted is a parameter that became keyword-only or positional-only, as New says.
	Restricted
	Shifted
	DefaultChanged
	ConstantChanged
	EnumValueChanged
	SecretDropped
	AliasDropped
	ReplacementAdded
	NowOptional
	Deprecated
	// Unparsable is a file with a syntax error, which New holds.
	Unparsable
	// Unresolved is an import of New, which is missing. Also lists further files that make it.
	Unresolved
)

// Subject says what kind of thing changed.
type Subject uint8

// The subjects of a change.
const (
	Module Subject = iota
	Resource
	Function
	Class
	Variable
	Method
	EnumMember
	ConfigKey
	// ResourceProperty is an input or output of a resource.
	ResourceProperty
	// FunctionProperty is a parameter or result field of a provider's function.
	FunctionProperty
	// TypeField is a field of an input or output type.
	TypeField
	// PlainMember is a parameter or attribute in hand-written code.
	PlainMember
)

// Sides is a set of the ways in which a member is used.
type Sides uint8

// The sides of a member.
const (
	Input Sides = 1 << iota
	Output
	State
)

// Evidence says why something is taken for a successor.
type Evidence uint8

// The kinds of evidence.
const (
	// SimilarName is a new name that differs only in number, case or underscores.
	SimilarName Evidence = iota
	// RelatedName is the only new member of the same type whose name adds words
	// to the old one's, or leaves some out.
	RelatedName
	// SameIdentity is the same token, wire name, value or position under a new name.
	SameIdentity
	// SamePlace is a class that took the old one's place in a property.
	SamePlace
	// Alias is a resource that lists the old one's token as an alias.
	Alias
	// Moved is the same name in another module.
	Moved
)
