package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// match runs a match statement. It treats a case that is decided as runDecided treats a branch.
func (in *Interpreter) match(s *syntax.Match) exit {
	subject := in.eval(s.Subject)
	var outcomes []outcome
	for _, c := range s.Cases {
		answer := in.matches(c.Pattern, subject)
		if answer == value.False && in.frame.called != nil {
			in.frame.called.hasSkippedBranch = true
			continue
		}
		outcomes = append(outcomes, in.attemptUndecided(answer == value.False, func() exit {
			if pattern, ok := c.Pattern.(*syntax.MatchClass); ok {
				in.narrowByClass(s.Subject, in.annotations.read(pattern.Class, in.scope), true)
			}
			in.capture(c.Pattern, subject)
			in.evalOr(c.Guard, value.None)
			return in.block(c.Body)
		}))
		if answer == value.True && c.Guard == nil && in.frame.called != nil {
			in.frame.called.hasSkippedBranch = true
			return in.merge(outcomes...)
		}
	}
	noCaseMatches := outcome{}
	return in.merge(append(outcomes, noCaseMatches)...)
}

func (in *Interpreter) matches(pattern syntax.Pattern, subject value.Value) value.Value {
	switch pattern := pattern.(type) {
	case *syntax.MatchValue:
		return equal(subject, in.eval(pattern.Value))
	case *syntax.MatchClass:
		hasParts := len(pattern.Patterns)+len(pattern.Keywords) > 0
		if answer := isInstance(subject, in.eval(pattern.Class)); answer == value.False || !hasParts {
			return answer
		}
	case *syntax.MatchAs:
		if pattern.Pattern == nil {
			return value.True
		}
		return in.matches(pattern.Pattern, subject)
	case *syntax.MatchOr:
		answers := make([]value.Value, len(pattern.Patterns))
		for i, alternative := range pattern.Patterns {
			answers[i] = in.matches(alternative, subject)
		}
		if slices.Contains(answers, value.Value(value.True)) {
			return value.True
		}
		return value.Unanimous(answers, truth)
	}
	return value.Unknown
}

// capture binds the names in a pattern. Only "case name" and "Class() as name" are followed.
func (in *Interpreter) capture(pattern syntax.Pattern, subject value.Value) {
	for captured := range bind.Expression(pattern) {
		v := value.Value(value.Unknown)
		if as, ok := captured.Node.(*syntax.MatchAs); ok {
			if as == pattern && as.Pattern == nil {
				v = subject
			} else if class, ok := as.Pattern.(*syntax.MatchClass); ok {
				v = in.annotations.instanceOf(in.annotations.read(class.Class, in.scope))
			}
		}
		in.bind(captured.Name, v)
	}
}
