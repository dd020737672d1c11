package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// cost is what one whole process took.
type cost struct {
	Wall, CPU time.Duration
	PeakBytes int64
	// Stopped says that the process hit its limit, so the figures are floors.
	Stopped bool
}

func (c cost) floorSign() string {
	if c.Stopped {
		return "over "
	}
	return ""
}

func (c cost) String() string {
	return fmt.Sprintf("%s%.3g s, %d MB", c.floorSign(), c.Wall.Seconds(), c.PeakBytes/1e6)
}

func (c cost) withCPU() string {
	return fmt.Sprintf("%.3g s (%.3g s CPU), %d MB", c.Wall.Seconds(), c.CPU.Seconds(), c.PeakBytes/1e6)
}

func (c cost) ratioTo(ours cost, decimals int) string {
	return fmt.Sprintf("%s%.*f", c.floorSign(), decimals, c.Wall.Seconds()/ours.Wall.Seconds())
}

// measure runs a command, which may exit with any status up to worstStatus.
func measure(command *exec.Cmd, worstStatus int) (cost, error) {
	var complaints strings.Builder
	command.Stderr = &complaints
	start := time.Now()
	err := command.Run()
	state := command.ProcessState
	if state == nil {
		return cost{}, err
	}
	measured := cost{Wall: time.Since(start), CPU: state.UserTime() + state.SystemTime()}
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		measured.PeakBytes = usage.Maxrss
		if runtime.GOOS != "darwin" {
			measured.PeakBytes *= 1024
		}
	}
	if status := state.ExitCode(); status < 0 || status > worstStatus {
		return measured, fmt.Errorf("%s: %w: %s", command.Path, err, &complaints)
	}
	return measured, nil
}

// median runs a command several times, each in an empty folder, and returns
// the middle run with the highest peak of all.
func median(runs, worstStatus int, scratch string, command func(dir string) *exec.Cmd) (cost, error) {
	var costs []cost
	var peak int64
	for range max(runs, 1) {
		dir, err := os.MkdirTemp(scratch, "")
		if err != nil {
			return cost{}, err
		}
		measured, err := measure(command(dir), worstStatus)
		if err := cmp.Or(err, os.RemoveAll(dir)); err != nil {
			return cost{}, err
		}
		costs, peak = append(costs, measured), max(peak, measured.PeakBytes)
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.Wall, b.Wall) })
	middle := costs[len(costs)/2]
	middle.PeakBytes = peak
	return middle, nil
}
