package value

import "slices"

// Conditions is what the branches around the running code say of it.
type Conditions struct {
	// TestedAt is when the innermost undecided condition was tested.
	TestedAt Time
	// Assumed lists the undecided conditions, innermost first.
	Assumed *Assumption
	// InInexactLoop says that the code is a round for an item that the list may not hold.
	InInexactLoop bool
	// Doubted says that the code may never run on the new release.
	Doubted bool
}

// IsConditional reports whether the code runs under a condition that could not be decided.
func (c *Conditions) IsConditional() bool { return c.TestedAt != 0 || c.InInexactLoop }

// Assumption is an undecided condition that code runs under.
//
// Branches are joined when they end. That alone would forget that here the key
// never reaches the call, so each key keeps the assumptions it was set under:
//
//	if not batch:
//	    inputs["legacy"] = "x"
//	if batch:
//	    Queue("a", **inputs)
type Assumption struct {
	Test
	outer *Assumption
}

// Test is a condition as it is spelled, with its answer. Negations are folded
// into the answer: "stage != 'live'" is {"stage", "==", "'live'", false}. A
// condition that compares nothing has only a Left.
type Test struct {
	Left, Operator, Right string
	Holds                 bool
}

// maxAssumptions bounds how many of the innermost assumptions are compared.
const maxAssumptions = 8

// Assume adds an assumption, until the caller puts the outer Conditions back.
func (c *Conditions) Assume(test Test) { c.Assumed = &Assumption{test, c.Assumed} }

// mayExclude reports whether two different tests may be unable to hold together.
func (a Test) mayExclude(b Test) bool {
	// stage != "live" is no obstacle to stage == "test", or to stage != "test".
	comparesWithOthers := a.Operator == "==" && b.Operator == "==" && a.Right != b.Right
	if comparesWithOthers && (!a.Holds || !b.Holds) {
		return false
	}
	return a.Left == b.Left
}

func (a *Assumption) tests() []Test {
	var tests []Test
	for ; a != nil && len(tests) < maxAssumptions; a = a.outer {
		tests = append(tests, a.Test)
	}
	return tests
}

// mayExclude reports whether two lists of assumptions say different things of one expression.
func (a *Assumption) mayExclude(other *Assumption) bool {
	if a == other {
		return false
	}
	ours, theirs := a.tests(), other.tests()
	return slices.ContainsFunc(ours, func(our Test) bool {
		return !slices.Contains(theirs, our) && slices.ContainsFunc(theirs, func(their Test) bool {
			return our.mayExclude(their) && !slices.Contains(ours, their)
		})
	})
}
