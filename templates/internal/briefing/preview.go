package briefing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// previewFold holds what only `pulumi preview` can settle, by resource, gravest first.
func previewFold(r *report.Report) Fold {
	groups := toPreview(r)
	return Fold{Topic: Possible, Title: prose.Say("Check in the preview: {}", groupNames(groups)), Groups: groups}
}

func toPreview(r *report.Report) []Group {
	var doubts []doubt
	for _, f := range findingsWith(r, Possible) {
		doubts = append(doubts, doubt{f.upgrade, cmp.Or(f.Group, f.Symbol), gravityOf(f.Finding), f.advised(Possible, "")})
	}
	for _, n := range releaseNotes(r) {
		doubts = append(doubts, doubt{n.upgrade, n.Symbol, n.gravity(), n.entry()})
	}
	slices.SortStableFunc(doubts, func(a, b doubt) int { return cmp.Compare(a.gravity, b.gravity) })

	// A resource takes the place of its gravest doubt.
	groups := grouping{report: r}
	for _, d := range doubts {
		groups.add(d.upgrade, d.resource, d.entry)
	}
	return groups.all
}

// doubt is a finding with possible uses, or a release note.
type doubt struct {
	upgrade  *report.Upgrade
	resource string
	gravity  gravity
	entry    Entry
}

// gravity is what a doubt could cost, worst first.
type gravity int

const (
	mayReplace gravity = iota
	mayFailOrLeak
	mayUpdate
	mayMislead
)

func gravityOf(f *report.Finding) gravity {
	change := cmp.Or(f.Change, &report.Change{})
	movesToPreviewAPI := change.Kind == report.APIVersionChanged && strings.Contains(change.NewValue, "preview")
	switch {
	case change.Replaces, movesToPreviewAPI,
		change.Kind == report.Retokened, change.Kind == report.AliasDropped, change.Kind == report.ReplacementAdded:
		return mayReplace
	case f.Level == report.Breaking, change.Kind == report.SecretDropped:
		return mayFailOrLeak
	case f.Level == report.Warning, change.Stated:
		return mayUpdate
	default:
		return mayMislead
	}
}

// grouping gathers entries by resource, in the order in which each resource first comes.
type grouping struct {
	report   *report.Report
	all      []Group
	position map[[2]string]int
}

func (g *grouping) add(u *report.Upgrade, resource string, entry Entry) {
	key := [2]string{u.Package, resource}
	if _, known := g.position[key]; !known {
		if g.position == nil {
			g.position = map[[2]string]int{}
		}
		g.position[key] = len(g.all)
		g.all = append(g.all, Group{Name: resourceName(g.report, u, resource)})
	}
	group := &g.all[g.position[key]]
	group.Entries = append(group.Entries, entry)
}

// resourceName says whose resource it is when several providers move.
func resourceName(r *report.Report, u *report.Upgrade, resource string) prose.Text {
	if owner := ownerOf(r, u); owner != nil {
		return prose.Say("{} of {}", prose.Code(resource), owner)
	}
	return prose.Code(resource)
}

func groupNames(groups []Group) prose.Text {
	const named = 3
	names := make([]prose.Text, len(groups))
	for i, group := range groups {
		names[i] = group.Name
	}
	return firstFew(names, named)
}
