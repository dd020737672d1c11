package sdk

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Config keys were module variables until mid-2021, and are properties of a
// module class since. Both are modelled as variables of the module.

func (e *extractor) startConfig(value syntax.Expr) {
	if syntax.CalledName(value) == "Config" {
		e.module.Config = &Config{Namespace: e.intern(firstString(value)), Module: e.module.Name}
	}
}

func (e *extractor) configProperties(def *syntax.ClassDef) {
	for _, statement := range def.Body {
		getter, ok := statement.(*syntax.FunctionDef)
		if !ok || !isGetter(getter) {
			continue
		}
		key := e.property(getter)
		if result, ok := getter.Body[len(getter.Body)-1].(*syntax.Return); ok {
			e.addConfigKey(&key, result.Value)
		}
		e.bind(getter.Name, binding{variable: &key, line: key.Line}, bind.Certain)
	}
}

// addConfigKey records a variable whose value is "__config__.get('key') or default".
func (e *extractor) addConfigKey(key *Field, value syntax.Expr) {
	if e.module.Config == nil {
		return
	}
	var defaults []syntax.Expr
	if alternatives, ok := value.(*syntax.BoolOp); ok && alternatives.Op == syntax.Or {
		value, defaults = alternatives.Values[0], alternatives.Values[1:]
	}
	call, ok := value.(*syntax.Call)
	if !ok || !strings.HasPrefix(syntax.DottedName(call.Func), codegen.ConfigVariable+".") {
		return
	}
	key.Wire = e.intern(firstString(call))
	if len(defaults) > 0 {
		e.setDefault(key, &syntax.BoolOp{Op: syntax.Or, Values: defaults})
	}
	e.module.Config.Keys = append(e.module.Config.Keys, *key)
}

// adoptModuleClass handles "sys.modules[__name__].__class__ = C", which gives
// the module the properties of C.
func (e *extractor) adoptModuleClass(class syntax.Expr) {
	if source := e.bindings[syntax.TrailingName(class)].source; source != nil && source.Name == codegen.ConfigClass {
		e.module.Stars = append(e.module.Stars, source.Module)
	} else {
		e.module.hasUnseenNames = true
	}
}
