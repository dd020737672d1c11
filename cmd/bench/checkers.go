package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

// Each command checks $PROGRAM against the unpacked release $1, and exits with 1 if it finds errors.
const (
	ty = `"$TOOLS/bin/ty" check --project "$PROGRAM" --python "$TOOLS" --extra-search-path "$1" \
    --output-format concise --exit-zero-on-warning`
	pyrefly = `"$TOOLS/bin/pyrefly" check "$PROGRAM" --python-interpreter-path "$TOOLS/bin/python" --search-path "$1" \
    --preset default --output-format min-text`
)

const (
	// largeProgramModules makes about 100,000 lines.
	largeProgramModules = 480
	// longProgram is the number of lines from which a type checker takes seconds.
	longProgram = 10_000
)

// checkersTable prints a row for a small and a large program on each subject, and for any real one.
func (b *benchmark) checkersTable(binary, scratch string) error {
	for name := range b.Program {
		if !slices.ContainsFunc(subjects, func(s subject) bool { return s.name == name }) {
			return fmt.Errorf("--program: the table has no upgrade of %s", name)
		}
	}
	printHeader("Upgrade", "Program", "wheelwatch", "check, cached", "ty", "Times faster", "Cached, times faster", "pyrefly", "Times faster")
	for _, subject := range subjects {
		pair := pair{name: subject.name, oldVersion: subject.oldVersion, newVersion: subject.newVersion}
		if !b.Only.MatchString(pair.String()) {
			continue
		}
		if err := pair.findFiles(); err != nil {
			return err
		}
		programs, err := b.programs(subject, scratch)
		if err != nil {
			return err
		}
		for _, program := range programs {
			if err := b.checkersRow(pair, program, binary, scratch); err != nil {
				return fmt.Errorf("%s, %s: %w", pair, program, err)
			}
		}
	}
	return nil
}

func (b *benchmark) programs(subject subject, scratch string) ([]program, error) {
	small, err := subject.generate(scratch, 0)
	if err != nil {
		return nil, err
	}
	large, err := subject.generate(scratch, largeProgramModules)
	dir, isGiven := b.Program[subject.name]
	if err != nil || !isGiven {
		return []program{small, large}, err
	}
	given, err := programIn(dir)
	return []program{small, large, given}, err
}

func (b *benchmark) checkersRow(pair pair, program program, binary, scratch string) error {
	ours, err := median(b.Runs, 0, scratch, func(dir string) *exec.Cmd {
		return exec.Command(binary, "diff", "--format=json", "--fail-on=not-checked", "--code="+program.dir, "--data-dir="+dir, pair.oldFile, pair.newFile)
	})
	if err != nil {
		return err
	}
	cached, err := b.checkCached(pair, program, binary, scratch)
	if err != nil {
		return err
	}
	cells := []string{pair.String(), program.String(), ours.withCPU(), cached.withCPU()}
	runs := b.Runs
	if program.lines > longProgram {
		runs = b.LongRuns
	}
	for _, checker := range []string{ty, pyrefly} {
		theirs, err := median(runs, 0, scratch, func(dir string) *exec.Cmd { return checkBoth(checker, dir, pair, program) })
		if err != nil {
			return err
		}
		cells = append(cells, theirs.withCPU(), theirs.ratioTo(ours, 1))
		if checker == ty {
			cells = append(cells, theirs.ratioTo(cached, 1))
		}
	}
	printRow(cells...)
	return nil
}

// checkCached times `wheelwatch check` with an index on loopback, after one run that fills the cache.
func (b *benchmark) checkCached(pair pair, program program, binary, scratch string) (cost, error) {
	index, err := releasetest.NewIndex(pair.oldFile, pair.newFile)
	if err != nil {
		return cost{}, err
	}
	defer index.Close()
	repository, err := program.withUpgrade(pair, scratch)
	if err != nil {
		return cost{}, err
	}
	check := func(string) *exec.Cmd {
		command := exec.Command(binary, "check", "--base=HEAD", "--format=json", "--fail-on=not-checked",
			"--index-url="+index.URL, "--data-dir="+filepath.Join(scratch, "data"))
		command.Dir = repository
		return command
	}
	if _, err := median(1, 0, scratch, check); err != nil {
		return cost{}, err
	}
	return median(b.Runs, 0, scratch, check)
}

// checkBoth unpacks both releases and runs a type checker on each, as its user would
// before and after the upgrade.
func checkBoth(checker, dir string, pair pair, program program) *exec.Cmd {
	// A checker that cannot find the SDK would be fast, and would say the same of both.
	expected := "01"
	if !program.generated {
		expected = "[01][01]"
	}
	command := shell(dir, pair, unpackBoth+fmt.Sprintf(`check() { %s; }
check "$PWD/old"; old=$?
check "$PWD/new"; new=$?
case $old$new in
  %s) ;;
  *) echo "the checker exited with $old on the old release and $new on the new" >&2; exit 2 ;;
esac`, checker, expected))
	command.Env = append(os.Environ(), "TOOLS="+filepath.Join(releasetest.Cache(), "type-checkers"), "PROGRAM="+program.dir)
	return command
}
