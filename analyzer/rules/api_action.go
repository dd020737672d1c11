package rules

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// actionFor says what to do on a line that a change touches, as in "Remove `vpc=`".
func actionFor(change *report.Change) string {
	name := writtenName(change, ownName(change))
	switch change.Kind {
	case report.Gone:
		return removalAction(change)
	case report.WireNameChanged:
		return "Write " + Code(change.NewValue) + " for " + Code(change.OldValue)
	case report.NowRequired, report.EchoNowRequired:
		return "Set " + Code(ownName(change)+"=")
	case report.Retyped:
		return retypedAction(change)
	case report.NowMethod:
		return "Call " + Code(ownName(change)+"()")
	case report.NowAttribute:
		return "Read " + name + " without calling it"
	case report.NowKeywordOnly:
		return "Pass " + Code(ownName(change)+"=") + " by keyword"
	case report.NowPositionalOnly:
		return "Pass " + Code(ownName(change)) + " by position"
	case report.Shifted:
		return "Pass the arguments of " + name + " by keyword"
	case report.NowOptional:
		return "Handle `None` in " + name
	case report.NowDeprecated:
		if change.Suggested != "" {
			return "Move from " + name + " to " + writtenName(change, change.Suggested)
		}
		return "Plan to replace " + name
	case report.Unparsable, report.Unresolved:
		return "Skip this release"
	case report.GetFails:
		return "Stop calling " + name + ", or skip this release"
	case report.Uninstalled:
		return "Keep the package, or stop importing " + Code(change.Symbol)
	case report.CoreLacks, report.CoreRefusesCall:
		if change.OldValue != "" {
			return "Move " + Code("pulumi") + " to " + Code(change.OldValue) + ", as " + Code(change.NewValue) + " requires"
		}
		return "Pin a release of `pulumi` that " + Code(change.NewValue) + " works with"
	default:
		return behaviourAction(change)
	}
}

// behaviourAction is for a change after which the line still runs.
func behaviourAction(change *report.Change) string {
	name := writtenName(change, ownName(change))
	switch change.Kind {
	case report.DefaultChanged:
		if change.OldValue == "" || strings.ContainsAny(change.OldValue, "(`") || change.Subject == report.ConfigKey {
			return "Set " + name + " yourself" // there is no plain value to keep
		}
		return "Set " + Code(ownName(change)+"="+change.OldValue) + " to keep the old default"
	case report.ValueNoLongerValid:
		return "Pass another value for " + name
	case report.Retokened:
		return "Add an alias for the old type of " + name
	case report.AliasDropped:
		return "Run `pulumi up` on the old release first"
	case report.SecretDropped:
		return "Mark " + Code(ownName(change)) + " as secret"
	case report.ReplacementAdded:
		return "Expect a replacement when " + Code(ownName(change)) + " changes"
	default:
		return "Check " + name + " in the preview"
	}
}

func removalAction(change *report.Change) string {
	name, successor := ownName(change), change.Successor
	switch {
	case successor != nil && !successor.IsGuess():
		newName := successor.Symbol
		// Within one package only the last part changes: "Write `BucketAcl` for `BucketAclV2`".
		if change.Member == "" && bind.Parent(newName) == bind.Parent(name) {
			name, newName = bind.LastPart(name), bind.LastPart(newName)
		}
		action := "Write " + writtenName(change, newName) + " for " + writtenName(change, name)
		switch {
		case successor.IsOpposite:
			return action + ", with the opposite value"
		case change.Flip.NowList:
			return action + ", as a list"
		case change.Flip.NowSingle:
			return action + ", as one value"
		default:
			return action
		}
	case change.Suggested != "":
		return "Replace " + writtenName(change, name) + " with " + writtenName(change, change.Suggested)
	case successor != nil:
		return "Replace " + writtenName(change, name) + ", perhaps with " + writtenName(change, successor.Symbol)
	case canBeLeftOut(change):
		return "Remove " + writtenName(change, name)
	case change.Sides&report.Output != 0 && change.Subject != report.EnumMember:
		return "Stop reading " + Code(name)
	default:
		return "Replace " + Code(name)
	}
}

// canBeLeftOut reports whether a program mends a removal by deleting what it wrote.
func canBeLeftOut(change *report.Change) bool {
	return change.Subject == report.ConfigKey || change.Sides&report.Input != 0 || change.Sides == report.State
}

func retypedAction(change *report.Change) string {
	name := Code(ownName(change))
	give, read := "Pass "+name+" as "+Code(change.NewType.String()), "Read "+name+" as "+Code(change.NewType.String())
	both := "Treat " + name + " as " + Code(change.NewType.String())
	switch flip := change.Flip; {
	case flip.NowList && flip.SameItem:
		give, read, both = "Wrap "+name+" in a list", "Read "+name+" as a list", "Treat "+name+" as a list"
	case flip.NowSingle && flip.SameItem:
		give, read, both = "Pass one value for "+name+", not a list", "Read "+name+" without an index", "Treat "+name+" as one value, not a list"
	}
	return bySides(change, give, read, both)
}

// bySides chooses the words for an input, for an output, or for a member that is both.
func bySides(change *report.Change, input, output, both string) string {
	switch change.Sides &^ report.State {
	case report.Input:
		return input
	case report.Output:
		return output
	default:
		return both
	}
}

// ownName is the bare name of a property, and the whole symbol of anything else.
func ownName(change *report.Change) string {
	if change.Member != "" {
		return change.Member
	}
	return change.Symbol
}

// writtenName marks a name as code. A member that can only be passed is written as a keyword.
func writtenName(change *report.Change, name string) string {
	isKeyword := change.Member != "" && change.Sides&^report.State == report.Input && change.Subject != report.ConfigKey
	if isKeyword && !strings.Contains(name, ".") {
		return Code(name + "=")
	}
	return Code(name)
}

// Notice quotes the old release's deprecation of something that is now gone. It
// adds to a finding's Action, and is empty if there was none.
func Notice(change *report.Change) string {
	if change == nil || change.Kind != report.Gone || change.Deprecation == "" {
		return ""
	}
	return "The old release said: " + oneLine(change.Deprecation)
}
