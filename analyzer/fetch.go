package analyzer

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
)

// downloadsAtOnce counts upgrades. Each downloads its two releases side by side.
const downloadsAtOnce = 4

// fetch downloads the releases of each move into its draft, and then the head's code.
//
// The cores are not left idle meanwhile: releases that have arrived are compared.
// The result goes only into the cache, so that a review which then waits for a
// slow download holds no memory.
func (a *Analyzer) fetch(ctx context.Context, resolver *upgrade.Resolver, head tree.Tree, moves []upgrade.Move, drafts []*draft) error {
	arrived := make(chan *upgrade.Resolved, len(moves))
	var awaited atomic.Int64
	awaited.Store(int64(len(moves)))
	if tree.IsRemote(head) {
		awaited.Add(1)
	}

	download := func() error {
		defer close(arrived)
		defer awaited.Store(0)
		err := parallel.Each(ctx, len(moves), downloadsAtOnce, func(_, i int) error {
			resolved, err := resolver.Resolve(ctx, moves[i].Move)
			if err != nil {
				return err
			}
			drafts[i].resolved, resolved.Facts.Conflicts = resolved, moves[i].Conflicts
			awaited.Add(-1)
			arrived <- resolved
			return nil
		})
		if err != nil {
			return err
		}
		return prefetchCode(ctx, head, drafts)
	}
	compareMeanwhile := func() error {
		for resolved := range arrived {
			if awaited.Load() > 0 && len(resolved.Pairs) > 0 {
				// A pair that fails is compared again in its turn, which reports the fault.
				_ = parallel.Guard(func() error {
					return a.comparer.Prepare(ctx, resolved.Pairs[0].Old.Source, resolved.Pairs[0].New.Source)
				})
			}
		}
		return nil
	}
	return parallel.All(ctx, download, compareMeanwhile)
}

// prefetchCode downloads the source that the drafts will be judged on.
func prefetchCode(ctx context.Context, head tree.Tree, drafts []*draft) error {
	fetched := slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return len(d.resolved.Pairs) == 0 })
	if len(fetched) == 0 {
		return nil
	}
	return tree.Prefetch(ctx, head, func(path string) bool {
		return strings.HasSuffix(path, ".py") && slices.ContainsFunc(fetched, func(d *draft) bool { return d.governs == nil || d.governs(path) })
	})
}
