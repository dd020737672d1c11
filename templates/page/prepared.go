package page

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/hunks"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// Page is one upgrade, with everything worked out that takes a pass over its
// findings, additions or files. A view then costs only what it shows. A Page
// never changes, so it is safe for concurrent use.
type Page struct {
	// Upgrade's findings have no Change, which is most of a comparison's memory.
	*report.Upgrade
	// Label and Reason are the banner's words, and Reasons its list.
	Label   string
	Reason  prose.Text
	Reasons []reason
	// Total adds up the lines of all the files.
	Total report.File

	levelCounts map[report.Level]int
	// clues has an entry for each finding.
	clues      []hunks.Clue
	additions  briefing.Section
	fileGroups []briefing.FileGroup
	// fileIndex finds a file by either of its paths.
	fileIndex map[string]int
	// searched holds the text that a filter looks at, for each entry of a list.
	searched struct{ findings, additions, files []string }
}

// reason is one rule's share of the banner.
type reason struct {
	rules.Rule
	Count int
}

func (r reason) Text() prose.Text { return prose.Quote(r.Explanation) }

// New prepares an upgrade's page.
func New(upgrade *report.Upgrade) *Page {
	u := *upgrade
	p := &Page{
		Upgrade: &u, Label: briefing.Label(&u), Reason: briefing.Reason(&u), Total: briefing.Total(u.Files),
		additions: briefing.AdditionsOf(&u), fileGroups: briefing.GroupFiles(u.Files),
		levelCounts: map[report.Level]int{}, fileIndex: map[string]int{},
	}
	u.Findings = slices.Clone(u.Findings)
	for i := range u.Findings {
		f := &u.Findings[i]
		p.count(f)
		p.clues = append(p.clues, clueOf(f))
		words := []string{string(f.Level), f.Symbol, f.Message, f.Fix, f.Group, string(f.Rule), f.Origin.Path}
		p.searched.findings = append(p.searched.findings, hunks.Fold(strings.Join(words, " ")))
		f.Change = nil
	}
	for _, item := range p.additions.Items {
		p.searched.additions = append(p.searched.additions, hunks.Fold(item.What.String()))
	}
	for i, file := range u.Files {
		p.searched.files = append(p.searched.files, hunks.Fold(briefing.FileName(file)))
		if _, taken := p.fileIndex[file.OldPath]; file.OldPath != "" && !taken {
			p.fileIndex[file.OldPath] = i
		}
		p.fileIndex[file.Path] = i
	}
	return p
}

// count adds a finding to its level and, if it earns the banner, to its rule's reason.
func (p *Page) count(f *report.Finding) {
	p.levelCounts[f.Level]++
	if f.Level == report.Note {
		return
	}
	at := slices.IndexFunc(p.Reasons, func(r reason) bool { return r.ID == f.Rule })
	if at < 0 {
		rule, _ := rules.Lookup(f.Rule) // an unknown rule only lacks its explanation
		rule.ID, rule.Level = f.Rule, f.Level
		at, p.Reasons = len(p.Reasons), append(p.Reasons, reason{Rule: rule})
	}
	p.Reasons[at].Count++
}

// Size estimates the bytes of memory that the page holds.
func (p *Page) Size() int64 {
	// Each text is held as it is and as it is searched, beside an entry's own fields.
	const bytesPerEntry = 400
	var size int64
	for _, texts := range [][]string{p.searched.findings, p.searched.additions, p.searched.files} {
		for _, text := range texts {
			size += int64(2*len(text) + bytesPerEntry)
		}
	}
	for i := range p.Findings {
		for _, symbol := range p.Findings[i].Also {
			size += int64(2 * len(symbol))
		}
	}
	return size
}
