package interpreter

import (
	"strconv"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// maxText bounds a computed string, which a loop could otherwise double without end.
const maxText = 256

// text is a known string.
type text struct {
	value string
	// at is where it is written, which is what to blame if it becomes a key.
	at site
	// key is set when the string came out of a dict as one of its keys.
	key *takenKey
}

// takenKey is what has happened to a key since it came out of its dict.
type takenKey struct {
	takenAt tick
	doubted bool
	// tested says that the program asked something of it that could not be answered.
	tested bool
}

// numberMark starts the name of a dict's slot whose key is a whole number.
const numberMark = "\x00"

// asKey returns the name under which a dict holds a key, if that is known.
func asKey(key value) (*text, bool) {
	if n, ok := key.(integer); ok {
		return &text{value: numberMark + strconv.Itoa(int(n))}, true
	}
	name, known := key.(*text)
	return name, known
}

// takeKey is the reverse of asKey.
func (in *interpreter) takeKey(name string, e *entry) value {
	if digits, isNumber := strings.CutPrefix(name, numberMark); isNumber {
		if n, err := strconv.Atoi(digits); err == nil {
			return integer(n)
		}
	}
	return &text{name, e.at, &takenKey{takenAt: in.now(), doubted: e.doubted}}
}

// mayBeFilteredOut reports whether a key that is being copied depends on a
// condition about itself, or was in doubt before.
func (in *interpreter) mayBeFilteredOut(key *takenKey) bool {
	return key != nil && (key.doubted || key.tested && max(in.testedAt, in.forkedAt) > key.takenAt)
}

// evalAssigned evaluates the right side of an assignment. A string with a name
// of its own has no place: it is blamed where that name is used as a key.
func (in *interpreter) evalAssigned(e syntax.Expr) value {
	if literal, ok := e.(*syntax.Str); ok {
		return &text{value: literal.Value()}
	}
	return in.eval(e)
}

// format evaluates an f-string. Programs name their resources this way, and look them up again.
func (in *interpreter) format(e *syntax.JoinedStr) value {
	formatted, known := "", !e.Template
	for _, part := range e.Values {
		if field, ok := part.(*syntax.FormattedValue); ok && field.Spec == nil && field.Conversion == 0 {
			part = field.Value
		}
		piece, ok := in.eval(part).(*text)
		if known = known && ok && len(formatted)+len(piece.value) <= maxText; known {
			formatted += piece.value
		}
	}
	if !known {
		return someText
	}
	return &text{value: formatted, at: in.at(e.Start)}
}

func callTextMethod(t *text, name string, c *call) value {
	if affix, ok := c.arg(0).(*text); ok && len(c.args) == 1 {
		switch name {
		case "startswith":
			return boolean(strings.HasPrefix(t.value, affix.value))
		case "endswith":
			return boolean(strings.HasSuffix(t.value, affix.value))
		}
	}
	return vagueResult(append(c.values(), t)...)
}
