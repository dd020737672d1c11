package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func (s *symbol) Call(c *value.Call) value.Value {
	s.j.calls.begin(c.At, s.callee())
	defer s.j.calls.end()
	switch class := s.class(); {
	case isKind(class, sdk.Enum):
		return s.enumMemberByValue(c)
	case class != nil:
		return s.construct(c)
	case s.old.Function != nil || (!s.inOld && s.new.Function != nil):
		return s.callFunction(c)
	}
	return value.Blameless
}

// CallMethod calls Base.__init__(self, ...), the only method that Attribute gives.
func (s *symbol) CallMethod(_ string, c *value.Call) value.Value { return s.Call(c.WithoutReceiver()) }

// callee describes the symbol as the new release has it, or else as the old one did.
func (s *symbol) callee() callee {
	side, known := s.j.new, s.new
	if !s.inNew {
		side, known = s.j.old, s.old
	}
	called := callee{symbol: side.spell(known.Ref)}
	switch {
	case known.Class != nil && known.Class.Resource != nil:
		called.kind, called.group, called.token = Resource, called.symbol, known.Class.Resource.Token
	case s.isResourceGet():
		called.kind, called.group = ExistingResource, strings.TrimSuffix(called.symbol, "."+codegen.GetMethod)
		called.token = s.parent.callee().token
	case known.Function != nil && known.Function.Token != "":
		called.kind, called.group, called.token = Function, codegen.PlainForm(called.symbol), known.Function.Token
	}
	return called
}

func (s *symbol) callFunction(c *value.Call) value.Value {
	j, oldFunction, newFunction := s.j, s.old.Function, s.new.Function
	if newFunction == nil {
		return j.read(instance{old: oldFunction.Result}, nil, "", c.At)
	}
	to := j.newRecipient(oldFunction, newFunction, newFunction.Ref)
	result := instance{new: newFunction.Result}
	if oldFunction != nil {
		to.name, to.owner, to.definedBy, result.old = oldFunction.Ref.Name, oldFunction.Ref, oldFunction.Ref, oldFunction.Result
	}
	retyped := cmp.Or(j.causes.Find(to.owner, "", report.Read, report.Retyped), j.causes.Find(to.owner, "", report.Named, report.Retyped))
	if s.isResourceGet() {
		to.owner, to.definedBy, to.access, to.sending = s.parent.old.Ref, s.parent.old.Ref, report.PassedAsState, byType
	}
	// The model does not tell a static method from another, and Class.method(self) would seem to have an argument too many.
	to.mayTakeReceiver = s.parent != nil && isKind(s.parent.class(), sdk.Plain)
	to.judgeCall(c)
	return j.read(result, retyped, to.name+"(…)", c.At)
}

func (s *symbol) construct(c *value.Call) value.Value {
	j, class := s.j, s.class()
	to := j.recipientOfClass(s.old.Class, s.new.Class)
	if class.Kind == sdk.InputDict {
		d := j.heap.DictFromCall(c)
		if to != nil {
			to.form = dictKeys
			to.judgeKeys(d)
		}
		return d
	}
	made := instance{j: j, old: j.old.typeOf(s.old.Class), new: j.new.typeOf(s.new.Class)}
	if class.Kind == sdk.InputType {
		made.keywords = j.heap.CopyDict(c.Keywords)
	}
	s.judgeToken(c.At)
	switch {
	case to == nil:
	case class.Kind == sdk.Resource:
		to.judgeResourceCall(class.Resource, c)
	default:
		to.heldBy = made.keywords
		to.judgeCall(c)
	}
	return made
}

func (s *symbol) judgeToken(at value.Location) {
	oldClass, newClass := s.old.Class, s.new.Class
	if oldClass == nil || newClass == nil || oldClass.Resource == nil || newClass.Resource == nil {
		return
	}
	if oldClass.Resource.Token != newClass.Resource.Token {
		s.j.record(s.j.causes.Find(oldClass.Ref, "", report.Named, report.Retokened), at, oldClass.Ref.Name+"(…)",
			silently("is planned as a new resource, and the old one is deleted"))
	}
}

