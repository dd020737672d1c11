package judge

import (
	"cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// judgePositions judges positional arguments, and returns the parameters that they now fill.
func (to *recipient) judgePositions(c *value.Call) (filled sdk.Fields) {
	if len(c.Args) == 0 && !c.MoreArgs {
		return nil
	}
	j := to.j
	j.passages.beginCall(j.heap.Now())
	oldParams, newParams := to.old.Positional(), to.new.Positional()
	filled = newParams[:min(len(c.Args), len(newParams))]
	if len(c.Args) > len(oldParams) || j.suitsOnlyNew(c.Args, oldParams, newParams) {
		to.judgePositionsOnNew(c.Args)
		return filled
	}
	for i, arg := range c.Args {
		param := &oldParams[i]
		if i < len(newParams) && newParams[i].Name == param.Name {
			to.judgeField(param, &newParams[i], arg.Value, arg.At, false)
			continue
		}
		what := to.name + "(" + param.Name + " by position)"
		cause := cmp.Or(to.cause(param.Name, report.Gone), to.cause(param.Name, report.Shifted))
		switch {
		case i >= len(newParams) && to.new.MoreArgs:
			j.record(cause, arg.At, what, possibly("passes what is no longer a named parameter"))
		case i >= len(newParams), c.Keywords.Has(newParams[i].Name) == value.True:
			j.reject(rejection{to.symbol(""), report.TooManyArguments, oldAccepts}, cause, arg.At, what, raisesTypeError.doubtedIf(cause == nil && (to.new.Opaque || to.mayTakeReceiver)))
		case arg.Value == value.None:
		case to.mayBeRenamed(param, &newParams[i], arg.Value):
			// Hand-written code has renamed the parameter. A lookup's may be another one.
			if to.old.Token != "" {
				j.record(cause, arg.At, what, possibly("now binds to "+newParams[i].Name))
			}
		default:
			j.add(draft{consequence: silently("now binds to " + newParams[i].Name), cause: cause, at: arg.At, what: what, isShifted: true})
		}
	}
	if c.MoreArgs && !to.isResource {
		for _, param := range oldParams[len(c.Args):] {
			j.recordUnseen(to.cause(param.Name, report.Shifted), c.At, to.name+"(*…)", "may bind to other parameters")
		}
	}
	return filled
}

// judgePositionsOnNew judges positional arguments that cannot have been written for the old release.
func (to *recipient) judgePositionsOnNew(args []value.Argument) {
	if to.mayTakeReceiver {
		return
	}
	params := to.new.Positional()
	for i, arg := range args[:min(len(args), len(params))] {
		to.judgeField(to.old.Params.Named(params[i].Name), &params[i], arg.Value, arg.At, false)
	}
	if len(args) > len(params) && !to.new.MoreArgs && to.isExact {
		why := rejection{to.symbol(""), report.TooManyArguments, verdictOfOld(to.inOld, to.old.MoreArgs)}
		to.j.reject(why, nil, args[len(params)].At, to.name+"(…) by position", raisesTypeError)
	}
}

// mayBeRenamed reports whether each of two parameters in one position exists in
// only its own release, and nothing about the argument tells them apart.
func (to *recipient) mayBeRenamed(oldParam, newParam *sdk.Field, arg value.Value) bool {
	j := to.j
	return to.old.Params.Named(newParam.Name) == nil && to.new.Params.Named(oldParam.Name) == nil &&
		(j.mayTake(j.new, newParam.Type, arg) || !j.mayTake(j.old, oldParam.Type, arg))
}

// suitsOnlyNew reports whether the types of positional arguments show that they
// are in the new order: one that has moved did not fit before, and all fit now.
func (j *judge) suitsOnlyNew(args []value.Argument, oldParams, newParams sdk.Fields) bool {
	if len(args) > len(newParams) {
		return false
	}
	misfitted := false
	for i, arg := range args {
		if !j.mayTake(j.new, newParams[i].Type, arg.Value) {
			return false
		}
		hasMoved := oldParams[i].Name != newParams[i].Name
		misfitted = misfitted || (hasMoved && !j.mayTake(j.old, oldParams[i].Type, arg.Value))
	}
	return misfitted
}
