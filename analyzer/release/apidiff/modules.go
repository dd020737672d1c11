package apidiff

import (
	"slices"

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
			widen = widen || lastName(name) != "_utilities" && d.old.isHandWritten(name)
		}
	}
	if !widen {
		return changed
	}
	all := slices.Concat(d.old.Modules(), changed)
	slices.Sort(all)
	all = slices.Compact(all)
	d.old.Load(all)
	d.next.Load(all)
	return all
}

func (d *differ) compareModule(name string) {
	old, next := d.old.Module(name), d.next.Module(name)
	switch {
	case old == nil || !d.old.isReachable(name):
	case next == nil:
		d.removeModule(old)
	case old.Err == nil && next.Err == nil:
		for _, public := range d.namesToCompare(old) {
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
		if !d.old.isReachable(star) || !d.next.starImports(module.Name, star) {
			sources = append(sources, star)
		}
	}
	for ; len(sources) > 0 && d.spend(0); sources = sources[1:] {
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
	if !d.spend(0) {
		return
	}
	old, found := d.old.Lookup(place.Module, place.Name)
	if !found || old.Unsure || old.Ref == (sdk.Ref{Module: place.String()}) {
		return // a submodule is compared as a module
	}
	next, found := d.next.Lookup(place.Module, place.Name)
	if found && d.next.Module(place.Module).Exports(place.Name) {
		d.compareSymbols(place, old, next)
		return
	}

	home := d.old.home(place)
	atHome, foundAtHome := d.next.Lookup(home.Module, home.Name)
	if !foundAtHome {
		d.remove(removal{old: old, symbol: withoutRoot(home), places: []sdk.Ref{home, place}})
		return
	}
	if d.old.isArgsOfResource(old) && compat.IsDataType(atHome.Class) && !d.next.isArgsOfResource(atHome) {
		d.displaceArgs(place, old, atHome)
		return
	}
	d.compareSymbols(place, old, atHome)
	removed := removal{old: old, symbol: withoutRoot(place), places: []sdk.Ref{place}}
	switch {
	case found || atHome.Unsure:
	case isNestedType(old) && d.next.isArgsOfResource(atHome):
		d.remove(removed) // a new resource's Args class took the name
	case isPublicModule(place.Module):
		removed.movedTo = &report.Successor{Symbol: withoutRoot(home), Definition: atHome.Ref, Evidence: report.Moved}
		d.remove(removed)
	}
}

func (d *differ) removeModule(module *sdk.Module) {
	outermost := module.Name
	for parent := sdk.Parent(outermost); parent != "" && !d.next.HasModule(parent); parent = sdk.Parent(parent) {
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
		if isResource(symbol) {
			change.tokens = append(change.tokens, symbol.Class.Resource.Token)
		}
		if !isNestedType(symbol) && d.old.twinsOf(module.Name)[symbol.Ref].Ref.Name == "" {
			change.Also = append(change.Also, d.old.spell(symbol.Ref))
		}
	}
}

func (d *differ) recordModuleRemoval(name string, module *sdk.Module) *draft {
	ref := sdk.Ref{Module: name}
	return d.record(key{family: ref, kind: report.Gone}, draft{Change: report.Change{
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
	var nameless []sdk.Symbol
	moved := false
	for _, name := range d.old.publicNames(module) {
		place := sdk.Ref{Module: module.Name, Name: name}
		old, found := d.old.Lookup(place.Module, place.Name)
		home := d.old.home(place)
		next, survives := d.next.Lookup(home.Module, home.Name)
		switch {
		case !found:
		case survives:
			moved = true
			d.compareSymbols(place, old, next)
		case home != place || isNestedType(old):
			removals = append(removals, removal{old: old, symbol: withoutRoot(home), places: []sdk.Ref{home, place}})
		default:
			nameless = append(nameless, old)
		}
	}

	if isPublicModule(module.Name) && (moved || len(nameless) > 0 || len(removals) == 0) {
		change := d.recordModuleRemoval(module.Name, module)
		for _, symbol := range nameless {
			change.Also = append(change.Also, d.old.spell(symbol.Ref))
			change.Places = append(change.Places, namedPlace(symbol.Ref, report.Gone))
		}
		if moved {
			pkg := sdk.Parent(module.Name)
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
		old, next := d.old.Module(name), d.next.Module(name)
		if next == nil || old != nil && old.Err != nil || !d.next.isReachable(name) {
			continue
		}
		for _, public := range d.next.publicNames(next) {
			if old == nil || old.Line(public) == 0 {
				d.addName(sdk.Ref{Module: name, Name: public})
			}
		}
	}
}

func (d *differ) addName(place sdk.Ref) {
	symbol, _ := d.next.Lookup(place.Module, place.Name)
	subject := subjectOf(symbol)
	if d.kept[symbol.Ref] || subject == report.Module || subject == report.Variable ||
		d.next.primary(symbol).Ref != symbol.Ref || d.old.definition(symbol.Ref.Module, symbol.Ref.Name).Ref.Name != "" {
		return
	}
	d.kept[symbol.Ref] = true
	d.added = append(d.added, symbol)
	d.changes = append(d.changes, &draft{Change: report.Change{Kind: report.Introduced, Subject: subject, Symbol: d.next.spell(place)}})
}
