package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Branches are joined when they end, which forgets that a key set under
// "if not batch" never reaches a call under "if batch". So a key keeps the
// premises under which it was set.

// maxPremises bounds how many of the innermost premises are compared.
const maxPremises = 8

// premise is an undecided condition that code runs under.
type premise struct {
	claim
	outer *premise
}

// claim is a condition as it is spelled, without its negations. In
// "stage != 'live'" the subject is "stage" and the object is "'live'".
type claim struct {
	subject, object string
	op              syntax.Operator
	holds           bool
}

// mayExclude reports whether two different claims may be unable to hold together.
func (a claim) mayExclude(b claim) bool {
	if a.op == syntax.Eq && b.op == syntax.Eq && a.object != b.object && (!a.holds || !b.holds) {
		return false
	}
	return a.subject == b.subject
}

// assume adds a premise, until the caller puts the outer one back.
func (in *interpreter) assume(test syntax.Expr, holds bool) {
	for {
		negation, ok := test.(*syntax.UnaryOp)
		if !ok || negation.Op != syntax.Not {
			break
		}
		test, holds = negation.Operand, !holds
	}
	m := in.scope.module
	c := claim{subject: m.spell(test), holds: holds}
	if comparison, ok := test.(*syntax.Compare); ok && len(comparison.Ops) == 1 {
		c = claim{m.spell(comparison.Left), m.spell(comparison.Comparators[0]), comparison.Ops[0], holds}
		if c.op == syntax.NotEq {
			c.op, c.holds = syntax.Eq, !holds
		}
	}
	in.premise = &premise{c, in.premise}
}

func (m *module) spell(e syntax.Expr) string {
	span := e.Extent()
	return m.source[span.Start.Offset:span.End.Offset]
}

func (p *premise) claims() []claim {
	var claims []claim
	for ; p != nil && len(claims) < maxPremises; p = p.outer {
		claims = append(claims, p.claim)
	}
	return claims
}

// mayExclude reports whether two sets of premises say different things of one subject.
func (p *premise) mayExclude(other *premise) bool {
	ours, theirs := p.claims(), other.claims()
	return slices.ContainsFunc(ours, func(a claim) bool {
		return !slices.Contains(theirs, a) && slices.ContainsFunc(theirs, func(b claim) bool {
			return a.mayExclude(b) && !slices.Contains(ours, b)
		})
	})
}
