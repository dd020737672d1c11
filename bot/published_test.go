package bot_test

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/bot"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// publishedUpgrade is one of the upgrades in testdata/published-diffs.
type publishedUpgrade struct {
	name, old, new string
	// standsFor is the published release, where that has left the index.
	standsFor string
	// rules counts the findings above a note; 0 stands for any number.
	rules map[report.RuleID]int
	// shown must be in the check run's summary.
	shown []string
	// added, if set, must be among the additions.
	added string
	// untouched says that no finding concerns a program that does not use the provider.
	untouched bool
}

var publishedUpgrades = []publishedUpgrade{
	{
		name: "pulumi-linode", old: "5.3.0a1757052548", new: "5.4.0", untouched: true,
		rules: map[report.RuleID]int{"property-removed": 0},
		shown: []string{"User.placement_group_grants", "get_user.placement_group_grants", "UserGlobalGrantsArgs.add_placement_groups", "get_nodebalancer_vpc"},
	},
	{name: "pulumi-linode", old: "5.1.0a1752772340", new: "5.1.1a1753933550", rules: map[report.RuleID]int{"pre-release": 1}, shown: []string{"pre-release"}},
	{
		name: "pulumi-eks", old: "3.9.0a1742626547", new: "4.2.0",
		rules: map[report.RuleID]int{"property-removed": 1, "dependency-major": 1},
		shown: []string{"Cluster.default_addons_to_remove", "pulumi-aws"},
		added: "Cluster.deletion_protection",
	},
	{name: "pulumi-spotinst", old: "3.124.0a1752907291", new: "3.124.0a1753398242", rules: map[report.RuleID]int{"pre-release": 1}, shown: []string{"pre-release"}},
	{
		name: "pulumi-gcp", old: "7.25.0", new: "7.24.0", standsFor: "7.25.0a1717097889",
		rules: map[report.RuleID]int{
			"downgrade": 1, "resource-removed": 11, "function-removed": 3, "input-now-required": 11, "type-changed": 3, "property-removed": 0,
		},
		shown: []string{"kms.KeyHandle", "compute.get_subnetworks", "compute.RegionSslPolicy.region", "dns.ManagedZone.managed_zone_id"},
	},
}

func TestPublishedUpgradesGoFromWebhookToComment(t *testing.T) {
	t.Parallel()
	// pulumi-eks 4 pulls in the next major of pulumi-aws.
	wheels := []string{releasetest.Real(t, "pulumi-aws", "6.83.0"), releasetest.Real(t, "pulumi-aws", "7.37.0")}
	for _, u := range publishedUpgrades {
		wheels = append(wheels, releasetest.Real(t, u.name, u.old), releasetest.Real(t, u.name, u.new))
	}
	w := newWorld(t, githubtest.Options{})
	var err error
	w.config.Analyzer, err = analyzer.New(analyzer.Options{IndexURL: w.startPyPIServer(wheels), DataDir: w.config.DataDir})
	w.must(err)
	reports := w.recordReports()
	w.start()

	for i, u := range publishedUpgrades {
		repo := w.installation.CreateRepo(fmt.Sprint("infra", i), files{"requirements.txt": u.name + "==" + u.old, "__main__.py": "import pulumi\n"})
		pull := repo.OpenPull(files{"requirements.txt": u.name + "==" + u.new})
		w.expect(pull, map[bool]string{true: "success", false: "neutral"}[u.untouched], "Potentially problematic release")
		for _, phrase := range u.shown {
			if !strings.Contains(pull.Check().Summary, phrase) {
				t.Errorf("the summary for %s %s lacks %q", u.name, u.new, phrase)
			}
		}
		upgrades := reports.last.Load().Upgrades
		found := upgrades[slices.IndexFunc(upgrades, func(found report.Upgrade) bool { return found.Package == u.name })]
		t.Run(u.name+" "+u.new, func(t *testing.T) {
			isAdded := func(addition report.Addition) bool { return addition.Symbol == u.added }
			if u.added != "" && !slices.ContainsFunc(found.Additions, isAdded) {
				t.Errorf("%s is not among %v", u.added, found.Additions)
			}
			u.checkRules(t, found.Findings)
			u.checkFiles(t, found.Files)
		})
	}
}

