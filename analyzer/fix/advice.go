package fix

import (
	"maps"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// advise replaces a finding's advice, which is one for all its places, where more
// was found for the places that the code uses.
func (p *proposer) advise(finding *report.Finding) {
	change := finding.Change
	if change == nil || change.Kind != report.Gone {
		return
	}
	actions := map[string]bool{}
	isAboutItself, areAllKnown, hasOwnAdvice := false, true, false
	for i, use := range finding.Uses {
		if !use.IsHit() {
			continue
		}
		isAboutItself = isAboutItself || !wentWith(use, change)
		switch advice := p.advice[&finding.Uses[i]]; {
		case use.Syntax == report.ImportSyntax:
		case use.Fix != nil:
			actions[use.Fix.Action] = true
		case advice != "":
			actions[advice], hasOwnAdvice = true, true
		default:
			actions["Replace "+code(use.What)], areAllKnown = true, false
		}
	}
	listed := slices.Sorted(maps.Keys(actions))
	// A type that went with a resource need not have gone where the resource did.
	isMisleading := !isAboutItself && change.Successor != nil
	isBetter := areAllKnown && len(listed) == 1 && (change.Successor == nil || hasOwnAdvice)
	if len(listed) > 0 && (isMisleading || isBetter) {
		const most = 3
		finding.Action = strings.Join(listed[:min(len(listed), most)], "; ")
		finding.Fix = strings.ToLower(finding.Action[:1]) + strings.ReplaceAll(finding.Action[1:], "`", "")
		if change.Deprecation != "" {
			finding.Fix += ". " + rules.Notice(change)
		}
	}
}

// wentWith reports whether a use names a type that was only removed along with a change's symbol.
func wentWith(use report.Use, change *report.Change) bool {
	return change.Subject != report.Module && use.HasPlace() && use.Place.Access == report.Named &&
		slices.ContainsFunc(change.Also, func(symbol string) bool { return strings.HasSuffix("."+symbol, "."+use.Place.Owner.Name) })
}
