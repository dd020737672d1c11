package value

import (
	"strconv"
	"strings"
)

// Text is a known string.
type Text struct {
	Value string
	// At is where it is written, which is what to blame if it becomes a key.
	// It is zero for a named constant, which is blamed where it is used.
	At Location
	// takenKey is set when the string came out of a dict as one of its keys.
	takenKey *takenKey
}

// takenKey is what has happened to a key since it came out of its dict. It
// tells a copy from a filter that may leave the key out:
//
//	{k: v for k, v in inputs.items()}
//	{k: v for k, v in inputs.items() if is_supported(k)}
type takenKey struct {
	takenAt Time
	doubted bool
	// isTested says that the program asked something of it that could not be answered.
	isTested bool
}

// numberMark starts the name of a dict's slot whose key is a whole number.
const numberMark = "\x00"

// IsTextKey reports whether the name of a dict's slot stands for a string.
func IsTextKey(name string) bool { return !strings.HasPrefix(name, numberMark) }

// AsKey returns the name under which a dict holds a key, if that is known.
func AsKey(key Value) (*Text, bool) {
	if n, ok := key.(Integer); ok {
		return &Text{Value: numberMark + strconv.Itoa(int(n))}, true
	}
	name, isKnown := key.(*Text)
	return name, isKnown
}

// takeKey is the reverse of AsKey.
func (h *Heap) takeKey(name string, e *Entry) Value {
	if digits, isNumber := strings.CutPrefix(name, numberMark); isNumber {
		if n, err := strconv.Atoi(digits); err == nil {
			return Integer(n)
		}
	}
	return &Text{name, e.At, &takenKey{takenAt: h.Now(), doubted: e.Doubted}}
}

// mayBeFilteredOut reports whether a key that is being copied depends on a
// condition about itself, or was in doubt before.
func (h *Heap) mayBeFilteredOut(key *takenKey) bool {
	if key == nil {
		return false
	}
	isInLaterBranch := max(h.TestedAt, h.branchedAt) > key.takenAt
	return key.doubted || (key.isTested && isInLaterBranch)
}

// CallMethod calls a method of the string.
func (t *Text) CallMethod(name string, c *Call) Value {
	if affix, ok := c.Arg(0).(*Text); ok && len(c.Args) == 1 {
		switch name {
		case "startswith":
			return Bool(strings.HasPrefix(t.Value, affix.Value))
		case "endswith":
			return Bool(strings.HasSuffix(t.Value, affix.Value))
		}
	}
	return Unmodelled(append(c.Values(), t)...)
}
