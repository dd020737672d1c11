package bot_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// TestRequestBudgetsHoldInLargeRepositories counts the download of a tarball as a
// request too, though GitHub does not.
func TestRequestBudgetsHoldInLargeRepositories(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]githubtest.Options{"listed at once": {}, "truncated": {TreeLimit: 1000}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, options)
			w.start()
			all := files{".github/wheelwatch.yml": "comment: always\n"}
			for i := range 5000 {
				all[fmt.Sprintf("service%d/src/module%d.py", i/50, i)] = fmt.Sprint("value = ", i)
			}
			for i := range 100 {
				all[fmt.Sprintf("service%d/pyproject.toml", i)] = pyproject(i, current)
				all[fmt.Sprintf("service%d/__main__.py", i)] = usesTopic
			}
			repo := w.installation.CreateRepo("large", all)

			cost := func(changes files, budget int, conclusion string, phrases ...string) {
				var pull *githubtest.Pull
				opened := w.github.Hold(func() { pull = repo.OpenPull(changes) })
				// The dearer case: a conversation to search, and a base that has moved on.
				w.github.Hold(func() { pull.Comment(githubtest.Reader, "Thanks!") })
				repo.Commit(githubtest.DefaultBranch, files{"service9/src/later.py": pull.Head()})
				w.github.ResetRequests()
				w.deliver(opened...)
				w.expect(pull, conclusion, phrases...)
				requests := slices.DeleteFunc(w.github.Requests(), func(r githubtest.Request) bool { return r.Installation == 0 && r.Route != githubtest.RouteDownload })
				if t.Logf("%v: %d requests", slices.Sorted(maps.Keys(changes)), len(requests)); len(requests) > budget {
					t.Errorf("over the budget of %d: %v", budget, requests)
				}
			}
			cost(files{"service1/src/module50.py": "value = 0", "README.md": "# Large"}, 4, "success")
			cost(files{"service77/pyproject.toml": pyproject(77, breaking)}, 20, "failure", "service77/__main__.py")
		})
	}
}

const gcpComponent = `

class Store{n}(pulumi.ComponentResource):
    def __init__(self, name: str, region: str) -> None:
        super().__init__("acme:index:Store{n}", name)
        options = pulumi.ResourceOptions(parent=self)
        rules = [{"action": {"type": "Delete"}, "condition": {"age": {n}}}]
        self.bucket = gcp.storage.Bucket(name, location=region, lifecycle_rules=rules, opts=options)
        self.network = gcp.compute.Network(name, auto_create_subnetworks=False, opts=options)
        self.url = self.bucket.url.apply(lambda url: f"{url}/{n}")
`

// gcpRepository has modules of 100 lines that all use the provider, and one more
// line that pulumi-gcp 9 breaks.
func gcpRepository(modules int) files {
	all := files{
		"Pulumi.yaml": "name: infra\nruntime: python\n", "requirements.txt": "pulumi-gcp==8.41.1\n",
		"__main__.py": "import pulumi_gcp as gcp\n\ngcp.compute.Subnetwork('net', network='main', enable_flow_logs=True)\n",
	}
	for module := range modules {
		source := "import pulumi\nimport pulumi_gcp as gcp\n"
		for class := range 10 {
			source += strings.ReplaceAll(gcpComponent, "{n}", fmt.Sprint(module*10+class))
		}
		all[fmt.Sprintf("parts/group%d/module%d.py", module/50, module)] = source
	}
	return all
}

func gcpWorld(tb testing.TB) *world {
	tb.Helper()
	w := newWorld(tb, githubtest.Options{})
	for _, version := range []string{"8.41.1", "9.0.0"} {
		w.must(w.index.Add(releasetest.Listed{Path: releasetest.Real(tb, "pulumi-gcp", version)}))
	}
	return w
}

// upgradeGCP has the upgrade reviewed in a new repository.
func (w *world) upgradeGCP(name string) {
	w.Helper()
	repo := w.installation.CreateRepo(name, gcpRepository(1000))
	pull := repo.OpenPull(files{"requirements.txt": "pulumi-gcp==9.0.0\n"})
	w.awaitConclusion(pull, "failure")
	w.assert(pull, "failure", "__main__.py#L3", "Breaks 1 line")
}

func TestASecondRepositoryDownloadsNothing(t *testing.T) {
	t.Parallel()
	w := gcpWorld(t)
	w.start()
	for _, name := range []string{"first", "second"} {
		w.upgradeGCP(name)
		downloads := slices.DeleteFunc(w.index.Requests(), func(path string) bool { return !strings.HasPrefix(path, "/files/") })
		if len(downloads) != 2 {
			t.Errorf("after the %s repository, the index has served %v", name, downloads)
		}
	}
}
