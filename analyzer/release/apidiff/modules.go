package apidiff

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// modulesToCompare widens the changed modules to all of them when hand-written
// code changed, since that can show through unchanged subclasses and re-exports.
func (d *differ) modulesToCompare(changed []string) []string {
	widen := false
	for _, name := range changed {
		if module := d.old.Module(name); module != nil {
			d.outputDeprecationsAreNew = d.outputDeprecationsAreNew || module.HidesOutputDeprecations
			widen = widen || (bind.LastPart(name) != codegen.UtilitiesModule && d.old.isHandWritten(name))
		}
	}
	if !widen {
		return changed
	}
	all := slices.Concat(d.old.Modules(), changed)
	slices.Sort(all)
	all = slices.Compact(all)
	d.old.Load(all)
	d.new.Load(all)
	return all
}

func (d *differ) compareModule(name string) {
	oldModule, newModule := d.old.Module(name), d.new.Module(name)
	switch {
	case oldModule == nil || !d.old.isReachable(name):
	case newModule == nil:
		d.removeModule(oldModule)
	case oldModule.Err == nil && newModule.Err == nil:
		for _, public := range d.namesToCompare(oldModule) {
			d.compareName(sdk.Ref{Module: name, Name: public})
		}
	}
}

// namesToCompare leaves out the names from a star import that both releases
// make, if they are compared with their own module.
func (d *differ) namesToCompare(module *sdk.Module) []string {
	names := d.old.publicNames(module)
	if module.All != nil || !d.old.IsPackage(module.Name) {
		return names
	}
	seen := map[string]bool{}
	var sources []string
	for _, star := range module.Stars {
		if !d.old.isReachable(star) || !d.new.starImports(module.Name, star) {
			sources = append(sources, star)
		}
	}
	for ; len(sources) > 0 && d.spendBudget(0); sources = sources[1:] {
		source := d.old.Module(sources[0])
		if source == nil || seen[source.Name] {
			continue
		}
		seen[source.Name] = true
		names = append(names, d.old.publicNames(source)...)
		if source.All == nil {
			sources = append(sources, source.Stars...)
		}
	}
	return names
}

// compareName compares what a public name means in each release.
func (d *differ) compareName(place sdk.Ref) {
	if !d.spendBudget(0) {
		return
	}
	oldSymbol, found := d.old.Lookup(place.Module, place.Name)
	if !found || oldSymbol.Unsure || oldSymbol.Ref == (sdk.Ref{Module: place.String()}) {
		return // a submodule is compared as a module
	}
	newSymbol, found := d.new.Lookup(place.Module, place.Name)
	if found && d.new.Module(place.Module).Exports(place.Name) {
		d.compareSymbols(place, oldSymbol, newSymbol)
		return
	}

	home := d.old.publicName(place)
	atPublicName, foundAtPublicName := d.new.Lookup(home.Module, home.Name)
	// A name that left its own file may live on where programs import it from.
	if !foundAtPublicName {
		d.remove(removal{old: oldSymbol, symbol: withoutRoot(home), places: []sdk.Ref{home, place}})
		return
	}
	if d.old.isArgsOfResource(oldSymbol) && compat.IsDataType(atPublicName.Class) && !d.new.isArgsOfResource(atPublicName) {
		d.recordReusedArgsName(place, oldSymbol, atPublicName)
		return
	}
	d.compareSymbols(place, oldSymbol, atPublicName)
	removed := removal{old: oldSymbol, symbol: withoutRoot(place), places: []sdk.Ref{place}}
	switch {
	case found || atPublicName.Unsure: // it only left __all__, or may still be there
	case isNestedType(oldSymbol) && d.new.isArgsOfResource(atPublicName):
		d.remove(removed) // a new resource's Args class took the name
	case isPublicModule(place.Module):
		removed.movedTo = &report.Successor{Symbol: withoutRoot(home), Definition: atPublicName.Ref, Evidence: report.Moved}
		d.remove(removed)
	}
}

func (d *differ) removeModule(module *sdk.Module) {
	outermost := module.Name
	for parent := bind.Parent(outermost); parent != "" && !d.new.HasModule(parent); parent = bind.Parent(parent) {
		outermost = parent
	}
	if d.old.IsPackage(outermost) {
		d.removeFromPackage(outermost, module)
	} else {
		d.removeFile(module)
	}
}

