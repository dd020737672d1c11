package notes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// knownChanges are what the comparison has found.
type knownChanges map[knownChange]bool

type knownChange struct {
	kind report.ChangeKind
	// member is empty for a change to the resource or function itself.
	symbol, member string
}

func knownFrom(findings []report.Finding) knownChanges {
	known := knownChanges{}
	for _, f := range findings {
		if f.Change == nil {
			continue
		}
		change := knownChange{kind: f.Change.Kind, symbol: cmp.Or(f.Group, f.Symbol)}
		if f.Symbol != change.symbol {
			change.member = bind.LastPart(f.Symbol)
		}
		known[change] = true
	}
	return known
}

var (
	saysRemoved    = lazyPattern(`(?i)\bremove[ds]?\b`)
	saysDeprecated = lazyPattern(`(?i)\bdeprecate[ds]?\b`)
	quotedPath     = lazyPattern("`(?:[\\w*]+\\.)*(\\w+)`")
)

// explain reports whether a note announces a removal or a deprecation that the
// comparison found too. The finding knows which lines that touches, and the note does not.
func (k knownChanges) explain(text, symbol string) bool {
	if strings.Contains(text, "default") { // "removed the default of `size`" is another change
		return false
	}
	isKnown := func(kind report.ChangeKind) bool {
		return slices.ContainsFunc(quotedPath().FindAllStringSubmatch(text, -1), func(path []string) bool {
			// The bridge puts the name of a list in the plural.
			return k[knownChange{kind, symbol, path[1]}] || k[knownChange{kind, symbol, path[1] + "s"}]
		}) || k[knownChange{kind, symbol, ""}]
	}
	isKnownRemoval := saysRemoved().MatchString(text) && isKnown(report.Gone)
	isKnownDeprecation := saysDeprecated().MatchString(text) && (isKnown(report.NowDeprecated) || isKnown(report.Gone))
	return isKnownRemoval || isKnownDeprecation
}
