package page

import (
	"html/template"
	"slices"
	"strconv"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/hunks"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
	"github.com/wheelwatch/wheelwatch/templates/internal/review"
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
}

// piece is either a table or the gap between two.
type piece struct {
	Table template.HTML
	Gap   *more
	// Earlier says that the gap lies before what is shown.
	Earlier bool
}

func (v *upgradeView) fileID(index int) string { return v.ID + "f" + strconv.Itoa(index) }

// Total adds up the lines of all the files.
func (v *upgradeView) Total() report.File { return review.Total(v.Files) }

// Groups is the files that pass the filter, by category. Only code starts unfolded.
func (v *upgradeView) Groups() []groupView {
	matches := matcher(v.query.path)
	var groups []groupView
	for _, group := range review.GroupFiles(v.Files) {
		passed := slices.DeleteFunc(group.Indexes, func(i int) bool { return !matches(review.FileName(v.Files[i])) })
		if len(passed) == 0 {
			continue
		}
		list := string(group.Category)
		view := groupView{
			ID: v.ID + list, Category: group.Category, Title: group.Title,
			stretch: stretchOf(v, list, passed, servedEntries, v.file),
		}
		asked := slices.Contains(passed, v.query.file)
		if asked && !slices.ContainsFunc(view.Entries, func(f fileView) bool { return f.Open }) {
			view.Entries = slices.Insert(view.Entries, 0, v.file(v.query.file))
		}
		view.Open = group.Category == report.Code || asked || v.query.list == list || v.query.path != ""
		groups = append(groups, view)
	}
	return groups
}

func (v *upgradeView) file(index int) fileView {
	file := v.Files[index]
	return fileView{
		File: file, ID: v.fileID(index), Name: prose.Visible(review.FileName(file)), Index: index,
		Open: index == v.query.file, Body: v.bodies[index],
	}
}

// load draws the parts of a file that choose picks, in order, and a gap for each run of the others.
func (v *upgradeView) load(index int, releases Releases, choose func(*hunks.Diff) []int) error {
	before, after, err := releases.Contents(v.Files[index])
	if err != nil {
		return err
	}
	diff := hunks.Compare(v.Files[index].Path, before, after)
	body := &fileBody{}
	v.bodies[index] = body
	switch {
	case diff.Binary:
		body.Note = prose.Say("A binary file: {} before, {} now.", prose.Count(len(before), "byte"), prose.Count(len(after), "byte")).String()
		return nil
	case len(before)+len(after) == 0:
		body.Note = "The file is empty."
		return nil
	case diff.Parts() == 0:
		body.Note = "No line differs."
		return nil
	}
	chosen := choose(diff)
	next := 0
	for i, table := range diff.HTML(v.fileID(index), chosen) {
		if chosen[i] > next {
			body.Pieces = append(body.Pieces, piece{Gap: v.gap(index, diff, next, chosen[i], chosen[i]-1), Earlier: true})
		}
		body.Pieces, next = append(body.Pieces, piece{Table: table}), chosen[i]+1
	}
	if next < diff.Parts() {
		body.Pieces = append(body.Pieces, piece{Gap: v.gap(index, diff, next, diff.Parts(), next)})
	}
	return nil
}

// gap counts the lines of some parts and, on a served page, links to the nearest.
func (v *upgradeView) gap(index int, diff *hunks.Diff, from, to, nearest int) *more {
	gap := &more{}
	for part := from; part < to; part++ {
		gap.Count += diff.Rows(part)
	}
	if v.Served {
		gap.URL = "?file=" + strconv.Itoa(index) + "&part=" + strconv.Itoa(nearest) + "#" + v.fileID(index)
	}
	return gap
}
