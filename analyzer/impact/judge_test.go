package impact_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

const (
	importDemo = "import pulumi_demo as demo\n"
	brokenLine = "demo.Queue('a', legacy='x')"
)

// watchedTree records what is read, and fails some.
type watchedTree struct {
	tree.Map
	read        []string
	fileErrors  map[string]error
	unreachable error
}

func (w *watchedTree) Read(ctx context.Context, paths []string) ([]tree.File, error) {
	w.read = append(w.read, paths...)
	files, _ := w.Map.Read(ctx, paths)
	for i, file := range files {
		if err := w.fileErrors[file.Path]; err != nil {
			files[i] = tree.File{Path: file.Path, Err: err}
		}
	}
	return files, w.unreachable
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestUsesPointAtTheOffendingText(t *testing.T) {
	upgrade := sampleUpgrade(t)
	for _, c := range []struct{ code, pointsAt, symbol, what, outcome string }{
		{`demo.Queue("é", legacy="secret")`, "legacy", "Queue.legacy", "Queue(legacy=…)", "raises TypeError"},
		{`demo.Queue("a").legacy`, "legacy", "Queue.legacy", "Queue.legacy", "raises AttributeError"},
		{`x = demo.Vault("a")`, "demo.Vault", "Vault.zone", "Vault(…) without zone", "raises TypeError"},
		{`demo.Relic("a", size=1)`, "Relic", "Relic", "Relic", "raises AttributeError"},
		{`demo.CrateArgs()`, "CrateArgs", "Relic", "CrateArgs", "names a type that was removed along with it, and raises AttributeError"},
		{`from pulumi_demo import Queue, Relic`, "Relic", "Relic", "Relic", "raises ImportError"},
		{`demo.get_queue("secret")`, `"secret"`, "get_queue", "get_queue(name by position)", "now binds to account"},
		{`demo.Queue("a", rules=[{"maxAge": 1}])`, `"maxAge"`, "RuleArgs.max_age", `{"maxAge": …}`, "runs, but the provider no longer knows the key"},
	} {
		t.Run(c.code, func(t *testing.T) {
			result := find(t, nil, tree.Map{"a.py": importDemo + c.code}, upgrade)
			uses := slices.Concat(result.Uses...)
			if len(uses) != 1 {
				t.Fatalf("got %v, want one use", uses)
			}
			finding := upgrade.Findings[slices.IndexFunc(result.Uses, func(uses []report.Use) bool { return len(uses) > 0 })]
			wantEqual(t, []string{finding.Symbol, uses[0].What, uses[0].Outcome}, []string{c.symbol, c.what, c.outcome})
			if rest := string([]rune(c.code)[uses[0].Column-1:]); !strings.HasPrefix(rest, c.pointsAt) {
				t.Errorf("points at %q, want %q", rest, c.pointsAt)
			}
		})
	}
}

func TestSuppression(t *testing.T) {
	const ignored = brokenLine + "  # wheelwatch: ignore\n"
	upgrade := sampleUpgrade(t)
	inBase, inChange := report.SuppressedInBase, report.SuppressedInChange
	for name, c := range map[string]struct {
		base tree.Tree
		head string
		want []report.Suppression
	}{
		"no base":      {nil, ignored, []report.Suppression{inBase}},
		"moved":        {tree.Map{"a.py": ignored}, "\n\n" + ignored, []report.Suppression{inBase}},
		"reformatted":  {tree.Map{"a.py": strings.ReplaceAll(ignored, "\n", " \r\n")}, ignored, []report.Suppression{inBase}},
		"added":        {tree.Map{"a.py": brokenLine}, ignored, []report.Suppression{inChange}},
		"new file":     {tree.Map{}, ignored, []report.Suppression{inChange}},
		"copied":       {tree.Map{"a.py": ignored}, ignored + ignored, []report.Suppression{inChange, inChange}},
		"as typed":     {nil, brokenLine + " # noqa #Wheelwatch:Ignore until March", []report.Suppression{inBase}},
		"in a string":  {nil, "demo.Queue('# wheelwatch: ignore ', legacy='x')", []report.Suppression{""}},
		"line above":   {nil, "# wheelwatch: ignore\n" + brokenLine, []report.Suppression{""}},
		"another word": {nil, brokenLine + " # wheelwatch: ignored", []report.Suppression{""}},
	} {
		t.Run(name, func(t *testing.T) {
			var got []report.Suppression
			for _, use := range slices.Concat(find(t, c.base, tree.Map{"a.py": importDemo + c.head}, upgrade).Uses...) {
				got = append(got, use.Suppression)
			}
			wantEqual(t, got, c.want)
		})
	}
}

func TestPositionsThatTheChangeRewroteAreNotBlamed(t *testing.T) {
	base := tree.Map{"a.py": importDemo + "demo.get_queue('kept')\ndemo.get_queue('mended')\n"}
	head := tree.Map{"a.py": importDemo + "demo.get_queue('kept')\ndemo.get_queue('account', 'mended')\n"}
	wantEqual(t, effects(find(t, base, head, sampleUpgrade(t))), map[string]string{"a.py:2": "silent", "a.py:3": "possible"})
}

func TestAFileTooLargeToReadMayBeAProgram(t *testing.T) {
	head := &watchedTree{
		Map:        tree.Map{"huge.py": "", "Pulumi.dev.yaml": "config:\n  demo:region: [", "Pulumi.old.yaml": "config:\n  other:region: ["},
		fileErrors: map[string]error{"huge.py": tree.ErrTooLarge},
	}
	wantEqual(t, pathsOf(find(t, nil, head, sampleUpgrade(t)).Problems), "Pulumi.dev.yaml huge.py")
}

func TestALoadedProgramIsJudgedWithoutChange(t *testing.T) {
	upgrade := sampleUpgrade(t)
	reverted := impact.Upgrade{Old: upgrade.Old, New: upgrade.Old}
	_, files := readCase(t, "testdata/cases/layouts.txtar")
	head := &watchedTree{Map: files}
	code := impact.Code{Head: must(program.Load(t.Context(), head, program.Scope{}))(t)}
	head.unreachable = errors.New("502")

	upgrades := []impact.Upgrade{upgrade, reverted, upgrade, reverted, upgrade}
	results := make([]impact.Result, len(upgrades))
	var group errgroup.Group
	for i := range upgrades {
		group.Go(func() (err error) {
			results[i], err = impact.Judge(t.Context(), code, upgrades[i])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	for i := range upgrades {
		wantEqual(t, results[i], find(t, nil, files, upgrades[i]))
	}

	if _, err := program.Load(t.Context(), head, program.Scope{}); !errors.Is(err, head.unreachable) {
		t.Errorf("got %v from a tree that cannot be reached", err)
	}
}

func TestProjectsAreNarrowed(t *testing.T) {
	upgrade := sampleUpgrade(t)
	files := tree.Map{
		"hit/Pulumi.yaml": "runtime: python", "hit/__main__.py": "import shared",
		"away/Pulumi.yaml": "runtime: python\nmain: ../src/away/", "src/away/__main__.py": "import shared",
		"clean/Pulumi.yaml": "runtime: python", "clean/__main__.py": importDemo,
		"other/Pulumi.yaml": "runtime: python", "other/__main__.py": "import pulumi",
		"node/Pulumi.yaml": "runtime: nodejs", "node/script.py": "import shared",
		"shared.py": importDemo + brokenLine,
	}
	wantEqual(t, find(t, nil, files, upgrade).Projects, []string{"away", "hit"})
	files["shared.py"] = importDemo
	wantEqual(t, find(t, nil, files, upgrade).Projects, []string{"away", "clean", "hit"})
}

func TestDeprecationsThatBothReleasesHave(t *testing.T) {
	current := sampleUpgrade(t).New
	upgrade := impact.Upgrade{Old: current, New: current}
	files := tree.Map{"a.py": importDemo + "demo.Queue('a', old_style='x').old_style\ndemo.Queue('b', size=1)\n"}
	wantEqual(t, find(t, nil, files, upgrade).Findings, nil)

	upgrade.AllDeprecations = true
	found := find(t, nil, files, upgrade).Findings
	if len(found) != 1 {
		t.Fatalf("got %v, want one finding", found)
	}
	wantEqual(t, []string{string(found[0].Rule), found[0].Symbol, found[0].Change.Deprecation}, []string{"deprecated", "Queue.old_style", "Going away."})
	wantEqual(t, len(found[0].Uses), 2)
}

func TestAUseKnowsWhyItIsRejected(t *testing.T) {
	use := allUses(find(t, nil, tree.Map{"a.py": importDemo + brokenLine}, sampleUpgrade(t)))[0]
	wantEqual(t, []any{use.Rejection, use.Rejected, use.Place.Member, use.Place.Access}, []any{report.NoSuchInput, "Queue.legacy", "legacy", report.Passed})
}
