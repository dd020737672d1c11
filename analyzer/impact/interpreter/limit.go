package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Every function and loop body runs once, whatever it costs. Running one again
// takes fuel, which grows with the source, so that the whole run is linear.
//
// No limit may hide a use in silence. Where one drops a value, lose is told.
// Where one drops code, giveUp is.
const (
	startingFuel = 2_000_000
	fuelPerByte  = 4

	// maxCallDepth does not bind a function's first run.
	maxCallDepth = 48
	// maxRecursion bounds the runs of one function that are under way, and
	// maxDescent those of one that is working its way into known data.
	maxRecursion = 4
	maxDescent   = 20
	// maxNesting bounds the blocks and expressions under way, and so the stack.
	maxNesting = 2000
	// smallCopy is the size up to which a container is copied without fuel, and
	// smallCall the cost up to which a function runs for each place that calls it.
	smallCopy = 128
	smallCall = 300
)

const (
	tooMuchCopying = "copies large dicts or lists too often"
	tooDeep        = "nests calls, imports, classes or comprehensions too deeply"
)

func (in *interpreter) giveUp(reason string) { in.overran[in.scope.module.File] = reason }

// budget lets a call or a loop that is met for the first time spend half of
// the fuel that is left, so that no single one starves the rest. The caller
// puts back the reserve that it returns.
func (in *interpreter) budget(node syntax.Node) (outerReserve int) {
	outerReserve = in.reserve
	if !in.scope.module.visited[node] {
		in.scope.module.visited[node] = true
		in.reserve = max(0, in.fuel/2)
	}
	return outerReserve
}

func (in *interpreter) hasFuel() bool { return in.fuel > in.reserve }

// afford pays for going through a container, or reports that it cannot be done.
func (in *interpreter) afford(size int) bool {
	if size > smallCopy && in.fuel < -in.overdraft {
		in.giveUp(tooMuchCopying)
		return false
	}
	in.fuel -= size
	return true
}

// activation is a run of a function that is under way.
type activation struct {
	call    *call
	started tick
}

// newArguments lists what a call hands to a function, except what a run under way was given in the same place.
func (in *interpreter) newArguments(f *function, c *call) []value {
	given := in.arguments(c)
	for _, running := range f.running {
		for i, earlier := range in.arguments(running.call) {
			if i < len(given) && same(earlier, given[i]) {
				given[i] = unknown
			}
		}
	}
	return given
}

// recursesTooFar lets a function go deeper only into containers that were there
// before it started, since those have an end.
func (in *interpreter) recursesTooFar(f *function, c *call) bool {
	if len(f.running) < maxRecursion {
		return false
	}
	return len(f.running) >= maxDescent || !slices.ContainsFunc(in.newArguments(f, c), func(v value) bool {
		switch v := v.(type) {
		case *dict:
			return v.born < f.running[0].started
		case *list:
			return v.born < f.running[0].started
		}
		return false
	})
}

// skip stands in for a call that a limit keeps from being followed.
func (in *interpreter) skip(f *function, c *call) value {
	f.skipped = true
	given := in.newArguments(f, c)
	in.loseAll(given)
	if len(f.running) == 0 {
		in.lose(f.lastResult)
		for _, v := range given {
			if d, ok := v.(*dict); ok && f.removesKeys {
				in.removeKey(d, unknown)
			}
		}
	}
	return in.declaredResult(f, in.callUnknown(c))
}
