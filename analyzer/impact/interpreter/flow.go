// Package interpreter follows values through a repository's Python, without running
// it, and judges each use of an SDK against the old release and the new.
//
// It is an abstract interpreter. Modules run in import order, and a call runs
// the function's body with that call's arguments, so that a helper is judged
// by what each caller hands it. A condition that cannot be decided runs both
// ways, and the results are joined. Functions that no call reaches in full are
// then run once more, knowing only their annotations.
//
// The files named sdk_*.go hold what is particular to Pulumi SDKs.
package interpreter

import (
	"context"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// Releases are the two sides of an upgrade, and the findings between them.
type Releases struct {
	Old, New *sdk.API
	Causes   *blame.Index
}

// interpreter is one run over a repository, for one upgrade.
type interpreter struct {
	Releases
	repo *program.Repo
	situation

	clock    tick
	forkedAt tick
	trail    []write

	// fuel counts down by one for each expression. Repeated work stops at reserve.
	fuel, reserve int
	// overdraft is how far below zero copying may take the fuel, so that
	// repeated calls alone never stop a container from being copied.
	overdraft int
	nesting   int
	overran   map[*program.File]string
	blind     blindSpots

	modules map[program.Module]*module
	// unfinished holds the modules with functions that may still need a run of their own.
	unfinished []program.Module
	symbols    map[memberOf]*symbol
	classes    map[*sdk.Type]*sdk.Class
	classTypes map[*sdk.Class]*sdk.Type

	// judgedAt is when the call into the SDK that is being judged began.
	judgedAt tick
	// judged says when each passage was last judged, since judgedBegan.
	judged      map[passage]tick
	judgedBegan tick
	uses        []use
	withdrawn   map[*origin]bool
}

// situation is where the interpreter is, and what surrounds that place.
type situation struct {
	scope *scope
	frame *frame
	// callDepth counts the functions under way, and indirections the partials
	// and other callables between the innermost of them and the next.
	callDepth, indirections int
	conditions
	// caught holds the errors that the program is ready for.
	caught errorSet
	// guessing is the function that is being run without a caller, if any.
	guessing *definition
	// muted says that the expression has been judged before.
	muted bool
	// quotedAt is the string that holds the annotation being read, if any.
	quotedAt *site
	inHint   bool
}

// conditions is what the branches around a place say of it.
type conditions struct {
	// testedAt is when the innermost undecided condition was tested.
	testedAt tick
	premise  *premise
	// doubted says that the code may never run on the new release.
	doubted bool
}

// Result is what a run found.
type Result struct {
	// Uses may list a place more than once.
	Uses []Use
	// Overran says of some files why they could not be followed in full.
	Overran map[*program.File]string
}

// Run follows the programs and all that they import.
func Run(ctx context.Context, source *program.Repo, programs []*program.File, releases Releases) (Result, error) {
	in := &interpreter{
		Releases: releases, repo: source, fuel: startingFuel, overdraft: startingFuel,
		overran: map[*program.File]string{}, blind: blindSpots{lostLists: map[listTail]bool{}},
		modules: map[program.Module]*module{},
		symbols: map[memberOf]*symbol{}, classes: map[*sdk.Type]*sdk.Class{},
		classTypes: map[*sdk.Class]*sdk.Type{}, withdrawn: map[*origin]bool{}, judged: map[passage]tick{},
	}
	for program, spent := range program.Schedule(programs) {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		in.loadModule(program.Module())
		for _, file := range spent {
			in.retire(file)
		}
	}
	for ; len(in.unfinished) > 0; in.unfinished = in.unfinished[1:] {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		if m := in.modules[in.unfinished[0]]; m != nil {
			in.finishModule(m)
		}
	}
	in.judgeLost()
	return Result{in.results(), in.overran}, nil
}

func (in *interpreter) at(pos syntax.Pos) site {
	if in.quotedAt != nil {
		return *in.quotedAt
	}
	return site{in.scope.module.File, pos}
}
