package callscan

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// examiner walks a file that the screen stopped at.
type examiner struct {
	*file
	facts *Facts
	scope *scope
	// onImport holds the names of the functions that importing the file calls.
	onImport map[string]bool
}

// maxCalls bounds a file's calls. One more stands for all the rest, and changes
// with any edit.
const maxCalls = 1000

// role is what the code around an expression does with its value.
type role uint8

const (
	// passed values go where they cannot be followed.
	passed role = iota
	// followed values go into a variable, where resolve finds them.
	followed
	// inspected values go no further: an annotation, the owner of an attribute.
	inspected
)

// ofPart is the role of an element or an index, which resolve does not follow.
func (r role) ofPart() role {
	if r == inspected {
		return inspected
	}
	return passed
}

func examine(module *syntax.Module, facts *Facts) {
	f := collectVariables(module)
	x := examiner{file: f, facts: facts, scope: f.top, onImport: f.calledOnImport()}
	syntax.Inspect(module, x.visit)
	x.checkRenamedImports()
	if len(facts.Calls)+len(facts.Borrowed) > 0 {
		facts.callers = f.definitionCallers()
	}
}

// checkRenamedImports reports a function that is imported under another name and
// then left unused. Only another file can call it, where its name says nothing.
func (x *examiner) checkRenamedImports() {
	for _, statement := range x.module.Body {
		for imported := range bind.ImportsOf(statement) {
			if imported.Name == "" {
				continue
			}
			name := member(moduleOf(imported), imported.Name)
			if v := x.top.variables[imported.As]; v != nil && !v.resolved && kindOf(name) != harmless {
				x.report(kindOf(name), name, &syntax.Span{Start: imported.Pos}, nil)
			}
		}
	}
}

func (x *examiner) visit(node syntax.Node) bool {
	x.noteServer(node)
	if targets, value := assignment(node); value != nil {
		x.visitAssignment(node, targets, value)
		return false
	}
	switch n := node.(type) {
	case *syntax.FunctionDef, *syntax.Lambda, *syntax.ClassDef:
		x.visitScope(n)
	case *syntax.AnnAssign:
		x.use(n.Annotation, inspected)
		x.use(n.Target, inspected)
	case *syntax.Compare:
		for _, operand := range append([]syntax.Expr{n.Left}, n.Comparators...) {
			x.use(operand, inspected)
		}
	case *syntax.ExprStmt:
		x.use(n.Value, followed)
	case *syntax.Name, *syntax.Attribute, *syntax.Subscript, *syntax.Call:
		x.use(n, passed)
	default:
		return true
	}
	return false
}

func (x *examiner) visitAssignment(node syntax.Node, targets []syntax.Expr, value syntax.Expr) {
	valueRole := followed
	for _, target := range targets {
		x.use(target, inspected)
		if _, isName := target.(*syntax.Name); !isName {
			valueRole = passed
		}
	}
	switch n := node.(type) {
	case *syntax.AnnAssign:
		x.use(n.Annotation, inspected)
	case *syntax.NamedExpr:
		valueRole = passed
	}
	x.use(value, valueRole)
}

func (x *examiner) visitScope(node syntax.Node) {
	for _, child := range bind.Header(node) {
		x.use(child, passed)
	}
	var body []syntax.Stmt
	switch n := node.(type) {
	case *syntax.FunctionDef:
		for _, param := range n.Params {
			x.use(param.Annotation, inspected)
		}
		x.use(n.Returns, inspected)
		x.visitTypeParams(n.TypeParams)
		body = n.Body
	case *syntax.ClassDef:
		x.visitTypeParams(n.TypeParams)
		body = n.Body
	}
	x.scope = x.scopes[node]
	if lambda, ok := node.(*syntax.Lambda); ok {
		x.use(lambda.Body, passed)
	}
	for _, statement := range body {
		syntax.Inspect(statement, x.visit)
	}
	x.scope = x.scope.parent
}

func (x *examiner) visitTypeParams(params []*syntax.TypeParam) {
	for _, param := range params {
		syntax.Inspect(param, x.visit)
	}
}

