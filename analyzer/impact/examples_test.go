package impact_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/witnesstest"
	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// examplesPerProvider keeps the test to minutes: pulumi-aws alone has thousands.
const examplesPerProvider = 60

// notAboutTheSDK matches what an example raises on its own release whatever the SDK holds.
// Any other failure must have been foreseen.
var notAboutTheSDK = regexp.MustCompile(strings.Join([]string{
	// It is a fragment, or it needs a file, a setting or another provider.
	`^(NameError|SyntaxError|IndentationError|FileNotFoundError|ConfigMissingError): `,
	`^ModuleNotFoundError: No module named '\w+'$`,
	// It was converted from Terraform into wrong Python, such as len(servers).apply(create),
	// "for key, value in [50, 55]", a loop variable named range, or realm_id=id.
	`^AttributeError: '(int|str)' object has no attribute 'apply'$`,
	`^(TypeError: cannot unpack non-iterable int|ValueError: too many values to unpack)`,
	`^TypeError: 'dict' object is not callable$`,
	`unexpected input of type builtin_function_or_method`,
}, "|"))

// majors are the upgrades whose examples are tried.
var majors = []struct{ name, old, new string }{
	{"auth0", "2.24.0", "3.0.0"},
	{"azuread", "5.53.9", "6.0.0"},
	{"cloudflare", "5.49.1", "6.0.0"},
	{"docker", "3.6.1", "4.0.0"},
	{"fastly", "8.14.0", "9.0.0"},
	{"github", "5.26.0", "6.0.0"},
	{"gitlab", "7.0.0", "8.0.0"},
	{"keycloak", "5.3.5", "6.0.0"},
	{"linode", "4.26.0", "5.0.0"},
	{"pagerduty", "3.11.2", "4.0.0"},
	{"vault", "6.7.0", "7.0.0"},
	{"aws", "6.83.0", "7.0.0"},
}

// The examples in a release's docstrings are programs that nobody here wrote. Each
// is run on its own release and on the next major, and judged on both.
func TestDocstringExamples(t *testing.T) {
	releasetest.Full(t)
	var total tally
	for _, pair := range majors {
		t.Run(pair.name, func(t *testing.T) {
			oldPath, newPath := releasetest.Real(t, "pulumi-"+pair.name, pair.old), releasetest.Real(t, "pulumi-"+pair.name, pair.new)
			counts := checkExamples(t, oldPath, newPath)
			t.Logf("%+v", counts)
			if counts.run == 0 {
				t.Error("no example runs")
			}
			total.add(counts)
		})
	}
	t.Logf("in all: %+v", total)
}

// tally counts what the figures in docs/accuracy.md are made of.
type tally struct {
	// examples is how many were tried, and run how many of them run on their own release.
	examples, run int
	// broken counts the statements that their own release rejects, and
	// newlyBroken those that run there and that the next major rejects.
	broken, newlyBroken int
}

func (t *tally) add(other tally) {
	t.examples += other.examples
	t.run += other.run
	t.broken += other.broken
	t.newlyBroken += other.newlyBroken
}

func checkExamples(t *testing.T, oldPath, newPath string) tally {
	examples := witnesstest.Sample(witnesstest.Examples(t, oldPath), examplesPerProvider)
	onOld := witnesstest.Run(t, witnesstest.Job{Release: oldPath, Programs: examples})
	onNew := witnesstest.Run(t, witnesstest.Job{Release: newPath, Programs: examples})

	upgrade := upgradeBetween(t, oldPath, newPath)
	unchanged := impact.Upgrade{Old: upgrade.Old, New: upgrade.Old}
	// Against an empty base the proposal wrote every line, so whatever is rejected is a hit.
	failsIfWritten := usesByPath(find(t, tree.Map{}, tree.Map(examples), unchanged), report.Fails)
	alreadyBroken := usesByPath(find(t, nil, tree.Map(examples), unchanged), report.AlreadyBroken)
	failsOnNew := usesByPath(find(t, nil, tree.Map(examples), upgrade), report.Fails)

	counts := tally{examples: len(examples)}
	for _, name := range slices.Sorted(maps.Keys(examples)) {
		oldFailures, newFailures := onOld[name].Failures, onNew[name].Failures
		complain := func(what string, detail any) { t.Errorf("%s: %s: %+v\n%s", name, what, detail, examples[name]) }
		if len(oldFailures) == 0 {
			counts.run++
		}
		for _, use := range unconfirmed(failsIfWritten[name], oldFailures) {
			complain("false hit on its own release", use)
		}
		for _, use := range unconfirmed(failsOnNew[name], newFailures) {
			complain("false hit on the next major", use)
		}
		for _, failure := range oldFailures {
			if notAboutTheSDK.MatchString(failure.Error + ": " + failure.Message) {
				continue
			}
			counts.broken++
			if !isForeseen(failure, alreadyBroken[name]) || !isForeseen(failure, failsIfWritten[name]) {
				complain("missed on its own release", failure)
			}
		}
		for _, failure := range newlyRaised(oldFailures, newFailures) {
			counts.newlyBroken++
			if !isForeseen(failure, failsOnNew[name]) {
				complain("missed on the next major", failure)
			}
		}
	}
	return counts
}

// newlyRaised returns the statements of an example that the upgrade itself breaks.
func newlyRaised(oldFailures, newFailures []witnesstest.Failure) []witnesstest.Failure {
	return slices.DeleteFunc(slices.Clone(newFailures), func(failure witnesstest.Failure) bool {
		raisedOnOld := slices.ContainsFunc(oldFailures, func(old witnesstest.Failure) bool { return old.Holds(failure.First) })
		// A statement that raised has left its variable unset. If that was
		// "all = get_permission_groups()", the next one finds the builtin.
		followsAnother := failure.Error == "NameError" || strings.HasPrefix(failure.Message, "'builtin_function_or_method' object")
		return raisedOnOld || followsAnother
	})
}

func usesByPath(result impact.Result, effect report.Effect) map[string][]report.Use {
	uses := map[string][]report.Use{}
	for _, use := range allUses(result) {
		if use.Effect == effect {
			uses[use.Path] = append(uses[use.Path], use)
		}
	}
	return uses
}

// unconfirmed returns the uses that are in no statement that raised.
func unconfirmed(uses []report.Use, failures []witnesstest.Failure) []report.Use {
	return slices.DeleteFunc(slices.Clone(uses), func(use report.Use) bool {
		return slices.ContainsFunc(failures, func(failure witnesstest.Failure) bool { return failure.Holds(use.Line) })
	})
}

func isForeseen(failure witnesstest.Failure, uses []report.Use) bool {
	return slices.ContainsFunc(uses, func(use report.Use) bool { return failure.Holds(use.Line) })
}
