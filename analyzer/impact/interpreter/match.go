package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

func (in *interpreter) match(s *syntax.Match) exit {
	subject := in.eval(s.Subject)
	var outcomes []outcome
	for _, c := range s.Cases {
		answer := in.matches(c.Pattern, subject)
		if answer == no && in.frame.called != nil {
			in.frame.called.pruned = true
			continue
		}
		outcomes = append(outcomes, in.branch(answer == no, func() exit {
			if pattern, ok := c.Pattern.(*syntax.MatchClass); ok {
				in.narrowTo(s.Subject, in.hint(pattern.Class, in.scope), true)
			}
			in.capture(c.Pattern, subject)
			in.evalOr(c.Guard, none)
			return in.block(c.Body)
		}))
		if answer == yes && c.Guard == nil && in.frame.called != nil {
			in.frame.called.pruned = true
			return in.merge(outcomes...)
		}
	}
	return in.merge(append(outcomes, outcome{})...)
}

func (in *interpreter) matches(pattern syntax.Pattern, subject value) value {
	switch pattern := pattern.(type) {
	case *syntax.MatchValue:
		return equal(subject, in.eval(pattern.Value))
	case *syntax.MatchClass:
		if answer := in.isInstance(subject, in.eval(pattern.Class)); answer == no || len(pattern.Patterns)+len(pattern.Keywords) == 0 {
			return answer
		}
	case *syntax.MatchAs:
		if pattern.Pattern == nil {
			return yes
		}
		return in.matches(pattern.Pattern, subject)
	case *syntax.MatchOr:
		answers := make([]value, len(pattern.Patterns))
		for i, alternative := range pattern.Patterns {
			answers[i] = in.matches(alternative, subject)
		}
		if slices.Contains(answers, value(yes)) {
			return yes
		}
		return unanimous(answers, truth)
	}
	return unknown
}

// capture binds the names in a pattern. Only one for the whole subject is followed.
func (in *interpreter) capture(pattern syntax.Pattern, subject value) {
	syntax.Inspect(pattern, func(node syntax.Node) bool {
		name, v := "", value(unknown)
		switch node := node.(type) {
		case *syntax.MatchAs:
			name = node.Name
			if node == pattern && node.Pattern == nil {
				v = subject
			} else if kind, ok := node.Pattern.(*syntax.MatchClass); ok {
				v = in.instanceOf(in.hint(kind.Class, in.scope))
			}
		case *syntax.MatchStar:
			name = node.Name
		case *syntax.MatchMapping:
			name = node.Rest
		}
		if name != "" {
			in.bind(name, v)
		}
		return true
	})
}
