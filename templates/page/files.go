package page

import (
	"fmt"
	"html/template"
	"slices"
	"strconv"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/hunks"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

type groupView struct {
	ID       string
	Category report.Category
	Title    prose.Text
	Open     bool
	stretch[fileView]
}

type fileView struct {
	report.File
	ID, Name string
	Index    int
	Open     bool
	// Body is nil until a served page is asked for it.
	Body *fileBody
}

// fileBody is a file's changes, or as many of them as are on the page.
type fileBody struct {
	Pieces []piece
	// Note stands in for changes that cannot be shown.
	Note string
	// Line is the line that was asked for, and Missing says why it is not shown.
	Line    anchor
	Missing string
	// IsCause says that the file as a whole is the cause that was asked for.
	IsCause bool
}

// piece is either a table or the gap between two.
type piece struct {
	Table template.HTML
	Gap   *more
	// AllURL asks for as much of the gap as one reply may hold.
	AllURL string
	// Earlier says that the gap lies before what is shown.
	Earlier bool
}

func (v *upgradeView) fileID(index int) string { return v.ID + "f" + strconv.Itoa(index) }

type filesView struct {
	Groups []groupView
	Passed string
}

// FileList is the files that pass the filter, by category. Only code starts unfolded.
func (v *upgradeView) FileList() filesView {
	matches := matching(v.searched.files, v.query.path)
	passes := make([]bool, len(v.Files))
	for _, i := range matches {
		passes[i] = true
	}
	files := filesView{Passed: passed(len(matches), isFilter(v.query.path))}
	for _, group := range v.fileGroups {
		indexes := slices.DeleteFunc(slices.Clone(group.Indexes), func(i int) bool { return !passes[i] })
		if len(indexes) == 0 {
			continue
		}
		list := string(group.Category)
		view := groupView{
			ID: v.ID + list, Category: group.Category, Title: group.Title,
			stretch: stretchOf(v, list, indexes, servedEntries, v.file),
		}
		asked := slices.Contains(indexes, v.query.file)
		if asked && !slices.ContainsFunc(view.Entries, func(f fileView) bool { return f.Open }) {
			view.Entries = slices.Insert(view.Entries, 0, v.file(v.query.file))
		}
		view.Open = group.Category == report.Code || asked || v.query.list == list || v.query.path != ""
		files.Groups = append(files.Groups, view)
	}
	return files
}

func (v *upgradeView) file(index int) fileView {
	file := v.Files[index]
	return fileView{
		File: file, ID: v.fileID(index), Name: prose.Visible(briefing.FileName(file)), Index: index,
		Open: index == v.query.file, Body: v.bodies[index],
	}
}

// selection is what to draw of a file.
type selection struct {
	// parts are in order.
	parts []int
	// lines are drawn even if no hunk holds them.
	lines []hunks.Line
}

// load draws what choose picks of a file, and a gap for each run of the other
// parts. choose is not called for a file that has no lines.
func (v *upgradeView) load(index int, releases Releases, choose func(*hunks.Diff) selection) (rows int, err error) {
	oldText, newText, err := releases.Contents(v.Files[index])
	if err != nil {
		return 0, err
	}
	diff := hunks.Compare(v.Files[index].Path, oldText, newText)
	body := &fileBody{}
	v.bodies[index] = body
	switch {
	case diff.Binary:
		body.Note = prose.Say("A binary file: {} before, {} now.", prose.Count(len(oldText), "byte"), prose.Count(len(newText), "byte")).String()
		return 0, nil
	case len(oldText)+len(newText) == 0:
		body.Note = "The file is empty."
		return 0, nil
	case diff.Parts() == 0:
		body.Note = "No line differs."
	}
	chosen := choose(diff)
	unchanged, rows := diff.Unchanged(v.fileID(index), chosen.lines)
	if rows > 0 {
		body.Pieces = append(body.Pieces, piece{Table: unchanged})
	}
	undrawn := 0 // the first part that is neither drawn nor in a gap
	for i, table := range diff.HTML(v.fileID(index), chosen.parts) {
		part := chosen.parts[i]
		if part > undrawn {
			body.Pieces = append(body.Pieces, v.gap(index, diff, undrawn, part, true))
		}
		body.Pieces = append(body.Pieces, piece{Table: table})
		undrawn, rows = part+1, rows+diff.Rows(part)
	}
	if undrawn < diff.Parts() {
		body.Pieces = append(body.Pieces, v.gap(index, diff, undrawn, diff.Parts(), false))
	}
	return rows, nil
}

// gap counts the lines of the parts from..to. On a served page it links to those
// that border on what is shown.
func (v *upgradeView) gap(index int, diff *hunks.Diff, from, to int, isEarlier bool) piece {
	gap := piece{Gap: &more{}, Earlier: isEarlier}
	for part := from; part < to; part++ {
		gap.Gap.Count += diff.Rows(part)
	}
	if !v.Served {
		return gap
	}
	link := func(parts int) string {
		first := from
		if isEarlier {
			first = to - parts
		}
		return fmt.Sprintf("?file=%d&part=%d&parts=%d#%s", index, first, parts, v.fileID(index))
	}
	if gap.Gap.URL = link(1); to-from > 1 {
		gap.AllURL = link(min(to-from, maxParts))
	}
	return gap
}
