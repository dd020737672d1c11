package sdk

import (
	"cmp"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

func (e *extractor) resource(class *Class, def *syntax.ClassDef) {
	init := cmp.Or(findMethod(def, codegen.InternalInit), findMethod(def, "__init__"))
	class.Init = e.function(init, class.Ref.Name, true)
	class.Init.Ref.Name = class.Ref.Name + ".__init__"
	e.readInputs(&Finder{Fields: class.Init.Params}, init.Body)
	class.Attributes = e.outputs(def)
	e.markSecretOutputs(class.Attributes, init.Body)
	class.Resource = e.resourceFacts(init.Body)

	for _, statement := range def.Body {
		switch s := statement.(type) {
		case *syntax.ClassDef:
			class.Nested = append(class.Nested, e.class(s, class.Ref.Name))
		case *syntax.FunctionDef:
			if s.Name == "__init__" {
				e.readArgsOverload(class.Resource, s)
			} else if !isGetter(s) && !strings.HasPrefix(s.Name, "_") {
				class.Methods = append(class.Methods, e.function(s, class.Ref.Name, hasSelf(s)))
			}
		}
	}
	if findMethod(def, codegen.GetMethod) != nil {
		class.Resource.GetFailure = e.findGetFailure(def, init)
	}
}

// readArgsOverload reads "__init__(self, resource_name, args, opts)".
func (e *extractor) readArgsOverload(facts *ResourceFacts, init *syntax.FunctionDef) {
	const position = 2
	if len(init.Params) > position && init.Params[position].Name == codegen.ArgsParam {
		if t := e.annotation(init.Params[position].Annotation); t.Kind == Named {
			facts.Args = t.Ref
		}
	}
}

// resourceFacts reads the options and the token that a constructor gives its base.
func (e *extractor) resourceFacts(body []syntax.Stmt) *ResourceFacts {
	facts := &ResourceFacts{}
	for _, alias := range option(body, "aliases") {
		if token := stringValue(keywordArgument(alias, "type_")); token != "" {
			facts.Aliases = append(facts.Aliases, e.intern(token))
		}
	}
	for _, path := range option(body, "replace_on_changes") {
		facts.ReplaceOnChanges = append(facts.ReplaceOnChanges, e.intern(stringValue(path)))
	}
	for _, statement := range body {
		if s, ok := statement.(*syntax.ExprStmt); ok && syntax.CalledName(s.Value) == "__init__" {
			facts.Token = e.intern(cmp.Or(firstString(s.Value), stringValue(keywordArgument(s.Value, "t"))))
		}
	}
	return facts
}

// option finds the list that a constructor gives to a keyword of ResourceOptions.
func option(body []syntax.Stmt, keyword string) (items []syntax.Expr) {
	for _, statement := range body {
		var value syntax.Expr
		switch s := statement.(type) {
		case *syntax.Assign:
			value = s.Value
		case *syntax.ExprStmt:
			value = s.Value
		}
		syntax.Inspect(value, func(node syntax.Node) bool {
			if given, ok := node.(*syntax.Keyword); ok && given.Name == keyword {
				listed, _ := syntax.Elements(given.Value)
				items = append(items, listed...)
			}
			_, isList := node.(*syntax.List)
			return !isList
		})
	}
	return items
}

func (e *extractor) markSecretOutputs(outputs Fields, body []syntax.Stmt) {
	secret := map[string]bool{}
	for _, wire := range option(body, "additional_secret_outputs") {
		secret[stringValue(wire)] = true
	}
	for i := range outputs {
		outputs[i].Secret = secret[cmp.Or(outputs[i].Wire, outputs[i].Name)]
	}
}

// linkResource fills in the wire names and deprecations that keywords lack.
func (e *extractor) linkResource(class *Class) {
	if args := e.bindings[class.Resource.Args.Name].class; args != nil && args.Init != nil {
		copyFromTwins(class.Init.Params, args.Init.Params)
	} else {
		copyFromTwins(class.Init.Params, class.Attributes)
	}
	if get, _ := class.member(codegen.GetMethod); get.Function != nil {
		copyFromTwins(get.Function.Params, class.Attributes)
	}
}
