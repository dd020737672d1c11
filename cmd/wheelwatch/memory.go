package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstCollection is more than a small upgrade allocates in all.
	firstCollection = 64 << 20
	// growthPercent lets the heap triple between collections. Most of what a run allocates stays in use.
	growthPercent = 200
	// softMemoryLimit is where the collector starts to work harder, rather than let
	// the heap grow. The largest real upgrade fits.
	softMemoryLimit = 900 << 20
)

// tuneCollector suits the garbage collector to one short run, unless the user has set it.
func tuneCollector() {
	if os.Getenv("GOMEMLIMIT") != "" || os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	// This object is garbage from the start, so its cleanup follows the first collection.
	runtime.AddCleanup(new(*byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(softMemoryLimit)
	}, growthPercent)
}
