package templates

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// document is what comment.md.tmpl draws.
type document struct {
	Alert   string
	Quoted  bool
	Banner  []string
	Blocks  []*block
	LeftOut prose.Text
	Footer  prose.Text

	whereElse prose.Text
}

// block is folded if it has a summary.
type block struct {
	Summary, Intro prose.Text
	Lists          []*list
}

// list is a table if it has columns. Rows are only written once there is room
// for them, so the work is bounded by the limit and not by the report.
type list struct {
	Title   prose.Text
	Columns []string
	Rows    []string

	rank  rank
	total int
	// most is how many rows are worth showing even where there is room. 0 means all.
	most      int
	row       func(int) string
	whereElse prose.Text
}

// rank is how much a list matters, most first.
type rank int

const (
	inView rank = iota
	mustSee
	otherUses
	seriousFindings
	notes
	additions
	codeFiles
	skippableFiles
)

// Cut says how much of the list is missing, and where to see it.
func (l *list) Cut() prose.Text {
	missing := l.total - len(l.Rows)
	if missing <= 0 {
		return nil
	}
	return prose.Say("… {} more left out for size; {}.", prose.Number(missing), l.whereElse)
}

// within writes the document in at most limit bytes. It drops whole rows and
// whole blocks, never parts of them, so the Markdown stays well formed.
func (d *document) within(limit int) string {
	all := d.Blocks
	d.Blocks, d.LeftOut = nil, d.leftOut(len(all))
	room := limit - len(fill("comment.md.tmpl", d))

	// Hundreds of upgrades must not spend all the room on the titles of their folds.
	roomForRows := room / 2
	var lists []*list
	for _, b := range all {
		size := b.frameSize()
		if room-size < roomForRows {
			break
		}
		room -= size
		d.Blocks, lists = append(d.Blocks, b), append(lists, b.Lists...)
	}
	d.LeftOut = d.leftOut(len(all) - len(d.Blocks))

	for current := range skippableFiles + 1 {
		peers := slices.DeleteFunc(slices.Clone(lists), func(l *list) bool { return l.rank != current })
		var complete bool
		if room, complete = share(peers, room); !complete {
			break
		}
	}
	return fill("comment.md.tmpl", d)
}

func (d *document) leftOut(blocks int) prose.Text {
	if blocks == 0 {
		return nil
	}
	return prose.Say("… {} left out for size; {}.", prose.Count(blocks, "more section"), d.whereElse)
}

// frameSize is the most that a block can take apart from its rows.
func (b *block) frameSize() int {
	frame := block{Summary: b.Summary, Intro: b.Intro}
	for _, l := range b.Lists {
		widest := *l
		widest.Rows, widest.total = []string{""}, l.total+1
		frame.Lists = append(frame.Lists, &widest)
	}
	return len(fill("block", &frame))
}

// share gives each list a row in turn, and reports whether all their rows fitted.
func share(lists []*list, room int) (left int, complete bool) {
	complete = true
	for len(lists) > 0 {
		lists = slices.DeleteFunc(lists, func(l *list) bool {
			row := l.row(len(l.Rows))
			if len(row)+1 > room {
				complete = false
				return true
			}
			room -= len(row) + 1
			l.Rows = append(l.Rows, row)
			return len(l.Rows) == l.total || len(l.Rows) == l.most
		})
	}
	return room, complete
}
