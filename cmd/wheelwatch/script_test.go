package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"wheelwatch": main})
}

// TestScripts runs testdata/script. Each folder releases/NAME/VERSION of a script
// is built into dist, as a wheel and an sdist, and served from the default index.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/script",
		Setup: publishReleases,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func publishReleases(env *testscript.Env) error {
	dist := filepath.Join(env.WorkDir, "dist")
	folders, _ := filepath.Glob(filepath.Join(env.WorkDir, "releases", "*", "*"))
	if err := os.Mkdir(dist, 0o700); err != nil {
		return err
	}
	var paths []string
	for _, folder := range folders {
		release := releasetest.Release{Name: filepath.Base(filepath.Dir(folder)), Version: filepath.Base(folder), Files: map[string]string{}}
		readErr := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(filepath.Join(folder, path))
			release.Files[path] = string(data)
			return err
		})
		wheel, wheelErr := release.WriteWheel(dist)
		sdist, sdistErr := release.WriteSdist(dist)
		if err := errors.Join(readErr, wheelErr, sdistErr); err != nil {
			return err
		}
		paths = append(paths, wheel, sdist)
	}
	index, err := releasetest.NewIndex(paths...)
	if err != nil {
		return err
	}
	env.Defer(index.Close)
	env.Setenv("WHEELWATCH_INDEX_URL", index.URL)
	env.Setenv("WHEELWATCH_DATA_DIR", filepath.Join(env.WorkDir, "data"))
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env.Setenv("GIT_"+role+"_NAME", "test")
		env.Setenv("GIT_"+role+"_EMAIL", "test@git.example")
	}
	return nil
}

// exits runs "exits STATUS COMMAND...", and fails on any other status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("%s exited with %d", strings.Join(args[1:], " "), status)
	}
}
