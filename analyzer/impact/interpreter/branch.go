package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// exit is how a block ends. A later exit leaves more behind.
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
	writes []value.Write
	exit   exit
}

// attempt runs a branch and then takes back its writes.
func (in *Interpreter) attempt(branch func() exit) outcome {
	var result outcome
	result.writes = in.heap.Attempt(func() { result.exit = branch() })
	return result
}

// attemptUndecided attempts a branch of a condition that could not be decided.
func (in *Interpreter) attemptUndecided(doubted bool, branch func() exit) outcome {
	outer := in.heap.Conditions
	in.heap.TestedAt, in.heap.Doubted = in.heap.Now(), outer.Doubted || doubted
	result := in.attempt(branch)
	if doubted {
		for i, w := range result.writes {
			result.writes[i].Value = in.heap.MarkByRelease(w.Value)
		}
	}
	in.heap.Conditions = outer
	return result
}

// merge goes on after branches of which one was taken. The writes of a branch
// that left early wait for the end of the loop's round, or of the function.
func (in *Interpreter) merge(outcomes ...outcome) exit {
	nearest := raises
	for _, o := range outcomes {
		nearest = min(nearest, o.exit)
	}
	var goingOn [][]value.Write
	for _, o := range outcomes {
		switch o.exit {
		case nearest:
			goingOn = append(goingOn, o.writes)
		case continues, breaks:
			in.frame.loop.afterRound = append(in.frame.loop.afterRound, o.writes...)
		case returns:
			in.frame.afterReturn = append(in.frame.afterReturn, o.writes...)
		}
	}
	in.heap.Merge(goingOn)
	return nearest
}

// choose evaluates a condition and runs its branches.
func (in *Interpreter) choose(test syntax.Expr, then, otherwise func() exit) exit {
	return in.chooseBy(truth(in.eval(test)), test, then, otherwise)
}

func (in *Interpreter) chooseBy(answer value.Value, test syntax.Expr, then, otherwise func() exit) exit {
	switch answer {
	case value.True:
		return in.runDecided(test, then, otherwise)
	case value.False:
		return in.runDecided(test, otherwise, then)
	}
	side := func(holds bool, run func() exit) outcome {
		return in.attemptUndecided(answer == value.ByRelease, func() exit {
			in.assume(test, holds)
			narrowed := in.narrow(test, holds)
			end := run()
			for _, n := range slices.Backward(narrowed) {
				if n.cell.Value == n.narrow { // the branch did not assign to it
					in.heap.Set(n.cell, n.wide)
				}
			}
			return end
		})
	}
	taken, other := side(true, then), side(false, otherwise)
	end := in.merge(taken, other)
	if taken.exit != other.exit && end == fallsThrough {
		// After "if x: return", the rest of the block is the other branch.
		in.narrow(test, taken.exit == fallsThrough)
		in.assume(test, taken.exit == fallsThrough)
		in.heap.TestedAt = in.heap.Now()
		// "if not hasattr(...): raise" copes with nothing: the program fails either way.
		if answer == value.ByRelease && max(taken.exit, other.exit) != raises {
			in.heap.Doubted = true
		}
	}
	return end
}

// runDecided runs the live branch of a condition whose answer is known.
func (in *Interpreter) runDecided(test syntax.Expr, live, dead func() exit) exit {
	switch {
	case in.frame.called != nil:
		// The answer may have come from this caller. The function's run without
		// a caller will cover the other branch.
		in.frame.called.hasSkippedBranch = true
	case !in.frame.loop.isRepeating && !in.scope.module.visited[test]:
		// It is switched off, as under "if ENABLED:", and may be switched on one day.
		in.scope.module.visited[test] = true
		in.attemptUndecided(true, dead)
	}
	end := live()
	if end == raises && in.frame.called == nil {
		// A placeholder that the user fills in must not hide the rest of the file:
		//
		//	ACCOUNT = ""
		//	if not ACCOUNT: raise ValueError("set ACCOUNT")
		return fallsThrough
	}
	return end
}

// assume notes the answer to a condition, until the caller puts the outer conditions back.
func (in *Interpreter) assume(test syntax.Expr, holds bool) {
	for {
		negation, ok := test.(*syntax.UnaryOp)
		if !ok || negation.Op != syntax.Not {
			break
		}
		test, holds = negation.Operand, !holds
	}
	tree := in.scope.module.tree
	comparison, isComparison := test.(*syntax.Compare)
	if !isComparison || len(comparison.Ops) != 1 {
		in.heap.Assume(value.Test{Left: tree.Text(test), Holds: holds})
		return
	}
	op := comparison.Ops[0]
	if op == syntax.NotEq {
		op, holds = syntax.Eq, !holds
	}
	in.heap.Assume(value.Test{Left: tree.Text(comparison.Left), Operator: op.String(), Right: tree.Text(comparison.Comparators[0]), Holds: holds})
}

// eachMember applies an operation to every member of a union, and joins the results.
//
// If it breaks some members and not others, and a condition may have ruled those
// out, that is no certain hit:
//
//	target = Queue("a") if is_queue else Topic("a")
//	if is_queue:
//	    target.size
func (in *Interpreter) eachMember(u *value.Union, operate func(value.Value) value.Value) value.Value {
	var result value.Value
	start := in.sdk.Mark()
	leastHarm, mostHarm, mayWork := BrokenByUpgrade, Harmless, false
	for _, member := range u.Members {
		if member == value.None {
			continue
		}
		mark := in.sdk.Mark()
		result = in.heap.Join(result, operate(member))
		harm := in.sdk.HarmSince(mark)
		mayWork = mayWork || harm != NeverWorked
		if member == value.Unknown && !u.IsPicked() {
			continue // most likely more of the same, as in "existing or Bucket(...)"
		}
		leastHarm, mostHarm = min(leastHarm, harm), max(mostHarm, harm)
	}
	if mayWork {
		// The program presumably runs, so it does not get here with a member for which this never worked.
		in.sdk.DoubtSince(start, UsesThatNeverWorked)
	}
	faresDifferently := leastHarm < mostHarm
	switch {
	case value.DependsOnRelease(u), faresDifferently && in.heap.TestedAt > u.JoinedAt:
		in.sdk.DoubtSince(start, AllUses)
	case faresDifferently:
		// Such a key may be set on just the paths that choose a member which takes it.
		in.sdk.DoubtSince(start, UsesOfOptionalKeys)
	}
	if joined, ok := result.(*value.Union); ok {
		return &value.Union{Members: joined.Members, JoinedAt: u.JoinedAt}
	}
	return value.OrUnknown(result)
}
