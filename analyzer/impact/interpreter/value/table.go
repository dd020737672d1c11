package value

// Table holds cells by name, in the order in which they were first set.
type Table struct {
	Created Time
	Slots   []Slot
	index   map[string]*Cell
}

// Slot is a name with its cell.
type Slot struct {
	Name string
	Cell *Cell
}

// smallTable is the size up to which a search beats a map.
const smallTable = 12

// Find returns the cell of a name, or nil.
func (t *Table) Find(name string) *Cell {
	if t.index != nil {
		return t.index[name]
	}
	for _, s := range t.Slots {
		if s.Name == name {
			return s.Cell
		}
	}
	return nil
}

// Ensure returns the cell of a name. A new one holds initial.
func (t *Table) Ensure(name string, initial Value) *Cell {
	if c := t.Find(name); c != nil {
		return c
	}
	c := &Cell{initial, t.Created}
	t.Slots = append(t.Slots, Slot{name, c})
	if t.index != nil {
		t.index[name] = c
	} else if len(t.Slots) > smallTable {
		t.index = make(map[string]*Cell, 4*smallTable)
		for _, s := range t.Slots {
			t.index[s.Name] = s.Cell
		}
	}
	return c
}
