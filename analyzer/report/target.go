package report

// Target is one place in an SDK where a finding shows. A finding has one for
// each twin: the resource's keyword, its Args class, its ArgsDict, its state,
// the output of the same name, and so on.
type Target struct {
	// Module and Name say where the owner is defined in the old release, such
	// as "pulumi_aws.s3.bucket" and "Bucket". A method's Name is "Class.method".
	// A module has no Name.
	Module string
	Name   string
	// Member is a parameter, key, attribute, enum member or config key by its
	// Python name. It is empty when the owner itself changed.
	Member string
	Access Access
	Change Change
}

// Access is the way in which a program touches a target.
type Access uint8

// The ways to touch a target.
const (
	// Named is an import or a mention of a module, class, function or variable.
	Named Access = iota
	// Passed is an argument of the owner, or a key of the dict that stands for it.
	Passed
	// PassedAsState is a keyword of a resource's get.
	PassedAsState
	// Read is an attribute or key of an instance, an enum member or a config key.
	Read
)

// Change is what happened to a target.
type Change uint8

// The changes that can touch a program.
const (
	Gone Change = iota
	NowRequired
	// Retyped covers every incompatible type, list and object flips included.
	Retyped
	// Shifted means that the owner's positional parameters moved.
	Shifted
	DefaultChanged
	ValueChanged
	NowOptional
	NowDeprecated
	// Retokened means that a resource's type token changed with no alias.
	Retokened
)
