package flow

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python"
)

func (in *interpreter) match(s *python.Match) exit {
	subject := in.eval(s.Subject)
	var outcomes []outcome
	for _, c := range s.Cases {
		answer := in.matches(c.Pattern, subject)
		if answer == no && in.frame.called != nil {
			in.frame.called.pruned = true
			continue
		}
		outcomes = append(outcomes, in.branch(answer == no, func() exit {
			if pattern, ok := c.Pattern.(*python.MatchClass); ok {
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

func (in *interpreter) matches(pattern python.Pattern, subject value) value {
	switch pattern := pattern.(type) {
	case *python.MatchValue:
		return equal(subject, in.eval(pattern.Value))
	case *python.MatchClass:
		if answer := in.isInstance(subject, in.eval(pattern.Class)); answer == no || len(pattern.Patterns)+len(pattern.Keywords) == 0 {
			return answer
		}
	case *python.MatchAs:
		if pattern.Pattern == nil {
			return yes
		}
		return in.matches(pattern.Pattern, subject)
	case *python.MatchOr:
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
func (in *interpreter) capture(pattern python.Pattern, subject value) {
	python.Inspect(pattern, func(node python.Node) bool {
		name, v := "", value(unknown)
		switch node := node.(type) {
		case *python.MatchAs:
			name = node.Name
			if node == pattern && node.Pattern == nil {
				v = subject
			} else if kind, ok := node.Pattern.(*python.MatchClass); ok {
				v = in.instanceOf(in.hint(kind.Class, in.scope))
			}
		case *python.MatchStar:
			name = node.Name
		case *python.MatchMapping:
			name = node.Rest
		}
		if name != "" {
			in.bind(name, v)
		}
		return true
	})
}
