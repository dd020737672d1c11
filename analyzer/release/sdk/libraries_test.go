package sdk_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// library is a hand-written release, as we model it and as Python imports it.
type library struct {
	pin     string
	release *wheel.Release
	api     *sdk.API
	// imported holds the parameters of each name of each module: see testdata/introspect.py.
	imported map[string]map[string][]string
}

func importLibrary(t *testing.T, pin string) library {
	t.Helper()
	name, version, _ := strings.Cut(pin, "==")
	opened := wheeltest.Open(t, releasetest.Real(t, name, version))
	l := library{pin: pin, release: opened, api: sdk.Open(opened)}
	arguments := append([]string{"-I", "-B", "-W", "ignore", "testdata/introspect.py", wheeltest.Install(t, opened)}, l.api.Modules()...)
	cmd := exec.CommandContext(t.Context(), releasetest.Tool(t, "oracle/bin/python"), arguments...)
	cmd.Stderr = os.Stderr
	reply, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", pin, err)
	}
	if err := json.Unmarshal(reply, &l.imported); err != nil || len(l.imported) == 0 {
		t.Fatalf("%s: %d modules imported: %v", pin, len(l.imported), err)
	}
	return l
}

// find looks up "name" or "Class.member" as a program's judge does. It reports
// false only for what is certainly missing.
func (l library) find(module, name string) (sdk.Symbol, bool) {
	outer, member, isMember := strings.Cut(name, ".")
	symbol, found := l.api.Lookup(module, outer)
	if !found || !isMember {
		return symbol, found
	}
	if symbol.Class == nil {
		return sdk.Symbol{Unsure: true}, true
	}
	inner, found := l.api.Resolve(sdk.Ref{Module: symbol.Ref.Module, Name: bind.Join(symbol.Ref.Name, member)})
	// The abc module, typing and the core's own decorators leave marks that no program reads.
	isMark := slices.Contains([]string{"_abc_impl", "_is_protocol", "_is_runtime_protocol", "_pulumi_input_type"}, member)
	if !found && (isMark || l.api.MayHaveUnseenMembers(symbol.Class)) {
		return sdk.Symbol{Unsure: true}, true
	}
	return inner, found
}

func spellParameters(function *sdk.Function) []string {
	var spelled []string
	for _, param := range function.Params {
		if param.Required {
			param.Name += "!"
		}
		spelled = append(spelled, param.Name)
	}
	if function.MoreArgs {
		spelled = append(spelled, "*")
	}
	if function.MoreKeywords {
		spelled = append(spelled, "**")
	}
	return spelled
}

// tally counts what was compared.
type tally struct{ Names, Signatures, Removals, RemovalsNotCertain, Findings int }

// checkModel requires that nothing which Python has is called missing, and that signatures are right.
func (l library) checkModel(t *testing.T, count *tally) {
	t.Helper()
	for module, names := range l.imported {
		if failure := l.api.ImportFailure(module); failure != nil {
			t.Errorf("%s: %s imports, but is said to fail: %+v", l.pin, module, failure)
		}
		for name, want := range names {
			count.Names++
			symbol, found := l.find(module, name)
			if !found {
				t.Errorf("%s: %s.%s is called missing", l.pin, module, name)
			}
			function := symbol.Function
			if symbol.Class != nil && symbol.Class.Kind != sdk.Resource { // whose __init__ only dispatches
				function = l.api.Constructor(symbol.Class)
			}
			if function == nil || function.Opaque || want == nil {
				continue
			}
			count.Signatures++
			isCatchAll := func(parameter string) int { return strings.Count(parameter, "*") }
			slices.SortStableFunc(want, func(a, b string) int { return isCatchAll(a) - isCatchAll(b) })
			if got := spellParameters(function); !slices.Equal(got, want) {
				t.Errorf("%s: %s.%s takes %v, not %v", l.pin, module, name, want, got)
			}
		}
	}
}

// checkUpgrade requires that what Python lost is called missing, or unsure, and
// that Python did lose what a finding says is gone.
func checkUpgrade(t *testing.T, oldLibrary, newLibrary library, count *tally) {
	t.Helper()
	for module, names := range oldLibrary.imported {
		for name := range names {
			if _, kept := newLibrary.imported[module][name]; kept || newLibrary.imported[module] == nil {
				continue
			}
			count.Removals++
			symbol, found := newLibrary.find(module, name)
			if !found {
				continue
			}
			// A submodule is an attribute only once something has imported it, and an instance's attribute is none of its class.
			if symbol.Unsure || symbol.Module != nil || (symbol.Variable != nil && strings.Contains(name, ".")) {
				count.RemovalsNotCertain++
			} else {
				t.Errorf("%s: %s.%s is gone, but is found", newLibrary.pin, module, name)
			}
		}
	}

	compared, err := release.Compare(t.Context(), oldLibrary.release, newLibrary.release)
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range compared.Findings {
		if finding.Level == report.Critical {
			t.Errorf("%s: %s %s %s", newLibrary.pin, finding.Rule, finding.Symbol, finding.Message)
		}
		if finding.Change == nil || finding.Change.Kind != report.Gone {
			continue
		}
		count.Findings++
		if !slices.ContainsFunc(finding.Change.Places, newLibrary.lacks) {
			t.Errorf("%s: Python still has %s, which %s", newLibrary.pin, finding.Symbol, finding.Message)
		}
	}
}

// lacks reports whether Python finds nothing at a place.
func (l library) lacks(place report.Place) bool {
	names := l.imported[place.Owner.Module]
	parameters, hasOwner := names[place.Owner.Name]
	switch {
	case place.Owner.Name == "":
		return names == nil
	case !hasOwner || place.Member == "":
		return !hasOwner
	case place.Access == report.Passed:
		return !slices.Contains(parameters, place.Member) && !slices.Contains(parameters, place.Member+"!")
	default:
		_, hasMember := names[bind.Join(place.Owner.Name, place.Member)]
		return !hasMember
	}
}

// checkLibraries checks each release, and each upgrade to the next release of the same package.
func checkLibraries(t *testing.T, pins []string) {
	t.Helper()
	var count tally
	var previous library
	for _, pin := range pins {
		current := importLibrary(t, pin)
		current.checkModel(t, &count)
		if previous.api != nil && slices.Equal(previous.api.Roots(), current.api.Roots()) {
			checkUpgrade(t, previous, current, &count)
		}
		previous = current
	}
	t.Logf("%+v", count)
	if count.Signatures == 0 || count.Removals == count.RemovalsNotCertain {
		t.Error("no signature or no removal was compared")
	}
}

func TestTheCoreIsModelledAsPythonImportsIt(t *testing.T) {
	checkLibraries(t, []string{"pulumi==3.256.0", "pulumi==3.259.0"})
}

func TestManyLibrariesAreModelledAsPythonImportsThem(t *testing.T) {
	releasetest.Full(t)
	list, err := os.ReadFile("testdata/releases-full.txt")
	if err != nil {
		t.Fatal(err)
	}
	checkLibraries(t, strings.Fields(string(list)))
}
