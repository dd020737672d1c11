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

// byDefault is the watchlist of a repository that ignores one package.
type byDefault struct{}

func (w byDefault) Watches(name string) bool { return IsWatched(name) && !w.Ignores(name) }
func (byDefault) Ignores(name string) bool   { return name == "ignored" }

// patchesOf gives each changed file one hunk, with three lines of context as GitHub does.
func patchesOf(base, head tree.Map) map[string]string {
	patches := map[string]string{}
	for _, name := range changedPaths(base, head) {
		olds, news := strings.Split(base[name], "\n"), strings.Split(head[name], "\n")
		start, end := 0, 0
		for start < min(len(olds), len(news)) && olds[start] == news[start] {
			start++
		}
		for end < min(len(olds), len(news))-start && olds[len(olds)-1-end] == news[len(news)-1-end] {
			end++
		}
		var patch strings.Builder
		write := func(sign string, lines []string) {
			for _, line := range lines {
				patch.WriteString(sign + line + "\n")
			}
		}
		write(" ", olds[max(start-3, 0):start])
		write("-", olds[start:len(olds)-end])
		write("+", news[start:len(news)-end])
		write(" ", news[len(news)-end:][:min(end, 3)])
		patches[name] = "@@ -1 +1 @@\n" + patch.String()
	}
	return patches
}

func compareMaps(tb testing.TB, base, head tree.Map) Result {
	tb.Helper()
	result, err := Compare(tb.Context(), Proposal{Base: base, Head: head, Changed: changedPaths(base, head)}, byDefault{})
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
			patched := Proposal{Base: base, Head: head, Changed: changedPaths(base, head), Patches: patchesOf(base, head)}
			result, err := Compare(t.Context(), patched, byDefault{})
			must(t, err)
			if diff := cmp.Diff(s.want, describe(result, head)); diff != "" {
				t.Errorf("with patches (-want +got):\n%s", diff)
			}
			if s.want != nil && !MayMatter(patched.Changed, patched.Patches) {
				t.Error("MayMatter is false")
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
		// The way out follows the last semicolon, and every problem must have one.
		cause := problem.Message[:strings.LastIndex(problem.Message, "; ")]
		lines = append(lines, fmt.Sprintf("%s:%d %s", problem.Path, problem.Line, cause))
	}
	for _, other := range result.NotExamined {
		lines = append(lines, fmt.Sprintf("not examined: %s %s -> %s in %s", other.Package, other.Old, other.New, other.Path))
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
	if len(r.Source.FirstIndexes) > 0 {
		text += " first " + strings.Join(r.Source.FirstIndexes, ",")
	}
	if r.NoBinary {
		text += " no-binary"
	}
	if r.PreReleases {
		text += " pre"
	}
	for _, file := range r.Unhashed {
		text += "@" + file.Address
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
