package apidiff

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// classView is a class with its inherited members.
type classView struct {
	attributes sdk.Fields
	// definitions are the methods and nested classes, and byName indexes them.
	definitions []sdk.Symbol
	byName      map[string]sdk.Symbol
	// definers says which class defines each member, if there is more than one.
	definers map[string]*sdk.Class
	// constructor is the class that defines __init__.
	constructor *sdk.Class
	// foreign names the bases from other distributions.
	foreign []string
	// open says that a __getattr__ may supply more.
	open bool
	// size counts the members that were looked at, overridden ones included.
	size int
}

func (a *indexedAPI) view(class *sdk.Class) classView {
	classes := []*sdk.Class{class}
	var v classView
	switch class.Kind {
	case sdk.Resource:
		v.foreign = []string{"CustomResource"}
	case sdk.Plain, sdk.Enum, sdk.ResultType:
		lineage := a.Lineage(class)
		classes = lineage.Classes
		for _, base := range lineage.Foreign {
			v.foreign = append(v.foreign, bind.LastPart(base.Name))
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

func (v *classView) add(class *sdk.Class) {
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
		v.define(nested.Symbol(), class)
	}
}

// claim reports whether no nearer class has a member of the name.
func (v *classView) claim(name string, class *sdk.Class) bool {
	if v.definers == nil {
		return true
	}
	if v.definers[name] != nil {
		return false
	}
	v.definers[name] = class
	return true
}

func (v *classView) define(symbol sdk.Symbol, class *sdk.Class) {
	name := bind.LastPart(symbol.Ref.Name)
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
func (v *classView) mayInherit(name string, oldView *classView) bool {
	return v.open || slices.ContainsFunc(v.foreign, func(base string) bool {
		members, known := foreignMembers(base)
		if known {
			return slices.Contains(strings.Fields(members), name)
		}
		return !slices.Contains(oldView.foreign, base)
	})
}

// foreignMembers lists the public members of the bases that SDKs commonly use.
func foreignMembers(base string) (names string, known bool) {
	switch {
	case codegen.IsResourceBase(base):
		return "id urn get_provider register_outputs translate_input_property translate_output_property", true
	case bind.FormOf(base) == bind.MappingForm:
		return "clear copy get items keys pop popitem setdefault update values", true
	default:
		addsNothing := bind.IsEnumBase(base) || slices.Contains([]string{"Exception", "NamedTuple", "TypedDict", "str", "int", "float"}, base)
		return "", addsNothing
	}
}

func (d *differ) compareClasses(o *ownerPair) {
	oldClass, newClass := o.old.Class, o.new.Class
	if d.budget < 0 {
		return
	}
	oldView, newView := d.old.view(oldClass), d.new.view(newClass)
	d.spendBudget(oldView.size + newView.size)
	if o.depth == 0 || oldClass.Kind != sdk.Plain {
		d.compareConstructors(o.inheritedFrom(oldView.constructor), &oldView, &newView, oldClass, newClass)
	}
	if oldClass.Kind != sdk.InputType { // its attributes are its parameters
		d.compareAttributes(o, &oldView, &newView)
	}
	d.compareDefinitions(o, &oldView, &newView)
	d.compareResources(o, oldClass.Resource, newClass.Resource)
}

// compareConstructors takes a class with no __init__ anywhere to have an empty one.
func (d *differ) compareConstructors(o *ownerPair, oldView, newView *classView, oldClass, newClass *sdk.Class) {
	oldInit, newInit := d.old.Constructor(oldClass), d.new.Constructor(newClass)
	if oldInit == nil && oldClass.Kind == sdk.Plain && len(oldView.foreign) == 0 {
		oldInit = &sdk.Function{}
	}
	if newInit == nil && newClass.Kind == sdk.Plain && len(newView.foreign) == 0 {
		newInit = &sdk.Function{}
	}
	d.compareSignatures(o, oldInit, newInit, report.Passed)
}

func (d *differ) compareAttributes(o *ownerPair, oldView, newView *classView) {
	isEnum := o.old.Class.Kind == sdk.Enum
	counterparts, added := match(oldView.attributes, newView.attributes)
	newMembers := indexNewMembers(added, isEnum)
	for i := range oldView.attributes {
		oldField := &oldView.attributes[i]
		f := memberPair{o.inheritedFrom(oldView.definers[oldField.Name]), oldField, counterparts[i], report.Read}
		switch {
		case isHidden(oldField):
		case f.newField != nil && isEnum:
			if defaultsDiffer(oldField, f.newField) {
				d.recordField(f, report.ValueChanged, valueChange(oldField, f.newField))
			}
		case f.newField != nil:
			d.compareOutput(f)
		case newView.byName[oldField.Name].Function != nil:
			if oldField.Type.Kind != sdk.Any && oldField.Type.Kind != sdk.Named { // or it may have held a function
				d.recordField(f, report.NowMethod, report.Change{})
			}
		case newView.byName[oldField.Name].Class == nil && !newView.mayInherit(oldField.Name, oldView):
			d.removeField(f, newMembers)
		}
	}
	for _, attribute := range added {
		if definer := newView.definers[attribute.Name]; !isHidden(attribute) && (definer == nil || definer == o.new.Class) {
			d.recordField(memberPair{o, nil, attribute, report.Read}, report.Introduced, report.Change{})
		}
	}
}

func (d *differ) compareDefinitions(o *ownerPair, oldView, newView *classView) {
	attributes := sdk.Finder{Fields: newView.attributes}
	for _, oldSymbol := range oldView.definitions {
		name := bind.LastPart(oldSymbol.Ref.Name)
		definer := o.inheritedFrom(oldView.definers[name])
		newSymbol, kept := newView.byName[name]
		attribute := attributes.Named(name)
		switch {
		case kept && name == codegen.GetMethod && o.old.Class.Kind == sdk.Resource:
			d.compareSignatures(o, oldSymbol.Function, newSymbol.Function, report.PassedAsState)
		case kept:
			d.compareOwners(d.member(definer, oldSymbol, newSymbol))
		case attribute != nil:
			if oldSymbol.Function != nil && attribute.Type.Kind != sdk.Any && attribute.Type.Kind != sdk.Named {
				d.recordField(memberPair{definer, methodAsField(oldSymbol), attribute, report.Read}, report.NowAttribute, report.Change{})
			}
		case !newView.mayInherit(name, oldView):
			d.removeDefinition(d.member(definer, oldSymbol, sdk.Symbol{}))
		}
	}
	for _, newSymbol := range newView.definitions {
		name := bind.LastPart(newSymbol.Ref.Name)
		if _, known := oldView.byName[name]; !known && newSymbol.Function != nil && newSymbol.Ref == childRef(o.new.Ref, name) {
			d.recordField(memberPair{o, nil, methodAsField(newSymbol), report.Read}, report.Introduced, report.Change{Subject: report.Method})
		}
	}
}

// methodAsField lets a method be reported as the member that it is.
func methodAsField(method sdk.Symbol) *sdk.Field {
	return &sdk.Field{Name: bind.LastPart(method.Ref.Name), Line: int32(lineOf(method))}
}

// removeDefinition records the loss of a method or a nested class.
func (d *differ) removeDefinition(o *ownerPair) {
	change := pending{rank: o.naming.rank, oldOwner: o.naming.oldOwner, droppedTypes: typesIn(o.old)}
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
	// A generated method and its result class have one cause, so get_kubeconfig
	// and GetKubeconfigResult are reduced to the same key.
	family := o.old.Ref
	family.Name = strings.TrimSuffix(codegen.Fold(family.Name), "result")
	if o.naming.members == report.PlainMember && !o.naming.oldOwner.IsResource() {
		family = o.old.Ref
	}
	d.record(changeKey{family: family, member: "()", kind: report.Gone}, change)
}
