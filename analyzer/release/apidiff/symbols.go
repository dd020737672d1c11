package apidiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// compareSymbols compares the two meanings of a name.
func (d *differ) compareSymbols(place sdk.Ref, old, next sdk.Symbol) {
	pair := [2]sdk.Ref{old.Ref, next.Ref}
	if d.compared[pair] {
		return
	}
	d.compared[pair], d.kept[next.Ref] = true, true
	if subjectOf(old) == report.ConfigKey && subjectOf(next) == report.ConfigKey {
		d.compareConfigKeys(place, old, next)
	} else {
		d.compareOwners(&owner{old: old, next: next, place: place})
	}
}

func (d *differ) compareOwners(o *owner) {
	old, next := o.old, o.next
	switch {
	case old.Class != nil && next.Class != nil:
		d.compareClasses(o)
	case old.Function != nil && next.Function != nil:
		d.compareSignatures(o, old.Function, next.Function, report.Passed)
		d.compareResults(o, old.Function.Result, next.Function.Result)
	case old.Function != nil && next.Class != nil:
		d.compareSignatures(o, old.Function, d.next.Constructor(next.Class), report.Passed)
	case old.Class != nil && next.Function != nil:
		d.compareSignatures(o, d.old.Constructor(old.Class), next.Function, report.Passed)
	default:
		return // a variable could hold anything
	}
	if text := deprecationOf(next); text != "" && deprecationOf(old) == "" && o.depth == 0 {
		d.recordOwn(o, report.NowDeprecated, report.Change{Deprecation: text, Places: o.places("", report.Named, report.NowDeprecated)})
	}
}

func (d *differ) compareResults(o *owner, old, next *sdk.Type) {
	if compat.Same(old, next) {
		return
	}
	if !d.types.GivesAsOutput(old, next) && !o.isVague(old, next) {
		d.recordOwn(o, report.Retyped, report.Change{
			OldType: old, NewType: next, Sides: report.Output, Places: o.places("", report.Read, report.Retyped),
		})
	}
	d.findSwaps(o, "", old, next, report.Read)
}

func (d *differ) compareResources(o *owner, old, next *sdk.ResourceFacts) {
	if old == nil || next == nil {
		return
	}
	if old.Args != next.Args && old.Args.Name != "" && next.Args.Name != "" {
		d.renamed[old.Args] = next.Args
	}
	if old.Token != next.Token && old.Token != "" && next.Token != "" && !slices.Contains(next.Aliases, old.Token) {
		d.recordOwn(o, report.Retokened, report.Change{
			OldValue: old.Token, NewValue: next.Token, Places: o.places("", report.Named, report.Retokened),
		})
	}
	if dropped := missingFrom(old.Aliases, next.Aliases, next.Token); len(dropped) > 0 {
		d.recordOwn(o, report.AliasDropped, report.Change{Names: dropped})
	}
	if !slices.Equal(old.ReplaceOnChanges, next.ReplaceOnChanges) {
		d.compareReplacements(o, old.ReplaceOnChanges, next.ReplaceOnChanges)
	}
}

// compareReplacements reports each property that newly replaces its resource,
// given paths of wire names such as "rules[*].port".
func (d *differ) compareReplacements(o *owner, old, next []string) {
	properties := map[string]*sdk.Field{}
	for _, fields := range []sdk.Fields{o.next.Class.Attributes, inputsOf(o.next.Class)} {
		for i := range fields {
			properties[cmp.Or(fields[i].Wire, fields[i].Name)] = &fields[i]
		}
	}
	wasWhole := map[string]bool{}
	for _, path := range old {
		wasWhole[strings.TrimSuffix(path, "[*]")] = true
	}
	known := sdk.Finder{Fields: slices.Concat(inputsOf(o.old.Class), o.old.Class.Attributes)}
	for _, path := range missingFrom(next, old, "") {
		wire := path[:strings.IndexAny(path+".", ".[")]
		switch property := properties[wire]; {
		case wasWhole[wire] || wasWhole["*"]:
		case property == nil:
			d.recordOwn(o, report.ReplacementAdded, report.Change{NewValue: path})
		default:
			change := report.Change{}
			if strings.Contains(path, ".") {
				change.NewValue = path
			}
			d.recordField(field{o, known.Named(property.Name), property, report.Passed}, report.ReplacementAdded, change)
		}
	}
}

func inputsOf(class *sdk.Class) sdk.Fields {
	if class.Init == nil {
		return nil
	}
	return class.Init.Params
}

// missingFrom lists the items that are neither in others nor equal to extra.
func missingFrom(items, others []string, extra string) []string {
	if slices.Equal(items, others) {
		return nil
	}
	known := map[string]bool{extra: true}
	for _, other := range others {
		known[other] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return known[item] })
}

// compareConfigKeys compares a key that both releases have. The provider's
// input of the same name is its twin.
func (d *differ) compareConfigKeys(place sdk.Ref, old, next sdk.Symbol) {
	before, after := old.Variable, next.Variable
	record := func(kind report.ChangeKind, change report.Change) {
		provider := sdk.Ref{Module: sdk.Parent(sdk.Parent(old.Ref.Module)) + ".provider", Name: "Provider"}
		change.Subject, change.Symbol, change.Member = report.ConfigKey, d.old.spell(place), before.Name
		atPlace, _ := kind.AtPlace()
		change.Origin = d.origin(old.Ref.Module, lineOf(old), next.Ref.Module, lineOf(next))
		change.Places = []report.Place{configPlace(old.Ref, atPlace)}
		d.record(key{provider, before.Name, kind}, draft{Change: change, rank: rankInherited})
	}
	if !compat.Same(before.Type, after.Type) && !d.types.GivesAsOutput(before.Type, after.Type) {
		record(report.Retyped, report.Change{OldType: before.Type, NewType: after.Type})
	}
	if isRespelled(before, after) {
		record(report.WireNameChanged, wireChange(before, after))
	}
	if defaultsDiffer(before, after) {
		record(report.DefaultChanged, valueChange(before, after))
	}
}
