// Package blame ties places in an SDK to the findings that explain a change there.
package blame

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Cause is one place of one finding.
type Cause struct {
	report.Place
	// Change is the whole change, of which this is one place.
	Change *report.Change
	// Finding is an index into the upgrade's findings.
	Finding int
	Level   report.Level
	// Folded says that the place is not the finding's own symbol, and only went away with it.
	Folded bool
}

// Limit lowers an effect to what the cause may have. Only breaking findings,
// shifted arguments and newly required fields can hit, and the last only by
// raising when the finding is a note.
func (c *Cause) Limit(effect report.Effect) report.Effect {
	canHit := c.Level == report.Breaking || c.Level == report.Critical || c.Kind == report.Shifted ||
		(c.Kind == report.NowRequired && effect == report.Fails)
	if effect.Breaks() && !canHit {
		return report.Possible
	}
	return effect
}

// Index finds causes by where they are in the old release. It is safe for concurrent use.
type Index struct {
	findings []report.Finding
	// packages goes by the parent of a place's module. A major release can have a
	// million places, and a program touches few packages, so each is indexed on first use.
	packages map[string]*packageIndex
	// stated holds the members that a change in the docstrings is about.
	stated map[string]bool
	// unparsable goes by the path of a file, and unresolved by the name that some file needs.
	unparsable, unresolved map[string]*Cause
}

// packageIndex holds the causes in the modules of one package.
type packageIndex struct {
	places []position

	once     sync.Once
	byMember map[place][]*Cause
	byOwner  map[sdk.Ref][]*Cause
	// removed lists the names that are gone, and removedFrom those of each module.
	removed     []*Cause
	removedFrom map[string][]*Cause
}

// position is that of a finding, and of one of its places.
type position struct{ finding, place int32 }

type place struct {
	owner  sdk.Ref
	member string
}

// NewIndex indexes the places of an upgrade's findings, whose changes and levels must stay as they are.
func NewIndex(findings []report.Finding) *Index {
	x := &Index{
		findings: findings, packages: map[string]*packageIndex{},
		stated: map[string]bool{}, unparsable: map[string]*Cause{}, unresolved: map[string]*Cause{},
	}
	for i := range findings {
		change, level := findings[i].Change, findings[i].Level
		if change == nil {
			continue
		}
		switch change.Kind {
		case report.Unparsable:
			x.unparsable[change.Symbol] = &Cause{Place: report.Place{Kind: change.Kind}, Change: change, Finding: i, Level: level}
		case report.Unresolved:
			x.unresolved[change.NewValue] = &Cause{Place: report.Place{Kind: change.Kind}, Change: change, Finding: i, Level: level}
		}
		for j, at := range change.Places {
			name := bind.Parent(at.Owner.Module)
			holder := x.packages[name]
			if holder == nil {
				holder = &packageIndex{}
				x.packages[name] = holder
			}
			holder.places = append(holder.places, position{int32(i), int32(j)})
			if change.Stated {
				x.stated[at.Member] = true
			}
		}
	}
	return x
}

var noCauses = &packageIndex{}

// in returns the causes in the modules of a package.
func (x *Index) in(name string) *packageIndex {
	p := x.packages[name]
	if p == nil {
		return noCauses
	}
	p.once.Do(func() { p.fill(x.findings) })
	return p
}

func (p *packageIndex) fill(findings []report.Finding) {
	p.byMember, p.byOwner, p.removedFrom = map[place][]*Cause{}, map[sdk.Ref][]*Cause{}, map[string][]*Cause{}
	var folded map[string]bool
	for i, at := range p.places {
		finding := &findings[at.finding]
		if i == 0 || p.places[i-1].finding != at.finding {
			folded = map[string]bool{}
			for _, symbol := range finding.Also {
				folded[bind.LastPart(symbol)] = true
			}
		}
		cause := &Cause{Place: finding.Change.Places[at.place], Change: finding.Change, Finding: int(at.finding), Level: finding.Level}
		cause.Folded = folded[codegen.InputTypeOfDict(cause.Owner.Name)]
		p.add(cause)
	}
}

func (p *packageIndex) add(cause *Cause) {
	module := cause.Owner.Module
	// A program reaches a constructor by the name of its class.
	at := place{sdk.Ref{Module: module, Name: strings.TrimSuffix(cause.Owner.Name, ".__init__")}, cause.Member}
	p.byMember[at] = append(p.byMember[at], cause)
	p.byOwner[at.owner] = append(p.byOwner[at.owner], cause)
	if cause.Access == report.Named && cause.Kind == report.Gone && cause.Owner.Name != "" {
		p.removed, p.removedFrom[module] = append(p.removed, cause), append(p.removedFrom[module], cause)
	}
}

// Find returns the cause of one change to a member of an owner, or nil. An
// empty member stands for the owner itself.
func (x *Index) Find(owner sdk.Ref, member string, access report.Access, kind report.ChangeKind) *Cause {
	causes := x.in(bind.Parent(owner.Module)).byMember[place{owner, member}]
	if i := slices.IndexFunc(causes, func(c *Cause) bool { return c.Access == access && c.Kind == kind }); i >= 0 {
		return causes[i]
	}
	return nil
}

// Of lists every cause on an owner or its members.
func (x *Index) Of(owner sdk.Ref) []*Cause { return x.in(bind.Parent(owner.Module)).byOwner[owner] }

// HasStated reports whether the docstrings show a change to some member of this name. It is quicker than Find.
func (x *Index) HasStated(member string) bool { return x.stated[member] }

// RemovedFrom lists the names removed from a module, or from the files of a package.
func (x *Index) RemovedFrom(module string) []*Cause {
	removed := slices.Concat(x.in(bind.Parent(module)).removedFrom[module], x.in(module).removed)
	slices.SortStableFunc(removed, func(a, b *Cause) int { return cmp.Compare(a.Finding, b.Finding) })
	return removed
}

// Removal explains why a name is gone: by a finding of its own, or that of a module around it.
func (x *Index) Removal(ref sdk.Ref) *Cause {
	if cause := x.Find(ref, "", report.Named, report.Gone); cause != nil {
		return cause
	}
	for module := ref.Module; module != ""; module = bind.Parent(module) {
		if cause := x.Find(sdk.Ref{Module: module}, "", report.Named, report.Gone); cause != nil {
			return cause
		}
	}
	return nil
}

// HasBrokenModules reports whether a finding says that some file of the new release cannot be imported.
func (x *Index) HasBrokenModules() bool { return len(x.unparsable)+len(x.unresolved) > 0 }

// Unparsable returns the cause that says that a file of the new release does not parse, or nil.
func (x *Index) Unparsable(path string) *Cause { return x.unparsable[path] }

// Unresolved returns the cause that says that the new release needs a name of its own and lacks it, or nil.
func (x *Index) Unresolved(missing sdk.Ref) *Cause { return x.unresolved[missing.String()] }
