package judge

import (
	"slices"
	"strconv"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// After some changes a line still runs, and the resource behaves otherwise.
// Whether that matters depends on the stack's state, so such a use is possible.

// judgeDeclaration lists the call of a resource's constructor under each finding about the resource as a whole.
func (s *symbol) judgeDeclaration(c *value.Call) {
	if !s.inOld || !s.inNew {
		return
	}
	causes := s.j.causes.Of(s.old.Ref)
	s.j.heap.Fuel.Burn(len(causes))
	for _, cause := range causes {
		if cause.Access != report.Declared {
			continue
		}
		// An input that the program never sets replaces nothing, and holds no secret.
		isOnlyInput := cause.Kind == report.ReplacementAdded || (cause.Kind == report.SecretDropped && cause.Change.Sides&report.Output == 0)
		if isOnlyInput && cause.Member != "" && !s.j.mayPass(c, cause.Member) {
			continue
		}
		s.j.record(cause, c.At, s.old.Ref.Name+"(…)", possibly(outcomeOfDeclaring(cause)))
	}
}

// mayPass reports whether the call of a resource may give an input, by keyword or in an Args object.
func (j *judge) mayPass(c *value.Call, input string) bool {
	if c.MoreArgs || c.Keywords.Has(input) != value.False {
		return true
	}
	args := c.ArgOr(1, j.heap.Held(c.Keywords, codegen.ArgsParam))
	return slices.ContainsFunc(value.Alternatives(args), func(v value.Value) bool {
		t, isInstance := v.(instance)
		return v == value.Unknown || (isInstance && (t.keywords == nil || t.keywords.Has(input) != value.False))
	})
}

func outcomeOfDeclaring(cause *blame.Cause) string {
	switch cause.Kind {
	case report.AliasDropped:
		return "declares a resource that is replaced if the stack still holds it under a former type"
	case report.SecretDropped:
		return "declares a resource that now stores a former secret in plain text"
	case report.ReplacementAdded:
		return "declares a resource that a change of this input now replaces"
	case report.ConstantChanged:
		return "declares a resource that now sends another constant"
	case report.Retyped:
		return "declares a resource that raises if the stack's state has the old shape"
	case report.APIVersionChanged:
		return "declares a resource that now uses another API version"
	}
	return "declares a resource that the change concerns"
}

// judgeByDocs judges an input by the changes that only its docstring shows.
func (given input) judgeByDocs(v value.Value) {
	if cause := given.to.cause(given.field, report.NowDeprecated); cause != nil && cause.Change.Stated {
		given.to.j.record(cause, given.at, given.what(), isDeprecated)
	}
	given.judgeLiterals(v)
}

// judgeLiterals lists an input that is given a value which the docs no longer call valid.
func (given input) judgeLiterals(v value.Value) {
	j := given.to.j
	cause := given.to.cause(given.field, report.ValueNoLongerValid)
	if cause == nil {
		return
	}
	isLost := func(v value.Value) bool {
		switch v := v.(type) {
		case *value.Text:
			return slices.Contains(cause.Change.Names, v.Value)
		case value.Integer:
			return slices.Contains(cause.Change.Names, strconv.Itoa(int(v)))
		}
		return false
	}
	// A model's default is only one of the values that its field may have, and the
	// condition around the call may be about that very field.
	if slices.Contains(value.Alternatives(v), value.Value(value.Unknown)) && j.heap.IsConditional() {
		return
	}
	mayBeLost := func(v value.Value) bool { return slices.ContainsFunc(value.Alternatives(j.heap.Unwrap(v)), isLost) }
	for _, alternative := range value.Alternatives(j.heap.Unwrap(v)) {
		list, isList := alternative.(*value.List)
		if isLost(alternative) || (isList && j.heap.Afford(len(list.Items)) && slices.ContainsFunc(list.Items, mayBeLost)) {
			j.record(cause, given.at, given.what(), possibly("passes a value that the docs no longer list as valid"))
			return
		}
	}
}

// deprecated is something that the new release deprecates.
type deprecated struct {
	subject report.Subject
	// owner is the new release's definition. Member is empty if that is itself deprecated.
	owner          sdk.Ref
	member, notice string
}

// recordDeprecated notes a use of something deprecated. Without a cause the old
// release deprecated it too, and it is listed only on request.
func (j *judge) recordDeprecated(cause *blame.Cause, d deprecated, at value.Location, what string) {
	if cause != nil || j.deprecations == nil {
		j.record(cause, at, what, isDeprecated)
		return
	}
	change := j.deprecations[d]
	if change == nil {
		change = &report.Change{
			Kind: report.NowDeprecated, Subject: d.subject, Symbol: j.new.spell(within(d.owner, d.member)),
			Member: d.member, Deprecation: d.notice, Standing: true,
		}
		if d.subject != report.TypeField && d.subject != report.PlainMember && d.subject != report.Class {
			change.Group = codegen.PlainForm(j.new.spell(d.owner))
		}
		j.deprecations[d] = change
	}
	j.add(draft{consequence: isDeprecated, deprecation: change, at: at, what: what})
}

// deprecation returns what the new release says against the symbol. Its notice is empty if it says nothing.
func (s *symbol) deprecation() deprecated {
	switch class, function := s.new.Class, s.new.Function; {
	case class != nil && class.Resource != nil:
		return deprecated{subject: report.Resource, owner: class.Ref, notice: class.Deprecation}
	case class != nil:
		return deprecated{subject: report.Class, owner: class.Ref, notice: class.Deprecation}
	case function != nil:
		return deprecated{subject: report.Function, owner: function.Ref, notice: function.Deprecation}
	}
	return deprecated{}
}

// subjectOfMember says what kind of thing a member of a class is.
func subjectOfMember(class *sdk.Class) report.Subject {
	switch class.Kind {
	case sdk.Resource:
		return report.ResourceProperty
	case sdk.ResultType:
		return report.FunctionProperty
	case sdk.Plain:
		return report.PlainMember
	}
	return report.TypeField
}
