package apidiff

import (
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// compareSignatures compares two parameter lists. One that is nil is unknown.
func (d *differ) compareSignatures(o *owner, old, next *sdk.Function, access report.Access) {
	if old == nil || next == nil || !d.spend(len(old.Params)+len(next.Params)) {
		return
	}
	counterparts, added := match(old.Params, next.Params)
	renamed := renamedInPlace(o, old, next, counterparts)
	newcomers := indexNewcomers(added, false)
	for i := range old.Params {
		f := field{o, &old.Params[i], counterparts[i], access}
		switch {
		case isHidden(f.before):
		case f.after != nil:
			d.compareInput(f)
			d.comparePassing(f, next)
		case renamed[f.before] != nil:
			d.renameParameter(f, renamed[f.before])
		case swallows(next, f.before):
		default:
			d.removeField(f, newcomers)
		}
	}
	for _, param := range added {
		f := field{o, nil, param, access}
		if param.Required && renamed[param] == nil {
			d.requireField(f)
		}
		if !isHidden(param) {
			d.recordField(f, report.Introduced, report.Change{})
		}
	}
	d.compareCatchAlls(o, old, next)
	d.comparePositions(o, old, next)
}

// swallows reports whether *args or **kwargs would take a parameter that is gone.
func swallows(function *sdk.Function, param *sdk.Field) bool {
	if param.Passing == sdk.ByPosition {
		return function.MoreArgs
	}
	return function.MoreKeywords
}

// renamedInPlace pairs the required parameters of hand-written code that only
// changed their name. It maps the old to the new, and the new to the old.
func renamedInPlace(o *owner, old, next *sdk.Function, counterparts []*sdk.Field) map[*sdk.Field]*sdk.Field {
	if !o.isHandWritten() {
		return nil
	}
	renamed := map[*sdk.Field]*sdk.Field{}
	known := sdk.Finder{Fields: old.Params}
	before, after := old.Positional(), next.Positional()
	for i := range min(len(before), len(after)) {
		if counterparts[i] == nil && known.Index(after[i].Name) < 0 && before[i].Required && after[i].Required {
			renamed[&before[i]], renamed[&after[i]] = &after[i], &before[i]
		}
	}
	return renamed
}

func (o *owner) isHandWritten() bool {
	return !isInvoke(o.old) && (o.old.Class == nil || o.old.Class.Kind == sdk.Plain)
}

func (d *differ) renameParameter(f field, successor *sdk.Field) {
	d.recordField(f, report.Gone, report.Change{
		Successor: &report.Successor{Symbol: successor.Name, Definition: f.next.Ref, Type: successor.Type, Evidence: report.SameIdentity},
		Places:    f.places(successor.Name, f.access, report.NowRequired),
	})
}

func (d *differ) comparePassing(f field, next *sdk.Function) {
	switch {
	case f.before.Passing == f.after.Passing || f.after.Passing == sdk.ByPositionOrKeyword:
	case f.after.Passing == sdk.ByPosition:
		d.recordField(f, report.NowPositionalOnly, report.Change{})
	case !next.MoreArgs:
		d.recordField(f, report.NowKeywordOnly, report.Change{})
	}
}

// compareCatchAlls reports a lost *args or **kwargs, unless new parameters may
// be what it was for.
func (d *differ) compareCatchAlls(o *owner, old, next *sdk.Function) {
	if !o.isHandWritten() || len(next.Params) > len(old.Params) {
		return
	}
	remove := func(name string) {
		d.recordField(field{o, &sdk.Field{Name: name, Line: int32(old.Line)}, nil, report.Passed}, report.Gone, report.Change{})
	}
	if old.MoreArgs && !next.MoreArgs {
		remove("*args")
	}
	if old.MoreKeywords && !next.MoreKeywords {
		remove("**kwargs")
	}
}

// comparePositions finds the parameters that an argument by position no longer
// reaches. A resource's inputs and a lookup's opts move with nearly every
// addition and come last in long lists, so nobody gives those by position.
func (d *differ) comparePositions(o *owner, old, next *sdk.Function) {
	if o.old.Class != nil && o.old.Class.Kind == sdk.Resource {
		return
	}
	var change report.Change
	after := sdk.Finder{Fields: next.Positional()}
	for i, param := range old.Positional() {
		j := after.Index(param.Name)
		if j < 0 || j == i || isHidden(&param) || param.Passing == sdk.ByPosition || param.Name == "opts" && isInvoke(o.old) {
			continue
		}
		change.Names = append(change.Names, param.Name)
		change.Places = append(change.Places, o.places(param.Name, report.Passed, report.Shifted)...)
	}
	if len(change.Names) > 0 {
		d.recordOwn(o, report.Shifted, change)
	}
}
