package analyzer

import (
	"context"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/budget"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
)

// Job describes one of a server's reviews to the memory budget.
type Job = budget.Job

// StartJob charges to the budget all that is read under the returned context,
// until end is called. Call that when the report is no longer needed.
func (a *Analyzer) StartJob(ctx context.Context, job Job) (_ context.Context, end func()) {
	return a.memory.Open(ctx, job)
}

// HoldMemory waits until the job may keep size more bytes. A tree calls it before
// it brings files into memory.
func HoldMemory(ctx context.Context, size int64) error { return budget.Hold(ctx, size) }

// ShareMemory is HoldMemory for files that other jobs may read too. Those that give
// one key at one time get the files that the first has loaded, and must not change them.
func ShareMemory(ctx context.Context, key [32]byte, size int64, load func() (map[string][]byte, error)) (map[string][]byte, error) {
	return budget.Share(ctx, key, size, load)
}

// MemoryForPages returns the part of the budget that may be kept between jobs,
// and the way to say how much of it is. Reviews have what is not.
func (a *Analyzer) MemoryForPages() (room int64, setKept func(size int64)) {
	return a.memory.RoomToKeep(), a.memory.SetKept
}

// Waiting says that the job waits for a download, until resume is called.
func Waiting(ctx context.Context) (resume func()) { return budget.Waiting(ctx) }

// Dispensable returns a context that ends when another job needs this one's memory.
func Dispensable(ctx context.Context) context.Context { return budget.Dispensable(ctx) }

// memoryToJudge estimates what judging a program on one upgrade takes, besides the
// program itself and the findings, which the job already holds.
func memoryToJudge(head *program.Program, d *draft) int64 {
	// Only the modules that the program touches are modelled, and a file's syntax
	// tree is dropped once nothing that is still to run imports it.
	const shareOfReleases, syntaxPerByte, mostSyntax = 3, 12, 384 << 20
	return release.MemoryToRead(d.oldSource, d.newSource)/shareOfReleases + min(syntaxPerByte*head.Size(), mostSyntax)
}
