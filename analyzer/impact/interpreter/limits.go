package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Every function and loop body runs once, whatever it costs. These limits, and
// the fuel, bound the rest.
const (
	// maxCallDepth does not bind a function's first run.
	maxCallDepth = 48
	// maxRecursion bounds the runs of one function that are under way, and
	// maxDescent those of one that is working its way into known data.
	maxRecursion = 4
	maxDescent   = 20
	// maxNesting bounds the blocks and expressions under way, and so the stack.
	maxNesting = 2000
	// cheapCall is the cost up to which a function runs for each place that calls it, even without fuel.
	cheapCall = 300
)

// budget gives a call or a loop that is met for the first time its own share of
// the fuel. The caller puts back the reserve that it returns.
func (in *Interpreter) budget(node syntax.Node) (outerReserve int) {
	outerReserve = in.heap.Fuel.Reserve
	if !in.scope.module.visited[node] {
		in.scope.module.visited[node] = true
		in.heap.Fuel.ReserveHalf()
	}
	return outerReserve
}

// activation is a run of a function that is under way.
type activation struct {
	call    *value.Call
	started value.Time
}

// freshArguments lists what a call hands to a function, except what a run under way was given in the same place.
func (in *Interpreter) freshArguments(f *function, c *value.Call) []value.Value {
	given := in.heap.Arguments(c)
	for _, running := range f.running {
		for i, earlier := range in.heap.Arguments(running.call) {
			if i < len(given) && value.Same(earlier, given[i]) {
				given[i] = value.Unknown
			}
		}
	}
	return given
}

// recursesTooFar lets a function go deeper only into containers that were there
// before it started, since those have an end.
func (in *Interpreter) recursesTooFar(f *function, c *value.Call) bool {
	if len(f.running) < maxRecursion {
		return false
	}
	return len(f.running) >= maxDescent || !slices.ContainsFunc(in.freshArguments(f, c), func(v value.Value) bool {
		switch v := v.(type) {
		case *value.Dict:
			return v.Created < f.running[0].started
		case *value.List:
			return v.Created < f.running[0].started
		}
		return false
	})
}

// skipCall stands in for a call that a limit keeps from being followed.
func (in *Interpreter) skipCall(f *function, c *value.Call) value.Value {
	f.hasSkippedCall = true
	given := in.freshArguments(f, c)
	in.losses.DropAll(given)
	if len(f.running) == 0 {
		in.losses.Drop(f.lastResult) // this call would have returned its like
		for _, v := range given {
			if d, ok := v.(*value.Dict); ok && f.removesKeys {
				in.heap.RemoveKey(d, value.Unknown)
			}
		}
	}
	return in.declaredResult(f, in.callUnknown(c))
}

// Dropped is a value that the run went on without.
type Dropped struct {
	// File is where the limit was met.
	File  *program.File
	Value value.Value
}

// Drop tells the interpreter of a value that a limit of the SDK's side has dropped.
func (in *Interpreter) Drop(v value.Value) { in.losses.Drop(v) }

// losses keeps account of what the limits have cost.
type losses struct {
	in      *Interpreter
	overran map[*program.File]string

	dropped   []Dropped
	seen      map[value.Value]bool
	seenLists map[listStretch]bool
}

// listStretch identifies a slice of a list's items.
type listStretch struct {
	first  *value.Value
	length int
}

func (l *losses) stopNesting() {
	l.overran[l.in.scope.module.File] = "nests calls, imports, classes or comprehensions too deeply"
}

func (l *losses) StopCopying() {
	l.overran[l.in.scope.module.File] = "copies large dicts or lists too often"
}

func (l *losses) Drop(v value.Value) { l.dropIn(l.in.scope.module.File, v) }

// DropAll goes through a long list once, however often it is dropped.
func (l *losses) DropAll(values []value.Value) {
	if len(values) > value.SmallCopy {
		stretch := listStretch{&values[0], len(values)}
		if l.seenLists[stretch] || !l.in.heap.Afford(len(values)) {
			return
		}
		l.seenLists[stretch] = true
	}
	for _, v := range values {
		l.Drop(v)
	}
}

func (l *losses) dropIn(file *program.File, v value.Value) {
	switch v.(type) {
	case nil, value.Atom, *value.Text, value.Integer, value.External:
		// These hold no key and nothing of the SDK.
	default:
		if !l.seen[v] {
			l.seen[v] = true
			l.dropped = append(l.dropped, Dropped{file, v})
		}
	}
}

// unpack lists the dicts and the SDK's values inside all that was dropped.
func (l *losses) unpack() []Dropped {
	var found []Dropped
	for ; len(l.dropped) > 0; l.dropped = l.dropped[1:] { // the list grows on the way
		next := l.dropped[0]
		switch next.Value.(type) {
		case *value.Dict, SDKValue:
			found = append(found, next)
		}
		for _, part := range partsOf(next.Value) {
			l.dropIn(next.File, part)
		}
	}
	return found
}

func partsOf(v value.Value) []value.Value {
	switch v := v.(type) {
	case *value.Dict:
		var parts []value.Value
		for _, other := range v.Others {
			parts = append(parts, other.Key, other.Value)
		}
		for _, s := range v.Slots {
			parts = append(parts, s.Cell.Value)
		}
		return parts
	case *value.List:
		return v.Items
	case *value.Union:
		return v.Members
	case *value.Output:
		return []value.Value{v.Inner}
	case *value.Entry:
		return []value.Value{v.Value}
	case *generic:
		return v.arguments
	case *object:
		return []value.Value{v.attributes}
	case *partial:
		return append(v.given.Values(), v.function)
	case *function:
		return []value.Value{v.lastResult}
	}
	return nil
}
