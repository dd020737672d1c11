package apidiff

import (
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// familyHead returns the head of a symbol's family of twins: the resource for its
// Args class, the function for its _output form and its result, and the Args
// class for its ArgsDict and its output type.
func (a *indexedAPI) familyHead(symbol sdk.Symbol) sdk.Symbol {
	if head, found := a.twinsOf(symbol.Ref.Module)[symbol.Ref]; found {
		return head
	}
	if symbol.Class == nil {
		return symbol
	}
	for _, stem := range stemsOf(symbol.Class) {
		for _, name := range []string{codegen.ArgsName(stem), stem} {
			if twin := a.inputType(symbol, name); twin.Class != nil {
				return twin
			}
		}
	}
	return symbol
}

// resourceDescribedBy returns the resource of which a nested type is a copy.
// Kubernetes has one for each kind, such as DeploymentArgs for the items of a
// DeploymentList, and it names a resource's file as it does the resource.
func (a *indexedAPI) resourceDescribedBy(head sdk.Symbol) sdk.Symbol {
	if compat.IsDataType(head.Class) {
		name := codegen.ArgsStem(head.Ref.Name)
		if resource := a.definition(siblingModule(head.Ref.Module, name), name); resource.IsResource() {
			return resource
		}
	}
	return sdk.Symbol{}
}

// stemsOf lists what a generated type may be called without its suffix.
func stemsOf(class *sdk.Class) []string {
	name := class.Ref.Name
	switch class.Kind {
	case sdk.InputType:
		return []string{codegen.ArgsStem(name)}
	case sdk.InputDict:
		return []string{codegen.ArgsStem(codegen.InputTypeOfDict(name))}
	case sdk.OutputType:
		return codegen.OutputStems(name)
	default:
		return nil
	}
}

// inputType finds an input type in the module where a class's twins would be.
func (a *indexedAPI) inputType(of sdk.Symbol, name string) sdk.Symbol {
	module := of.Ref.Module
	if of.Class.Kind == sdk.OutputType {
		module = siblingModule(module, codegen.InputsModule)
	}
	twin := a.definition(module, name)
	if twin.Class == nil || twin.Class.Kind != sdk.InputType {
		return sdk.Symbol{}
	}
	return twin
}

// siblingModule names another module of the same package.
func siblingModule(module, name string) string { return bind.Join(bind.Parent(module), name) }

func (a *indexedAPI) definition(module, name string) sdk.Symbol {
	if found := a.Module(module); found != nil {
		if symbol, defined := found.Definition(name); defined {
			return symbol
		}
	}
	return sdk.Symbol{}
}

// twinsOf maps the companions of a module's resources and functions to them.
func (a *indexedAPI) twinsOf(module string) map[sdk.Ref]sdk.Symbol {
	twins, known := a.twins[module]
	if known || a.Module(module) == nil {
		return twins
	}
	twins = map[sdk.Ref]sdk.Symbol{}
	for symbol := range a.Module(module).Defined() {
		if symbol.IsResource() {
			twins[symbol.Class.Resource.Args] = symbol
		}
		// A function sorts before its _output form, and so claims the result first.
		if _, isTwin := twins[symbol.Ref]; !isTwin && isInvoke(symbol) {
			twins[sdk.Ref{Module: module, Name: codegen.OutputForm(symbol.Ref.Name)}] = symbol
			result, _ := codegen.CutAwaitable(symbol.Function.Result.Ref.Name)
			twins[sdk.Ref{Module: module, Name: result}] = symbol
			twins[sdk.Ref{Module: module, Name: codegen.AwaitableName(result)}] = symbol
		}
	}
	delete(twins, sdk.Ref{Module: module})
	a.twins[module] = twins
	return twins
}

func (a *indexedAPI) isArgsOfResource(symbol sdk.Symbol) bool {
	return compat.IsDataType(symbol.Class) && a.familyHead(symbol).IsResource()
}

func isInvoke(symbol sdk.Symbol) bool { return symbol.Function != nil && symbol.Function.Token != "" }

// Ranks decide which twin gives a change its symbol. The lowest does.
const (
	rankHead = iota
	rankInput
	rankOutput
	rankDict
	rankInherited
)

func rankOf(symbol, familyHead sdk.Symbol) int {
	_, isAwaitable := codegen.CutAwaitable(symbol.Ref.Name)
	switch {
	case symbol.Ref == familyHead.Ref:
		return rankHead
	case symbol.Class == nil || symbol.Class.Kind == sdk.InputType:
		return rankInput
	case symbol.Class.Kind == sdk.InputDict || isAwaitable:
		return rankDict
	default:
		return rankOutput
	}
}

func subjectOf(symbol sdk.Symbol) report.Subject {
	switch {
	case symbol.IsResource():
		return report.Resource
	case symbol.Class != nil:
		return report.Class
	case symbol.Function != nil:
		return report.Function
	case symbol.Module != nil:
		return report.Module
	case symbol.Variable != nil && symbol.Variable.Wire != "":
		return report.ConfigKey
	default:
		return report.Variable
	}
}

func lineOf(symbol sdk.Symbol) int {
	switch {
	case symbol.Class != nil:
		return symbol.Class.Line
	case symbol.Function != nil:
		return symbol.Function.Line
	case symbol.Variable != nil:
		return int(symbol.Variable.Line)
	default:
		return 0
	}
}

func deprecationOf(symbol sdk.Symbol) string {
	switch {
	case symbol.Class != nil:
		return symbol.Class.Deprecation
	case symbol.Function != nil:
		return symbol.Function.Deprecation
	case symbol.Variable != nil:
		return symbol.Variable.Deprecation
	default:
		return ""
	}
}

// typesIn lists the types that a class or function mentions.
func typesIn(symbol sdk.Symbol) []*sdk.Type {
	var types []*sdk.Type
	addFields := func(fields sdk.Fields) {
		for i := range fields {
			types = append(types, fields[i].Type)
		}
	}
	functions := []*sdk.Function{symbol.Function}
	if class := symbol.Class; class != nil {
		addFields(class.Attributes)
		functions = append([]*sdk.Function{class.Init}, class.Methods...)
	}
	for _, function := range functions {
		if function != nil {
			addFields(function.Params)
			types = append(types, function.Result)
		}
	}
	if symbol.Variable != nil {
		types = append(types, symbol.Variable.Type)
	}
	return types
}

// eachNamed visits the classes that a type names, at any depth.
func eachNamed(t *sdk.Type, visit func(*sdk.Type)) {
	if t.Kind == sdk.Named {
		visit(t)
	}
	if t.Elem != nil {
		eachNamed(t.Elem, visit)
	}
	for _, member := range t.Members {
		eachNamed(member, visit)
	}
}

// walkClasses visits the classes that some types name, and then the classes
// named by the types that visit returns.
func (a *indexedAPI) walkClasses(types []*sdk.Type, visit func(sdk.Symbol) []*sdk.Type) {
	for queue := types[:len(types):len(types)]; len(queue) > 0; queue = queue[1:] {
		eachNamed(queue[0], func(t *sdk.Type) {
			if class := a.ClassOf(t); class != nil {
				queue = append(queue, visit(class.Symbol())...)
			}
		})
	}
}
