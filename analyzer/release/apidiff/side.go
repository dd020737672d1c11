package apidiff

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// side is one release, with what a comparison has worked out about its names.
type side struct {
	*sdk.API
	stars map[string]map[string]bool
	twins map[string]map[sdk.Ref]sdk.Symbol
}

func newSide(api *sdk.API) *side {
	if api == nil {
		return nil
	}
	return &side{API: api, stars: map[string]map[string]bool{}, twins: map[string]map[sdk.Ref]sdk.Symbol{}}
}

func (s *side) path(module string) string {
	if found := s.Module(module); found != nil {
		return found.Path
	}
	return ""
}

func isPrivate(name string) bool { return strings.HasPrefix(name, "_") }

func isPublicModule(module string) bool {
	for name := range strings.SplitSeq(module, ".") {
		if isPrivate(name) || name == "tests" {
			return false
		}
	}
	return true
}

func lastName(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// starImports reports whether one module star-imports another.
func (s *side) starImports(importer, source string) bool {
	sources, known := s.stars[importer]
	if !known {
		sources = map[string]bool{}
		if module := s.Module(importer); module != nil {
			for _, star := range module.Stars {
				sources[star] = true
			}
		}
		s.stars[importer] = sources
	}
	return sources[source]
}

// isReachable reports whether a module's names are meant for programs. Those
// of a private module are, if a public package star-imports it.
func (s *side) isReachable(module string) bool {
	parent := sdk.Parent(module)
	return isPublicModule(module) || s.starImports(parent, module) && s.isReachable(parent)
}

// publicNames lists the names that a module offers, apart from star imports.
// Without __all__, only a package's imports count as re-exports.
func (s *side) publicNames(module *sdk.Module) []string {
	if module.All != nil {
		return slices.DeleteFunc(slices.Clone(module.All), isPrivate)
	}
	var names []string
	isPackage := s.IsPackage(module.Name)
	for name, source := range module.Names() {
		if !isPrivate(name) && (source == nil || isPackage && s.Owns(source.Module)) {
			names = append(names, name)
		}
	}
	return names
}

// home climbs from a name to the outermost package that re-exports it, which
// is where programs name it.
func (s *side) home(place sdk.Ref) sdk.Ref {
	outer, _, _ := strings.Cut(place.Name, ".")
	for {
		parent := s.Module(sdk.Parent(place.Module))
		if parent == nil {
			return place
		}
		imported, _ := parent.Imported(outer)
		starred := s.starImports(parent.Name, place.Module) && s.Module(place.Module).Exports(outer)
		if !starred && imported != (sdk.Ref{Module: place.Module, Name: outer}) {
			return place
		}
		place.Module = parent.Name
	}
}

// spell writes a name as programs do, without the root package.
func (s *side) spell(place sdk.Ref) string { return withoutRoot(s.home(place)) }

func withoutRoot(ref sdk.Ref) string {
	full := ref.String()
	if _, rest, found := strings.Cut(full, "."); found {
		return rest
	}
	return full
}

// isGenerated reports whether a module belongs to a generated SDK.
func (s *side) isGenerated(module string) bool {
	root, _, _ := strings.Cut(module, ".")
	return s.HasModule(root + "._utilities")
}

// isHandWritten reports whether a module holds more than the generator writes.
// Its names could then be inherited or re-exported anywhere in the release.
func (s *side) isHandWritten(name string) bool {
	module := s.Module(name)
	switch {
	case module == nil:
		return false
	case !s.isGenerated(name):
		return true
	}
	for symbol := range module.Defined() {
		if symbol.Class != nil && symbol.Class.Kind == sdk.Plain ||
			symbol.Function != nil && !isInvoke(symbol) && symbol.Ref.Name != "_register_module" {
			return true
		}
	}
	return false
}
