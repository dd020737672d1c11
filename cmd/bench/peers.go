package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

//go:embed griffe_compare.py
var griffeScript string

// unpackBoth puts the releases $1 and $2 into the folders old and new.
const unpackBoth = `unpack() {
  case $1 in
    *.whl) unzip -q "$1" -d "$2" ;;
    *) mkdir "$2" && tar -xzf "$1" -C "$2" --strip-components=1 ;;
  esac || exit 2
}
unpack "$1" old; unpack "$2" new
`

func shell(dir string, pair pair, script string) *exec.Cmd {
	command := exec.Command("sh", "-c", script, "sh", pair.oldFile, pair.newFile)
	command.Dir = dir
	return command
}

// griffe times one load and comparison, without the unpacking that it needs.
// It uses one core, so its CPU time is its time on a quiet machine.
func (b *benchmark) griffe(pair pair, scratch string) (cost, error) {
	home := filepath.Join(releasetest.Cache(), "griffe")
	saved := filepath.Join(home, fmt.Sprintf("cost-%s-%s-%s.json", pair.name, pair.oldVersion, pair.newVersion))
	var measured cost
	if data, err := os.ReadFile(saved); err == nil && b.ReuseGriffe {
		return measured, json.Unmarshal(data, &measured)
	}

	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return measured, err
	}
	defer os.RemoveAll(dir)
	if output, err := shell(dir, pair, unpackBoth).CombinedOutput(); err != nil {
		return measured, fmt.Errorf("unpack: %w: %s", err, output)
	}
	limited := fmt.Sprintf(`ulimit -t %d; exec "$@"`, int(b.GriffeLimit.Seconds()))
	command := exec.Command("sh", "-c", limited, "sh", filepath.Join(home, "bin", "python"),
		"-c", griffeScript, strings.ReplaceAll(pair.name, "-", "_"), "old", "new")
	command.Dir = dir
	measured, err = measure(command, 0)
	// Only a signal leaves no exit status: the CPU limit's, or the kernel's when memory runs out.
	measured.Stopped = command.ProcessState != nil && !command.ProcessState.Exited()
	if err != nil && !measured.Stopped {
		return measured, err
	}
	measured.Wall = measured.CPU
	data, err := json.Marshal(measured)
	if err != nil {
		return measured, err
	}
	return measured, os.WriteFile(saved, data, 0o600)
}
