package web_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

func TestFirstPageOfALargeUpgradeIsSmall(t *testing.T) {
	s := realSite(t, "pulumi-gcp", "8.39.0", "8.40.0")
	if size := len(get(t, s.link)); size > 500_000 {
		t.Errorf("the first page has %d bytes", size)
	}
}

// BenchmarkLargestPage times views of a page with thousands of findings, once it is kept.
func BenchmarkLargestPage(b *testing.B) {
	releasetest.Full(b)
	s := realSite(b, "pulumi-azure-native", "2.92.3", "3.0.0")
	for name, query := range map[string]string{"first page": "", "filter": "?fragment=findings&q=storage+account", "file": "?fragment=file&file=100"} {
		get(b, s.link+query)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				get(b, s.link+query)
			}
		})
	}
}

// BenchmarkLargeUpgrade times requests over loopback, once the releases are compared.
func BenchmarkLargeUpgrade(b *testing.B) {
	s := realSite(b, "pulumi-gcp", "8.39.0", "8.40.0")
	// A file's last part costs the most, as colouring reads all that comes before it.
	lastPart := func(file int) string { return fmt.Sprintf("%s?fragment=file&file=%d&part=9999", s.link, file) }
	timed := func(url string) func(*testing.B) {
		return func(b *testing.B) {
			var size int
			for b.Loop() {
				size = len(request(b, http.MethodGet, url).body)
			}
			b.ReportMetric(float64(size)/1000, "KB")
		}
	}
	b.Run("first page", timed(s.link))

	files := s.report.Upgrades[0].Files
	slowest, longest := 0, time.Duration(0)
	for i := range files {
		start := time.Now()
		get(b, lastPart(i))
		if took := time.Since(start); took > longest {
			slowest, longest = i, took
		}
	}
	b.Logf("the slowest of %d files was %s, in %v", len(files), files[slowest].Path, longest)
	b.Run("slowest file", timed(lastPart(slowest)))
}
