package syntax

import (
	"fmt"
	"maps"
	"math/cmplx"
	"strconv"
	"strings"
)

// checkCases refuses the patterns that parse but that CPython will not compile.
func checkCases(cases []*MatchCase) {
	for i, c := range cases {
		captures{}.check(c.Pattern, c.Guard != nil || i == len(cases)-1)
	}
}

// captures is the set of names that a pattern binds.
type captures map[string]bool

func (c captures) add(at Pos, name string) {
	if name == "" {
		return
	}
	if c[name] {
		fail(at, "a pattern assigns to %s twice", quoted(name))
	}
	c[name] = true
}

func (c captures) check(pattern Pattern, mayMatchAll bool) {
	switch n := pattern.(type) {
	case *MatchAs:
		if n.Pattern != nil {
			c.check(n.Pattern, mayMatchAll)
		} else if !mayMatchAll {
			fail(n.Start, "this pattern matches everything, so the patterns after it are unreachable")
		}
		c.add(n.Start, n.Name)
	case *MatchStar:
		c.add(n.Start, n.Name)
	case *MatchOr:
		c.checkAlternatives(n, mayMatchAll)
	case *MatchSequence:
		c.checkAll(n.Patterns)
	case *MatchMapping:
		refuseRepeats(n.Keys, "key", keyIdentity)
		c.checkAll(n.Patterns)
		c.add(n.Start, n.Rest)
	case *MatchClass:
		c.checkAll(n.Patterns)
		for _, keyword := range n.Keywords {
			c.check(keyword.Pattern, true)
		}
	}
}

func (c captures) checkAll(patterns []Pattern) {
	hasStar := false
	for _, pattern := range patterns {
		if _, star := pattern.(*MatchStar); star {
			if hasStar {
				fail(pattern.Pos(), "a sequence pattern can have only one starred name")
			}
			hasStar = true
		}
		c.check(pattern, true)
	}
}

func (c captures) checkAlternatives(or *MatchOr, mayMatchAll bool) {
	var first captures
	for i, alternative := range or.Patterns {
		bound := captures{}
		bound.check(alternative, mayMatchAll && i == len(or.Patterns)-1)
		if i == 0 {
			first = bound
		} else if !maps.Equal(first, bound) {
			fail(or.Start, "alternative patterns bind different names")
		}
	}
	for name := range first {
		c.add(or.Start, name)
	}
}

// keyIdentity spells equal keys of a mapping pattern alike. It returns "" for a
// dotted name, whose value is not known, and for a huge number.
func keyIdentity(key Expr) string {
	switch key := key.(type) {
	case *Attribute:
		return ""
	case *Str:
		return "'" + key.Value() + "'"
	case *Bytes:
		return "b'" + key.Value() + "'"
	case *Constant:
		return [...]string{None: "None", True: "1", False: "0"}[key.Kind]
	}
	// Past this size, different integers may round to one float.
	const exact = 1 << 53
	value := numberOf(key)
	switch {
	case !(cmplx.Abs(value) < exact):
		return ""
	case imag(value) == 0:
		return fmt.Sprint(real(value) + 0) // adding 0 turns -0 into 0
	}
	return fmt.Sprint(value + 0)
}

// numberOf evaluates a signed or complex number, and gives NaN for a huge one.
func numberOf(expr Expr) complex128 {
	switch expr := expr.(type) {
	case *UnaryOp:
		return signOf(expr.Op) * numberOf(expr.Operand)
	case *BinOp:
		return numberOf(expr.Left) + signOf(expr.Op)*numberOf(expr.Right)
	case *Num:
		text := strings.ReplaceAll(strings.ToLower(expr.Text), "_", "")
		if n, err := strconv.ParseInt(text, 0, 64); err == nil {
			return complex(float64(n), 0)
		}
		if n, err := strconv.ParseComplex(strings.Replace(text, "j", "i", 1), 128); err == nil {
			return n
		}
	}
	return cmplx.NaN()
}

func signOf(op Operator) complex128 {
	if op == Sub || op == USub {
		return -1
	}
	return 1
}
