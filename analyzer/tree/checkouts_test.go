package tree_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

func (f folder) link(name, target string) {
	f.Helper()
	f.check(os.MkdirAll(filepath.Dir(filepath.Join(f.path, name)), 0o700))
	f.check(os.Symlink(target, filepath.Join(f.path, name)))
}

func (f folder) clone(options ...string) folder {
	f.Helper()
	cloned := folder{f.T, f.TempDir()}
	args := append([]string{"-c", "protocol.file.allow=always", "clone", "--quiet"}, options...)
	f.run("git", append(args, "file://"+f.path, cloned.path)...)
	return cloned
}

func (f folder) addSubmodule(from folder, path string) {
	f.Helper()
	f.run("git", "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", "file://"+from.path, path)
}

// expectLinks takes the target of each link, or its error.
func (f folder) expectLinks(files tree.Tree, want map[string]string) {
	f.Helper()
	links, err := files.Links(f.Context())
	f.check(err)
	got := map[string]string{}
	for _, link := range links {
		if got[link.Path] = link.Target; link.Err != nil {
			got[link.Path] = link.Err.Error()
		}
	}
	f.same(want, got)
}

func (f folder) expectErr(files tree.Tree, path string, want error) {
	f.Helper()
	read, err := files.Read(f.Context(), []string{path})
	f.check(err)
	if !errors.Is(read[0].Err, want) {
		f.Errorf("%s: got %v, want %v", path, read[0].Err, want)
	}
}

func TestEveryKindOfTreeAgrees(t *testing.T) {
	f := newRepository(t)
	f.write("common/net.py", "net")
	f.write("web/main.py", "main")
	f.link("web/common", "../common")
	f.link("api/net.py", "../web/common/net.py")
	f.link("api/away", "../../elsewhere")
	f.commit()
	sparse := f.clone()
	sparse.run("git", "sparse-checkout", "set", "web")
	sparseIndex := f.clone()
	sparseIndex.run("git", "sparse-checkout", "set", "--sparse-index", "api")

	for name, files := range map[string]tree.Tree{
		"commit": f.open("main").Base, "work": f.open("main").Work, "folder": tree.Dir(f.path),
		"sparse": sparse.open("main").Work, "sparse index": sparseIndex.open("main").Work,
		"no links on disk": f.clone("--config", "core.symlinks=false").open("main").Work,
	} {
		t.Run(name, func(t *testing.T) {
			f := folder{t, f.path}
			f.expect(files, map[string]string{
				"common/net.py": "net", "web/main.py": "main", "web/common/net.py": "net", "api/net.py": "net",
				"web/common": "absent", "web/common/none.py": "absent", "api/away/x": "refused",
			})
			f.expectLinks(files, map[string]string{
				"web/common": "common", "api/net.py": "common/net.py", "api/away": tree.ErrLinkEscapes.Error(),
			})
		})
	}
	f.same(0, len(sparse.open("main").Changed))
	f.expectPaths(sparse.open("main").Work, "api/away", "api/net.py", "common/net.py", "web/common", "web/main.py")
}

func TestAPartialCloneSaysWhatItLacks(t *testing.T) {
	f := newRepository(t)
	f.write("in/file", "in")
	f.write("out/file", "out")
	f.commit()
	f.run("git", "config", "uploadpack.allowFilter", "true")
	partial := f.clone("--filter=blob:none", "--sparse")
	partial.run("git", "sparse-checkout", "set", "in")

	checkout := partial.open("origin/main")
	for _, files := range []tree.Tree{checkout.Base, checkout.Work} {
		f.expectPaths(files, "in/file", "out/file")
		f.expect(files, map[string]string{"in/file": "in"})
		f.expectErr(files, "out/file", tree.ErrNotFetched)
	}

	f.run("git", "switch", "--quiet", "--create", "topic")
	f.write("in/file", "new")
	f.commit()
	_, err := f.clone("--filter=blob:none").open("origin/main").Base.Read(t.Context(), []string{"in/file"})
	if !errors.Is(err, tree.ErrNotFetched) {
		t.Errorf("without the base's files: got %v", err)
	}
}

func TestSubmodules(t *testing.T) {
	inner := newRepository(t)
	inner.write("deep.py", "deep")
	inner.commit()
	library := newRepository(t)
	library.write("net.py", "old")
	library.write("same.py", "same")
	library.addSubmodule(inner, "inner")
	library.commit()
	f := newRepository(t)
	f.addSubmodule(library, "vendor/lib")
	f.commit()
	library.write("net.py", "new")
	library.commit()
	f.run("git", "switch", "--quiet", "--create", "topic")
	f.run("git", "-C", "vendor/lib", "-c", "protocol.file.allow=always", "pull", "--quiet")
	f.commit()

	t.Run("checked out", func(t *testing.T) {
		checkout := folder{t, f.path}.clone("--recurse-submodules").open("origin/main")
		f := folder{t, f.path}
		f.same([]string{"vendor/lib/net.py"}, checkout.Changed)
		f.expect(checkout.Base, map[string]string{"vendor/lib/net.py": "old", "vendor/lib/inner/deep.py": "deep"})
		f.expect(checkout.Work, map[string]string{"vendor/lib/net.py": "new", "vendor/lib/inner/deep.py": "deep"})
		f.expectLinks(checkout.Work, map[string]string{})
	})
	t.Run("not checked out", func(t *testing.T) {
		f := folder{t, f.path}.clone()
		checkout := f.open("origin/main")
		f.same([]string{"vendor/lib/"}, checkout.Changed)
		f.same(0, len(f.open("HEAD").Changed))
		for _, files := range []tree.Tree{checkout.Base, checkout.Work} {
			f.expectPaths(files, ".gitmodules")
			f.expectErr(files, "vendor/lib/net.py", tree.ErrSubmodule)
			f.expectErr(files, "vendor/net.py", fs.ErrNotExist)
		}
		for _, files := range []tree.Tree{checkout.Base, checkout.Work, tree.Dir(f.path)} {
			f.expectLinks(files, map[string]string{"vendor/lib": tree.ErrSubmodule.Error()})
		}
	})
	t.Run("without the base's commit", func(t *testing.T) {
		f := folder{t, f.path}.clone("--recurse-submodules", "--shallow-submodules")
		checkout := f.open("origin/main")
		f.same("vendor/lib/", checkout.Changed[0])
		f.expectErr(checkout.Base, "vendor/lib/net.py", tree.ErrSubmodule)
		f.expect(checkout.Work, map[string]string{"vendor/lib/net.py": "new"})
	})
	t.Run("edited inside, with a filter that must not run", func(t *testing.T) {
		f := folder{t, f.path}.clone("--recurse-submodules")
		marker := filepath.Join(t.TempDir(), "ran")
		f.write("vendor/lib/.gitattributes", "* filter=x")
		f.write("vendor/lib/same.py", "edit")
		f.run("git", "-C", "vendor/lib", "config", "filter.x.clean", "touch "+marker)
		f.same([]string{"vendor/lib/.gitattributes", "vendor/lib/same.py"}, f.open("HEAD").Changed)
		if _, err := os.Stat(marker); err == nil {
			t.Error("a program that the submodule configures was run")
		}
	})
}
