package interpreter

import (
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// loopState belongs to the innermost loop that is running.
type loopState struct {
	// isRepeating says that the code is one of several rounds, of this loop or one around it.
	isRepeating bool
	mayBreak    bool
	// afterRound holds the writes of branches that left the round early.
	afterRound []value.Write
}

// loop runs a body for each item of a list, as far as the fuel goes, and then
// once for all the rest. Its exit says whether the loop is certain to return.
func (in *Interpreter) loop(node syntax.Node, target syntax.Expr, over *value.List, body func() exit) exit {
	outerReserve, outer := in.budget(node), in.frame.loop
	defer func() { in.heap.Fuel.Reserve, in.frame.loop = outerReserve, outer }()
	items, isExact := over.Items, over.IsExact
	if len(items) == 0 { // the body runs even so, for its uses
		items, isExact = []value.Value{value.OrDeclared(value.Unknown, over.Declared)}, false
	}
	if _, isStatement := node.(syntax.Stmt); isStatement && !isExact && len(items) == 1 && !outer.isRepeating {
		items = []value.Value{items[0], items[0]} // the second round sees what the first left behind
	}
	in.frame.loop = loopState{isRepeating: outer.isRepeating || len(items) > 1}

	for i, item := range items {
		if i+1 < len(items) && !in.heap.Fuel.CanRepeat() {
			in.heap.Maybe(func() { in.round(target, in.heap.JoinAll(items[i:]), over, body) })
			break
		}
		if !isExact {
			in.heap.Maybe(func() { in.round(target, item, over, body) })
			continue
		}
		end := in.round(target, item, over, body)
		if end == returns && !in.frame.loop.mayBreak {
			return returns
		}
		if end == breaks || end == returns {
			break
		}
	}
	return fallsThrough
}

func (in *Interpreter) round(target syntax.Expr, item value.Value, over *value.List, body func() exit) exit {
	outer := in.heap.Conditions
	in.heap.Doubted, in.heap.InInexactLoop = outer.Doubted || over.Doubted, outer.InInexactLoop || !over.IsExact
	if target != nil {
		in.assign(target, item)
	}
	end := body()
	in.heap.MayHaveWritten(in.frame.loop.afterRound)
	in.frame.loop.afterRound, in.heap.Conditions = nil, outer
	return end
}
