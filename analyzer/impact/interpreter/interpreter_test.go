package interpreter_test

import (
	"runtime"
	"testing"
	"weak"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// unusedSDK serves a program that imports nothing.
type unusedSDK struct{ interpreter.SDK }

// A large repository is hundreds of runs, all kept until the last has ended.
func TestAFinishedRunHoldsNoSyntaxTree(t *testing.T) {
	loaded, err := program.Load(t.Context(), tree.Map{"app.py": "def never_called(ports):\n    return ports\n"}, program.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	graph := loaded.Graph(program.Environment{})
	parsed := graph.Sources[0].Syntax()
	in := interpreter.New(graph, unusedSDK{})
	if _, err := in.Run(t.Context(), graph.Schedule(graph.Sources)); err != nil {
		t.Fatal(err)
	}
	held := weak.Make(parsed)
	runtime.GC()
	if held.Value() != nil {
		t.Error("the tree is still in memory")
	}
	runtime.KeepAlive(in)
}
