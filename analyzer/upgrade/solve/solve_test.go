package solve

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

type requires = map[string]specifier.Set

// catalog maps a package to its versions, and each to what it requires.
type catalog map[string]map[string]requires

func (c catalog) Allowed(name string, within specifier.Set) ([]string, error) {
	if c[name] == nil {
		return nil, errors.New("not found")
	}
	return within.Allowed(slices.Collect(maps.Keys(c[name]))), nil
}

func (c catalog) Requires(name, version string) (requires, error) { return c[name][version], nil }

var providers = catalog{
	"aws":   {"6.1": nil, "6.9": {"core": ">=3.5"}, "7.1": {"core": ">=3.5"}},
	"awsx":  {"2.1": {"aws": ">=6,<7"}, "2.2": {"aws": ">=6.5,<7"}, "3.0": {"aws": ">=7,<8"}},
	"eks":   {"3.0": {"aws": ">=6,<7"}, "4.0": {"aws": ">=7,<8"}},
	"stack": {"1": {"awsx": "<3"}, "2": {"awsx": ">=3", "absent": ""}},
	"core":  {"3.1": nil, "3.9": nil},
}

func outline(solution Solution) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(solution.Choices)) {
		words = append(words, name+"="+solution.Choices[name].Version)
	}
	for _, conflict := range solution.Conflicts {
		words = append(words, fmt.Sprintf("%s:%s/%s", conflict.Package, conflict.First.By, conflict.Second.By))
	}
	return strings.Join(words, " ")
}

func TestSolve(t *testing.T) {
	for name, test := range map[string]struct {
		declared map[string]Declared
		want     string
	}{
		"a pin pulls a provider in":        {map[string]Declared{"awsx": {Range: "==2.1"}}, "aws=6.9 awsx=2.1 core=3.9"},
		"a pin holds a range back":         {map[string]Declared{"awsx": {Range: "==2.1"}, "aws": {Range: ">=6"}}, "aws=6.9 awsx=2.1 core=3.9"},
		"a range holds a range back":       {map[string]Declared{"awsx": {Range: "<3"}, "aws": {}}, "aws=6.9 awsx=2.2 core=3.9"},
		"a provider holds a component":     {map[string]Declared{"awsx": {}, "aws": {Range: "==6.1"}}, "aws=6.1 awsx=2.1"},
		"a component holds a component":    {map[string]Declared{"awsx": {}, "eks": {Range: "==3.0"}}, "aws=6.9 awsx=2.2 core=3.9 eks=3.0"},
		"the core holds a provider":        {map[string]Declared{"aws": {}, "core": {Range: "==3.1"}}, "aws=6.1 core=3.1"},
		"at a remove":                      {map[string]Declared{"stack": {Range: "==1"}}, "aws=6.9 awsx=2.2 core=3.9 stack=1"},
		"a package that is not listed":     {map[string]Declared{"stack": {Range: "==2"}}, "absent= aws=7.1 awsx=3.0 core=3.9 stack=2"},
		"a constraint installs nothing":    {map[string]Declared{"aws": {Range: "<7", Constraint: true}}, ""},
		"a constraint limits what is used": {map[string]Declared{"aws": {Range: "<6.5", Constraint: true}, "eks": {}}, "aws=6.1 eks=3.0"},
		"two pins":                         {map[string]Declared{"awsx": {Range: "==2.1"}, "aws": {Range: "==7.1"}}, "aws=7.1 awsx=2.1 core=3.9 aws:/awsx"},
		"two components":                   {map[string]Declared{"awsx": {Range: "==2.1"}, "eks": {Range: "==4.0"}}, "aws= awsx=2.1 eks=4.0 aws:awsx/eks"},
		"a range of which nothing fits":    {map[string]Declared{"awsx": {Range: "<3"}, "aws": {Range: "==7.1"}}, "aws=7.1 awsx=2.2 core=3.9 aws:/awsx"},
		"an override":                      {map[string]Declared{"awsx": {Range: "==2.1"}, "aws": {Range: "==7.1", Override: true}}, "aws=7.1 awsx=2.1 core=3.9"},
		"a range ahead of the index":       {map[string]Declared{"awsx": {Range: "==2.1"}, "aws": {Range: ">=6.95,<7"}}, "aws= awsx=2.1"},
		"a floor above a cap":              {map[string]Declared{"awsx": {Range: "==2.1"}, "aws": {Range: ">=9"}}, "aws= awsx=2.1 aws:/awsx"},
	} {
		if got := outline(Solve(providers, test.declared)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestFirstFittingAsksFewAndFindsTheNewest(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		versions := make([]string, rapid.IntRange(1, 1000).Draw(t, "releases"))
		for i := range versions {
			versions[i] = strconv.Itoa(i)
		}
		want, asked := rapid.IntRange(0, len(versions)-1).Draw(t, "first that fits"), 0
		got, _ := firstFitting(versions, func(version string) bool {
			asked++
			return slices.Index(versions, version) >= want
		})
		if got != want || asked > 20 {
			t.Errorf("got %d after %d questions, want %d", got, asked, want)
		}
	})
}
