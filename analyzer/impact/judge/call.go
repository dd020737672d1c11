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
	if s.called == nil {
		s.called = s.j.calls.share(s.callee())
	}
	s.j.calls.begin(c.At, s.called)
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
	// The annotations of hand-written code are no more certain than the program's own.
	result := instance{new: newFunction.Result, source: &newFunction.Ref, isAssumed: newFunction.Token == "" && !s.isResourceGet()}
	if oldFunction != nil {
		to.name, to.owner, to.definedBy, result.old = oldFunction.Ref.Name, oldFunction.Ref, oldFunction.Ref, oldFunction.Result
	}
	retyped := cmp.Or(j.causes.Find(to.owner, "", report.Read, report.Retyped), j.causes.Find(to.owner, "", report.Named, report.Retyped))
	if s.isResourceGet() {
		to.owner, to.definedBy, to.access, to.sending = s.parent.old.Ref, s.parent.old.Ref, report.PassedAsState, byType
		s.judgeGet(c.At)
	}
	// A method is one symbol whether it is read from an instance or from its class, as in Output.apply(o, f).
	to.mayTakeReceiver = newFunction.TakesInstance && s.parent != nil && isKind(s.parent.class(), sdk.Plain)
	to.judgeCall(c)
	return j.read(result, retyped, to.name+"(…)", c.At)
}

// judgeGet judges the call of a resource's get, whatever its arguments.
func (s *symbol) judgeGet(at value.Location) {
	fails := func(class *sdk.Class) bool {
		return class != nil && class.Resource != nil && class.Resource.GetFailure != nil
	}
	if fails(s.parent.new.Class) {
		why := rejection{s.j.new.spell(s.new.Ref), report.AlwaysRaises, verdictOfOld(s.inOld, s.inOld && !fails(s.parent.old.Class))}
		s.j.reject(why, s.j.causes.Find(s.old.Ref, "", report.Named, report.GetFails), at, s.new.Ref.Name+"(…)", raisesTypeError)
	}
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
		made.keywords.At = c.At
	}
	s.judgeToken(c.At)
	s.judgeDeclaration(c)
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
		isResourceInput := to.isResource && codegen.IsInputParam(field.Name)
		mayBeInStarred := c.MoreArgs && field.Passing != sdk.ByKeyword && !isResourceInput
		switch {
		case byPosition.Named(field.Name) != nil || to.isGivenByOldName(field.Name, c.Keywords):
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
