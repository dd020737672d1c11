package apidiff

import (
	"strings"
	"unicode"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// grouping finds the resource or function that a type is reached through. It
// reads as few of a package's modules as it can, and each at most once.
type grouping struct {
	*indexedAPI
	groups  map[sdk.Ref]string
	visited map[string]bool
	indexes map[string]*packageIndex
}

type packageIndex struct {
	// byName maps "bucketpolicy" to the module bucket_policy.
	byName    map[string]string
	unvisited []string
}

func newGrouping(oldAPI *indexedAPI) *grouping {
	return &grouping{indexedAPI: oldAPI, groups: map[sdk.Ref]string{}, visited: map[string]bool{}, indexes: map[string]*packageIndex{}}
}

func (g *grouping) of(symbol sdk.Symbol) string {
	if symbol.Class == nil && symbol.Function == nil {
		return ""
	}
	head := g.familyHead(symbol)
	if head.IsResource() || isInvoke(head) {
		return g.spell(head.Ref)
	}
	if !isNestedType(head) {
		return ""
	}

	// A bridged provider's types are named after their resource.
	index := g.index(bind.Parent(head.Ref.Module))
	const longestOwner = 128
	for name := head.Ref.Name[:min(len(head.Ref.Name), longestOwner)]; name != "" && g.groups[head.Ref] == ""; {
		g.visit(index.byName[strings.ToLower(name)])
		name = name[:max(strings.LastIndexFunc(name, unicode.IsUpper), 0)]
	}
	for ; len(index.unvisited) > 0 && g.groups[head.Ref] == ""; index.unvisited = index.unvisited[1:] {
		g.visit(index.unvisited[0])
	}
	return g.groups[head.Ref]
}

func (g *grouping) index(pkg string) *packageIndex {
	index := g.indexes[pkg]
	if index == nil {
		index = &packageIndex{byName: map[string]string{}}
		if module := g.Module(pkg); module != nil {
			index.unvisited = module.Stars
		}
		for _, star := range index.unvisited {
			index.byName[codegen.Fold(bind.LastPart(star))] = star
		}
		g.indexes[pkg] = index
	}
	return index
}

// visit gives a module's resources and functions the types that nothing has yet.
func (g *grouping) visit(name string) {
	module := g.Module(name)
	if module == nil || g.visited[name] {
		return
	}
	g.visited[name] = true
	for symbol := range module.Defined() {
		if !symbol.IsResource() && !isInvoke(symbol) {
			continue
		}
		group := g.spell(g.familyHead(symbol).Ref)
		g.walkClasses(typesIn(symbol), func(class sdk.Symbol) []*sdk.Type {
			if !isNestedType(class) || g.visited[class.Ref.String()] {
				return nil
			}
			g.visited[class.Ref.String()] = true
			if head := g.familyHead(class).Ref; g.groups[head] == "" {
				g.groups[head] = group
			}
			return append(typesIn(class), baseTypes(class.Class)...)
		})
	}
}

// baseTypes leads from an awaitable shell to the result that it extends.
func baseTypes(class *sdk.Class) []*sdk.Type {
	if class.Kind != sdk.ResultType || len(class.Bases) == 0 {
		return nil
	}
	return []*sdk.Type{{Kind: sdk.Named, Ref: class.Bases[0]}}
}
