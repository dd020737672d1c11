package page

import (
	"errors"
	"fmt"
	"io"
	"net/url"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/hunks"
	"github.com/wheelwatch/wheelwatch/templates/internal/review"
)

// ErrNotFound means that a query names a piece that the page does not have.
var ErrNotFound = errors.New("no such part of the page")

// Write writes the served page of one upgrade, or the piece of it that the
// query names. Every link in it is a query on the same address.
func Write(w io.Writer, u *report.Upgrade, releases Releases, values url.Values) error {
	q := parseQuery(values)
	if q.file >= len(u.Files) {
		return ErrNotFound
	}
	v := newUpgradeView(u, "", q)
	v.Served, v.Concerns = true, concerns(&report.Report{Upgrades: []report.Upgrade{{Problems: u.Problems}}})
	if q.file >= 0 {
		err := v.load(q.file, releases, func(diff *hunks.Diff) []int {
			if q.line.line > 0 {
				return []int{diff.PartOf(q.line.side, q.line.line)}
			}
			return []int{min(q.part, diff.Parts()-1)}
		})
		if err != nil {
			return fmt.Errorf("read %q: %w", u.Files[q.file].Path, err)
		}
	}
	switch {
	case q.fragment == "":
		return parsed().Execute(w, &document{Title: review.Name(u).String(), Served: true, Upgrades: []*upgradeView{v}})
	case q.fragment == "file" && q.file >= 0:
		return parsed().ExecuteTemplate(w, "file", v.file(q.file))
	case q.fragment == "findings" || q.fragment == "additions" || q.fragment == "files":
		return parsed().ExecuteTemplate(w, q.fragment, v)
	}
	return ErrNotFound
}
