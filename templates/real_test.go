package templates_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

func TestRewrittenProviderFitsOneComment(t *testing.T) {
	before, after := releasetest.Real(t, "pulumi-cloudflare", "5.49.1"), releasetest.Real(t, "pulumi-cloudflare", "6.0.0")
	code := t.TempDir()
	if err := os.Mkdir(filepath.Join(code, "infra"), 0o755); err != nil {
		t.Fatal(err)
	}
	program := "import pulumi_cloudflare as cloudflare\n\ncloudflare.AccessApplication('app', domain_type='public')\n"
	if err := os.WriteFile(filepath.Join(code, "infra", "__main__.py"), []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	index, err := releasetest.NewIndex()
	if err != nil {
		t.Fatal(err)
	}
	defer index.Close()
	a, err := analyzer.New(analyzer.Options{IndexURL: index.URL, DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	r, err := a.DiffFiles(t.Context(), release.Source{Path: before}, release.Source{Path: after}, tree.Dir(code))
	if err != nil {
		t.Fatal(err)
	}
	comment, summary := fitted(t, &r)
	leadsWithHits(t, comment)
	if r.Upgrades[0].Count(report.Breaking) < 500 || leftOut(summary) == 0 {
		t.Error("this upgrade should be too large to show whole")
	}
	// The resource also has three outputs that changed shape, each with a row to check in the preview.
	if len(comment) > 3500 {
		t.Errorf("one broken line takes %d bytes:\n%s", len(comment), comment)
	}
}
