package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// try runs a try statement. Code that catches the very error an upgrade would
// cause is written for both releases, and so is what its handler falls back on:
//
//	try:
//	    from pulumi_aws.s3 import BucketV2 as Bucket
//	except ImportError:
//	    from pulumi_aws.s3 import Bucket
func (in *Interpreter) try(s *syntax.Try) exit {
	var caught Exceptions
	isFallback := make([]bool, len(s.Handlers))
	for i, handler := range s.Handlers {
		named, catchesAll := exceptionsNamed(in.evalOr(handler.Type, value.External("BaseException")))
		// Programs catch KeyError and ValueError for many reasons of their own.
		isFallback[i] = named&^(KeyError|ValueError) != 0
		if catchesAll {
			// A net around a whole program is no sign that it expects a missing name.
			named |= ImportError
			if len(s.Body) == 1 {
				named |= AttributeError | KeyError
			}
		}
		if endsInRaise(handler.Body) { // it only rewords the error
			named &= ImportError
		}
		caught |= named
	}

	outcomes := []outcome{in.attempt(func() exit {
		if end := in.blockCatching(caught, s.Body); end != fallsThrough {
			return end
		}
		outer := in.heap.Doubted
		defer func() { in.heap.Doubted = outer }()
		in.heap.Doubted = outer || slices.Contains(isFallback, true)
		return in.block(s.Else)
	})}
	for i, handler := range s.Handlers {
		outcomes = append(outcomes, in.attemptUndecided(isFallback[i], func() exit {
			if handler.Name != "" {
				in.bind(handler.Name, value.Unknown)
			}
			return in.block(handler.Body)
		}))
	}
	end := in.merge(outcomes...)
	return max(end, in.block(s.Finally))
}

func (in *Interpreter) blockCatching(caught Exceptions, body []syntax.Stmt) exit {
	outer := in.Caught
	in.Caught |= caught
	end := in.block(body)
	in.Caught = outer
	return end
}

func endsInRaise(body []syntax.Stmt) bool {
	_, ok := body[len(body)-1].(*syntax.Raise)
	return ok
}

// exceptionsNamed reads the type of an except clause.
func exceptionsNamed(v value.Value) (named Exceptions, catchesAll bool) {
	types := []value.Value{v}
	if tuple, ok := v.(*value.List); ok {
		types = tuple.Items
	}
	for _, t := range types {
		name, _ := t.(value.External)
		switch name {
		case "ImportError", "ModuleNotFoundError":
			named |= ImportError
		case "AttributeError":
			named |= AttributeError
		case "TypeError":
			named |= TypeError
		case "KeyError", "LookupError":
			named |= KeyError
		case "ValueError":
			named |= ValueError
		case "Exception", "BaseException":
			catchesAll = true
		}
	}
	return named, catchesAll
}

func (in *Interpreter) with(s *syntax.With) exit {
	var caught Exceptions
	for _, item := range s.Items {
		entered := value.Value(value.Unknown)
		switch manager := in.eval(item.Context).(type) {
		case *value.List: // a generator under @contextmanager
			entered = in.heap.JoinAll(manager.Items)
		case *object:
			entered = in.callMethod(manager, "__enter__", &value.Call{Node: item, At: in.at(item)})
		case *partial:
			if manager.function == value.External("contextlib.suppress") {
				named, catchesAll := exceptionsNamed(in.heap.Tuple(manager.given.Values()...))
				if caught |= named; catchesAll {
					caught |= ImportError | AttributeError | KeyError
				}
			}
		}
		if item.Target != nil {
			in.assign(item.Target, entered)
		}
	}
	return in.blockCatching(caught, s.Body)
}
