// Package document reads TOML, JSON and YAML into one kind of tree, in which
// every value knows its line.
package document

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

const (
	maxDepth = 100
	// maxSeparators bounds the number of values before any is allocated. A lock
	// reaches it at about 30 MB.
	maxSeparators = 2_000_000
	// indexFrom is the size from which a table is worth a map of its keys.
	indexFrom = 16
)

// Kind is the type of a value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	String
	// Scalar is a number, a boolean or a date.
	Scalar
	List
	Table
)

// Value is part of a document. Its methods treat nil as an absent value.
type Value struct {
	Kind Kind
	// Line is where the value starts or, in a table, where its key does.
	Line int
	// Key is set in the members of a table.
	Key     string
	text    string
	members []*Value
	byKey   map[string]*Value
}

// Error is a mistake at a line, or in the whole file if Line is 0.
type Error struct {
	Line int
	// Message never quotes the file, which may hold secrets.
	Message string
	// Detail is the parser's own account, which may.
	Detail string
}

func (e *Error) Error() string { return e.Message }

// Get follows keys down through tables.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		if !v.Is(Table) {
			return nil
		}
		if v.byKey != nil {
			v = v.byKey[key]
		} else if at := slices.IndexFunc(v.members, func(m *Value) bool { return m.Key == key }); at >= 0 {
			v = v.members[at]
		} else {
			return nil
		}
	}
	return v
}

// Is reports whether the value is present and of a kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// Text returns a string, or a scalar as it was written.
func (v *Value) Text() string {
	if v == nil {
		return ""
	}
	return v.text
}

// IsTrue reports whether the value is the boolean true.
func (v *Value) IsTrue() bool { return v.Is(Scalar) && strings.EqualFold(v.text, "true") }

// Members returns a table's values, in order.
func (v *Value) Members() []*Value {
	if !v.Is(Table) {
		return nil
	}
	return v.members
}

// Items returns a list's items. Any other value counts as a list of itself.
func (v *Value) Items() []*Value {
	switch {
	case v == nil || v.Kind == Null:
		return nil
	case v.Kind == List:
		return v.members
	}
	return []*Value{v}
}

// set adds a member to a table.
func (v *Value) set(key string, line int, member *Value) error {
	if v.Get(key) != nil {
		return &Error{Line: line, Message: "a key is given twice", Detail: fmt.Sprintf("%q", key)}
	}
	member.Key, member.Line = key, line
	v.members = append(v.members, member)
	if v.byKey != nil {
		v.byKey[key] = member
	} else if len(v.members) == indexFrom {
		v.byKey = map[string]*Value{}
		for _, member := range v.members {
			v.byKey[member.Key] = member
		}
	}
	return nil
}

// Decode turns a file with a byte order mark into UTF-8, and leaves any other as it is.
func Decode(data []byte) []byte {
	decoder := unicode.BOMOverride(encoding.Nop.NewDecoder())
	if bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")) || bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")) {
		decoder = utf32.UTF32(utf32.BigEndian, utf32.ExpectBOM).NewDecoder() // pip reads it; BOMOverride does not
	}
	text, _, _ := transform.Bytes(decoder, data) // these decoders replace what they cannot read
	return text
}

func checkSize(text []byte) error {
	separators := 0
	for _, separator := range []byte(",.=[{\n") {
		separators += bytes.Count(text, []byte{separator})
	}
	if separators > maxSeparators {
		return &Error{Message: "it holds too many values"}
	}
	return nil
}

func tooDeep(line int) error {
	return &Error{Line: line, Message: fmt.Sprintf("it nests more than %d levels deep", maxDepth)}
}

// lineCounter finds the lines of offsets, in linear time if they mostly rise.
type lineCounter struct {
	text           []byte
	offset, breaks int
}

func (c *lineCounter) at(offset int) int {
	offset = min(offset, len(c.text))
	if offset >= c.offset {
		c.breaks += bytes.Count(c.text[c.offset:offset], []byte{'\n'})
	} else {
		c.breaks -= bytes.Count(c.text[offset:c.offset], []byte{'\n'})
	}
	c.offset = offset
	return c.breaks + 1
}
