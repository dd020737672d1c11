package apidiff

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// compareSymbols compares the two meanings of a name.
func (d *differ) compareSymbols(place sdk.Ref, oldSymbol, newSymbol sdk.Symbol) {
	pair := [2]sdk.Ref{oldSymbol.Ref, newSymbol.Ref}
	if d.compared[pair] {
		return
	}
	d.compared[pair], d.kept[newSymbol.Ref] = true, true
	if subjectOf(oldSymbol) == report.ConfigKey && subjectOf(newSymbol) == report.ConfigKey {
		d.compareConfigKeys(place, oldSymbol, newSymbol)
	} else {
		d.compareOwners(&ownerPair{old: oldSymbol, new: newSymbol, place: place})
	}
}

func (d *differ) compareOwners(o *ownerPair) {
	oldSymbol, newSymbol := o.old, o.new
	switch {
	case oldSymbol.Class != nil && newSymbol.Class != nil:
		d.compareClasses(o)
	case oldSymbol.Function != nil && newSymbol.Function != nil:
		d.compareSignatures(o, oldSymbol.Function, newSymbol.Function, report.Passed)
		d.compareResults(o, oldSymbol.Function.Result, newSymbol.Function.Result)
	case oldSymbol.Function != nil && newSymbol.Class != nil:
		d.compareSignatures(o, oldSymbol.Function, d.new.Constructor(newSymbol.Class), report.Passed)
	case oldSymbol.Class != nil && newSymbol.Function != nil:
		d.compareSignatures(o, d.old.Constructor(oldSymbol.Class), newSymbol.Function, report.Passed)
	default:
		return // a variable could hold anything
	}
	if text := deprecationOf(newSymbol); text != "" && deprecationOf(oldSymbol) == "" && o.depth == 0 {
		d.recordOwn(o, report.NowDeprecated, report.Change{Deprecation: text, Places: o.places("", report.Named, report.NowDeprecated)})
	}
}

func (d *differ) compareResults(o *ownerPair, oldType, newType *sdk.Type) {
	if compat.Same(oldType, newType) {
		return
	}
	if !d.types.GivesAsOutput(oldType, newType) && !o.hasHandWrittenAny(oldType, newType) {
		d.recordOwn(o, report.Retyped, report.Change{
			OldType: oldType, NewType: newType, Sides: report.Output, Places: o.places("", report.Read, report.Retyped),
		})
	}
	d.findSwaps(o, "", oldType, newType, report.Read)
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
func (d *differ) compareConfigKeys(place sdk.Ref, oldSymbol, newSymbol sdk.Symbol) {
	oldField, newField := oldSymbol.Variable, newSymbol.Variable
	record := func(kind report.ChangeKind, change report.Change) {
		provider := sdk.Ref{Module: siblingModule(bind.Parent(oldSymbol.Ref.Module), codegen.ProviderModule), Name: codegen.ProviderClass}
		change.Subject, change.Symbol, change.Member = report.ConfigKey, d.old.spell(place), oldField.Name
		atPlace, _ := kind.AtPlace()
		change.Origin = d.origin(oldSymbol.Ref.Module, lineOf(oldSymbol), newSymbol.Ref.Module, lineOf(newSymbol))
		change.Places = []report.Place{configPlace(oldSymbol.Ref, atPlace)}
		d.record(changeKey{provider, oldField.Name, kind}, pending{Change: change, rank: rankInherited})
	}
	if !compat.Same(oldField.Type, newField.Type) && !d.types.GivesAsOutput(oldField.Type, newField.Type) {
		record(report.Retyped, report.Change{OldType: oldField.Type, NewType: newField.Type})
	}
	if wireNamesDiffer(oldField, newField) {
		record(report.WireNameChanged, wireChange(oldField, newField))
	}
	if defaultsDiffer(oldField, newField) {
		record(report.DefaultChanged, valueChange(oldField, newField))
	}
}
