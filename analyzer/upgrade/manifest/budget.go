package manifest

// budget counts the steps that grow faster than the files do, such as following
// dense includes or comparing many declarations with each other. It runs out
// after a second or two.
type budget struct{ spent int }

const (
	maxSteps = 20_000_000
	// costly is the price of a step that allocates much, or parses a version.
	costly = 100
)

// spend reports whether the steps can be afforded.
func (b *budget) spend(steps int) bool {
	b.spent += steps
	return !b.isSpent()
}

func (b *budget) isSpent() bool { return b.spent > maxSteps }
