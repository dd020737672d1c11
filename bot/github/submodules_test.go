package github_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// mounting returns the files that put a commit at the folder "lib".
func mounting(url, sha string) githubtest.Files {
	return githubtest.Files{".gitmodules": fmt.Sprintf("[submodule \"lib\"]\n\tpath = lib\n\turl = %s\n", url), "lib": githubtest.SubmoduleAt(sha)}
}

// library creates a repository, and returns it with a commit that has net.py.
func library(account *githubtest.Installation, private bool) (*githubtest.Repo, string) {
	repo := account.CreateRepo("lib", githubtest.Files{"README": "same"})
	repo.SetPrivate(private)
	return repo, repo.Commit(githubtest.DefaultBranch, githubtest.Files{"net.py": "first"})
}

// readsLibrary also requires that a submodule that is not read says so.
func (f *fixture) readsLibrary(from tree.Tree) bool {
	f.Helper()
	file := must(from.Read(f.Context(), []string{"lib/net.py"}))[0]
	if file.Err != nil && !errors.Is(file.Err, tree.ErrSubmodule) {
		f.Errorf("got %v", file.Err)
	}
	return len(file.Data) > 0
}

func TestASubmoduleIsFoundByItsAddressAndNeverFetched(t *testing.T) {
	f := newFixture(t, githubtest.Options{Enterprise: true}, nil)
	_, sha := library(f.installation, false)
	for address, found := range map[string]bool{
		"../lib.git": true, "../../Acme/LIB": true, f.server.WebURL + "/acme/lib.git/": true,
		"git@127.0.0.1:acme/lib.git": true, "ssh://git@127.0.0.1:22/acme/lib": true,
		"https://git.example/acme/lib": false, "git@git.example:acme/lib": false, "/srv/acme/lib": false, "": false,
		"../missing": false, "../../../acme/lib": false, f.server.WebURL + "/acme/..": false, f.server.WebURL + "/acme/lib/pulls": false,
	} {
		if got := f.readsLibrary(f.compare(f.repo.OpenPull(mounting(address, sha))).Head); got != found {
			t.Errorf("%q: read is %v", address, got)
		}
	}
}

func TestAPrivateSubmoduleIsReadOnlyForAPrivateRepositoryThatAlreadyHasIt(t *testing.T) {
	for name, tc := range map[string]struct {
		outerPrivate, libraryPrivate, elsewhere bool
		// branch has the submodule before the pull request, which is made against it.
		branch string
		want   bool
	}{
		"public in public":             {want: true},
		"another account's public":     {elsewhere: true, want: true},
		"private in public":            {libraryPrivate: true, branch: githubtest.DefaultBranch},
		"private in private":           {outerPrivate: true, libraryPrivate: true, branch: githubtest.DefaultBranch, want: true},
		"added by the pull request":    {outerPrivate: true, libraryPrivate: true},
		"added on the author's branch": {outerPrivate: true, libraryPrivate: true, branch: "mine"},
		"another account's private":    {outerPrivate: true, libraryPrivate: true, elsewhere: true, branch: githubtest.DefaultBranch},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, githubtest.Options{}, nil)
			f.repo.SetPrivate(tc.outerPrivate)
			account := f.installation
			if tc.elsewhere {
				account = f.server.Install("other")
			}
			repo, sha := library(account, tc.libraryPrivate)
			files := mounting("../../"+repo.FullName, sha)
			if tc.branch != "" {
				f.repo.Commit(tc.branch, files)
			}
			comparison := f.compare(f.repo.OpenPullWith(githubtest.PullOptions{Base: tc.branch}, files))
			if got := f.readsLibrary(comparison.Head); got != tc.want {
				t.Errorf("read is %v", got)
			}
			for _, request := range f.server.Requests(githubtest.RouteTree, githubtest.RouteBlob, githubtest.RouteTarball) {
				if !tc.want && strings.Contains(request.Path, "/lib/") {
					t.Errorf("asked for %s", request.Path)
				}
			}
		})
	}
}

func TestAMovedSubmoduleChangesTheFilesInside(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	repo, first := library(f.installation, false)
	f.repo.Commit(githubtest.DefaultBranch, mounting("../lib", first))
	second := repo.Commit(githubtest.DefaultBranch, githubtest.Files{"net.py": "second"})

	comparison := f.compare(f.repo.OpenPull(mounting("../lib", second)))
	if !slices.Equal(comparison.Changed, []string{"lib/net.py"}) {
		t.Errorf("got changes %v", comparison.Changed)
	}
	f.wantFiles(comparison.Base, githubtest.Files{"lib/net.py": "first"})
	f.wantFiles(comparison.Head, githubtest.Files{"lib/net.py": "second"})

	dropped := f.compare(f.repo.OpenPull(mounting("../lib", strings.Repeat("0", 40))))
	if !slices.Contains(dropped.Changed, "lib/") || f.readsLibrary(dropped.Head) {
		t.Errorf("a commit that is gone gave the changes %v", dropped.Changed)
	}
}

func TestAnOutageIsNotTakenForASubmoduleThatCannotBeRead(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	_, sha := library(f.installation, false)
	f.repo.Commit(githubtest.DefaultBranch, mounting("../lib", sha))
	head := f.compare(f.repo.OpenPull(githubtest.Files{"README": "text"})).Head
	f.server.FailNext(githubtest.RouteRepository, slices.Repeat([]githubtest.Fault{{Status: http.StatusBadGateway}}, 4)...)
	if _, err := head.Paths(t.Context()); !errors.Is(err, github.ErrTransient) {
		t.Errorf("got %v", err)
	}
}
