package page

import (
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/hunks"
)

// clueOf says how to find the line that shows a finding's cause. The evidence is
// what the generator writes for each kind of change. A miss only marks the
// symbol's declaration instead.
func clueOf(f *report.Finding) hunks.Clue {
	clue := hunks.Clue{Origin: [2]int{hunks.Old: f.Origin.OldLine, hunks.New: f.Origin.NewLine}}
	change := f.Change
	if change == nil {
		// A dependency has no line, but is named in the metadata.
		if clue.Origin == [2]int{} && f.Symbol != f.Origin.Path {
			clue.Name = f.Symbol
		}
		return clue
	}
	if clue.Origin == [2]int{} || change.Symbol == f.Origin.Path {
		return clue // a whole module, or a fault at a known line
	}
	clue.Name = bind.LastPart(change.Symbol)
	added := func(text string) hunks.Evidence { return hunks.Evidence{Side: hunks.New, Text: text} }
	removed := func(text string) hunks.Evidence { return hunks.Evidence{Side: hunks.Old, Text: text} }

	switch change.Kind {
	case report.NowRequired:
		clue.Evidence = []hunks.Evidence{added("Missing required property")}
	case report.NowDeprecated:
		clue.Evidence = []hunks.Evidence{added("deprecated(\""), added("is deprecated:"), added("has been deprecated")}
		if change.Member == "" { // the notice may be a bare warnings.warn(…) beside the definition
			clue.Evidence = append(clue.Evidence, added("warn("))
		}
	case report.SecretDropped:
		clue.Evidence = []hunks.Evidence{removed("Output.secret("), removed("additional_secret_outputs")}
	case report.ReplacementAdded:
		clue.Evidence = []hunks.Evidence{added("replace_on_changes")}
	case report.DefaultChanged, report.ConstantChanged:
		if change.NewValue != "" {
			clue.Evidence = append(clue.Evidence, added(change.NewValue))
		}
		if change.OldValue != "" {
			clue.Evidence = append(clue.Evidence, removed(change.OldValue))
		}
	case report.Retokened, report.WireNameChanged:
		// The token or the wire name speaks for itself, and need not spell the Python name.
		clue.Name, clue.Evidence = "", []hunks.Evidence{added(change.NewValue + "'"), added(change.NewValue + `"`)}
	case report.AliasDropped:
		clue.Name = ""
		for _, token := range change.Names {
			clue.Evidence = append(clue.Evidence, removed(token+`"`))
		}
	case report.Shifted:
		clue.Name = "" // the parameters follow the origin; other lines name the function only in passing
	}
	isOfResource := change.Subject == report.Resource || change.Subject == report.ResourceProperty
	clue.OwnsFile = isOfResource && len(clue.Evidence) > 0
	return clue
}
