package bot_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/notestest"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// upgradeWithNotes opens a pull request that upgrades a provider whose resource the code declares.
func (w *world) upgradeWithNotes(notesAPI string) *githubtest.Pull {
	w.Helper()
	w.publish("1.0.2", map[string]string{
		"dist-info/METADATA": "Metadata-Version: 2.1\nName: pulumi-demo\nVersion: 1.0.2\nProject-URL: Repository, https://github.com/maker/pulumi-demo\n",
		"pulumi_demo/__init__.py": bothFunctions + `import pulumi
class Queue(pulumi.CustomResource):
    def _internal_init(__self__, resource_name, opts=None, __props__=None):
        super().__init__('demo:index:Queue', resource_name, __props__, opts)
`})
	var err error
	w.config.Analyzer, err = analyzer.New(analyzer.Options{
		IndexURL: w.index.URL, DataDir: w.config.DataDir, Notes: analyzer.NotesOptions{APIURL: notesAPI, Timeout: time.Minute},
	})
	w.must(err)
	w.start()
	change := pin("1.0.2")
	change["__main__.py"] = "import pulumi_demo\n\npulumi_demo.Queue('a')\n"
	return w.repo.OpenPull(change)
}

func TestNotesFromAnotherAPIAreAskedWithoutTheToken(t *testing.T) {
	t.Parallel()
	api := notestest.New(t, map[string]notestest.Repository{"maker/pulumi-demo": {
		Releases: []notestest.Release{{Tag: "v1.0.2", Body: "## Breaking changes\n- `Queue` drops its messages"}},
	}})
	w := newWorld(t, githubtest.Options{})
	w.expect(w.upgradeWithNotes(api.URL), "success", "Check in the preview", "`Queue` drops its messages")
	for _, request := range api.Requests() {
		if request.Header.Get("Authorization") != "" {
			t.Errorf("%s was sent a token", request.URL)
		}
	}
}

func TestNotesFromTheAppsOwnAPIAreAskedAsTheInstallation(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.expect(w.upgradeWithNotes(w.github.APIURL), "success", "Not all release notes of `pulumi-demo` could be read")
	isAskedWithToken := func(request githubtest.Request) bool {
		return strings.HasSuffix(request.Path, "/repos/maker/pulumi-demo") && request.Installation == w.installation.ID
	}
	if requests := w.github.Requests(); !slices.ContainsFunc(requests, isAskedWithToken) {
		t.Errorf("no request about the provider had the installation's token: %+v", requests)
	}
}
