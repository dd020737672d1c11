package interpreter

import (
	"cmp"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// input is a value on its way into a field.
type input struct {
	to *recipient
	// field is the old release's.
	field   *sdk.Field
	at      site
	retyped *blame.Cause
	doubted bool
}

// judgeField judges a value given for a field that both releases have.
func (in *interpreter) judgeField(to *recipient, before, after *sdk.Field, e *entry) {
	if e.value == none {
		return
	}
	if after.Deprecation != "" {
		in.record(to.cause(in, before.Name, report.NowDeprecated), e.at, to.sketch(before.Name), isDeprecated)
	}
	given := input{to: to, field: before, at: e.at, doubted: e.doubted}
	if before.Type.Kind != after.Type.Kind || before.Type.Kind >= sdk.List {
		if cause := cmp.Or(to.cause(in, before.Name, report.Retyped), to.retyped); cause != nil && differs(before.Type, after.Type) {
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
		given.doubted = given.doubted || dependsOnProbe(v)
		for _, member := range v.members {
			in.judgeValue(given, member, before, after)
		}
		return
	case *list, *dict:
		in.fuel -= 4
		if !in.isDue(passage{v, before, after}) {
			return
		}
	}
	if v == none || v == inert || v == probe {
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
	default:
		if meant := in.meantBy(v, was); meant != nil {
			if i := slices.IndexFunc(now, func(t *sdk.Type) bool { return !differs(t, meant) }); i >= 0 {
				in.judgeContents(given, v, meant, now[i])
			}
		}
	}
}

// meantBy returns the only class of several that has all of a dict's keys, or nil.
func (in *interpreter) meantBy(v value, candidates []*sdk.Type) *sdk.Type {
	d, ok := v.(*dict)
	if !ok {
		return nil
	}
	var meant *sdk.Type
	for _, candidate := range candidates {
		class := in.classOf(in.Old, candidate)
		if class == nil || class.Init == nil {
			return nil // it takes any keys
		}
		if slices.ContainsFunc(d.slots, func(s slot) bool { return class.Init.Params.Keyed(s.name) == nil }) {
			continue
		}
		if meant != nil {
			return nil
		}
		meant = candidate
	}
	return meant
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
	if _, newShape := in.shapesOf(v); newShape == listShape && given.to.sending == byType {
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
	if innermost(before).Kind == sdk.Named {
		in.blind.inputs.add(typePair{before, after})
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
		if cause.Access == report.Passed && cause.Kind == report.Gone && to.new.Named(cause.Member) == nil {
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
		start := len(in.uses)
		in.judgeDict(given, v, before, after)
		if given.to.heldBy != nil {
			for i := range in.uses[start:] {
				in.uses[start+i].heldBy = given.to.heldBy
			}
		}
	case *typed:
		in.judgeArgsObject(given, v, before, after)
	}
}

// judgeArgsObject judges what could not be judged where an Args object was
// made: that the field now wants another class, and how its contents have changed since.
func (in *interpreter) judgeArgsObject(given input, t *typed, before, after *sdk.Type) {
	class := in.classOf(in.New, t.new)
	if t.given == nil || class == nil {
		return
	}
	if class != in.classOf(in.New, after) {
		given.to = &recipient{sending: byType, depth: given.to.depth, name: given.to.name, heldBy: given.to.heldBy}
		in.judgeValue(given, t.given, before, after)
		return
	}
	if given.to.heldBy == nil {
		in.sendArgsObject(given, t)
	}
}

// sendArgsObject judges what an Args object holds by now, in place of what its
// dicts held when it was made.
func (in *interpreter) sendArgsObject(given input, t *typed) {
	to := in.recipientOf(in.classOf(in.Old, t.old), in.classOf(in.New, t.new))
	if to == nil || in.fuel <= 0 || given.to.depth >= maxInputDepth || !in.isDue(passage{t.given, t.old, t.new}) {
		return
	}
	to.namesJudged, to.depth = true, given.to.depth+1
	start := len(in.uses)
	in.judgeKeys(to, t.given)
	if given.doubted {
		in.doubtSince(start)
	}
	t.given.sent = t.given.sent || in.fuel > 0 && !in.muted
}

// judgeFormerMap judges a dict for a field that took any keys, and now takes those of a class.
func (in *interpreter) judgeFormerMap(given input, d *dict, after *sdk.Type) {
	start := len(in.uses)
	if class := in.classOf(in.New, after); class != nil && class.Init != nil && !class.Init.MoreKeywords {
		for _, s := range d.slots {
			if class.Init.Params.Keyed(s.name) != nil {
				continue
			}
			for _, e := range entries(s.cell.value) {
				doubted := given.doubted || in.passed(e).doubted || e.value == none
				in.record(given.retyped, e.at, `{"`+s.name+`": …}`, silently("is sent, and is no field of "+after.String()).doubtedIf(doubted))
			}
		}
	}
	if len(in.uses) == start {
		in.record(given.retyped, given.at, given.what(), possibly("now takes "+after.String()))
	}
}

func (in *interpreter) judgeDict(given input, d *dict, before, after *sdk.Type) {
	oldClass := in.classOf(in.Old, before)
	to := in.recipientOf(oldClass, in.classOf(in.New, after))
	if to == nil {
		if before.Kind == sdk.Map && after.Kind == sdk.Named {
			in.judgeFormerMap(given, d, after)
		}
		return
	}
	if oldClass.Kind == sdk.Plain || oldClass.Kind == sdk.Resource {
		return
	}
	if given.to.depth >= maxInputDepth {
		in.loseInput(passage{d, before, after})
		return
	}
	to.isDict, to.sending, to.retyped, to.depth = true, given.to.sending, given.retyped, given.to.depth+1
	to.heldBy = given.to.heldBy
	start, at := len(in.uses), d.at
	if at.file == nil {
		at = given.at
	}
	in.judgeKeys(to, d)
	in.judgeOmissions(to, d, at, func(string) value { return no })
	if given.doubted {
		in.doubtSince(start)
	}
}
