package value

// Heap is the memory of one run. Every change to a variable, an attribute or a
// dict's key goes through it, so that a branch can be run and then taken back.
type Heap struct {
	Fuel Fuel
	Conditions
	// KeysRemoved counts the removals from dicts so far.
	KeysRemoved int
	// LookedUp holds the keys that the program has read by name. To respell one of
	// them where it is written would break that read.
	LookedUp map[Point]bool

	limits Limits
	clock  Time
	// branchedAt is when the innermost branch began.
	branchedAt Time
	// undo holds the former values of the cells that the branches under way have set.
	undo []Write
	// isPicking says that the keys being stored come from a member of a picked union.
	isPicking bool
}

// NewHeap returns an empty heap, which tells limits of what it cannot keep.
func NewHeap(limits Limits) *Heap {
	return &Heap{Fuel: Fuel{left: startingFuel, copyAllowance: startingFuel}, limits: limits, LookedUp: map[Point]bool{}}
}

// Time orders the events of a run.
type Time int

// beforeTheRun is earlier than any event.
const beforeTheRun Time = -1

// Now returns a time that is later than all before it.
func (h *Heap) Now() Time {
	h.clock++
	return h.clock
}

// Cell is a variable, an attribute, or the place of a dict's key. Change it only with Heap.Set.
type Cell struct {
	Value Value
	// created is when the cell's table was made.
	created Time
}

// Write is a cell with a value that it had, or is to have.
type Write struct {
	Cell  *Cell
	Value Value
}

// Set changes a cell.
func (h *Heap) Set(c *Cell, v Value) {
	// What a branch made for itself is out of reach once the branch is taken
	// back, unless the branch's result holds it. Either way it stays as it is.
	if c.created < h.branchedAt {
		h.undo = append(h.undo, Write{c, c.Value})
	}
	c.Value = v
}

// Attempt runs a branch, takes back its writes, and returns the last write to each cell.
func (h *Heap) Attempt(branch func()) []Write {
	start, outerBranch := len(h.undo), h.branchedAt
	h.branchedAt = h.Now()
	branch()
	h.branchedAt = outerBranch

	undo := h.undo[start:]
	if len(undo) == 0 {
		return nil
	}
	h.Fuel.Burn(len(undo))
	var writes []Write
	seen := make(map[*Cell]bool, len(undo))
	for _, former := range undo {
		// The first record of a cell has its value from before the branch.
		if !seen[former.Cell] {
			seen[former.Cell] = true
			writes = append(writes, Write{former.Cell, former.Cell.Value})
			former.Cell.Value = former.Value
		}
	}
	h.undo = h.undo[:start]
	return writes
}

// Merge goes on after attempted branches of which exactly one was taken.
func (h *Heap) Merge(branches [][]Write) {
	type tally struct {
		value    Value
		branches int
	}
	tallies := map[*Cell]tally{}
	for _, writes := range branches {
		for _, w := range writes {
			t := tallies[w.Cell]
			tallies[w.Cell] = tally{h.Join(t.value, w.Value), t.branches + 1}
		}
	}
	// This goes by the writes and not by the map, whose order differs between runs.
	for _, writes := range branches {
		for _, w := range writes {
			t, isPending := tallies[w.Cell]
			if !isPending {
				continue
			}
			if t.branches < len(branches) { // some branch left the cell as it was
				t.value = h.Join(w.Cell.Value, t.value)
			}
			h.Set(w.Cell, t.value)
			delete(tallies, w.Cell)
		}
	}
}

// MayHaveWritten applies writes that may or may not have happened.
func (h *Heap) MayHaveWritten(writes []Write) {
	for _, w := range writes {
		h.Set(w.Cell, h.Join(w.Cell.Value, w.Value))
	}
}

// Maybe runs something that the program may not run at all.
func (h *Heap) Maybe(run func()) { h.MayHaveWritten(h.Attempt(run)) }

// Mutate changes a value. Of a union, any member may be the one that is changed.
func (h *Heap) Mutate(target Value, change func(Value)) {
	u, isUnion := target.(*Union)
	if !isUnion {
		change(target)
		return
	}
	for _, member := range u.Members {
		h.Maybe(func() { change(member) })
	}
}

// withEither makes a change whose operand is a union, as in d.update(a if x else b).
func (h *Heap) withEither(operand *Union, change func(member Value)) {
	outerDoubt, wasPicking := h.Doubted, h.isPicking
	h.Doubted, h.isPicking = outerDoubt || DependsOnRelease(operand), wasPicking || operand.IsPicked()
	var branches [][]Write
	for _, member := range operand.Members {
		if member != ByRelease {
			branches = append(branches, h.Attempt(func() { change(member) }))
		}
	}
	h.Merge(branches)
	h.Doubted, h.isPicking = outerDoubt, wasPicking
}
