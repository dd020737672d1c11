package interpreter

import "github.com/wheelwatch/wheelwatch/analyzer/python/syntax"

func (in *interpreter) block(body []syntax.Stmt) exit {
	in.nesting++
	end := fallsThrough
	for i := 0; i < len(body) && end == fallsThrough; i++ {
		end = in.execute(body[i])
	}
	in.nesting--
	return end
}

func (in *interpreter) execute(statement syntax.Stmt) exit {
	in.fuel--
	switch s := statement.(type) {
	case *syntax.If:
		return in.choose(s.Test, func() exit { return in.block(s.Body) }, func() exit { return in.block(s.Else) })
	case *syntax.For:
		over := in.iterate(in.eval(s.Iter), in.at(s.Iter.Pos()))
		if in.loop(s, s.Target, over, func() exit { return in.block(s.Body) }) == returns {
			return returns
		}
		in.maybe(func() { in.block(s.Else) })
	case *syntax.While:
		in.loop(s, nil, in.newList(nil, false), func() exit {
			in.eval(s.Test)
			return in.block(s.Body)
		})
		in.maybe(func() { in.block(s.Else) })
	case *syntax.Try:
		return in.try(s)
	case *syntax.With:
		return in.with(s)
	case *syntax.Match:
		return in.match(s)
	case *syntax.Return:
		result := in.evalOr(s.Value, none)
		if in.doubted {
			result = in.hedged(result)
		}
		in.frame.result = in.join(in.frame.result, result)
		return returns
	case *syntax.Raise:
		in.evalOr(s.Exc, none)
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
func (in *interpreter) executeSimple(statement syntax.Stmt) {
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
		in.bind(s.Name.ID, in.judgeHint(s.Value, false))
	case *syntax.FunctionDef:
		in.defineFunction(s)
	case *syntax.ClassDef:
		in.defineClass(s)
	case *syntax.Import:
		in.importModules(s)
	case *syntax.ImportFrom:
		in.importFrom(s)
	case *syntax.Delete:
		for _, target := range s.Targets {
			in.delete(target)
		}
	case *syntax.Assert:
		in.eval(s.Test)
		in.narrow(s.Test, true)
	case *syntax.Global:
		in.scope.declare(s.Names, func(string) *scope { return in.scope.module.scope })
	case *syntax.Nonlocal:
		in.scope.declare(s.Names, in.scope.parent.holder)
	}
}

func (in *interpreter) annotatedAssign(s *syntax.AnnAssign) {
	hint := in.judgeHint(s.Annotation, in.scope.kind != functionScope)
	switch target := s.Target.(type) {
	case *syntax.Name:
		if in.scope.kind == classScope {
			in.declareField(s, target, hint)
			hint = unknown // read when an instance needs it
		} else {
			in.scope.annotate(target.ID, hint)
		}
	case *syntax.Attribute:
		if owner, ok := target.Value.(*syntax.Name); ok && owner.ID == "self" && in.scope.class != nil {
			in.scope.class.annotations[target.Attr] = field{annotation: s.Annotation, scope: in.scope}
		}
	}
	if s.Value != nil {
		in.assign(s.Target, in.hinted(in.evalAssigned(s.Value), hint))
	}
}

func (in *interpreter) augmentedAssign(s *syntax.AugAssign) {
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
