package templates

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
	"github.com/wheelwatch/wheelwatch/templates/internal/review"
)

// MarkerRoom is how many bytes the bot may add to a comment.
const MarkerRoom = 1024

// maxBytes meets both of GitHub's limits: 65,536 characters for a comment, and
// 65,535 bytes for a check run's summary.
const maxBytes = 65535 - MarkerRoom

// PullRequest is what the bot knows that a report does not.
type PullRequest struct {
	// RepositoryURL is the repository's web address, to which lines are linked.
	RepositoryURL string
	// Head is the commit that was checked.
	Head string
	// Failing says that the check fails, so that /accept is worth a hint.
	Failing bool
	// AcceptedBy is the login of whoever accepted these releases and findings.
	AcceptedBy string
	// PageURL gives the address of an upgrade's diff page, or "" when it has
	// none. It is nil when the bot serves no pages.
	PageURL func(*report.Upgrade) string
}

// Comment returns the pull request's comment, which fits GitHub's limit with
// MarkerRoom to spare. For a report with nothing in it, the comment says that
// the upgrade went away.
func Comment(r *report.Report, pr PullRequest) string {
	doc := layout{report: r, pr: &pr}.document()
	if len(r.Upgrades)+len(r.Problems)+len(r.Notices) == 0 {
		doc.Banner = []string{"This pull request no longer upgrades a Pulumi provider."}
	}
	return doc.within(maxBytes)
}

// Markdown returns what the comment would say, with no links into a repository
// and no bot commands. It keeps to the same size, so that it can be posted.
func Markdown(r *report.Report) string {
	return layout{report: r}.document().within(maxBytes)
}

func (l layout) banner(v review.Review) (alert string, lines []string) {
	headline := v.Headline.Markdown()
	accepted := l.pr != nil && l.pr.AcceptedBy != ""
	switch verdict := l.report.Verdict; {
	case verdict == report.NoProblemsFound && !review.NothingCompared(l.report):
		headline = "✅ " + headline
	case verdict == report.NoProblemsFound:
	case verdict == report.PotentiallyProblematic || accepted:
		alert = "WARNING"
	default:
		alert = "CAUTION"
	}
	if accepted {
		headline += " " + prose.Say("**Accepted** by {}, for these releases and findings.", prose.Code(l.pr.AcceptedBy)).Markdown()
	}
	lines = []string{headline}
	for _, reason := range v.Reasons {
		lines = append(lines, "- "+l.bullet(reason))
	}
	return alert, lines
}

func (l layout) footer() prose.Text {
	var diff prose.Text
	if len(l.report.Upgrades) == 1 {
		diff = l.fullDiff(&l.report.Upgrades[0])
	}
	if l.pr == nil {
		return preview(l.report)
	}
	var checked, accept prose.Text
	if head := l.pr.Head; head != "" {
		checked = prose.Say("Checked at {}", prose.Code(head[:min(len(head), 7)]))
	}
	if l.pr.Failing && l.pr.AcceptedBy == "" {
		accept = prose.Say("`/accept` lets it pass, if you have write access")
	}
	return prose.Join(" · ", diff, checked, preview(l.report), prose.Say("`/recheck` runs this again"), accept)
}

const maxProjects = 8

// preview is always asked for, because no wheel shows how a provider behaves.
func preview(r *report.Report) prose.Text {
	if len(r.Upgrades) == 0 {
		return nil
	}
	var folders []string
	for i := range r.Upgrades {
		folders = append(folders, r.Upgrades[i].Projects...)
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)
	if len(folders) == 0 {
		return prose.Say("Run `pulumi preview` before you deploy")
	}
	var names []prose.Text
	for _, folder := range folders[:min(len(folders), maxProjects)] {
		if folder == "." {
			names = append(names, prose.Say("the root folder"))
		} else {
			names = append(names, prose.Code(folder))
		}
	}
	if rest := len(folders) - len(names); rest > 0 {
		names = append(names, prose.Say("{} (`wheelwatch check --format json` lists them)", prose.Count(rest, "more project")))
	}
	return prose.Say("Run `pulumi preview` in {}", prose.List(names...))
}

func (l layout) blobURL() string {
	if l.pr == nil || l.pr.RepositoryURL == "" || l.pr.Head == "" {
		return ""
	}
	return strings.TrimSuffix(l.pr.RepositoryURL, "/") + "/blob/" + l.pr.Head
}

func (l layout) pageURL(u *report.Upgrade) string {
	if l.pr == nil || l.pr.PageURL == nil {
		return ""
	}
	return l.pr.PageURL(u)
}

// fullDiff points a pull request's reader at an upgrade's page, or else at the command that shows it.
func (l layout) fullDiff(u *report.Upgrade) prose.Text {
	if url := l.pageURL(u); url != "" {
		return prose.Link(prose.Say("Full diff"), url)
	}
	if command := diffCommand(u); l.pr != nil && command != nil {
		return prose.Say("Full diff: {}", command)
	}
	return nil
}

var shellWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9][\w.+-]{0,99}$`) })

// diffCommand is nil unless the command is harmless to paste into a shell.
func diffCommand(u *report.Upgrade) prose.Text {
	if u.Kind != report.Upgraded || len(u.Files) == 0 {
		return nil
	}
	words := []string{u.Package, u.Old, u.New}
	if slices.ContainsFunc(words, func(word string) bool { return !shellWord().MatchString(word) }) {
		return nil
	}
	return prose.Code("wheelwatch diff " + strings.Join(words, " "))
}

// whereElse says where to see what was cut: of an upgrade's releases or, if u is nil, of the repository.
func (l layout) whereElse(u *report.Upgrade) prose.Text {
	switch {
	case l.pr == nil:
		return prose.Say("`--format json` lists everything")
	case u != nil && l.pageURL(u) != "" && len(l.report.Upgrades) > 1:
		return prose.Say("see the full diff, linked in the table above")
	case u != nil && l.pageURL(u) != "":
		return prose.Say("see the {}", prose.Link(prose.Say("full diff"), l.pageURL(u)))
	case u != nil && diffCommand(u) != nil:
		return prose.Say("{} with `--format json` lists everything", diffCommand(u))
	}
	return prose.Say("`wheelwatch check --base REF` lists everything")
}