// enumMemberByValue judges a lookup such as Tier("gold").
func (s *symbol) enumMemberByValue(c *value.Call) value.Value {
	wanted, isKnown := c.Arg(0).(*value.Text)
	if !isKnown || s.new.Class == nil {
		return value.SomeText
	}
	mayBeWanted := func(member sdk.Field) bool {
		return member.Computed || strings.Trim(member.Default, `"'`) == wanted.Value
	}
	if slices.ContainsFunc(s.new.Class.Attributes, mayBeWanted) {
		return value.SomeText
	}
	why := rejection{s.j.new.spell(s.new.Ref), report.NoSuchValue, verdictOfOld(s.inOld, false)}
	if s.inOld {
		if i := slices.IndexFunc(s.old.Class.Attributes, mayBeWanted); i >= 0 {
			why.old = oldAccepts
			s.j.reject(why, s.member(s.old.Class.Attributes[i].Name).cause, c.ArgAt(0), s.name+"(…)", raisesValueError)
			return value.SomeText
		}
	}
	if isKind(s.new.Class, sdk.Enum) && s.j.new.isGenerated(s.new.Class) { // another may define _missing_
		s.j.reject(why, nil, c.ArgAt(0), s.name+"(…)", raisesValueError)
	}
	return value.SomeText
}

// judgeResourceCall judges the call of a resource, which has two overloads:
//
//	Queue("a", opts, size=1)
//	Queue("a", QueueArgs(size=1), opts)
func (to *recipient) judgeResourceCall(resource *sdk.ResourceFacts, c *value.Call) {
	j := to.j
	to.isResource = true
	options := c.ArgOr(1, j.heap.Held(c.Keywords, codegen.OptionsParam))
	to.needsNoInputs = interpreter.MayNameExistingResource(options) || c.Keywords.Has(codegen.PropsVariable) == value.True

	args := c.ArgOr(1, j.heap.Held(c.Keywords, codegen.ArgsParam))
	if args == nil && c.MoreArgs {
		args = value.Unknown
	}
	if args == nil || resource.Args.Name == "" {
		to.judgeCall(c)
		return
	}
	mayBeArgs := false
	for _, alternative := range value.Alternatives(args) {
		t, isInstance := alternative.(instance)
		isArgs := isInstance && t.kind() == sdk.Named && (t.class() == nil || t.class().Ref.Name == resource.Args.Name)
		if isArgs || alternative == value.Blameless {
			to.judgeResourceArgs(args) // its keywords were judged where it was made
			return
		}
		mayBeArgs = mayBeArgs || alternative == value.Unknown
	}
	// The overloads do not mix, so any input given by keyword settles which is meant.
	hasInputs := slices.ContainsFunc(c.Keywords.Slots, func(s value.Slot) bool {
		return codegen.IsInputParam(s.Name) && s.Name != codegen.ArgsParam
	})
	if mayBeArgs && !hasInputs {
		c = &value.Call{At: c.At, Keywords: j.heap.NewDict(c.At)}
		c.Keywords.Escaped = true // any input may be given
	}
	to.mayTakeArgs = true
	to.judgeCall(c)
}

func (to *recipient) judgeResourceArgs(args value.Value) {
	to.j.passages.beginCall(to.j.heap.Now())
	for _, alternative := range value.Alternatives(args) {
		if t, ok := alternative.(instance); ok && t.keywords != nil {
			input{to: to, doubted: value.DependsOnRelease(args)}.judgeSentArgs(t)
		}
	}
}

// judgeCall judges all the arguments of a call, and what it leaves out.
func (to *recipient) judgeCall(c *value.Call) {
	byPosition := to.judgePositions(c)
	to.judgeKeys(c.Keywords)
	to.judgeOmissions(c.Keywords, c.At, func(field *sdk.Field) value.Value {
		// A resource's *args is its name and options, since nobody passes inputs so.
		mayBeInStarred := c.MoreArgs && field.Passing != sdk.ByKeyword && !(to.isResource && codegen.IsInputParam(field.Name))
		switch {
		case slices.Contains(byPosition, field.Name) || to.isGivenByOldName(field.Name, c.Keywords):
			return value.True
		case mayBeInStarred:
			return value.Unknown
		}
		return value.False
	})
}

// isGivenByOldName reports whether a required parameter was only renamed, and
// the call still has the old keyword. That keyword is the one place to mend.
func (to *recipient) isGivenByOldName(name string, keywords *value.Dict) bool {
	required := to.cause(name, report.NowRequired)
	return required != nil && slices.ContainsFunc(keywords.Slots, func(s value.Slot) bool {
		gone := to.cause(s.Name, report.Gone)
		return gone != nil && gone.Finding == required.Finding && s.IsPresent() == value.True
	})
}

