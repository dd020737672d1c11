package successor

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// CheckAdvice holds the successor of each removed property to the new release, so
// that no advice names what a program could not write. gcp 9 drops the input
// certs_info and has certs_infos, but only as an output.
func CheckAdvice(oldAPI, newAPI *sdk.API, changes []*report.Change) {
	if oldAPI == nil {
		return
	}
	f := NewFinder(oldAPI, newAPI, changes)
	f.skipsDocs = true
	for _, change := range changes {
		isProperty := change.Subject == report.ResourceProperty || change.Subject == report.FunctionProperty || change.Subject == report.TypeField
		if change.Kind == report.Gone && isProperty {
			f.checkProperty(change)
		}
	}
}

func (f *Finder) checkProperty(change *report.Change) {
	// Advice is first of all for those who pass the property.
	access := report.Read
	if change.Sides&report.Input != 0 {
		access = report.Passed
	}
	i := slices.IndexFunc(change.Places, func(at report.Place) bool { return at.Access == access && at.Member == change.Member })
	if i < 0 {
		return
	}
	var owners Owners
	owners.Old, _ = f.old.Resolve(change.Places[i].Owner)
	owners.New, _ = f.new.Resolve(change.Places[i].Owner)
	if owners.New.Class == nil && owners.New.Function == nil {
		return // another class took the owner's place, and the comparison looked there
	}

	if found := f.Member(owners, change.Member, access); found.Field != nil {
		change.Successor = &report.Successor{
			Symbol: found.Name, Definition: owners.New.Ref, Type: found.Type, Evidence: found.Evidence, IsOpposite: found.Doubt == Opposite,
		}
		change.Flip = compat.FlipOf(change.OldType, found.Type)
		return
	}
	// What is left needs another value, if it can be used at all.
	usable := Fields(f.new.API, owners.New, access)
	if guess := change.Successor; guess != nil && change.Suggested == "" && !guess.IsGuess() {
		change.Suggested = guess.Symbol
	}
	change.Successor, change.Flip = nil, report.Flip{}
	if isResourceName := f.namesDefinition(owners.New, change.Suggested); usable.Named(change.Suggested) == nil && !isResourceName {
		change.Suggested = ""
		if block, inner := f.blockWith(owners, change.Member, access); block != nil {
			change.Suggested = block.Name + "." + inner
		}
	}
}

// namesDefinition reports whether advice names a resource or a function, as in "use s3.BucketAcl".
func (f *Finder) namesDefinition(near sdk.Symbol, name string) bool {
	if name == "" {
		return false
	}
	symbol, _ := f.new.Resolve(sdk.Ref{Module: bind.Root(near.Ref.Module), Name: name})
	return symbol.Class != nil || symbol.Function != nil
}
