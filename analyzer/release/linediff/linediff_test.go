package linediff

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// checkDiff requires that the hunks rebuild both sides, number their lines
// rightly, and agree with Count.
func checkDiff(t failer, oldSide, newSide []byte, context int) Stat {
	t.Helper()
	hunks, stat := Hunks(oldSide, newSide, context)
	if counted := Count(oldSide, newSide); counted != stat {
		t.Fatalf("Count gives %+v and Hunks %+v", counted, stat)
	}
	if stat.Binary {
		return stat
	}
	oldLines, newLines := slices.Collect(bytes.Lines(oldSide)), slices.Collect(bytes.Lines(newSide))
	if got := apply(t, oldLines, hunks, Added, func(l Line) int { return l.Old }, func(h Hunk) (int, int) { return h.OldStart, h.OldCount }); !bytes.Equal(got, newSide) {
		t.Fatalf("the hunks do not rebuild the new side")
	}
	if got := apply(t, newLines, hunks, Removed, func(l Line) int { return l.New }, func(h Hunk) (int, int) { return h.NewStart, h.NewCount }); !bytes.Equal(got, oldSide) {
		t.Fatalf("the hunks do not rebuild the old side")
	}
	return stat
}

func apply(t failer, from [][]byte, hunks []Hunk, foreign Op, number func(Line) int, span func(Hunk) (int, int)) []byte {
	var result [][]byte
	done := 0
	for _, hunk := range hunks {
		start, count := span(hunk)
		start -= min(count, 1)
		result, done = append(result, from[done:start]...), start
		for line := range hunk.Lines() {
			if line.Op == foreign || line.Op == Kept {
				result = append(result, line.Text)
			}
			if line.Op == foreign {
				continue
			}
			if done++; number(line) != done || !bytes.Equal(line.Text, from[done-1]) {
				t.Fatalf("line %d appears as %+v", done, line)
			}
		}
		if done != start+count {
			t.Fatalf("%s holds %d lines of a side", hunk.Header(), done-start)
		}
	}
	return bytes.Join(append(result, from[done:]...), nil)
}

// checkMinimal compares with the textbook table.
func checkMinimal(t failer, oldSide, newSide []byte, context int) {
	t.Helper()
	a, b := slices.Collect(strings.Lines(string(oldSide))), slices.Collect(strings.Lines(string(newSide)))
	row := make([]int, len(b)+1)
	for i := range a {
		diagonal := 0
		for j := range b {
			best := max(row[j], row[j+1])
			if a[i] == b[j] {
				best = diagonal + 1
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	want := Stat{Added: len(b) - row[len(b)], Removed: len(a) - row[len(b)]}
	if got := checkDiff(t, oldSide, newSide, context); got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func TestDiffRebuildsBothSidesAndIsMinimal(t *testing.T) {
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "\n", "a\r\n", "a", "ab\n"}), 0, 200)
	propertytest.Check(t, func(t *rapid.T) {
		oldSide, newSide := strings.Join(text.Draw(t, "old"), ""), strings.Join(text.Draw(t, "new"), "")
		checkMinimal(t, []byte(oldSide), []byte(newSide), rapid.IntRange(0, 4).Draw(t, "context"))
	})
}

func numbered(numbers []int) []byte {
	var text []byte
	for _, n := range numbers {
		text = fmt.Appendf(text, "%d\n", n)
	}
	return text
}

func TestSeededDiffsAreMinimal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []struct{ rounds, lines int }{{3000, 12}, {300, 400}, {12, 4000}} {
		for range size.rounds {
			alphabet := 1 + random.IntN(size.lines)>>random.IntN(8)
			oldSide := make([]int, random.IntN(size.lines))
			for i := range oldSide {
				oldSide[i] = random.IntN(alphabet)
			}
			newSide := slices.Clone(oldSide)
			for range random.IntN(size.lines) >> random.IntN(4) {
				at := random.IntN(len(newSide) + 1)
				newSide = slices.Replace(newSide, at, min(at+random.IntN(3), len(newSide)), random.IntN(alphabet+2))
			}
			checkMinimal(t, numbered(oldSide), numbered(newSide), 3)
			checkMinimal(t, numbered(newSide), numbered(oldSide), 0)
		}
	}
}