// judgePositions judges positional arguments, and returns the parameters that they now fill.
func (to *recipient) judgePositions(c *value.Call) (filled []string) {
	if len(c.Args) == 0 && !c.MoreArgs {
		return nil
	}
	j := to.j
	j.passages.beginCall(j.heap.Now())
	oldParams, newParams := to.old.Positional(), to.new.Positional()
	for i := range min(len(c.Args), len(newParams)) {
		filled = append(filled, newParams[i].Name)
		j.calls.receive(c.Args[i].At)
	}
	if len(c.Args) > len(oldParams) || j.suitsOnlyNew(c.Args, oldParams, newParams) {
		to.judgePositionsOnNew(c.Args)
		return filled
	}
	for i, arg := range c.Args {
		param := &oldParams[i]
		what := to.name + "(" + param.Name + " by position)"
		cause := cmp.Or(to.cause(param.Name, report.Gone), to.cause(param.Name, report.Shifted))
		switch {
		case i < len(newParams) && newParams[i].Name == param.Name:
			to.judgeField(param, &newParams[i], arg.Value, arg.At, false)
		case i >= len(newParams) && to.new.MoreArgs:
			j.record(cause, arg.At, what, possibly("is no longer a named parameter"))
		case i >= len(newParams), c.Keywords.Has(newParams[i].Name) == value.True:
			j.reject(rejection{to.symbol(""), report.TooManyArguments, oldAccepts}, cause, arg.At, what, raisesTypeError)
		case arg.Value == value.None:
		case to.mayBeRenamed(param, &newParams[i], arg.Value):
			// Hand-written code has renamed the parameter. A lookup's may be another one.
			if to.old.Token != "" {
				j.record(cause, arg.At, what, possibly("now binds to "+newParams[i].Name))
			}
		default:
			j.add(draft{consequence: silently("now binds to " + newParams[i].Name), cause: cause, at: arg.At, what: what, isShifted: true})
		}
	}
	if c.MoreArgs && !to.isResource {
		for _, param := range oldParams[len(c.Args):] {
			j.recordUnseen(to.cause(param.Name, report.Shifted), c.At, to.name+"(*…)", "may bind to other parameters")
		}
	}
	return filled
}

// judgePositionsOnNew judges positional arguments that cannot have been written for the old release.
func (to *recipient) judgePositionsOnNew(args []value.Argument) {
	if to.mayTakeReceiver {
		return
	}
	params := to.new.Positional()
	for i, arg := range args[:min(len(args), len(params))] {
		to.judgeField(to.old.Params.Named(params[i].Name), &params[i], arg.Value, arg.At, false)
	}
	if len(args) > len(params) && !to.new.MoreArgs && to.isExact {
		why := rejection{to.symbol(""), report.TooManyArguments, verdictOfOld(to.inOld, to.old.MoreArgs)}
		to.j.reject(why, nil, args[len(params)].At, to.name+"(…) by position", raisesTypeError)
	}
}

// mayBeRenamed reports whether each of two parameters in one position exists in
// only its own release, and nothing about the argument tells them apart.
func (to *recipient) mayBeRenamed(oldParam, newParam *sdk.Field, arg value.Value) bool {
	j := to.j
	return to.old.Params.Named(newParam.Name) == nil && to.new.Params.Named(oldParam.Name) == nil &&
		(j.mayTake(j.new, newParam.Type, arg) || !j.mayTake(j.old, oldParam.Type, arg))
}

// suitsOnlyNew reports whether the types of positional arguments show that they
// are in the new order: one that has moved did not fit before, and all fit now.
func (j *judge) suitsOnlyNew(args []value.Argument, oldParams, newParams sdk.Fields) bool {
	if len(args) > len(newParams) {
		return false
	}
	misfitted := false
	for i, arg := range args {
		if !j.mayTake(j.new, newParams[i].Type, arg.Value) {
			return false
		}
		hasMoved := oldParams[i].Name != newParams[i].Name
		misfitted = misfitted || (hasMoved && !j.mayTake(j.old, oldParams[i].Type, arg.Value))
	}
	return misfitted
}
