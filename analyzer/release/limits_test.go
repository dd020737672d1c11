package release_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

func TestDenseFilesAreRefusedTogether(t *testing.T) {
	dense := strings.Repeat("a = 1\n", 150_000)
	check := func(files map[string]string) error {
		path, err := releasetest.Release{Name: "pulumi_demo", Version: "1.0.0", Files: files}.WriteWheel(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		_, err = release.Compare(t.Context(), nil, wheeltest.Open(t, path))
		return err
	}
	if err := check(map[string]string{"pulumi_demo/a.py": dense}); err != nil {
		t.Errorf("one file: %v", err)
	}
	if err := check(map[string]string{"pulumi_demo/a.py": dense, "pulumi_demo/b.py": dense}); !errors.Is(err, wheel.ErrTooLarge) {
		t.Errorf("two files: got %v, want ErrTooLarge", err)
	}
}
