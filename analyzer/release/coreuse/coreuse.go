package coreuse

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// need is one thing that a provider's code does with the core.
type need struct {
	// name is spelled in full, as in "pulumi.runtime.ResourceModule".
	name string
	how  access

	// The rest describes the arguments of a call. keywords is joined by commas, to
	// keep a need comparable. unpacks says that a * or a ** may give more.
	positional int
	keywords   string
	unpacks    bool
}

type access uint8

const (
	read access = iota
	importedAsModule
	called
)

// Needs holds what a provider needs of the core at each place where a program
// meets it, and for each need the first line of the provider that has it.
//
// A place is the import of a module, which is Named. For a parameterized SDK it is
// also the declaration of any resource or function: the root package, Declared.
type Needs map[report.Place]map[need]report.Origin

func importOf(module string) report.Place {
	return report.Place{Owner: sdk.Ref{Module: module}, Access: report.Named}
}

// Find lists what a provider evaluates of the core when its root packages and the
// given modules are imported. It parses only the files that those imports run.
// A file that cannot be read is left out, and is the provider's Err.
func Find(provider *sdk.API, modules []string) Needs {
	return findIn(provider, modules, func(string) bool { return true })
}

// FindNew is Find for a provider that moves. It leaves out what the old release
// needed too, unless the needs are basic anyway.
func FindNew(oldProvider, newProvider *sdk.API, modules []string) Needs {
	needs := Find(newProvider, modules)
	// The old release nearly always has a need in the same file, which spares parsing the rest.
	origins := map[string]bool{}
	for _, atPlace := range needs {
		for need, origin := range atPlace {
			if !need.isBasic() {
				origins[sdk.ModuleName(origin.Path)] = true
			}
		}
	}
	if !needs.AreBasic() {
		needs = needs.Without(findIn(oldProvider, modules, func(module string) bool { return origins[module] }))
	}
	if !needs.AreBasic() {
		needs = needs.Without(Find(oldProvider, modules))
	}
	return needs
}

// findIn reads only the wanted ones among the modules that the imports run.
func findIn(provider *sdk.API, modules []string, isWanted func(module string) bool) Needs {
	needs := Needs{}
	if provider.Owns(codegen.CorePackage) {
		return needs
	}
	f := finder{provider: provider, modules: map[string]*effects{}, functions: map[string]map[string]*effects{}}
	for _, module := range slices.Concat(provider.Roots(), modules) {
		if _, done := needs[importOf(module)]; !done && provider.HasModule(module) {
			wanted := slices.DeleteFunc(provider.RunOnImport(module), func(name string) bool { return !isWanted(name) })
			needs[importOf(module)] = f.needsOf(f.topLevels(wanted))
		}
	}
	for _, root := range provider.Roots() {
		if getter := f.packageGetter(root); getter != nil {
			needs[report.Place{Owner: sdk.Ref{Module: root}, Access: report.Declared}] = f.needsOf([]*effects{getter})
		}
	}
	return needs
}

// Without returns the needs that another release did not have at the same place.
// A core that served that release meets all the others.
func (n Needs) Without(other Needs) Needs {
	rest := Needs{}
	for place, needs := range n {
		rest[place] = maps.Clone(needs)
		maps.DeleteFunc(rest[place], func(need need, _ report.Origin) bool {
			_, had := other[place][need]
			return had
		})
	}
	return rest
}

// AreBasic reports whether every core meets the needs, so that none need be fetched.
func (n Needs) AreBasic() bool {
	for _, needs := range n {
		for need := range needs {
			if !need.isBasic() {
				return false
			}
		}
	}
	return true
}

// Unmet returns a change for each thing that the provider needs and a core
// certainly lacks, sorted. Its places are those at which a program then fails.
func (n Needs) Unmet(core *sdk.API) []*report.Change {
	return n.changes(func(need need) *shortfall { return shortfallOf(core, need) })
}

// NewlyUnmet is Unmet for a core that moves: it leaves out what the old core lacked too.
func (n Needs) NewlyUnmet(oldCore, newCore *sdk.API) []*report.Change {
	return n.changes(func(need need) *shortfall {
		if shortfallOf(oldCore, need) != nil {
			return nil
		}
		return shortfallOf(newCore, need)
	})
}

func (n Needs) changes(judge func(need) *shortfall) []*report.Change {
	byShortfall := map[shortfall]*report.Change{}
	// In this order a package comes before the modules inside it.
	places := slices.SortedFunc(maps.Keys(n), func(a, b report.Place) int {
		return cmp.Or(cmp.Compare(a.Owner.Module, b.Owner.Module), cmp.Compare(a.Access, b.Access))
	})
	for _, place := range places {
		for _, need := range inSourceOrder(n[place]) {
			lacking := judge(need)
			if lacking == nil {
				continue
			}
			change := byShortfall[*lacking]
			if change == nil {
				change = lacking.change(n[place][need])
				byShortfall[*lacking] = change
			}
			// Importing a package that fails is the broken line; what is inside it is never reached.
			isCovered := slices.ContainsFunc(change.Places, func(outer report.Place) bool {
				return strings.HasPrefix(place.Owner.Module+".", outer.Owner.Module+".")
			})
			if !isCovered {
				change.Places = append(change.Places, report.Place{Owner: place.Owner, Access: place.Access, Kind: change.Kind})
			}
		}
	}
	return slices.SortedFunc(maps.Values(byShortfall), func(a, b *report.Change) int {
		return cmp.Or(cmp.Compare(a.Symbol, b.Symbol), cmp.Compare(a.Subject, b.Subject), slices.Compare(a.Names, b.Names))
	})
}

func inSourceOrder(needs map[need]report.Origin) []need {
	return slices.SortedFunc(maps.Keys(needs), func(a, b need) int {
		return cmp.Or(cmp.Compare(needs[a].Path, needs[b].Path), cmp.Compare(needs[a].NewLine, needs[b].NewLine))
	})
}

// basics are the names that generated code has evaluated since Pulumi 3.0, and
// that every core since has had.
var basics = []string{
	"", "Archive", "Asset", "ComponentResource", "Config", "CustomResource", "Input", "InputType", "Inputs", "InvokeOptions",
	"Output", "ProviderResource", "Resource", "ResourceOptions", "getter", "input_type", "output_type", "_utils",
	"runtime", "runtime.ResourceModule", "runtime.ResourcePackage", "runtime.register_resource_module",
	"runtime.register_resource_package", "runtime.sync_await", "runtime.sync_await._sync_await",
}

func (n need) isBasic() bool {
	name := strings.TrimPrefix(strings.TrimPrefix(n.name, codegen.CorePackage), ".")
	return slices.Contains(basics, name) && (n.keywords == "" || (name == "getter" && n.keywords == "name"))
}
