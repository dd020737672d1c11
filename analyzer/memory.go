package analyzer

import (
	"context"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/budget"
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

// Waiting says that the job waits for a download, until resume is called.
func Waiting(ctx context.Context) (resume func()) { return budget.Waiting(ctx) }
