package judge

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// That the model of a release lacks a name does not mean that Python would.
// These functions say when it does.

// words is a set of names.
type words []string

func (w words) has(name string) bool { return slices.Contains(w, name) }

// The public attributes that values have from Python or from the core pulumi.
var (
	textAttributes = words(strings.Fields("capitalize casefold center count encode endswith expandtabs find format format_map index " +
		"isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper " +
		"join ljust lower lstrip maketrans partition removeprefix removesuffix replace rfind rindex rjust rpartition " +
		"rsplit rstrip split splitlines startswith strip swapcase title translate upper zfill"))
	listAttributes = words(strings.Fields("append clear copy count extend index insert pop remove reverse sort"))
	dictAttributes = words(strings.Fields("clear copy fromkeys get items keys pop popitem setdefault update values"))
	// Any value may really be an Output, which passes on only the attributes that it lacks itself.
	outputAttributes = words(strings.Fields("all apply concat format from_input future get is_known is_secret json_dumps json_loads " +
		"recover resources secret unsecret"))
	resourceAttributes = words(strings.Fields("get_provider id package pulumi_resource_name pulumi_resource_type pulumi_type " +
		"register_outputs translate_input_property translate_output_property urn"))
)

// attributesOfShape lists the methods of a string, a list or a dict.
func attributesOfShape(shape compat.Shape) words {
	return [...]words{compat.ScalarShape: textAttributes, compat.ListShape: listAttributes, compat.ObjectShape: dictAttributes}[shape]
}

// existingPrefix returns the longest start of a dotted name that is a module of the release.
func (r *release) existingPrefix(dotted string) string {
	for dotted != "" && !r.HasModule(dotted) {
		dotted = bind.Parent(dotted)
	}
	return dotted
}

// lacksModule reports whether importing a module that the release has no file for is certain to fail.
func (r *release) lacksModule(dotted string) bool {
	prefix := r.existingPrefix(dotted)
	if prefix == "" {
		return false
	}
	name := bind.Root(dotted[len(prefix)+1:])
	_, mayExist := r.Lookup(prefix, name)
	return !mayExist && r.lacksMember(sdk.Symbol{Module: r.Module(prefix)}, name)
}

// lacksMember reports whether a name that was not found in a module or a class is certainly not there.
func (r *release) lacksMember(parent sdk.Symbol, name string) bool {
	class := parent.Class
	switch {
	case strings.HasPrefix(name, "__"):
		return false
	case parent.Module != nil:
		// Another distribution can add to a folder that has no __init__.py.
		return parent.Module.Path != ""
	case class == nil || !bind.IsPublic(name) || name == "mro":
		return false
	case class.Kind == sdk.Enum:
		return !textAttributes.has(name) && name != "name" && name != "value"
	}
	return r.lacksAttribute(class, name)
}

// lacksAttribute reports whether an attribute that was not found in a class is certainly not on its instances.
func (r *release) lacksAttribute(class *sdk.Class, name string) bool {
	if !bind.IsPublic(name) || outputAttributes.has(name) || class.Open {
		return false
	}
	switch class.Kind {
	case sdk.Resource:
		// Pulumi sets an attribute for each input too.
		return !resourceAttributes.has(name) && !r.isInput(class, name)
	case sdk.OutputType:
		return !dictAttributes.has(name)
	case sdk.InputType, sdk.ResultType:
		return true
	}
	return class.Kind == sdk.Plain && !r.MayHaveUnseenMembers(class)
}

func (r *release) mayHaveUnseenMembers(class *sdk.Class) bool {
	return isKind(class, sdk.Plain) && r.MayHaveUnseenMembers(class)
}

func (r *release) isInput(resource *sdk.Class, name string) bool {
	constructor := r.constructor(resource)
	return constructor != nil && constructor.Params.Named(name) != nil
}

func (r *release) isGenerated(enum *sdk.Class) bool {
	return bind.LastPart(enum.Ref.Module) == codegen.EnumsModule
}

// mayBeUnderstoodAs returns the field that a provider may take a dict's key for,
// though the SDK does not spell it so, or nil. Pulumi sends such a key unchanged.
func mayBeUnderstoodAs(key string, fields sdk.Fields) *sdk.Field {
	if key == "" {
		return nil
	}
	// Kubernetes takes its own x-kubernetes-int-or-string. A bridged provider turns
	// any key into Terraform's name, so "Effect" is as good as "effect".
	key = strings.ToLower(key[:1]) + strings.ReplaceAll(key[1:], "-", "_")
	if field := fields.Keyed(key); field != nil {
		return field
	}
	// Terraform's name for the list "definitions" is definition.
	for _, plural := range [...]string{key + "s", key + "es", strings.TrimSuffix(key, "y") + "ies"} {
		if field := fields.Keyed(plural); field != nil && field.Type.Kind == sdk.List {
			return field
		}
	}
	return nil
}
