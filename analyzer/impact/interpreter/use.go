package interpreter

import (
	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Use is a place that a cause touches.
type Use struct {
	Cause         *blame.Cause
	File          *program.File
	Pos           syntax.Pos
	Effect        report.Effect
	What, Outcome string
	// Shifted marks a positional argument that binds to another parameter, and still runs.
	Shifted bool
}

// errorSet is a set of the exceptions that an upgrade can cause.
type errorSet uint8

const (
	importError errorSet = 1 << iota
	attributeError
	typeError
	keyError
	valueError
)

// consequence is what happens at a use.
type consequence struct {
	effect  report.Effect
	outcome string
	raises  errorSet
}

var (
	raisesImportError    = consequence{report.Fails, "raises ImportError", importError}
	raisesAttributeError = consequence{report.Fails, "raises AttributeError", attributeError}
	raisesTypeError      = consequence{report.Fails, "raises TypeError", typeError}
	raisesKeyError       = consequence{report.Fails, "raises KeyError", keyError}
	raisesValueError     = consequence{report.Fails, "raises ValueError", valueError}
	raisesNameError      = consequence{effect: report.Fails, outcome: "names something that is gone"}
	failsToSerialize     = consequence{effect: report.Fails, outcome: "raises AssertionError"}
	isDeprecated         = consequence{effect: report.Deprecated, outcome: "is deprecated"}
)

func silently(outcome string) consequence {
	return consequence{effect: report.Silent, outcome: outcome}
}
func possibly(outcome string) consequence {
	return consequence{effect: report.Possible, outcome: outcome}
}

// doubted is the consequence at a use that may never be reached.
func (c consequence) doubted() consequence {
	if !c.effect.Breaks() {
		return c
	}
	return possibly(c.outcome + ", unless the code guards against it")
}

func (c consequence) doubtedIf(doubt bool) consequence {
	if doubt {
		return c.doubted()
	}
	return c
}

// use is a Use while the run may still think better of it.
type use struct {
	consequence
	cause   *blame.Cause
	at      site
	what    string
	shifted bool
	// optional says that it comes from a key that only some paths set.
	optional bool
	// guess is the function whose unknown arguments raised this doubt. Its real
	// calls, if all were followed, know better.
	guess *definition
	// read is the output that changed type. What is done with it says more than the read.
	read *origin
	// heldBy is the keywords of an Args object, if the use is in a dict that they
	// hold. The dict can still change, so it is judged anew when they are sent.
	heldBy *dict
}

// record notes a use, if a finding explains it.
func (in *interpreter) record(cause *blame.Cause, at site, what string, c consequence) {
	in.note(use{consequence: c, cause: cause, at: at, what: what})
}

// recordUnseen notes a doubt that comes only from not seeing a value.
func (in *interpreter) recordUnseen(cause *blame.Cause, at site, what, outcome string) {
	in.note(use{consequence: possibly(outcome), cause: cause, at: at, what: what, guess: in.guessing})
}

func (in *interpreter) note(u use) {
	if u.cause == nil || in.muted {
		return
	}
	in.fuel -= 8
	u.consequence = u.doubtedIf(in.doubted || in.caught&u.raises != 0)
	in.uses = append(in.uses, u)
}

func (in *interpreter) doubtSince(start int) {
	for i := start; i < len(in.uses); i++ {
		in.uses[i].consequence = in.uses[i].doubted()
	}
}

func (in *interpreter) results() []Use {
	var results []Use
	for _, u := range in.uses {
		if in.withdrawn[u.read] || u.heldBy != nil && u.heldBy.sent || u.guess != nil && u.guess.called && !u.guess.skipped {
			continue
		}
		results = append(results, Use{u.cause, u.at.file, u.at.pos, u.cause.Limit(u.effect), u.what, u.outcome, u.shifted})
	}
	return results
}
