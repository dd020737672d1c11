package judge

import (
	"context"
	"maps"

	"golang.org/x/sync/semaphore"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
)

// run is one batch of programs that has been followed, and whose uses are still drafts.
type run struct {
	*judge
	followed interpreter.Result
}

// Run follows some files as programs, with all that they import, and judges their
// uses of one SDK. Programs that share no file are followed on several cores.
func Run(ctx context.Context, graph *program.Graph, programs []*program.File, releases Releases) (Result, error) {
	schedule := graph.Schedule(programs)
	runs, err := runEach(ctx, graph, schedule.Batches(), releases)
	if err == nil && shareAFile(runs) {
		// An import that only the run could follow, such as import_module(name), has tied two batches.
		runs, err = runEach(ctx, graph, []*program.Schedule{schedule}, releases)
	}
	if err != nil {
		return Result{}, err
	}
	return resultOf(runs), nil
}

func runEach(ctx context.Context, graph *program.Graph, batches []*program.Schedule, releases Releases) ([]run, error) {
	runs := make([]run, len(batches))
	// Together they hold no more syntax trees than one of them may.
	heldSource := semaphore.NewWeighted(interpreter.MaxHeldSource)
	err := parallel.Each(ctx, len(batches), parallel.Cores, func(_, i int) (err error) {
		size := int64(min(batches[i].Size(), interpreter.MaxHeldSource))
		if err := heldSource.Acquire(ctx, size); err != nil {
			return err
		}
		defer heldSource.Release(size)
		runs[i].judge = newJudge(graph, releases)
		runs[i].followed, err = runs[i].in.Run(ctx, batches[i])
		return err
	})
	return runs, err
}

func shareAFile(runs []run) bool {
	wasRun := map[*program.File]bool{}
	for _, r := range runs {
		for file := range r.followed.Files {
			if wasRun[file] {
				return true
			}
			wasRun[file] = true
		}
	}
	return false
}

func resultOf(runs []run) Result {
	// These go by name alone, so where one batch ends and the next begins must not count.
	ownAttributes := map[string]bool{}
	for _, r := range runs {
		maps.Copy(ownAttributes, r.followed.OwnAttributes)
	}
	result := Result{Overran: map[*program.File]string{}, Notices: map[*program.File]string{}}
	for _, r := range runs {
		r.followed.OwnAttributes = ownAttributes
		result.Uses = append(result.Uses, r.settle(r.followed)...)
		result.Declarations = append(result.Declarations, r.calls.declarations()...)
		result.Imports = append(result.Imports, r.imports.list...)
		maps.Copy(result.Overran, r.followed.Overran)
		maps.Copy(result.Notices, r.notices(r.followed.Dropped))
	}
	return result
}
