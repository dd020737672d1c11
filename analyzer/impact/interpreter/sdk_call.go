package interpreter

import (
	"cmp"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func (in *interpreter) callSymbol(s *symbol, c *call) value {
	switch {
	case s.old.Class != nil && s.old.Class.Kind == sdk.Enum:
		return in.enumMember(s, c)
	case s.old.Class != nil:
		return in.constructSDK(s, c)
	case s.old.Function == nil:
		return inert
	case s.new.Function == nil:
		return in.read(s.old.Function.Result, nil, nil, "", c.at)
	}
	before, after := s.old.Function, s.new.Function
	to := &recipient{name: before.Ref.Name, owner: before.Ref, access: report.Passed, old: before.Params, new: after.Params}
	if s.state != nil {
		to.owner, to.access, to.sending = s.state.Ref, report.PassedAsState, byType
	}
	in.judgeCall(to, before, after, c)
	retyped := cmp.Or(in.Causes.Find(before.Ref, "", report.Read, report.Retyped), in.Causes.Find(before.Ref, "", report.Named, report.Retyped))
	return in.read(before.Result, after.Result, retyped, before.Ref.Name+"(…)", c.at)
}

func (in *interpreter) constructSDK(s *symbol, c *call) value {
	class := s.old.Class
	if class.Kind == sdk.InputDict {
		d := in.newDictFrom(c)
		if to := in.recipientOf(class, s.new.Class); to != nil {
			to.isDict = true
			in.judgeKeys(to, d)
		}
		return d
	}
	instance := &typed{old: in.typeOf(class), new: in.typeOf(s.new.Class)}
	if class.Kind == sdk.InputType {
		instance.given = in.copyDict(c.keywords)
	}
	if now := s.new.Class; now != nil && now.Resource != nil && class.Resource != nil && now.Resource.Token != class.Resource.Token {
		in.record(in.Causes.Find(class.Ref, "", report.Named, report.Retokened), c.at, class.Ref.Name+"(…)",
			silently("is planned as a new resource, and the old one is deleted"))
	}
	to := in.recipientOf(class, s.new.Class)
	if to == nil {
		return instance
	}
	to.heldBy = instance.given
	if class.Kind == sdk.Resource {
		if c = in.resourceCall(to, class, c); c == nil {
			return instance
		}
	}
	in.judgeCall(to, in.Old.Constructor(class), in.New.Constructor(s.new.Class), c)
	return instance
}

// resourceCall returns the call as a resource's keyword overload sees it, or
// nil if it takes an Args object, which was judged where it was made.
func (in *interpreter) resourceCall(to *recipient, class *sdk.Class, c *call) *call {
	to.rejectsNone = true
	options := c.argOr(1, in.held(c.keywords, "opts"))
	to.needsNothing = options != nil && slices.Contains(alternatives(options), value(lookupOptions))

	args := c.argOr(1, in.held(c.keywords, "args"))
	if args == nil && c.moreArgs {
		args = unknown
	}
	if args == nil || class.Resource.Args.Name == "" {
		return c
	}
	mayBeArgs := false
	for _, alternative := range alternatives(args) {
		if t, ok := alternative.(*typed); ok && t.isObject() || alternative == inert {
			if given := in.classOfTyped(alternative); given == nil || given.Ref.Name == class.Resource.Args.Name {
				in.sendResourceArgs(to, args)
				return nil
			}
		}
		mayBeArgs = mayBeArgs || alternative == unknown
	}
	// The overloads do not mix, so any input given by keyword settles which is meant.
	hasInputs := slices.ContainsFunc(c.keywords.slots, func(s slot) bool {
		return s.name != "resource_name" && s.name != "opts" && s.name != "args"
	})
	if !mayBeArgs || hasInputs {
		return c
	}
	unseen := &call{at: c.at, keywords: in.newDict(c.at)}
	unseen.keywords.escaped = true
	return unseen
}

func (in *interpreter) sendResourceArgs(to *recipient, args value) {
	in.judgedAt = in.now()
	for _, alternative := range alternatives(args) {
		if t, ok := alternative.(*typed); ok && t.given != nil {
			in.sendArgsObject(input{to: to, doubted: dependsOnProbe(args)}, t)
		}
	}
}

func (in *interpreter) classOfTyped(v value) *sdk.Class {
	if t, ok := v.(*typed); ok {
		return in.classOf(in.Old, t.old)
	}
	return nil
}

func (in *interpreter) judgeCall(to *recipient, before, after *sdk.Function, c *call) {
	to.takesAnyKeyword = after.MoreKeywords
	byPosition := in.judgePositions(to, before, after, c)
	in.judgeKeys(to, c.keywords)
	in.judgeOmissions(to, c.keywords, c.at, func(name string) value {
		if slices.Contains(byPosition, name) || to.isGivenByOldName(in, name, c.keywords) {
			return yes
		}
		if field := to.new.Named(name); c.moreArgs && field != nil && field.Passing != sdk.ByKeyword && !to.rejectsNone {
			return unknown
		}
		return no
	})
}

// judgePositions judges positional arguments, and returns the parameters that they now fill.
func (in *interpreter) judgePositions(to *recipient, before, after *sdk.Function, c *call) []string {
	if len(c.args) == 0 && !c.moreArgs {
		return nil
	}
	in.judgedAt = in.now()
	was, now := before.Positional(), after.Positional()
	var filled []string
	for i := range min(len(c.args), len(now)) {
		filled = append(filled, now[i].Name)
	}
	if len(c.args) > len(was) || in.suitsOnlyNew(c.args, was, now) {
		return filled // it is written for the new release
	}
	for i, arg := range c.args {
		param := &was[i]
		what := to.name + "(" + param.Name + " by position)"
		cause := cmp.Or(to.cause(in, param.Name, report.Gone), to.cause(in, param.Name, report.Shifted))
		switch {
		case i < len(now) && now[i].Name == param.Name:
			in.judgeField(to, param, &now[i], &entry{at: arg.at, value: arg.value})
		case i >= len(now) && after.MoreArgs:
			in.record(cause, arg.at, what, possibly("is no longer a named parameter"))
		case i >= len(now), c.keywords.has(now[i].Name) == yes:
			in.record(cause, arg.at, what, raisesTypeError)
		case arg.value == none:
		case to.old.Named(now[i].Name) == nil && to.new.Named(param.Name) == nil &&
			(in.mayTake(in.New, now[i].Type, arg.value) || !in.mayTake(in.Old, param.Type, arg.value)):
			// Hand-written code has renamed the parameter. A lookup's may be another one.
			if before.Token != "" {
				in.record(cause, arg.at, what, possibly("now binds to "+now[i].Name))
			}
		default:
			in.note(use{consequence: silently("now binds to " + now[i].Name), cause: cause, at: arg.at, what: what, shifted: true})
		}
	}
	if c.moreArgs && !to.rejectsNone {
		for _, param := range was[len(c.args):] {
			in.recordUnseen(to.cause(in, param.Name, report.Shifted), c.at, to.name+"(*…)", "may bind to other parameters")
		}
	}
	return filled
}

// suitsOnlyNew reports whether the types of positional arguments show that they
// are in the new order: one that has moved did not fit before, and all fit now.
func (in *interpreter) suitsOnlyNew(args []argument, was, now sdk.Fields) bool {
	if len(args) > len(now) {
		return false
	}
	misfitted := false
	for i, arg := range args {
		if !in.mayTake(in.New, now[i].Type, arg.value) {
			return false
		}
		misfitted = misfitted || was[i].Name != now[i].Name && !in.mayTake(in.Old, was[i].Type, arg.value)
	}
	return misfitted
}

// isGivenByOldName reports whether a required parameter was only renamed, and
// the call still has the old keyword. That keyword is the one place to mend.
func (to *recipient) isGivenByOldName(in *interpreter, name string, keywords *dict) bool {
	required := to.cause(in, name, report.NowRequired)
	return required != nil && slices.ContainsFunc(keywords.slots, func(s slot) bool {
		gone := to.cause(in, s.name, report.Gone)
		return gone != nil && gone.Finding == required.Finding && presence(s.cell.value) == yes
	})
}

// setTypedAttribute judges an assignment to a field of an Args object.
func (in *interpreter) setTypedAttribute(t *typed, name string, v value, at site) {
	before := in.classOf(in.Old, t.old)
	if before == nil || before.Kind != sdk.InputType {
		return
	}
	if to := in.recipientOf(before, in.classOf(in.New, t.new)); to != nil {
		assigned := in.newDict(at)
		in.store(assigned, name, &entry{at: at, value: v})
		to.isAssignment = true
		in.judgeKeys(to, assigned)
	}
	if t.given != nil {
		in.store(t.given, name, &entry{at: at, value: v})
	}
}
