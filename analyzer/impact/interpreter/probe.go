package interpreter

import (
	"slices"
)

// Code that is written for both releases asks which one it has. The answer is
// a probe, and whatever depends on a probe is doubted.

// hedged marks a value that was chosen in doubted code. It may be a flag that
// later conditions test, or inputs that were written elsewhere for one release.
func (in *interpreter) hedged(v value) value {
	if slices.ContainsFunc(alternatives(v), func(a value) bool { return a != none && builtinTypeOf(a) != "" }) {
		return in.join(v, probe)
	}
	return v
}

// dependsOnProbe reports whether a value may differ between the releases.
func dependsOnProbe(v value) bool { return slices.Contains(alternatives(v), value(probe)) }

// isIntrospection reports whether an attribute of an SDK's symbol tells one release from another.
func isIntrospection(name string) bool {
	switch name {
	case "__annotations__", "__code__", "__dict__", "__all__", "__members__", "__version__", "_utilities":
		return true
	}
	return false
}

// probeShape reports whether a value's shape differs between the releases. A
// program that asks about that shape is ready for both.
func (in *interpreter) probeShape(v value) bool {
	t, ok := v.(*typed)
	if !ok || t.origin == nil || in.shapeOfType(in.Old, t.old) == in.newShape(t) {
		return false
	}
	t.origin.probed = true
	return true
}

// hasattr answers yes, unknown or, when the releases differ, probe.
func (in *interpreter) hasattr(v, name value) value {
	return unanimous(alternatives(in.unwrap(v)), func(v value) value {
		if in.probeShape(v) {
			return probe
		}
		if o, ok := v.(*object); ok && o.class != nil && o.class.sdkBase != nil {
			v = o.class.sdkBase
		}
		if t, ok := v.(*typed); ok {
			v = in.classSymbol(t)
		}
		parent, isSDK := v.(*symbol)
		if !isSDK {
			return unknown
		}
		known, ok := name.(*text)
		if !ok {
			return probe
		}
		switch s := in.member(parent, known.value); {
		case s.inOld != s.inNew:
			return probe
		case s.inNew && !s.new.Unsure:
			return yes
		}
		return unknown
	})
}

// getattr follows a name that is known. Looking a name up this way is how code
// copes with several releases, so it is never a certain hit.
func (in *interpreter) getattr(c *call) value {
	name, known := c.arg(1).(*text)
	if !known {
		in.readAnything(c.arg(0), c.at)
		return unknown
	}
	start := len(in.uses)
	v := in.attribute(c.arg(0), name.value, c.argSite(1))
	in.doubtSince(start)
	if len(c.args) > 2 && in.hasattr(c.arg(0), name) != unknown {
		return in.join(v, probe)
	}
	return in.join(v, c.argOr(2, nil))
}
