package page

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/hunks"
)

const (
	// A file holds at most these lines of changes, and about these bytes of
	// them, so that a browser can still open it.
	standaloneRows  = 120_000
	standaloneBytes = 64 << 20
	// minRowsPerFile is how far one file may always go, while there is room.
	minRowsPerFile = 2000
	// Each finding is sure of some rows around its line: as many as half the room allows.
	minRowsPerFinding, maxRowsPerFinding = 4, 60
)

// WriteReport writes one self-contained HTML file. It calls open once for each
// upgrade that has changed files, and closes what it gets.
func WriteReport(w io.Writer, r *report.Report, open func(*report.Upgrade) (Releases, error)) error {
	doc := &document{Title: briefing.Title(r).String()}
	for i := range r.Upgrades {
		v := newUpgradeView(New(&r.Upgrades[i]), query{file: -1, cause: -1})
		if len(r.Upgrades) > 1 {
			v.ID = "u" + strconv.Itoa(i)
		}
		if err := v.loadAll(open, len(r.Upgrades)); err != nil {
			return fmt.Errorf("show the changes of %s: %w", r.Upgrades[i].Package, err)
		}
		doc.Upgrades = append(doc.Upgrades, v)
	}
	if len(r.Upgrades) == 1 && len(r.Problems) == 0 && !briefing.IsAboutRepository(r) {
		doc.Upgrades[0].Concerns = concerns(r)
	} else {
		doc.Summary = &summary{
			Verdict: r.Verdict, Impact: briefing.ShownImpact(r), Headline: briefing.Headline(r), Overview: briefing.Overview(r), Concerns: concerns(r),
		}
	}
	buffered := bufio.NewWriter(w)
	if err := parsed().Execute(buffered, doc); err != nil {
		return err
	}
	return buffered.Flush()
}

// concern is a section about the repository, or about what went unchecked.
type concern struct {
	briefing.Section
	More *more
}

func concerns(r *report.Report) []concern {
	var all []concern
	for _, section := range briefing.Concerns(r) {
		if section.Topic == briefing.Critical {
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

	listed := v.Findings[:min(len(v.Findings), fileEntries)]
	findingsIn := map[int][]int{} // indexes of findings, by index of file
	for i := range listed {
		if index, ok := v.fileIndex[listed[i].Origin.Path]; ok {
			findingsIn[index] = append(findingsIn[index], i)
		}
	}
	rows, bytes := standaloneRows/upgrades, standaloneBytes/upgrades
	perFinding := min(max(rows/2/max(len(listed), 1), minRowsPerFinding), maxRowsPerFinding)
	for _, findings := range findingsIn {
		rows -= perFinding * len(findings) // set aside until their file's turn
	}
	for _, index := range v.byImportance(findingsIn) {
		findings := findingsIn[index]
		if bytes <= 0 || (rows <= 0 && len(findings) == 0) {
			v.bodies[index] = &fileBody{Note: "Left out to keep this page small. --format patch has every change."}
			continue
		}
		rows += perFinding * len(findings)
		drawn, err := v.load(index, releases, func(diff *hunks.Diff) selection {
			var causes []hunks.Line
			for _, finding := range findings {
				cause := diff.Cause(v.clues[finding])
				v.causes[finding], causes = anchor(cause), append(causes, cause)
			}
			return selection{parts: partsWithin(diff, causes, perFinding, rows), lines: causes}
		})
		rows -= drawn
		if err != nil {
			return err
		}
		for _, p := range v.bodies[index].Pieces {
			bytes -= len(p.Table)
		}
	}
	return nil
}

func (v *upgradeView) byImportance(findingsIn map[int][]int) []int {
	var explained, others []int
	for _, group := range v.fileGroups {
		group.Indexes = slices.Clone(group.Indexes)
		slices.SortStableFunc(group.Indexes, func(a, b int) int {
			return cmp.Compare(v.Files[a].Added+v.Files[a].Removed, v.Files[b].Added+v.Files[b].Removed)
		})
		for _, index := range group.Indexes {
			if len(findingsIn[index]) > 0 {
				explained = append(explained, index)
			} else {
				others = append(others, index)
			}
		}
	}
	return append(explained, others...)
}

// partsWithin picks the rows around each finding, and then the file's start for
// as long as it leaves most of the room to other files.
func partsWithin(diff *hunks.Diff, causes []hunks.Line, perFinding, room int) []int {
	if diff.Parts() == 0 {
		return nil
	}
	room = min(room, max(room/3, minRowsPerFile))
	total := 0
	for part := range diff.Parts() {
		total += diff.Rows(part)
	}
	if total > room {
		diff.Isolate(causes, perFinding)
	}
	taken, used := map[int]bool{}, 0
	take := func(part int) {
		if !taken[part] {
			taken[part], used = true, used+diff.Rows(part)
		}
	}
	for _, cause := range causes {
		take(diff.PartOf(cause.Side, cause.Number))
	}
	for part := 0; part < diff.Parts() && used < room; part++ {
		take(part)
	}
	return slices.Sorted(maps.Keys(taken))
}
