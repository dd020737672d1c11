package cosmetic_test

import (
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	sorter "github.com/wheelwatch/wheelwatch/analyzer/release/cosmetic"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func TestRealUpgrades(t *testing.T) {
	for _, tc := range []struct {
		name, old, new string
		skippable      int
		code           []string
	}{
		{"pulumi-linode", "5.1.0", "5.1.1", 122, nil},
		// Warnings in getters become a decorator.
		{"pulumi-random", "4.16.2", "4.16.3", 4, []string{"_utilities.py", "random_password.py", "random_string.py"}},
		{"pulumi-random", "4.18.0", "4.18.1", 14, nil},
		// Annotations, which the runtime reads, name classes that do not exist yet.
		{"pulumi-tls", "5.0.4", "5.0.5", 8, []string{"_utilities.py", "cert_request.py", "provider.py", "self_signed_cert.py"}},
		// New classes, new function bodies and new requirements.
		{"pulumi-tls", "5.0.8", "5.0.9", 12, []string{"METADATA", "_inputs.py", "_utilities.py", "get_certificate.py", "get_public_key.py"}},
		{"pulumi-tls", "5.0.9", "5.0.10", 3, []string{"METADATA", "get_certificate.py", "get_public_key.py"}},
		{"pulumi-tls", "5.3.0", "5.3.1", 11, []string{"_utilities.py"}},
		{"pulumi-tls", "5.3.1", "5.4.0", 10, []string{"METADATA"}},
	} {
		t.Run(tc.name+" "+tc.new, func(t *testing.T) {
			var toRead []string
			files := changedFiles(t, releasetest.Real(t, tc.name, tc.old), releasetest.Real(t, tc.name, tc.new))
			for _, file := range files {
				if file.Category == code {
					toRead = append(toRead, path.Base(file.Path))
				}
			}
			if skippable := len(files) - len(toRead); skippable != tc.skippable || !slices.Equal(toRead, tc.code) {
				t.Errorf("got %d to skip and %v to read, want %d and %v", skippable, toRead, tc.skippable, tc.code)
			}
		})
	}
}

// TestAgreesWithCPython has CPython compare each pair of Python files, without
// docstrings and with the word "builtins" edited out.
func TestAgreesWithCPython(t *testing.T) {
	releasetest.Full(t)
	oldPath, newPath := releasetest.Real(t, "pulumi-gcp", "8.39.0"), releasetest.Real(t, "pulumi-gcp", "8.40.0")
	oracle := exec.CommandContext(t.Context(), releasetest.Tool(t, "python315/bin/python"), "testdata/same_program.py", oldPath, newPath)
	oracle.Stderr = os.Stderr
	output, err := oracle.Output()
	if err != nil {
		t.Fatal(err)
	}
	same := strings.Fields(string(output))
	counts := map[report.Category]int{}
	for _, file := range changedFiles(t, oldPath, newPath) {
		counts[file.Category]++
		if file.Path == "pulumi_gcp/bigquery/job.py" {
			continue // it drops "import copy" and has the string "copy", so to be safe it is code
		}
		if strings.HasPrefix(path.Ext(file.Path), ".py") && slices.Contains(same, file.Path) == (file.Category == code) {
			t.Errorf("%s is %s, and CPython disagrees", file.Path, file.Category)
		}
	}
	t.Log(counts)
}

// BenchmarkClassify reports the time to sort the changed Python files of an
// upgrade that respells nearly all of them, as a share of the time to parse them.
func BenchmarkClassify(b *testing.B) {
	oldRelease, newRelease := wheeltest.Open(b, releasetest.Real(b, "pulumi-gcp", "8.39.0")), wheeltest.Open(b, releasetest.Real(b, "pulumi-gcp", "8.40.0"))
	var pairs [][2]sorter.Side
	for _, pair := range wheel.Pairs(oldRelease, newRelease) {
		if pair.Old != nil && pair.New != nil && !pair.Identical() && strings.HasSuffix(pair.Path(), ".py") {
			pairs = append(pairs, [2]sorter.Side{read(b, pair.Old), read(b, pair.New)})
		}
	}
	var parsers [2]syntax.Parser
	var parsing, sorting time.Duration
	for b.Loop() {
		for _, sides := range pairs {
			start := time.Now()
			for i := range sides {
				var err error
				if sides[i].Tree, err = parsers[i].Parse(sides[i].File.Path, sides[i].Source); err != nil {
					b.Fatal(err)
				}
			}
			parsed := time.Now()
			sorter.Classify(sides[0], sides[1])
			parsing, sorting = parsing+parsed.Sub(start), sorting+time.Since(parsed)
		}
	}
	b.ReportMetric(100*sorting.Seconds()/parsing.Seconds(), "%-of-parsing")
}

func read(tb testing.TB, file *wheel.File) sorter.Side {
	tb.Helper()
	source, err := file.Read(nil)
	if err != nil {
		tb.Fatal(err)
	}
	return sorter.Side{File: file, Source: source}
}
