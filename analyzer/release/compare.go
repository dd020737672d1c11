// Package release works out everything that follows from the content of two
// releases. The result depends on no repository and no index, so it can be cached.
//
// [Compare] takes pulumi-aws 6 and 7 through these steps, each a package below this one:
//
//	wheel     pairs the files by where they are installed. Most pairs have the
//	          same compressed bytes, and are never inflated.
//	          ec2/eip.py differs, so it is read and parsed, once, for all of:
//	linediff    how many lines it gains and loses
//	cosmetic    whether more than its docs and layout changed
//	callscan    whether it starts a process, uses the network or the like
//	sdk         the classes and functions that it defines
//	docstring   the defaults, valid values and the like that its docs state
//	apidiff   finds the change: ec2.Eip.vpc is gone
//	successor checks what the advice says to write in its place
//	audit     finds what else is new: files that run, the plugin, dependencies
//
// Those give facts, which package rules then words as findings:
// "ec2.Eip.vpc is no longer an input or an output".
//
// [Pair] opens two release files, and [Comparer] keeps the results on disk.
package release

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"sync/atomic"

	"deps.dev/util/pypi"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/apidiff"
	"github.com/wheelwatch/wheelwatch/analyzer/release/audit"
	"github.com/wheelwatch/wheelwatch/analyzer/release/docstring"
	"github.com/wheelwatch/wheelwatch/analyzer/release/successor"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// Result is the comparison of two releases.
type Result struct {
	Package, OldVersion, NewVersion string
	// IsLibrary says that the package is written by hand, as the core is, and is no provider.
	IsLibrary bool

	Files []report.File
	// Findings about the API each hold their typed Change.
	Findings  []report.Finding
	Additions []report.Addition
	// Problems are files that Python might run but that are past our limits.
	Problems []report.Problem
}

// Compare compares two releases, on all cores. oldRelease is nil for a newly added package.
func Compare(ctx context.Context, oldRelease, newRelease *wheel.Release) (Result, error) {
	return (&Pair{Old: oldRelease, New: newRelease}).compare(ctx)
}

func (p *Pair) compare(ctx context.Context) (Result, error) {
	oldRelease, newRelease := p.Old, p.New
	oldAPI, newAPI := p.APIs()
	result := Result{Package: pypi.CanonPackageName(newRelease.Metadata.Name), NewVersion: newRelease.Metadata.Version}
	if oldRelease != nil {
		result.OldVersion = oldRelease.Metadata.Version
	}
	files, err := readChangedFiles(ctx, wheel.Pairs(oldRelease, newRelease), reader{
		old:   side{api: oldAPI, version: result.OldVersion, parser: syntax.Parser{SharesAnnotations: true}},
		new:   side{api: newAPI, version: result.NewVersion, parser: syntax.Parser{SharesAnnotations: true}},
		dense: new(atomic.Int64),
	})
	if err != nil {
		return Result{}, err
	}

	scanned := make([]audit.ChangedFile, len(files))
	paths := make([]string, len(files))
	var docstrings []docstring.Difference
	for i, file := range files {
		docstrings = append(docstrings, file.docstrings...)
		scanned[i], paths[i] = file.ChangedFile, file.listed.Path
		// A file's category may depend on other modules, so it waits until all are read.
		file.listed.Category = file.classification.Category(oldAPI, newAPI)
		result.Files = append(result.Files, file.listed)
		result.Problems = append(result.Problems, file.problems...)
	}
	facts := rules.Facts{Package: result.Package}
	err = parallel.All(ctx,
		func() (err error) {
			facts.Contents, err = audit.Compare(oldRelease, newRelease, scanned)
			return err
		},
		func() (err error) {
			facts.Changes, err = apidiff.Compare(oldAPI, newAPI, paths)
			return err
		})
	if err != nil {
		return Result{}, err
	}
	docstring.AddNotices(facts.Changes, docstrings)
	facts.Changes = append(facts.Changes, docstring.Changes(oldAPI, newAPI, docstrings)...)
	docstring.TranslateNotices(oldAPI, newAPI, facts.Changes)
	successor.CheckAdvice(oldAPI, newAPI, facts.Changes)
	result.IsLibrary = facts.Contents.IsLibrary
	result.Findings, result.Additions = rules.Run(facts), additionsAmong(facts.Changes)
	return result, nil
}

// readChangedFiles returns the pairs that differ, in the order given. Each core
// works with a copy of the blank reader.
func readChangedFiles(ctx context.Context, pairs []wheel.Pair, blank reader) ([]*changedFile, error) {
	// Largest first, so that no core is left with a long file at the end, and
	// each reader's buffers grow only once.
	order := make([]int, len(pairs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizeOf(pairs[b]), sizeOf(pairs[a])) })

	readers := slices.Repeat([]reader{blank}, parallel.Cores)
	files := make([]*changedFile, len(pairs))
	// The huge pairs are one job, so that their trees are never held all at once.
	huge := sort.Search(len(order), func(i int) bool { return sizeOf(pairs[order[i]]) <= hugeFileSize })
	jobs := slices.AppendSeq([][]int{order[:huge]}, slices.Chunk(order[huge:], 1))
	err := parallel.Each(ctx, len(jobs), len(readers), func(worker, job int) (err error) {
		for _, i := range jobs[job] {
			if readers[worker].isOversizedFor(pairs[i]) {
				readers[worker] = blank
			}
			if files[i], err = readers[worker].read(pairs[i]); err != nil {
				return err
			}
		}
		return nil
	})
	return slices.DeleteFunc(files, func(file *changedFile) bool { return file == nil }), err
}

// hugeFileSize is passed by a few files of the largest providers.
const hugeFileSize = 8 << 20

// sizeOf returns the size of the larger side.
func sizeOf(pair wheel.Pair) int64 {
	return max(cmp.Or(pair.New, pair.Old).Size, cmp.Or(pair.Old, pair.New).Size)
}
