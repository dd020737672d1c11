package report

// Fix mends one use. The code was judged again with its edits, and they brought no new hit.
type Fix struct {
	Safety Safety `json:"safety"`
	// Message is an imperative with names in backticks. For an unsafe fix it goes on to say what to check.
	Message string `json:"message"`
	// Edits do not overlap. Several fixes may have the same edit, such as that of an import.
	Edits []Edit `json:"edits"`

	// The rest is not part of the JSON contract.

	// Action is Message without what to check.
	Action string `json:"-"`
	// Originals holds, by path, the content that the edits' offsets refer to.
	Originals map[string][]byte `json:"-"`
}

// Safety says whether a fix can be made unread.
type Safety string

// The safeties.
const (
	// Safe means that the same resources get the same settings, and that no resource loses its identity in the state.
	Safe Safety = "safe"
	// Unsafe is any other fix.
	Unsafe Safety = "unsafe"
)

// Edit replaces the bytes from Start up to End of a file as it is stored.
type Edit struct {
	Path  string `json:"path"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// HasSafeFix reports whether `wheelwatch fix` mends the use unasked.
func (u Use) HasSafeFix() bool { return u.Fix != nil && u.Fix.Safety == Safe }

// Mendable counts lines with a hit by what `wheelwatch fix` does to them. A line
// is mended only if all its hits are.
type Mendable struct{ Safe, Unsafe, None int }

// Lines counts all the lines.
func (m Mendable) Lines() int { return m.Safe + m.Unsafe + m.None }

// CountMendable counts the lines of the hits among some uses.
func CountMendable(uses []Use) Mendable {
	type needs struct{ unsafe, hand bool }
	lines := map[Location]needs{}
	for _, use := range uses {
		if use.IsHit() {
			at := Location{Path: use.Path, Line: use.Line}
			lines[at] = needs{unsafe: lines[at].unsafe || !use.HasSafeFix(), hand: lines[at].hand || use.Fix == nil}
		}
	}
	var count Mendable
	for _, line := range lines {
		switch {
		case line.hand:
			count.None++
		case line.unsafe:
			count.Unsafe++
		default:
			count.Safe++
		}
	}
	return count
}

// AllUses lists the uses of every finding of every upgrade.
func (r *Report) AllUses() (uses []Use) {
	for i := range r.Upgrades {
		for _, finding := range r.Upgrades[i].Findings {
			uses = append(uses, finding.Uses...)
		}
	}
	return uses
}

// Mending is what `wheelwatch fix` does to a repository.
type Mending struct {
	// Mended are the uses that were mended, each with its Fix, at their lines before the edits.
	Mended []Use
	// Files are those that change, sorted by path.
	Files []EditedFile
	// Left is the report on the code with the edits made.
	Left Report
}

// EditedFile is a file of the repository, as it was read and as it should be.
type EditedFile struct {
	Path             string
	Original, Edited []byte
}
