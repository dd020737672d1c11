package release_test

import (
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
)

// BenchmarkCompare is for profiling. cmd/bench gives the figures of the whole process.
func BenchmarkCompare(b *testing.B) {
	for _, pair := range [][3]string{
		{"pulumi-linode", "5.3.0", "5.4.0"}, {"pulumi-gcp", "8.41.1", "9.0.0"}, {"pulumi-aws", "6.83.0", "7.0.0"},
		{"pulumi-gcp", "8.39.0", "8.40.0"}, {"pulumi-azure-native", "2.92.3", "3.0.0"},
	} {
		b.Run(pair[0]+"-"+pair[1], func(b *testing.B) {
			oldPath, newPath := releasetest.Real(b, pair[0], pair[1]), releasetest.Real(b, pair[0], pair[2])
			b.ReportAllocs()
			for b.Loop() {
				run(b, wheeltest.Open(b, oldPath), wheeltest.Open(b, newPath))
			}
		})
	}
}
