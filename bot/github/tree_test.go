package github_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

func sortedPaths(files githubtest.Files) []string { return slices.Sorted(maps.Keys(files)) }

// wantFiles reads the files in one batch.
func (f *fixture) wantFiles(from tree.Tree, want githubtest.Files) {
	f.Helper()
	for _, file := range must(from.Read(f.Context(), sortedPaths(want))) {
		if file.Err != nil || string(file.Data) != want[file.Path] {
			f.Errorf("%s: got %q, %v; want %q", file.Path, file.Data, file.Err, want[file.Path])
		}
	}
}

// numbered makes files that each hold their own path.
func numbered(count int, pattern string) githubtest.Files {
	files := githubtest.Files{}
	for i := range count {
		path := strings.NewReplacer("{i}", fmt.Sprint(i), "{tens}", fmt.Sprint(i/10)).Replace(pattern)
		files[path] = "# " + path + "\n"
	}
	return files
}

func union(parts ...githubtest.Files) githubtest.Files {
	all := githubtest.Files{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}

func TestAFewFilesComeByBlobAndAreShared(t *testing.T) {
	before := githubtest.Files{"uv.lock": "old", "pyproject.toml": "same", "empty": ""}
	after := union(before, githubtest.Files{"uv.lock": "new"})
	f := newFixture(t, githubtest.Options{}, before)
	comparison := f.compare(f.repo.OpenPull(after))

	f.wantFiles(comparison.Head, after)
	f.wantFiles(comparison.Base, before)
	f.wantFiles(comparison.Policy, before)
	f.wantRequests(4, githubtest.RouteBlob)
	f.wantRequests(2, githubtest.RouteTree)
	f.wantRequests(0, githubtest.RouteTarball)
}

func TestListingsThatAreStartedEarlyComeSideBySideAndOnce(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, githubtest.Files{"a": "base"})
	comparison := f.compare(f.repo.OpenPull(githubtest.Files{"a": "head"}))
	var bothAsked sync.WaitGroup
	bothAsked.Add(2)
	f.server.BeforeRequest(func(route, _ string) {
		if route == githubtest.RouteTree {
			bothAsked.Done()
			bothAsked.Wait()
		}
	})
	comparison.StartListing(t.Context())
	f.wantFiles(comparison.Head, githubtest.Files{"a": "head"})
	f.wantFiles(comparison.Policy, githubtest.Files{"a": "base"})
	f.wantRequests(2, githubtest.RouteTree)
}

func TestManyFilesComeByOneTarball(t *testing.T) {
	manifests, source := numbered(100, "p{i}/pyproject.toml"), numbered(300, "p{tens}/m{i}.py")
	unusual, unasked := numbered(20, "pins/{i}.list"), githubtest.Files{"logo.png": "not kept"}
	f := newFixture(t, githubtest.Options{}, union(manifests, source, unusual, unasked))
	comparison := f.compare(f.repo.OpenPull(githubtest.Files{"README": ""}))

	f.wantFiles(comparison.Head, union(manifests, unusual))
	f.wantFiles(comparison.Head, source)
	f.wantFiles(comparison.Base, union(manifests, source))
	f.wantRequests(0, githubtest.RouteBlob)
	f.wantFiles(comparison.Head, unasked)
	f.wantRequests(1, githubtest.RouteBlob)
	f.wantRequests(1, githubtest.RouteDownload)
}

// largeFiles do not compress, so they go to the disk, some in several chunks.
func largeFiles() githubtest.Files {
	files, random := githubtest.Files{}, rand.NewChaCha8([32]byte{})
	for i := range 12 {
		content := make([]byte, i<<16)
		_, _ = random.Read(content)
		files[fmt.Sprint(i, ".py")] = string(content)
	}
	return files
}

func (f *fixture) spoolIn(dir string) {
	app := must(github.NewApp(github.Config{APIURL: f.server.APIURL, AppID: f.server.AppID, PrivateKey: f.server.PrivateKey, SpoolDir: dir}))
	f.client = app.Installation(f.installation.ID).Repository(f.repo.FullName)
}

func TestReviewsOfOneCommitShareItsTarballAndLeaveNoFile(t *testing.T) {
	files, dir := largeFiles(), t.TempDir()
	f := newFixture(t, githubtest.Options{}, files)
	f.spoolIn(dir)
	pull := f.repo.OpenPull(nil)
	var reviews sync.WaitGroup
	for _, comparison := range []*github.Comparison{f.compare(pull), f.compare(pull), f.compare(pull)} {
		reviews.Go(func() {
			if err := tree.Prefetch(t.Context(), comparison.Head, func(string) bool { return true }); err != nil {
				t.Error(err)
			}
			f.wantRequests(1, githubtest.RouteDownload)
			f.wantFiles(comparison.Head, files)
		})
	}
	reviews.Wait()
	f.wantRequests(1, githubtest.RouteDownload)
	f.wantRequests(0, githubtest.RouteBlob)
	if left := must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("files in the spool's folder: %v", left)
	}
}

func TestADiskThatFailsIsNamedWithoutItsPath(t *testing.T) {
	files, dir := largeFiles(), t.TempDir()
	f := newFixture(t, githubtest.Options{}, files)
	f.spoolIn(dir + "/gone")
	_, err := f.compare(f.repo.OpenPull(nil)).Head.Read(t.Context(), sortedPaths(files))
	if !errors.Is(err, github.ErrTransient) || !strings.Contains(err.Error(), "server's disk") || strings.Contains(err.Error(), dir) {
		t.Errorf("got %v", err)
	}
}

