package apidiff

import (
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// compareGets reports a resource whose get worked, and now always raises.
func (d *differ) compareGets(o *ownerPair, oldFacts, newFacts *sdk.ResourceFacts) {
	failure := newFacts.GetFailure
	if failure == nil || oldFacts.GetFailure != nil {
		return
	}
	oldGet := d.old.Method(o.old.Class, codegen.GetMethod)
	if oldGet == nil {
		return
	}
	names := d.namingOf(o)
	d.record(changeKey{family: oldGet.Ref, kind: report.GetFails}, pending{rank: names.rank, oldOwner: names.oldOwner, Change: report.Change{
		Subject: report.Method,
		Symbol:  bind.Join(names.symbol, codegen.GetMethod),
		Names:   failure.Demands,
		Origin:  report.Origin{Path: d.new.path(o.new.Ref.Module), NewLine: failure.Line},
		Places:  []report.Place{namedPlace(oldGet.Ref, report.GetFails)},
	}})
}
