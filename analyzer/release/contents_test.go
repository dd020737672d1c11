package release_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// wheelWithMode builds what the text fixtures cannot: binary files, and modes.
func wheelWithMode(t *testing.T, mode fs.FileMode, files map[string]string) *wheel.Release {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	files["demo-1.dist-info/METADATA"] = "Name: demo\nVersion: 1\n"
	for name, content := range files {
		header := &zip.FileHeader{Name: name}
		header.SetMode(mode)
		file, err := archive.CreateHeader(header)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(file, content)
	}
	path := filepath.Join(t.TempDir(), "demo.whl")
	if err := errors.Join(archive.Close(), os.WriteFile(path, data.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return wheeltest.Open(t, path)
}

// symbolsOfRule checks a release as newly added.
func symbolsOfRule(t *testing.T, release *wheel.Release, rule report.RuleID) (symbols []string) {
	t.Helper()
	for _, finding := range run(t, nil, release).Findings {
		if finding.Rule == rule {
			symbols = append(symbols, finding.Symbol)
		}
	}
	return symbols
}

func TestProgramsAreKnownByContentAndMode(t *testing.T) {
	files := map[string]string{
		"demo/elf.json": "\x7fELF inert", "demo/windows.txt": "MZ inert PE\x00\x00", "demo/tool": "#!/bin/sh\n",
		"demo/tool.py": "#!/usr/bin/python\n", "demo/plain.py": "pass\n", "demo/py.typed": "", "demo-1.dist-info/LICENSE": "text",
	}
	for mode, want := range map[fs.FileMode][]string{
		0o644: {"demo/elf.json", "demo/windows.txt"},
		0o755: {"demo/elf.json", "demo/tool", "demo/tool.py", "demo/windows.txt"},
	} {
		if diff := cmp.Diff(want, symbolsOfRule(t, wheelWithMode(t, mode, files), "executable-file")); diff != "" {
			t.Errorf("mode %o: %s", mode, diff)
		}
	}
}

func TestAFloodOfOddFilesIsSummedUp(t *testing.T) {
	const maxListed = 50
	files := map[string]string{}
	for i := range 3 * maxListed {
		files[fmt.Sprintf("demo/%d.pyc", i)] = ""
	}
	symbols := symbolsOfRule(t, wheelWithMode(t, 0o644, files), "executable-file")
	if len(symbols) != maxListed+1 || symbols[0] != "demo" {
		t.Errorf("got %q", symbols)
	}
}
