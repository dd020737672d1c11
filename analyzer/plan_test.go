package analyzer_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// planProgram uses the functions a and b, and not c.
var planProgram = tree.Map{
	"requirements.txt": "pulumi-line==1.0\n",
	"app.py":           "import pulumi_line\n\npulumi_line.get_a(name='x')\npulumi_line.get_b(name='x')\n",
}

// lineRelease is a release of pulumi-line. Its flaws are letters: "a" takes the
// parameter from get_a, "A" takes get_a itself, and "!" adds a module that does not parse.
func lineRelease(version, flaws string) releasetest.Release {
	files := map[string]string{"pulumi_line/__init__.py": "", "pulumi_line/padding.txt": strings.Repeat(version, 100)}
	for _, letter := range "abc" {
		if strings.ContainsRune(flaws, letter-'a'+'A') {
			continue
		}
		parameter := "name"
		if strings.ContainsRune(flaws, letter) {
			parameter = "other"
		}
		files["pulumi_line/__init__.py"] += fmt.Sprintf("from .get_%c import *\n", letter)
		files[fmt.Sprintf("pulumi_line/get_%c.py", letter)] = fmt.Sprintf("__all__ = ['get_%c']\ndef get_%c(*, %s=None): ...\n", letter, letter, parameter)
	}
	if strings.Contains(flaws, "!") {
		files["pulumi_line/extra.py"] = "def broken(:\n"
	}
	return releasetest.Release{Name: "pulumi-line", Version: version, Files: files}
}

// publishLine publishes 1.0, which has no flaw, and then 1.1 and so on.
func (w *world) publishLine(flaws ...string) {
	for i, flawed := range append([]string{""}, flaws...) {
		w.publish(lineRelease(fmt.Sprintf("1.%d", i), flawed).WriteWheel, releasetest.Listed{})
	}
}

func (w *world) plan(repository tree.Tree, packages ...string) []report.ProviderPlan {
	w.t.Helper()
	planned, err := w.analyzer().Plan(w.t.Context(), repository, analyzer.PlanOptions{Packages: packages})
	if err != nil {
		w.t.Fatal(err)
	}
	return planned.Providers
}

// planOutline is the newest unaffected release, and since when the newest has each break.
func planOutline(planned report.ProviderPlan) string {
	words := []string{planned.NewestUnaffected + "/" + planned.Newest}
	for _, cause := range planned.Breaks {
		words = append(words, cause.Symbol+"@"+cause.Since)
	}
	if len(planned.Problems) > 0 {
		words = append(words, "(problem)")
	}
	return strings.Join(words, " ")
}

// planByEveryDiff is planOutline, worked out from a full diff of each later release.
func (w *world) planByEveryDiff(name, current string, later []string, code tree.Tree) string {
	var newest *report.Upgrade
	unaffected, since, hasEnded := "", map[string]string{}, map[string]bool{}
	differ := w.analyzer()
	for _, version := range slices.Backward(later) {
		diff, err := differ.DiffVersions(w.t.Context(), name, current, version, code)
		if err != nil {
			w.t.Fatal(err)
		}
		upgrade := &diff.Upgrades[0]
		if newest == nil {
			newest = upgrade
		}
		for _, hit := range newest.Hits() {
			isHit := slices.ContainsFunc(upgrade.Hits(), func(f report.Finding) bool { return f.Symbol == hit.Symbol && f.Rule == hit.Rule })
			if hasEnded[hit.Symbol] = hasEnded[hit.Symbol] || !isHit; !hasEnded[hit.Symbol] {
				since[hit.Symbol] = version
			}
		}
		if unaffected == "" && len(upgrade.Hits()) == 0 && !upgrade.IsBrokenInItself() {
			unaffected = version
		}
	}
	if unaffected == "" {
		unaffected = current
	}
	words := []string{unaffected + "/" + newest.New}
	for _, hit := range newest.Hits() {
		words = append(words, hit.Symbol+"@"+since[hit.Symbol])
	}
	return strings.Join(words, " ")
}

