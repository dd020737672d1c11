package apidiff

import (
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// compareSignatures compares two parameter lists. One that is nil is unknown.
func (d *differ) compareSignatures(o *ownerPair, oldFunction, newFunction *sdk.Function, access report.Access) {
	if oldFunction == nil || newFunction == nil || !d.spendBudget(len(oldFunction.Params)+len(newFunction.Params)) {
		return
	}
	counterparts, added := match(oldFunction.Params, newFunction.Params)
	renamed := renamedInPlace(o, oldFunction, newFunction, counterparts)
	newMembers := indexNewMembers(added, false)
	for i := range oldFunction.Params {
		f := memberPair{o, &oldFunction.Params[i], counterparts[i], access}
		switch {
		case isHidden(f.oldField):
		case f.newField != nil:
			d.compareInput(f)
			d.comparePassing(f, newFunction)
		case renamed[f.oldField] != nil:
			d.renameParameter(f, renamed[f.oldField])
		case catchAllTakes(newFunction, f.oldField):
		default:
			d.removeField(f, newMembers)
		}
	}
	for _, param := range added {
		f := memberPair{o, nil, param, access}
		if param.Required && renamed[param] == nil {
			d.requireField(f)
		}
		if !isHidden(param) {
			d.recordField(f, report.Introduced, report.Change{})
		}
	}
	d.compareCatchAlls(o, oldFunction, newFunction)
	d.comparePositions(o, oldFunction, newFunction)
}

// catchAllTakes reports whether *args or **kwargs would take a parameter that is gone.
func catchAllTakes(function *sdk.Function, param *sdk.Field) bool {
	if param.Passing == sdk.ByPosition {
		return function.MoreArgs
	}
	return function.MoreKeywords
}

// renamedInPlace pairs the required parameters of hand-written code that only
// changed their name. It maps the old to the new, and the new to the old.
func renamedInPlace(o *ownerPair, oldFunction, newFunction *sdk.Function, counterparts []*sdk.Field) map[*sdk.Field]*sdk.Field {
	if !o.isHandWritten() {
		return nil
	}
	renamed := map[*sdk.Field]*sdk.Field{}
	known := sdk.Finder{Fields: oldFunction.Params}
	oldFields, newFields := oldFunction.Positional(), newFunction.Positional()
	for i := range min(len(oldFields), len(newFields)) {
		if counterparts[i] == nil && known.Index(newFields[i].Name) < 0 && oldFields[i].Required && newFields[i].Required {
			renamed[&oldFields[i]], renamed[&newFields[i]] = &newFields[i], &oldFields[i]
		}
	}
	return renamed
}

func (o *ownerPair) isHandWritten() bool {
	return !isInvoke(o.old) && (o.old.Class == nil || o.old.Class.Kind == sdk.Plain)
}

func (d *differ) renameParameter(f memberPair, successor *sdk.Field) {
	d.recordField(f, report.Gone, report.Change{
		Successor: &report.Successor{Symbol: successor.Name, Definition: f.new.Ref, Type: successor.Type, Evidence: report.SameIdentity},
		Places:    f.places(successor.Name, f.access, report.NowRequired),
	})
}

func (d *differ) comparePassing(f memberPair, newFunction *sdk.Function) {
	switch {
	case f.oldField.Passing == f.newField.Passing || f.newField.Passing == sdk.ByPositionOrKeyword:
	case f.newField.Passing == sdk.ByPosition:
		d.recordField(f, report.NowPositionalOnly, report.Change{})
	case !newFunction.MoreArgs:
		d.recordField(f, report.NowKeywordOnly, report.Change{})
	}
}

// compareCatchAlls reports a lost *args or **kwargs, unless new parameters may
// be what it was for.
func (d *differ) compareCatchAlls(o *ownerPair, oldFunction, newFunction *sdk.Function) {
	if !o.isHandWritten() || len(newFunction.Params) > len(oldFunction.Params) {
		return
	}
	remove := func(name string) {
		d.recordField(memberPair{o, &sdk.Field{Name: name, Line: int32(oldFunction.Line)}, nil, report.Passed}, report.Gone, report.Change{})
	}
	if oldFunction.MoreArgs && !newFunction.MoreArgs {
		remove("*args")
	}
	if oldFunction.MoreKeywords && !newFunction.MoreKeywords {
		remove("**kwargs")
	}
}

// comparePositions finds the parameters that an argument by position no longer
// reaches. A resource's inputs and a lookup's opts move with nearly every
// addition and come last in long lists, so nobody gives those by position.
func (d *differ) comparePositions(o *ownerPair, oldFunction, newFunction *sdk.Function) {
	if o.old.Class != nil && o.old.Class.Kind == sdk.Resource {
		return
	}
	var change report.Change
	newParams := sdk.Finder{Fields: newFunction.Positional()}
	for i, param := range oldFunction.Positional() {
		j := newParams.Index(param.Name)
		isLookupOptions := param.Name == codegen.OptionsParam && isInvoke(o.old)
		if j < 0 || j == i || isHidden(&param) || param.Passing == sdk.ByPosition || isLookupOptions {
			continue
		}
		change.Names = append(change.Names, param.Name)
		change.Places = append(change.Places, o.places(param.Name, report.Passed, report.Shifted)...)
	}
	if len(change.Names) > 0 {
		d.recordOwn(o, report.Shifted, change)
	}
}
