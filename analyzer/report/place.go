package report

import "github.com/wheelwatch/wheelwatch/analyzer/python/pytype"

// Place is one spot in the old release where a program can meet a change. A
// change has one for each twin: the resource's keyword, its Args class, its
// ArgsDict, its state, the output of the same name, and so on.
//
//	What changed           Owner                       Member  Access
//	module                 it, and each module below           Named
//	class, function        it, its twins, and each             Named
//	                       package that re-exported it
//	method                 "Class.method"                      Named
//	input, parameter       resource, Args, ArgsDict,   yes     Passed
//	                       function or "Class.method"
//	state                  resource                    yes     PassedAsState
//	output, enum member    class                       yes     Read
//	return type            function                            Read
//	alias, secret, state   resource                    maybe   Declared
//	config key             the config module           yes     Read
//
// A removed field of an Args class is both Passed and Read. An inherited member
// has places on the class that defines it and on each public subclass. Where a
// property's class was swapped for another, the places are on the old class,
// which may itself live on unchanged.
type Place struct {
	// Owner is where the old release defines the class or function, such as
	// {"pulumi_aws.s3.bucket", "Bucket"}. A module has no Name.
	Owner pytype.Ref
	// Member is a parameter, key, attribute, enum member or config key by its
	// Python name. It is empty when the owner itself changed.
	Member string
	Access Access
	// Kind is what a program meets here: the change's Kind.AtPlace(), except
	// where one change does two things. A renamed parameter is Gone at its old
	// name and NowRequired at its new one, and a class that a Retyped property
	// left unused is Gone.
	Kind ChangeKind
}

// Access is the way in which a program touches a place.
type Access uint8

// The ways to touch a place.
const (
	// Named is an import or a mention of a module, class, function or variable.
	Named Access = iota
	// Passed is an argument of the owner, or a key of the dict that stands for it.
	Passed
	// PassedAsState is a keyword of a resource's get.
	PassedAsState
	// Read is an attribute or key of an instance, an enum member or a config key.
	Read
	// Declared is each call that constructs a resource, whatever it passes.
	Declared
)

// AtPlace folds together the kinds that a program cannot tell apart: a dict key
// whose wire name changed is as good as Gone. It reports false for the kinds
// that a program meets, if at all, only by declaring a resource.
func (k ChangeKind) AtPlace() (ChangeKind, bool) {
	switch k {
	case WireNameChanged:
		return Gone, true
	case EchoNowRequired:
		return NowRequired, true
	case NowMethod, NowAttribute:
		return Retyped, true
	case NowKeywordOnly, NowPositionalOnly:
		return Shifted, true
	case ConstantChanged:
		return ValueChanged, true
	case Introduced, SecretDropped, AliasDropped, ReplacementAdded, Unparsable, Unresolved:
		return k, false
	default:
		return k, true
	}
}
