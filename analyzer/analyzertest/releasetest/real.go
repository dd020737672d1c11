// Package releasetest gives tests releases to work on: small ones built from
// text, real ones from a cache, and a package index on loopback to serve them.
package releasetest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Cache returns the folder that .ci/install fills with real releases and tools.
func Cache() string {
	if dir := os.Getenv("WHEELWATCH_TEST_CACHE"); dir != "" {
		return dir
	}
	return os.ExpandEnv("$HOME/.cache/wheelwatch-test")
}

// Missing skips a test that lacks something from the cache. Where the cache is
// known to have been filled, it fails the test instead.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("WHEELWATCH_TEST_STRICT") != "" {
		tb.Fatalf("%s is not in %s", what, Cache())
	}
	tb.Skipf("%s is not in %s; .ci/install fetches it", what, Cache())
}

// Full skips a test that is too long for anything but .ci/full.
func Full(tb testing.TB) {
	tb.Helper()
	if os.Getenv("WHEELWATCH_TEST_FULL") == "" {
		tb.Skip("runs in .ci/full")
	}
}

// Tool returns the path of a file that .ci/install put in the cache, such as
// "python315/bin/python".
func Tool(tb testing.TB, path string) string {
	tb.Helper()
	full := filepath.Join(Cache(), path)
	if _, err := os.Stat(full); err != nil {
		Missing(tb, path)
	}
	return full
}

// Real returns the path of a real release's wheel or sdist.
func Real(tb testing.TB, name, version string) string {
	tb.Helper()
	path, ok := Find(name, version)
	if !ok {
		Missing(tb, name+"=="+version)
	}
	return path
}

// Find looks for a real release in the cache.
func Find(name, version string) (path string, ok bool) {
	dir := filepath.Join(Cache(), "releases")
	entries, _ := os.ReadDir(dir) // a missing cache holds nothing
	pattern := regexp.MustCompile(`(?i)^` + strings.ReplaceAll(regexp.QuoteMeta(name), "-", "[-_.]") +
		`-` + regexp.QuoteMeta(version) + `(-.*\.whl|\.tar\.gz)$`)
	for _, entry := range entries {
		if pattern.MatchString(entry.Name()) {
			return filepath.Join(dir, entry.Name()), true
		}
	}
	return "", false
}
