package flow

import (
	"slices"
	"strings"
)

// maxExternalName bounds a dotted name, which a loop could otherwise grow without end.
const maxExternalName = 100

// isModelled reports whether the interpreter knows some of an installed package.
func isModelled(top string) bool {
	switch top {
	case "pulumi", "typing", "typing_extensions", "types", "collections", "copy", "dataclasses",
		"functools", "itertools", "contextlib", "importlib", "abc", "json", "os":
		return true
	}
	return false
}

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
	for _, library := range [...]func(external, *call) value{in.callPulumi, in.callReflection, in.callContainer, in.callIterator} {
		if result := library(name, c); result != nil {
			return result
		}
	}
	switch name {
	case "str", "repr", "json.dumps":
		return someText
	case "print", "len", "bool", "int", "float", "range", "any", "all", "sum":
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
		all := in.newList(slices.Concat(c.values(), c.spread), !c.moreArgs)
		return &output{in.mapValues(all, in.unwrap)}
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
	case "vars", "dataclasses.asdict":
		if attributes, ok := in.attribute(c.arg(0), "__dict__", c.at).(*dict); ok {
			return in.copyDict(attributes)
		}
		return unknown
	case "typing.cast":
		return in.refine(c.arg(1), func() value { return in.instanceOf(c.arg(0)) })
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
	case "importlib.metadata.version", "importlib.util.find_spec", "pkg_resources.get_distribution", "inspect.signature", "dir":
		return probe
	}
	return nil
}

// getattr follows a name that is known. Looking a name up this way is how code
// copes with several releases, so it is never a certain hit.
func (in *interpreter) getattr(c *call) value {
	name, known := c.arg(1).(*text)
	if !known {
		in.readAnything(c.arg(0), c.at)
		return unknown
	}
	start := len(in.uses)
	v := in.attribute(c.arg(0), name.value, c.argSite(1))
	in.doubtSince(start)
	if len(c.args) > 2 && in.hasattr(c.arg(0), name) == probe {
		return in.join(v, probe)
	}
	return in.join(v, c.argOr(2, nil))
}

func (in *interpreter) callContainer(name external, c *call) value {
	switch name {
	case "dict", "collections.OrderedDict", "types.MappingProxyType":
		return in.newDictFrom(c)
	case "collections.defaultdict":
		return in.mappingOf(in.call(c.arg(0), c.with()))
	case "list", "tuple", "iter", "set", "frozenset":
		if len(c.args) == 0 {
			return in.newList(nil, !c.moreArgs)
		}
		return in.copyOf(in.iterate(c.arg(0), c.argSite(0)), true)
	case "types.SimpleNamespace":
		return &object{attributes: in.newDictFrom(c)}
	case "copy.copy":
		return in.mapValues(c.arg(0), func(v value) value { return v })
	case "copy.deepcopy":
		return in.deepCopy(c.arg(0), map[value]value{})
	case "dataclasses.field":
		if factory := in.held(c.keywords, "default_factory"); factory != nil {
			return in.call(factory, c.with())
		}
		return orUnknown(in.held(c.keywords, "default"))
	case "dataclasses.replace":
		if o, ok := c.arg(0).(*object); ok {
			replaced := &object{o.class, in.copyDict(o.attributes), o.loose}
			in.update(replaced.attributes, c.keywords)
			return replaced
		}
	}
	return nil
}

func (in *interpreter) newDictFrom(c *call) *dict {
	d := in.newDict(c.at)
	in.update(d, c.argOr(0, none))
	in.update(d, c.keywords)
	d.open = d.open || c.moreArgs
	return d
}

// mapValues copies a dict or a list, changing each value. Anything else stays as it is.
func (in *interpreter) mapValues(container value, change func(value) value) value {
	switch container := container.(type) {
	case *list:
		clone := in.copyOf(container, true)
		for i, item := range clone.items {
			clone.items[i] = change(item)
		}
		return clone
	case *dict:
		clone := in.copyDict(container)
		for _, s := range clone.slots {
			var changed value
			for _, alternative := range alternatives(s.cell.value) {
				if e, ok := alternative.(*entry); ok {
					alternative = &entry{e.at, change(e.value), e.doubted}
				}
				changed = in.join(changed, alternative)
			}
			s.cell.value = changed
		}
		return clone
	case *union:
		return in.each(container, func(member value) value { return in.mapValues(member, change) })
	}
	return container
}

func (in *interpreter) deepCopy(v value, copies map[value]value) value {
	if clone, seen := copies[v]; seen {
		return clone
	}
	if !in.hasFuel() || in.callDepth >= maxCallDepth {
		return unknown
	}
	copies[v] = unknown // what a cycle finds
	in.callDepth++
	copies[v] = in.mapValues(v, func(item value) value { return in.deepCopy(item, copies) })
	in.callDepth--
	return copies[v]
}

func (in *interpreter) callIterator(name external, c *call) value {
	over := func(i int) *list { return in.iterate(c.arg(i), c.argSite(i)) }
	switch name {
	case "sorted", "reversed":
		return in.copyOf(in.callKey(c, over(0)), false)
	case "min", "max":
		return in.item(in.callKey(c, over(0)), unknown, c.at)
	case "next":
		return in.join(in.item(over(0), integer(0), c.at), c.argOr(1, nil))
	case "enumerate":
		return in.mapValues(over(0), func(item value) value { return in.newList([]value{someNumber, item}, true) })
	case "map":
		return in.mapValues(over(1), func(item value) value { return in.call(c.arg(0), c.with(item)) })
	case "filter":
		kept := in.newList(nil, false)
		for _, item := range in.copyOf(over(1), true).items {
			if c.arg(0) == none || truth(in.call(c.arg(0), c.with(item))) != no {
				kept.items = append(kept.items, item)
			}
		}
		return kept
	case "zip":
		sources := make([]*list, len(c.args))
		for i := range sources {
			sources[i] = over(i)
		}
		return in.zip(sources)
	case "itertools.chain":
		all := in.newList(nil, !c.moreArgs)
		for i := range c.args {
			in.extend(all, over(i))
		}
		return all
	}
	return nil
}

// callKey runs the key function of a sort on the items.
func (in *interpreter) callKey(c *call, l *list) *list {
	if key := in.held(c.keywords, "key"); key != nil {
		in.call(key, c.with(in.joinAll(l.items)))
	}
	return l
}

func (in *interpreter) zip(sources []*list) *list {
	exact, length := len(sources) > 0, maxListCopy
	for _, source := range sources {
		exact, length = exact && source.exact && len(source.items) <= maxListCopy, min(length, len(source.items))
	}
	if !exact {
		length = 1
	}
	zipped := in.newList(nil, exact)
	for i := range length {
		row := in.newList(nil, true)
		for _, source := range sources {
			if in.fuel--; exact {
				row.items = append(row.items, source.items[i])
			} else {
				row.items = append(row.items, in.joinAll(source.items))
			}
		}
		zipped.items = append(zipped.items, row)
	}
	return zipped
}
