package judge

import (
	"context"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Releases are the two sides of an upgrade, and the findings between them. Old
// may be New, to learn what one release rejects.
type Releases struct {
	Old, New *sdk.API
	Causes   *blame.Index
	// AllDeprecations also lists the uses of what the old release had deprecated already.
	AllDeprecations bool
}

// Result is what a run found.
type Result struct {
	Uses         []Use
	Declarations []Declaration
	Imports      []Import
	// Overran says of some files why they could not be followed in full.
	Overran map[*program.File]string
	// Notices says of some files that a limit dropped a value which a finding may concern.
	Notices map[*program.File]string
}

// Use is a range of the program that a finding touches, or that the new release
// rejects. It has a Cause, a Rejection or both, or else a Deprecation.
type Use struct {
	Cause     *blame.Cause
	Rejection *Rejection
	// Deprecation is one that no finding covers, under Releases.AllDeprecations.
	Deprecation *report.Change

	File   *program.File
	Span   syntax.Span
	Syntax report.Syntax
	// Calls are all the calls into the SDK that receive what is written here.
	Calls []Call
	// IsLookedUp says that the program also reads this key or keyword by its name,
	// as in shape["size"], so that it cannot be respelled here alone.
	IsLookedUp bool

	Effect        report.Effect
	What, Outcome string
	// Shifted marks a positional argument that binds to another parameter, and still runs.
	Shifted bool
}

// Rejection is why the new release does not accept a use.
type Rejection struct {
	// Symbol is spelled as in a finding, such as "s3.Bucket.acll".
	Symbol string
	Reason report.Rejection
	// ByOldToo says that the old release rejects it for the same reason.
	ByOldToo bool
}

// Call is a call that a use reaches. One span can be listed twice, as
// cls(size=1) is when cls may be either of two classes.
type Call struct {
	File *program.File
	Span syntax.Span
	// Callee is spelled as in a finding, such as "s3.Bucket".
	Callee string
	// Affected says that the use's cause or rejection concerns this call.
	Affected bool
}

// Declaration is a call by which the program uses one of the provider's resources or functions.
type Declaration struct {
	File *program.File
	Span syntax.Span
	Kind DeclarationKind
	// Symbol is spelled as a finding's Group, such as "s3.Bucket" or "s3.get_bucket".
	Symbol string
	// Token is the provider's name for it, such as "aws:s3/bucket:Bucket".
	Token string
}

// DeclarationKind says what a declaration does.
type DeclarationKind uint8

// The kinds of declaration.
const (
	// Resource is a call of a resource's constructor.
	Resource DeclarationKind = iota + 1
	// ExistingResource is a call of a resource's get.
	ExistingResource
	// Function is a call of a function that asks the provider.
	Function
)

// judge is one run's [interpreter.SDK].
type judge struct {
	old, new *release
	causes   *blame.Index
	heap     *value.Heap
	*log

	symbols    map[memberOf]*symbol
	recipients map[[2]*sdk.Class]*recipient
	passages   passages
	unseen     unseenInputs
	imports    imports
	// deprecations is nil unless all of them are asked for.
	deprecations map[deprecated]*report.Change
}

func newJudge(graph *program.Graph, releases Releases) *judge {
	j := &judge{
		old: newRelease(releases.Old), new: newRelease(releases.New), causes: releases.Causes,
		symbols: map[memberOf]*symbol{}, recipients: map[[2]*sdk.Class]*recipient{},
		imports: imports{seen: map[Import]bool{}},
	}
	if releases.AllDeprecations {
		j.deprecations = map[deprecated]*report.Change{}
	}
	in := interpreter.New(graph, j)
	j.heap = in.Heap()
	j.log = newLog(in)
	j.unseen = unseenInputs{in: in, types: map[typePair]bool{}, recipients: map[sdk.Ref]bool{}}
	j.passages = passages{fuel: &j.heap.Fuel, lastJudged: map[passage]value.Time{}}
	return j
}

// inBothReleases does a lookup in each release at once, since either may have modules to read.
func (j *judge) inBothReleases(inOld, inNew func()) {
	err := parallel.All(context.Background(), func() error { inOld(); return nil }, func() error { inNew(); return nil })
	if err != nil {
		panic(err) // only a panic makes one, and the run must not go on without its answer
	}
}

func (j *judge) Owns(top string) bool { return j.old.Owns(top) || j.new.Owns(top) }
