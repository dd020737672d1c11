// Package wheeltest opens releases for tests. It is apart from releasetest,
// which the tests inside package wheel import.
package wheeltest

import (
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

// Open opens a wheel or an sdist until the test ends.
func Open(tb testing.TB, path string) *wheel.Release {
	tb.Helper()
	release, err := wheel.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { release.Close() })
	return release
}