// tampering changes a reply of the index.
type tampering func(*http.Response)

// relay stands between the analyzer and the index, counts the bytes of files that
// pass, and lets tamper change each reply for a file.
func (w *world) relay(tamper tampering) (fileBytes *atomic.Int64) {
	target, err := url.Parse(strings.TrimSuffix(w.index.URL, "/simple"))
	if err != nil {
		w.t.Fatal(err)
	}
	fileBytes = new(atomic.Int64)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(reply *http.Response) error {
		if strings.HasPrefix(reply.Request.URL.Path, "/files/") {
			fileBytes.Add(reply.ContentLength)
			tamper(reply)
		}
		return nil
	}
	server := httptest.NewServer(proxy)
	w.t.Cleanup(server.Close)
	w.options.IndexURL = server.URL + "/simple"
	return fileBytes
}

func TestPlan(t *testing.T) {
	for name, test := range map[string]struct {
		flaws []string
		want  string
	}{
		"up to date":                   {nil, "1.0/1.0"},
		"breaks that miss the program": {[]string{"c", "C"}, "1.2/1.2"},
		"broken, mended, broken again": {[]string{"", "a", "a", "", "", "a", "a"}, "1.5/1.7 get_a.name@1.6"},
		"mended in the newest":         {[]string{"a", "a", ""}, "1.3/1.3"},
		"broken from the next release": {[]string{"a", "a"}, "1.0/1.2 get_a.name@1.1"},
		"another break lies below":     {[]string{"", "b", "b", "a"}, "1.1/1.4 get_a.name@1.4"},
		"two breaks of different age":  {[]string{"", "b", "ab", "ab"}, "1.1/1.4 get_a.name@1.3 get_b.name@1.2"},
		"a break that grows":           {[]string{"", "a", "A"}, "1.1/1.3 get_a@1.3"},
		"the newest is broken":         {[]string{"", "!"}, "1.1/1.2"},
		"the last good one is broken":  {[]string{"", "!", "a"}, "1.1/1.3 get_a.name@1.3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.publishLine(test.flaws...)
			if got := planOutline(w.plan(planProgram)[0]); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestPlanEqualsADiffOfEveryRelease(t *testing.T) {
	t.Parallel()
	propertytest.Check(t, func(rt *rapid.T) {
		flaws := rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "a", "b", "ab", "A", "Ab", "c", "B"}), 1, 7).Draw(rt, "flaws")
		w := newWorld(t)
		defer w.index.Close()
		w.publishLine(flaws...)
		var later []string
		for i := range flaws {
			later = append(later, fmt.Sprintf("1.%d", i+1))
		}
		if got, want := planOutline(w.plan(planProgram)[0]), w.planByEveryDiff("pulumi-line", "1.0", later, planProgram); got != want {
			rt.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestPlanTakesWholeOnlyTheReleasesThatItNames(t *testing.T) {
	w := newWorld(t)
	w.publishLine("", "", "a", "a", "a", "a", "a", "a")
	var whole atomic.Int64
	w.relay(func(reply *http.Response) {
		if reply.StatusCode == http.StatusOK {
			whole.Add(1)
		}
	})
	if got := planOutline(w.plan(planProgram)[0]); got != "1.2/1.8 get_a.name@1.3" || whole.Load() != 3 {
		t.Errorf("got %q after %d whole files", got, whole.Load())
	}
	before := w.downloads()
	if w.plan(planProgram); w.downloads() != before {
		t.Errorf("a second plan asked for %d files", w.downloads()-before)
	}
}

func TestPlanFollowsAnEditOfTheCode(t *testing.T) {
	w := newWorld(t)
	w.publishLine("", "a")
	before := planOutline(w.plan(planProgram)[0])
	after := planOutline(w.plan(with(planProgram, tree.Map{"app.py": "import pulumi_line\n"}))[0])
	if before != "1.1/1.2 get_a.name@1.2" || after != "1.2/1.2" {
		t.Errorf("got %q, and then %q", before, after)
	}
}

func TestPlanJudgesAFewFilesWhereABreakChangesItsForm(t *testing.T) {
	w := newWorld(t)
	for i, parameters := range []string{"name=None", "name=None", "name=None, zone=None", "a=None, name=None", "a=None, b=None, name=None", "name=None, b=None", "b=None, name=None", "a=None, b=None, name=None"} {
		release := lineRelease(fmt.Sprintf("1.%d", i), "")
		release.Files["pulumi_line/get_a.py"] = fmt.Sprintf("def get_a(%s): ...\ndef get_z(): ...\n", parameters)
		w.publish(release.WriteWheel, releasetest.Listed{})
	}
	code := with(planProgram, tree.Map{"app.py": "import pulumi_line\npulumi_line.get_a('x')\n"})
	got := planOutline(w.plan(code)[0])
	if want := w.planByEveryDiff("pulumi-line", "1.0", strings.Fields("1.1 1.2 1.3 1.4 1.5 1.6 1.7"), code); got != want || got != "1.5/1.7 get_a@1.6" {
		t.Errorf("got %q, and every diff gives %q", got, want)
	}
}

func TestPlanListsWhatIsAmissToday(t *testing.T) {
	w := newWorld(t)
	release := lineRelease("1.0", "b")
	release.Files["pulumi_line/get_a.py"] = "import warnings\ndef get_a(name=None):\n    warnings.warn('use get_c', DeprecationWarning)\n"
	w.publish(release.WriteWheel, releasetest.Listed{})
	got := w.plan(planProgram)[0]
	if len(got.Deprecated) != 1 || got.Deprecated[0].Message != "is deprecated: use get_c" || got.Deprecated[0].Uses[0].Line != 3 || len(got.AlreadyBroken) != 1 || got.AlreadyBroken[0].Uses[0].Line != 4 {
		t.Errorf("got %+v", got)
	}
}

func TestPlanSkipsWhatNobodyWouldInstall(t *testing.T) {
	w := newWorld(t)
	w.publishLine("")
	w.publish(lineRelease("1.2", "").WriteWheel, releasetest.Listed{Yanked: true})
	w.publish(lineRelease("1.3a1", "").WriteWheel, releasetest.Listed{})
	w.publish(lineRelease("1.4", "").WriteWheel, releasetest.Listed{RequiresPython: ">=3.12"})
	repository := tree.Map{"pyproject.toml": "[project]\nname = 'infra'\nrequires-python = '==3.10.*'\ndependencies = ['pulumi-line==1.0']\n"}
	if got := planOutline(w.plan(repository)[0]); got != "1.1/1.1" {
		t.Errorf("got %q", got)
	}
}

func TestPlanOnAnIndexThatMisbehaves(t *testing.T) {
	const right = "1.3/1.6 get_a.name@1.4"
	onRanges := func(tamper tampering) tampering {
		return func(reply *http.Response) {
			if reply.StatusCode == http.StatusPartialContent {
				tamper(reply)
			}
		}
	}
	replaceBody := func(change func(body []byte) []byte) tampering {
		return onRanges(func(reply *http.Response) {
			body, _ := io.ReadAll(reply.Body)
			body = change(body)
			reply.Body, reply.ContentLength = io.NopCloser(strings.NewReader(string(body))), int64(len(body))
			reply.Header.Set("Content-Length", fmt.Sprint(len(body)))
		})
	}
	for name, test := range map[string]struct {
		tamper tampering
		want   string
	}{
		"a range is ignored":     {onRanges(func(reply *http.Response) { reply.StatusCode = http.StatusOK }), right},
		"a range is refused":     {onRanges(func(reply *http.Response) { reply.StatusCode = http.StatusRequestedRangeNotSatisfiable }), right},
		"another range is named": {onRanges(func(reply *http.Response) { reply.Header.Set("Content-Range", "bytes 5-9/100") }), right},
		"other bytes come":       {replaceBody(func(body []byte) []byte { slices.Reverse(body); return body }), right},
		"too few bytes come":     {replaceBody(func(body []byte) []byte { return body[:len(body)/2] }), right},
		"it fails midway": {func(reply *http.Response) {
			if strings.Contains(reply.Request.URL.Path, "-1.4-") {
				reply.StatusCode = http.StatusForbidden
			}
		}, "/1.6 get_a.name@ (problem)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.publishLine("", "a", "", "a", "a", "a")
			w.relay(test.tamper)
			if got := planOutline(w.plan(planProgram)[0]); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestPlanOfSeveralEnvironments(t *testing.T) {
	w := newWorld(t)
	w.publishLine("", "a")
	w.publishComponent("1.0", ">=1,<1.1")
	got := w.plan(with(keptSDK("kept/sdk", "1.0.0", twoFunctions), tree.Map{
		"hit/requirements.txt": "pulumi-line==1.0", "hit/app.py": planProgram["app.py"],
		"free/requirements.txt": "pulumi-line<1.2",
		"held/requirements.txt": "pulumi-kit==1.0\npulumi-demo==1.0.0",
		"via/requirements.txt":  "pulumi-kit==1.0",
		"kept/requirements.txt": "./sdk",
		"free/app.py":           "", "held/app.py": "", "via/app.py": "",
	}))
	var rows []string
	for _, planned := range got {
		row := fmt.Sprint(planned.Package, " ", planned.Current, " ", planOutline(planned), " ", planned.Via)
		if planned.HeldBack != nil {
			row += fmt.Sprint(*planned.HeldBack)
		}
		rows = append(rows, strings.TrimSpace(row))
	}
	want := []string{
		"pulumi-demo 1.0.0 1.1.0/1.1.0 {[pulumi-kit] 1.0.1}",
		"pulumi-demo  /",
		"pulumi-demo 1.0.1 1.1.0/1.1.0 pulumi-kit{[pulumi-kit] 1.0.1}",
		"pulumi-kit 1.0 1.0/1.0",
		"pulumi-line 1.1 1.2/1.2",
		"pulumi-line 1.0 1.1/1.2 get_a.name@1.2",
	}
	if diff := cmp.Diff(want, rows); diff != "" {
		t.Error(diff)
	}
}

func TestAProposalLearnsTheNewestReleaseThatBreaksNothing(t *testing.T) {
	for target, want := range map[string]string{"1.1": "", "1.2": "1.1", "1.3": "1.1", "1.5": "1.4", "1.6": ""} {
		w := newWorld(t)
		w.publishLine("", "a", "a", "", "!", "")
		checker, proposed := w.analyzer(), proposal(planProgram, with(planProgram, requires("pulumi-line=="+target)))
		result, err := checker.Check(t.Context(), proposed)
		if err != nil {
			t.Fatal(err)
		}
		if w.downloads() != 2 {
			t.Errorf("%s: the verdict waited for %d files", target, w.downloads())
		}
		verdict := result.Report.Verdict
		found := checker.FindUnaffected(t.Context(), proposed, &result)
		if got := result.Report.Upgrades[0].NewestUnaffected; got != want || found != (want != "") || result.Report.Verdict != verdict {
			t.Errorf("%s: got %q, want %q", target, got, want)
		}
	}
}

func TestPlanSaysWhenAReleaseNeedsAnotherCore(t *testing.T) {
	w := newWorld(t)
	w.publishCores()
	w.publishLine()
	for version, flaws := range map[string]string{"1.1": "", "1.2": "a"} {
		release := lineRelease(version, flaws)
		release.Requires = []string{"pulumi>=3.2"}
		w.publish(release.WriteWheel, releasetest.Listed{})
	}
	for core, want := range map[string]string{"==3.1": ">=3.2", "==3.2": "", ">=3": ""} {
		if got := w.plan(with(planProgram, requires("pulumi"+core, "pulumi-line==1.0")))[0]; got.NeedsCore != want || got.NewestUnaffected != "1.1" {
			t.Errorf("beside pulumi%s: got %+v", core, got)
		}
	}
}
