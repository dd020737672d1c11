package hunks_test

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/release/linediff"
	"github.com/wheelwatch/wheelwatch/templates/internal/hunks"
)

func draw(name, oldText, newText string) string {
	diff := hunks.Compare(name, []byte(oldText), []byte(newText))
	var parts []int
	for part := range diff.Parts() {
		parts = append(parts, part)
	}
	var b strings.Builder
	for _, table := range diff.HTML("f", parts) {
		b.WriteString(string(table))
	}
	return b.String()
}

// inside returns the text of every element that starts with a tag.
func inside(table, tag string) []string {
	var texts []string
	for _, match := range regexp.MustCompile("<"+tag+"[^>]*>([^<]*)").FindAllStringSubmatch(table, -1) {
		texts = append(texts, html.UnescapeString(match[1]))
	}
	return texts
}

func TestChangedWords(t *testing.T) {
	for _, tc := range []struct {
		name, old, new string
		want           []string
	}{
		{"whole words", "size: Optional[builtins.str] = None\n", "size: Optional[_builtins.str] = None\n", []string{"builtins", "_builtins"}},
		{"a phrase", "The name of an old red zone here\n", "The name of an new blue zone here\n", []string{"old red", "new blue"}},
		{"past an inserted line", "call(first, second)\n", "import os\ncall(first, second, third)\n", []string{", third"}},
		{"unrelated lines", "import os\n", "total = price * count\n", nil},
		{"letters beyond ASCII", "the name is é\n", "the name is è\n", []string{"é", "è"}},
	} {
		if diff := cmp.Diff(tc.want, inside(draw("a.txt", tc.old, tc.new), "mark")); diff != "" {
			t.Errorf("%s: %s", tc.name, diff)
		}
	}
}

func TestHunkInsideADocstring(t *testing.T) {
	source := func(word string) string {
		return "class Other:\n    pass\n@decorated\nclass Bucket(Base):\n    def size(self):\n        '''\nclass Example:\n" +
			strings.Repeat("        text\n", 5) + "        if " + word + " # no comment\n        '''\n        return 1  # comment\n"
	}
	table := draw("a.py", source("this"), source("that"))
	for tag, want := range map[string][]string{
		"b": {"class Bucket"}, `span class="k"`: {"return"}, `span class="c"`: {"# comment"}, `span class="n"`: {"1"}, `mark class="s"`: {"this", "that"},
	} {
		if diff := cmp.Diff(want, inside(table, tag)); diff != "" {
			t.Errorf("<%s>: %s", tag, diff)
		}
	}
}

func TestScopeEndsWithItsBlock(t *testing.T) {
	for source, want := range map[string][]string{
		"class A:\n    pass\nlimit = %d\n":               nil,
		"class A:\n    pass\n@limit(%d)\nclass B: ...\n": nil,
		"async def fetch():\n    return %d\n":            {"async def fetch"},
		"if x:\n    def inner():\n        return %d\n":   nil,
	} {
		if got := inside(draw("a.py", fmt.Sprintf(source, 1), fmt.Sprintf(source, 2)), "b"); !slices.Equal(got, want) {
			t.Errorf("%q: scope %q, want %q", source, got, want)
		}
	}
}

func TestInvisibleChangesAreShown(t *testing.T) {
	table := draw("a.py", "a = 1\nb = 2\nc = 3\n", "a = 1\r\nb = 2 # \u202e\xff\rimport os\nc = 3")
	if diff := cmp.Diff([]string{"CRLF", "no newline at end of file"}, inside(table, "small")); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{`\u202e\xff\r`}, inside(table, `\w+ class="x"`)); diff != "" {
		t.Error(diff)
	}
}

func TestPartsAreBounded(t *testing.T) {
	long := strings.Repeat("word ", 200_000) + "\n"
	diff := hunks.Compare("a.py", nil, []byte(strings.Repeat(long, 20)+strings.Repeat("x = 1\n", 5000)))
	rows := 0
	for part := range diff.Parts() {
		rows += diff.Rows(part)
		if size := len(diff.HTML("f", []int{part})[0]); size > 500_000 {
			t.Errorf("part %d has %d bytes", part, size)
		}
	}
	if rows != 5020 {
		t.Errorf("the parts hold %d rows", rows)
	}
	if !strings.Contains(string(diff.HTML("f", []int{0})[0]), "967,232 more bytes on this line") {
		t.Error("the cut in a long line goes unmentioned")
	}
	for _, line := range []int{1, 8, 9, 3000, 5020} {
		if table := diff.HTML("f", []int{diff.PartOf(hunks.New, line)})[0]; !strings.Contains(string(table), fmt.Sprintf(`id="fR%d"`, line)) {
			t.Errorf("line %d is not in the part named for it", line)
		}
	}
}

// Whatever the text, and however it is coloured, marked and split, the tables hold exactly the diff's lines.
func TestTablesHoldTheDiff(t *testing.T) {
	word := rapid.SampledFrom([]string{"def ", "class ", "x", "é", " ", `"""`, "'", `f"{`, "}", "#", "<b>", "&", "(", "@", "1", "\\", "\n", "\n", "\n"})
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(strings.Join(rapid.SliceOfN(word, 0, 40).Draw(t, "words"), "")+"\n", rapid.SampledFrom([]int{1, 1, 3, 300}).Draw(t, "times"))
	})
	tags, headers := regexp.MustCompile("<[^>]*>"), regexp.MustCompile(`<tr class="hunk"><td[^>]*>[^<]*(<b>[^<]*</b>)?`)
	propertytest.Check(t, func(t *rapid.T) {
		oldText, newText := text.Draw(t, "old"), text.Draw(t, "new")
		var want strings.Builder
		all, _ := linediff.Hunks([]byte(oldText), []byte(newText), 3)
		for _, hunk := range all {
			for line := range hunk.Lines() {
				for _, number := range []int{line.Old, line.New} {
					want.WriteString("|" + strings.TrimPrefix(fmt.Sprint(number), "0"))
				}
				want.WriteString("|" + strings.TrimSuffix(string(line.Text), "\n"))
			}
		}
		cells := strings.ReplaceAll(headers.ReplaceAllString(draw("a.py", oldText, newText), ""), "<td>", "|")
		if got := html.UnescapeString(tags.ReplaceAllString(cells, "")); got != want.String() {
			t.Fatal(cmp.Diff(want.String(), got))
		}
	})
}
