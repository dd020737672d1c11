package flow

import (
	"cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/usage/blame"
)

// maxInputDepth bounds how deep an input is followed. Only a recursive type goes so far.
const maxInputDepth = 64

// recipient is what takes inputs at one place: a resource, a function, an Args
// class, or the class that a dict stands for.
type recipient struct {
	name string
	// owner is where findings about it point; inheritedFrom defines its constructor.
	owner, inheritedFrom sdk.Ref
	access               report.Access
	old, new             sdk.Fields
	// retyped explains the changes that have no finding of their own, when
	// another class took its place.
	retyped *blame.Cause
	depth   int

	// isDict and isAssignment say that Python does not check the names.
	isDict, isAssignment bool
	// isTranslated says that Pulumi serializes the inputs by their types, and so
	// takes keys in either casing. A function's dicts are sent as they are.
	isTranslated    bool
	takesAnyKeyword bool
	// rejectsNone says that None does not satisfy a required input.
	rejectsNone  bool
	needsNothing bool
}

// passage is a container on its way into one type. Each is judged once for a call.
type passage struct {
	container value
	old, new  *sdk.Type
}

// recipientOf pairs the constructors of a class, or returns nil if one is missing.
func (in *interpreter) recipientOf(before, after *sdk.Class) *recipient {
	if before == nil || after == nil {
		return nil
	}
	was, now := in.Old.Constructor(before), in.New.Constructor(after)
	if was == nil || now == nil {
		return nil
	}
	definer, _ := ownerOf(was.Ref)
	isProvider := before.Kind == sdk.Resource && before.Ref.Name == "Provider" // its inputs are sent as JSON
	return &recipient{
		name: before.Ref.Name, owner: before.Ref, inheritedFrom: definer, access: report.Passed,
		old: was.Params, new: now.Params, isTranslated: before.Kind != sdk.Plain && !isProvider,
	}
}

func (to *recipient) cause(in *interpreter, member string, change report.Change) *blame.Cause {
	cause := in.Causes.Find(to.owner, member, to.access, change)
	if cause == nil && to.inheritedFrom != to.owner {
		return in.Causes.Find(to.inheritedFrom, member, to.access, change)
	}
	return cause
}

func (to *recipient) sketch(key string) string {
	switch {
	case to.isDict:
		return `{"` + key + `": …}`
	case to.isAssignment:
		return to.name + "." + key + " = …"
	}
	return to.name + "(" + key + "=…)"
}

func (to *recipient) field(fields sdk.Fields, key string) *sdk.Field {
	if to.isDict {
		return fields.Keyed(key)
	}
	return fields.Named(key)
}

// judgeKeys judges the keywords of a call, or the keys of a dict.
func (in *interpreter) judgeKeys(to *recipient, given *dict, seen map[passage]bool) {
	in.fuel -= len(given.slots)
	for _, s := range given.slots {
		before := to.field(to.old, s.name)
		if before == nil {
			continue
		}
		after := to.field(to.new, s.name)
		for _, e := range entries(s.cell.value) {
			if after != nil && after.Passing != sdk.ByPosition {
				in.judgeField(to, before, after, e, seen)
				continue
			}
			cause := cmp.Or(to.cause(in, before.Name, report.Gone), to.retyped)
			in.record(cause, e.at, to.sketch(s.name), to.ifGone(before, s.name, e).doubtedIf(e.doubted))
		}
	}
}

func (to *recipient) ifGone(field *sdk.Field, key string, e *entry) consequence {
	switch {
	case to.takesAnyKeyword:
		return possibly("is no longer a named parameter")
	case !to.isDict && !to.isAssignment:
		return raisesTypeError
	case e.value == none:
		return possibly("is no longer a field, and is None here")
	case to.isAssignment:
		return silently("is dropped")
	case !to.isTranslated && field.Wire != "" && key != field.Wire:
		return possibly("is no longer a field; a function takes only camelCase keys")
	}
	return silently("is sent, and the provider no longer knows it")
}

