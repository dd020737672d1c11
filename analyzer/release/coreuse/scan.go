package coreuse

import (
	"maps"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// scope maps each name that has been bound to the part of the core that it stands
// for, or to "" if it stands for something else.
type scope map[string]string

// scanner goes through one body in the order in which it runs.
type scanner struct {
	*effects
	// globals is the module's scope. locals is that of the class or function being read, or nil.
	globals, locals scope
	// putsOffAnnotations is set by "from __future__ import annotations".
	putsOffAnnotations bool
	// inFunction says that the annotations of variables are not evaluated.
	inFunction bool
	// helper is the name of the function, if it is in the generator's _utilities.
	helper string
}

func newEffects(module string) *effects {
	return &effects{module: module, needs: map[need]int{}, calls: map[string]bool{}, patched: map[string]bool{}}
}

func scanModule(name string, tree *syntax.Module) *scanner {
	s := &scanner{effects: newEffects(name), globals: scope{}}
	s.block(tree.Body)
	return s
}

// scanFunctions returns the effects of calling each top-level function of a module.
func scanFunctions(module string, tree *syntax.Module) map[string]*effects {
	top := scanModule(module, tree)
	functions := map[string]*effects{}
	for _, statement := range tree.Body {
		def, ok := statement.(*syntax.FunctionDef)
		if !ok {
			continue
		}
		s := scanner{
			effects: newEffects(module), globals: top.globals, locals: scope{},
			putsOffAnnotations: top.putsOffAnnotations, inFunction: true,
		}
		if bind.LastPart(module) == codegen.UtilitiesModule {
			s.helper = def.Name
		}
		for name := range bind.ScopeOf(def) {
			s.locals[name] = ""
		}
		// Calling a coroutine or a generator runs nothing yet, but the core awaits get_package.
		if s.helper == codegen.PackageGetter || (!def.Async && !isGenerator(def)) {
			s.block(def.Body)
		}
		functions[strings.Clone(def.Name)] = s.effects
	}
	return functions
}

func isGenerator(def *syntax.FunctionDef) (found bool) {
	syntax.Inspect(def, func(node syntax.Node) bool {
		_, isYield := node.(*syntax.Yield)
		found = found || isYield
		return !found
	})
	return found
}

// block reads statements, and reports whether what follows them is still certain to run.
func (s *scanner) block(body []syntax.Stmt) bool {
	for _, statement := range body {
		s.evaluateHeader(statement)
		s.bindNames(statement)
		if leavesBlock(statement) {
			return false
		}
		for nested, reach := range bind.Blocks(statement) {
			goesOn := true
			if reach == bind.Certain || s.isSureToStart(statement, nested) {
				goesOn = s.block(nested)
			} else if reach < bind.TypeCheckingOnly {
				goesOn = s.skip(nested)
			}
			if !goesOn {
				return false
			}
		}
	}
	return true
}

// isSureToStart reports whether a block is the body of a try that lets our errors
// through, or one that is known to run in the generator's helpers.
func (s *scanner) isSureToStart(statement syntax.Stmt, block []syntax.Stmt) bool {
	switch n := statement.(type) {
	case *syntax.Try:
		return block[0] == n.Body[0] && !bind.Catches(n, "ImportError", "ModuleNotFoundError", "AttributeError", "TypeError")
	case *syntax.For:
		// It loops over the tables of the SDK's resources and of its provider.
		return block[0] == n.Body[0] && s.helper == codegen.Register
	case *syntax.If:
		// "if _package_ref is ...:" holds on the first call.
		test, isComparison := n.Test.(*syntax.Compare)
		return block[0] == n.Body[0] && s.helper == codegen.PackageGetter &&
			isComparison && test.Ops[0] == syntax.Is && syntax.IsConstant(test.Comparators[0], syntax.Ellipsis)
	default:
		return false
	}
}

// skip passes over a block that may or may not run. The names that it binds no
// longer have a known meaning, and if it may return, nothing after it is certain.
func (s *scanner) skip(body []syntax.Stmt) bool {
	goesOn := true
	for statement := range bind.Statements(body) {
		for bound := range bind.Statement(statement) {
			s.innermost()[bound.Name] = ""
		}
		s.notePatches(statement)
		// After a raise the import has failed anyway, so the rest must work for it to succeed.
		_, raises := statement.(*syntax.Raise)
		goesOn = goesOn && (raises || !s.inFunction || !leavesBlock(statement))
	}
	return goesOn
}

func leavesBlock(statement syntax.Stmt) bool {
	switch statement.(type) {
	case *syntax.Return, *syntax.Raise, *syntax.Break, *syntax.Continue:
		return true
	}
	return false
}

func (s *scanner) innermost() scope {
	if s.locals != nil {
		return s.locals
	}
	return s.globals
}

func (s *scanner) bindNames(statement syntax.Stmt) {
	for bound := range bind.Statement(statement) {
		switch bound.Kind {
		case bind.Declared:
		case bind.Assigned:
			s.innermost()[bound.Name] = s.meaning(bound.Value) // as in "Output = pulumi.Output"
		default:
			s.innermost()[bound.Name] = ""
		}
	}
	for imported := range bind.ImportsOf(statement) {
		if imported.Level > 0 || imported.Lazy {
			continue
		}
		s.putsOffAnnotations = s.putsOffAnnotations || imported.Origin() == "__future__.annotations"
		if bind.Root(imported.Module) != codegen.CorePackage {
			continue
		}
		s.add(need{name: imported.Module, how: importedAsModule}, imported.Pos)
		if imported.Name != bind.Star {
			s.add(need{name: imported.Origin()}, imported.Pos)
			s.innermost()[imported.Binds()] = imported.Origin()
		}
	}
}

// evaluateHeader reads the expressions of a statement, apart from its nested blocks.
func (s *scanner) evaluateHeader(statement syntax.Stmt) {
	switch n := statement.(type) {
	case *syntax.FunctionDef:
		s.evaluateDefinition(n, n.Decorators)
		for _, param := range n.Params {
			s.evaluateAnnotation(param.Annotation)
		}
		s.evaluateAnnotation(n.Returns)
	case *syntax.ClassDef:
		s.evaluateDefinition(n, n.Decorators)
		s.classBody(n)
	case *syntax.AnnAssign:
		if !s.inFunction {
			s.evaluateAnnotation(n.Annotation)
		}
		s.evaluate(n.Value)
	case *syntax.Assign:
		s.evaluate(n.Value)
		s.notePatches(n)
	case *syntax.AugAssign:
		s.evaluate(n.Value)
	case *syntax.ExprStmt:
		s.evaluate(n.Value)
	case *syntax.Return:
		s.evaluate(n.Value)
	case *syntax.If:
		s.evaluate(n.Test)
	case *syntax.While:
		s.evaluate(n.Test)
	case *syntax.For:
		s.evaluate(n.Iter)
	case *syntax.Match:
		s.evaluate(n.Subject)
	case *syntax.With:
		s.evaluate(n.Items[0].Context)
	}
}

func (s *scanner) evaluateDefinition(definition syntax.Stmt, decorators []syntax.Expr) {
	for _, expr := range bind.Header(definition) {
		s.evaluate(expr)
	}
	// A decorator is called with the definition.
	for _, decorator := range decorators {
		s.call(decorator, need{positional: 1})
	}
}

func (s *scanner) classBody(class *syntax.ClassDef) {
	inner := *s
	inner.locals, inner.inFunction = scope{}, false
	if s.inFunction { // a class sees the names of a function around it, but not those of a class
		inner.locals = maps.Clone(s.locals)
	}
	inner.block(class.Body)
}

func (s *scanner) evaluateAnnotation(annotation syntax.Expr) {
	if !s.putsOffAnnotations {
		s.evaluate(annotation)
	}
}

// evaluate notes the needs of those parts of an expression that are certain to be evaluated.
func (s *scanner) evaluate(expr syntax.Expr) {
	syntax.Inspect(expr, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Attribute:
			if name := s.meaning(n); name != "" {
				s.add(need{name: name}, n.AttrPos)
				return false
			}
		case *syntax.Call:
			s.call(n.Func, argumentsOf(n))
		case *syntax.BoolOp:
			s.evaluate(n.Values[0])
			return false
		case *syntax.IfExp:
			s.evaluate(n.Test)
			return false
		case *syntax.Lambda, *syntax.ListComp, *syntax.SetComp, *syntax.DictComp, *syntax.GeneratorExp:
			return false
		}
		return true
	})
}

