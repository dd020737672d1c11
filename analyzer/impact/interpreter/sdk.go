package interpreter

import (
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// SDK is the installed package whose uses are judged. The interpreter hands
// every operation on one of its values back to it, with the place in the program.
type SDK interface {
	// Owns reports whether a top-level name is that of one of its packages.
	Owns(top string) bool
	// Module returns a module by its dotted name, whether or not it exists.
	Module(dotted string) Symbol
	UseLog
}

// UseLog is the list of the uses that the SDK has recorded. The interpreter goes
// back over a stretch of it when it learns, afterwards, that they are not certain.
type UseLog interface {
	// Mark returns the place of the next use.
	Mark() int
	// HarmSince returns the worst that the uses since a mark say.
	HarmSince(mark int) Harm
	// DoubtSince makes some of the uses since a mark possible at most.
	DoubtSince(mark int, which Uses)
}

// Harm is how an operation fares on the two releases.
type Harm uint8

// The degrees of harm, least first.
const (
	Harmless Harm = iota
	// NeverWorked is an operation that the new release rejects, and that the old one did not accept either.
	NeverWorked
	BrokenByUpgrade
)

// Uses selects uses by their kind.
type Uses uint8

// The selections.
const (
	AllUses Uses = iota
	// UsesOfOptionalKeys are those of keys that only some paths set.
	UsesOfOptionalKeys
	// UsesButReads are all but the reads of an attribute or an output.
	UsesButReads
	// UsesThatNeverWorked are those whose harm is NeverWorked.
	UsesThatNeverWorked
)

// SDKValue is a Symbol or an Instance. Each method that takes a location judges
// the operation, and records any use there.
type SDKValue interface {
	value.Value
	Attribute(name string, at value.Location) value.Value
	SetAttribute(name string, v value.Value, at value.Location)
	// HasAttribute answers hasattr. The name may not be known.
	HasAttribute(name value.Value) value.Value
	// ReadAnyAttribute is getattr with a name that is not known.
	ReadAnyAttribute(at value.Location)
	// Item returns v[key].
	Item(key value.Value, at value.Location) value.Value
	// CallMethod calls a [value.Method] that Attribute returned.
	CallMethod(name string, c *value.Call) value.Value
}

// Symbol is a module, class, function or variable of the SDK.
type Symbol interface {
	SDKValue
	Call(c *value.Call) value.Value

	// Member looks up a name without judging it.
	Member(name string) Symbol
	// Starred returns what a star import of this module binds to a name, or nil.
	Starred(name string) Symbol
	// ImportFrom judges the module of "from module import ...", and returns what to take the names from.
	ImportFrom(isStar bool, at value.Location) Symbol
	// Import judges an imported name, and returns what to bind.
	Import(at value.Location) value.Value
	// AsImported returns the symbol as an import binds it, without judging it.
	AsImported() Symbol
	// IsImportedAs reports whether an import bound the symbol to its own name, and
	// that is this one. Each line that spells the name must change if it is gone.
	// An alias is mended where it is made.
	IsImportedAs(name string) bool
	// Mention judges a bare name that stands for the symbol, and returns its value.
	Mention(at value.Location) value.Value
	// MayBeMissing reports whether its import was guarded, so that the program may test it for None.
	MayBeMissing() bool

	IsClass() bool
	// IsSameClass answers whether two symbols are one class.
	IsSameClass(other Symbol) value.Value
	// Instance returns an instance of the class. Unless isExact, the value may
	// have further attributes, as one that is known only from an annotation may.
	Instance(isExact bool) value.Value
}

// Instance is a value that the SDK describes: a resource, an Args object, a
// function's result, or a part of one, down to a string.
type Instance interface {
	SDKValue
	value.KeywordHolder
	// Class returns a Symbol, or Unknown.
	Class() value.Value
	// IsInstanceOf answers isinstance.
	IsInstanceOf(class Symbol) value.Value
	// Uncertain returns the value, for a place that it may never really reach.
	// What the upgrade breaks is still reported there, and what never worked is not.
	Uncertain() Instance
	// TestShape notes that the program asks what kind of value this is, and
	// reports whether the answer differs between the releases.
	TestShape() bool
	// Contains answers the operator "in".
	Contains() value.Value
	// Element returns what a loop over the value sees.
	Element(at value.Location) value.Value
	// Slice returns v[a:b].
	Slice(at value.Location) value.Value
	// Operate judges a binary operator or a comparison that has the value as an operand.
	Operate(op syntax.Operator, other value.Value, isLeft bool, at value.Location)
	// UseAs judges an operation that only some types can do. The operation is
	// worded to follow the value's name, as in " in len(…)".
	UseAs(need Need, operation string, at value.Location)
}

// Need is what an operation needs its operand to be.
type Need uint8

// The needs.
const (
	NeedsNumber Need = iota
	// NeedsNumberToFormat is that of f"{size:.1f}", which raises another exception.
	NeedsNumberToFormat
	NeedsText
	// NeedsItems is met by a string or a container.
	NeedsItems
)

// Exceptions is a set of the exceptions that an upgrade can cause.
type Exceptions uint8

// The exceptions.
const (
	ImportError Exceptions = 1 << iota
	AttributeError
	TypeError
	KeyError
	ValueError
)

// Surroundings is what the SDK needs to know of the running code, besides the heap's Conditions.
type Surroundings struct {
	// Caught holds the exceptions that the program is ready for.
	Caught Exceptions
	// Uncalled is the function that is being run without a caller, or nil.
	Uncalled *Definition
	// IsReread says that an annotation is being read again, and has been judged before.
	IsReread bool
}
