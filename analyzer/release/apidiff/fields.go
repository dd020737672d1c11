package apidiff

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// match finds each old field's namesake, or nil, and lists the fields that are new.
func match(oldFields, newFields sdk.Fields) (counterparts, added []*sdk.Field) {
	finder := sdk.Finder{Fields: newFields}
	matched := make([]bool, len(newFields))
	counterparts = make([]*sdk.Field, len(oldFields))
	for i := range oldFields {
		j := i
		// Only its position identifies a positional-only parameter.
		if oldFields[i].Passing != sdk.ByPosition || i >= len(newFields) || newFields[i].Passing == sdk.ByKeyword {
			j = finder.Index(oldFields[i].Name)
		}
		if j >= 0 {
			counterparts[i], matched[j] = &newFields[j], true
		}
	}
	for j := range newFields {
		if !matched[j] {
			added = append(added, &newFields[j])
		}
	}
	return counterparts, added
}

func (d *differ) removeField(f memberPair, candidates newMembers) {
	change := report.Change{Deprecation: f.oldField.Deprecation, OldType: f.oldField.Type}
	successor, evidence := candidates.successorOf(f.oldField)
	// Inputs are judged first, and a new output that is merely related replaces none of them.
	if successor != nil && (evidence != report.RelatedName || !d.isRecorded(f, report.Gone)) {
		change.Successor = &report.Successor{Symbol: successor.Name, Definition: f.new.Ref, Type: successor.Type, Evidence: evidence}
	}
	if f.old.Class != nil && f.old.Class.Kind == sdk.InputType {
		change.Places = f.places(f.oldField.Name, report.Read, report.Gone)
	}
	d.recordField(f, report.Gone, change)
}

func (d *differ) compareInput(f memberPair) {
	oldField, newField := f.oldField, f.newField
	if newField.Required && !oldField.Required {
		d.requireField(f)
	}
	if oldField.Name != codegen.OptionsParam && !compat.Same(oldField.Type, newField.Type) {
		d.compareTypes(f, d.types.TakesAsInput(oldField.Type, newField.Type))
	}
	// Only a dict can be keyed by wire name, and a key that is also the Python name is translated.
	if wireNamesDiffer(oldField, newField) && oldField.Wire != oldField.Name && d.namingOf(f.ownerPair).members == report.TypeField {
		d.recordField(f, report.WireNameChanged, wireChange(oldField, newField))
	}
	switch {
	case !defaultsDiffer(oldField, newField): // nothing to say
	case bind.Root(f.old.Ref.Module) == codegen.CorePackage && isEmptyDefault(oldField) && isEmptyDefault(newField):
		// The core tidies its types, as from "run_with_unknowns=None" to False, and only tests their truth.
	case oldField.Constant || newField.Constant:
		change := valueChange(oldField, newField)
		change.Places = d.declaredPlaces(f.ownerPair, oldField.Name, report.ConstantChanged)
		d.recordField(f, report.ConstantChanged, change)
	case !oldField.Required && !newField.Required:
		d.recordField(f, report.DefaultChanged, valueChange(oldField, newField))
	}
	d.compareSecrecyAndDeprecation(f, true)
}

func (d *differ) compareOutput(f memberPair) {
	oldField, newField := f.oldField, f.newField
	if oldField.Type.Output != newField.Type.Output && f.old.Class.Kind == sdk.Resource {
		// The generator once wrote `name: str` for what is now `Output[str]`.
		// A generated resource's outputs were Outputs all along.
		respelledType, respelled := *oldField.Type, *oldField
		respelledType.Output, respelled.Type = newField.Type.Output, &respelledType
		oldField, f.oldField = &respelled, &respelled
	}
	if !compat.Same(oldField.Type, newField.Type) {
		d.compareTypes(f, d.types.GivesAsOutput(oldField.Type, newField.Type))
		d.noteReshapedOutput(f)
	}
	if newField.Type.Optional && !oldField.Type.Optional && !oldField.Type.Unstated {
		d.recordField(f, report.NowOptional, report.Change{})
	}
	d.compareSecrecyAndDeprecation(f, !d.outputDeprecationsAreNew)
}

func (d *differ) compareTypes(f memberPair, compatible bool) {
	oldType, newType := f.oldField.Type, f.newField.Type
	d.findSwaps(f.ownerPair, f.oldField.Name, oldType, newType, f.access)
	if !compatible && !f.hasHandWrittenAny(oldType, newType) {
		d.recordField(f, report.Retyped, report.Change{OldType: oldType, NewType: newType})
	}
}

// hasHandWrittenAny reports whether either type is a hand-written Any. An author writes
// that for want of a better word, while in a schema it is a type.
func (o *ownerPair) hasHandWrittenAny(oldType, newType *sdk.Type) bool {
	return o.isHandWritten() && (oldType.Kind == sdk.Any || newType.Kind == sdk.Any)
}

// compareSecrecyAndDeprecation takes care with outputs, which older generators
// never marked as deprecated. Where the old release could not have shown the
// mark, a new one counts only if the input of the same name gained it too.
func (d *differ) compareSecrecyAndDeprecation(f memberPair, oldShowsDeprecation bool) {
	oldField, newField := f.oldField, f.newField
	if oldField.Secret && !newField.Secret {
		d.recordField(f, report.SecretDropped, report.Change{Places: d.declaredPlaces(f.ownerPair, oldField.Name, report.SecretDropped)})
	}
	if oldField.Deprecation != "" || newField.Deprecation == "" {
		return
	}
	if (oldShowsDeprecation && f.access != report.PassedAsState) || d.isRecorded(f, report.NowDeprecated) {
		d.recordField(f, report.NowDeprecated, report.Change{Deprecation: newField.Deprecation})
	}
}

func (d *differ) requireField(f memberPair) {
	kind := report.NowRequired
	if d.isEcho(f.old) {
		kind = report.EchoNowRequired
	}
	d.recordField(f, kind, report.Change{IsNewMember: f.oldField == nil})
}

// isEcho reports whether an input type only repeats part of a lookup's result.
// The bridge makes one of each block that a lookup returns; a filter is the
// one such block that programs really write.
func (d *differ) isEcho(symbol sdk.Symbol) bool {
	head := d.old.familyHead(symbol)
	stem := codegen.ArgsStem(head.Ref.Name)
	return compat.IsDataType(head.Class) && strings.HasPrefix(stem, "Get") && !strings.HasSuffix(stem, "Filter") &&
		d.old.definition(siblingModule(head.Ref.Module, codegen.OutputsModule), codegen.ResultName(stem)).Class != nil
}

func defaultsDiffer(oldField, newField *sdk.Field) bool {
	return oldField.Default != newField.Default && !oldField.Computed && !newField.Computed
}

func isEmptyDefault(field *sdk.Field) bool {
	return field.Default == "" || field.Default == "False" || field.Default == `""`
}

func wireNamesDiffer(oldField, newField *sdk.Field) bool {
	return oldField.Wire != newField.Wire && oldField.Wire != "" && newField.Wire != ""
}

func wireChange(oldField, newField *sdk.Field) report.Change {
	return report.Change{OldValue: oldField.Wire, NewValue: newField.Wire}
}

func valueChange(oldField, newField *sdk.Field) report.Change {
	return report.Change{OldValue: oldField.Default, NewValue: newField.Default}
}
