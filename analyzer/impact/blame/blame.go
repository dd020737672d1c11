// Package blame ties places in an SDK to the findings that explain a change there.
package blame

import (
	"slices"
	"strings"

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

// Index finds causes by where they are in the old release.
type Index struct {
	byMember map[place][]*Cause
	byOwner  map[sdk.Ref][]*Cause
	// removed lists the names that are gone from each module.
	removed map[string][]*Cause
	// stated holds the members that a change in the docstrings is about.
	stated map[string]bool
	// unparsable goes by the path of a file, and unresolved by the name that some file needs.
	unparsable, unresolved map[string]*Cause
}

type place struct {
	owner  sdk.Ref
	member string
}

// NewIndex indexes the places of an upgrade's findings.
func NewIndex(findings []report.Finding) *Index {
	index := &Index{
		byMember: map[place][]*Cause{}, byOwner: map[sdk.Ref][]*Cause{}, removed: map[string][]*Cause{},
		stated: map[string]bool{}, unparsable: map[string]*Cause{}, unresolved: map[string]*Cause{},
	}
	for i, finding := range findings {
		if finding.Change == nil {
			continue
		}
		switch change := finding.Change; change.Kind {
		case report.Unparsable:
			index.unparsable[change.Symbol] = &Cause{Place: report.Place{Kind: change.Kind}, Change: change, Finding: i, Level: finding.Level}
		case report.Unresolved:
			index.unresolved[change.NewValue] = &Cause{Place: report.Place{Kind: change.Kind}, Change: change, Finding: i, Level: finding.Level}
		}
		folded := map[string]bool{}
		for _, symbol := range finding.Also {
			folded[bind.LastPart(symbol)] = true
		}
		for _, at := range finding.Change.Places {
			index.add(&Cause{Place: at, Change: finding.Change, Finding: i, Level: finding.Level, Folded: folded[codegen.InputTypeOfDict(at.Owner.Name)]})
		}
	}
	return index
}

func (x *Index) add(cause *Cause) {
	module := cause.Owner.Module
	// A program reaches a constructor by the name of its class.
	at := place{sdk.Ref{Module: module, Name: strings.TrimSuffix(cause.Owner.Name, ".__init__")}, cause.Member}
	x.byMember[at] = append(x.byMember[at], cause)
	x.byOwner[at.owner] = append(x.byOwner[at.owner], cause)
	if cause.Change.Stated {
		x.stated[cause.Member] = true
	}
	if cause.Access == report.Named && cause.Kind == report.Gone && cause.Owner.Name != "" {
		x.removed[module] = append(x.removed[module], cause)
		if parent := bind.Parent(module); parent != "" {
			x.removed[parent] = append(x.removed[parent], cause)
		}
	}
}

// Find returns the cause of one change to a member of an owner, or nil. An
// empty member stands for the owner itself.
func (x *Index) Find(owner sdk.Ref, member string, access report.Access, kind report.ChangeKind) *Cause {
	causes := x.byMember[place{owner, member}]
	if i := slices.IndexFunc(causes, func(c *Cause) bool { return c.Access == access && c.Kind == kind }); i >= 0 {
		return causes[i]
	}
	return nil
}

// Of lists every cause on an owner or its members.
func (x *Index) Of(owner sdk.Ref) []*Cause { return x.byOwner[owner] }

// HasStated reports whether the docstrings show a change to some member of this name. It is quicker than Find.
func (x *Index) HasStated(member string) bool { return x.stated[member] }

// RemovedFrom lists the names removed from a module, or from the files of a package.
func (x *Index) RemovedFrom(module string) []*Cause { return x.removed[module] }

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
