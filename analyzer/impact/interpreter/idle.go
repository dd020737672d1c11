package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
)

// Much of a repository can be code that has nothing to do with the SDK, such as
// an HTTP client whose methods call each other five levels deep. Running it anew
// for each caller would burn the fuel that the declarations need. A run is idle
// if it does not touch the SDK, and neither takes nor gives anything that could.
const (
	// maxIdleRuns bounds the runs of a function that has only ever been idle, and
	// that costs more than costlyCall.
	maxIdleRuns = 2
	costlyCall  = 1000
	// maxPartsSeen bounds the look into a value. A larger one may hold anything.
	maxPartsSeen = 200
)

// isNotWorthRepeating reports whether a call can be left out, with nothing lost that could matter.
func (in *Interpreter) isNotWorthRepeating(f *function, c *value.Call) bool {
	// In a file that imports the SDK, other arguments may lead to a branch that uses it.
	return f.idleRuns >= maxIdleRuns && f.cost > costlyCall && !in.importsSDK[f.closure.module.File] && !passesWhatMayLeadToSDK(c)
}

func passesWhatMayLeadToSDK(c *value.Call) bool {
	given := slices.Concat(c.Values(), c.Spread, partsOf(c.Keywords))
	return mayLeadToSDK(given...)
}

// mayLeadToSDK reports whether some values are or hold one of the SDK's, a key
// that could become an input, a callback, or an answer about the release.
func mayLeadToSDK(values ...value.Value) bool {
	seen := 0
	for ; len(values) > 0; values = values[1:] {
		var parts []value.Value
		switch v := values[0].(type) {
		case SDKValue, *function, *partial, *class:
			return true
		case value.Atom:
			if v == value.ByRelease {
				return true
			}
		case *value.Dict:
			if len(v.Slots) > 0 || len(v.Others) > maxPartsSeen {
				return true
			}
			parts = partsOf(v)
		case *object: // its attributes are no keys of an input
			if len(v.attributes.Slots)+len(v.attributes.Others) > maxPartsSeen {
				return true
			}
			parts = partsOf(v.attributes)
		default:
			parts = partsOf(v)
		}
		if seen += len(parts); seen > maxPartsSeen {
			return true
		}
		values = append(values, parts...)
	}
	return false
}
