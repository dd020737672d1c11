package apidiff

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// smallRelease is the size up to which reading every module costs next to nothing.
const smallRelease = 8 << 20

// checkIntegrity finds what the new release has broken in itself.
func checkIntegrity(oldAPI, newAPI *indexedAPI, changed []string) []*report.Change {
	var changes []*report.Change
	byMissing := map[string]*report.Change{}
	for _, name := range modulesAtRisk(oldAPI, newAPI, changed) {
		module := newAPI.Module(name)
		if module == nil || isUnusedPartOfCore(oldAPI, newAPI, name) {
			continue
		}
		if change := syntaxFault(oldAPI, module); change != nil {
			changes = append(changes, change)
		}
		for _, broken := range newlyBroken(oldAPI, newAPI, module) {
			missing := broken.Ref.String()
			if first := byMissing[missing]; first != nil {
				if first.Symbol != module.Path {
					first.Also = append(first.Also, module.Path)
				}
				continue
			}
			byMissing[missing] = &report.Change{
				Kind: report.Unresolved, Symbol: module.Path, NewValue: missing,
				Origin: report.Origin{Path: module.Path, NewLine: broken.Line},
			}
			changes = append(changes, byMissing[missing])
		}
	}
	return changes
}

// isUnusedPartOfCore reports whether a module is new in a core that imports well
// whatever is wrong with it. The core has shipped protobuf files that cannot be imported, and
// that nothing imports. A program that does is hit on that line.
func isUnusedPartOfCore(oldAPI, newAPI *indexedAPI, module string) bool {
	isNew := oldAPI == nil || !oldAPI.HasModule(module)
	return isNew && bind.Root(module) == codegen.CorePackage && newAPI.ImportFailure(codegen.CorePackage) == nil
}

// syntaxFault leaves out files that only we cannot read: those are not checked.
func syntaxFault(oldAPI *indexedAPI, module *sdk.Module) *report.Change {
	fault := module.SyntaxError()
	if fault == nil || (oldAPI != nil && oldAPI.Module(module.Name).SyntaxError() != nil) {
		return nil
	}
	return &report.Change{
		Kind: report.Unparsable, Symbol: module.Path, NewValue: fault.Message,
		Origin: report.Origin{Path: module.Path, NewLine: fault.Line},
	}
}

// modulesAtRisk adds to the changed modules those that might import something
// now lost. A large release is read whole only when a module that lost
// names is one that distant modules import.
func modulesAtRisk(oldAPI, newAPI *indexedAPI, changed []string) []string {
	if oldAPI == nil {
		return changed
	}
	everywhere := false
	packages := map[string]bool{}
	var removedServices []string
	for _, name := range changed {
		if losesNames(oldAPI, newAPI, name) {
			packages[bind.Parent(name)], packages[name] = true, true
			everywhere = everywhere || newAPI.Size() <= smallRelease || isImportedOutsidePackage(oldAPI, name)
			if isService(oldAPI, name) && !newAPI.HasModule(name) {
				removedServices = append(removedServices, name)
			}
		}
	}
	if len(packages) == 0 {
		return changed
	}
	everywhere = everywhere || importsAny(newAPI, removedServices)
	atRisk := slices.DeleteFunc(newAPI.Modules(), func(name string) bool {
		_, isChanged := slices.BinarySearch(changed, name)
		return !everywhere && !isChanged && !packages[name] && !packages[bind.Parent(name)]
	})
	newAPI.Load(atRisk)
	return atRisk
}

// isImportedOutsidePackage reports whether modules outside a module's own package may
// need what it lost. Generated code imports, beyond its own package, only the
// root's modules of shared types, and now and then a service, which importsAny finds.
func isImportedOutsidePackage(oldAPI *indexedAPI, name string) bool {
	switch {
	case oldAPI.isHandWritten(name):
		return true
	case strings.Count(name, ".") > 1, oldAPI.IsPackage(name):
		return false
	default:
		return codegen.IsTypesModule(bind.LastPart(name))
	}
}

// isService reports whether a module is a root, or a package right below one, as pulumi_gcp.datastore is.
func isService(api *indexedAPI, name string) bool {
	return strings.Count(name, ".") <= 1 && api.IsPackage(name)
}

// importsAny reports whether a release still imports from any of some packages.
// Only the modules that spell one of their names are parsed.
func importsAny(api *indexedAPI, packages []string) bool {
	var words []string
	for _, name := range packages {
		words = append(words, bind.LastPart(name))
	}
	isFromThem := func(need sdk.Import) bool {
		return slices.ContainsFunc(packages, func(name string) bool { return strings.HasPrefix(need.Ref.String()+".", name+".") })
	}
	suspects := api.Mentioning(words)
	api.Load(suspects)
	return slices.ContainsFunc(suspects, func(name string) bool {
		module := api.Module(name)
		return slices.ContainsFunc(slices.Concat(module.Imports, evaluatedAnnotations(api, module)), isFromThem)
	})
}

