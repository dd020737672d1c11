package upgrade

import (
	"context"
	"fmt"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/solve"
)

// environmentsAtOnce bounds the requests under way while environments are worked out.
const environmentsAtOnce = 4

// Move is a package's move as an installer would make it.
type Move struct {
	manifest.Move
	// Via is the package whose requirement moves this one, where no file does.
	Via string
	// Conflicts keep the head from being installed at all.
	Conflicts []rules.Conflict
}

// Complete turns the moves that the dependency files show into those that an
// installer would make. They differ only where there is no lock:
//
//   - pulumi-awsx 2 → 3 also moves pulumi-aws from 6 to 7, though no file names it;
//   - "pulumi-aws>=6" stays on 6 for as long as awsx 2 is beside it;
//   - pulumi-awsx==2.21.1 and pulumi-aws==7.1.0 cannot be installed together.
//
// It fails only when ctx ends.
func (r *Resolver) Complete(ctx context.Context, declared []manifest.Move, watches func(name string) bool) ([]Move, error) {
	var environments []*movingEnvironment
	byPair := map[[2]*manifest.Environment]*movingEnvironment{}
	for i, move := range declared {
		for _, pair := range move.Environments {
			key := [2]*manifest.Environment{pair.Base, pair.Head}
			if byPair[key] == nil {
				byPair[key] = &movingEnvironment{base: pair.Base, head: pair.Head}
				environments = append(environments, byPair[key])
			}
			byPair[key].moves = append(byPair[key].moves, localMove{Move: Move{Move: move.In(pair)}, origin: i})
		}
	}
	err := parallel.Each(ctx, len(environments), environmentsAtOnce, func(_, i int) error {
		r.completeEnvironment(ctx, environments[i], watches)
		return ctx.Err()
	})
	// A range of the core stands for the newest, and has come this far only to be checked for conflicts.
	return slices.DeleteFunc(joinAcross(environments), func(move Move) bool { return move.LeavesCoreOpen() && len(move.Conflicts) == 0 }), err
}

// movingEnvironment is one environment in the two trees, with all that moves in it.
type movingEnvironment struct {
	base, head *manifest.Environment
	moves      []localMove
}

// localMove is a move within one environment.
type localMove struct {
	Move
	// origin is its place among the declared moves, or pulledIn.
	origin int
}

const pulledIn = -1

func (r *Resolver) completeEnvironment(ctx context.Context, e *movingEnvironment, watches func(string) bool) {
	if e.head == nil {
		return // nothing is installed any more
	}
	atBase, atHead := map[string]*manifest.Requirement{}, map[string]*manifest.Requirement{}
	var pairs []manifest.EnvironmentPair
	for _, move := range e.moves {
		atBase[move.Package], atHead[move.Package] = move.Old, move.New
		pairs = append(pairs, move.Environments...)
	}
	var base, head *installation
	if err := parallel.All(ctx,
		func() error { base = r.install(ctx, e.base, atBase, watches); return nil },
		func() error { head = r.install(ctx, e.head, atHead, watches); return nil },
	); err != nil {
		return
	}

	conflicts := head.conflicts(atHead)
	for i := range e.moves {
		move := &e.moves[i]
		if move.New != nil && move.New == atHead[move.Package] {
			move.Conflicts = conflicts[move.Package]
		}
		wasDropped := move.New == nil
		move.Old, move.New = base.effective(move.Package, move.Old), head.effective(move.Package, move.New)
		if wasDropped && move.New != nil {
			// Its line is gone, and a component still installs it.
			move.Via, move.DeclaredIn = head.pulledInBy(move.Package, base), nil
		}
	}

	for _, name := range head.names() {
		_, isDeclaredMove := atHead[name]
		_, wasInstalled := base.Choices[name]
		isInConflict := slices.ContainsFunc(head.Conflicts, func(conflict solve.Conflict) bool { return conflict.Package == name })
		if isDeclaredMove || !wasInstalled || isInConflict || name == manifest.Core {
			continue
		}
		if oldChoice, newChoice := base.chosen(name), head.chosen(name); oldChoice.Range != newChoice.Range {
			e.moves = append(e.moves, localMove{origin: pulledIn, Move: Move{
				Move: manifest.Move{Package: name, Old: oldChoice, New: newChoice, DeclaredIn: head.declaredIn(name), Environments: slices.Clone(pairs)},
				Via:  head.pulledInBy(name, base),
			}})
		}
	}
}

// joinAcross makes one move of those that came out the same in several environments.
func joinAcross(environments []*movingEnvironment) []Move {
	var joined []Move
	places := map[string]int{}
	for _, environment := range environments {
		for _, move := range environment.moves {
			key := fmt.Sprintln(move.origin, move.Package, move.Via, move.Old, move.New)
			at, isRepeat := places[key]
			if !isRepeat {
				places[key] = len(joined)
				joined = append(joined, move.Move)
				continue
			}
			first := &joined[at]
			first.Environments = append(first.Environments, move.Environments...)
			first.Conflicts = append(first.Conflicts, move.Conflicts...)
			first.DeclaredIn = append(first.DeclaredIn, move.DeclaredIn...)
		}
	}
	for i := range joined {
		joined[i].DeclaredIn = report.SortedLocations(joined[i].DeclaredIn)
	}
	return joined
}
