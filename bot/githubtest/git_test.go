package githubtest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The client relies on git's hashes and on what an archive leaves out, so the
// stand-in must not merely agree with the client about them.
func TestTreesAndArchivesAreThoseOfRealGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		releasetest.Missing(t, "git")
	}
	files := Files{
		".gitattributes": "hidden export-ignore\n*.bat eol=crlf\nversion.py export-subst\n",
		"a/b/c.py":       "c\n", "a.py": "", "a-b/é": "é\n", "a0": Executable("#!\n"), "link": Symlink("a/b/c.py"),
		"hidden/x.py": "x\n", "a/hidden": "y\n", "run.bat": "one\ntwo\n", "version.py": "'$Format:%H$'\n",
	}
	server := New(Options{})
	defer server.Close()
	ours := server.Install("acme").CreateRepo("infra", files).tip(DefaultBranch)

	dir := t.TempDir()
	git := func(args ...string) string {
		command := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@git.example"}, args...)...)
		command.Dir, command.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
		return string(must(command.Output()))
	}
	if err := files.WriteInto(dir); err != nil {
		t.Fatal(err)
	}
	git("init")
	git("add", "--all")
	git("commit", "--message", "Add files")

	if want := strings.TrimSpace(git("rev-parse", "HEAD^{tree}")); ours.root.sha != want {
		t.Errorf("got tree %s, want %s", ours.root.sha, want)
	}
	want := entriesOf(strings.NewReader(git("archive", "--prefix=root/", "HEAD")), strings.TrimSpace(git("rev-parse", "HEAD")))
	if diff := cmp.Diff(want, entriesOf(must(gzip.NewReader(bytes.NewReader(ours.tarball()))), ours.sha)); diff != "" {
		t.Error(diff)
	}
}

func entriesOf(archive io.Reader, commitSHA string) (entries []string) {
	for reader := tar.NewReader(archive); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return entries
		}
		_, name, _ := strings.Cut(must(header, err).Name, "/")
		content := strings.ReplaceAll(string(must(io.ReadAll(reader))), commitSHA, "COMMIT")
		executable := header.Typeflag == tar.TypeReg && header.Mode&0o100 != 0
		entries = append(entries, fmt.Sprintf("%c %s %v %s %q", header.Typeflag, name, executable, header.Linkname, content))
	}
}