func losesNames(oldAPI, newAPI *indexedAPI, name string) bool {
	oldModule, newModule := oldAPI.Module(name), newAPI.Module(name)
	if oldModule == nil || newModule == nil {
		return oldModule != nil
	}
	reexports := oldAPI.IsPackage(name) || oldAPI.isHandWritten(name)
	if reexports && len(missingFrom(oldModule.Stars, newModule.Stars, "")) > 0 {
		return true
	}
	for bound, source := range oldModule.Names() {
		if source != nil && (!reexports || !oldAPI.Owns(source.Module)) {
			continue
		}
		if newModule.Line(bound) == 0 || (oldModule.Exports(bound) && !newModule.Exports(bound)) {
			return true
		}
	}
	return false
}

// newlyBroken lists what a module needs from its own release and no longer
// gets, or never got if the need is new.
func newlyBroken(oldAPI, newAPI *indexedAPI, module *sdk.Module) []sdk.Import {
	broken := slices.DeleteFunc(unresolved(newAPI, oldAPI, module), func(need sdk.Import) bool {
		return need.Conditional && !isCertainFault(oldAPI, newAPI, need.Ref)
	})
	if len(broken) == 0 || oldAPI == nil || !oldAPI.HasModule(module.Name) {
		return broken
	}
	wasBroken, wasFatal := map[sdk.Ref]bool{}, map[sdk.Ref]bool{}
	for _, oldNeed := range unresolved(oldAPI, nil, oldAPI.Module(module.Name)) {
		wasBroken[oldNeed.Ref], wasFatal[oldNeed.Ref] = true, wasFatal[oldNeed.Ref] || !oldNeed.Conditional
	}
	return slices.DeleteFunc(broken, func(need sdk.Import) bool {
		return wasFatal[need.Ref] || (need.Conditional && wasBroken[need.Ref])
	})
}

func unresolved(api, previousAPI *indexedAPI, module *sdk.Module) []sdk.Import {
	var broken []sdk.Import
	seen := map[sdk.Import]bool{}
	for _, need := range slices.Concat(module.Imports, exports(api, module), evaluatedAnnotations(api, module)) {
		if !api.HasModule(need.Ref.Module) {
			need.Ref.Name = ""
		}
		anyLine := sdk.Import{Ref: need.Ref, Conditional: need.Conditional}
		if !seen[anyLine] && isMissing(api, previousAPI, need.Ref) {
			broken = append(broken, need)
		}
		seen[anyLine] = true
	}
	return broken
}

// isCertainFault reports whether a missing name is a fault even where the code
// that needs it may never run. One that the old release had is. So is any import
// in a generated SDK, while an ordinary package's may be for another platform's wheel.
func isCertainFault(oldAPI, newAPI *indexedAPI, ref sdk.Ref) bool {
	wasThere := oldAPI != nil && oldAPI.HasModule(ref.Module) && !isMissing(oldAPI, nil, ref)
	return wasThere || (newAPI.isGenerated(ref.Module) && bind.LastPart(ref.Module) != codegen.UtilitiesModule)
}

func isMissing(api, previousAPI *indexedAPI, ref sdk.Ref) bool {
	// Whoever else could supply a module, one that the release used to have was its own.
	isDroppedModule := ref.Name == "" && previousAPI != nil && previousAPI.HasModule(ref.Module) && !api.HasModule(ref.Module)
	return isDroppedModule || api.Lacks(ref)
}

// exports lists the names that a star import of the module by its package would fetch.
func exports(api *indexedAPI, module *sdk.Module) (needs []sdk.Import) {
	for _, name := range module.All {
		if module.Line(name) == 0 {
			needs = append(needs, sdk.Import{Ref: sdk.Ref{Module: module.Name, Name: name}})
		}
	}
	if len(needs) == 0 {
		return nil
	}
	if !api.starImports(bind.Parent(module.Name), module.Name) {
		return nil
	}
	return needs
}

// evaluatedAnnotations lists the names such as 'common.Logging' that generated
// classes reach through an imported module. Pulumi evaluates those whenever it
// sends or receives a value, so each is an import in all but form.
func evaluatedAnnotations(api *indexedAPI, module *sdk.Module) (needs []sdk.Import) {
	if !api.starImports(bind.Parent(module.Name), module.Name) && bind.LastPart(module.Name) != codegen.OutputsModule {
		return nil // a stale file, which its package no longer offers
	}
	for symbol := range module.Defined() {
		if symbol.Class == nil || (symbol.Class.Kind != sdk.Resource && !compat.IsDataType(symbol.Class)) {
			continue
		}
		for _, attribute := range symbol.Class.Attributes {
			eachNamed(attribute.Type, func(t *sdk.Type) {
				head, rest, _ := strings.Cut(t.Ref.Name, ".")
				if source, imported := module.Imported(head); imported && rest != "" && api.HasModule(source.String()) {
					needs = append(needs, sdk.Import{Ref: sdk.Ref{Module: source.String(), Name: rest}, Line: int(attribute.Line)})
				}
			})
		}
	}
	return needs
}
