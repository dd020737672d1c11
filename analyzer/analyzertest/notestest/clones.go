package notestest

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// FromClones serves the files and submodules of the git repositories at
// dir/OWNER/NAME. A clone holds no releases, so those are not found.
func FromClones(tb testing.TB, dir string) *API {
	api := New(tb, nil)
	api.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		repository, path, isContent := strings.Cut(strings.TrimPrefix(r.URL.Path, "/repos/"), "/contents/")
		if !isContent {
			return false
		}
		git := func(args ...string) string {
			output, _ := exec.CommandContext(r.Context(), "git", append([]string{"-C", filepath.Join(dir, repository)}, args...)...).Output()
			return string(output)
		}
		ref := r.FormValue("ref")
		switch entry := strings.Fields(git("ls-tree", ref, "--", path)); {
		case len(entry) == 0:
			return false
		case entry[1] == "commit":
			address := strings.TrimSpace(git("config", "--blob", ref+":.gitmodules", "submodule."+path+".url"))
			_ = json.NewEncoder(w).Encode(map[string]string{"type": "submodule", "submodule_git_url": address, "sha": entry[2]})
		default:
			_, _ = w.Write([]byte(git("cat-file", "blob", entry[2])))
		}
		return true
	})
	return api
}
