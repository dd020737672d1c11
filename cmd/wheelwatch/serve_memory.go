package main

import (
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// besideBudget is for what the budget does not count: connections, webhooks, the
// database, opened pages, and garbage that is not collected yet.
const besideBudget = 128 * mebibyte

// limitMemory sets the collector's soft limit, unless the user has, and returns
// the budget that fits in the process's cgroup.
func limitMemory(wantedBudget int64) (budget int64) {
	cgroup, _ := memlimit.FromCgroup() // 0 where there is none, or it has no limit
	budget, softLimit := memoryLimits(wantedBudget, int64(min(cgroup, 1<<62)))
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit)
	}
	return budget
}

// memoryLimits leaves an eighth of a cgroup to the program's code and to the kernel.
func memoryLimits(wantedBudget, cgroup int64) (budget, softLimit int64) {
	if cgroup == 0 {
		return wantedBudget, wantedBudget + besideBudget
	}
	budget = min(wantedBudget, cgroup/4*3)
	return budget, min(budget+besideBudget, cgroup/8*7)
}
