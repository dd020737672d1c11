package apidiff

import (
	"strings"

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
	change := Change{Deprecation: f.before.Deprecation, dropped: []*sdk.Type{f.before.Type}}
	successor, evidence := candidates.successorOf(f.before)
	// Inputs are judged first, and a new output that is merely related replaces none of them.
	if successor != nil && (evidence != RelatedName || !d.isRecorded(f, Removed)) {
		change.Successor, change.Evidence = successor.Name, evidence
		change.OldType, change.NewType = f.before.Type, successor.Type
	}
	if f.old.Class != nil && f.old.Class.Kind == sdk.InputType {
		change.Targets = f.targets(f.before.Name, report.Read, report.Gone)
	}
	d.recordField(f, Removed, change)
}

func (d *differ) compareInput(f field) {
	old, next := f.before, f.after
	if next.Required && !old.Required {
		d.requireField(f)
	}
	if old.Name != "opts" && !sameType(old.Type, next.Type) {
		d.compareTypes(f, d.servesAsInput(old.Type, next.Type))
	}
	// Only a dict can be keyed by wire name, and a key that is also the Python name is translated.
	if isRespelled(old, next) && old.Wire != old.Name && d.name(f.owner).members == TypeField {
		d.recordField(f, Respelled, wireChange(old, next))
	}
	switch {
	case !defaultsDiffer(old, next):
	case old.Constant || next.Constant:
		d.recordField(f, ConstantChanged, valueChange(old, next))
	case !old.Required && !next.Required:
		d.recordField(f, DefaultChanged, valueChange(old, next))
	}
	d.compareMarks(f, true)
}

func (d *differ) compareOutput(f field) {
	old, next := f.before, f.after
	if !sameType(old.Type, next.Type) {
		d.compareTypes(f, d.servesAsOutput(old.Type, next.Type))
	}
	if next.Type.Optional && !old.Type.Optional && !old.Type.Unstated {
		d.recordField(f, NowOptional, Change{})
	}
	d.compareMarks(f, !d.outputDeprecationsAreNew)
}

func (d *differ) compareTypes(f field, compatible bool) {
	old, next := f.before.Type, f.after.Type
	d.findSwaps(f.owner, f.before.Name, old, next, f.access)
	if !compatible && !f.isVague(old, next) {
		d.recordField(f, Retyped, Change{OldType: old, NewType: next, dropped: []*sdk.Type{old}})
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
		d.recordField(f, SecretDropped, Change{})
	}
	if old.Deprecation != "" || next.Deprecation == "" {
		return
	}
	if oldShowsDeprecation && f.access != report.PassedAsState || d.isRecorded(f, Deprecated) {
		d.recordField(f, Deprecated, Change{Deprecation: next.Deprecation})
	}
}

func (d *differ) requireField(f field) {
	kind := NowRequired
	if d.isEcho(f.old) {
		kind = EchoNowRequired
	}
	change := Change{}
	if f.before != nil {
		change.Old = []string{f.before.Name}
	}
	d.recordField(f, kind, change)
}

// isEcho reports whether an input type only repeats part of a lookup's result.
// The bridge makes one of each block that a lookup returns; a filter is the
// one such block that programs really write.
func (d *differ) isEcho(symbol sdk.Symbol) bool {
	head := d.old.primary(symbol)
	stem := strings.TrimSuffix(head.Ref.Name, "Args")
	return isDataType(head.Class) && strings.HasPrefix(stem, "Get") && !strings.HasSuffix(stem, "Filter") &&
		d.old.definition(sdk.Parent(head.Ref.Module)+".outputs", stem+"Result").Class != nil
}

func defaultsDiffer(old, next *sdk.Field) bool {
	return old.Default != next.Default && !old.Computed && !next.Computed
}

func isRespelled(old, next *sdk.Field) bool {
	return old.Wire != next.Wire && old.Wire != "" && next.Wire != ""
}

func wireChange(old, next *sdk.Field) Change {
	return Change{Old: []string{old.Wire}, New: []string{next.Wire}}
}

func valueChange(old, next *sdk.Field) Change {
	return Change{Old: []string{old.Default}, New: []string{next.Default}}
}