func (u publishedUpgrade) checkRules(t *testing.T, findings []report.Finding) {
	got := map[report.RuleID]int{}
	for _, finding := range findings {
		if want, known := u.rules[finding.Rule]; known && want == 0 {
			got[finding.Rule] = 0
		} else if finding.Level != report.Note {
			got[finding.Rule]++
		}
	}
	if diff := cmp.Diff(u.rules, got); diff != "" {
		t.Error(diff)
	}
}

func (u publishedUpgrade) checkFiles(t *testing.T, changed []report.File) {
	ours := map[string]report.File{}
	for _, file := range changed {
		if !strings.Contains(file.Path, ".dist-info") {
			ours[file.Path] = file
		}
	}
	for _, theirs := range u.publishedFiles(t) {
		file, listed := ours[theirs.Path]
		delete(ours, theirs.Path)
		// Another release has the same API changes, and more changes of docs.
		agrees := u.standsFor != "" || file.Added-file.Removed == theirs.Added-theirs.Removed && file.Added <= theirs.Added
		if !listed || !agrees {
			t.Errorf("%s was published as +%d -%d; we have %+v", theirs.Path, theirs.Added, theirs.Removed, file)
		}
	}
	if len(ours) > 0 && u.standsFor == "" {
		t.Errorf("not in the published list: %v", slices.Sorted(maps.Keys(ours)))
	}
}

func (u publishedUpgrade) publishedFiles(t *testing.T) []report.File {
	version := u.new
	if u.standsFor != "" {
		version = u.standsFor
	}
	table, err := os.ReadFile(fmt.Sprintf("testdata/published-diffs/%s_%s_%s.tsv", u.name, u.old, version))
	if err != nil {
		t.Fatal(err)
	}
	var listed []report.File
	for _, row := range slices.Collect(strings.Lines(string(table)))[1:] {
		if strings.Contains(row, ".dist-info") {
			continue
		}
		var file report.File
		if _, err := fmt.Sscan(row, &file.Path, &file.Added, &file.Removed); err != nil {
			t.Fatal(row, err)
		}
		listed = append(listed, file)
	}
	return listed
}

// startPyPIServer serves wheels from a real index server, and returns its URL.
func (w *world) startPyPIServer(wheels []string) string {
	w.Helper()
	program, dir := releasetest.Tool(w, "pypiserver/bin/pypi-server"), w.TempDir()
	for _, wheel := range wheels {
		w.must(os.Symlink(wheel, filepath.Join(dir, filepath.Base(wheel))))
	}
	return w.startOnFreePort("/health", func(port string) []string {
		// By default it would redirect to the public index for what it lacks.
		return []string{program, "run", "--interface", "127.0.0.1", "--port", port, "--disable-fallback", dir}
	}) + "/simple/"
}

// startOnFreePort runs a server with an empty environment until the test ends.
// It returns the server's URL once the path health answers.
func (w *world) startOnFreePort(health string, commandLine func(port string) []string) string {
	w.Helper()
	listener, url := w.listen()
	args := commandLine(fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	w.must(listener.Close())
	server := exec.CommandContext(w.Context(), args[0], args[1:]...)
	server.Env, server.Stdout, server.Stderr = []string{}, &w.log, &w.log
	w.must(server.Start())
	w.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it
	w.await(args[0], func() bool {
		status, _ := get(url + health)
		return status == http.StatusOK
	})
	return url
}

// reportRecorder shows a test the Report behind the bot's last answer.
type reportRecorder struct {
	bot.Analyzer
	last atomic.Pointer[report.Report]
}

func (w *world) recordReports() *reportRecorder {
	recorder := &reportRecorder{Analyzer: w.config.Analyzer}
	w.config.Analyzer = recorder
	return recorder
}

func (r *reportRecorder) Check(ctx context.Context, change analyzer.Proposal) (analyzer.Result, error) {
	result, err := r.Analyzer.Check(ctx, change)
	r.last.Store(&result.Report)
	return result, err
}
