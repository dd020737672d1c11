package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// scenario is a change to a repository, and one line for each thing that
// Compare should say about it.
type scenario struct {
	// both holds the files of both sides. In them, «old|new» differs by side.
	both, base, head tree.Map
	want             []string
}

func pick(text string, side int) string {
	for {
		before, rest, found := strings.Cut(text, "«")
		if !found {
			return text
		}
		choices, after, _ := strings.Cut(rest, "»")
		text = before + strings.SplitN(choices, "|", 2)[side] + after
	}
}

func (s scenario) trees() (base, head tree.Map) {
	base, head = tree.Map{}, tree.Map{}
	for name, text := range s.both {
		base[name], head[name] = pick(text, 0), pick(text, 1)
	}
	maps.Copy(base, s.base)
	maps.Copy(head, s.head)
	return base, head
}

func changedPaths(base, head tree.Map) []string {
	return slices.DeleteFunc(sortedKeys(base, head), func(name string) bool {
		old, inBase := base[name]
		current, inHead := head[name]
		return inBase && inHead && old == current
	})
}

func compareMaps(tb testing.TB, base, head tree.Map) Result {
	tb.Helper()
	result, err := Compare(tb.Context(), base, head, changedPaths(base, head), IsProvider)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func runScenarios(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			base, head := s.trees()
			if diff := cmp.Diff(s.want, describe(compareMaps(t, base, head), head)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if got := describe(compareMaps(t, head, head), head); got != nil {
				t.Errorf("a tree differs from itself: %q", got)
			}
		})
	}
}

// describe also lists the Python files of head that each change governs.
func describe(result Result, head tree.Map) []string {
	var lines []string
	for _, change := range result.Moves {
		line := fmt.Sprintf("%s %s -> %s at", change.Package, describeSide(change.Old), describeSide(change.New))
		for _, at := range change.DeclaredIn {
			line += fmt.Sprintf(" %s:%d", at.Path, at.Line)
		}
		governed := slices.DeleteFunc(slices.Sorted(maps.Keys(head)), func(name string) bool {
			return !strings.HasSuffix(name, ".py") || strings.HasSuffix(name, "setup.py") || !change.Governs(name)
		})
		if len(governed) > 0 {
			line += " for " + strings.Join(governed, " ")
		}
		lines = append(lines, line)
	}
	for _, problem := range result.Problems {
		lines = append(lines, fmt.Sprintf("%s:%d %s", problem.Path, problem.Line, problem.Message))
	}
	return lines
}

func describeSide(r *Requirement) string {
	if r == nil {
		return "none"
	}
	text := r.Version + r.Range
	if text == "" {
		text = "*"
	}
	if r.Source.Kind != FromIndex {
		text += fmt.Sprintf("(%s %s)", r.Source.Kind, r.Source.Location)
	} else if !r.Source.isUnnamed() {
		text += "(" + strings.Join(append([]string{r.Source.Index}, r.Source.ExtraIndexes...), "+") + ")"
	}
	for _, hash := range r.Hashes {
		text += "#" + strings.TrimSuffix(hash.Digest+"="+hash.Filename, "=")
	}
	return text
}

// lockOf writes the least that uv.lock, poetry.lock and pdm.lock share. The
// version of package n is on line 3n.
func lockOf(packages ...string) string {
	var text strings.Builder
	for _, pin := range packages {
		name, version, _ := strings.Cut(pin, " ")
		fmt.Fprintf(&text, "[[package]]\nname = %q\nversion = \"%s\"\n", name, version)
	}
	return text.String()
}

// projectOf writes a pyproject.toml with one requirement, on line 2.
func projectOf(requirement string) string {
	return "[project]\ndependencies = [\"" + requirement + "\"]\n"
}
