// Command bench times `wheelwatch diff` side by side with its peers, griffe and
// unzip with git, on real releases, and prints a Markdown table.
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
	Only        string        `help:"Run only the pairs that match this regular expression."`
	Runs        int           `default:"5" help:"Runs of wheelwatch and of unzip with git; the median counts."`
	GriffeLimit time.Duration `default:"10m" help:"CPU time after which griffe is stopped."`
	ReuseGriffe bool          `help:"Reuse griffe's last measurement on this machine, where there is one."`
	GriffeOnly  bool          `help:"Only measure griffe, for a later --reuse-griffe."`
}

// pair is one upgrade to time.
type pair struct {
	name, oldVersion, newVersion string
	oldFile, newFile             string
}

func (p pair) String() string { return p.name + " " + p.oldVersion + " → " + p.newVersion }

func main() {
	context := kong.Parse(&benchmark{})
	context.FatalIfErrorf(context.Run())
}

// Run prints one row for each pair.
func (b *benchmark) Run() error {
	pairs, err := b.pairs()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "wheelwatch-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, "wheelwatch")
	if !b.GriffeOnly {
		build := exec.Command("go", "build", "-o", binary, "github.com/wheelwatch/wheelwatch/cmd/wheelwatch")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("build wheelwatch: %w: %s", err, output)
		}
		fmt.Println("| Upgrade | wheelwatch | griffe | Times faster | unzip + git | Times faster |\n|---|---|---|---|---|---|")
	}
	for _, pair := range pairs {
		if err := b.row(pair, binary, scratch); err != nil {
			return fmt.Errorf("%s: %w", pair, err)
		}
	}
	return nil
}

func (b *benchmark) pairs() ([]pair, error) {
	only, err := regexp.Compile(b.Only)
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for _, match := range regexp.MustCompile(`(?m)^(\S+)==(\S+) \S+==(\S+)$`).FindAllStringSubmatch(pairList, -1) {
		next := pair{name: match[1], oldVersion: match[2], newVersion: match[3]}
		if !only.MatchString(next.String()) {
			continue
		}
		var hasOld, hasNew bool
		next.oldFile, hasOld = releasetest.Find(next.name, next.oldVersion)
		next.newFile, hasNew = releasetest.Find(next.name, next.newVersion)
		if !hasOld || !hasNew {
			return nil, fmt.Errorf("%s is not in the cache; run `.ci/install full`", next)
		}
		pairs = append(pairs, next)
	}
	return pairs, nil
}

func (b *benchmark) row(pair pair, binary, scratch string) error {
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
	fmt.Println("|", strings.Join([]string{
		pair.String(), ours.String(), griffe.String(), griffe.ratioTo(ours, 0), git.String(), git.ratioTo(ours, 1),
	}, " | "), "|")
	return nil
}
