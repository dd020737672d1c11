package tree_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// folder is a temporary folder to build a tree or a repository in.
type folder struct {
	*testing.T
	path string
}

func (f folder) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) write(name, content string) {
	f.Helper()
	f.check(os.MkdirAll(filepath.Dir(filepath.Join(f.path, name)), 0o700))
	f.check(os.WriteFile(filepath.Join(f.path, name), []byte(content), 0o700))
}

func (f folder) run(program string, args ...string) {
	f.Helper()
	if _, err := exec.LookPath(program); err != nil {
		f.Skip(err)
	}
	cmd := exec.CommandContext(f.Context(), program, args...)
	cmd.Dir = f.path
	if output, err := cmd.CombinedOutput(); err != nil {
		f.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
}

func (f folder) commit() {
	f.Helper()
	f.run("git", "add", "--all")
	f.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--allow-empty", "--message=test")
}

func newRepository(t *testing.T) folder {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	f := folder{t, t.TempDir()}
	f.run("git", "init", "--quiet", "--initial-branch=main")
	return f
}

func (f folder) open(ref string) *tree.Checkout {
	f.Helper()
	checkout, err := tree.OpenCheckout(f.Context(), f.path, ref)
	f.check(err)
	return checkout
}

// expect takes the content of each file, or "absent", "large" or "refused".
func (f folder) expect(files tree.Tree, want map[string]string) {
	f.Helper()
	var paths []string
	for path := range want {
		paths = append(paths, path)
	}
	read, err := files.Read(f.Context(), paths)
	f.check(err)
	got := map[string]string{}
	for _, file := range read {
		switch {
		case errors.Is(file.Err, fs.ErrNotExist):
			got[file.Path] = "absent"
		case errors.Is(file.Err, tree.ErrTooLarge):
			got[file.Path] = "large"
		case file.Err != nil:
			got[file.Path] = "refused"
		default:
			got[file.Path] = string(file.Data)
		}
	}
	f.same(want, got)
}

func (f folder) expectPaths(files tree.Tree, want ...string) {
	f.Helper()
	paths, err := files.Paths(f.Context())
	f.check(err)
	f.same(want, paths)
}

func (f folder) same(want, got any) {
	f.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.Errorf("(-want +got):\n%s", diff)
	}
}

// addOddFiles returns what every kind of tree should read from them.
func (f folder) addOddFiles() map[string]string {
	outside := folder{f.T, f.TempDir()}
	outside.write("secret", "secret")
	f.write("a/plain", "plain")
	f.write("a.b", "")
	f.write("odd \n\"é", "odd")
	f.write("large", "")
	f.check(os.Truncate(filepath.Join(f.path, "large"), tree.MaxFileSize+1))
	for name, target := range map[string]string{
		"a/link": "../a/plain", "dangling": "nothing", "loop": "loop", "out": filepath.Join(outside.path, "secret"),
		"up": filepath.Join("..", filepath.Base(outside.path), "secret"),
	} {
		f.check(os.Symlink(target, filepath.Join(f.path, name)))
	}
	return map[string]string{
		"a/plain": "plain", "a.b": "", "odd \n\"é": "odd", "large": "large", "a/link": "plain", "dangling": "absent",
		"loop": "refused", "out": "refused", "up": "refused", "a": "absent", "a/plain/x": "absent", "none": "absent",
	}
}

var oddPaths = []string{"a.b", "a/link", "a/plain", "dangling", "large", "loop", "odd \n\"é", "out", "up"}

func TestDir(t *testing.T) {
	f := folder{t, t.TempDir()}
	want := f.addOddFiles()
	f.write("env/pyvenv.cfg", "")
	f.write("env/lib/python3.12/site-packages/other.py", "")
	f.write(".git/config", "")
	f.run("mkfifo", "pipe")
	f.check(os.Symlink("a", filepath.Join(f.path, "folder")))
	want["pipe"], want["../x"] = "refused", "refused"
	f.expect(tree.Dir(f.path), want)
	f.expectPaths(tree.Dir(f.path), slices.Insert(slices.Clone(oddPaths), 4, "env/pyvenv.cfg")...)
	if _, err := tree.Dir(filepath.Join(f.path, "none")).Paths(t.Context()); err == nil {
		t.Error("a missing folder was listed")
	}
}

