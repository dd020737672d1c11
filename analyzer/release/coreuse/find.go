package coreuse

import (
	"maps"
	"slices"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// effects is what running a module's top level, or one function, is certain to do.
type effects struct {
	module string
	// needs holds the first line that has each need.
	needs map[need]int
	// calls holds what else is called, by its dotted name in the module.
	calls map[string]bool
	// patched holds the names that it may itself add to the core.
	patched map[string]bool
}

// finder follows imports and calls through a provider, and reads each file once.
type finder struct {
	provider *sdk.API
	// mu guards modules while files are read on several cores.
	mu      sync.Mutex
	modules map[string]*effects
	// functions holds, by module and name, the top-level functions of the modules that something calls into.
	functions map[string]map[string]*effects
}

// needsOf gathers the needs of some code, and of all that it calls.
func (f *finder) needsOf(queue []*effects) map[need]report.Origin {
	needs := map[need]report.Origin{}
	seen, patched := map[*effects]bool{nil: true}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		current := queue[0]
		if seen[current] {
			continue
		}
		seen[current] = true
		maps.Copy(patched, current.patched)
		for need, line := range current.needs {
			if _, known := needs[need]; !known {
				needs[need] = report.Origin{Path: f.provider.Module(current.module).Path, NewLine: line}
			}
		}
		for _, name := range slices.Sorted(maps.Keys(current.calls)) {
			queue = append(queue, f.callee(sdk.Ref{Module: current.module, Name: name}))
		}
	}
	maps.DeleteFunc(needs, func(need need, _ report.Origin) bool {
		for name := need.name; name != ""; name = bind.Parent(name) {
			if patched[name] {
				return true
			}
		}
		return false
	})
	return needs
}

// topLevels returns the effects of modules, and reads on all cores those that are new.
func (f *finder) topLevels(modules []string) []*effects {
	unread := slices.DeleteFunc(slices.Clone(modules), func(name string) bool { return f.modules[name] != nil })
	f.provider.InspectEach(unread, func(name string, tree *syntax.Module) {
		top := scanModule(name, tree).effects
		f.mu.Lock()
		defer f.mu.Unlock()
		f.modules[name] = top
	})
	found := make([]*effects, len(modules))
	for i, name := range modules {
		found[i] = f.modules[name]
	}
	return found
}

// callee returns the effects of calling a name, or nil unless it is a plain top-level function of the provider.
func (f *finder) callee(called sdk.Ref) *effects {
	symbol, _ := f.provider.Resolve(called)
	if symbol.Function == nil || symbol.Function.Opaque {
		return nil
	}
	module := symbol.Ref.Module
	if _, known := f.functions[module]; !known {
		f.functions[module] = nil
		f.provider.InspectEach([]string{module}, func(name string, tree *syntax.Module) {
			f.functions[name] = scanFunctions(name, tree)
		})
	}
	return f.functions[module][symbol.Ref.Name]
}

// packageGetter returns the effects of a parameterized SDK's get_package, or nil for any other SDK.
func (f *finder) packageGetter(root string) *effects {
	getter := f.callee(sdk.Ref{Module: bind.Join(root, codegen.UtilitiesModule), Name: codegen.PackageGetter})
	if getter == nil {
		return nil
	}
	// If the provider's own resource calls it, all do.
	isCalled := false
	f.provider.InspectEach([]string{bind.Join(root, codegen.ProviderModule)}, func(_ string, tree *syntax.Module) {
		for call := range tree.Calls() {
			isCalled = isCalled || syntax.CalledName(call) == codegen.PackageGetter
		}
	})
	if !isCalled {
		return nil
	}
	return getter
}
