package interpreter

import "github.com/wheelwatch/wheelwatch/analyzer/python/syntax"

// loopState belongs to the innermost loop that is running.
type loopState struct {
	// repeating says that the code is one of several rounds, of this loop or one around it.
	repeating bool
	mayBreak  bool
	// afterRound holds the writes of branches that left the round early.
	afterRound []write
}

// loop runs a body for each item of a list, as far as the fuel goes, and then
// once for all the rest. It reports whether the loop is certain to return.
func (in *interpreter) loop(node syntax.Node, target syntax.Expr, over *list, body func() exit) exit {
	outerReserve, outer := in.budget(node), in.frame.loop
	defer func() { in.reserve, in.frame.loop = outerReserve, outer }()
	items, exact := over.items, over.exact
	if len(items) == 0 {
		items, exact = []value{orDeclared(unknown, over.declared)}, false
	}
	if _, isStatement := node.(syntax.Stmt); isStatement && !exact && len(items) == 1 && !outer.repeating {
		items = []value{items[0], items[0]} // the second round sees what the first left behind
	}
	in.frame.loop = loopState{repeating: outer.repeating || len(items) > 1}

	for i, item := range items {
		if i+1 < len(items) && !in.hasFuel() {
			in.maybe(func() { in.round(target, in.joinAll(items[i:]), over.doubted, body) })
			break
		}
		if !exact {
			in.maybe(func() { in.round(target, item, over.doubted, body) })
			continue
		}
		end := in.round(target, item, over.doubted, body)
		if end == returns && !in.frame.loop.mayBreak {
			return returns
		}
		if end == breaks || end == returns {
			break
		}
	}
	return fallsThrough
}

func (in *interpreter) round(target syntax.Expr, item value, doubted bool, body func() exit) exit {
	outer := in.conditions
	in.doubted = outer.doubted || doubted
	if target != nil {
		in.assign(target, item)
	}
	end := body()
	in.mayHave(in.frame.loop.afterRound)
	in.frame.loop.afterRound, in.conditions = nil, outer
	return end
}
