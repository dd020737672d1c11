package impact_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Each case brings its own two releases, under old/, new/ and both/, for what the
// sample provider cannot show. Its other files are the program.
func TestCasesWithTheirOwnReleases(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/pairs/*.txtar"))(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			_, files := readCase(t, path)
			oldFiles, newFiles, code := map[string]string{}, map[string]string{}, tree.Map{}
			for name, content := range files {
				switch side, inRelease, _ := strings.Cut(name, "/"); side {
				case "old":
					oldFiles[inRelease] = content
				case "new":
					newFiles[inRelease] = content
				case "both":
					oldFiles[inRelease], newFiles[inRelease] = content, content
				default:
					code[name] = content
				}
			}
			dir := t.TempDir()
			oldWheel := must(releasetest.Release{Name: "pulumi-demo", Version: "1.0.0", Files: oldFiles}.WriteWheel(dir))(t)
			newWheel := must(releasetest.Release{Name: "pulumi-demo", Version: "2.0.0", Files: newFiles}.WriteWheel(dir))(t)
			wantLabels(t, code, find(t, nil, code, upgradeBetween(t, oldWheel, newWheel)))
		})
	}
}
