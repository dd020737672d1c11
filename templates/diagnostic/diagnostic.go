// Package diagnostic writes a report as remarks on lines, in the forms that CI
// systems draw: GitHub's annotations, SARIF and GitLab's Code Quality.
//
// All three come from one list. It has an entry for each use, for each finding
// that concerns every user, and for each thing that was not checked. A report
// that fails under the default settings therefore always has an error in it.
package diagnostic

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// Diagnostic is one remark. Its words are plain text with nothing hidden in it.
type Diagnostic struct {
	rule           report.RuleID
	severity       severity
	title, message string
	at             span
	// subject stands in for a path where there is none and a format needs one.
	subject string
	// cause is the same for all uses of one finding.
	cause string
	// fingerprint is made from facts, and from no line number or wording.
	fingerprint string
	fix         *report.Fix
	// folder comes before each path of the repository.
	folder string
}

// span is a range as in report.Use. What is not known is zero.
type span struct {
	path                             string
	line, column, endLine, endColumn int
}

type severity int

// The severities, worst first. The first two fail a check by default.
const (
	critical severity = iota
	failure
	warning
	note
)

// These stand in for a rule, in remarks that are not about a finding.
const (
	notChecked report.RuleID = "not-checked"
	notice     report.RuleID = "notice"
)

// List returns a concluded report's diagnostics, worst first. Folder is put
// before the repository's paths, and may be empty.
func List(r *report.Report, folder string) []Diagnostic {
	list := &builder{folder: folder, counts: map[string]int{}, told: map[report.Problem]bool{}}
	list.addProblems(r.Problems, r.Notices, &report.Upgrade{})
	for i := range r.Upgrades {
		u := &r.Upgrades[i]
		list.addProblems(u.Problems, u.Notices, u)
		for j := range u.Findings {
			list.addFinding(u, &u.Findings[j])
		}
	}
	slices.SortStableFunc(list.all, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.severity, b.severity), cmp.Compare(a.at.path, b.at.path), a.at.line-b.at.line, a.at.column-b.at.column)
	})
	return list.all
}

type builder struct {
	folder string
	all    []Diagnostic
	// counts holds how many diagnostics have had each set of facts.
	counts map[string]int
	// told holds the notices so far, since each upgrade that governs a file tells of it.
	told map[report.Problem]bool
}

// add tells diagnostics with the same facts apart by their order in the file,
// which lines added above them do not change.
func (b *builder) add(d Diagnostic, facts ...string) {
	if d.folder = b.folder; d.at.path != "" {
		d.at.path = path.Join(b.folder, d.at.path)
	}
	d.cause = fmt.Sprintf("%q %q", d.rule, facts)
	key := fmt.Sprintf("%s %q", d.cause, d.at.path)
	b.counts[key]++
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", key, b.counts[key]))
	d.fingerprint = hex.EncodeToString(sum[:16])
	b.all = append(b.all, d)
}

func (b *builder) addProblems(problems, notices []report.Problem, u *report.Upgrade) {
	add := func(problem report.Problem, rule report.RuleID, level severity, title prose.Text) {
		at := span{path: problem.Path, line: problem.Line}
		if at.path == "" {
			at = declarationOf(u)
		}
		b.add(Diagnostic{
			rule: rule, severity: level, title: title.String(), message: prose.Quote(problem.Message).String(),
			at: at, subject: cmp.Or(u.Package, "."),
		}, u.Package)
	}
	title := prose.Say("Not checked")
	if u.Package != "" {
		title = prose.Say("Not checked: {}", briefing.Name(u))
	}
	for _, problem := range problems {
		add(problem, notChecked, failure, title)
	}
	for _, problem := range notices {
		if !b.told[problem] {
			b.told[problem] = true
			add(problem, notice, note, prose.Say("Notice from wheelwatch"))
		}
	}
}

func (b *builder) addFinding(u *report.Upgrade, f *report.Finding) {
	for _, use := range f.Uses {
		level, title, isShown := weigh(use)
		if !isShown {
			continue
		}
		item := briefing.Hit(u, f, use)
		lines := []string{item.What.String(), "Effect: " + item.Effect.String()}
		// A rule's general advice is for a line that certainly breaks.
		if item.Fix != nil && (use.IsHit() || !item.GeneralFix) {
			lines = append(lines, "Fix: "+item.Fix.String())
		}
		b.add(Diagnostic{
			rule: f.Rule, severity: level, title: prose.Say(title, briefing.Name(u)).String(), message: strings.Join(lines, "\n"),
			at: span{use.Path, use.Line, use.Column, use.EndLine, use.EndColumn}, fix: use.Fix,
		}, u.Package, string(f.ID))
	}

	// With no code to say otherwise, any finding above a note may matter.
	mayMatter := f.ConcernsEveryUser() || (!u.CodeSearched && f.Level != report.Note)
	level := warning
	if f.Level == report.Critical {
		level = critical
	} else if len(f.Uses) > 0 || !mayMatter {
		return
	}
	message := briefing.Sentence(f).String()
	if f.Fix != "" {
		message += "\nFix: " + prose.Quote(f.Fix).String()
	}
	b.add(Diagnostic{
		rule: f.Rule, severity: level, title: briefing.Name(u).String(), message: message,
		at: declarationOf(u), subject: cmp.Or(f.Origin.Path, u.Package),
	}, u.Package, string(f.ID))
}

// weigh also gives a title, in which {} stands for the upgrade.
func weigh(use report.Use) (level severity, title string, isShown bool) {
	switch {
	case use.IsHit():
		return failure, "{} breaks this line", true
	case use.Effect.Breaks() && use.Suppression == report.SuppressedInChange:
		return warning, "{} breaks this line, which this change silences", true
	case use.Suppression != "":
		return note, "", false
	case use.Effect == report.Deprecated:
		return note, "{} deprecates this", true
	case use.Effect == report.AlreadyBroken:
		return note, "This line was broken before {}", true
	default:
		return warning, "{} may affect this line", true
	}
}

// declarationOf gives the line that a proposal most likely edited, where its reviewer looks.
func declarationOf(u *report.Upgrade) span {
	if len(u.DeclaredIn) == 0 {
		return span{}
	}
	return span{path: u.DeclaredIn[0].Path, line: u.DeclaredIn[0].Line}
}

// position is for the formats in which each remark must have a path and a line.
func (d Diagnostic) position() (path string, line int) {
	return cmp.Or(d.at.path, d.subject), max(d.at.line, 1)
}

// text is for the formats that have no title.
func (d Diagnostic) text() string { return d.title + ": " + d.message }
