package briefing

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// maxNewsNames is how many new or deprecated members of one resource are named.
const maxNewsNames = 5

// newsFold has a line for each resource or function in use that gained or
// deprecated something. A deprecation that has lines of its own is told with them.
func newsFold(r *report.Report) Fold {
	fold := Fold{Topic: News}
	var allAdded, allDeprecated int
	for i := range r.Upgrades {
		u := &r.Upgrades[i]
		added, deprecated := map[string][]string{}, map[string][]string{}
		for _, addition := range u.Additions {
			if u.Uses(addition.Group) {
				added[addition.Group] = append(added[addition.Group], nameWithin(addition.Group, addition.Symbol))
				allAdded++
			}
		}
		told := map[string]bool{}
		for _, f := range u.Findings {
			if f.Change == nil || f.Change.Kind != report.NowDeprecated || len(f.Uses) > 0 || !u.Uses(f.Group) {
				continue
			}
			// The code may deprecate an output, and the docs the input of the same name.
			if !told[f.Symbol] {
				told[f.Symbol] = true
				deprecated[f.Group] = append(deprecated[f.Group], nameWithin(f.Group, f.Symbol))
				allDeprecated++
			}
		}
		for _, resource := range u.Used {
			if news := prose.Join("; ", membersThat("deprecates", deprecated[resource]), membersThat("gains", added[resource])); news != nil {
				entry := Entry{What: prose.Join(" ", resourceName(r, u, resource), news)}
				fold.Groups = append(fold.Groups, Group{Entries: []Entry{entry}})
			}
		}
	}
	var counts []prose.Text
	if allAdded > 0 {
		counts = append(counts, prose.Say("{} new", prose.Number(allAdded)))
	}
	if allDeprecated > 0 {
		counts = append(counts, prose.Say("{} deprecated", prose.Number(allDeprecated)))
	}
	fold.Title = prose.Say("In the resources that you use: {}", prose.Join(", ", counts...))
	return fold
}

func membersThat(verb string, names []string) prose.Text {
	if len(names) == 0 {
		return nil
	}
	return prose.Say(verb+" {}", firstFew(prose.Each(names, prose.Code), maxNewsNames))
}

// nameWithin shortens a symbol for a reader who has just read its resource's
// name: in s3.Bucket, s3.Bucket.acl is "acl" and s3.BucketRuleArgs.days is "BucketRuleArgs.days".
func nameWithin(resource, symbol string) string {
	if member, isOwn := strings.CutPrefix(symbol, resource+"."); isOwn {
		return member
	}
	return strings.TrimPrefix(symbol, resource[:strings.LastIndexByte(resource, '.')+1])
}
