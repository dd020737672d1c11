package manifest

import (
	"fmt"
	"path"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// strength ranks the declarations of one package in one folder.
type strength int

const (
	ranged strength = iota
	pinned
	locked
)

// claim is an entry as an installer would see it: with the indexes and the
// constraints of the files that are read along with it.
type claim struct {
	entry
	// file holds the entry, and root is the file that took it in, or itself.
	file, root *file
	strength   strength
	// home is the folder whose code the claim is about.
	home string
	// alsoAt are the other declarations that narrow a range.
	alsoAt []report.Location
}

func (c *claim) location() report.Location { return report.Location{Path: c.file.path, Line: c.line} }

// side holds the claims of one tree.
type side struct {
	files  snapshot
	layout *layout
	// claims are by package, and then by the folder in which they compete.
	claims map[string]map[string][]*claim
	// scopes holds every folder in which any dependency file competes.
	scopes map[string]bool
	// installations holds each root file with all that it takes in.
	installations []*installation
	budget        *budget
}

// installation is a file with everything that it includes.
type installation struct {
	files []*file
	// constraining holds the files that are only taken in as constraints.
	constraining map[*file]bool
	indexes      indexes
	// mistakes are includes that go round in a cycle or too deep.
	mistakes []report.Problem
}

func newSide(files snapshot, layout *layout, budget *budget) *side {
	s := &side{files: files, layout: layout, budget: budget, claims: map[string]map[string][]*claim{}, scopes: map[string]bool{}}
	included := map[string]bool{}
	for _, f := range files {
		for _, target := range f.includes {
			included[target.path] = true
		}
	}
	// A file stands alone unless one with the same home takes it in, so those
	// that nothing includes go first.
	covered, inherited := map[*file]bool{}, map[*file]indexes{}
	for _, isIncluded := range []bool{false, true} {
		for _, name := range files.paths() {
			if root := files[name]; included[name] == isIncluded && !covered[root] && !budget.isSpent() {
				home, whole := layout.home(name), s.install(root, inherited[root])
				for _, f := range whole.files {
					covered[f] = covered[f] || layout.home(f.path) == home && !whole.isAlsoInstalledAlone(f)
					if inherited[f].isEmpty() {
						inherited[f] = whole.indexes
					}
				}
				s.addClaims(whole, home)
			}
		}
	}
	return s
}

// install gathers a root's files. If none of them names an index, those of the
// root's input apply, or else those of a file that includes the root.
func (s *side) install(root *file, inherited indexes) *installation {
	whole := s.gather(root)
	if top := s.files.workspaceRoot(root.folder()); top != nil && root.format == &pyproject {
		whole.indexes.absorb(top.indexes)
	}
	for _, input := range root.compiledFrom {
		if source := s.files[input]; source != nil && whole.indexes.isEmpty() {
			whole.indexes = s.gather(source).indexes
		}
	}
	if whole.indexes.isEmpty() {
		whole.indexes = inherited
	}
	s.installations = append(s.installations, whole)
	return whole
}

func (s *side) gather(root *file) *installation {
	whole := &installation{constraining: map[*file]bool{}}
	var visit func(f *file, constraint bool, trail []*file)
	visit = func(f *file, constraint bool, trail []*file) {
		wasConstraint, seen := whole.constraining[f]
		if seen && (constraint || !wasConstraint) || !s.budget.spend(costly*(1+len(f.includes)+len(f.entries)+len(f.unnamed))+len(f.indexes.extra)) {
			return
		}
		whole.constraining[f], trail = constraint, append(trail, f)
		whole.indexes.absorb(f.indexes)
		for _, included := range f.includes {
			switch target := s.files[included.path]; {
			case slices.Contains(trail, target):
				whole.fail(f, included, "this include leads back to itself")
			case len(trail) > maxIncludeDepth:
				whole.fail(f, included, fmt.Sprintf("includes are nested more than %d deep", maxIncludeDepth))
			case target != nil:
				visit(target, constraint || included.constraint, trail)
			}
			if f.indexes.mainLine > included.line { // the last --index-url wins
				whole.indexes.main = f.indexes.main
			}
		}
		if !seen {
			whole.files = append(whole.files, f)
		}
	}
	visit(root, false, nil)
	return whole
}

func (i *installation) fail(f *file, included include, message string) {
	i.mistakes = append(i.mistakes, report.Problem{Path: f.path, Line: included.line, Message: message})
}

// isAlsoInstalledAlone reports whether an included file is more than a part. With
// pip-tools, one layer's output is the next layer's constraints.
func (i *installation) isAlsoInstalledAlone(f *file) bool {
	isLayer := i.constraining[f] && formatOf(f.path) != nil && !isConstraintsName(f.path)
	return isLayer || !f.indexes.isEmpty()
}

func (i *installation) root() *file { return i.files[len(i.files)-1] }

func (s *side) addClaims(whole *installation, home string) {
	if len(whole.files) == 0 {
		return
	}
	root, scope := whole.root(), home
	// uv installs a workspace's members from the root's lock, whatever they keep.
	if top := s.files.workspaceRoot(home); top != nil && s.files[path.Join(top.folder(), "uv.lock")] != nil {
		if scope = top.folder(); root.format == &uvLock {
			return
		}
	}
	s.scopes[scope] = true
	byName := map[string][]*claim{}
	for _, f := range whole.files {
		for _, e := range s.files.entriesOf(f) {
			c := &claim{entry: e, file: f, root: root, home: home}
			c.constraint = e.constraint && f == root || whole.constraining[f]
			if c.Source.isUnnamed() {
				if !s.budget.spend(costly*len(whole.indexes.extra) + len(whole.indexes.bindings)) {
					return
				}
				c.Source = whole.indexes.sourceOf(e.name)
			}
			if root.format.lock && scope == home {
				c.strength = locked
			} else if !c.IsRange() {
				c.strength = pinned
			}
			byName[e.name] = append(byName[e.name], c)
		}
	}
	for name, claims := range byName {
		if s.claims[name] == nil {
			s.claims[name] = map[string][]*claim{}
		}
		s.claims[name][scope] = append(s.claims[name][scope], narrow(claims)...)
	}
}

// narrow folds the ranges that always apply into one claim, and into each
// range that has a condition.
func narrow(claims []*claim) []*claim {
	var common *claim
	var sets []specifier.Set
	var kept []*claim
	for _, c := range claims {
		if c.strength == ranged && c.condition == "" {
			sets = append(sets, specifier.Set(c.Range))
			if common != nil {
				common.alsoAt = append(common.alsoAt, c.location())
				common.constraint = common.constraint && c.constraint
				continue
			}
			common = c
		}
		kept = append(kept, c)
	}
	if common == nil {
		return kept
	}
	shared := specifier.Intersect(sets...)
	for _, c := range kept {
		if c == common {
			c.Range = string(shared)
		} else if c.strength == ranged {
			c.Range = string(specifier.Intersect(shared, specifier.Set(c.Range)))
		}
	}
	// A constraint on a package that is asked for under conditions has now had its say.
	if common.constraint && slices.ContainsFunc(kept, func(c *claim) bool { return c.strength == ranged && !c.constraint }) {
		kept = slices.DeleteFunc(kept, func(c *claim) bool { return c == common })
	}
	return kept
}

// strongest returns the claims that decide what is installed.
func strongest(claims []*claim) []*claim {
	top := ranged
	for _, c := range claims {
		top = max(top, c.strength)
	}
	return slices.DeleteFunc(slices.Clone(claims), func(c *claim) bool { return c.strength < top })
}
