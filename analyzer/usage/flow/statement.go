package flow

import "github.com/wheelwatch/wheelwatch/analyzer/python"

func (in *interpreter) block(body []python.Stmt) exit {
	in.nesting++
	end := fallsThrough
	for i := 0; i < len(body) && end == fallsThrough; i++ {
		end = in.execute(body[i])
	}
	in.nesting--
	return end
}

func (in *interpreter) execute(statement python.Stmt) exit {
	in.fuel--
	switch s := statement.(type) {
	case *python.If:
		return in.choose(s.Test, func() exit { return in.block(s.Body) }, func() exit { return in.block(s.Else) })
	case *python.For:
		over := in.iterate(in.eval(s.Iter), in.at(s.Iter.Pos()))
		if in.loop(s, s.Target, over, func() exit { return in.block(s.Body) }) == returns {
			return returns
		}
		in.maybe(func() { in.block(s.Else) })
	case *python.While:
		in.loop(s, nil, in.newList(nil, false), func() exit {
			in.eval(s.Test)
			return in.block(s.Body)
		})
		in.maybe(func() { in.block(s.Else) })
	case *python.Try:
		return in.try(s)
	case *python.With:
		return in.with(s)
	case *python.Match:
		return in.match(s)
	case *python.Return:
		result := in.evalOr(s.Value, none)
		if in.doubted {
			result = in.hedged(result)
		}
		in.frame.result = in.join(in.frame.result, result)
		return returns
	case *python.Raise:
		in.evalOr(s.Exc, none)
		return raises
	case *python.Break:
		in.frame.loop.mayBreak = true
		return breaks
	case *python.Continue:
		return continues
	default:
		in.executeSimple(statement)
	}
	return fallsThrough
}

// executeSimple runs a statement that always falls through.
func (in *interpreter) executeSimple(statement python.Stmt) {
	switch s := statement.(type) {
	case *python.ExprStmt:
		if _, isDocstring := s.Value.(*python.Str); !isDocstring {
			in.eval(s.Value)
		}
	case *python.Assign:
		v := in.evalAssigned(s.Value)
		for _, target := range s.Targets {
			in.assign(target, v)
		}
	case *python.AnnAssign:
		in.annotatedAssign(s)
	case *python.AugAssign:
		in.augmentedAssign(s)
	case *python.TypeAlias:
		in.bind(s.Name.ID, in.judgeHint(s.Value, false))
	case *python.FunctionDef:
		in.defineFunction(s)
	case *python.ClassDef:
		in.defineClass(s)
	case *python.Import:
		in.importModules(s)
	case *python.ImportFrom:
		in.importFrom(s)
	case *python.Delete:
		for _, target := range s.Targets {
			in.delete(target)
		}
	case *python.Assert:
		in.eval(s.Test)
		in.narrow(s.Test, true)
	case *python.Global:
		in.scope.declare(s.Names, func(string) *scope { return in.scope.module.scope })
	case *python.Nonlocal:
		in.scope.declare(s.Names, in.scope.parent.holder)
	}
}

func (in *interpreter) annotatedAssign(s *python.AnnAssign) {
	hint := in.judgeHint(s.Annotation, in.scope.kind != functionScope)
	switch target := s.Target.(type) {
	case *python.Name:
		if in.scope.kind == classScope {
			in.declareField(s, target, hint)
			hint = unknown // read when an instance needs it
		} else {
			in.scope.annotate(target.ID, hint)
		}
	case *python.Attribute:
		if owner, ok := target.Value.(*python.Name); ok && owner.ID == "self" && in.scope.class != nil {
			in.scope.class.annotations[target.Attr] = field{annotation: s.Annotation, scope: in.scope}
		}
	}
	if s.Value != nil {
		in.assign(s.Target, in.hinted(in.evalAssigned(s.Value), hint))
	}
}

func (in *interpreter) augmentedAssign(s *python.AugAssign) {
	current, operand := in.eval(s.Target), in.eval(s.Value)
	inPlace := false
	in.mutate(current, func(target value) {
		switch target := target.(type) {
		case *list:
			in.extend(target, in.iterate(operand, in.at(s.Value.Pos())))
			inPlace = true
		case *dict:
			in.update(target, operand)
			inPlace = true
		}
	})
	if !inPlace {
		in.assign(s.Target, in.binary(current, s.Op, operand, in.at(s.Value.Pos())))
	}
}
