package wheeltest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

// Install writes a release's library into a new folder, for an oracle to import from.
func Install(tb testing.TB, release *wheel.Release) string {
	tb.Helper()
	dir := tb.TempDir()
	for _, file := range release.Files {
		if file.Area != wheel.Library {
			continue
		}
		content, err := file.Read(nil)
		if err != nil {
			tb.Fatal(err)
		}
		path := filepath.Join(dir, file.Path)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}