func TestCounts(t *testing.T) {
	for name, tc := range map[string]struct {
		old, new string
		want     Stat
	}{
		"same":              {"a\nb", "a\nb", Stat{}},
		"added file":        {"", "a\nb", Stat{Added: 2}},
		"emptied":           {"a\n", "", Stat{Removed: 1}},
		"lost last newline": {"a\nb\n", "a\nb", Stat{Added: 1, Removed: 1}},
		"CRLF":              {"a\nb\n", "a\r\nb\r\n", Stat{Added: 2, Removed: 2}},
		"binary":            {"a\n", "a\x00\n", Stat{Binary: true}},
	} {
		if got := checkDiff(t, []byte(tc.old), []byte(tc.new), 3); got != tc.want {
			t.Errorf("%s: got %+v, want %+v", name, got, tc.want)
		}
	}
}

func TestNearbyChangesShareAHunk(t *testing.T) {
	hunks, _ := Hunks([]byte("1\n2\n3\n4\n5\n6\n7\n8\n9\n"), []byte("x\n2\n3\n5\n6\n7\n8\ny\n9\n"), 1)
	var got []string
	for _, hunk := range hunks {
		got = append(got, hunk.Header())
	}
	if want := []string{"@@ -1,5 +1,4 @@", "@@ -8,2 +7,3 @@"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMoreDistinctLinesThanRunesBelowTheSurrogates(t *testing.T) {
	oldSide := rand.New(rand.NewPCG(3, 4)).Perm(70_000)
	newSide := slices.Clone(oldSide)
	for _, i := range []int{0, 0xD800, 0xDC00, 0xFFFD, 69_998} {
		newSide[i], newSide[i+1] = newSide[i+1], newSide[i]
	}
	if got, want := checkDiff(t, numbered(oldSide), numbered(newSide), 3), (Stat{Added: 5, Removed: 5}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWorkPastTheBudgetIsLabelledApproximate(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	long := bytes.Repeat([]byte("\n"), maxLines)
	for name, sides := range map[string][2][]byte{
		"shuffled":       {numbered(random.Perm(60_000)), numbered(random.Perm(60_000))},
		"too many lines": {slices.Concat([]byte("a\n"), long, []byte("a\n")), []byte("b\n\nb\n")},
	} {
		if stat := checkDiff(t, sides[0], sides[1], 3); !stat.Approximate {
			t.Errorf("%s: got %+v", name, stat)
		}
	}
}

func TestARemovedBlockKeepsItsOwnDecorator(t *testing.T) {
	const first, second = "@property\ndef a(): ...\n\n", "@property\ndef b(): ...\n\n"
	hunks, _ := Hunks([]byte(first+second), []byte(second), 0)
	if len(hunks) != 1 || hunks[0].Header() != "@@ -1,3 +0,0 @@" {
		t.Errorf("got %+v", hunks)
	}
}

// A bound that is too low would let go-diff run for hours.
func TestTheDistanceBoundIsNeverTooLow(t *testing.T) {
	lines := rapid.SliceOfN(rapid.IntRange(0, 40), 2, 60)
	propertytest.Check(t, func(t *rapid.T) {
		c := compare(numbered(lines.Draw(t, "old")), numbered(lines.Draw(t, "new")))
		oldSide, newSide := c.old.symbols, c.new.symbols
		distance := len(oldSide) + len(newSide) - 2*sum(c.gains(oldSide, newSide))
		if bound := c.distanceBound(oldSide, newSide); bound < distance {
			t.Fatalf("the bound is %d, and the distance %d", bound, distance)
		}
	})
}
