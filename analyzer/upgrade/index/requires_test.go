package index_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

func TestRequiresDownloadsOnlyWhenItMust(t *testing.T) {
	lines := []string{"Pulumi_AWS (>=6.0.0,<7.0.0)", "typing-extensions>=4; python_version < '3.11'", "x @ https://index.example/x.whl"}
	want := []index.Dependency{{Name: "pulumi-aws", Range: ">=6.0.0,<7.0.0"}, {Name: "typing-extensions", Range: ">=4", Conditional: true}, {Name: "x"}}
	path, err := releasetest.Release{Name: "pulumi-demo", Version: "1.0.0", Requires: lines}.WriteWheel(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	metadata := "Metadata-Version: 2.1\nName: pulumi_demo\nRequires-Dist: " + strings.Join(lines, "\nRequires-Dist: ") + "\n"
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(metadata)))
	inHTML := func(attribute string) http.HandlerFunc {
		return reply("text/html", `<a href="`+wheelName+`" `+attribute+`>x</a>`)
	}
	inJSON := func(member string) http.HandlerFunc {
		return reply("application/json", `{"files": [{"filename": "`+wheelName+`", "url": "`+wheelName+`", `+member+`}]}`)
	}
	for name, test := range map[string]struct {
		page, metadata http.HandlerFunc
		downloads      int32
	}{
		"HTML":                 {inHTML(`data-core-metadata="sha256=` + digest + `"`), reply("text/plain", metadata), 0},
		"HTML, the older name": {inHTML(`data-dist-info-metadata="true"`), reply("text/plain", metadata), 0},
		"JSON":                 {inJSON(`"core-metadata": {"sha256": "` + digest + `"}`), reply("text/plain", metadata), 0},
		"JSON, no hash":        {inJSON(`"core-metadata": true`), reply("text/plain", metadata), 0},
		"not offered":          {inJSON(`"core-metadata": false`), reply("text/plain", "Name: pulumi-demo\n"), 1},
		"offered but missing":  {inJSON(`"core-metadata": true`), http.NotFound, 1},
		"a sign-in page":       {inJSON(`"core-metadata": true`), reply("text/html", "<html>"), 1},
		"another hash":         {inHTML(`data-core-metadata="sha256=` + digest + `"`), reply("text/plain", "Name: pulumi-demo\n"), 1},
	} {
		var downloads atomic.Int32
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case strings.HasSuffix(r.URL.Path, ".whl.metadata"):
				test.metadata(w, r)
			case strings.HasSuffix(r.URL.Path, ".whl"):
				downloads.Add(1)
				http.ServeFile(w, r, path)
			default:
				test.page(w, r)
			}
		})
		got, err := newDownloader(t).Requires(t.Context(), release(t, address, "1.0.0")[0])
		if diff := cmp.Diff(want, got.Dist); diff != "" || err != nil || downloads.Load() != test.downloads {
			t.Errorf("%s: %d downloads, %v\n%s", name, downloads.Load(), err, diff)
		}
	}
}
