package patch_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/patch"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, dir string, input []byte, program string, args ...string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		releasetest.Missing(t, program)
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stdin = dir, bytes.NewReader(input)
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s %s: %v\n%s", program, args, err, output)
	}
}

// unpack extracts a release without the help of package wheel.
func unpack(t *testing.T, path string) string {
	t.Helper()
	dir := t.TempDir()
	if strings.HasSuffix(path, ".tar.gz") {
		run(t, dir, nil, "tar", "--strip-components=1", "-xzf", path)
		return dir
	}
	archive, err := zip.OpenReader(path)
	must(t, err)
	defer archive.Close()
	must(t, os.CopyFS(dir, archive))
	return dir
}

// fingerprints gives each file's hash, and whether it is executable.
func fingerprints(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		must(t, err)
		content, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = fmt.Sprintf("%x %t", sha256.Sum256(content), info.Mode()&0o100 != 0)
		return err
	}))
	return files
}

func write(t *testing.T, oldPath, nextPath string) []byte {
	t.Helper()
	old, err := wheel.Open(oldPath)
	must(t, err)
	defer old.Close()
	next, err := wheel.Open(nextPath)
	must(t, err)
	defer next.Close()
	var text bytes.Buffer
	must(t, patch.Write(&text, old, next))
	return text.Bytes()
}

func checkApplies(t *testing.T, old, next string) {
	t.Helper()
	dir := unpack(t, old)
	run(t, dir, write(t, old, next), "git", "apply")
	if diff := cmp.Diff(fingerprints(t, unpack(t, next)), fingerprints(t, dir)); diff != "" {
		t.Errorf("%s to %s: %s", filepath.Base(old), filepath.Base(next), diff)
	}
}

func TestAwkwardFilesApplyInEveryFormat(t *testing.T) {
	noise := make([]byte, 1001)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise[1:])
	const absent = "absent"
	contents := []string{absent, "", "a\n", "a", "a\r\nb\r\n", "-- a/x\n\\ b\n\n", "\x00", string(noise)}
	old := releasetest.Release{Name: "demo", Version: "1.0", Files: map[string]string{"demo/swap": "file\n"}}
	next := releasetest.Release{Name: "demo", Version: "2.0", Files: map[string]string{"demo/swap/inner": "folder\n"}}
	for i, before := range contents {
		for j, after := range contents {
			for _, name := range []string{"demo/%d-%d.py", "demo/with space b/%d %d", `demo/"é"%d%d`, "data/data/ %d%d"} {
				if before != absent {
					old.Files[fmt.Sprintf(name, i, j)] = before
				}
				if after != absent {
					next.Files[fmt.Sprintf(name, i, j)] = after
				}
			}
		}
	}
	formats := []func(releasetest.Release, string) (string, error){releasetest.Release.WriteWheel, releasetest.Release.WriteSdist}
	for _, writeOld := range formats {
		for _, writeNext := range formats {
			oldPath, err := writeOld(old, t.TempDir())
			must(t, err)
			nextPath, err := writeNext(next, t.TempDir())
			must(t, err)
			checkApplies(t, oldPath, nextPath)
			checkApplies(t, nextPath, oldPath)
			if text := write(t, oldPath, oldPath); len(text) > 0 {
				t.Errorf("a release differs from itself:\n%s", text)
			}
		}
	}
}

func TestModesApply(t *testing.T) {
	build := func(modes map[string]fs.FileMode) string {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		for name, mode := range modes {
			header := &zip.FileHeader{Name: "demo-1.dist-info/" + name}
			header.SetMode(mode)
			file, err := archive.CreateHeader(header)
			must(t, err)
			fmt.Fprint(file, "Name: demo\nVersion: 1\n")
		}
		must(t, archive.Close())
		path := filepath.Join(t.TempDir(), "demo.whl")
		must(t, os.WriteFile(path, data.Bytes(), 0o600))
		return path
	}
	plain, executable := build(map[string]fs.FileMode{"METADATA": 0o644}), build(map[string]fs.FileMode{"METADATA": 0o755, "tool": 0o755})
	checkApplies(t, plain, executable)
	checkApplies(t, executable, plain)
}

func TestRealUpgradesApply(t *testing.T) {
	for _, u := range []struct{ name, old, next string }{
		{"pulumi-linode", "5.2.0", "5.4.0"},
		{"pulumi-linode", "5.0.0", "5.1.1"},
		{"pulumi-eks", "3.8.1", "4.2.0"},
		{"pulumi-spotinst", "3.123.1", "3.124.0"},
		{"pulumi-gcp", "7.25.0", "7.24.0"},
		{"pulumi-docker", "3.6.1", "4.0.0"},
		{"pulumi-cloudflare", "5.1.0", "5.49.1"},
	} {
		t.Run(u.name+"-"+u.next, func(t *testing.T) {
			checkApplies(t, releasetest.Real(t, u.name, u.old), releasetest.Real(t, u.name, u.next))
		})
	}
}
