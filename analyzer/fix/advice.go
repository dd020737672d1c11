package fix

import (
	"maps"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// maxActions is how many actions one finding's advice lists.
const maxActions = 3

// advise replaces a removal's advice, which is one for all its places, where more
// was found for the places that the code uses. What was in a module, or went with a
// resource, need not have gone where that did.
func (p *proposer) advise(finding *report.Finding) {
	change := finding.Change
	if change == nil || change.Kind != report.Gone {
		return
	}
	actions := map[string]bool{}
	for i, use := range finding.Uses {
		if !use.IsHit() || (use.Syntax == report.ImportSyntax && len(finding.Uses) > 1) {
			continue
		}
		advised := p.advice[&finding.Uses[i]]
		if use.Fix != nil && use.Syntax != report.ImportSyntax {
			advised = p.actions[use.Fix]
		}
		isPart := use.Rejection == report.NoSuchName && bind.LastPart(use.Rejected) != bind.LastPart(change.Symbol)
		switch {
		case isSameAdvice(advised, change):
			actions[finding.Action] = true
		case advised.text != "":
			actions[advised.text] = true
		case isPart && change.Successor != nil:
			actions["Replace "+rules.Code(use.What)] = true
		case use.Rejection != report.NoSuchName || change.Subject != report.Module || len(finding.Uses) == 1:
			actions[finding.Action] = true
		}
	}
	listed := slices.Sorted(maps.Keys(actions))
	if len(listed) == 0 || slices.Equal(listed, []string{finding.Action}) {
		return
	}
	// A property's advice covers its keywords, keys and reads alike, so it is kept unless they all need the same.
	if change.Member != "" && change.Subject != report.EnumMember && len(listed) > 1 {
		return
	}
	finding.Action = listed[0]
	if change.Member != "" && change.Subject != report.EnumMember && change.Successor != nil {
		return // its Fix names the same successor, and says why
	}
	for _, action := range listed[1:min(len(listed), maxActions)] {
		finding.Action += "; " + uncapitalized(action)
	}
	if len(listed) > maxActions {
		finding.Action += "; and so on"
	}
	finding.Fix = uncapitalized(strings.ReplaceAll(finding.Action, "`", ""))
	if notice := rules.Notice(change); notice != "" {
		finding.Fix += "; " + uncapitalized(notice)
	}
}

// isSameAdvice reports whether an action only writes a change's own successor, for
// the symbol itself or for something in it that keeps its name.
func isSameAdvice(advised action, change *report.Change) bool {
	if change.Successor == nil {
		return false
	}
	newName, oldName := change.Successor.Symbol, change.Symbol
	inside, isInSuccessor := strings.CutPrefix(advised.newName, newName)
	keepsItsName := isInSuccessor && advised.oldName == oldName+inside
	return keepsItsName || (advised.newName == bind.LastPart(newName) && advised.oldName == bind.LastPart(oldName))
}

func uncapitalized(text string) string { return strings.ToLower(text[:1]) + text[1:] }