func argumentsOf(call *syntax.Call) need {
	var arguments need
	for _, argument := range call.Args {
		if _, isStarred := argument.(*syntax.Starred); isStarred {
			arguments.unpacks = true
		} else {
			arguments.positional++
		}
	}
	var keywords []string
	for _, keyword := range call.Keywords {
		if keyword.Name == "" {
			arguments.unpacks = true
		} else {
			keywords = append(keywords, keyword.Name)
		}
	}
	slices.Sort(keywords)
	arguments.keywords = strings.Join(keywords, ",")
	return arguments
}

func (s *scanner) call(callee syntax.Expr, arguments need) {
	if name := s.meaning(callee); name != "" {
		arguments.name, arguments.how = name, called
		s.add(arguments, callee.Pos())
		return
	}
	dotted := syntax.DottedName(callee)
	if _, isLocal := s.locals[bind.Root(dotted)]; dotted != "" && !isLocal && !s.calls[dotted] {
		s.calls[strings.Clone(dotted)] = true
	}
}

// meaning returns the part of the core that a name or a dotted name stands for, or "".
func (s *scanner) meaning(expr syntax.Expr) string {
	switch n := expr.(type) {
	case *syntax.Name:
		if meaning, isLocal := s.locals[n.ID]; isLocal {
			return meaning
		}
		return s.globals[n.ID]
	case *syntax.Attribute:
		if owner := s.meaning(n.Value); owner != "" {
			return owner + "." + n.Attr
		}
	}
	return ""
}

func (s *scanner) add(found need, at syntax.Pos) {
	if _, known := s.needs[found]; known {
		return
	}
	// The tree's memory is reused.
	found.name, found.keywords = strings.Clone(found.name), strings.Clone(found.keywords)
	s.needs[found] = int(at.Line)
}

// notePatches notes what a file itself supplies to the core, as in
//
//	if not hasattr(pulumi, "type_token"):
//	    pulumi.type_token = lambda token: lambda cls: cls
func (s *scanner) notePatches(statement syntax.Stmt) {
	for store := range bind.Stores(statement) {
		if target, ok := store.Target.(*syntax.Attribute); ok && s.meaning(target) != "" {
			s.patched[s.meaning(target)] = true
		}
	}
}
