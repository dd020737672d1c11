package fix_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/fix"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// drawStorage draws one of the ways in which people save a file.
func drawStorage(t *rapid.T) func(text string) string {
	lineEnd := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end")
	start := rapid.SampledFrom([]string{"", "\uFEFF", "# größe 😀\n", "# coding: latin-1\n# gr\xf6\xdfe\n", "# coding: shift_jis\n# \x95\x5c\n"}).Draw(t, "start")
	indentation := rapid.SampledFrom([]string{"    ", "\t", "  "}).Draw(t, "indentation")
	lacksLastLineEnd := rapid.Bool().Draw(t, "no line end at the end")
	return func(text string) string {
		if lacksLastLineEnd {
			text = strings.TrimSuffix(text, "\n")
		}
		return strings.NewReplacer("\n", lineEnd, "    ", indentation).Replace(start + text)
	}
}

func save(t testing.TB, folder string, files tree.Map, mode fs.FileMode) {
	for name, content := range files {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
		check(t, os.Chmod(filepath.Join(folder, name), mode))
	}
}

func load(t testing.TB, folder string) tree.Map {
	entries, err := os.ReadDir(folder)
	check(t, err)
	files := tree.Map{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		check(t, err)
		files[entry.Name()] = string(data)
	}
	return files
}

func gitApply(t testing.TB, folder, patch string) {
	command := exec.CommandContext(t.Context(), "git", "apply", "-")
	command.Dir, command.Stdin = folder, strings.NewReader(patch)
	command.Env = append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(folder), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s\n%q", err, output, patch)
	}
}

// However a file is saved, it ends up as its mended text would have been saved,
// through the command and through the patch, and a second run finds nothing.
func TestEveryOtherByteStays(t *testing.T) {
	u := sampleUpgrade(t)
	cases := []testCase{readCase(t, "testdata/cases/inputs.txtar"), readCase(t, "testdata/cases/names.txtar")}
	propertytest.Check(t, func(r *rapid.T) {
		c := cases[rapid.IntRange(0, len(cases)-1).Draw(r, "case")]
		// These two are mended as they are only beside each other.
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(c.before)), func(name string) bool { return strings.Contains(name, "common") })
		program, store := rapid.SampledFrom(names).Draw(r, "program"), drawStorage(r)
		name := rapid.SampledFrom([]string{"main.py", "my stack.py", "größe.py", `a"b.py`}).Draw(r, "name")
		mode := rapid.SampledFrom([]fs.FileMode{0o600, 0o644, 0o755, 0o444}).Draw(r, "mode")
		before, want := tree.Map{name: store(c.before[program])}, tree.Map{name: store(c.withAll[program])}

		written, patched := t.TempDir(), t.TempDir()
		save(t, written, before, mode)
		save(t, patched, before, 0o644)
		files := u.mend(tree.Dir(written), fix.Options{Unsafe: true}).Files
		check(t, fix.Write(written, files))
		if len(files) > 0 {
			gitApply(t, patched, fix.Patch(files, 1))
		}
		for _, folder := range []string{written, patched} {
			if diff := cmp.Diff(want, load(t, folder)); diff != "" {
				r.Fatalf("(-want +got):\n%s", diff)
			}
		}
		if info, err := os.Stat(filepath.Join(written, name)); err != nil || info.Mode() != mode {
			r.Fatalf("the mode was %v, and is %v (%v)", mode, info.Mode(), err)
		}
		if again := u.mend(tree.Dir(written), fix.Options{Unsafe: true}).Files; len(again) > 0 {
			r.Fatalf("a second run changes:\n%s", fix.Patch(again, 0))
		}
	})
}

func TestAStackFileInUTF16StaysInUTF16(t *testing.T) {
	encode := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		check(t, err)
		return encoded
	}
	code := tree.Map{"Pulumi.yaml": "name: a\nruntime: python\n", "Pulumi.dev.yaml": encode("config:\r\n  demo:endPoint: größe\r\n")}
	folder := t.TempDir()
	save(t, folder, code, 0o644)
	gitApply(t, folder, fix.Patch(sampleUpgrade(t).mend(code, fix.Options{}).Files, 1))
	if got, want := load(t, folder)["Pulumi.dev.yaml"], encode("config:\r\n  demo:endpoint: größe\r\n"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func edited(path string) report.EditedFile {
	return report.EditedFile{Path: path, Original: []byte("old"), Edited: []byte("new")}
}

func TestNothingIsWrittenIfOneFileHasChanged(t *testing.T) {
	folder, files := t.TempDir(), tree.Map{"a.py": "old", "b.py": "saved meanwhile"}
	save(t, folder, files, 0o644)
	if err := fix.Write(folder, []report.EditedFile{edited("a.py"), edited("b.py")}); !errors.Is(err, fix.ErrChanged) || !strings.Contains(err.Error(), "b.py") {
		t.Errorf("got %v", err)
	}
	if diff := cmp.Diff(files, load(t, folder)); diff != "" {
		t.Error(diff)
	}
}

func TestNothingIsWrittenOutsideTheFolder(t *testing.T) {
	folder, outside := t.TempDir(), t.TempDir()
	save(t, outside, tree.Map{"a.py": "old"}, 0o644)
	check(t, os.Symlink(filepath.Join(outside, "a.py"), filepath.Join(folder, "file.py")))
	check(t, os.Symlink(outside, filepath.Join(folder, "folder")))
	for _, path := range []string{"file.py", "folder/a.py", "../" + filepath.Base(outside) + "/a.py"} {
		if err := fix.Write(folder, []report.EditedFile{edited(path)}); err == nil {
			t.Errorf("%s was written", path)
		}
	}
	if diff := cmp.Diff(tree.Map{"a.py": "old"}, load(t, outside)); diff != "" {
		t.Error(diff)
	}
}

func TestALinkInsideTheFolderStaysALink(t *testing.T) {
	const program = "import pulumi_demo\npulumi_demo.BucketV2('a')\n"
	u := sampleUpgrade(t)
	for how, deliver := range map[string]func(folder string, files []report.EditedFile){
		"written": func(folder string, files []report.EditedFile) { check(t, fix.Write(folder, files)) },
		"patched": func(folder string, files []report.EditedFile) { gitApply(t, folder, fix.Patch(files, 1)) },
	} {
		folder := t.TempDir()
		save(t, folder, tree.Map{"real.py": program}, 0o644)
		check(t, os.Symlink("real.py", filepath.Join(folder, "link.py")))
		deliver(folder, u.mend(tree.Dir(folder), fix.Options{}).Files)
		want := strings.ReplaceAll(program, "V2", "")
		if target, _ := os.Readlink(filepath.Join(folder, "link.py")); target != "real.py" || load(t, folder)["real.py"] != want {
			t.Errorf("%s: the link leads to %q, and the files are %q", how, target, load(t, folder))
		}
	}
}
