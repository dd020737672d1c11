package python

import (
	"maps"
	"math/big"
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
// dotted name or a complex number, which it does not compare.
func keyIdentity(key Expr) string {
	switch key := key.(type) {
	case *Str:
		return "'" + key.Value() + "'"
	case *Bytes:
		return "b'" + key.Value() + "'"
	case *Constant:
		return [...]string{None: "None", True: "1", False: "0"}[key.Kind]
	case *Num:
		return realValue(key)
	case *UnaryOp:
		value := keyIdentity(key.Operand)
		if key.Op == USub && value != "" && value != "0" {
			return "-" + value
		}
		return value
	}
	return ""
}

func realValue(num *Num) string {
	text := strings.ReplaceAll(num.Text, "_", "")
	if len(text) > maxIntDigits {
		return text
	}
	if n, ok := new(big.Int).SetString(text, 0); ok && num.Kind == Int {
		return n.String()
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return new(big.Rat).SetFloat64(f).RatString()
	}
	return ""
}
