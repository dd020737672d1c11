package page

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/hunks"
	"github.com/wheelwatch/wheelwatch/templates/internal/review"
)

const (
	// A file holds at most these lines of changes, and about these bytes of
	// them, so that a browser can still open it.
	standaloneRows  = 120_000
	standaloneBytes = 64 << 20
	// minRowsPerFile is how far one file may always go, while there is room.
	minRowsPerFile = 2000
)

// WriteReport writes one self-contained HTML file. It calls open once for each
// upgrade that has changed files, and closes what it gets.
func WriteReport(w io.Writer, r *report.Report, open func(*report.Upgrade) (Releases, error)) error {
	doc := &document{Title: review.Title(r).String()}
	for i := range r.Upgrades {
		v := newUpgradeView(&r.Upgrades[i], "", query{file: -1})
		if len(r.Upgrades) > 1 {
			v.ID = "u" + strconv.Itoa(i)
		}
		if err := v.loadAll(open, len(r.Upgrades)); err != nil {
			return fmt.Errorf("show the changes of %s: %w", r.Upgrades[i].Package, err)
		}
		doc.Upgrades = append(doc.Upgrades, v)
	}
	if len(r.Upgrades) == 1 && len(r.Problems) == 0 {
		doc.Upgrades[0].Concerns = concerns(r)
	} else {
		doc.Summary = &summary{Verdict: r.Verdict, Headline: review.Headline(r), Overview: review.Overview(r), Concerns: concerns(r)}
	}
	buffered := bufio.NewWriter(w)
	if err := parsed().Execute(buffered, doc); err != nil {
		return err
	}
	return buffered.Flush()
}

// concern is a section about the repository, or about what went unchecked.
type concern struct {
	review.Section
	More *more
}

func concerns(r *report.Report) []concern {
	var all []concern
	for _, section := range review.Concerns(r) {
		if section.Topic == review.Critical {
			continue // they lead the findings
		}
		c := concern{Section: section}
		if rest := len(section.Items) - fileEntries; rest > 0 {
			c.Items, c.More = c.Items[:fileEntries], &more{Count: rest}
		}
		all = append(all, c)
	}
	return all
}

// loadAll draws as many changes as the upgrade's share of the file has room for:
// first those behind findings, then code, then what a reviewer may skip.
func (v *upgradeView) loadAll(open func(*report.Upgrade) (Releases, error), upgrades int) error {
	if len(v.Files) == 0 {
		return nil
	}
	releases, err := open(v.Upgrade)
	if err != nil {
		return err
	}
	defer releases.Close()

	origins := map[int][]anchor{}
	for i := range v.Findings {
		if index, ok := v.fileIndex[v.Findings[i].Origin.Path]; ok {
			origins[index] = append(origins[index], anchorOf(v.Findings[i].Origin))
		}
	}
	rows, bytes := standaloneRows/upgrades, standaloneBytes/upgrades
	for _, index := range v.byImportance(origins) {
		if rows <= 0 || bytes <= 0 {
			v.bodies[index] = &fileBody{Note: "Left out to keep this page small. --format patch has every change."}
			continue
		}
		err := v.load(index, releases, func(diff *hunks.Diff) []int {
			parts := partsWithin(diff, origins[index], rows)
			for _, part := range parts {
				rows -= diff.Rows(part)
			}
			return parts
		})
		if err != nil {
			return err
		}
		for _, p := range v.bodies[index].Pieces {
			bytes -= len(p.Table)
		}
	}
	return nil
}

func (v *upgradeView) byImportance(origins map[int][]anchor) []int {
	var explained, others []int
	for _, group := range review.GroupFiles(v.Files) {
		slices.SortStableFunc(group.Indexes, func(a, b int) int {
			return cmp.Compare(v.Files[a].Added+v.Files[a].Removed, v.Files[b].Added+v.Files[b].Removed)
		})
		for _, index := range group.Indexes {
			if len(origins[index]) > 0 {
				explained = append(explained, index)
			} else {
				others = append(others, index)
			}
		}
	}
	return append(explained, others...)
}

// partsWithin picks the parts that findings point into, and then the file's
// start for as long as it leaves most of the room to other files.
func partsWithin(diff *hunks.Diff, origins []anchor, room int) []int {
	var parts []int
	used := 0
	take := func(part, limit int) {
		if used < limit && !slices.Contains(parts, part) {
			parts, used = append(parts, part), used+diff.Rows(part)
		}
	}
	for _, origin := range origins {
		take(diff.PartOf(origin.side, origin.line), room)
	}
	for part := range diff.Parts() {
		take(part, min(room, max(room/3, minRowsPerFile)))
	}
	slices.Sort(parts)
	return parts
}
