package apidiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// This file is about resources that a stack's state already holds. Such a change
// can touch a program that only declares the resource, so its places are Declared.

func declaredPlace(resource sdk.Ref, member string, kind report.ChangeKind) report.Place {
	return report.Place{Owner: resource, Member: member, Access: report.Declared, Kind: kind}
}

// declaredPlaces is empty unless the owner is a resource, or a twin of one.
func (d *differ) declaredPlaces(o *ownerPair, member string, kind report.ChangeKind) []report.Place {
	head := d.namingOf(o).oldOwner
	if o.depth > 0 || !head.IsResource() {
		return nil
	}
	return []report.Place{declaredPlace(head.Ref, member, kind)}
}

func (d *differ) compareResources(o *ownerPair, oldFacts, newFacts *sdk.ResourceFacts) {
	if oldFacts == nil || newFacts == nil {
		return
	}
	d.compareGets(o, oldFacts, newFacts)
	if oldFacts.Args != newFacts.Args && oldFacts.Args.Name != "" && newFacts.Args.Name != "" {
		d.renamed[oldFacts.Args] = newFacts.Args
	}
	if oldFacts.Token != newFacts.Token && oldFacts.Token != "" && newFacts.Token != "" && !slices.Contains(newFacts.Aliases, oldFacts.Token) {
		d.recordOwn(o, report.Retokened, report.Change{
			OldValue: oldFacts.Token, NewValue: newFacts.Token, Places: o.places("", report.Named, report.Retokened),
		})
	}
	if dropped := missingFrom(oldFacts.Aliases, newFacts.Aliases, newFacts.Token); len(dropped) > 0 {
		d.recordOwn(o, report.AliasDropped, report.Change{Names: dropped, Places: d.declaredPlaces(o, "", report.AliasDropped)})
	}
	if !slices.Equal(oldFacts.ReplaceOnChanges, newFacts.ReplaceOnChanges) {
		d.compareReplacements(o, oldFacts.ReplaceOnChanges, newFacts.ReplaceOnChanges)
	}
}

// compareReplacements reports each property that newly replaces its resource,
// given paths of wire names such as "rules[*].port".
func (d *differ) compareReplacements(o *ownerPair, oldPaths, newPaths []string) {
	properties := map[string]*sdk.Field{}
	for _, fields := range []sdk.Fields{o.new.Class.Attributes, inputsOf(o.new.Class)} {
		for i := range fields {
			properties[cmp.Or(fields[i].Wire, fields[i].Name)] = &fields[i]
		}
	}
	wasWhole := map[string]bool{}
	for _, path := range oldPaths {
		wasWhole[strings.TrimSuffix(path, "[*]")] = true
	}
	known := sdk.Finder{Fields: slices.Concat(inputsOf(o.old.Class), o.old.Class.Attributes)}
	for _, path := range missingFrom(newPaths, oldPaths, "") {
		wire := path[:strings.IndexAny(path+".", ".[")]
		switch property := properties[wire]; {
		case wasWhole[wire] || wasWhole["*"]: // it replaced the resource already
		case property == nil:
			d.recordOwn(o, report.ReplacementAdded, report.Change{NewValue: path, Places: d.declaredPlaces(o, "", report.ReplacementAdded)})
		case !d.wasReachable(known.Named(property.Name), path): // it is new, so no state has it
		default:
			change := report.Change{Places: d.declaredPlaces(o, property.Name, report.ReplacementAdded)}
			if strings.Contains(path, ".") {
				change.NewValue = path
			}
			d.recordField(memberPair{o, known.Named(property.Name), property, report.Passed}, report.ReplacementAdded, change)
		}
	}
}

func inputsOf(class *sdk.Class) sdk.Fields {
	if class.Init == nil {
		return nil
	}
	return class.Init.Params
}

// wasReachable reports whether a program could set what a path such as
// "rules[*].port" names, given the old field of its first step.
func (d *differ) wasReachable(oldField *sdk.Field, path string) bool {
	for _, step := range strings.Split(path, ".")[1:] {
		if oldField == nil {
			break
		}
		classes := d.old.classesIn(oldField.Type)
		if len(classes) != 1 || classes[0].Init == nil || strings.HasPrefix(step, "*") {
			return true // a map, Any or a union may hold any key
		}
		wire, _, _ := strings.Cut(step, "[")
		oldField = classes[0].Init.Params.Keyed(wire)
	}
	return oldField != nil
}

// reshapedOutput is an output that went from an object to a list, or back.
// Pulumi raises as it loads state of the old shape, though nothing reads the output.
type reshapedOutput struct {
	change *pending
	// holder is the resource or output type that has it, under a name that both releases know.
	holder sdk.Symbol
}

func (d *differ) noteReshapedOutput(f memberPair) {
	oldShape, newShape := compat.ShapeOf(d.old, f.oldField.Type), compat.ShapeOf(d.new, f.newField.Type)
	becameList := oldShape == compat.ObjectShape && newShape == compat.ListShape
	becameObject := oldShape == compat.ListShape && newShape == compat.ObjectShape
	if change := d.byKey[changeKey{d.namingOf(f.ownerPair).family, f.memberName(), report.Retyped}]; change != nil && (becameList || becameObject) {
		d.reshaped = append(d.reshaped, reshapedOutput{change, f.outermost()})
	}
}

// placeReshapedOutputs gives each reshaped output a place on every resource of
// its package that holds it, at any depth.
func (d *differ) placeReshapedOutputs() {
	holdersByPackage := map[string]map[sdk.Ref][]sdk.Symbol{}
	for _, output := range d.reshaped {
		pkg := bind.Parent(output.holder.Ref.Module)
		if holdersByPackage[pkg] == nil && !output.holder.IsResource() {
			holdersByPackage[pkg] = d.old.holdersIn(pkg)
		}
		seen := map[sdk.Ref]bool{}
		for queue := []sdk.Symbol{output.holder}; len(queue) > 0 && d.spendBudget(0); queue = queue[1:] {
			switch holder := queue[0]; {
			case seen[holder.Ref]:
			case holder.IsResource():
				output.change.Places = append(output.change.Places, declaredPlace(holder.Ref, "", report.Retyped))
			default:
				queue = append(queue, holdersByPackage[pkg][holder.Ref]...)
			}
			seen[queue[0].Ref] = true
		}
	}
}

// holdersIn maps each output type under a package's resources to the resources
// and output types that have it as an attribute.
func (a *indexedAPI) holdersIn(pkg string) map[sdk.Ref][]sdk.Symbol {
	holders := map[sdk.Ref][]sdk.Symbol{}
	var queue []sdk.Symbol
	if module := a.Module(pkg); module != nil {
		a.Load(module.Stars)
		for _, star := range module.Stars {
			queue = append(queue, a.resourcesIn(star)...)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, attribute := range queue[0].Class.Attributes {
			for _, held := range a.classesIn(attribute.Type) {
				if held.Kind != sdk.OutputType {
					continue
				}
				if holders[held.Ref] == nil {
					queue = append(queue, held.Symbol())
				}
				holders[held.Ref] = append(holders[held.Ref], queue[0])
			}
		}
	}
	return holders
}

func (a *indexedAPI) resourcesIn(name string) (resources []sdk.Symbol) {
	if module := a.Module(name); module != nil {
		for symbol := range module.Defined() {
			if symbol.IsResource() {
				resources = append(resources, symbol)
			}
		}
	}
	return resources
}