// use examines an expression whose value plays the given role.
func (x *examiner) use(node syntax.Node, r role) {
	switch e := node.(type) {
	case nil:
		return
	case *syntax.Name:
		if e.Ctx != syntax.Load {
			return
		}
	case *syntax.Attribute:
		x.useOwner(e.Value)
	case *syntax.Subscript:
		x.useOwner(e.Value)
		x.use(e.Index, r.ofPart())
	case *syntax.Call:
		x.visitCall(e)
	case *syntax.Tuple, *syntax.List:
		elements, _ := syntax.Elements(e)
		for _, element := range elements {
			x.use(element, r.ofPart())
		}
		return
	default:
		syntax.Inspect(node, x.visit)
		return
	}
	if r != inspected {
		x.checkValue(node, r)
	}
}

// useOwner examines what an attribute, an item or a call is taken from. resolve
// follows that, unless the value is wrapped on the way, as in [os][0].
func (x *examiner) useOwner(owner syntax.Expr) {
	if _, isDisplay := syntax.Elements(owner); isDisplay {
		x.use(owner, passed)
	} else {
		x.use(owner, inspected)
	}
}

// checkValue reports a function, or a whole module, that is handed on uncalled.
func (x *examiner) checkValue(node syntax.Node, r role) {
	for _, name := range x.resolve(node, x.scope) {
		kind := kindOf(name)
		switch {
		case strings.Contains(name, "()"), kind == ComputedImport && r == followed, codegen.IsLazyImport(name):
			continue
		case r == passed && isPowerful(strings.TrimSuffix(name, ".__dict__")):
			kind = DynamicCode
		}
		if kind != harmless {
			x.report(kind, name, node, nil)
			return
		}
	}
}

func (x *examiner) visitCall(call *syntax.Call) {
	x.notePluginArguments(call)
	x.noteRegisteredModules(call)
	x.useOwner(call.Func)
	callees := x.resolve(call.Func, x.scope)
	argumentRole := passed
	if len(callees) > 0 && !slices.ContainsFunc(callees, keepsArguments) {
		argumentRole = inspected
	}
	for i, arg := range call.Args {
		if i > 1 {
			argumentRole = passed // getattr returns its default
		}
		x.use(arg, argumentRole)
	}
	for _, keyword := range call.Keywords {
		x.use(keyword.Value, passed)
	}

	for _, callee := range callees {
		x.noteSetup(call, callee)
		if kind := kindOf(callee); kind != harmless && !x.isRoutine(call, callee) {
			x.report(kind, callee, call, call)
			return
		}
	}
	if method, ok := call.Func.(*syntax.Attribute); ok && kindOfMethod(method.Attr) != harmless && !x.isLazyLoad(call) {
		x.report(kindOfMethod(method.Attr), method.Attr, call, call)
		return
	}
	x.noteBorrowed(call, callees)
}

func keepsArguments(callee string) bool {
	name, isBuiltin := strings.CutPrefix(callee, "builtins.")
	return !isBuiltin || !oneOf(name, "getattr hasattr vars isinstance issubclass")
}

func (x *examiner) report(kind Kind, callee string, at syntax.Node, call *syntax.Call) {
	x.record(&x.facts.Calls, kind, callee, at, call)
}

func (x *examiner) record(calls *[]Call, kind Kind, callee string, at syntax.Node, call *syntax.Call) {
	if len(*calls) > maxCalls {
		return
	}
	place := x.scope.place
	t := x.traceCall(call, x.scope)
	if len(*calls) == maxCalls {
		t = x.wholeSource()
	}
	if t.decoded && (kind == Process || kind == DynamicCode) {
		kind = DecodedCode
	}
	found := Call{
		Kind: kind, Callee: strings.Clone(displayName(callee)), Line: int(at.Pos().Line),
		OnImport: place == nil || x.onImport[place.function.Name], Arguments: t.digest, Imported: t.imported,
	}
	if place != nil {
		found.Place = strings.Clone(place.name)
	}
	*calls = append(*calls, found)
}

// calledOnImport follows calls from the top level through the file's own functions.
func (f *file) calledOnImport() map[string]bool {
	const topLevel = ""
	callees := map[string][]string{}
	for name, calls := range f.callers {
		for _, call := range calls {
			caller := topLevel
			if place := call.scope.place; place != nil {
				caller = place.function.Name
			}
			callees[caller] = append(callees[caller], name)
		}
	}
	reached := map[string]bool{}
	for queue := callees[topLevel]; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !reached[name] {
			reached[name] = true
			queue = append(queue, callees[name]...)
		}
	}
	return reached
}

// displayName spells a builtin as its users do.
func displayName(callee string) string {
	if callee == hidden {
		return callee
	}
	return strings.TrimPrefix(callee, "builtins.")
}
