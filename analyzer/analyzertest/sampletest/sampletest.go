// Package sampletest writes a small provider, pulumi_demo, in the generator's shape.
// Its schema is a diff between two releases:
//
//	 resource dns.Zone
//	+  alias demo:index:network.Zone
//	-  ttl int ; notice: Use `ttl_seconds` instead. ; doc: Defaults to `60`.
//	   rules [Rule] required
//
// A declaration is a resource, type, function, enum or config, and may be in a
// package. Its lines are "token", "alias", "notice", or a field: a name, a type,
// and any of required, deprecated, optional (as an output), input, output and
// default=VALUE. A type is str, int, bool, a declared type, an enum as =Tier, a
// list as [T], a map as {T}, or a union as A|B.
package sampletest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

// declaration is a resource, type, function, enum or config of the sample provider.
type declaration struct {
	kind, name, token, notice string
	aliases                   []string
	fields                    []sampleField
}

type sampleField struct {
	name, kind  string
	flags       []string
	notice, doc string
}

func (f sampleField) is(flag string) bool { return slices.Contains(f.flags, flag) }

func (f sampleField) wire() string {
	words := strings.Split(f.name, "_")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

// annotation spells a type, with its classes in the given format.
func annotation(kind, classFormat string) string {
	switch first, second, isUnion := strings.Cut(kind, "|"); {
	case isUnion:
		return "Union[" + annotation(first, classFormat) + ", " + annotation(second, classFormat) + "]"
	case kind[0] == '[':
		return "Sequence[" + annotation(kind[1:len(kind)-1], classFormat) + "]"
	case kind[0] == '{':
		return "Mapping[str, " + annotation(kind[1:len(kind)-1], classFormat) + "]"
	case kind[0] == '=':
		return "'" + kind[1:] + "'"
	case kind[0] <= 'Z':
		return fmt.Sprintf(classFormat, kind)
	}
	return kind
}

// readSchema returns one side of the schema, leaving out the lines marked for the other.
func readSchema(schema string, other byte) []*declaration {
	var all []*declaration
	for line := range strings.Lines(schema) {
		line, doc, _ := strings.Cut(line, " ; doc: ")
		line, notice, _ := strings.Cut(line, " ; notice: ")
		words := strings.Fields(line[1:])
		switch {
		case len(words) == 0 || line[0] == '#' || line[0] == other:
		case line[1] != ' ':
			name := words[len(words)-1]
			all = append(all, &declaration{kind: words[0], name: name, token: "demo:index:" + name})
		case words[0] == "token":
			all[len(all)-1].token = words[1]
		case words[0] == "alias":
			all[len(all)-1].aliases = append(all[len(all)-1].aliases, "pulumi.Alias(type_='"+words[1]+"')")
		case words[0] == "notice":
			all[len(all)-1].notice = strings.Join(words[1:], " ")
		default:
			all[len(all)-1].fields = append(all[len(all)-1].fields, sampleField{words[0], words[1], words[2:], strings.TrimSpace(notice), strings.TrimSpace(doc)})
		}
	}
	return all
}

// each formats every field that lacks a flag. The format may use {name}, {wire}
// and {type}, which is the field's type as an input.
func (d *declaration) each(without string, format func(sampleField) string) string {
	var text strings.Builder
	for _, f := range d.fields {
		if !f.is(without) {
			text.WriteString(strings.NewReplacer("{name}", f.name, "{wire}", f.wire(),
				"{type}", "pulumi.Input["+annotation(f.kind, "'%sArgs'")+"]").Replace(format(f)))
		}
	}
	return text.String()
}

func always(format string) func(sampleField) string {
	return func(sampleField) string { return format }
}

const optionalParameter = ", {name}: Optional[{type}] = None"

func getter(f sampleField, returns string) string {
	decorator := ""
	if f.is("deprecated") || f.notice != "" {
		decorator = "    @_utilities.deprecated('" + cmp.Or(f.notice, "Going away.") + "')\n"
	}
	return "    @property\n    @pulumi.getter(name='{wire}')\n" + decorator +
		"    def {name}(self) -> " + returns + ":\n        return pulumi.get(self, '{name}')\n"
}

// docstring is empty unless some field has a doc.
func (d *declaration) docstring() string {
	if !slices.ContainsFunc(d.fields, func(f sampleField) bool { return f.doc != "" }) {
		return ""
	}
	params := d.each("output", func(f sampleField) string { return "        :param str {name}: " + f.doc + "\n" })
	return "        \"\"\"\n" + params + "        \"\"\"\n"
}

// announcements are the lines of a resource's constructor that tell of its deprecation and its aliases.
func (d *declaration) announcements() (warning, aliases string) {
	if d.notice != "" {
		warning = "    warnings.warn('" + d.notice + "', DeprecationWarning)\n"
	}
	if len(d.aliases) > 0 {
		aliases = "        alias_opts = pulumi.ResourceOptions(aliases=[" + strings.Join(d.aliases, ", ") + "])\n" +
			"        opts = pulumi.ResourceOptions.merge(opts, alias_opts)\n"
	}
	return warning, aliases
}

func defaulting(f sampleField) string {
	for _, flag := range f.flags {
		if value, ok := strings.CutPrefix(flag, "default="); ok {
			return "        if {name} is None:\n            {name} = " + value + "\n"
		}
	}
	return ""
}

func (d *declaration) inputType(name string) string {
	parameters := d.each("output", func(f sampleField) string {
		if f.is("required") {
			return ", {name}: {type}"
		}
		return optionalParameter
	})
	return "@pulumi.input_type\nclass " + name + "Args:\n    def __init__(__self__, *" + parameters + "):\n" + d.docstring() +
		d.each("output", func(f sampleField) string { return defaulting(f) + "        pulumi.set(__self__, '{name}', {name})\n" }) +
		d.each("output", func(f sampleField) string { return getter(f, "Optional[{type}]") })
}

func (d *declaration) outputType(header string) string {
	return "@pulumi.output_type\nclass " + header + ":\n    def __init__(__self__" + d.each("", always(", {name}=None")) + "):\n        pass\n" +
		d.each("", func(f sampleField) string { return getter(f, annotation(f.kind, "'outputs.%s'")) })
}

func indent(code string) string {
	var indented strings.Builder
	for line := range strings.Lines(code) {
		indented.WriteString("    " + line)
	}
	return indented.String()
}

func (d *declaration) resource(name string) string {
	inputs := "(__self__, resource_name: str, opts: Optional[pulumi.ResourceOptions] = None" + d.each("output", always(optionalParameter)) + ", __props__=None):\n"
	warning, aliases := d.announcements()
	return "__all__ = ['" + name + "Args', '" + name + "']\n" + d.inputType(name) +
		"class " + name + "(pulumi.CustomResource):\n" + warning + "    @overload\n    def __init__" + inputs + d.docstring() + "        ...\n" +
		"    @overload\n    def __init__(__self__, resource_name: str, args: " + name + "Args, opts=None):\n        ...\n" +
		"    def __init__(__self__, resource_name: str, *args, **kwargs):\n        __self__._internal_init(resource_name, *args, **kwargs)\n" +
		"    def _internal_init" + inputs + "        if opts.id is None:\n            pass\n" + indent(d.each("output", func(f sampleField) string {
		check := defaulting(f)
		if f.is("required") {
			check = "        if {name} is None and not opts.urn:\n            raise TypeError(\"Missing required property '{name}'\")\n"
		}
		return check + "        __props__.__dict__['{name}'] = {name}\n"
	})) + aliases + "        super(" + name + ", __self__).__init__('" + d.token + "', resource_name, __props__, opts)\n" +
		"    @staticmethod\n    def get(resource_name: str, id: pulumi.Input[str], opts=None" + d.each("input", always(optionalParameter)) + ") -> '" + name + "':\n        pass\n" +
		d.each("input", func(f sampleField) string {
			if f.is("optional") {
				return getter(f, "pulumi.Output[Optional["+f.kind+"]]")
			}
			return getter(f, "pulumi.Output["+annotation(f.kind, "'outputs.%s'")+"]")
		})
}

func (d *declaration) function(name string) string {
	result := "Get" + strings.ToUpper(name[4:5]) + name[5:] + "Result"
	signature := "(" + d.each("", always("{name}: Optional[{type}] = None, ")) + "opts: Optional[pulumi.InvokeOptions] = None)"
	body := ":\n    __args__ = dict()\n" + d.each("", always("    __args__['{wire}'] = {name}\n")) + "    __ret__ = pulumi.runtime."
	invocation := "('" + d.token + "', __args__, opts=opts, typ=" + result + ")\n"
	return fmt.Sprintf("__all__ = ['%s', 'Awaitable%[1]s', '%s', '%[2]s_output']\n", result, name) + d.outputType(result) +
		"class Awaitable" + result + "(" + result + "):\n    def __await__(self):\n        yield self\n" +
		"def " + name + signature + " -> Awaitable" + result + body + "invoke" + invocation +
		"def " + name + "_output" + signature + " -> pulumi.Output[" + result + "]" + body + "invoke_output" + invocation
}

const samplePrelude = `import warnings
import pulumi
from enum import Enum
from typing import Mapping, NotRequired, Optional, Sequence, TypedDict, Union, overload
from pulumi_demo import _utilities
`

// Releases writes the two sides of a schema, as versions 1.0.0 and 2.0.0.
func Releases(schema string) (oldRelease, newRelease releasetest.Release) {
	return release(schema, "1.0.0", '+'), release(schema, "2.0.0", '-')
}

func release(schema, version string, other byte) releasetest.Release {
	files := map[string]string{"pulumi_demo/_utilities.py": "def deprecated(message): pass\n"}
	add := func(file, text string) {
		file = path.Join("pulumi_demo", file)
		if files[file] == "" {
			files[file] = samplePrelude
		}
		files[file] += text
	}
	declarations := readSchema(schema, other)
	// A package with types of its own sees only those, and any other sees the root's.
	hasTypes := map[string]bool{"": true}
	for _, d := range declarations {
		dir, _ := d.place()
		hasTypes[dir] = hasTypes[dir] || d.kind == "type" || d.kind == "enum"
	}
	for dir, has := range hasTypes {
		if has {
			add(dir+"__init__.py", "from ._enums import *\nfrom ._inputs import *\nfrom . import outputs\n")
			add(dir+"_inputs.py", "from ._enums import *\n")
			add(dir+"outputs.py", "from . import outputs\nfrom ._enums import *\n")
			add(dir+"_enums.py", "")
		}
	}
	addModule := func(dir, name, text string) {
		types := "pulumi_demo"
		if hasTypes[dir] {
			types = strings.ReplaceAll(path.Join(types, dir), "/", ".")
		}
		add(dir+name+".py", fmt.Sprintf("from %s import outputs\nfrom %[1]s._enums import *\nfrom %[1]s._inputs import *\n", types)+text)
		add(dir+"__init__.py", "from ."+name+" import *\n")
	}
	for _, d := range declarations {
		dir, name := d.place()
		switch d.kind {
		case "resource":
			addModule(dir, strings.ToLower(name), d.resource(name))
		case "function":
			addModule(dir, name, d.function(name))
		case "type":
			add(dir+"_inputs.py", "class "+name+"ArgsDict(TypedDict):\n"+d.each("", func(f sampleField) string {
				if f.is("required") {
					return "    {name}: {type}\n"
				}
				return "    {name}: NotRequired[{type}]\n"
			})+d.inputType(name))
			add(dir+"outputs.py", d.outputType(name+"(dict)"))
		case "enum":
			add(dir+"_enums.py", "class "+name+"(str, Enum):\n"+d.each("", func(f sampleField) string { return "    {name} = '" + f.kind + "'\n" }))
		case "config":
			add("config/__init__.py", "import sys\nfrom .vars import _ExportableConfig\nsys.modules[__name__].__class__ = _ExportableConfig\n")
			add("config/vars.py", "import types\n__config__ = pulumi.Config('demo')\nclass _ExportableConfig(types.ModuleType):\n"+
				d.each("", func(f sampleField) string {
					return "    @property\n    def {name}(self) -> Optional[" + f.kind + "]:\n        return __config__.get('{wire}')\n"
				}))
		}
	}
	return releasetest.Release{Name: "pulumi-demo", Version: version, Files: files}
}

// place returns the folder of the declaration's package, with its slash, and its bare name.
func (d *declaration) place() (dir, name string) {
	return path.Split(strings.ReplaceAll(d.name, ".", "/"))
}
