package interpreter

import (
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

func (in *Interpreter) block(body []syntax.Stmt) exit {
	in.nesting++
	end := fallsThrough
	for i := 0; i < len(body) && end == fallsThrough; i++ {
		end = in.execute(body[i])
	}
	in.nesting--
	return end
}

func (in *Interpreter) execute(statement syntax.Stmt) exit {
	in.heap.Fuel.Burn(1)
	switch s := statement.(type) {
	case *syntax.If:
		return in.choose(s.Test, func() exit { return in.block(s.Body) }, func() exit { return in.block(s.Else) })
	case *syntax.For:
		over := in.iterate(in.eval(s.Iter), in.at(s.Iter))
		if in.loop(s, s.Target, over, func() exit { return in.block(s.Body) }) == returns {
			return returns
		}
		in.heap.Maybe(func() { in.block(s.Else) })
	case *syntax.While:
		in.loop(s, nil, in.heap.ListOf(), func() exit {
			in.eval(s.Test)
			return in.block(s.Body)
		})
		in.heap.Maybe(func() { in.block(s.Else) })
	case *syntax.Try:
		return in.try(s)
	case *syntax.With:
		return in.with(s)
	case *syntax.Match:
		return in.match(s)
	case *syntax.Return:
		result := in.evalOr(s.Value, value.None)
		if in.heap.Doubted {
			result = in.heap.MarkByRelease(result)
		}
		in.frame.result = in.heap.Join(in.frame.result, result)
		return returns
	case *syntax.Raise:
		in.evalOr(s.Exc, value.None)
		return raises
	case *syntax.Break:
		in.frame.loop.mayBreak = true
		return breaks
	case *syntax.Continue:
		return continues
	default:
		in.executeSimple(statement)
	}
	return fallsThrough
}

// executeSimple runs a statement that always falls through.
func (in *Interpreter) executeSimple(statement syntax.Stmt) {
	switch s := statement.(type) {
	case *syntax.ExprStmt:
		if _, isDocstring := s.Value.(*syntax.Str); !isDocstring {
			in.eval(s.Value)
		}
	case *syntax.Assign:
		v := in.evalAssigned(s.Value)
		for _, target := range s.Targets {
			in.assign(target, v)
		}
	case *syntax.AnnAssign:
		in.annotatedAssign(s)
	case *syntax.AugAssign:
		in.augmentedAssign(s)
	case *syntax.TypeAlias:
		in.bind(s.Name.ID, in.annotations.judge(s.Value, false))
	case *syntax.FunctionDef:
		in.defineFunction(s)
	case *syntax.ClassDef:
		in.defineClass(s)
	case *syntax.Import:
		in.importer.runImport(s)
	case *syntax.ImportFrom:
		in.importer.runImportFrom(s)
	case *syntax.Delete:
		in.delete(s)
	case *syntax.Assert:
		in.eval(s.Test)
		in.narrow(s.Test, true)
	case *syntax.Global, *syntax.Nonlocal:
		in.scope.declare(s)
	}
}

// evalAssigned evaluates the right side of an assignment. A string that gets a
// name of its own, as in SIZE = "size", has no location: it is blamed where that
// name is used as a key, since it may serve for other things too.
func (in *Interpreter) evalAssigned(e syntax.Expr) value.Value {
	if literal, ok := e.(*syntax.Str); ok {
		return &value.Text{Value: literal.Value()}
	}
	return in.eval(e)
}

func (in *Interpreter) annotatedAssign(s *syntax.AnnAssign) {
	// Python does not evaluate the annotations of a function's variables.
	hint := in.annotations.judge(s.Annotation, in.scope.kind != functionScope)
	switch target := s.Target.(type) {
	case *syntax.Name:
		if in.scope.kind == classScope {
			in.declareField(s, target, hint)
			hint = value.Unknown // it is read when an instance needs it
		} else {
			in.scope.annotate(target.ID, hint)
		}
	case *syntax.Attribute:
		if syntax.IsName(target.Value, "self") && in.scope.class != nil {
			in.scope.class.annotations[target.Attr] = field{annotation: s.Annotation, scope: in.scope}
		}
	}
	if s.Value != nil {
		in.assign(s.Target, in.annotations.refineByHint(in.evalAssigned(s.Value), hint))
	}
}

func (in *Interpreter) augmentedAssign(s *syntax.AugAssign) {
	current, operand := in.eval(s.Target), in.eval(s.Value)
	isInPlace := false
	in.heap.Mutate(current, func(target value.Value) {
		switch target := target.(type) {
		case *value.List:
			in.heap.Extend(target, in.iterate(operand, in.at(s.Value)))
			isInPlace = true
		case *value.Dict:
			in.heap.Update(target, operand)
			isInPlace = true
		}
	})
	if !isInPlace {
		in.assign(s.Target, in.binary(current, s.Op, operand, in.at(s.Value)))
	}
}
