package apidiff

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// match finds each old field's namesake, or nil, and lists the fields that are new.
func match(old, next sdk.Fields) (counterparts, added []*sdk.Field) {
	finder := sdk.Finder{Fields: next}
	matched := make([]bool, len(next))
	counterparts = make([]*sdk.Field, len(old))
	for i := range old {
		j := i
		// Only its position identifies a positional-only parameter.
		if old[i].Passing != sdk.ByPosition || i >= len(next) || next[i].Passing == sdk.ByKeyword {
			j = finder.Index(old[i].Name)
		}
		if j >= 0 {
			counterparts[i], matched[j] = &next[j], true
		}
	}
	for j := range next {
		if !matched[j] {
			added = append(added, &next[j])
		}
	}
	return counterparts, added
}

func (d *differ) removeField(f field, candidates newcomers) {
	change := report.Change{Deprecation: f.before.Deprecation, OldType: f.before.Type}
	successor, evidence := candidates.successorOf(f.before)
	// Inputs are judged first, and a new output that is merely related replaces none of them.
	if successor != nil && (evidence != report.RelatedName || !d.isRecorded(f, report.Gone)) {
		change.Successor = &report.Successor{Symbol: successor.Name, Definition: f.next.Ref, Type: successor.Type, Evidence: evidence}
	}
	if f.old.Class != nil && f.old.Class.Kind == sdk.InputType {
		change.Places = f.places(f.before.Name, report.Read, report.Gone)
	}
	d.recordField(f, report.Gone, change)
}

func (d *differ) compareInput(f field) {
	old, next := f.before, f.after
	if next.Required && !old.Required {
		d.requireField(f)
	}
	if old.Name != "opts" && !compat.Same(old.Type, next.Type) {
		d.compareTypes(f, d.types.TakesAsInput(old.Type, next.Type))
	}
	// Only a dict can be keyed by wire name, and a key that is also the Python name is translated.
	if isRespelled(old, next) && old.Wire != old.Name && d.name(f.owner).members == report.TypeField {
		d.recordField(f, report.WireNameChanged, wireChange(old, next))
	}
	switch {
	case !defaultsDiffer(old, next):
	case old.Constant || next.Constant:
		d.recordField(f, report.ConstantChanged, valueChange(old, next))
	case !old.Required && !next.Required:
		d.recordField(f, report.DefaultChanged, valueChange(old, next))
	}
	d.compareMarks(f, true)
}

func (d *differ) compareOutput(f field) {
	old, next := f.before, f.after
	if !compat.Same(old.Type, next.Type) {
		d.compareTypes(f, d.types.GivesAsOutput(old.Type, next.Type))
	}
	if next.Type.Optional && !old.Type.Optional && !old.Type.Unstated {
		d.recordField(f, report.NowOptional, report.Change{})
	}
	d.compareMarks(f, !d.outputDeprecationsAreNew)
}

func (d *differ) compareTypes(f field, compatible bool) {
	old, next := f.before.Type, f.after.Type
	d.findSwaps(f.owner, f.before.Name, old, next, f.access)
	if !compatible && !f.isVague(old, next) {
		d.recordField(f, report.Retyped, report.Change{OldType: old, NewType: next})
	}
}

// isVague reports whether either type is a hand-written Any. An author writes
// that for want of a better word, while in a schema it is a type.
func (o *owner) isVague(old, next *sdk.Type) bool {
	return o.isHandWritten() && (old.Kind == sdk.Any || next.Kind == sdk.Any)
}

// compareMarks looks at secrecy and deprecation. Where the old generator could
// not have shown a deprecation, a new one only joins that of its input.
func (d *differ) compareMarks(f field, oldShowsDeprecation bool) {
	old, next := f.before, f.after
	if old.Secret && !next.Secret {
		d.recordField(f, report.SecretDropped, report.Change{})
	}
	if old.Deprecation != "" || next.Deprecation == "" {
		return
	}
	if oldShowsDeprecation && f.access != report.PassedAsState || d.isRecorded(f, report.NowDeprecated) {
		d.recordField(f, report.NowDeprecated, report.Change{Deprecation: next.Deprecation})
	}
}

func (d *differ) requireField(f field) {
	kind := report.NowRequired
	if d.isEcho(f.old) {
		kind = report.EchoNowRequired
	}
	d.recordField(f, kind, report.Change{IsNewMember: f.before == nil})
}

// isEcho reports whether an input type only repeats part of a lookup's result.
// The bridge makes one of each block that a lookup returns; a filter is the
// one such block that programs really write.
func (d *differ) isEcho(symbol sdk.Symbol) bool {
	head := d.old.primary(symbol)
	stem := strings.TrimSuffix(head.Ref.Name, "Args")
	return compat.IsDataType(head.Class) && strings.HasPrefix(stem, "Get") && !strings.HasSuffix(stem, "Filter") &&
		d.old.definition(sdk.Parent(head.Ref.Module)+".outputs", stem+"Result").Class != nil
}

func defaultsDiffer(old, next *sdk.Field) bool {
	return old.Default != next.Default && !old.Computed && !next.Computed
}

func isRespelled(old, next *sdk.Field) bool {
	return old.Wire != next.Wire && old.Wire != "" && next.Wire != ""
}

func wireChange(old, next *sdk.Field) report.Change {
	return report.Change{OldValue: old.Wire, NewValue: next.Wire}
}

func valueChange(old, next *sdk.Field) report.Change {
	return report.Change{OldValue: old.Default, NewValue: next.Default}
}