func TestFilesThatTheTarballLacksOrAlters(t *testing.T) {
	files := union(numbered(50, "windows/{i}.py"), githubtest.Files{
		".gitattributes":  "hidden export-ignore\nversion.py export-subst\nwindows/*.py eol=crlf\n",
		"hidden/infra.py": "hidden\n", "version.py": "commit = '$Format:%H$'\n", "crlf.py": "committed so\r\n",
	})
	f := newFixture(t, githubtest.Options{}, files)
	f.wantFiles(f.compare(f.repo.OpenPull(nil)).Head, files)
	f.wantRequests(2, githubtest.RouteBlob)
}

func TestTooManyFilesOutsideTheTarballAreRefused(t *testing.T) {
	files := union(numbered(1001, "hidden/{i}.py"), githubtest.Files{".gitattributes": "hidden export-ignore\n"})
	f := newFixture(t, githubtest.Options{}, files)
	_, err := f.compare(f.repo.OpenPull(nil)).Head.Read(t.Context(), sortedPaths(files))
	if !errors.Is(err, github.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	f.wantRequests(0, githubtest.RouteBlob)
}

func TestABrokenDownloadIsRepeated(t *testing.T) {
	files := numbered(500, "m{i}.py")
	f := newFixture(t, githubtest.Options{}, files)
	f.server.FailNext(githubtest.RouteDownload, githubtest.Fault{}, githubtest.Fault{Status: http.StatusBadGateway})
	f.wantFiles(f.compare(f.repo.OpenPull(nil)).Head, files)
	f.wantRequests(3, githubtest.RouteDownload)
	f.wantRequests(0, githubtest.RouteBlob)
}

func TestLinksSubmodulesAndLargeFiles(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, githubtest.Files{
		"shared/pins.txt": "pins", "app/link": githubtest.Symlink("../shared/pins.txt"), "chain": githubtest.Symlink("./app/link"),
		"app/folder": githubtest.Symlink("../shared"), "through": githubtest.Symlink("app/folder/../shared/pins.txt"),
		"loop": githubtest.Symlink("loop"), "up": githubtest.Symlink("../shared/pins.txt"), "root": githubtest.Symlink("/shared/pins.txt"),
		"dangling": githubtest.Symlink("gone"), "vendor": githubtest.Submodule(), "run": githubtest.Executable("#!"),
		"large": strings.Repeat("x", tree.MaxFileSize+1),
	})
	head := f.compare(f.repo.OpenPull(nil)).Head
	f.wantFiles(head, githubtest.Files{"app/link": "pins", "chain": "pins", "through": "pins", "app/folder/pins.txt": "pins", "run": "#!"})

	for path, want := range map[string]string{
		"loop": "too many levels", "up": "leads out", "root": "leads out", "large": tree.ErrTooLarge.Error(),
		"dangling": fs.ErrNotExist.Error(), "vendor": fs.ErrNotExist.Error(), "app/folder": fs.ErrNotExist.Error(), "run/x": fs.ErrNotExist.Error(),
	} {
		if file := must(head.Read(t.Context(), []string{path}))[0]; file.Err == nil || !strings.Contains(file.Err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, file.Err, want)
		}
	}
	if paths := must(head.Paths(t.Context())); slices.Contains(paths, "vendor") || slices.Contains(paths, "shared") {
		t.Errorf("a submodule or a folder is listed: %v", paths)
	}
}

func TestATruncatedTreeCostsFewRequests(t *testing.T) {
	files := union(numbered(2000, "service{tens}/src/m{i}.py"), githubtest.Files{"service99/run": githubtest.Executable(""), "service98/l": githubtest.Symlink("src")})
	f := newFixture(t, githubtest.Options{TreeLimit: 250}, files)
	comparison := f.compare(f.repo.OpenPull(githubtest.Files{"service77/src/m770.py": "changed"}))

	for _, commit := range []tree.Tree{comparison.Policy, comparison.Head} {
		if diff := cmp.Diff(sortedPaths(files), must(commit.Paths(t.Context()))); diff != "" {
			t.Error(diff)
		}
	}
	f.wantFiles(comparison.Head, union(numbered(2000, "service{tens}/src/m{i}.py"), githubtest.Files{"service77/src/m770.py": "changed"}))
	f.wantRequests(4, githubtest.RouteTree)
	f.wantRequests(1, githubtest.RouteDownload)
}

// Wherever GitHub cuts the listing, and whatever the tarball hides, the tree is the commit.
func TestAnyTreeReadsBack(t *testing.T) {
	folders, names := []string{"a", "a.b", "a-b", "b", "hidden", "é"}, []string{"a.py", "a0", "a-", "v.py"}
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			files := githubtest.Files{".gitattributes": "hidden export-ignore\nv.py export-subst\n"}
			for i := range random.IntN(60) {
				path := names[random.IntN(len(names))]
				for range random.IntN(4) {
					path = folders[random.IntN(len(folders))] + "/" + path
				}
				files[path] = fmt.Sprint(i%7, "$Format:%H$")
			}
			f := newFixture(t, githubtest.Options{TreeLimit: 12 + random.IntN(50)}, union(files, githubtest.Files{"b/sub": githubtest.Submodule()}))
			head := f.compare(f.repo.OpenPull(nil)).Head
			if diff := cmp.Diff(sortedPaths(files), must(head.Paths(t.Context()))); diff != "" {
				t.Fatal(diff)
			}
			f.wantFiles(head, files)
		})
	}
}
