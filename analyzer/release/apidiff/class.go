package apidiff

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// view is a class with its inherited members.
type view struct {
	attributes sdk.Fields
	// definitions are the methods and nested classes, and byName indexes them.
	definitions []sdk.Symbol
	byName      map[string]sdk.Symbol
	// definers says which class defines each member, if there is more than one.
	definers map[string]*sdk.Class
	// constructor is the class that defines __init__.
	constructor *sdk.Class
	foreign     []string
	open        bool
	// size counts the members that were looked at, overridden ones included.
	size int
}

func (s *side) view(class *sdk.Class) view {
	classes := []*sdk.Class{class}
	var v view
	switch class.Kind {
	case sdk.Resource:
		v.foreign = []string{"CustomResource"}
	case sdk.Plain, sdk.Enum, sdk.ResultType:
		lineage := s.Lineage(class)
		classes = lineage.Classes
		for _, base := range lineage.Foreign {
			v.foreign = append(v.foreign, lastName(base.Name))
		}
	}
	if len(classes) > 1 {
		v.definers = map[string]*sdk.Class{}
	}
	for _, definer := range classes {
		v.add(definer)
	}
	return v
}

func (v *view) add(class *sdk.Class) {
	v.open = v.open || class.Open
	v.size += len(class.Attributes) + len(class.Methods) + len(class.Nested)
	if v.constructor == nil && class.Init != nil {
		v.constructor = class
	}
	if v.definers == nil {
		v.attributes = class.Attributes
	} else {
		for _, attribute := range class.Attributes {
			if v.claim(attribute.Name, class) {
				v.attributes = append(v.attributes, attribute)
			}
		}
	}
	for _, method := range class.Methods {
		v.define(sdk.Symbol{Ref: method.Ref, Function: method}, class)
	}
	for _, nested := range class.Nested {
		v.define(classSymbol(nested), class)
	}
}

// claim reports whether no nearer class has a member of the name.
func (v *view) claim(name string, class *sdk.Class) bool {
	if v.definers == nil {
		return true
	}
	if v.definers[name] != nil {
		return false
	}
	v.definers[name] = class
	return true
}

func (v *view) define(symbol sdk.Symbol, class *sdk.Class) {
	name := lastName(symbol.Ref.Name)
	if isPrivate(name) || !v.claim(name, class) {
		return
	}
	if v.byName == nil {
		v.byName = map[string]sdk.Symbol{}
	}
	v.byName[name] = symbol
	v.definitions = append(v.definitions, symbol)
}

// mayInherit reports whether a class could have a member that its release
// does not define, given the bases that it had while it did define it.
func (v *view) mayInherit(name string, before *view) bool {
	return v.open || slices.ContainsFunc(v.foreign, func(base string) bool {
		members, known := foreignMembers(base)
		if known {
			return slices.Contains(strings.Fields(members), name)
		}
		return !slices.Contains(before.foreign, base)
	})
}

// foreignMembers lists the public members of the bases that SDKs commonly use.
func foreignMembers(base string) (names string, known bool) {
	switch base {
	case "Resource", "CustomResource", "ComponentResource", "ProviderResource":
		return "id urn get_provider register_outputs translate_input_property translate_output_property", true
	case "dict", "Dict", "Mapping", "MutableMapping":
		return "clear copy get items keys pop popitem setdefault update values", true
	case "Enum", "IntEnum", "StrEnum", "Exception", "NamedTuple", "TypedDict", "str", "int", "float":
		return "", true
	default:
		return "", false
	}
}

func (d *differ) compareClasses(o *owner) {
	old, next := o.old.Class, o.next.Class
	if d.budget < 0 {
		return
	}
	before, after := d.old.view(old), d.next.view(next)
	d.spend(before.size + after.size)
	if o.depth == 0 || old.Kind != sdk.Plain {
		d.compareConstructors(o.through(before.constructor), &before, &after, old, next)
	}
	if old.Kind != sdk.InputType { // its attributes are its parameters
		d.compareAttributes(o, &before, &after)
	}
	d.compareDefinitions(o, &before, &after)
	d.compareResources(o, old.Resource, next.Resource)
}

