// Command bench times `wheelwatch diff` side by side with its peers, on real releases,
// and prints two Markdown tables: one for the type checkers ty and pyrefly, and one
// for the differs griffe and unzip with git.
package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

//go:embed testdata/releases-full.txt
var pairList string

type benchmark struct {
	Table string         `enum:"both,checkers,differs" default:"both" help:"The table to print: ${enum}."`
	Only  *regexp.Regexp `default:"." help:"Run only the pairs that match this regular expression."`
	Runs  int            `default:"5" help:"Runs of each quick command; the median counts."`

	LongRuns int               `default:"1" help:"Runs of a type checker on a large program."`
	Program  map[string]string `placeholder:"PACKAGE=DIR" help:"Also time the real program in this folder, on the package's upgrade."`

	GriffeLimit time.Duration `default:"20m" help:"CPU time after which griffe is stopped."`
	ReuseGriffe bool          `help:"Reuse griffe's last measurement on this machine, where there is one."`
	GriffeOnly  bool          `help:"Only measure griffe, for a later --reuse-griffe."`
}

// pair is one upgrade to time.
type pair struct {
	name, oldVersion, newVersion string
	oldFile, newFile             string
}

func (p pair) String() string { return p.name + " " + p.oldVersion + " → " + p.newVersion }

func (p *pair) findFiles() error {
	var hasOld, hasNew bool
	p.oldFile, hasOld = releasetest.Find(p.name, p.oldVersion)
	p.newFile, hasNew = releasetest.Find(p.name, p.newVersion)
	if !hasOld || !hasNew {
		return fmt.Errorf("%s is not in the cache; run `.ci/install full`", p)
	}
	return nil
}

func main() {
	context := kong.Parse(&benchmark{})
	context.FatalIfErrorf(context.Run())
}

// Run builds wheelwatch and prints the tables.
func (b *benchmark) Run() error {
	scratch, err := os.MkdirTemp("", "wheelwatch-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, "wheelwatch")
	if b.GriffeOnly {
		return b.differsTable(binary, scratch)
	}
	build := exec.Command("go", "build", "-o", binary, "github.com/wheelwatch/wheelwatch/cmd/wheelwatch")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build wheelwatch: %w: %s", err, output)
	}
	if b.Table != "differs" {
		if err := b.checkersTable(binary, scratch); err != nil {
			return err
		}
	}
	if b.Table != "checkers" {
		return b.differsTable(binary, scratch)
	}
	return nil
}

func printHeader(titles ...string) {
	fmt.Println()
	printRow(titles...)
	fmt.Println(strings.Repeat("|---", len(titles)) + "|")
}

func printRow(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

// differsTable prints a row for each pair in the list.
func (b *benchmark) differsTable(binary, scratch string) error {
	if !b.GriffeOnly {
		printHeader("Upgrade", "wheelwatch", "griffe", "Times faster", "unzip + git", "Times faster")
	}
	for _, match := range regexp.MustCompile(`(?m)^(\S+)==(\S+) \S+==(\S+)$`).FindAllStringSubmatch(pairList, -1) {
		pair := pair{name: match[1], oldVersion: match[2], newVersion: match[3]}
		if !b.Only.MatchString(pair.String()) {
			continue
		}
		if err := pair.findFiles(); err != nil {
			return err
		}
		if err := b.differsRow(pair, binary, scratch); err != nil {
			return fmt.Errorf("%s: %w", pair, err)
		}
	}
	return nil
}

func (b *benchmark) differsRow(pair pair, binary, scratch string) error {
	griffe, err := b.griffe(pair, scratch)
	if err != nil {
		return err
	}
	if b.GriffeOnly {
		fmt.Println(pair, griffe)
		return nil
	}
	ours, err := median(b.Runs, 0, scratch, func(dir string) *exec.Cmd {
		return exec.Command(binary, "diff", "--format=json", "--fail-on=not-checked", "--data-dir="+dir, pair.oldFile, pair.newFile)
	})
	if err != nil {
		return err
	}
	const gitFoundChanges = 1
	git, err := median(b.Runs, gitFoundChanges, scratch, func(dir string) *exec.Cmd {
		return shell(dir, pair, unpackBoth+"git diff --no-index --numstat old new")
	})
	if err != nil {
		return err
	}
	printRow(pair.String(), ours.String(), griffe.String(), griffe.ratioTo(ours, 0), git.String(), git.ratioTo(ours, 1))
	return nil
}
