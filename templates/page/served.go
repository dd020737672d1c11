package page

import (
	"errors"
	"fmt"
	"io"
	"net/url"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/hunks"
)

// ErrNotFound means that a query names a piece that the page does not have.
var ErrNotFound = errors.New("no such part of the page")

// NeedsReleases reports whether Write will read a file to answer a query.
func (p *Page) NeedsReleases(values url.Values) bool {
	file := parseQuery(values).file
	return file >= 0 && file < len(p.Files)
}

// Write writes the served page, or the piece of it that the query names. Every
// link in it is a query on the same address. releases may be nil unless the
// query NeedsReleases.
func (p *Page) Write(w io.Writer, releases Releases, values url.Values) error {
	q := parseQuery(values)
	if q.file >= len(p.Files) || q.cause >= len(p.Findings) {
		return ErrNotFound
	}
	v := newUpgradeView(p, q)
	v.Served, v.Concerns = true, concerns(&report.Report{Upgrades: []report.Upgrade{{Problems: p.Problems}}})
	if q.file >= 0 {
		if err := v.loadAsked(releases); err != nil {
			return fmt.Errorf("read %q: %w", p.Files[q.file].Path, err)
		}
	}
	switch {
	case q.fragment == "":
		return parsed().Execute(w, &document{Title: briefing.Name(p.Upgrade).String(), Served: true, Upgrades: []*upgradeView{v}})
	case q.fragment == "file" && q.file >= 0:
		return parsed().ExecuteTemplate(w, "file", v.file(q.file))
	case q.fragment == "findings" || q.fragment == "additions" || q.fragment == "files":
		return parsed().ExecuteTemplate(w, q.fragment, v)
	}
	return ErrNotFound
}

// loadAsked draws the stretch of a file that the query asks for.
func (v *upgradeView) loadAsked(releases Releases) error {
	q := v.query
	line, lineExists := hunks.Line(q.line), false
	_, err := v.load(q.file, releases, func(diff *hunks.Diff) selection {
		if q.cause >= 0 {
			line = diff.Cause(v.clues[q.cause])
			diff.Marked = line
		}
		var chosen selection
		first := min(q.part, max(diff.Parts()-1, 0))
		if lineExists = line.Number > 0 && line.Number <= diff.LineCount(line.Side); lineExists {
			first, chosen.lines = diff.PartOf(line.Side, line.Number), []hunks.Line{line}
		}
		for part := first; part < min(first+q.parts, diff.Parts()); part++ {
			chosen.parts = append(chosen.parts, part)
		}
		return chosen
	})
	if err != nil {
		return err
	}
	body := v.bodies[q.file]
	body.IsCause = q.cause >= 0 && !lineExists
	if lineExists {
		body.Line = anchor(line)
	} else if line.Number > 0 {
		body.Missing = fmt.Sprintf("The %s file has no line %d.", [...]string{hunks.Old: "old", hunks.New: "new"}[line.Side], line.Number)
	}
	return nil
}
