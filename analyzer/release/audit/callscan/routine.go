package callscan

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// The generator's helpers are known by what they do, so that anything else in
// the same file, or in the same function, is still reported.

// isRoutine reports whether a call that could be suspicious does something ordinary.
func (x *examiner) isRoutine(call *syntax.Call, callee string) bool {
	if importsByName(callee) {
		name := argument(call, 0, "name")
		if module, ok := x.constant(name, x.scope); ok && codegen.IsLazyImport(bind.LastPart(callee)) {
			x.noteModule(module, call)
		}
		return x.isPlainImport(name)
	}
	return callee == "subprocess.check_call" && x.notePluginInstall(call)
}

// noteRegisteredModules notes the modules in the tables that register is given.
func (x *examiner) noteRegisteredModules(call *syntax.Call) {
	if syntax.CalledName(call) != codegen.Register {
		return
	}
	for i, keyword := range []string{"resource_modules", "resource_packages"} {
		text, _ := x.constant(argument(call, i, keyword), x.scope)
		var table []struct{ FQN string }
		_ = json.Unmarshal([]byte(text), &table) // what is no table imports nothing
		for _, entry := range table {
			x.noteModule(entry.FQN, call)
		}
	}
}

func (x *examiner) noteModule(dotted string, at syntax.Node) {
	top := bind.Root(dotted)
	if last := len(x.facts.Modules) - 1; top != "" && (last < 0 || x.facts.Modules[last].Value != top) {
		x.facts.Modules = append(x.facts.Modules, setting(importedPackage, top, at))
	}
}

// isPlainImport reports whether importing a name does no more than an import
// statement could. What is then done with the module is judged like any other.
func (x *examiner) isPlainImport(name syntax.Expr) bool {
	if _, ok := x.constant(name, x.scope); ok {
		return true
	}
	return x.isOwnSubmodule(name) || x.isRegisteredModule(name) || x.isLazyImportersParameter(name)
}

// isOwnSubmodule matches f'{__name__}.{name}'.
func (x *examiner) isOwnSubmodule(name syntax.Expr) bool {
	text, ok := name.(*syntax.JoinedStr)
	if !ok || len(text.Values) < 2 {
		return false
	}
	first, isField := text.Values[0].(*syntax.FormattedValue)
	dot, isText := text.Values[1].(*syntax.Str)
	return isField && isText && first.Spec == nil && x.module.Text(first.Value) == "__name__" &&
		len(x.variablesOf(first.Value, x.scope)) == 0 && strings.HasPrefix(dot.Value(), ".")
}

// isRegisteredModule matches self.mod_info['fqn'], a module from the table that
// the SDK registers with Pulumi.
func (x *examiner) isRegisteredModule(name syntax.Expr) bool {
	entry, ok := name.(*syntax.Subscript)
	return ok && x.nameIn(entry.Index, x.scope) == "fqn" && oneOf(x.module.Text(entry.Value), "self.mod_info self.pkg_info")
}

// isLazyImportersParameter reports whether a lazy importer passes on the name
// that it was given. Its callers are checked instead.
func (x *examiner) isLazyImportersParameter(name syntax.Node) bool {
	variables := x.variablesOf(name, x.scope)
	if len(variables) != 1 {
		return false
	}
	v := variables[0]
	return v.parameter != nil && codegen.IsLazyImport(v.parameter.calledAs) && v.parameter.position == 0 &&
		len(v.values)+len(v.inputs)+len(v.imports) == 0
}

// isLazyLoad matches loader.exec_module(module_from_spec(find_spec(name))), by
// way of variables, in a lazy importer.
func (x *examiner) isLazyLoad(call *syntax.Call) bool {
	value := syntax.Node(argument(call, 0, "module"))
	for _, maker := range []string{"importlib.util.module_from_spec", "importlib.util.find_spec"} {
		variables := x.variablesOf(value, x.scope)
		if len(variables) != 1 || len(variables[0].values) != 1 {
			return false
		}
		made, ok := variables[0].values[0].node.(*syntax.Call)
		if !ok || len(made.Args) != 1 || !slices.Equal(x.resolve(made.Func, x.scope), []string{maker}) {
			return false
		}
		value = made.Args[0]
	}
	return x.isLazyImportersParameter(value)
}

// notePluginInstall matches the old setup.py's
// check_call(['pulumi', 'plugin', 'install', 'resource', NAME, VERSION, '--server', URL]),
// and notes its settings, which are judged as the plugin's.
func (x *examiner) notePluginInstall(call *syntax.Call) bool {
	if len(call.Args) != 1 || len(call.Keywords) > 0 {
		return false
	}
	var words []string
	command, _ := syntax.Elements(call.Args[0])
	for _, element := range command {
		word, ok := x.constant(element, x.scope)
		if !ok {
			return false
		}
		words = append(words, word)
	}
	hasServer := len(words) == 8 && words[6] == "--server"
	if (len(words) != 6 && !hasServer) || !slices.Equal(words[:4], []string{"pulumi", "plugin", "install", "resource"}) ||
		strings.HasPrefix(words[4], "-") || strings.HasPrefix(words[5], "-") {
		return false
	}
	x.facts.Plugin = append(x.facts.Plugin, setting(PluginName, words[4], call), setting(PluginVersion, words[5], call))
	if hasServer {
		x.facts.Plugin = append(x.facts.Plugin, setting(PluginServer, words[7], call))
	}
	return true
}
