package value

const (
	startingFuel = 2_000_000
	fuelPerByte  = 4
	// SmallCopy is the size up to which a container is copied even without fuel.
	SmallCopy = 128
)

// Limits is told whenever a limit keeps the heap from doing something, so that
// no limit hides a use in silence.
type Limits interface {
	// Drop and DropAll name values that the run goes on without.
	Drop(Value)
	DropAll([]Value)
	// StopCopying says that a container was not gone through.
	StopCopying()
}

// Fuel bounds repeated work. An expression burns one unit. The supply grows with
// the source that is loaded, so the whole run takes linear time. It can fall
// below zero, since all code runs once whatever it costs.
type Fuel struct {
	// Reserve is the level at which the call or loop under way stops repeating work.
	Reserve int

	left int
	// copyAllowance is how far below zero copying may take the fuel. It keeps
	// a program that only calls too much from being refused its copies too.
	copyAllowance int
}

// AddForSource adds the fuel that a file of some length brings.
func (f *Fuel) AddForSource(bytes int) {
	f.left += fuelPerByte * bytes
	f.copyAllowance += fuelPerByte * bytes
}

// Burn pays for work that is done in any case.
func (f *Fuel) Burn(units int) { f.left -= units }

// Left returns the fuel that is left, the reserve included.
func (f *Fuel) Left() int { return f.left }

// IsEmpty reports whether even the reserve is gone.
func (f *Fuel) IsEmpty() bool { return f.left <= 0 }

// CanRepeat reports whether there is fuel above the reserve.
func (f *Fuel) CanRepeat() bool { return f.left > f.Reserve }

// ReserveHalf lets what follows spend only half of what is left, so that no
// single call or loop starves the rest of the program.
func (f *Fuel) ReserveHalf() { f.Reserve = max(0, f.left/2) }

// Afford pays for going through a container, or reports that it cannot be done.
func (h *Heap) Afford(size int) bool {
	if size > SmallCopy && h.Fuel.left < -h.Fuel.copyAllowance {
		h.limits.StopCopying()
		return false
	}
	h.Fuel.Burn(size)
	return true
}
