package report

import "github.com/wheelwatch/wheelwatch/analyzer/python/pytype"

// Change is one difference between the APIs of two releases, however many
// twins in the SDK repeat it. It holds facts and no wording: package apidiff
// finds it, package rules words it, and package impact looks for its Places.
//
// When aws 7 drops the input vpc of ec2.Eip, that is one Change:
//
//	Kind     Gone
//	Subject  ResourceProperty
//	Symbol   "ec2.Eip.vpc"
//	Sides    Input | Output | State
//	Places   Eip(vpc=), EipArgs(vpc=), Eip.get(vpc=), eip.vpc, …
//
// A Change is shared by all who read a comparison, and must not be modified.
type Change struct {
	Kind    ChangeKind
	Subject Subject
	// Symbol is spelled as a Python user writes it, without the root package.
	// For Unparsable and Unresolved it is the path of the file.
	Symbol string
	// Member is the last part of Symbol when the subject is a property,
	// parameter, attribute or enum member: "vpc".
	Member string
	// Group is the resource or function that the symbol is reached through: "ec2.Eip".
	Group string
	// Sides says in which of its roles a member changed.
	Sides Sides

	// OldType and NewType are set for Retyped. A member that is Gone has only
	// an OldType, and one that is Introduced only a NewType.
	OldType, NewType *pytype.Type
	// Flip compares OldType with NewType or, for a member that is Gone, with its successor's type.
	Flip Flip
	// OldValue and NewValue are the values that differ. Each kind says what they hold.
	OldValue, NewValue string
	// Names are the parameters that Shifted, or the tokens of AliasDropped.
	Names []string
	// Deprecation is the old release's notice for Gone, and the new one's for
	// NowDeprecated. It is empty where the notice gives no reason.
	Deprecation string

	// Stated says that only the docstrings show the change.
	Stated bool
	// Standing says that a deprecation is no news: the old release has it too.
	Standing bool
	// Replaces says that, by the docs, another value for this input replaces the resource.
	Replaces bool

	// Suggested is what the deprecation notice says to use, in Python's spelling,
	// if the new release has it. It is advice, and no evidence of a rename.
	Suggested string
	// Successor replaces something that is Gone. It is nil without evidence for one.
	Successor *Successor
	// NameReused says that the name of a class that is Gone now stands for another class.
	NameReused bool
	// IsNewMember says that a member that is NowRequired did not exist in the old release.
	IsNewMember bool
	// Also lists the symbols that went away with this one. For Unresolved it
	// lists the further files that need the missing name.
	Also []string

	// Origin is where the releases' own code shows the change.
	Origin Origin
	// Places are where a program can meet the change.
	Places []Place
}

// ChangeKind says what happened.
type ChangeKind uint8

// The kinds of change.
const (
	// Introduced is something that only the new release has.
	Introduced ChangeKind = iota
	// Gone is something that only the old release has.
	Gone
	NowRequired
	// EchoNowRequired is NowRequired on a type that only echoes a lookup's result.
	EchoNowRequired
	// Retyped is any incompatible type, a list that became one value included.
	Retyped
	// NowMethod is an attribute that became a method, and NowAttribute the reverse.
	NowMethod
	NowAttribute
	// Retokened is a resource whose type token went from OldValue to NewValue with no alias.
	Retokened
	// WireNameChanged is a key that keeps its Python name, while the provider's
	// name for it went from OldValue to NewValue.
	WireNameChanged
	NowKeywordOnly
	NowPositionalOnly
	// Shifted is a function whose parameters in Names are at other positions.
	Shifted
	// DefaultChanged, ConstantChanged and ValueChanged have Python source as
	// OldValue and NewValue, which is empty for None. A constant is sent
	// whatever the program gives; ValueChanged is about an enum member.
	DefaultChanged
	ConstantChanged
	ValueChanged
	SecretDropped
	// AliasDropped is a resource that no longer answers to the tokens in Names.
	AliasDropped
	// ReplacementAdded is a property that now replaces its resource. NewValue is
	// the path, such as "rules[*].port", unless the symbol says it all.
	ReplacementAdded
	NowOptional
	NowDeprecated
	// ValueNoLongerValid is an input whose docs no longer list the literals in Names.
	ValueNoLongerValid
	// APIVersionChanged is a resource that now uses the cloud's API in version NewValue, not OldValue.
	APIVersionChanged
	// Unparsable is a file with a syntax error. NewValue is the parser's complaint.
	Unparsable
	// Unresolved is a file that needs NewValue from its own release, which lacks it.
	Unresolved
	// GetFails is a resource's get that now always raises, because the constructor
	// demands the inputs in Names or, with none, refuses what get passes it.
	GetFails
	// CoreLacks is a module, name or parameter that the core does not have, and that
	// importing the provider whose root package is NewValue needs. Its Symbol starts with "pulumi.".
	// OldValue is the range of the core that the provider requires, if the pinned core is outside it.
	CoreLacks
	// CoreRefusesCall is like CoreLacks, for a call that leaves out the parameter in
	// Names or, with none, has too many positional arguments.
	CoreRefusesCall
	// Uninstalled is the root package of a provider that the proposal removes.
	Uninstalled
)

