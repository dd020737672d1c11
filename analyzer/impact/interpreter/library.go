package interpreter

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
)

// library stands in for the functions of packages that are not read. It knows
// those that programs commonly pass resources and inputs through.
type library struct {
	in   *Interpreter
	heap *value.Heap
}

// maxExternalName bounds a dotted name, which a loop could otherwise grow without end.
const maxExternalName = 100

// isModelled reports whether the library knows some of an installed package.
func isModelled(top string) bool {
	switch top {
	case "pulumi", "typing", "typing_extensions", "types", "collections", "copy", "dataclasses",
		"functools", "itertools", "contextlib", "importlib", "abc", "enum", "json", "os", "math", "pydantic":
		return true
	}
	return false
}

// externalModule gives one name to modules that hold the same things.
func externalModule(dotted string) value.Value {
	switch dotted {
	case "typing_extensions":
		return value.External("typing")
	case "pulumi.output", "pulumi.resource", "pulumi.config":
		return value.External("pulumi")
	}
	return value.External(dotted)
}

func externalAttribute(parent value.External, name string) value.Value {
	switch {
	case bind.IsTypeCheckingFlag(name):
		// What it guards never runs, but annotations need the names that it imports.
		return value.ByRelease
	case name == "apply" && parent != "pulumi.Output":
		return applyOfUnknownOutput()
	case parent == "builtins":
		return value.External(name)
	case len(parent) > maxExternalName:
		return value.Unknown
	}
	return parent + "." + value.External(name)
}

// existingResourceOptions stands for ResourceOptions with an id or a urn.
const existingResourceOptions value.External = "pulumi.ResourceOptions(id)"

// MayNameExistingResource reports whether a value may be ResourceOptions with an
// id or a urn. Such a resource is read and not created, and needs no inputs.
func MayNameExistingResource(options value.Value) bool {
	return slices.Contains(value.Alternatives(options), value.Value(existingResourceOptions))
}

func (lib library) call(callee value.External, c *value.Call) value.Value {
	// Each part returns nil for a name that is not its own.
	for _, part := range [...]func(string, *value.Call) value.Value{
		lib.callPulumi, lib.callReflection, lib.callContainer, lib.callIterator, lib.callItertools,
	} {
		if result := part(string(callee), c); result != nil {
			return result
		}
	}
	switch callee {
	case "len":
		lib.in.useAs(c.Arg(0), NeedsItems, " in len(…)", c.ArgAt(0))
		return value.Unmodelled(c.Values()...)
	case "abs", "round", "divmod", "math.ceil", "math.floor":
		lib.in.useAs(c.Arg(0), NeedsNumber, " in "+string(callee)+"(…)", c.ArgAt(0))
	case "json.loads":
		lib.in.useAs(c.Arg(0), NeedsText, " in json.loads(…)", c.ArgAt(0))
	case "str", "repr", "json.dumps":
		return value.SomeText
	case "enum.auto": // any number that no other member has
		return value.Integer(lib.heap.Now())
	case "print", "bool", "int", "float", "any", "all": // these add no key to a dict
		return value.Unmodelled(c.Values()...)
	}
	return lib.in.callUnknown(c)
}

func (lib library) callPulumi(name string, c *value.Call) value.Value {
	switch name {
	case "pulumi.Output.all":
		if len(c.Args) == 0 && !c.MoreArgs {
			return &value.Output{Inner: lib.heap.MapDict(c.Keywords, lib.heap.Unwrap)}
		}
		return &value.Output{Inner: lib.heap.MapList(lib.heap.Positional(c), lib.heap.Unwrap)}
	case "pulumi.Output.from_input", "pulumi.Output.secret", "pulumi.Output.unsecret":
		return lib.heap.Lift(c.Arg(0))
	case "pulumi.Output.apply":
		return lib.in.call(&value.Method{Receiver: lib.heap.Lift(c.Arg(0)), Name: "apply"}, c.With(c.Arg(1)))
	case "pulumi.Output.concat", "pulumi.Output.format", "pulumi.Output.json_dumps":
		return &value.Output{Inner: value.SomeText}
	case "pulumi.Config":
		return value.External("pulumi.Config()")
	case "pulumi.Config().require", "pulumi.get_stack", "pulumi.get_project":
		return value.SomeText
	case "pulumi.ResourceOptions":
		if lib.heap.Held(c.Keywords, "id") != nil || lib.heap.Held(c.Keywords, "urn") != nil {
			return existingResourceOptions
		}
		return value.External(name)
	case "pulumi.ResourceOptions.merge":
		if slices.ContainsFunc(lib.heap.Arguments(c), MayNameExistingResource) {
			return existingResourceOptions
		}
	case "pulumi.export":
		return value.None
	}
	return nil
}

func (lib library) callReflection(name string, c *value.Call) value.Value {
	in := lib.in
	switch name {
	case "super":
		return in.newSuper(c)
	case "type":
		return typeOf(c.Arg(0))
	case "isinstance":
		return isInstance(c.Arg(0), c.Arg(1))
	case "getattr":
		return in.getattr(c)
	case "hasattr":
		return in.hasAttribute(c.Arg(0), c.Arg(1))
	case "setattr":
		if attribute, ok := c.Arg(1).(*value.Text); ok {
			in.setAttribute(c.Arg(0), attribute.Value, c.Arg(2), c.KeyAt(1))
		} else if o, ok := c.Arg(0).(*object); ok {
			o.isPartlyKnown, o.attributes.HasUnknownKeys = true, true
		}
		return value.None
	case "vars":
		return in.attribute(c.Arg(0), "__dict__", c.At)
	case "typing.TypeVar":
		return value.OrUnknown(lib.heap.Held(c.Keywords, "bound"))
	case "typing.cast":
		return in.annotations.refineByHint(c.Arg(1), c.Arg(0))
	case "functools.partial":
		if len(c.Args) > 0 {
			return &partial{function: c.Arg(0), given: &value.Call{Args: c.Args[1:], MoreArgs: c.MoreArgs, Keywords: c.Keywords}}
		}
	case "contextlib.suppress": // the with statement reads its arguments
		return &partial{function: value.External(name), given: c}
	case "importlib.import_module":
		if dotted, ok := c.Arg(0).(*value.Text); ok && !strings.HasPrefix(dotted.Value, ".") {
			_, imported := in.importer.importModule(dotted.Value, c.ArgAt(0))
			return imported
		}
	case "importlib.metadata.version", "importlib.metadata.distribution", "importlib_metadata.version", "importlib.util.find_spec",
		"pkg_resources.get_distribution", "inspect.signature", "inspect.getfullargspec", "typing.get_type_hints", "dir":
		return value.ByRelease
	}
	return nil
}
