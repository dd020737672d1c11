package tree

import (
	"context"
	"errors"
)

// Checkout is a git work tree, set against the branch that it would merge into.
type Checkout struct {
	// Root is the work tree's top folder, which all paths start from.
	Root string
	// Base is the merge base of HEAD and the branch, and Tip the branch itself.
	Base, Tip Tree
	// Work holds the tracked and untracked files, without the ignored ones.
	Work Tree
	// Changed are the paths that differ between Base and Work, sorted.
	Changed []string
}

// OpenCheckout opens the git repository that holds folder, and sets its work
// tree against ref.
func OpenCheckout(_ context.Context, _, _ string) (*Checkout, error) {
	return nil, errors.ErrUnsupported
}