// compareConstructors takes a class with no __init__ anywhere to have an empty one.
func (d *differ) compareConstructors(o *owner, before, after *view, old, next *sdk.Class) {
	oldInit, newInit := d.old.Constructor(old), d.next.Constructor(next)
	if oldInit == nil && old.Kind == sdk.Plain && len(before.foreign) == 0 {
		oldInit = &sdk.Function{}
	}
	if newInit == nil && next.Kind == sdk.Plain && len(after.foreign) == 0 {
		newInit = &sdk.Function{}
	}
	d.compareSignatures(o, oldInit, newInit, report.Passed)
}

func (d *differ) compareAttributes(o *owner, before, after *view) {
	isEnum := o.old.Class.Kind == sdk.Enum
	counterparts, added := match(before.attributes, after.attributes)
	newcomers := indexNewcomers(added, isEnum)
	for i := range before.attributes {
		old := &before.attributes[i]
		f := field{o.through(before.definers[old.Name]), old, counterparts[i], report.Read}
		switch {
		case isHidden(old):
		case f.after != nil && isEnum:
			if defaultsDiffer(old, f.after) {
				d.recordField(f, report.ValueChanged, valueChange(old, f.after))
			}
		case f.after != nil:
			d.compareOutput(f)
		case after.byName[old.Name].Function != nil:
			if old.Type.Kind != sdk.Any && old.Type.Kind != sdk.Named { // or it may have held a function
				d.recordField(f, report.NowMethod, report.Change{})
			}
		case after.byName[old.Name].Class == nil && !after.mayInherit(old.Name, before):
			d.removeField(f, newcomers)
		}
	}
	for _, attribute := range added {
		if definer := after.definers[attribute.Name]; !isHidden(attribute) && (definer == nil || definer == o.next.Class) {
			d.recordField(field{o, nil, attribute, report.Read}, report.Introduced, report.Change{})
		}
	}
}

func (d *differ) compareDefinitions(o *owner, before, after *view) {
	attributes := sdk.Finder{Fields: after.attributes}
	for _, old := range before.definitions {
		name := lastName(old.Ref.Name)
		definer := o.through(before.definers[name])
		next, kept := after.byName[name]
		attribute := attributes.Named(name)
		switch {
		case kept && name == "get" && o.old.Class.Kind == sdk.Resource:
			d.compareSignatures(o, old.Function, next.Function, report.PassedAsState)
		case kept:
			d.compareOwners(d.member(definer, old, next))
		case attribute != nil:
			if old.Function != nil && attribute.Type.Kind != sdk.Any && attribute.Type.Kind != sdk.Named {
				d.recordField(field{definer, standIn(old), attribute, report.Read}, report.NowAttribute, report.Change{})
			}
		case !after.mayInherit(name, before):
			d.removeDefinition(d.member(definer, old, sdk.Symbol{}))
		}
	}
	for _, next := range after.definitions {
		name := lastName(next.Ref.Name)
		if _, known := before.byName[name]; !known && next.Function != nil && next.Ref == childRef(o.next.Ref, name) {
			d.recordField(field{o, nil, standIn(next), report.Read}, report.Introduced, report.Change{Subject: report.Method})
		}
	}
}

// standIn lets a method be reported as the member that it is.
func standIn(method sdk.Symbol) *sdk.Field {
	return &sdk.Field{Name: lastName(method.Ref.Name), Line: int32(lineOf(method))}
}

// removeDefinition records the loss of a method or a nested class.
func (d *differ) removeDefinition(o *owner) {
	change := draft{rank: o.naming.rank, about: o.naming.about, dropped: typesIn(o.old)}
	change.Change = report.Change{
		Subject:     report.Method,
		Symbol:      o.naming.symbol,
		Deprecation: deprecationOf(o.old),
		Origin:      d.origin(o.old.Ref.Module, lineOf(o.old), "", 0),
		Places:      o.places("", report.Named, report.Gone),
	}
	if o.old.Class != nil {
		change.Subject = report.Class
		change.rank++
	}
	// A generated method and its result class have one cause.
	family := o.old.Ref
	family.Name = strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(family.Name, "_", "")), "result")
	if o.naming.members == report.PlainMember && !isResource(o.naming.about) {
		family = o.old.Ref
	}
	d.record(key{family: family, member: "()", kind: report.Gone}, change)
}