// kindNames go into the IDs of findings, which users store: never respell one.
var kindNames = [...]string{
	Introduced: "introduced", Gone: "gone", NowRequired: "now-required", EchoNowRequired: "echo-now-required",
	Retyped: "retyped", NowMethod: "now-method", NowAttribute: "now-attribute", Retokened: "retokened",
	WireNameChanged: "wire-name-changed", NowKeywordOnly: "now-keyword-only", NowPositionalOnly: "now-positional-only",
	Shifted: "shifted", DefaultChanged: "default-changed", ConstantChanged: "constant-changed",
	ValueChanged: "value-changed", SecretDropped: "secret-dropped", AliasDropped: "alias-dropped",
	ReplacementAdded: "replacement-added", NowOptional: "now-optional", NowDeprecated: "now-deprecated",
	ValueNoLongerValid: "value-no-longer-valid", APIVersionChanged: "api-version-changed",
	Unparsable: "unparsable", Unresolved: "unresolved", GetFails: "get-fails",
	CoreLacks: "core-lacks", CoreRefusesCall: "core-refuses-call", Uninstalled: "uninstalled",
}

// IsOfEnvironment reports whether a kind comes from what else is installed, and not from a release's own API.
func (k ChangeKind) IsOfEnvironment() bool {
	return k == CoreLacks || k == CoreRefusesCall || k == Uninstalled
}

func (k ChangeKind) String() string { return kindNames[k] }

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

// Sides is a set of the roles that a member has.
type Sides uint8

// The sides of a member.
const (
	Input Sides = 1 << iota
	Output
	// State is a keyword of a resource's get.
	State
)

// Flip says whether a type became a list, or ceased to be one.
type Flip struct {
	NowList, NowSingle bool
	// SameItem says that the one value is of the kind of the list's items, as in
	// str and list[str], so that a program has only to add or drop the brackets.
	SameItem bool
}

// Successor is what a program should write in place of something that is Gone.
type Successor struct {
	// Symbol is spelled as a user writes it. For a member it is the bare name,
	// as in "domain"; otherwise it is like Change.Symbol, as in "s3.BucketAcl".
	Symbol string
	// Definition is where the new release defines the successor or, for a
	// member, its owner. It has no Name for a module.
	Definition pytype.Ref
	// Type is a member's type, and nil for anything else.
	Type     *pytype.Type
	Evidence Evidence
	// IsOpposite says that it is a flag which means the reverse of the old one.
	IsOpposite bool
}

// IsGuess reports whether the successor may well be something else.
func (s *Successor) IsGuess() bool {
	return s.Evidence == RelatedName || s.Evidence == SameFields || s.Evidence == OnlyRequired
}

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
	// Noted is what the old release's deprecation notice says to use.
	Noted
	// SameWords is the only new member whose name has the old one's words, in any order.
	SameWords
	// SameFields is the only new member whose class has most of the fields of the old one's.
	SameFields
	// OnlyRequired is the only new required input of its type, where the old one was the only such to go.
	OnlyRequired
)
