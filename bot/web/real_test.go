package web_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"
)

func TestFirstPageOfALargeUpgradeIsSmall(t *testing.T) {
	s := realSite(t, "pulumi-gcp", "8.39.0", "8.40.0")
	if size := len(get(t, s.link)); size > 500_000 {
		t.Errorf("the first page has %d bytes", size)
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
