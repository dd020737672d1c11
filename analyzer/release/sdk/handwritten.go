package sdk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// handWritten reads an ordinary class or an enum.
func (e *extractor) handWritten(class *Class, def *syntax.ClassDef) {
	body := classBody{extractor: e, class: class, methods: map[string]int{}}
	body.readMembers(def.Body)
	for statement := range bind.Statements(def.Body) {
		if method, ok := statement.(*syntax.FunctionDef); ok && hasSelf(method) && len(method.Params) > 0 {
			body.instanceAttributes(method)
		}
	}
	class.Attributes = body.attributes.list

	if init := findMethod(def, "__init__"); init != nil {
		if facts := e.resourceFacts(init.Body); facts.Token != "" && hasBaseLike(def, codegen.IsResourceBase) {
			class.Resource = facts
		}
	} else if options, ok := dataclassOptions(def); ok {
		e.initFromFields(class, def, syntax.IsConstant(keywordArgument(options, "kw_only"), syntax.True))
	}
	readUncertainties(class, def)
}

func hasSelf(method *syntax.FunctionDef) bool {
	return decorator(method.Decorators, "staticmethod") == nil && !namesItsInstance(method)
}

// namesItsInstance matches a method that is meant to be called on its class as much
// as on an instance, so that its first parameter is one like the others:
//
//	def merge(opts1: Optional["ResourceOptions"], opts2: Optional["ResourceOptions"])
func namesItsInstance(method *syntax.FunctionDef) bool {
	if len(method.Params) == 0 || len(method.Decorators) > 0 {
		return false
	}
	first := method.Params[0]
	return first.Annotation != nil && !strings.Contains(first.Name, "self") && !strings.Contains(first.Name, "cls")
}

// classBody gathers the members of an ordinary class.
type classBody struct {
	*extractor
	class      *Class
	attributes fieldSet
	methods    map[string]int
}

func (b *classBody) readMembers(body []syntax.Stmt) {
	isBound := map[string]bool{}
	for statement, reach := range bind.Statements(body) {
		for bound := range bind.Statement(statement) {
			// As in a module, a main branch's definition is kept over that of an else or an except.
			isLesser := reach >= bind.Fallback && isBound[bound.Name]
			if reach == bind.Never || isLesser || bound.Kind == bind.Caught || bound.Kind == bind.Deleted {
				continue
			}
			if reach < bind.Fallback {
				isBound[bound.Name] = true
			}
			switch def := bound.Node.(type) {
			case *syntax.FunctionDef:
				b.method(def)
			case *syntax.ClassDef:
				b.class.Nested = append(b.class.Nested, b.extractor.class(def, b.class.Ref.Name))
			default:
				b.variable(bound)
			}
		}
	}
}

func (b *classBody) variable(bound bind.Binding) {
	field := Field{Name: b.intern(bound.Name), Type: b.annotation(bound.Annotation), Line: bound.Node.Pos().Line}
	if b.class.Kind == Enum && bound.Kind == bind.Assigned {
		b.setDefault(&field, bound.Value)
	}
	b.attributes.put(field)
}

func (b *classBody) method(def *syntax.FunctionDef) {
	switch {
	case def.Name == "__init__":
		b.class.Init = b.function(def, b.class.Ref.Name, true)
		b.class.Deprecation = cmp.Or(b.class.Deprecation, b.class.Init.Deprecation)
	case def.Name == "__getattr__":
		b.class.Open = true
	case isGetter(def):
		b.attributes.put(b.property(def))
	case !isSetter(def):
		i, seen := b.methods[def.Name]
		if !seen {
			i = len(b.class.Methods)
			b.methods[def.Name] = i
			b.class.Methods = append(b.class.Methods, nil)
		}
		b.class.Methods[i] = b.function(def, b.class.Ref.Name, hasSelf(def))
		b.class.Methods[i].Opaque = b.class.Methods[i].Opaque || namesItsInstance(def)
	}
}

// instanceAttributes finds what a method assigns to self.
func (b *classBody) instanceAttributes(method *syntax.FunctionDef) {
	self := method.Params[0].Name
	add := func(target, annotation syntax.Expr) {
		attribute, ok := target.(*syntax.Attribute)
		if !ok || attribute.Ctx != syntax.Store || !syntax.IsName(attribute.Value, self) {
			return
		}
		if i, isMethod := b.methods[attribute.Attr]; isMethod {
			// "self.merge = self._merge_instance" lets ResourceOptions.merge take one argument or two.
			b.class.Methods[i].Opaque = true
		} else if !b.attributes.has(attribute.Attr) {
			b.attributes.put(Field{Name: b.intern(attribute.Attr), Type: b.annotation(annotation), Line: attribute.Start.Line})
		}
	}
	syntax.Inspect(method, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.AnnAssign:
			add(n.Target, n.Annotation)
		case *syntax.Attribute:
			add(n, nil)
		case *syntax.ClassDef:
			return false
		}
		return true
	})
}

// dataclassOptions reports whether a class's fields make its constructor, and
// returns the decorator that says how.
func dataclassOptions(def *syntax.ClassDef) (syntax.Expr, bool) {
	for _, name := range []string{"dataclass", "define", "frozen"} {
		if found := decorator(def.Decorators, name); found != nil {
			return found, !syntax.IsConstant(keywordArgument(found, "init"), syntax.False)
		}
	}
	return nil, hasBase(def, "NamedTuple")
}

// initFromFields makes a constructor from annotated class variables.
func (e *extractor) initFromFields(class *Class, def *syntax.ClassDef, keywordOnly bool) {
	var params fieldSet
	for _, statement := range def.Body {
		declared, ok := statement.(*syntax.AnnAssign)
		if !ok || !declared.Simple || qualifier(declared.Annotation) == "ClassVar" {
			continue
		}
		if qualifier(declared.Annotation) == "KW_ONLY" {
			keywordOnly = true
		} else if param, inInit := e.declaredField(declared, keywordOnly); inInit {
			params.put(param)
		}
	}
	class.fromFields = true
	class.Init = e.madeInit(class, slices.Clip(params.list))
}

func (e *extractor) madeInit(class *Class, params Fields) *Function {
	return &Function{Ref: Ref{Module: class.Ref.Module, Name: class.Ref.Name + ".__init__"}, Line: class.Line, Params: params, Result: unstated}
}

// qualifier returns the outermost name of an annotation, such as ClassVar.
func qualifier(annotation syntax.Expr) string {
	if generic, ok := annotation.(*syntax.Subscript); ok {
		annotation = generic.Value
	}
	return syntax.TrailingName(annotation)
}

func (e *extractor) declaredField(declared *syntax.AnnAssign, keywordOnly bool) (param Field, inInit bool) {
	param = Field{Name: e.intern(syntax.TrailingName(declared.Target)), Type: e.annotation(declared.Annotation), Line: declared.Start.Line}
	value := declared.Value
	if name := syntax.CalledName(value); name == "field" || name == "property" {
		if syntax.IsConstant(keywordArgument(value, "init"), syntax.False) {
			return param, false
		}
		keywordOnly = keywordOnly || syntax.IsConstant(keywordArgument(value, "kw_only"), syntax.True)
		param.Wire = e.intern(firstString(value))
		value = cmp.Or(keywordArgument(value, "default"), keywordArgument(value, "default_factory"), keywordArgument(value, "factory"))
	}
	if keywordOnly {
		param.Passing = ByKeyword
	}
	param.Required = value == nil
	e.setDefault(&param, value)
	return param, true
}