func TestOddFilesInGit(t *testing.T) {
	f := newRepository(t)
	want := f.addOddFiles()
	f.commit()
	checkout := f.open("main")
	for _, files := range []tree.Tree{checkout.Base, checkout.Work} {
		f.expect(files, want)
		f.expectPaths(files, oddPaths...)
	}
	f.same(0, len(checkout.Changed))
}

func TestCheckout(t *testing.T) {
	f := newRepository(t)
	for _, name := range []string{"sub/same", "committed", "staged", "edited", "deleted", "renamed", "on-main"} {
		f.write(name, "base "+name)
	}
	f.write(".gitignore", "ignored")
	f.commit()
	f.run("git", "branch", "topic")
	f.write("on-main", "tip")
	f.commit()
	f.run("git", "switch", "--quiet", "topic")
	f.write("committed", "new")
	f.run("git", "mv", "renamed", "moved")
	f.commit()
	for _, name := range []string{"staged", "edited", "untracked", "ignored"} {
		f.write(name, "new")
	}
	f.run("git", "add", "staged")
	f.run("git", "init", "--quiet", "nested")
	f.check(os.Remove(filepath.Join(f.path, "deleted")))

	checkout := folder{t, filepath.Join(f.path, "sub")}.open("main")
	f.same([]string{"committed", "deleted", "edited", "moved", "renamed", "staged", "untracked"}, checkout.Changed)
	f.expect(checkout.Base, map[string]string{"on-main": "base on-main", "committed": "base committed", "moved": "absent"})
	f.expect(checkout.Tip, map[string]string{"on-main": "tip"})
	f.expect(checkout.Work, map[string]string{"edited": "new", "untracked": "new", "ignored": "absent", "deleted": "absent"})
	f.expectPaths(checkout.Work, ".gitignore", "committed", "edited", "moved", "on-main", "staged", "sub/same", "untracked")
}

func TestCheckoutRunsNothing(t *testing.T) {
	f := newRepository(t)
	f.write(".gitattributes", "* filter=a=b diff=x")
	f.write("touched", "same")
	f.commit()
	marker := filepath.Join(t.TempDir(), "ran")
	f.write(".git/hooks/post-index-change", "#!/bin/sh\ntouch "+marker+"\n")
	for _, key := range []string{"filter.a=b.clean", "filter.a=b.process", "diff.x.textconv", "diff.external", "core.fsmonitor"} {
		f.run("git", "config", key, filepath.Join(f.path, ".git/hooks/post-index-change"))
	}
	f.run("git", "config", "filter.a=b.required", "true")
	f.check(os.Chtimes(filepath.Join(f.path, "touched"), time.Time{}, time.Now().Add(-time.Hour)))

	checkout := f.open("main")
	f.expect(checkout.Base, map[string]string{"touched": "same"})
	f.same(0, len(checkout.Changed))
	if _, err := os.Stat(marker); err == nil {
		t.Error("a program that the repository configures was run")
	}
}

func TestCheckoutErrors(t *testing.T) {
	f := newRepository(t)
	f.write("file", "old")
	f.commit()
	f.run("git", "switch", "--quiet", "--orphan", "apart")
	f.commit()
	f.run("git", "switch", "--quiet", "--create", "topic", "main")
	f.write("file", "new")
	f.commit()
	shallow := t.TempDir()
	f.run("git", "clone", "--quiet", "--depth=1", "--no-single-branch", "file://"+f.path, shallow)
	for _, c := range []struct{ folder, ref, want string }{
		{t.TempDir(), "main", "not in a git work tree"},
		{f.path, "nope", "no branch, tag or commit"},
		{f.path, "--all", "no branch, tag or commit"},
		{f.path, "", "no branch, tag or commit"},
		{f.path, "apart", "no commit in common"},
		{shallow, "origin/main", "git fetch --unshallow"},
	} {
		if _, err := tree.OpenCheckout(t.Context(), c.folder, c.ref); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.ref, err, c.want)
		}
	}
}
