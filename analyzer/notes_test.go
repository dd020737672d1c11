package analyzer_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/notestest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func TestReleaseNotesReachTheirLinesAndChangeNothingElse(t *testing.T) {
	w := newWorld(t)
	for _, version := range []string{"2.0.0", "2.1.0"} {
		release := demo(version, `import pulumi
class Queue(pulumi.CustomResource):
    def _internal_init(__self__, resource_name, opts=None, __props__=None):
        super().__init__('demo:index:Queue', resource_name, __props__, opts)
`)
		release.Files["dist-info/METADATA"] = "Metadata-Version: 2.1\nName: pulumi-demo\nVersion: " + version +
			"\nProject-URL: Repository, https://github.com/acme/pulumi-demo\n"
		w.publish(release.WriteWheel, releasetest.Listed{})
	}
	check := func(code string) report.Report {
		base, head := requires("pulumi-demo==2.0.0"), requires("pulumi-demo==2.1.0")
		base["app.py"], head["app.py"] = code, code
		return w.check(base, head)
	}
	const code = "import pulumi_demo\n\npulumi_demo.Queue('a')\npulumi_demo.Queue('b')  # wheelwatch: ignore\n"
	without := check(code)

	api := notestest.New(t, map[string]notestest.Repository{"acme/pulumi-demo": {
		Releases: []notestest.Release{{Tag: "v2.1.0", Body: "## Breaking changes\n- `Queue` drops its messages\n- `Topic` too"}},
	}})
	w.options.Notes = analyzer.NotesOptions{APIURL: api.URL, Timeout: time.Minute}
	if unused := check("import pulumi_demo\n"); unused.Upgrades[0].ReleaseNotes != nil || len(api.Requests()) > 0 {
		t.Errorf("made %d requests for code that uses nothing", len(api.Requests()))
	}

	expect := func(want *report.ReleaseNotes) {
		t.Helper()
		without.Upgrades[0].ReleaseNotes = want
		if diff := cmp.Diff(without, check(code)); diff != "" {
			t.Error(diff)
		}
	}
	api.Intercept(func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(http.StatusBadGateway); return true })
	expect(&report.ReleaseNotes{Unread: "the API answered 502 about acme/pulumi-demo"})
	api.Intercept(nil)
	expect(&report.ReleaseNotes{Notes: []report.ReleaseNote{{
		Symbol: "Queue", Kind: report.BreakingNote, Text: "`Queue` drops its messages", Source: "acme/pulumi-demo", Version: "2.1.0",
		URL: "https://github.com/acme/pulumi-demo/releases/tag/v2.1.0", Lines: []report.Location{{Path: "app.py", Line: 3}},
	}}})
}
