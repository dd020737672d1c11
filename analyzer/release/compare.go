// Package release works out everything that follows from the content of two
// releases. The result depends on no repository and no index, so it can be cached.
package release

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"sync/atomic"

	"deps.dev/util/pypi"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// Result is the comparison of two releases.
type Result struct {
	Package, OldVersion, NewVersion string

	Files     []report.File
	Findings  []report.Finding
	Additions []report.Addition
	// Problems are files that Python might run but that are past our limits.
	Problems []report.Problem
}

// Releases compares two releases, on all cores. old is nil for a newly added package.
func Releases(ctx context.Context, old, next *wheel.Release) (Result, error) {
	result := Result{Package: pypi.CanonPackageName(next.Metadata.Name), NewVersion: next.Metadata.Version}
	var oldAPI *sdk.API
	newAPI := sdk.Open(next)
	if old != nil {
		result.OldVersion, oldAPI = old.Metadata.Version, sdk.Open(old)
	}
	changes, err := readChanges(ctx, wheel.Pairs(old, next), reader{
		old:   side{api: oldAPI, version: result.OldVersion},
		next:  side{api: newAPI, version: result.NewVersion},
		dense: new(atomic.Int64),
	})
	if err != nil {
		return Result{}, err
	}

	changed := make([]rules.ChangedFile, len(changes))
	paths := make([]string, len(changes))
	for i, change := range changes {
		changed[i], paths[i] = change.ChangedFile, change.listed.Path
		change.listed.Category = change.judgement.Category(oldAPI, newAPI)
		result.Files = append(result.Files, change.listed)
		result.Problems = append(result.Problems, change.problems...)
	}
	var contentFindings []report.Finding
	err = parallel.All(ctx,
		func() (err error) {
			contentFindings, err = rules.CheckContent(old, next, changed)
			return err
		},
		func() (err error) {
			result.Findings, result.Additions, err = rules.CheckAPI(oldAPI, newAPI, paths)
			return err
		})
	if err != nil {
		return Result{}, err
	}
	result.Findings = append(result.Findings, contentFindings...)
	report.SortFindings(result.Findings)
	return result, nil
}

// readChanges returns the pairs that differ, in the order given. Each core
// works with a copy of the blank reader.
func readChanges(ctx context.Context, pairs []wheel.Pair, blank reader) ([]*change, error) {
	// Largest first, so that no core is left with a long file at the end, and
	// each reader's buffers grow only once.
	order := make([]int, len(pairs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizeOf(pairs[b]), sizeOf(pairs[a])) })

	readers := slices.Repeat([]reader{blank}, parallel.Cores)
	changes := make([]*change, len(pairs))
	// The huge pairs are one job, so that their trees are never held all at once.
	huge := sort.Search(len(order), func(i int) bool { return sizeOf(pairs[order[i]]) <= hugeFileSize })
	jobs := slices.AppendSeq([][]int{order[:huge]}, slices.Chunk(order[huge:], 1))
	err := parallel.Each(ctx, len(jobs), len(readers), func(worker, job int) (err error) {
		for _, i := range jobs[job] {
			if readers[worker].isOversizedFor(pairs[i]) {
				readers[worker] = blank
			}
			if changes[i], err = readers[worker].read(pairs[i]); err != nil {
				return err
			}
		}
		return nil
	})
	return slices.DeleteFunc(changes, func(c *change) bool { return c == nil }), err
}

// hugeFileSize is passed by a few files of the largest providers.
const hugeFileSize = 8 << 20

// sizeOf returns the size of the larger side.
func sizeOf(pair wheel.Pair) int64 {
	return max(cmp.Or(pair.New, pair.Old).Size, cmp.Or(pair.Old, pair.New).Size)
}
