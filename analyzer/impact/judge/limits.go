package judge

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// passage is a container on its way into one type.
type passage struct {
	container value.Value
	old, new  *sdk.Type
}

// passages keeps a container from being judged over and over: one call can hold
// it many times, or in a cycle, and many calls can be given it.
type passages struct {
	fuel *value.Fuel
	// callBegan is when the call that is being judged began.
	callBegan  value.Time
	lastJudged map[passage]value.Time
}

func (p *passages) beginCall(now value.Time) {
	// While there is fuel, each call judges anew. Remembering would keep every input alive.
	if !p.fuel.IsEmpty() && len(p.lastJudged) > 0 {
		if len(p.lastJudged) <= 8 { // clearing takes as long as the map has ever been large
			clear(p.lastJudged)
		} else {
			p.lastJudged = map[passage]value.Time{}
		}
	}
	p.callBegan = now
}

// isDue lets a passage be judged once for a call, and again for later calls,
// which may see it changed, while there is fuel.
func (j *judge) isDue(next passage) bool {
	p := &j.passages
	last, seen := p.lastJudged[next]
	p.lastJudged[next] = p.callBegan
	if seen && last != p.callBegan && p.fuel.IsEmpty() {
		j.unseen.drop(next.container, next.old, next.new)
		return false
	}
	return !seen || last != p.callBegan
}

// typePair is the type at one path in each release.
type typePair struct{ old, new *sdk.Type }

// unseenInputs lists the types of the inputs that were given a value which is not
// known. If a limit has dropped a dict, that is where it may have gone.
type unseenInputs struct {
	in    *interpreter.Interpreter
	types map[typePair]bool
	// recipients are those whose inputs have all been added.
	recipients map[sdk.Ref]bool
}

func (u *unseenInputs) add(oldType, newType *sdk.Type) {
	if oldType != nil && innermost(oldType).Kind == sdk.Named {
		u.types[typePair{oldType, newType}] = true
	}
}

func (u *unseenInputs) addAllOf(to *recipient) {
	if u.recipients[to.owner] {
		return
	}
	u.recipients[to.owner] = true
	for _, oldField := range to.old.Params {
		if newField := to.new.Params.Named(oldField.Name); newField != nil {
			u.add(oldField.Type, newField.Type)
		}
	}
}

// drop gives up on a container that is on its way into a type.
func (u *unseenInputs) drop(container value.Value, oldType, newType *sdk.Type) {
	if newType != nil {
		u.in.Drop(container)
		u.add(oldType, newType)
	}
}

// notices names the files in which a limit dropped a value that a breaking change
// may concern. Nothing is known of what the program went on to do with it, so no
// line is named.
func (j *judge) notices(dropped []interpreter.Dropped) map[*program.File]string {
	if len(dropped) == 0 {
		return nil
	}
	search := changeSearch{j: j, answers: map[typePair]bool{}}
	var unseen []typePair
	for pair := range j.unseen.types {
		unseen = append(unseen, pair)
	}
	changedInputs := search.changedWithin(unseen)

	notices := map[*program.File]string{}
	for _, d := range dropped {
		if notices[d.File] != "" {
			continue
		}
		isConcerned := false
		switch v := d.Value.(type) {
		case *value.Dict:
			isConcerned = len(v.Slots) > 0 && slices.ContainsFunc(changedInputs, func(class *sdk.Class) bool {
				return class.Init != nil && hasAllKeys(class, v)
			})
		case instance:
			isConcerned = search.holdsChange(typePair{v.old, v.new})
		case *symbol:
			isConcerned = j.hasBreakingChange(v.old.Ref) || search.holdsChange(typePair{j.old.typeOf(v.old.Class), j.new.typeOf(v.new.Class)}) ||
				(v.old.Function != nil && v.new.Function != nil && search.holdsChange(typePair{v.old.Function.Result, v.new.Function.Result}))
		}
		if isConcerned {
			notices[d.File] = "passes a value that the upgrade concerns through more calls or alternatives than are followed"
		}
	}
	return notices
}

func (j *judge) hasBreakingChange(owner sdk.Ref) bool {
	for _, cause := range j.causes.Of(owner) {
		if cause.Kind == report.Gone || cause.Kind == report.Retyped || cause.Kind == report.NowRequired {
			return true
		}
	}
	return false
}

// changeSearch looks for changed classes inside types.
type changeSearch struct {
	j       *judge
	answers map[typePair]bool
}

func (s changeSearch) holdsChange(pair typePair) bool {
	answer, isKnown := s.answers[pair]
	if !isKnown {
		answer = len(s.changedWithin([]typePair{pair})) > 0
		s.answers[pair] = answer
	}
	return answer
}

// changedWithin lists the old classes that some types are or hold, at any depth, and that have a breaking change.
func (s changeSearch) changedWithin(roots []typePair) []*sdk.Class {
	var changed []*sdk.Class
	seen := map[[2]*sdk.Class]bool{}
	for queue := roots; len(queue) > 0; queue = queue[1:] {
		oldClass, newClass := s.j.old.ClassOf(innermost(queue[0].old)), s.j.new.ClassOf(innermost(queue[0].new))
		if oldClass == nil || newClass == nil || seen[[2]*sdk.Class{oldClass, newClass}] {
			continue
		}
		seen[[2]*sdk.Class{oldClass, newClass}] = true
		if s.j.hasBreakingChange(oldClass.Ref) {
			changed = append(changed, oldClass)
		}
		for _, oldField := range oldClass.Attributes {
			if newField := newClass.Attributes.Named(oldField.Name); newField != nil {
				queue = append(queue, typePair{oldField.Type, newField.Type})
			}
		}
	}
	return changed
}
