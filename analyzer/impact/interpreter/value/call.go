package value

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Call holds the arguments of a call.
type Call struct {
	// Node is nil for a call that Python makes by itself, such as that of a property.
	Node syntax.Node
	At   Location
	Args []Argument
	// MoreArgs says that Args is followed by an unknown number of the values in Spread.
	MoreArgs bool
	Spread   []Value
	// Keywords may be nil until the call is made.
	Keywords *Dict
}

// Argument is a value given by position.
type Argument struct {
	Value Value
	At    Location
}

// Method is a method that is bound to its receiver and is not the repository's:
// that of a string, a dict, a list, an Output, or a value of the SDK.
type Method struct {
	Receiver Value
	Name     string
}

// Arg returns a positional argument, or Unknown.
func (c *Call) Arg(i int) Value { return c.ArgOr(i, Unknown) }

// ArgOr returns a positional argument, or else missing.
func (c *Call) ArgOr(i int, missing Value) Value {
	if i < len(c.Args) {
		return c.Args[i].Value
	}
	return missing
}

// ArgAt returns where a positional argument is written, or else the call.
func (c *Call) ArgAt(i int) Location {
	if i < len(c.Args) {
		return c.Args[i].At
	}
	return c.At
}

// KeyAt is ArgAt for an argument that names a key or an attribute, as in d.get("size").
func (c *Call) KeyAt(i int) Location {
	at := c.ArgAt(i)
	if text, ok := c.Arg(i).(*Text); ok && text.At.File == at.File && text.At.Span == at.Span {
		return text.At
	}
	return at
}

// Values lists the known positional arguments.
func (c *Call) Values() []Value {
	values := make([]Value, len(c.Args))
	for i, a := range c.Args {
		values[i] = a.Value
	}
	return values
}

// With returns a call from the same place, of just these arguments.
func (c *Call) With(values ...Value) *Call {
	derived := &Call{Node: c.Node, At: c.At}
	for _, v := range values {
		derived.Args = append(derived.Args, Argument{v, c.At})
	}
	return derived
}

// WithoutReceiver turns Class.method(self, ...) into the call that the method sees.
func (c *Call) WithoutReceiver() *Call {
	rest := *c
	rest.Args = c.Args[min(1, len(c.Args)):]
	return &rest
}

// Positional returns a call's positional arguments as a list.
func (h *Heap) Positional(c *Call) *List {
	return h.NewList(slices.Concat(c.Values(), c.Spread), !c.MoreArgs)
}

// Arguments lists every value in a call.
func (h *Heap) Arguments(c *Call) []Value {
	return slices.Concat(c.Values(), c.Spread, h.Values(c.Keywords))
}
