package judge

import (
	"cmp"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// sending is how inputs reach the provider.
type sending uint8

const (
	// asWritten is a function's way. Only camelCase keys match.
	asWritten sending = iota
	// byType is a resource's way. Keys may be in either casing, and a list that does not fit raises.
	byType
	// asJSON is the way of a Provider resource. Keys may be in either casing, and nothing is checked.
	asJSON
)

func sendingOf(class *sdk.Class) sending {
	switch {
	case class.Kind == sdk.Plain:
		return asWritten
	case class.Kind == sdk.Resource && class.Ref.Name == codegen.ProviderClass:
		return asJSON
	}
	return byType
}

// form is how the program writes the inputs of a recipient. Python checks only keywords.
type form uint8

const (
	keywords   form = iota // Rule(name="a")
	dictKeys               // {"name": "a"}
	assignment             // rule.name = "a"
)

// recipient is what takes inputs at one place: a resource, a function, an Args
// class, or the class that a dict stands for.
type recipient struct {
	j *judge
	// old and new are its signatures. Unless inOld, old is empty.
	old, new *sdk.Function
	inOld    bool
	// name is for a use's sketch, and newRef for a rejection's symbol.
	name   string
	newRef sdk.Ref
	// subject is what kind of thing its inputs are.
	subject report.Subject
	// Findings about it point at owner, or at the base class that defines its constructor.
	owner, definedBy sdk.Ref
	access           report.Access
	// retyped explains the changes that have no finding of their own, when
	// another class took its place.
	retyped *blame.Cause

	form    form
	sending sending
	// depth counts the dicts and Args objects between the call and here.
	depth int
	// heldBy is the keywords of the Args object being made, if the inputs go no further yet.
	heldBy *value.Dict

	// isExact says that the new signature lists all that it takes and needs.
	isExact bool
	// areNamesJudged says that only the values are still to be judged.
	areNamesJudged bool
	// isResource says that None does not satisfy a required input.
	isResource, needsNoInputs bool
	// mayTakeArgs says that the keyword args is no input, but the other overload.
	mayTakeArgs     bool
	mayTakeReceiver bool
}

var noSignature = &sdk.Function{}

func (j *judge) newRecipient(oldSignature, newSignature *sdk.Function, newRef sdk.Ref) *recipient {
	return &recipient{
		j: j, old: cmp.Or(oldSignature, noSignature), new: newSignature, inOld: oldSignature != nil,
		name: newRef.Name, newRef: newRef, access: report.Passed, isExact: !newSignature.Opaque,
		subject: report.FunctionProperty,
	}
}

// recipientOfClass pairs the constructors of a class. It returns nil if the new one is not known.
func (j *judge) recipientOfClass(oldClass, newClass *sdk.Class) *recipient {
	pair := [2]*sdk.Class{oldClass, newClass}
	template, isKnown := j.recipients[pair]
	if !isKnown {
		template = j.pairConstructors(oldClass, newClass)
		j.recipients[pair] = template
	}
	if template == nil {
		return nil
	}
	return new(*template)
}

func (j *judge) pairConstructors(oldClass, newClass *sdk.Class) *recipient {
	oldInit, newInit := j.old.constructor(oldClass), j.new.constructor(newClass)
	if newInit == nil {
		return nil
	}
	to := j.newRecipient(oldInit, newInit, newClass.Ref)
	to.sending, to.subject = sendingOf(cmp.Or(oldClass, newClass)), subjectOfMember(newClass)
	// A TypedDict lists neither camelCase keys nor defaults, and an output type is not meant to be made.
	to.isExact = to.isExact && (newClass.Kind == sdk.Resource || newClass.Kind == sdk.InputType || newClass.Kind == sdk.Plain)
	if oldInit != nil {
		to.name, to.owner = oldClass.Ref.Name, oldClass.Ref
		to.definedBy, _ = ownerOf(oldInit.Ref)
	} else if oldClass != nil {
		to.isExact = false // nothing is known of what the old release took
	}
	return to
}

func (to *recipient) cause(member string, kind report.ChangeKind) *blame.Cause {
	cause := to.j.causes.Find(to.owner, member, to.access, kind)
	if cause == nil && to.definedBy != to.owner {
		return to.j.causes.Find(to.definedBy, member, to.access, kind)
	}
	return cause
}

// symbol spells one of the recipient's inputs for a rejection, or the recipient itself.
func (to *recipient) symbol(member string) string {
	return bind.Join(to.j.new.spell(to.newRef), member)
}

// isTyped reports whether the types of the inputs are a schema's. Nothing checks those of hand-written code, or of a Provider.
func (to *recipient) isTyped() bool {
	return to.sending == byType || (to.sending == asWritten && (to.new.Token != "" || to.form == dictKeys))
}

// sketch shows how an input is written, without its value.
func (to *recipient) sketch(key string) string {
	switch to.form {
	case dictKeys:
		return `{"` + key + `": …}`
	case assignment:
		return to.name + "." + key + " = …"
	}
	return to.name + "(" + key + "=…)"
}

func (to *recipient) field(signature *sdk.Function, key string) *sdk.Field {
	if to.form == dictKeys {
		return signature.Params.Keyed(key)
	}
	return signature.Params.Named(key)
}

// judgeKeys judges the keywords of a call, or the keys of a dict.
func (to *recipient) judgeKeys(given *value.Dict) {
	j := to.j
	if to.depth == 0 {
		j.passages.beginCall(j.heap.Now())
	}
	j.heap.Fuel.Burn(given.Cost())
	// A keyword that is written in the call itself reaches no other, unless an Args object keeps it.
	isDirect := to.depth == 0 && to.form == keywords && to.heldBy == nil && !given.IsUnpacked
	for _, s := range given.Slots {
		oldField, newField := to.field(to.old, s.Name), to.field(to.new, s.Name)
		start := j.Mark()
		for _, e := range s.Entries() {
			if !isDirect {
				j.calls.receive(e.At)
			}
			entryStart := j.Mark()
			switch doubted := j.heap.IsDoubtedHere(e); {
			case newField != nil && newField.Passing != sdk.ByPosition:
				to.judgeField(oldField, newField, e.Value, e.At, doubted)
			case to.areNamesJudged:
			case oldField != nil:
				to.judgeGoneKey(oldField, s.Name, e, doubted)
			default:
				to.judgeUnknownKey(s.Name, e, doubted)
			}
			if e.IsPicked {
				j.DoubtSince(entryStart, interpreter.UsesThatNeverWorked)
			}
		}
		if j.Mark() > start && s.IsPresent() != value.True {
			for i := range j.since(start) {
				j.since(start)[i].isOfOptionalKey = true
			}
		}
	}
}

// judgeGoneKey judges a key that only the old release takes.
func (to *recipient) judgeGoneKey(field *sdk.Field, key string, e *value.Entry, doubted bool) {
	cause := cmp.Or(to.cause(field.Name, report.Gone), to.cause(field.Name, report.Shifted), to.retyped)
	var result consequence
	switch {
	case to.new.MoreKeywords && to.form == keywords:
		result = possibly("passes what is no longer a named parameter")
	case to.form == keywords:
		result = raisesTypeError
	case e.Value == value.None:
		result = possibly("passes None for what is no longer a field")
	case to.form == assignment:
		result = silently("sets a field that is no longer sent")
	case to.sending == asWritten && field.Wire != "" && key != field.Wire:
		result = possibly("passes a key that is no longer a field; a function takes only camelCase keys")
	default:
		result = silently("runs, but the provider no longer knows the key")
	}
	switch {
	case !result.effect.Breaks():
		to.j.record(cause, e.At, to.sketch(key), result)
	case field.Passing != sdk.ByPosition: // or the old release refused the keyword too
		to.j.reject(rejection{to.symbol(field.Name), report.NoSuchInput, oldAccepts}, cause, e.At, to.sketch(key), result.doubtedIf(doubted || (cause == nil && to.new.Opaque)))
	}
}

// judgeUnknownKey judges a key that neither release names.
func (to *recipient) judgeUnknownKey(key string, e *value.Entry, doubted bool) {
	// The model leaves out a resource's __props__, and the __name__ and __opts__ of old.
	isUnlisted := strings.HasPrefix(key, "__") || (to.mayTakeArgs && key == codegen.ArgsParam)
	isUnlisted = isUnlisted || (to.form == dictKeys && mayBeUnderstoodAs(key, to.new.Params) != nil)
	if !to.isExact || to.new.MoreKeywords || isUnlisted || !value.IsTextKey(key) {
		return
	}
	result := raisesTypeError
	switch {
	case to.form == assignment: // the program may keep what it likes on an object
		return
	case to.form == dictKeys && e.Value == value.None: // Pulumi leaves it out
		return
	case to.form == dictKeys:
		result = silently("runs, but the provider does not know the key")
	}
	why := rejection{to.symbol(key), report.NoSuchInput, verdictOfOld(to.inOld, to.old.MoreKeywords)}
	to.j.reject(why, nil, e.At, to.sketch(key), result.doubtedIf(doubted))
}

// judgeOmissions judges what a call or a dict leaves out, and what its unknown
// keys may be. isGivenOtherwise answers for a field that is not among the keys.
func (to *recipient) judgeOmissions(given *value.Dict, at value.Location, isGivenOtherwise func(*sdk.Field) value.Value) {
	j := to.j
	for i := range to.new.Params {
		if field := &to.new.Params[i]; field.Required && !to.needsNoInputs {
			to.judgeRequired(field, to.isGiven(given, field, isGivenOtherwise), at)
		}
	}

	causes := j.causes.Of(to.owner)
	if len(causes) == 0 {
		causes = j.causes.Of(to.definedBy)
	}
	j.heap.Fuel.Burn(len(causes))
	if given.HasUnknownKeys {
		j.unseen.addAllOf(to)
	}
	for _, cause := range causes {
		if cause.Access != to.access || cause.Member == "" {
			continue
		}
		newField := to.new.Params.Named(cause.Member)
		field := cmp.Or(newField, to.old.Params.Named(cause.Member))
		if field == nil {
			continue
		}
		isNone := cause.Kind == report.DefaultChanged && j.heap.Held(given, field.Name) == value.None
		if to.isGiven(given, field, isGivenOtherwise) == value.True && !isNone {
			continue
		}
		isGone := cause.Kind == report.Gone && newField == nil
		// A default in an Args class's constructor does not reach a dict, but the provider's own does.
		getsDefault := to.form != dictKeys || cause.Change.Stated
		switch {
		case cause.Kind == report.DefaultChanged && newField != nil && getsDefault && !to.needsNoInputs:
			j.record(cause, at, to.name+"(…) without "+cause.Member, possibly("gets another default"))
		case given.HasUnknownKeys && (isGone || cause.Kind == report.Retyped):
			j.recordUnseen(cause, at, to.name+"(**…)", "breaks if the unseen keys include "+cause.Member)
		}
	}
}

// judgeRequired judges an input that the new release requires.
func (to *recipient) judgeRequired(field *sdk.Field, isGiven value.Value, at value.Location) {
	if isGiven == value.True {
		return
	}
	oldField := to.old.Params.Named(field.Name)
	wasRequired := oldField != nil && oldField.Required
	var cause *blame.Cause
	if !wasRequired {
		cause = to.cause(field.Name, report.NowRequired)
	}
	what := to.name + "(…) without " + field.Name
	if isGiven != value.False {
		to.j.recordUnseen(cause, at, what, "breaks unless "+field.Name+" is given")
		return
	}
	// A lookup's types mark as required all that its result always has.
	mayOnlyEchoResult := to.form == dictKeys && to.sending == asWritten
	if cause == nil && (!to.isExact || to.mayTakeReceiver || mayOnlyEchoResult || (to.form == dictKeys && field.Default != "")) {
		return
	}
	why := rejection{to.symbol(field.Name), report.MissingInput, verdictOfOld(to.inOld, to.inOld && !wasRequired)}
	if to.form == dictKeys {
		to.j.reject(why, cause, at, "{…} without "+field.Name, silently("sends a dict without a required field"))
	} else {
		to.j.reject(why, cause, at, what, raisesTypeError)
	}
}

// isGiven answers whether a field gets a value.
func (to *recipient) isGiven(given *value.Dict, field *sdk.Field, isGivenOtherwise func(*sdk.Field) value.Value) value.Value {
	answer := given.Has(field.Name)
	if answer == value.True && to.isResource && to.j.heap.Held(given, field.Name) == value.None {
		return value.False
	}
	if answer == value.True {
		return answer
	}
	if other := isGivenOtherwise(field); answer == value.False || other == value.True {
		return other
	}
	return answer
}
