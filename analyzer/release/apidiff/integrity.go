package apidiff

import (
	"errors"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// smallRelease is the size up to which reading every module costs next to nothing.
const smallRelease = 8 << 20

// checkIntegrity finds what the new release has broken in itself.
func checkIntegrity(old, next *side, changed []string) []*report.Change {
	var changes []*report.Change
	byMissing := map[string]*report.Change{}
	for _, name := range modulesAtRisk(old, next, changed) {
		module := next.Module(name)
		if module == nil {
			continue
		}
		if change := syntaxFault(old, module); change != nil {
			changes = append(changes, change)
		}
		for _, broken := range newlyBroken(old, next, module) {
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

// syntaxFault leaves out files that only we cannot read: those are not checked.
func syntaxFault(old *side, module *sdk.Module) *report.Change {
	fault := syntaxError(module)
	if fault == nil || old != nil && syntaxError(old.Module(module.Name)) != nil {
		return nil
	}
	return &report.Change{
		Kind: report.Unparsable, Symbol: module.Path, NewValue: fault.Message,
		Origin: report.Origin{Path: module.Path, NewLine: fault.Line},
	}
}

func syntaxError(module *sdk.Module) *syntax.SyntaxError {
	if module == nil || errors.Is(module.Err, syntax.ErrLimit) || errors.Is(module.Err, syntax.ErrEncoding) {
		return nil
	}
	fault, _ := errors.AsType[*syntax.SyntaxError](module.Err)
	return fault
}

// modulesAtRisk adds to the changed modules those that might import something
// now lost. A large release is read whole only when the loser is one that
// distant modules import.
func modulesAtRisk(old, next *side, changed []string) []string {
	if old == nil {
		return changed
	}
	everywhere := false
	packages := map[string]bool{}
	for _, name := range changed {
		if losesNames(old, next, name) {
			packages[sdk.Parent(name)], packages[name] = true, true
			everywhere = everywhere || next.Size() <= smallRelease || isImportedFromAfar(old, next, name)
		}
	}
	if len(packages) == 0 {
		return changed
	}
	atRisk := slices.DeleteFunc(next.Modules(), func(name string) bool {
		_, isChanged := slices.BinarySearch(changed, name)
		return !everywhere && !isChanged && !packages[name] && !packages[sdk.Parent(name)]
	})
	next.Load(atRisk)
	return atRisk
}

// isImportedFromAfar reports whether modules outside a module's own package may
// need what it lost. Generated code imports, beyond its own package, only the
// root's packages and the root's modules of shared types.
func isImportedFromAfar(old, next *side, name string) bool {
	switch {
	case old.isHandWritten(name):
		return true
	case strings.Count(name, ".") > 1:
		return false
	case old.IsPackage(name):
		return !next.HasModule(name)
	default:
		return slices.Contains([]string{"_enums", "_inputs", "outputs"}, lastName(name))
	}
}

func losesNames(old, next *side, name string) bool {
	before, after := old.Module(name), next.Module(name)
	if before == nil || after == nil {
		return before != nil
	}
	reexports := old.IsPackage(name) || old.isHandWritten(name)
	if reexports && len(missingFrom(before.Stars, after.Stars, "")) > 0 {
		return true
	}
	for bound, source := range before.Names() {
		if source != nil && (!reexports || !old.Owns(source.Module)) {
			continue
		}
		if after.Line(bound) == 0 || before.Exports(bound) && !after.Exports(bound) {
			return true
		}
	}
	return false
}

// newlyBroken lists what a module needs from its own release and no longer
// gets, or never got if the need is new.
func newlyBroken(old, next *side, module *sdk.Module) []sdk.Import {
	broken := slices.DeleteFunc(unresolved(next, old, module), func(need sdk.Import) bool {
		return need.Conditional && !isCertainFault(old, next, need.Ref)
	})
	if len(broken) == 0 || old == nil || !old.HasModule(module.Name) {
		return broken
	}
	wasBroken, wasFatal := map[sdk.Ref]bool{}, map[sdk.Ref]bool{}
	for _, before := range unresolved(old, nil, old.Module(module.Name)) {
		wasBroken[before.Ref], wasFatal[before.Ref] = true, wasFatal[before.Ref] || !before.Conditional
	}
	return slices.DeleteFunc(broken, func(need sdk.Import) bool {
		return wasFatal[need.Ref] || need.Conditional && wasBroken[need.Ref]
	})
}

func unresolved(api, earlier *side, module *sdk.Module) []sdk.Import {
	var broken []sdk.Import
	seen := map[sdk.Import]bool{}
	for _, need := range slices.Concat(module.Imports, exports(api, module), evaluatedAnnotations(api, module)) {
		if !api.HasModule(need.Ref.Module) {
			need.Ref.Name = ""
		}
		anyLine := sdk.Import{Ref: need.Ref, Conditional: need.Conditional}
		if !seen[anyLine] && isMissing(api, earlier, need.Ref) {
			broken = append(broken, need)
		}
		seen[anyLine] = true
	}
	return broken
}

// isCertainFault reports whether a missing name is a fault even where the code
// that needs it may never run. One that the old release had is. So is any import
// in a generated SDK, while an ordinary package's may be for another platform's wheel.
func isCertainFault(old, next *side, ref sdk.Ref) bool {
	wasThere := old != nil && old.HasModule(ref.Module) && !isMissing(old, nil, ref)
	return wasThere || next.isGenerated(ref.Module) && lastName(ref.Module) != "_utilities"
}

func isMissing(api, earlier *side, ref sdk.Ref) bool {
	if api.HasModule(ref.String()) {
		return false
	}
	if earlier != nil && earlier.HasModule(ref.String()) && ref.Name == "" {
		return true
	}
	// A root without an __init__.py may be shared with other distributions.
	root, _, _ := strings.Cut(ref.Module, ".")
	if !api.Owns(root) || api.Module(root).Path == "" && (ref.Name == "" || api.Module(ref.Module).Path == "") {
		return false
	}
	if ref.Name == "" {
		// A plain module can make submodules at run time, as six does.
		parent := sdk.Parent(ref.Module)
		for !api.HasModule(parent) {
			parent = sdk.Parent(parent)
		}
		return api.IsPackage(parent)
	}
	_, found := api.Resolve(ref)
	return !found && !strings.HasPrefix(ref.Name, "__") // Python itself gives a module its __file__ and the like
}

// exports lists the names that a star import of the module by its package would fetch.
func exports(api *side, module *sdk.Module) (needs []sdk.Import) {
	for _, name := range module.All {
		if module.Line(name) == 0 {
			needs = append(needs, sdk.Import{Ref: sdk.Ref{Module: module.Name, Name: name}})
		}
	}
	if len(needs) == 0 {
		return nil
	}
	if !api.starImports(sdk.Parent(module.Name), module.Name) {
		return nil
	}
	return needs
}

// evaluatedAnnotations lists the names such as 'common.Logging' that generated
// classes reach through an imported module. Pulumi evaluates those whenever it
// sends or receives a value, so each is an import in all but form.
func evaluatedAnnotations(api *side, module *sdk.Module) (needs []sdk.Import) {
	if !api.starImports(sdk.Parent(module.Name), module.Name) && lastName(module.Name) != "outputs" {
		return nil // a stale file, which its package no longer offers
	}
	for symbol := range module.Defined() {
		if symbol.Class == nil || symbol.Class.Kind != sdk.Resource && !compat.IsDataType(symbol.Class) {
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
