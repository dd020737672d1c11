package apidiff_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

const oracleDir = "testdata/oracle"

// claim is a removal or a new requirement in the oracle's words: change,
// access, module, name and member.
type claim [5]string

type verdict struct {
	Listed, Confirmed    int
	Missed, Contradicted []string
}

// TestOracleAgrees imports both releases of each upgrade in Python, and holds
// the findings against what introspection shows.
func TestOracleAgrees(t *testing.T) {
	rows := append(table(t, oracleDir+"/pairs.txt"), table(t, oracleDir+"/unseen.txt")...)
	eachOraclePair(t, rows, func(t *testing.T, pair upgrade) {
		findings := pair.compare(t).Findings
		got := judge(t, pair, claimsOf(findings))
		for _, fact := range got.Missed[:min(len(got.Missed), 20)] {
			t.Errorf("missed: %s", fact)
		}
		for _, fact := range got.Contradicted[:min(len(got.Contradicted), 20)] {
			t.Errorf("contradicted: %s", fact)
		}
		t.Logf("listed %d, missed %d, contradicted %d, breaking findings %d",
			got.Listed, len(got.Missed), len(got.Contradicted), len(atLevel(findings, report.Breaking)))
	})
}

func TestOracleNoticesMistakes(t *testing.T) {
	invented := claim{"gone", "passed", "pulumi_tls.private_key", "PrivateKey", "algorithm"}
	got := judge(t, upgrade{"pulumi-tls", "4.11.1", "5.0.0"}, []claim{invented})
	if got.Listed == 0 || len(got.Missed) != got.Listed || len(got.Contradicted) != 1 {
		t.Errorf("one invented claim and no true one gave %+v", got)
	}
}

// BenchmarkGriffe gives griffe's columns of docs/accuracy.md. It measures the
// peer and not wheelwatch, so it has nothing to assert.
func BenchmarkGriffe(b *testing.B) {
	const cpuSeconds = "120"
	python := releasetest.Tool(b, "griffe/bin/python")
	for _, row := range table(b, oracleDir+"/pairs.txt") {
		pair := upgrade{row[0], row[1], row[2]}
		b.Run(pair.String(), func(b *testing.B) {
			oldFile, newFile := pair.files(b)
			var griffe struct {
				Breakages int
				Claims    []claim
			}
			for b.Loop() {
				command := exec.CommandContext(b.Context(), python, oracleDir+"/griffe_claims.py", oldFile, newFile, cpuSeconds)
				command.Env = append(os.Environ(), "TMPDIR="+b.TempDir())
				output, err := command.Output()
				if exit, failed := errors.AsType[*exec.ExitError](err); failed && !exit.Exited() {
					b.Skipf("stopped after %s s of CPU", cpuSeconds)
				}
				decode(b, output, err, &griffe)
			}
			got := judge(b, pair, griffe.Claims)
			b.ReportMetric(float64(got.Listed), "facts")
			b.ReportMetric(float64(got.Listed-len(got.Missed)), "found")
			b.ReportMetric(float64(griffe.Breakages), "breakages")
		})
	}
}

func eachOraclePair(t *testing.T, rows [][]string, check func(*testing.T, upgrade)) {
	for _, row := range rows {
		pair := upgrade{row[0], row[1], row[2]}
		t.Run(pair.String(), func(t *testing.T) {
			if len(row) < 4 {
				releasetest.Full(t)
			}
			check(t, pair)
		})
	}
}

func claimsOf(findings []report.Finding) []claim {
	changes := map[report.ChangeKind]string{report.Gone: "gone", report.NowRequired: "required"}
	accesses := map[report.Access]string{
		report.Named: "named", report.Passed: "passed", report.PassedAsState: "passed", report.Read: "read",
	}
	claims := []claim{}
	for _, finding := range findings {
		if finding.Change == nil || finding.Change.Kind == report.WireNameChanged {
			continue // the oracle knows only Python names
		}
		for _, place := range finding.Change.Places {
			if place.Access == report.PassedAsState {
				place.Owner.Name += ".get"
			}
			if change := changes[place.Kind]; change != "" {
				claims = append(claims, claim{change, accesses[place.Access], place.Owner.Module, place.Owner.Name, place.Member})
			}
		}
	}
	return claims
}

func judge(tb testing.TB, pair upgrade, claims []claim) verdict {
	tb.Helper()
	old, next := pair.files(tb)
	input, err := json.Marshal(claims)
	if err != nil {
		tb.Fatal(err)
	}
	command := oracle(tb, "judge.py", listing(tb, old), listing(tb, next))
	command.Stdin = bytes.NewReader(input)
	output, err := command.Output()
	var result verdict
	decode(tb, output, err, &result)
	return result
}

// listing introspects a release once, because the largest take minutes to import.
func listing(tb testing.TB, release string) string {
	tb.Helper()
	script, err := os.ReadFile(oracleDir + "/introspect.py")
	if err != nil {
		tb.Fatal(err)
	}
	dir := filepath.Join(releasetest.Cache(), "oracle", fmt.Sprintf("listings-%.6x", sha256.Sum256(script)))
	path := filepath.Join(dir, filepath.Base(release)+".jsonl.gz")
	if _, err := os.Stat(path); err == nil {
		return path
	}
	command := oracle(tb, "introspect.py", release, path)
	if err := os.MkdirAll(dir, 0o750); err != nil {
		tb.Fatal(err)
	}
	if output, err := command.CombinedOutput(); err != nil {
		tb.Fatalf("introspect %s: %v\n%s", release, err, output)
	}
	return path
}

func oracle(tb testing.TB, script string, args ...string) *exec.Cmd {
	tb.Helper()
	python := releasetest.Tool(tb, "oracle/bin/python")
	return exec.CommandContext(tb.Context(), python, append([]string{"-B", filepath.Join(oracleDir, script)}, args...)...)
}

func decode[T any](tb testing.TB, output []byte, err error, result *T) {
	tb.Helper()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		tb.Fatalf("%v\n%s", err, exit.Stderr)
	}
	if err := errors.Join(err, json.Unmarshal(output, result)); err != nil {
		tb.Fatal(err)
	}
}

// table reads the words of each line of a file, without comments.
func table(tb testing.TB, path string) (rows [][]string) {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if row := strings.Fields(line); len(row) > 0 && row[0] != "#" {
			rows = append(rows, row)
		}
	}
	return rows
}
