package syntax

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

// oracle holds the parser to CPython 3.15: both must refuse a source, or both
// must give the same tree, with the same positions.
type oracle struct {
	t        *testing.T
	requests io.Writer
	replies  *bufio.Reader
	parser   Parser

	accepted, refused, disagreements int
}

func newOracle(t *testing.T) *oracle {
	t.Helper()
	cmd := exec.Command(releasetest.Tool(t, "python315/bin/python"), "-I", "testdata/oracle.py")
	cmd.Stderr = os.Stderr
	requests, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	o := &oracle{t: t, requests: requests, replies: bufio.NewReader(replies)}
	t.Cleanup(func() {
		requests.Close()
		if err := cmd.Wait(); err != nil || o.accepted == 0 {
			t.Errorf("the oracle accepted %d sources and ended with %v", o.accepted, err)
		}
		t.Logf("CPython accepted %d sources and refused %d", o.accepted, o.refused)
	})
	return o
}

func (o *oracle) ask(src []byte) string {
	var length int
	fmt.Fprintf(o.requests, "%d\n%s", len(src), src)
	if _, err := fmt.Fscanln(o.replies, &length); err != nil {
		o.t.Fatalf("no reply to %.500q: %v", src, err)
	}
	reply := make([]byte, length)
	if _, err := io.ReadFull(o.replies, reply); err != nil {
		o.t.Fatal(err)
	}
	return string(reply)
}

func (o *oracle) check(name string, src []byte) {
	want := o.ask(src)
	if strings.Contains(want, "field 'value' is required for Constant") {
		return // CPython 3.15.1 trips over its own tree for f"{a=:{b!=c}}"
	}
	refused := strings.HasPrefix(want, "refused: ")
	if refused {
		o.refused++
	} else {
		o.accepted++
	}
	switch module, err := o.parser.Parse(name, src); {
	case refused && err == nil:
		o.disagree(name, src, "we accept it, but CPython "+want)
	case !refused && err != nil:
		o.disagree(name, src, "CPython accepts it, but "+err.Error())
	case !refused:
		if got := dump(module); got != want {
			o.disagree(name, src, firstDifference(got, want))
		}
	}
}

func (o *oracle) disagree(name string, src []byte, how string) {
	o.t.Errorf("%s: %.600q\n%s", name, src, how)
	if o.disagreements++; o.disagreements == 40 {
		o.t.FailNow()
	}
}

func firstDifference(got, want string) string {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	from := max(0, same-60)
	return fmt.Sprintf("ours:    %.160q\nCPython: %.160q", got[from:], want[from:])
}

// corpus yields the names and contents of Python files.
type corpus = iter.Seq2[string, []byte]

func standardLibrary(t *testing.T) corpus {
	root := releasetest.Tool(t, "python315/lib/python3.15")
	return func(yield func(string, []byte) bool) {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".py") {
				return err
			}
			src, err := os.ReadFile(path)
			if err == nil && !yield(path, src) {
				return fs.SkipAll
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// releases yields each distinct Python file of the releases, given as NAME==VERSION.
func releases(tb testing.TB, pins ...string) corpus {
	return func(yield func(string, []byte) bool) {
		seen := map[[sha256.Size]byte]bool{}
		for _, pin := range pins {
			name, version, _ := strings.Cut(pin, "==")
			release, err := wheel.Open(releasetest.Real(tb, name, version))
			if err != nil {
				tb.Fatal(err)
			}
			tb.Cleanup(func() { release.Close() })
			for _, file := range release.Files {
				if ext := filepath.Ext(file.Path); ext != ".py" && ext != ".pyi" {
					continue
				}
				src, err := file.Read(nil)
				if err != nil {
					tb.Fatal(err)
				}
				hash := sha256.Sum256(src)
				if !seen[hash] && !yield(file.Path, src) {
					return
				}
				seen[hash] = true
			}
		}
	}
}

// sample yields every nth file of a corpus.
func sample(files corpus, n int) corpus {
	return func(yield func(string, []byte) bool) {
		count := 0
		for name, src := range files {
			if count++; count%n == 0 && !yield(name, src) {
				return
			}
		}
	}
}

func (o *oracle) checkAll(corpora ...corpus) {
	for _, files := range corpora {
		for name, src := range files {
			o.check(name, src)
		}
	}
}

func TestAgreesWithCPython(t *testing.T) {
	o := newOracle(t)
	for _, src := range validSources(t) {
		o.check("valid", []byte(src))
	}
	for _, tc := range invalidSources {
		o.check("invalid", []byte(tc.src))
	}
	o.checkAll(sample(standardLibrary(t), 12), releases(t, "pulumi-eks==4.2.0"))
}

func TestAgreesWithCPythonOnTheStandardLibrary(t *testing.T) {
	releasetest.Full(t)
	newOracle(t).checkAll(standardLibrary(t))
}

func TestAgreesWithCPythonOnPublishedUpgrades(t *testing.T) {
	releasetest.Full(t)
	newOracle(t).checkAll(releases(t, publishedUpgrades...))
}

func TestFindsWhereBrokenReleasesFail(t *testing.T) {
	var got []string
	for name, src := range releases(t, "pulumi-vault==5.7.0", "pulumi-postgresql==2.2.2") {
		if _, err := Parse(name, src); err != nil {
			place, _, _ := strings.Cut(err.Error(), ": ")
			got = append(got, place)
		}
	}
	// CPython names the same lines.
	if want := []string{"pulumi_vault/provider.py:590", "pulumi_postgresql/role.py:234"}; !slices.Equal(got, want) {
		t.Errorf("got errors at %q, want %q", got, want)
	}
}

// publishedUpgrades has the stable pair for pulumi-gcp, whose pre-release is gone.
var publishedUpgrades = []string{
	"pulumi-linode==5.3.0a1757052548", "pulumi-linode==5.4.0",
	"pulumi-linode==5.1.0a1752772340", "pulumi-linode==5.1.1a1753933550",
	"pulumi-eks==3.9.0a1742626547", "pulumi-eks==4.2.0",
	"pulumi-spotinst==3.124.0a1752907291", "pulumi-spotinst==3.124.0a1753398242",
	"pulumi-gcp==7.25.0", "pulumi-gcp==7.24.0",
}