// judgeOmissions judges what a call or a dict leaves out, and what its unknown keys may be.
func (in *interpreter) judgeOmissions(to *recipient, given *dict, at site, byPosition func(name string) value) {
	causes := in.Causes.Of(to.owner)
	if len(causes) == 0 {
		causes = in.Causes.Of(to.inheritedFrom)
	}
	in.fuel -= len(causes)
	for _, cause := range causes {
		if cause.Access != to.access || cause.Member == "" {
			continue
		}
		before, after := to.old.Named(cause.Member), to.new.Named(cause.Member)
		isGiven := in.isGiven(to, given, cmp.Or(after, before), byPosition)
		switch {
		case isGiven == yes:
		case cause.Change == report.NowRequired && after != nil && after.Required && (before == nil || !before.Required):
			in.judgeMissing(to, cause, isGiven, at)
		case cause.Change == report.DefaultChanged && after != nil && !to.isDict:
			in.record(cause, at, to.name+"(…) without "+cause.Member, possibly("gets another default"))
		case given.open && (cause.Change == report.Gone && after == nil || cause.Change == report.Retyped):
			in.recordUnseen(cause, at, to.name+"(**…)", "breaks if the unseen keys include "+cause.Member)
		}
	}
}

func (in *interpreter) judgeMissing(to *recipient, cause *blame.Cause, isGiven value, at site) {
	what := to.name + "(…) without " + cause.Member
	switch {
	case to.needsNothing:
	case isGiven != no:
		in.recordUnseen(cause, at, what, "breaks unless "+cause.Member+" is given")
	case to.isDict:
		in.record(cause, at, "{…} without "+cause.Member, silently("is sent without a required field"))
	default:
		in.record(cause, at, what, raisesTypeError)
	}
}

// isGiven answers yes, no or unknown.
func (in *interpreter) isGiven(to *recipient, given *dict, field *sdk.Field, byPosition func(string) value) value {
	if field == nil {
		return yes
	}
	answer := given.has(field.Name)
	if answer == yes && to.rejectsNone && in.held(given, field.Name) == none {
		return no
	}
	other := byPosition(field.Name)
	if to.isDict && field.Wire != "" {
		other = given.has(field.Wire)
	}
	if answer == no || other == yes {
		return other
	}
	return answer
}

// input is a value on its way into a field.
type input struct {
	to *recipient
	// field is the old release's.
	field   *sdk.Field
	at      site
	retyped *blame.Cause
	doubted bool
	seen    map[passage]bool
}

// judgeField judges a value given for a field that both releases have.
func (in *interpreter) judgeField(to *recipient, before, after *sdk.Field, e *entry, seen map[passage]bool) {
	if e.value == none {
		return
	}
	if after.Deprecation != "" {
		in.record(to.cause(in, before.Name, report.NowDeprecated), e.at, to.sketch(before.Name), isDeprecated)
	}
	given := input{to: to, field: before, at: e.at, doubted: e.doubted, seen: seen}
	if before.Type.Kind != after.Type.Kind || before.Type.Kind >= sdk.List {
		if cause := cmp.Or(to.cause(in, before.Name, report.Retyped), to.retyped); cause != nil && in.differs(before.Type, after.Type) {
			given.retyped = cause
		}
		in.judgeValue(given, e.value, before.Type, after.Type)
	}
}

func (in *interpreter) judgeValue(given input, v value, before, after *sdk.Type) {
	in.fuel--
	switch v := v.(type) {
	case *output:
		in.judgeValue(given, v.inner, before, after)
		return
	case *union:
		for _, member := range v.members {
			in.judgeValue(given, member, before, after)
		}
		return
	case *list, *dict:
		if given.seen[passage{v, before, after}] {
			return
		}
		given.seen[passage{v, before, after}] = true
	}
	if v == none || v == inert {
		return
	}
	oldShape, newShape := in.shapesOf(v)
	was, now := in.fitting(in.Old, before, oldShape), in.fitting(in.New, after, newShape)
	if t, ok := v.(*typed); ok && newShape != anyShape && len(now) > 0 && given.retyped != nil {
		in.suitsNew(t) // an output that changed along with the input that it feeds
	}
	switch {
	case oldShape == anyShape || newShape == anyShape:
		in.judgeUnseen(given, v, before, after)
	case len(was) == 0 && len(now) == 0:
	case len(was) == 0:
		// The shape has been mended for the new release; what it holds may not have been.
		in.judgeContents(given, v, reshaped(before, now[0]), now[0])
	case len(now) == 0:
		in.judgeMisfit(given, v, after)
	case oldShape == scalarShape:
		if given.retyped != nil && takesScalar(before, v) && !takesScalar(after, v) {
			in.record(given.retyped, given.at, given.what(), possibly("now takes "+after.String()))
		}
	case len(was) == 1 && len(now) == 1:
		in.judgeContents(given, v, was[0], now[0])
	}
}

