package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// try runs a try statement. Code that catches the very error an upgrade would
// cause is written for both releases, and so is what its handler falls back on.
func (in *interpreter) try(s *syntax.Try) exit {
	var caught errorSet
	fallsBack := make([]bool, len(s.Handlers))
	for i, handler := range s.Handlers {
		named, catchesAll := errorsNamed(in.evalOr(handler.Type, external("BaseException")))
		fallsBack[i] = named&^(keyError|valueError) != 0
		if catchesAll {
			// A net around a whole program is no sign that it expects a missing name.
			named |= importError
			if len(s.Body) == 1 {
				named |= attributeError | keyError
			}
		}
		if endsInRaise(handler.Body) {
			named &= importError
		}
		caught |= named
	}

	outcomes := []outcome{in.attempt(func() exit {
		if end := in.guarded(caught, s.Body); end != fallsThrough {
			return end
		}
		outer := in.doubted
		defer func() { in.doubted = outer }()
		in.doubted = outer || slices.Contains(fallsBack, true)
		return in.block(s.Else)
	})}
	for i, handler := range s.Handlers {
		outcomes = append(outcomes, in.branch(fallsBack[i], func() exit {
			if handler.Name != "" {
				in.bind(handler.Name, unknown)
			}
			return in.block(handler.Body)
		}))
	}
	end := in.merge(outcomes...)
	return max(end, in.block(s.Finally))
}

func (in *interpreter) guarded(caught errorSet, body []syntax.Stmt) exit {
	outer := in.caught
	in.caught |= caught
	end := in.block(body)
	in.caught = outer
	return end
}

func endsInRaise(body []syntax.Stmt) bool {
	_, ok := body[len(body)-1].(*syntax.Raise)
	return ok
}

// errorsNamed reads the type of an except clause.
func errorsNamed(v value) (named errorSet, catchesAll bool) {
	types := []value{v}
	if tuple, ok := v.(*list); ok {
		types = tuple.items
	}
	for _, t := range types {
		name, _ := t.(external)
		switch name {
		case "ImportError", "ModuleNotFoundError":
			named |= importError
		case "AttributeError":
			named |= attributeError
		case "TypeError":
			named |= typeError
		case "KeyError", "LookupError":
			named |= keyError
		case "ValueError":
			named |= valueError
		case "Exception", "BaseException":
			catchesAll = true
		}
	}
	return named, catchesAll
}

func (in *interpreter) with(s *syntax.With) exit {
	var caught errorSet
	for _, item := range s.Items {
		var entered value = unknown
		switch manager := in.eval(item.Context).(type) {
		case *list: // a generator under @contextmanager
			entered = in.joinAll(manager.items)
		case *object:
			entered = in.callMethod(manager, "__enter__", &call{node: item, at: in.at(item.Start)})
		case *partial:
			if manager.function == external("contextlib.suppress") {
				named, catchesAll := errorsNamed(in.newList(manager.given.values(), true))
				if caught |= named; catchesAll {
					caught |= importError | attributeError | keyError
				}
			}
		}
		if item.Target != nil {
			in.assign(item.Target, entered)
		}
	}
	return in.guarded(caught, s.Body)
}
