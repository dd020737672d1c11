package syntax

// Pattern is the pattern of a case.
type Pattern interface {
	Node
	pattern()
}

type (
	// MatchValue is a literal or a dotted name. None, True and False are among the literals.
	MatchValue struct {
		Span
		Value Expr
	}

	// MatchSequence is [a, b] or a, b.
	MatchSequence struct {
		Span
		Patterns []Pattern
	}

	// MatchMapping is {key: pattern, **Rest}.
	MatchMapping struct {
		Span
		Keys     []Expr
		Patterns []Pattern
		Rest     string // may be empty
	}

	// MatchClass is Class(pattern, name=pattern).
	MatchClass struct {
		Span
		Class    Expr
		Patterns []Pattern
		Keywords []*MatchKeyword
	}

	// MatchStar is *Name in a sequence. Name is empty for *_.
	MatchStar struct {
		Span
		Name string
	}

	// MatchAs is Pattern as Name, a bare Name (Pattern is nil) or _ (Name is empty too).
	MatchAs struct {
		Span
		Pattern Pattern
		Name    string
	}

	// MatchOr is a | b.
	MatchOr struct {
		Span
		Patterns []Pattern
	}
)

// MatchKeyword is Name=Pattern in a class pattern. It starts where Name does.
type MatchKeyword struct {
	Span
	Name    string
	Pattern Pattern
}

func (*MatchValue) pattern()    {}
func (*MatchSequence) pattern() {}
func (*MatchMapping) pattern()  {}
func (*MatchClass) pattern()    {}
func (*MatchStar) pattern()     {}
func (*MatchAs) pattern()       {}
func (*MatchOr) pattern()       {}