func (given input) what() string { return given.to.sketch(given.field.Name) }

// reshaped turns a list into its element, or the reverse, to match another type.
func reshaped(t, like *sdk.Type) *sdk.Type {
	switch {
	case t.Kind == sdk.List:
		return t.Elem
	case like.Kind == sdk.List:
		return &sdk.Type{Kind: sdk.List, Elem: t}
	}
	return t
}

// judgeMisfit reports a value whose shape the field no longer takes.
func (in *interpreter) judgeMisfit(given input, v value, after *sdk.Type) {
	result := silently("is sent as it is, where " + after.String() + " is expected")
	if _, newShape := in.shapesOf(v); newShape == listShape && given.to.isTranslated {
		result = failsToSerialize
	}
	if t, ok := v.(*typed); ok && given.retyped == nil {
		in.misuse(t, given.at, " as "+given.field.Name, result.doubtedIf(given.doubted))
		return
	}
	in.record(given.retyped, given.at, given.what(), result.doubtedIf(given.doubted))
}

// judgeUnseen notes what may be wrong with a value of which nothing is known.
func (in *interpreter) judgeUnseen(given input, v value, before, after *sdk.Type) {
	if t, ok := v.(*typed); ok && t.new == nil {
		return // it is reported where it was lost
	}
	if given.retyped != nil {
		in.recordUnseen(given.retyped, given.at, given.what(), "now takes "+after.String())
		return
	}
	for before.Kind == sdk.List && after.Kind == sdk.List {
		before, after = before.Elem, after.Elem
	}
	to := in.recipientOf(in.classOf(in.Old, before), in.classOf(in.New, after))
	if to == nil || in.classOf(in.Old, before).Kind != sdk.InputType {
		return
	}
	for _, cause := range in.Causes.Of(to.owner) {
		if cause.Access == report.Passed && cause.Change == report.Gone && to.new.Named(cause.Member) == nil {
			in.recordUnseen(cause, given.at, given.what(), "breaks if the unseen value has "+cause.Member)
		}
	}
}

// judgeContents judges what a list, a dict or an Args object holds.
func (in *interpreter) judgeContents(given input, v value, before, after *sdk.Type) {
	switch v := v.(type) {
	case *list:
		if before.Kind == sdk.List && after.Kind == sdk.List {
			given.doubted = given.doubted || v.doubted
			for _, item := range v.items {
				in.judgeValue(given, item, before.Elem, after.Elem)
			}
		}
	case *dict:
		if before.Kind == sdk.Map && after.Kind == sdk.Map {
			for _, item := range in.values(v) {
				in.judgeValue(given, item, before.Elem, after.Elem)
			}
			return
		}
		in.judgeDict(given, v, before, after)
	case *typed:
		// An Args object was judged where it was made, unless the field now wants another class.
		if class := in.classOf(in.New, v.new); v.given != nil && class != nil && class != in.classOf(in.New, after) {
			given.to = &recipient{isTranslated: true, depth: given.to.depth, name: given.to.name}
			in.judgeValue(given, v.given, before, after)
		}
	}
}

func (in *interpreter) judgeDict(given input, d *dict, before, after *sdk.Type) {
	oldClass := in.classOf(in.Old, before)
	to := in.recipientOf(oldClass, in.classOf(in.New, after))
	if to == nil {
		if before.Kind == sdk.Map && after.Kind == sdk.Named {
			in.record(given.retyped, given.at, given.what(), possibly("now takes "+after.String()))
		}
		return
	}
	if oldClass.Kind == sdk.Plain || oldClass.Kind == sdk.Resource || given.to.depth >= maxInputDepth {
		return
	}
	to.isDict, to.isTranslated, to.retyped, to.depth = true, given.to.isTranslated, given.retyped, given.to.depth+1
	start, at := len(in.uses), d.at
	if at.file == nil {
		at = given.at
	}
	in.judgeKeys(to, d, given.seen)
	in.judgeOmissions(to, d, at, func(string) value { return no })
	if given.doubted {
		in.doubtSince(start)
	}
}
