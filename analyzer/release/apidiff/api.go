package apidiff

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// indexedAPI is one release, with what a comparison has worked out about its names.
type indexedAPI struct {
	*sdk.API
	stars map[string]map[string]bool
	twins map[string]map[sdk.Ref]sdk.Symbol
}

func indexAPI(api *sdk.API) *indexedAPI {
	if api == nil {
		return nil
	}
	return &indexedAPI{API: api, stars: map[string]map[string]bool{}, twins: map[string]map[sdk.Ref]sdk.Symbol{}}
}

func (a *indexedAPI) path(module string) string {
	if found := a.Module(module); found != nil {
		return found.Path
	}
	return ""
}

func isPrivate(name string) bool { return !bind.IsPublic(name) }

func isPublicModule(module string) bool {
	for name := range strings.SplitSeq(module, ".") {
		if isPrivate(name) || name == "tests" {
			return false
		}
	}
	return true
}

// starImports reports whether one module star-imports another.
func (a *indexedAPI) starImports(importer, source string) bool {
	sources, known := a.stars[importer]
	if !known {
		sources = map[string]bool{}
		if module := a.Module(importer); module != nil {
			for _, star := range module.Stars {
				sources[star] = true
			}
		}
		a.stars[importer] = sources
	}
	return sources[source]
}

// isReachable reports whether a module's names are meant for programs. Those
// of a private module are, if a public package star-imports it.
func (a *indexedAPI) isReachable(module string) bool {
	parent := bind.Parent(module)
	return isPublicModule(module) || (a.starImports(parent, module) && a.isReachable(parent))
}

// publicNames lists the names that a module offers, apart from star imports.
// Without __all__, only a package's imports count as re-exports.
func (a *indexedAPI) publicNames(module *sdk.Module) []string {
	if module.All != nil {
		return slices.DeleteFunc(slices.Clone(module.All), isPrivate)
	}
	var names []string
	isPackage := a.IsPackage(module.Name)
	for name, source := range module.Names() {
		if !isPrivate(name) && (source == nil || (isPackage && a.Owns(source.Module))) {
			names = append(names, name)
		}
	}
	return names
}

// publicName climbs from a name to the outermost package that re-exports it,
// which is where programs name it: from s3.bucket.Bucket to s3.Bucket.
func (a *indexedAPI) publicName(place sdk.Ref) sdk.Ref {
	outer := bind.Root(place.Name)
	for {
		parent := a.Module(bind.Parent(place.Module))
		if parent == nil {
			return place
		}
		imported, _ := parent.Imported(outer)
		starred := a.starImports(parent.Name, place.Module) && a.Module(place.Module).Exports(outer)
		if !starred && imported != (sdk.Ref{Module: place.Module, Name: outer}) {
			return place
		}
		place.Module = parent.Name
	}
}

// spell writes a name as programs do, without the root package.
func (a *indexedAPI) spell(place sdk.Ref) string { return withoutRoot(a.publicName(place)) }

func withoutRoot(ref sdk.Ref) string {
	full := ref.String()
	if _, rest, found := strings.Cut(full, "."); found {
		return rest
	}
	return full
}

// isGenerated reports whether a module belongs to a generated SDK.
func (a *indexedAPI) isGenerated(module string) bool {
	return a.HasModule(bind.Join(bind.Root(module), codegen.UtilitiesModule))
}

// isHandWritten reports whether a module holds more than the generator writes.
// Its names could then be inherited or re-exported anywhere in the release.
func (a *indexedAPI) isHandWritten(name string) bool {
	module := a.Module(name)
	switch {
	case module == nil:
		return false
	case !a.isGenerated(name):
		return true
	}
	for symbol := range module.Defined() {
		isOwnClass := symbol.Class != nil && symbol.Class.Kind == sdk.Plain
		isOwnFunction := symbol.Function != nil && !isInvoke(symbol) && symbol.Ref.Name != "_register_module"
		if isOwnClass || isOwnFunction {
			return true
		}
	}
	return false
}
