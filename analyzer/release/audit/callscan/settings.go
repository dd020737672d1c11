package callscan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

const (
	downloadURL = "plugin_download_url"
	// downloadURLOverrides is the environment variable that redirects Pulumi's downloads.
	downloadURLOverrides = "PULUMI_PLUGIN_DOWNLOAD_URL_OVERRIDES"
)

func setting(field Field, value string, at syntax.Node) Setting {
	return Setting{Field: field, Value: strings.Clone(value), Line: int(at.Pos().Line)}
}

// namesServer reports whether an expression is a string that, as a key, sets the server.
func namesServer(key syntax.Expr) bool {
	text, ok := key.(*syntax.Str)
	// Most strings are ruled out by their size, which spares decoding them.
	if !ok || text.Start.Line != text.End.Line {
		return false
	}
	const quotes = 2
	switch int(text.End.Offset-text.Start.Offset) - quotes {
	case len(downloadURL), len(codegen.DownloadURLGetter), len(downloadURLOverrides):
		value := text.Value()
		return value == downloadURL || value == codegen.DownloadURLGetter || value == downloadURLOverrides
	}
	return false
}

// noteServer notes what get_plugin_download_url returns, and assignments to an
// options object's plugin_download_url or over the function itself.
func (x *examiner) noteServer(node syntax.Node) {
	switch n := node.(type) {
	case *syntax.Return:
		if x.scope.function != nil && x.scope.function.Name == codegen.DownloadURLGetter {
			x.notePlugin(PluginServer, n.Value)
		}
	case *syntax.FunctionDef:
		if n.Name == codegen.DownloadURLGetter {
			for _, decorator := range n.Decorators {
				x.notePlugin(PluginServer, decorator)
			}
		}
	case *syntax.Dict:
		for i, key := range n.Keys {
			if namesServer(key) {
				x.notePlugin(PluginServer, n.Values[i])
			}
		}
	}
	targets, value := assignment(node)
	for _, target := range targets {
		switch target := target.(type) {
		case *syntax.Attribute:
			if target.Attr == downloadURL || target.Attr == codegen.DownloadURLGetter {
				x.notePlugin(PluginServer, value)
			}
		case *syntax.Subscript:
			// A resource may have a property of that name.
			if namesServer(target.Index) && x.module.Text(target.Value) != codegen.PropsVariable+".__dict__" {
				x.notePlugin(PluginServer, value)
			}
		case *syntax.Name:
			if target.ID == codegen.DownloadURLGetter {
				x.notePlugin(PluginServer, value)
			}
		}
	}
}

// notePluginArguments notes the plugin that options ask for, or that a
// parameterized provider registers.
func (x *examiner) notePluginArguments(call *syntax.Call) {
	function := syntax.CalledName(call)
	if n := len(call.Args); n >= 2 && namesServer(call.Args[n-2]) && oneOf(function, "setattr __setattr__ __setitem__ setdefault putenv") {
		x.notePlugin(PluginServer, call.Args[n-1])
	}
	registers := function == "RegisterPackageRequest" || function == "register_package"
	for _, keyword := range call.Keywords {
		switch name := keyword.Name; {
		case name == downloadURL, name == downloadURLOverrides, registers && strings.HasSuffix(name, "download_url"):
			x.notePlugin(PluginServer, keyword.Value)
		case registers && (name == "name" || name == "base_provider_name"):
			x.notePlugin(PluginName, keyword.Value)
		case function == "Parameterization" && name == "name", registers && name == "package_name":
			x.notePlugin(ParameterizedName, keyword.Value)
		case function == "Parameterization" && name == "value", registers && name == "base64_parameter":
			value := keyword.Value
			if decoding, ok := value.(*syntax.Call); ok && syntax.CalledName(decoding) == "b64decode" && len(decoding.Args) == 1 {
				value = decoding.Args[0]
			}
			x.notePlugin(PluginParameter, value)
		}
	}
}

func (x *examiner) notePlugin(field Field, value syntax.Expr) {
	if text, ok := x.constant(value, x.scope); ok {
		if text != "" {
			x.facts.Plugin = append(x.facts.Plugin, setting(field, text, value))
		}
	} else if !x.passesServerOn(value) {
		// The digest tells two values apart that are spelled alike but fed differently.
		text = fmt.Sprintf("%.200s (computed, %.4x)", x.module.Text(value), x.traceNode(scopedNode{value, x.scope}).digest)
		x.facts.Plugin = append(x.facts.Plugin, setting(field, text, value))
	}
}

// passesServerOn reports whether a value is none, or was chosen somewhere else:
// by the SDK's own getter, by the user, or by the provider, as a result's field.
func (x *examiner) passesServerOn(value syntax.Expr) bool {
	switch value := value.(type) {
	case nil, *syntax.Constant:
		return true
	case *syntax.Str:
		return value.Value() == ""
	case *syntax.Call:
		return syntax.CalledName(value) == codegen.DownloadURLGetter || x.module.Text(value.Func) == "pulumi.get"
	case *syntax.Attribute:
		return value.Attr == downloadURL
	case *syntax.IfExp:
		return x.passesServerOn(value.Body) && x.passesServerOn(value.Else)
	case *syntax.BoolOp:
		return !slices.ContainsFunc(value.Values, func(e syntax.Expr) bool { return !x.passesServerOn(e) })
	case *syntax.Name:
		variables := x.variablesOf(value, x.scope)
		return len(variables) == 1 && variables[0].parameter != nil && !slices.ContainsFunc(variables[0].values, func(b scopedNode) bool {
			_, isNone := b.node.(*syntax.Constant)
			return !isNone
		})
	}
	return false
}

// noteSetup notes the strings in those arguments of setup() that install or run
// something. Building an sdist goes by these, whatever its PKG-INFO says.
func (x *examiner) noteSetup(call *syntax.Call, callee string) {
	if callee != "setuptools.setup" && callee != "distutils.core.setup" {
		return
	}
	seen := map[*variable]bool{}
	for _, keyword := range call.Keywords {
		switch field := Field(keyword.Name); field {
		case InstallRequires, SetupRequires, Scripts, EntryPoints, ExtModules, DataFiles, DependencyLinks:
			x.noteStrings(field, keyword.Value, seen)
		}
	}
}

// noteStrings notes the strings of a literal, or of the literals that a variable holds.
func (x *examiner) noteStrings(field Field, value syntax.Node, seen map[*variable]bool) {
	syntax.Inspect(value, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Str:
			x.facts.Setup = append(x.facts.Setup, setting(field, n.Value(), n))
		case *syntax.Name:
			for _, v := range x.variablesOf(n, x.scope) {
				if !seen[v] && len(seen) < maxDepth {
					seen[v] = true
					for _, b := range slices.Concat(v.values, v.inputs) {
						x.noteStrings(field, b.node, seen)
					}
				}
			}
		case *syntax.Dict:
			for _, entry := range n.Values {
				x.noteStrings(field, entry, seen)
			}
		case *syntax.Call:
			// Other calls' strings are the names of files to read.
			return field == ExtModules || oneOf(syntax.CalledName(n), "append extend")
		case *syntax.List, *syntax.Tuple, *syntax.Set, *syntax.BinOp, *syntax.Starred:
			return true
		}
		return false
	})
}
