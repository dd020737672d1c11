package judge

import (
	"cmp"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// judgeContents judges what a list, a dict or an Args object holds.
func (given input) judgeContents(v value.Value, oldType, newType *sdk.Type) {
	j := given.to.j
	if newType.Kind == sdk.Any {
		given.receiveUntyped(v)
		return
	}
	// oldElem is what the old release took for each item. Any took anything.
	oldElem := oldType
	if oldType != nil && oldType.Kind != sdk.Any {
		oldElem = oldType.Elem
	}
	switch v := v.(type) {
	case *value.List:
		if newType.Kind == sdk.List {
			given.doubted = given.doubted || v.Doubted
			for _, item := range v.Items {
				given.judgeValue(item, oldElem, newType.Elem)
			}
		}
	case *value.Dict:
		if newType.Kind == sdk.Map {
			given.receiveKeys(v)
			for _, item := range j.heap.Values(v) {
				given.judgeValue(item, oldElem, newType.Elem)
			}
			return
		}
		start := j.Mark()
		given.judgeDict(v, oldType, newType)
		if given.to.heldBy != nil {
			j.holdSince(start, given.to.heldBy)
		}
	case instance:
		given.judgeArgsObject(v, oldType, newType)
	}
}

// receiveUntyped notes that the call receives the keys of a value which no type describes, such as a policy.
func (given input) receiveUntyped(v value.Value) {
	j := given.to.j
	var parts []value.Value
	switch v := v.(type) {
	case *value.Dict:
		given.receiveKeys(v)
		parts = j.heap.Values(v)
	case *value.List:
		parts = v.Items
	}
	if given.to.depth >= maxInputDepth || j.heap.Fuel.IsEmpty() {
		return
	}
	inner := *given.to
	inner.depth++
	given.to = &inner
	for _, part := range parts {
		for _, alternative := range value.Alternatives(part) {
			j.heap.Fuel.Burn(1)
			if kind := value.BuiltinType(alternative); (kind == "dict" || kind == "list") && j.isDue(passage{container: alternative}) {
				given.receiveUntyped(alternative)
			}
		}
	}
}

func (given input) receiveKeys(d *value.Dict) {
	calls := &given.to.j.calls
	calls.receive(d.At)
	for _, s := range d.Slots {
		for _, e := range s.Entries() {
			calls.receive(e.At)
		}
	}
}

// judgeArgsObject judges what could not be judged where an Args object was
// made: that the field now wants another class, and how its contents have changed since.
func (given input) judgeArgsObject(t instance, oldType, newType *sdk.Type) {
	j := given.to.j
	class := j.new.ClassOf(t.new)
	switch {
	case t.keywords == nil || class == nil:
	case class != j.new.ClassOf(newType):
		// Pulumi sends the fields of an Args object whatever its class, so it is as good as a dict.
		outer := *given.to
		outer.sending, outer.form = byType, keywords
		given.to = &outer
		given.judgeValue(t.keywords, oldType, newType)
	case given.to.heldBy == nil:
		given.judgeSentArgs(t)
	}
}

// judgeSentArgs judges what an Args object holds by now, in place of what its
// dicts held when it was made.
func (given input) judgeSentArgs(t instance) {
	j := given.to.j
	to := j.recipientOfClass(j.old.ClassOf(t.old), j.new.ClassOf(t.new))
	if to == nil || j.heap.Fuel.IsEmpty() || given.to.depth >= maxInputDepth || !j.isDue(passage{t.keywords, t.old, t.new}) {
		return
	}
	to.areNamesJudged, to.depth = true, given.to.depth+1
	start := j.Mark()
	to.judgeKeys(t.keywords)
	given.passDoubtOn(start)
	if !j.heap.Fuel.IsEmpty() && !j.in.IsReread { // or not all of it was judged anew
		j.markSent(t.keywords)
	}
}

// judgeDict judges a dict that stands for an Args class.
func (given input) judgeDict(d *value.Dict, oldType, newType *sdk.Type) {
	j := given.to.j
	oldClass, newClass := j.old.ClassOf(oldType), j.new.ClassOf(newType)
	to := j.recipientOfClass(oldClass, newClass)
	class := cmp.Or(oldClass, newClass)
	switch {
	case oldType != nil && oldType.Kind == sdk.Map && newType.Kind == sdk.Named:
		given.judgeFormerMap(d, newType)
		return
	case to == nil || class.Kind == sdk.Plain || class.Kind == sdk.Resource:
		given.receiveUntyped(d)
		return
	case given.to.depth >= maxInputDepth:
		j.unseen.drop(d, oldType, newType)
		return
	}
	to.form, to.sending, to.retyped, to.depth = dictKeys, given.to.sending, given.retyped, given.to.depth+1
	to.heldBy, to.isExact = given.to.heldBy, to.isExact && newClass.Kind == sdk.InputType

	start := j.Mark()
	j.calls.receive(d.At)
	to.judgeKeys(d)
	to.judgeOmissions(d, cmp.Or(d.At, given.at), func(field *sdk.Field) value.Value {
		answer := value.Value(value.False)
		if field.Wire != "" {
			answer = d.Has(field.Wire)
		}
		if answer == value.False && field.Required && slices.ContainsFunc(d.Slots, func(s value.Slot) bool {
			// A key that the old release knew is a use of its own, and stands in for nothing.
			return to.old.Params.Keyed(s.Name) == nil && to.new.Params.Keyed(s.Name) == nil && mayBeUnderstoodAs(s.Name, to.new.Params) == field
		}) {
			return value.Unknown
		}
		return answer
	})
	given.passDoubtOn(start)
}

// judgeFormerMap judges a dict for a field that took any keys, and now takes those of a class.
func (given input) judgeFormerMap(d *value.Dict, newType *sdk.Type) {
	j := given.to.j
	given.receiveUntyped(d)
	start := j.Mark()
	if class := j.new.ClassOf(newType); class != nil && class.Init != nil && !class.Init.MoreKeywords {
		for _, s := range d.Slots {
			if class.Init.Params.Keyed(s.Name) != nil {
				continue
			}
			why := rejection{j.new.spell(within(class.Ref, s.Name)), report.NoSuchInput, oldAccepts}
			for _, e := range s.Entries() {
				doubted := given.doubted || j.heap.IsDoubtedHere(e) || e.Value == value.None
				j.reject(why, given.retyped, e.At, `{"`+s.Name+`": …}`, silently("sends a key that is no field of "+newType.String()).doubtedIf(doubted))
			}
		}
	}
	if j.Mark() == start {
		j.record(given.retyped, given.at, given.what(), possibly(nowTakes(newType)))
	}
}

// passDoubtOn doubts the uses since a mark, if the input that holds them is doubted.
func (given input) passDoubtOn(mark int) {
	if given.doubted {
		given.to.j.DoubtSince(mark, interpreter.AllUses)
	}
}
