package cosmetic

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// annotation is expression, but also allows for the generator's respellings of types.
func (m *matcher) annotation(a, b syntax.Expr) bool {
	if a == nil || b == nil {
		return a == b
	}
	return m.sameText(a, b) || m.types(a, b)
}

func (m *matcher) types(a, b syntax.Expr) bool {
	oldCore, oldWrappers := unwrap(a)
	newCore, newWrappers := unwrap(b)
	if oldWrappers != newWrappers {
		if oldWrappers.meaning() != newWrappers.meaning() || !m.old.provides(oldWrappers) || !m.new.provides(newWrappers) {
			return false
		}
		m.typesRespelled = true
	}
	return m.cores(oldCore, newCore)
}

// cores compares two types that are not wrapped.
func (m *matcher) cores(a, b syntax.Expr) bool {
	switch a := a.(type) {
	case *syntax.Subscript:
		if b, ok := b.(*syntax.Subscript); ok && isContainer(a.Value) {
			return m.expression(a.Value, b.Value) && m.types(a.Index, b.Index)
		}
	case *syntax.Tuple:
		b, ok := b.(*syntax.Tuple)
		return ok && slices.EqualFunc(a.Elts, b.Elts, m.types)
	case *syntax.Str:
		// Nothing evaluates the quoted types of a TypedDict.
		if b, ok := b.(*syntax.Str); ok && m.inTypedDict && codegen.AreDictTwins(a.Value(), b.Value()) {
			m.typesRespelled = true
			return m.old.means("TypedDict", "typing.TypedDict") && m.new.means("TypedDict", "typing.TypedDict")
		}
	}
	return m.expression(a, b)
}

func isContainer(expr syntax.Expr) bool {
	name, ok := expr.(*syntax.Name)
	return ok && (name.ID == "Sequence" || name.ID == "Mapping" || name.ID == "Union")
}

func isTypedDict(class *syntax.ClassDef) bool {
	if len(class.Bases) != 1 || len(class.Decorators) > 0 {
		return false
	}
	base, ok := class.Bases[0].(*syntax.Name)
	return ok && base.ID == "TypedDict"
}

// wrappers holds the wrappers around a type, two bits for each, the innermost lowest.
type wrappers uint16

const (
	optional    wrappers = 1 // Optional[T]
	input       wrappers = 2 // pulumi.Input[T]
	notRequired wrappers = 3 // NotRequired[T]

	maxWrappers = 8
)

func unwrap(expr syntax.Expr) (core syntax.Expr, around wrappers) {
	for range maxWrappers {
		subscript, ok := expr.(*syntax.Subscript)
		if !ok {
			break
		}
		wrapper := wrapperOf(subscript.Value)
		if wrapper == 0 || (wrapper == notRequired && around != 0) {
			break
		}
		expr, around = subscript.Index, around<<2|wrapper
	}
	return expr, around
}

func wrapperOf(expr syntax.Expr) wrappers {
	switch expr := expr.(type) {
	case *syntax.Name:
		switch expr.ID {
		case "Optional":
			return optional
		case "NotRequired":
			return notRequired
		}
	case *syntax.Attribute:
		if root, ok := expr.Value.(*syntax.Name); ok && root.ID == "pulumi" && expr.Attr == "Input" {
			return input
		}
	}
	return 0
}

// wrapping is what wrappers say, whatever their order.
type wrapping struct{ optional, input, notRequired bool }

func (w wrappers) wrapping() (has wrapping) {
	for ; w != 0; w >>= 2 {
		has.optional = has.optional || w&3 == optional
		has.input = has.input || w&3 == input
		has.notRequired = has.notRequired || w&3 == notRequired
	}
	return has
}

// meaning is wrapping, but a key that may be left out is optional as it is.
func (w wrappers) meaning() wrapping {
	has := w.wrapping()
	has.optional = has.optional || has.notRequired
	return has
}

// provides reports whether the wrappers are the real ones.
func (p *program) provides(w wrappers) bool {
	has := w.wrapping()
	return (!has.optional || p.means("Optional", "typing.Optional")) &&
		(!has.input || p.means("pulumi", "pulumi")) &&
		(!has.notRequired || p.means("NotRequired", "typing.NotRequired"))
}