// removeFromPackage folds a module into the removal of a package that held it.
func (d *differ) removeFromPackage(pkg string, module *sdk.Module) {
	if !isPublicModule(pkg) || module.Path == "" {
		return
	}
	change := d.recordModuleRemoval(pkg, module)
	for _, name := range d.old.publicNames(module) {
		symbol := d.old.definition(module.Name, name)
		if subjectOf(symbol) == report.ConfigKey {
			change.Places = append(change.Places, configPlace(symbol.Ref, report.Gone))
		}
		if symbol.Class == nil && symbol.Function == nil {
			continue
		}
		change.Places = append(change.Places, namedPlace(symbol.Ref, report.Gone))
		if symbol.IsResource() {
			change.tokens = append(change.tokens, symbol.Class.Resource.Token)
		}
		if !isNestedType(symbol) && d.old.twinsOf(module.Name)[symbol.Ref].Ref.Name == "" {
			change.Also = append(change.Also, d.old.spell(symbol.Ref))
		}
	}
}

func (d *differ) recordModuleRemoval(name string, module *sdk.Module) *pending {
	ref := sdk.Ref{Module: name}
	return d.record(changeKey{family: ref, kind: report.Gone}, pending{Change: report.Change{
		Subject: report.Module,
		Symbol:  withoutRoot(ref),
		Origin:  report.Origin{Path: module.Path},
		Places:  []report.Place{namedPlace(ref, report.Gone), namedPlace(sdk.Ref{Module: module.Name}, report.Gone)},
	}})
}

// removeFile reports a file by the names that programs knew it for, as they
// know bucket.py for Bucket. Only a file that they had to name is a finding itself.
func (d *differ) removeFile(module *sdk.Module) {
	var removals []removal
	var notReexported []sdk.Symbol
	moved := false
	for _, name := range d.old.publicNames(module) {
		place := sdk.Ref{Module: module.Name, Name: name}
		oldSymbol, found := d.old.Lookup(place.Module, place.Name)
		home := d.old.publicName(place)
		newSymbol, survives := d.new.Lookup(home.Module, home.Name)
		switch {
		case !found:
		case survives:
			moved = true
			d.compareSymbols(place, oldSymbol, newSymbol)
		case home != place || isNestedType(oldSymbol):
			removals = append(removals, removal{old: oldSymbol, symbol: withoutRoot(home), places: []sdk.Ref{home, place}})
		default:
			notReexported = append(notReexported, oldSymbol)
		}
	}

	if isPublicModule(module.Name) && (moved || len(notReexported) > 0 || len(removals) == 0) {
		change := d.recordModuleRemoval(module.Name, module)
		for _, symbol := range notReexported {
			change.Also = append(change.Also, d.old.spell(symbol.Ref))
			change.Places = append(change.Places, namedPlace(symbol.Ref, report.Gone))
		}
		if moved {
			pkg := bind.Parent(module.Name)
			change.Successor = &report.Successor{Symbol: pkg, Definition: sdk.Ref{Module: pkg}, Evidence: report.Moved}
		}
	} else if len(removals) > 0 {
		removals[0].places = append(removals[0].places, sdk.Ref{Module: module.Name})
	}
	for _, removed := range removals {
		d.remove(removed)
	}
}

// findAdditions lists the new definitions that are no twins.
func (d *differ) findAdditions(modules []string) {
	for _, name := range modules {
		oldModule, newModule := d.old.Module(name), d.new.Module(name)
		if newModule == nil || (oldModule != nil && oldModule.Err != nil) || !d.new.isReachable(name) {
			continue
		}
		for _, public := range d.new.publicNames(newModule) {
			if oldModule == nil || oldModule.Line(public) == 0 {
				d.addName(sdk.Ref{Module: name, Name: public})
			}
		}
	}
}

func (d *differ) addName(place sdk.Ref) {
	symbol, _ := d.new.Lookup(place.Module, place.Name)
	subject := subjectOf(symbol)
	if d.kept[symbol.Ref] || subject == report.Module || subject == report.Variable ||
		d.new.familyHead(symbol).Ref != symbol.Ref || d.old.definition(symbol.Ref.Module, symbol.Ref.Name).Ref.Name != "" {
		return
	}
	d.kept[symbol.Ref] = true
	d.added = append(d.added, symbol)
	d.changes = append(d.changes, &pending{Change: report.Change{Kind: report.Introduced, Subject: subject, Symbol: d.new.spell(place)}})
}
