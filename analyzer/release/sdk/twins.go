package sdk

import (
	"cmp"
	"iter"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// pendingDict is a TypedDict whose keys have not been read yet.
type pendingDict struct {
	class *Class
	def   *syntax.ClassDef
}

// linkTwins gives each generated class and function what only its twin states.
func (e *extractor) linkTwins() {
	for _, dict := range e.dicts {
		e.readDict(dict.class, dict.def)
	}
	for name, bound := range e.bindings {
		if bound.class != nil && bound.class.Kind == Resource {
			e.linkResource(bound.class)
		}
		if bound.function != nil {
			e.linkFunction(name, bound.function)
		}
	}
}

func (e *extractor) readDict(class *Class, def *syntax.ClassDef) {
	twin := e.bindings[codegen.InputTypeOfDict(def.Name)].class
	if twin != nil && twin.Kind == InputType {
		class.Init = e.keysOfTwin(class, def, twin.Init)
		return
	}
	var keys fieldSet
	for declared, required := range dictKeys(def) {
		key, _ := e.declaredField(declared, true)
		key.Required = required
		keys.put(key)
	}
	class.Init, class.fromFields = e.madeInit(class, keys.list), true
}

// keysOfTwin shares an Args class's fields where it can. A required field with
// a default is optional there, but not in a dict, which nothing fills in.
func (e *extractor) keysOfTwin(class *Class, def *syntax.ClassDef, twin *Function) *Function {
	init, fields := twin, Finder{Fields: twin.Params}
	for declared, required := range dictKeys(def) {
		i := fields.Index(syntax.TrailingName(declared.Target))
		if i < 0 || twin.Params[i].Required == required {
			continue
		}
		if init == twin {
			init = e.madeInit(class, slices.Clone(twin.Params))
		}
		init.Params[i].Required = required
	}
	return init
}

// dictKeys yields a TypedDict's keys, and whether each is required.
func dictKeys(def *syntax.ClassDef) iter.Seq2[*syntax.AnnAssign, bool] {
	total := !syntax.IsConstant(syntax.KeywordValue(def.Keywords, "total"), syntax.False)
	return func(yield func(*syntax.AnnAssign, bool) bool) {
		for _, statement := range def.Body {
			declared, ok := statement.(*syntax.AnnAssign)
			if !ok || !declared.Simple {
				continue
			}
			marker := qualifier(declared.Annotation)
			required := marker == "Required" || (total && marker != "NotRequired")
			if !yield(declared, required) {
				return
			}
		}
	}
}

func (e *extractor) linkFunction(name string, function *Function) {
	// Until late 2024 an _output form was an empty stub.
	plain := e.bindings[codegen.PlainForm(name)].function
	if plain != nil && plain.Token != "" && function.Token == "" {
		function.Token = plain.Token
		copyFromTwins(function.Params, plain.Params)
	}
	if function.Token != "" {
		function.Deprecation = cmp.Or(function.Deprecation, e.deprecation)
	}
}

func copyFromTwins(fields, from Fields) {
	twins := Finder{Fields: from}
	for i := range fields {
		if twin := twins.Named(fields[i].Name); twin != nil {
			fields[i].Wire = cmp.Or(fields[i].Wire, twin.Wire)
			fields[i].Deprecation = cmp.Or(fields[i].Deprecation, twin.Deprecation)
		}
	}
}
