package interpreter

// tick is a moment in the run.
type tick int

// beforeAll is earlier than any moment.
const beforeAll tick = -1

func (in *interpreter) now() tick {
	in.clock++
	return in.clock
}

// cell is a variable, an attribute or the slot of a dict's key. Cells change
// only through set, so that a branch can be taken back.
type cell struct {
	value value
	// born is when the cell's owner was made. What a branch makes for itself
	// need not be taken back.
	born tick
}

// write is a cell with a value that it had, or is to have.
type write struct {
	cell  *cell
	value value
}

func (in *interpreter) set(c *cell, v value) {
	if c.born < in.forkedAt {
		in.trail = append(in.trail, write{c, c.value})
	}
	c.value = v
}

// exit is how a block ends.
type exit uint8

const (
	fallsThrough exit = iota
	continues
	breaks
	returns
	raises
)

// outcome is what one branch did.
type outcome struct {
	writes []write
	exit   exit
}

// attempt runs a branch and then takes back its writes.
func (in *interpreter) attempt(branch func() exit) outcome {
	start, outerFork := len(in.trail), in.forkedAt
	in.forkedAt = in.now()
	result := outcome{exit: branch()}
	in.forkedAt = outerFork

	if trail := in.trail[start:]; len(trail) > 0 {
		in.fuel -= len(trail)
		seen := make(map[*cell]bool, len(trail))
		for _, earlier := range trail {
			if !seen[earlier.cell] {
				seen[earlier.cell] = true
				result.writes = append(result.writes, write{earlier.cell, earlier.cell.value})
				earlier.cell.value = earlier.value
			}
		}
		in.trail = in.trail[:start]
	}
	return result
}

// merge goes on from branches of which one was taken. The writes of those that
// left early wait for the end of their loop or function.
func (in *interpreter) merge(outcomes ...outcome) exit {
	soonest := raises
	for _, o := range outcomes {
		soonest = min(soonest, o.exit)
	}
	var live []outcome
	for _, o := range outcomes {
		switch o.exit {
		case soonest:
			live = append(live, o)
		case continues, breaks:
			in.frame.loop.afterRound = append(in.frame.loop.afterRound, o.writes...)
		case returns:
			in.frame.afterReturn = append(in.frame.afterReturn, o.writes...)
		}
	}

	type tally struct {
		value    value
		branches int
	}
	tallies := map[*cell]tally{}
	for _, o := range live {
		for _, w := range o.writes {
			t := tallies[w.cell]
			tallies[w.cell] = tally{in.join(t.value, w.value), t.branches + 1}
		}
	}
	for _, o := range live {
		for _, w := range o.writes {
			if t, pending := tallies[w.cell]; pending {
				if t.branches < len(live) {
					t.value = in.join(w.cell.value, t.value)
				}
				in.set(w.cell, t.value)
				delete(tallies, w.cell)
			}
		}
	}
	return soonest
}

// either makes a change with one member of a union, which may be any of them.
func (in *interpreter) either(u *union, change func(member value)) {
	outerDoubt := in.doubted
	in.doubted = outerDoubt || dependsOnProbe(u)
	var outcomes []outcome
	for _, member := range u.members {
		if member != probe {
			outcomes = append(outcomes, in.attempt(func() exit { change(member); return fallsThrough }))
		}
	}
	in.merge(outcomes...)
	in.doubted = outerDoubt
}

// mayHave applies writes that may or may not have happened.
func (in *interpreter) mayHave(writes []write) {
	for _, w := range writes {
		in.set(w.cell, in.join(w.cell.value, w.value))
	}
}

// maybe runs something that may not run at all.
func (in *interpreter) maybe(run func()) {
	in.mayHave(in.attempt(func() exit { run(); return fallsThrough }).writes)
}

// table holds cells by name, in the order in which they were first set.
type table struct {
	born  tick
	slots []slot
	index map[string]*cell
}

type slot struct {
	name string
	cell *cell
}

// smallTable is the size up to which a search beats a map.
const smallTable = 12

func (t *table) find(name string) *cell {
	if t.index != nil {
		return t.index[name]
	}
	for _, s := range t.slots {
		if s.name == name {
			return s.cell
		}
	}
	return nil
}

// ensure returns the cell of a name. A new one holds initial.
func (t *table) ensure(name string, initial value) *cell {
	if c := t.find(name); c != nil {
		return c
	}
	c := &cell{initial, t.born}
	t.slots = append(t.slots, slot{name, c})
	if t.index != nil {
		t.index[name] = c
	} else if len(t.slots) > smallTable {
		t.index = make(map[string]*cell, 4*smallTable)
		for _, s := range t.slots {
			t.index[s.name] = s.cell
		}
	}
	return c
}
