package report

// Use is a range in the repository that a finding touches. For a keyword, a key,
// an attribute or a name, the range holds that word alone, so that an edit can
// replace it. Two uses on one line are two uses.
type Use struct {
	Path string `json:"path"`
	// Lines and columns count from 1, and columns count characters. EndColumn is
	// that of the first character after the range.
	Line      int `json:"line"`
	Column    int `json:"column,omitempty"`
	EndLine   int `json:"end_line,omitempty"`
	EndColumn int `json:"end_column,omitempty"`

	Effect Effect `json:"effect"`
	// What sketches the use, such as "User(placement_group_grants=…)". It holds
	// names from the SDK and never the repository's values.
	What string `json:"what,omitempty"`
	// Outcome says what will happen, such as "raises TypeError".
	Outcome     string      `json:"outcome,omitempty"`
	Suppression Suppression `json:"suppression,omitempty"`
	// Fix is nil if no edit is known to be right.
	Fix *Fix `json:"fix,omitempty"`

	// The rest is what an edit needs to know, and is not part of the JSON contract.

	Bytes  ByteRange `json:"-"`
	Syntax Syntax    `json:"-"`
	// IsLookedUp says that the program itself also reads this key by its name.
	IsLookedUp bool `json:"-"`
	// Calls are all the calls into the SDK that receive what is written here,
	// whether or not the upgrade breaks them.
	Calls []Call `json:"-"`
	// Place is where the use meets its finding's change. It is zero for a use that no change explains.
	Place Place `json:"-"`
	// Rejection is why the new release does not accept the use, if it certainly
	// does not. Rejected is the symbol in question, spelled as in a finding.
	Rejection Rejection `json:"-"`
	Rejected  string    `json:"-"`
}

// ByteRange is a stretch of a file as it is stored: with its byte order mark,
// its own line ends and its own encoding. End is just past the last byte.
type ByteRange struct{ Start, End int }

// Syntax is the kind of text in a use's range. The examples mark the range with ‹ and ›.
type Syntax string

// The kinds of text that a use can be.
const (
	// KeywordSyntax is the name of a keyword argument: Queue(‹size›=1).
	KeywordSyntax Syntax = "keyword"
	// KeySyntax is a key of a dict or a subscript, with its quotes: {‹"size"›: 1}.
	// It is also a key in a stack's file.
	KeySyntax Syntax = "key"
	// AttributeSyntax is the name after a dot: queue.‹size›.
	AttributeSyntax Syntax = "attribute"
	// NameSyntax is a name that stands alone: ‹Queue›("a").
	NameSyntax Syntax = "name"
	// ImportSyntax is a module or a name in an import, without any "as":
	// from pulumi_demo import ‹Queue› as Q.
	ImportSyntax Syntax = "import"
	// CallSyntax is a whole call, such as one that lacks an input: ‹Queue("a")›.
	CallSyntax Syntax = "call"
	// ValueSyntax is any other expression, such as an argument given by position
	// or a dict that lacks a key: get_queue(‹"a"›).
	ValueSyntax Syntax = "value"
)

// Call is a call into the SDK that a use reaches. A key can be written in one
// place and sent from several, which need not agree about it:
//
//	shape = {"size": 1}   # the use
//	Disk("a", **shape)    # a call that the upgrade breaks
//	Volume("b", **shape)  # a call that still wants "size"
type Call struct {
	Path  string
	Line  int
	Bytes ByteRange
	// Affected says that the use's finding concerns this call.
	Affected bool
}

// IsHit reports whether the upgrade certainly breaks the line, and nobody silenced it.
func (u Use) IsHit() bool {
	return u.Effect.Breaks() && u.Suppression == ""
}

// HasPlace reports whether a change explains the use.
func (u Use) HasPlace() bool { return u.Place != Place{} }

// Effect is what an upgrade does to a use.
type Effect string

// The effects, worst first.
const (
	// Fails means that Python raises.
	Fails Effect = "fails"
	// Silent means that the line runs and means something else.
	Silent Effect = "silent"
	// Possible means that it could not be decided.
	Possible   Effect = "possible"
	Deprecated Effect = "deprecated"
	// AlreadyBroken means that the old release rejected the line for the same
	// reason, and that the proposal left it alone. It fails nothing.
	AlreadyBroken Effect = "already-broken"
)

// Effects lists every effect, worst first.
var Effects = []Effect{Fails, Silent, Possible, Deprecated, AlreadyBroken}

// Breaks reports whether the effect is certain to change the program.
func (e Effect) Breaks() bool { return e == Fails || e == Silent }

// Suppression says where a use's "# wheelwatch: ignore" comment came from.
type Suppression string

// The origins of a suppression.
const (
	SuppressedInBase   Suppression = "in-base"
	SuppressedInChange Suppression = "in-change"
)

// Rejection is the reason why a release does not accept a use, whatever any
// other release does.
type Rejection string

// The reasons for a rejection.
const (
	// NoSuchName is a module, class, function or enum member that does not exist.
	NoSuchName Rejection = "no-such-name"
	// NoSuchInput is a keyword, or a key of an input's dict, that does not exist.
	NoSuchInput  Rejection = "no-such-input"
	MissingInput Rejection = "missing-input"
	NoSuchOutput Rejection = "no-such-output"
	// WrongShape is a list where one value belongs, or the other way round.
	WrongShape Rejection = "wrong-shape"
	// NoSuchValue is a value that no member of an enum has, as in Tier("tin").
	NoSuchValue      Rejection = "no-such-value"
	TooManyArguments Rejection = "too-many-arguments"
	// CannotImport is a module that exists, and raises when it is run.
	CannotImport Rejection = "cannot-import"
	// AlwaysRaises is a function that no arguments satisfy, as some releases' get is.
	AlwaysRaises Rejection = "always-raises"
	// NoSuchSetting is a key in a stack's file that the provider does not have.
	NoSuchSetting Rejection = "no-such-setting"
)
