package tree_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// memoryStore gives each file's content, which is also its ID. One that starts with @ is a submodule.
type memoryStore map[string]string

func (m memoryStore) Blobs(context.Context) (map[string]tree.Blob, error) {
	blobs := map[string]tree.Blob{}
	for path, content := range m {
		blobs[path] = tree.Blob{ID: content, Submodule: strings.HasPrefix(content, "@")}
	}
	return blobs, nil
}

func (m memoryStore) Contents(_ context.Context, ids []string) (map[string][]byte, error) {
	contents := map[string][]byte{}
	for _, id := range ids {
		for _, content := range m {
			if content == id {
				contents[id] = []byte(id)
			}
		}
	}
	return contents, nil
}

func TestSubmodulesOfAStore(t *testing.T) {
	f := folder{T: t}
	commits := map[string]memoryStore{
		"@1":    {"a.py": "one", "b.py": "same"},
		"@2":    {"a.py": "two", "b.py": "same", "in": "@deep", ".gitmodules": "[submodule \"in\"]\npath=in\nurl=../deep.git"},
		"@deep": {"c.py": "deep"},
	}
	urls := map[string]string{}
	withLibrary := func(commit string) tree.Store {
		const gitmodules = "\uFEFF[submodule \"lib\"]\r\n\tURL = \"https://git.example/team/lib\" # ours\r\n\tpath = lib/ ; here\r\n"
		return tree.WithSubmodules(memoryStore{".gitmodules": gitmodules, "lib": commit}, func(_ context.Context, submodule tree.Submodule) (tree.Store, error) {
			urls[submodule.Path] = submodule.URL
			if commits[submodule.Commit] == nil {
				return nil, fmt.Errorf("%w: 404", tree.ErrSubmodule)
			}
			return commits[submodule.Commit], nil
		})
	}
	differing := func(base, head string) []string {
		paths, err := tree.Differing(t.Context(), withLibrary(base), withLibrary(head))
		f.check(err)
		return paths
	}

	f.expect(tree.Stored(withLibrary("@2")), map[string]string{"lib/a.py": "two", "lib/in/c.py": "deep", "lib/none": "absent"})
	f.same(map[string]string{"lib": "https://git.example/team/lib", "lib/in": "https://git.example/team/deep.git"}, urls)
	f.expectErr(tree.Stored(withLibrary("@private")), "lib/a.py", tree.ErrSubmodule)
	f.same([]string{"lib/.gitmodules", "lib/a.py", "lib/in/c.py"}, differing("@1", "@2"))
	f.same([]string{"lib/"}, differing("@private", "@other"))
	f.same(0, len(differing("@private", "@private")))
}

func TestASubmoduleThatHoldsItselfEnds(t *testing.T) {
	f := folder{T: t}
	itself := memoryStore{"a": "@itself", "b": "@itself"}
	opened := 0
	links, err := tree.Stored(tree.WithSubmodules(itself, func(context.Context, tree.Submodule) (tree.Store, error) {
		opened++
		return itself, nil
	})).Links(t.Context())
	f.check(err)
	f.same([]int{50, 52}, []int{opened, len(links)})
}

func TestAnOutageIsNoUnreadSubmodule(t *testing.T) {
	outage := errors.New("502")
	_, err := tree.WithSubmodules(memoryStore{"lib": "@1"}, func(context.Context, tree.Submodule) (tree.Store, error) {
		return nil, outage
	}).Blobs(t.Context())
	if !errors.Is(err, outage) {
		t.Errorf("got %v", err)
	}
}
