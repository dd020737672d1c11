package templates

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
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
	// Merge is the trial merge of Head, if that is where the lines were counted.
	Merge string
	// InWorkflow says that the Action wrote the report, and so nobody obeys commands.
	InWorkflow bool
	// Failing says that the check fails, so that /accept is worth a hint.
	Failing bool
	// AcceptedBy is the login of whoever accepted these releases and findings.
	AcceptedBy string
	// PageURL gives the address of an upgrade's diff page, or "" when it has
	// none. It is nil when the bot serves no pages.
	PageURL func(*report.Upgrade) string
}

// Comment returns the pull request's comment: the short form, which lists what
// concerns the repository and counts the rest. It fits GitHub's limit with
// MarkerRoom to spare. For a report with nothing in it, the comment says that
// the upgrade went away.
func Comment(r *report.Report, pr PullRequest) string {
	doc := layout{report: r, pr: &pr}.shortDocument()
	if len(r.Upgrades)+len(r.Problems)+len(r.Notices)+len(r.NotExamined) == 0 {
		doc.Banner = []string{"This pull request no longer upgrades a Pulumi provider."}
	}
	return doc.within(shortLimit(r))
}

// Markdown returns what the comment would say, with no links into a repository
// and no bot commands. With no repository to speak of, it is LongMarkdown.
func Markdown(r *report.Report) string {
	if !briefing.IsAboutRepository(r) {
		return LongMarkdown(r)
	}
	return layout{report: r}.shortDocument().within(shortLimit(r))
}

// LongMarkdown lists every finding and changed file, as far as they fit a comment.
func LongMarkdown(r *report.Report) string {
	return layout{report: r}.longDocument().within(maxBytes)
}

// untouchedBytes is the room for each provider in a comment that asks nothing of
// its reader. With the bot's marker, that is under 3 KB.
const untouchedBytes = 2800

func shortLimit(r *report.Report) int {
	if r.Impact != report.Untouched || len(r.Notices)+len(r.NotExamined) > 0 {
		return maxBytes
	}
	return min(untouchedBytes*max(len(r.Upgrades), 1), maxBytes)
}

// newDocument starts a document with its alert, its headline and the reasons under that.
func (l layout) newDocument(headline []prose.Text, reasons []briefing.Item) *document {
	doc := &document{Alert: l.alert()}
	doc.Quoted = doc.Alert != ""
	for _, line := range headline {
		doc.Banner = append(doc.Banner, line.Markdown())
	}
	if doc.Alert == "" && l.report.Verdict == report.NoProblemsFound && !briefing.NothingCompared(l.report) {
		doc.Banner[0] = "✅ " + doc.Banner[0]
	}
	if l.isAccepted() {
		doc.Banner[0] += " " + prose.Say("**Accepted** by {}, for these releases and findings.", prose.Code(l.pr.AcceptedBy)).Markdown()
	}
	for _, reason := range reasons {
		doc.Banner = append(doc.Banner, "- "+l.bullet(reason))
	}
	return doc
}

func (l layout) isAccepted() bool { return l.pr != nil && l.pr.AcceptedBy != "" }

// alert chooses GitHub's frame for the headline. Only a reason in the
// repository, or one that concerns every user, earns a warning.
func (l layout) alert() string {
	fails := l.report.EarnsAny(report.FailingVerdicts)
	impact := report.Unknown
	if briefing.IsAboutRepository(l.report) {
		impact = briefing.ShownImpact(l.report)
	}
	switch {
	case fails && !l.isAccepted():
		return "CAUTION"
	case impact == report.Untouched:
		return "NOTE"
	case impact == report.MayAffect || l.report.Verdict != report.NoProblemsFound:
		return "WARNING"
	}
	return ""
}

// footer starts with the counts of what the document does not list, if any.
func (l layout) footer(counts prose.Text) prose.Text {
	if l.pr == nil {
		return prose.Join(" · ", counts, preview(l.report))
	}
	var diff, checked, accept prose.Text
	if len(l.report.Upgrades) == 1 {
		diff = l.fullDiff(&l.report.Upgrades[0])
	}
	if head := l.pr.Head; head != "" {
		checked = prose.Say("Checked at {}", prose.Code(head[:min(len(head), 7)]))
	}
	if l.pr.InWorkflow {
		if l.pr.Failing {
			accept = prose.Say("Once you have inspected it, the action's `fail-on: none` lets it pass")
		}
		return prose.Join(" · ", counts, diff, checked, preview(l.report), accept)
	}
	if l.pr.Failing && !l.isAccepted() {
		accept = prose.Say("`/accept` lets it pass, if you have write access")
	}
	return prose.Join(" · ", counts, diff, checked, preview(l.report), prose.Say("`/recheck` runs this again"), accept)
}

// maxProjects is how many projects are named. A sample of more would mislead.
const maxProjects = 5

// preview is always asked for, because no wheel shows how a provider behaves.
func preview(r *report.Report) prose.Text {
	if len(r.Upgrades) == 0 {
		return nil
	}
	folders := briefing.Projects(r)
	if len(folders) == 0 {
		return prose.Say("Run `pulumi preview` before you deploy")
	}
	if len(folders) > maxProjects {
		return prose.Say("Run `pulumi preview` in the {} that `wheelwatch check --format json` lists", prose.Count(len(folders), "project"))
	}
	var names []prose.Text
	for _, folder := range folders {
		if folder == "." {
			names = append(names, prose.Say("the root folder"))
		} else {
			names = append(names, prose.Code(folder))
		}
	}
	return prose.Say("Run `pulumi preview` in {}", prose.List(names...))
}

func (l layout) blobURL() string {
	if l.pr == nil || l.pr.RepositoryURL == "" || l.pr.Head == "" {
		return ""
	}
	return strings.TrimSuffix(l.pr.RepositoryURL, "/") + "/blob/" + cmp.Or(l.pr.Merge, l.pr.Head)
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
	isKeptInRepository := u.NewFile != nil && u.NewFile.Folder != ""
	if u.Kind != report.Upgraded || len(u.Files) == 0 || isKeptInRepository {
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
	return prose.Say("`wheelwatch check --base REF --verbose` lists everything")
}
