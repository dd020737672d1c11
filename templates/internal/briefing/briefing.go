// Package briefing decides what a reader is told about a report, and in which
// order. The comment, the terminal and the page only differ in how they draw it.
//
// There are two forms. A [Brief] answers "what does this do to my repository?"
// and is what a comment shows. A [Long] is the long form, with every finding
// and every changed file.
package briefing

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// Long is the long form of a report, in reading order.
type Long struct {
	Headline []prose.Text
	// Reasons stand right under the headline, and in no section.
	Reasons []Item
	// Concerns are about the repository and the check, and what must be seen at once.
	Concerns []Section
	Overview []Row
	Details  []Detail
}

// Section is a titled list.
type Section struct {
	Topic Topic
	Title prose.Text
	Items []Item
}

// StartsGroup reports whether item i is the first of a group.
func (s Section) StartsGroup(i int) bool {
	return s.Items[i].Group != nil && (i == 0 || !slices.Equal(s.Items[i].Group, s.Items[i-1].Group))
}

// Topic is what a section lists.
type Topic uint8

// The topics, in reading order.
const (
	Hits Topic = iota
	Critical
	NotChecked
	NewlySuppressed
	Notices
	NotExamined
	Possible
	AlreadyBroken
	Deprecated
	News
	Suppressed
	Breaking
	Warnings
	Notes
	Additions
	CodeFiles
	DocsFiles
	CosmeticFiles
)

// Item is one entry of a section. Only What is always set.
type Item struct {
	// Group heads a run of items that belong together.
	Group prose.Text
	// Label says what kind of item it is, when no section does.
	Label    prose.Text
	Position Position
	What     prose.Text
	Effect   prose.Text
	Fix      prose.Text
	// GeneralFix says that Fix is the rule's advice, and so the same for all its findings.
	GeneralFix bool
	Rule       report.RuleID
}

// Position is a point in the repository. Line and Column count from 1, and are 0 when unknown.
type Position struct {
	Path         string
	Line, Column int
}

// maxLinkedPath keeps a path that is not meant seriously from filling a comment with its address.
const maxLinkedPath = 400

// Text writes the position as path:line, linked to the file under blobURL if there is one.
func (p Position) Text(blobURL string) prose.Text { return p.linked(p.Path, blobURL) }

// ShortText is like Text, but a link shows only the file and its folder.
func (p Position) ShortText(blobURL string) prose.Text {
	if folders := strings.Split(p.Path, "/"); blobURL != "" && len(folders) > 2 {
		return p.linked(strings.Join(folders[len(folders)-2:], "/"), blobURL)
	}
	return p.Text(blobURL)
}

func (p Position) linked(label, blobURL string) prose.Text {
	fragment := ""
	if p.Line > 0 {
		label += ":" + strconv.Itoa(p.Line)
		fragment = "#L" + strconv.Itoa(p.Line)
	}
	segments := strings.Split(p.Path, "/")
	if blobURL == "" || len(p.Path) > maxLinkedPath || slices.Contains(segments, "..") {
		return prose.Code(label)
	}
	for i, segment := range segments {
		segments[i] = url.PathEscape(segment)
	}
	return prose.Link(prose.Code(label), blobURL+"/"+strings.Join(segments, "/")+fragment)
}

// Row is an upgrade's line in the overview.
type Row struct {
	Upgrade  *report.Upgrade
	Versions prose.Text
	// Only Verdict is always set.
	Verdict, Reason, Remarks prose.Text
}

// Result is all that the row says, on one line.
func (r Row) Result() prose.Text { return prose.Join(" ", r.Verdict, r.Reason, r.Remarks) }

// Overview has a row for each upgrade, unless there is only one.
func Overview(r *report.Report) []Row {
	if len(r.Upgrades) < 2 {
		return nil
	}
	rows := make([]Row, len(r.Upgrades))
	for i := range r.Upgrades {
		rows[i] = briefRow(&r.Upgrades[i])
	}
	return rows
}

// Detail is what the two releases of an upgrade differ in.
type Detail struct {
	Upgrade *report.Upgrade
	// Counts sums up the sections.
	Counts   prose.Text
	Sections []Section
	// FilesTitle heads Files, which has a section for each category.
	FilesTitle prose.Text
	Files      []Section
}

// maxReasons keeps the verdict within the first five lines of a comment.
const maxReasons = 3

// LongOf arranges a concluded report.
func LongOf(r *report.Report) Long {
	long := Long{Headline: headlineLines(r), Concerns: Concerns(r), Overview: Overview(r)}
	for i := range r.Upgrades {
		if detail := detailOf(&r.Upgrades[i]); len(detail.Sections)+len(detail.Files) > 0 {
			long.Details = append(long.Details, detail)
		}
	}
	long.Concerns = hoistFailures(r, &long.Reasons, long.Concerns)
	if len(r.Upgrades) == 1 && len(long.Details) == 1 && !r.Earns(report.BreaksYourCode) && r.Impact != report.Untouched {
		sections := long.Details[0].Sections
		// A sample of many breaking changes would mislead, so it is all of them or none.
		if len(long.Reasons)+r.Upgrades[0].Count(report.Breaking) <= maxReasons {
			sections = hoist(&long.Reasons, sections, Breaking, "breaking change", "Breaking")
		}
		long.Details[0].Sections = hoist(&long.Reasons, sections, Warnings, "warning", "Warning")
	}
	return long
}

// hoistFailures moves up the reasons for which a check fails without any hit.
func hoistFailures(r *report.Report, reasons *[]Item, sections []Section) []Section {
	label := "Not checked"
	if r.Verdict == report.NotChecked {
		label = "Cause" // the headline has just said "not checked"
	}
	sections = hoist(reasons, sections, Critical, "critical finding", "Critical")
	return hoist(reasons, sections, NotChecked, "problem", label)
}

// hoist moves a section's first items up among the reasons, while there is room.
func hoist(reasons *[]Item, sections []Section, topic Topic, noun, label string) []Section {
	i := slices.IndexFunc(sections, func(s Section) bool { return s.Topic == topic })
	if i < 0 || len(*reasons) == maxReasons {
		return sections
	}
	section := &sections[i]
	moved := min(maxReasons-len(*reasons), len(section.Items))
	for _, item := range section.Items[:moved] {
		item.Label = prose.Say("**" + label + ":**")
		*reasons = append(*reasons, item)
	}
	section.Items = section.Items[moved:]
	section.Title = prose.Count(len(section.Items), "more "+noun)
	return withoutEmpty(sections)
}

func withoutEmpty(sections []Section) []Section {
	return slices.DeleteFunc(sections, func(s Section) bool { return len(s.Items) == 0 })
}
