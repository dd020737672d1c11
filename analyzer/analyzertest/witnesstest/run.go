// Package witnesstest runs programs on a real release under Pulumi's mock runtime,
// so that tests can hold what wheelwatch says against what Python does.
package witnesstest

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

//go:embed witness.py
var script string

// Job is a set of programs to run on one release.
type Job struct {
	// Release is the path of a wheel or an sdist.
	Release string `json:"release"`
	// Programs holds each program's source by its name. They share one process, and
	// cannot import each other.
	Programs map[string]string `json:"programs"`
	// States is a JSON object that gives, by token, what the mock provider returns for a
	// resource or a function. For any other token it makes up values of the declared types.
	States string `json:"states"`
}

// Outcome is what one program did.
type Outcome struct {
	// Failures are in the program's order. The run goes on after a top-level
	// statement that raises, so that one failure does not hide the next.
	Failures []Failure
	// Requests are what the provider received, sorted by token and name.
	Requests []Request
}

// Failure is a statement that raised.
type Failure struct {
	// Error is the exception's class, such as "TypeError".
	Error, Message string
	// First and Last are the lines of the innermost statement that raised.
	First, Last int
}

// Holds reports whether a line is part of the statement.
func (f Failure) Holds(line int) bool { return f.First <= line && line <= f.Last }

// Request is a resource that a program declared, or a function that it called.
type Request struct {
	Token string
	// Name is empty for a function.
	Name string
	// Inputs is JSON with sorted keys, which are spelled as on the wire.
	Inputs string
}

// Run returns each program's outcome by its name. The release is installed in a throwaway
// folder, and the programs can neither use the network nor start a process.
func Run(tb testing.TB, job Job) map[string]Outcome {
	tb.Helper()
	input, err := json.Marshal(job)
	if err != nil {
		tb.Fatal(err)
	}
	dir := tb.TempDir()
	var stderr bytes.Buffer
	command := exec.CommandContext(tb.Context(), releasetest.Tool(tb, "oracle/bin/python"), "-I", "-c", script)
	command.Dir, command.Env = dir, []string{"HOME=" + dir, "TMPDIR=" + dir}
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	output, err := command.Output()
	var outcomes map[string]Outcome
	if err = cmp.Or(err, json.Unmarshal(output, &outcomes)); err != nil {
		tb.Fatalf("run programs on %s: %v\n%s", job.Release, err, &stderr)
	}
	return outcomes
}
