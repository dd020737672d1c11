package interpreter

import (
	"strings"
)

// maxExternalName bounds a dotted name, which a loop could otherwise grow without end.
const maxExternalName = 100

// isModelled reports whether the interpreter knows some of an installed package.
func isModelled(top string) bool {
	switch top {
	case "pulumi", "typing", "typing_extensions", "types", "collections", "copy", "dataclasses",
		"functools", "itertools", "contextlib", "importlib", "abc", "enum", "json", "os":
		return true
	}
	return false
}

// lastName drops the module.
func (e external) lastName() string { return string(e[strings.LastIndexByte(string(e), '.')+1:]) }

func externalModule(dotted string) external {
	switch dotted {
	case "typing_extensions":
		return "typing"
	case "pulumi.output", "pulumi.resource", "pulumi.config":
		return "pulumi"
	}
	return external(dotted)
}

func externalAttribute(parent external, name string) value {
	switch {
	case name == "TYPE_CHECKING":
		return probe
	case name == "apply" && parent != "pulumi.Output":
		return &method{&output{unknown}, name}
	case parent == "builtins":
		return external(name)
	case len(parent) > maxExternalName:
		return unknown
	}
	return parent + "." + external(name)
}

// lookupOptions stands for ResourceOptions that name an existing resource, which needs no inputs.
const lookupOptions external = "pulumi.ResourceOptions(id)"

func (in *interpreter) callExternal(name external, c *call) value {
	for _, library := range [...]func(external, *call) value{in.callPulumi, in.callReflection, in.callContainer, in.callIterator, in.callItertools} {
		if result := library(name, c); result != nil {
			return result
		}
	}
	switch name {
	case "str", "repr", "json.dumps":
		return someText
	case "enum.auto":
		return integer(in.now())
	case "print", "len", "bool", "int", "float", "any", "all":
		return vagueResult(c.values()...)
	}
	return in.callUnknown(c)
}

func (in *interpreter) callPulumi(name external, c *call) value {
	switch name {
	case "pulumi.Output.all":
		if len(c.args) == 0 && !c.moreArgs {
			return &output{in.mapValues(c.keywords, in.unwrap)}
		}
		return &output{in.mapList(in.positional(c), in.unwrap)}
	case "pulumi.Output.from_input", "pulumi.Output.secret", "pulumi.Output.unsecret":
		return in.lift(c.arg(0))
	case "pulumi.Output.apply":
		return in.call(&method{in.lift(c.arg(0)), "apply"}, c.with(c.arg(1)))
	case "pulumi.Output.concat", "pulumi.Output.format", "pulumi.Output.json_dumps":
		return &output{someText}
	case "pulumi.Config":
		return external("pulumi.Config()")
	case "pulumi.Config().require", "pulumi.get_stack", "pulumi.get_project":
		return someText
	case "pulumi.ResourceOptions":
		if in.held(c.keywords, "id") != nil || in.held(c.keywords, "urn") != nil {
			return lookupOptions
		}
		return name
	case "pulumi.export":
		return none
	}
	return nil
}

func (in *interpreter) callReflection(name external, c *call) value {
	switch name {
	case "super":
		return in.newSuper(c)
	case "type":
		return in.typeOfValue(c.arg(0))
	case "isinstance":
		return in.isInstance(c.arg(0), c.arg(1))
	case "getattr":
		return in.getattr(c)
	case "hasattr":
		return in.hasattr(c.arg(0), c.arg(1))
	case "setattr":
		if attribute, ok := c.arg(1).(*text); ok {
			in.setAttribute(c.arg(0), attribute.value, c.arg(2), c.argSite(1))
		} else if o, ok := c.arg(0).(*object); ok {
			o.loose, o.attributes.open = true, true
		}
		return none
	case "vars":
		return in.attribute(c.arg(0), "__dict__", c.at)
	case "typing.TypeVar":
		return orUnknown(in.held(c.keywords, "bound"))
	case "typing.cast":
		return in.hinted(c.arg(1), c.arg(0))
	case "functools.partial":
		if len(c.args) > 0 {
			return &partial{c.arg(0), &call{args: c.args[1:], moreArgs: c.moreArgs, keywords: c.keywords}}
		}
	case "contextlib.suppress":
		return &partial{name, c}
	case "importlib.import_module":
		if dotted, ok := c.arg(0).(*text); ok && !strings.HasPrefix(dotted.value, ".") {
			chain := in.importChain(0, dotted.value)
			return in.imported(chain[len(chain)-1], c.argSite(0))
		}
	case "importlib.metadata.version", "importlib.metadata.distribution", "importlib_metadata.version", "importlib.util.find_spec",
		"pkg_resources.get_distribution", "inspect.signature", "inspect.getfullargspec", "typing.get_type_hints", "dir":
		return probe
	}
	return nil
}
