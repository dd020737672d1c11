package judge

import (
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// consequence is what happens at a use.
type consequence struct {
	effect report.Effect
	// outcome completes "This line".
	outcome string
	// raises is what a program would catch to cope with it.
	raises interpreter.Exceptions
}

var (
	raisesImportError    = consequence{report.Fails, "raises ImportError", interpreter.ImportError}
	raisesAttributeError = consequence{report.Fails, "raises AttributeError", interpreter.AttributeError}
	raisesTypeError      = consequence{report.Fails, "raises TypeError", interpreter.TypeError}
	raisesKeyError       = consequence{report.Fails, "raises KeyError", interpreter.KeyError}
	raisesValueError     = consequence{report.Fails, "raises ValueError", interpreter.ValueError}
	raisesSyntaxError    = consequence{effect: report.Fails, outcome: "raises SyntaxError"}
	// The import has failed before such a line is reached, but it has to change too.
	namesWhatIsGone = consequence{effect: report.Fails, outcome: "names something that is gone"}
	// Pulumi raises this later, where the program cannot catch it.
	failsToSerialize = consequence{effect: report.Fails, outcome: "raises AssertionError"}
	alwaysReadsNone  = silently("always reads None")
	isDeprecated     = consequence{effect: report.Deprecated, outcome: "uses something deprecated"}
)

func silently(outcome string) consequence {
	return consequence{effect: report.Silent, outcome: outcome}
}

func possibly(outcome string) consequence {
	return consequence{effect: report.Possible, outcome: outcome}
}

// doubtedIf returns the consequence at a use that may never be reached.
func (c consequence) doubtedIf(doubt bool) consequence {
	if !doubt || !c.effect.Breaks() {
		return c
	}
	return possibly(c.outcome + ", unless the code guards against it")
}
