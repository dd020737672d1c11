package briefing

import (
	"path"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// This file words what was read in the release notes.

// noted is a release note with the upgrade that it belongs to.
type noted struct {
	report.ReleaseNote
	upgrade *report.Upgrade
}

func releaseNotes(r *report.Report) []noted {
	var all []noted
	for i := range r.Upgrades {
		if u := &r.Upgrades[i]; u.ReleaseNotes != nil {
			for _, note := range u.ReleaseNotes.Notes {
				all = append(all, noted{note, u})
			}
		}
	}
	return all
}

var noteLabels = map[report.NoteKind]string{
	report.BreakingNote: "Breaking in", report.GeneralNote: "Noted in", report.DeprecationNote: "Deprecated in",
}

// sentence says whose words these are, and then quotes them.
func (n noted) sentence() prose.Text {
	source := prose.Link(prose.Code(path.Base(n.Source)+" "+n.Version), n.URL)
	return prose.Say(noteLabels[n.Kind]+" {}: {}", source, prose.Quote(n.Text))
}

func (n noted) entry() Entry {
	uses := make([]report.Use, len(n.Lines))
	for i, line := range n.Lines {
		uses[i] = report.Use{Path: line.Path, Line: line.Line, Effect: report.Possible, What: n.Symbol}
	}
	return Entry{What: n.sentence(), Outcomes: []Outcome{{Uses: uses}}}
}

func (n noted) gravity() gravity {
	if n.Kind == report.BreakingNote {
		return mayFailOrLeak
	}
	return mayMislead
}

// notesSection is the long form's list. It has each note once, at its first line.
func notesSection(r *report.Report) Section {
	var items []Item
	for _, n := range releaseNotes(r) {
		item := Item{What: prose.Join(": ", resourceName(r, n.upgrade, n.Symbol), n.sentence())}
		if len(n.Lines) > 0 {
			item.Position = Position{Path: n.Lines[0].Path, Line: n.Lines[0].Line}
		}
		if others := len(n.Lines) - 1; others > 0 {
			item.What = prose.Say("{} (and {})", item.What, prose.Count(others, "more line"))
		}
		items = append(items, item)
	}
	return Section{Possible, prose.Say("{} on what you use", prose.Count(len(items), "release note")), items}
}

// aboutNotesSection has the upgrade guides, and one line for the notes that could not be read.
func aboutNotesSection(r *report.Report) Section {
	var items []Item
	var unread []prose.Text
	var reason prose.Text
	for i := range r.Upgrades {
		u := &r.Upgrades[i]
		if u.ReleaseNotes == nil {
			continue
		}
		for _, guide := range u.ReleaseNotes.Guides {
			// The notes chose the address, so the reader sees where it leads.
			link := prose.Say("Upgrade guide: {}", prose.Link(prose.Code(guide), guide))
			items = append(items, Item{What: prose.Join(": ", ownerOf(r, u), link)})
		}
		if u.ReleaseNotes.Unread != "" {
			if unread = append(unread, prose.Code(u.Package)); reason == nil {
				reason = prose.Quote(u.ReleaseNotes.Unread)
			}
		}
	}
	if len(unread) > 0 {
		const named = 3
		line := prose.Say("Not all release notes of {} could be read: {}. The verdict does not depend on them.", firstFew(unread, named), reason)
		items = append([]Item{{What: line}}, items...)
	}
	return Section{Notices, prose.Say("Release notes"), items}
}
