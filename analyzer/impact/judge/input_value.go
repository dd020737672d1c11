package judge

import (
	"cmp"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// maxInputDepth bounds how deep an input is followed. Only a recursive type goes so far.
const maxInputDepth = 64

// input is a value on its way into one field of a recipient. Its methods take
// the types that the value, or the part of it at hand, has to fit. The old one is
// nil where the old release has no such field.
type input struct {
	to    *recipient
	field string
	// at is the keyword or the key.
	at value.Location
	// retyped is the finding about the field's type, if that changed.
	retyped *blame.Cause
	doubted bool
}

func (given input) what() string { return given.to.sketch(given.field) }

func nowTakes(newType *sdk.Type) string {
	return "passes a value where " + newType.String() + " is now expected"
}

// judgeField judges a value given for a field that the new release has. The old field may be nil.
func (to *recipient) judgeField(oldField, newField *sdk.Field, v value.Value, at value.Location, doubted bool) {
	if v == value.None {
		return
	}
	given := input{to: to, field: cmp.Or(oldField, newField).Name, at: at, doubted: doubted}
	oldType, newType := typeOfField(oldField), newField.Type
	if newField.Deprecation != "" {
		d := deprecated{to.subject, to.newRef, newField.Name, newField.Deprecation}
		to.j.recordDeprecated(to.cause(given.field, report.NowDeprecated), d, at, given.what())
	}
	if to.j.causes.HasStated(given.field) {
		given.judgeByDocs(v)
	}
	// Most inputs are a scalar for a scalar, and leave nothing to judge.
	staysScalar := newType.Kind < sdk.List && (oldType == nil || oldType.Kind == newType.Kind)
	if kind := value.BuiltinType(v); staysScalar && kind != "list" && kind != "dict" {
		return
	}
	if oldType != nil && !staysScalar {
		if cause := cmp.Or(to.cause(given.field, report.Retyped), to.retyped); cause != nil && !compat.ReadAlike(oldType, newType) {
			// The test of the types guards against a finding on a class that two paths share, of which only the other changed.
			given.retyped = cause
		}
	}
	given.judgeValue(v, oldType, newType)
}

func (given input) judgeValue(v value.Value, oldType, newType *sdk.Type) {
	j := given.to.j
	j.heap.Fuel.Burn(1)
	switch v := v.(type) {
	case *value.Output:
		given.judgeValue(v.Inner, oldType, newType)
		return
	case *value.Union:
		given.judgeEither(v, oldType, newType)
		return
	case *value.List, *value.Dict:
		j.heap.Fuel.Burn(4)
		if !j.isDue(passage{v, oldType, newType}) {
			return
		}
	}
	if v == value.None || v == value.Blameless || v == value.ByRelease {
		return
	}

	oldShape, newShape := j.shapesOf(v)
	oldFits, newFits := j.old.fitting(oldType, oldShape), j.new.fitting(newType, newShape)
	t, isInstance := v.(instance)
	if isInstance && t.old == nil {
		oldShape, oldFits = newShape, nil
	}
	if isInstance && newShape != compat.AnyShape && len(newFits) > 0 && given.retyped != nil {
		t.settle() // an output that changed along with the input that it feeds
	}
	if _, isDict := v.(*value.Dict); isDict && len(j.new.fitting(newType, compat.ScalarShape)) > 0 {
		// A dict for str | PolicyDocumentArgs is JSON, of which the class describes only the usual form.
		defer j.DoubtSince(j.Mark(), interpreter.UsesThatNeverWorked)
	}
	switch {
	case oldShape == compat.AnyShape || newShape == compat.AnyShape:
		given.judgeUnseen(v, oldType, newType)
	case len(newFits) == 0:
		given.judgeMisfit(v, oldType, newType, len(oldFits) > 0)
	case len(oldFits) == 0:
		// The shape has been mended for the new release; what it holds may not have been.
		if meant := j.new.meantBy(v, newFits); meant != nil {
			given.judgeContents(v, reshaped(oldType, meant), meant)
		}
	case oldShape == compat.ScalarShape:
		if given.retyped != nil && takesScalar(oldType, v) && !takesScalar(newType, v) {
			j.record(given.retyped, given.at, given.what(), possibly(nowTakes(newType)))
		}
	case len(oldFits) == 1 && len(newFits) == 1:
		given.judgeContents(v, oldFits[0], newFits[0])
	default:
		meant := j.old.meantBy(v, oldFits)
		if i := slices.IndexFunc(newFits, func(t *sdk.Type) bool { return meant != nil && compat.ReadAlike(t, meant) }); i >= 0 {
			given.judgeContents(v, meant, newFits[i])
		} else {
			given.receiveUntyped(v)
		}
	}
}

// judgeEither judges a value that is one of several. Where one of them never
// worked, the program may be keeping it from this input:
//
//	names = [name] if isinstance(self.name, str) else self.name
//
// That does not excuse a wrong key in a dict that one branch builds for the input.
func (given input) judgeEither(u *value.Union, oldType, newType *sdk.Type) {
	j := given.to.j
	given.doubted = given.doubted || value.DependsOnRelease(u)
	mayFit := slices.ContainsFunc(u.Members, func(member value.Value) bool {
		_, shape := j.shapesOf(j.heap.Unwrap(member))
		return member != value.None && len(j.new.fitting(newType, shape)) > 0
	})
	for _, member := range u.Members {
		start := j.Mark()
		given.judgeValue(member, oldType, newType)
		if j.Mark() == start {
			continue
		}
		if _, shape := j.shapesOf(j.heap.Unwrap(member)); u.IsPicked() || (mayFit && len(j.new.fitting(newType, shape)) == 0) {
			j.DoubtSince(start, interpreter.UsesThatNeverWorked)
		}
	}
}

// meantBy returns the only candidate, or the only class of several that has all of a dict's keys, or nil.
func (r *release) meantBy(v value.Value, candidates []*sdk.Type) *sdk.Type {
	if len(candidates) == 1 {
		return candidates[0]
	}
	d, isDict := v.(*value.Dict)
	if !isDict {
		return nil
	}
	var meant *sdk.Type
	for _, candidate := range candidates {
		class := r.ClassOf(candidate)
		if class == nil || class.Init == nil {
			return nil // it takes any keys
		}
		if !hasAllKeys(class, d) {
			continue
		}
		if meant != nil {
			return nil
		}
		meant = candidate
	}
	return meant
}

func hasAllKeys(class *sdk.Class, d *value.Dict) bool {
	return !slices.ContainsFunc(d.Slots, func(s value.Slot) bool { return class.Init.Params.Keyed(s.Name) == nil })
}

// reshaped turns a list into its element, or the reverse, to match another type.
func reshaped(t, like *sdk.Type) *sdk.Type {
	switch {
	case t == nil || (t.Kind == sdk.List) == (like.Kind == sdk.List):
		return t
	case t.Kind == sdk.List:
		return t.Elem
	}
	return &sdk.Type{Kind: sdk.List, Elem: t}
}

// judgeMisfit judges a value whose shape the new type does not take.
func (given input) judgeMisfit(v value.Value, oldType, newType *sdk.Type, fitsOld bool) {
	j := given.to.j
	given.receiveUntyped(v)
	_, shape := j.shapesOf(v)
	result := silently("sends the value as it is, where " + newType.String() + " is expected")
	if shape == compat.ListShape && given.to.sending == byType {
		result = failsToSerialize
	}
	result = result.doubtedIf(given.doubted)
	why := rejection{given.to.symbol(given.field), report.WrongShape, verdictOfOld(oldType != nil, fitsOld)}

	t, isInstance := v.(instance)
	if isInstance && t.old == nil {
		why.old = oldRejectsOtherwise
	}
	switch {
	case fitsOld && isInstance && given.retyped == nil && t.retyped != nil:
		t.misuse(given.at, " as "+given.field, result) // it is the output that changed
	case fitsOld && given.retyped != nil:
		j.reject(why, given.retyped, given.at, given.what(), result)
	case given.to.isExact && given.to.isTyped() && j.isCertainMisfit(v, newType):
		j.reject(why, nil, given.at, given.what(), result)
	}
}

// judgeUnseen notes what may be wrong with a value of which nothing is known.
func (given input) judgeUnseen(v value.Value, oldType, newType *sdk.Type) {
	j := given.to.j
	if t, ok := v.(instance); oldType == nil || (ok && t.new == nil) { // such an instance was reported where it was read
		return
	}
	j.unseen.add(oldType, newType)
	if given.retyped != nil {
		j.recordUnseen(given.retyped, given.at, given.what(), nowTakes(newType))
		return
	}
	for oldType.Kind == sdk.List && newType.Kind == sdk.List {
		oldType, newType = oldType.Elem, newType.Elem
	}
	oldClass, newInit := j.old.ClassOf(oldType), j.new.constructor(j.new.ClassOf(newType))
	if !isKind(oldClass, sdk.InputType) || newInit == nil {
		return
	}
	for _, cause := range j.causes.Of(oldClass.Ref) {
		if cause.Access == report.Passed && cause.Kind == report.Gone && newInit.Params.Named(cause.Member) == nil {
			j.recordUnseen(cause, given.at, given.what(), "breaks if the unseen value has "+cause.Member)
		}
	}
}
