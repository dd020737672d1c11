package sdk_test

import (
	"fmt"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

func TestALookupInAWidePackageIsTheSameWhetherOrNotItsFilesWereRead(t *testing.T) {
	for name, last := range map[string]string{
		"takes the name over": "__all__ = ['Thing']\nclass Thing: ...\n",
		"adds it later":       "__all__ = ['Other']\nclass Thing: ...\n__all__ += ['Thing']\n",
		"only lists it":       "__all__ = ['Thing']\n",
		"has it in a string":  "'''\n__all__ = ['Other']\n'''\nclass Thing: ...\n",
		"has it in a comment": "# __all__ = ['Other']\nclass Thing: ...\n",
		"has it in a class":   "class Thing:\n    __all__ = ['Other']\n",
		"computes it":         "__all__ = names + ['Other']\nclass Thing: ...\n",
		"does not parse":      "__all__ = ['Other']\nclass Other(\n",
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"demo/last.py": last}
			for i := range 20 {
				files[fmt.Sprintf("demo/m%d.py", i)] = "__all__ = ['Thing']\nclass Thing: ...\n"
				files["demo/__init__.py"] += fmt.Sprintf("from .m%d import *\n", i)
			}
			files["demo/__init__.py"] += "from .last import *\n"
			path, err := releasetest.Release{Name: "demo", Version: "1", Files: files}.WriteWheel(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			release := wheeltest.Open(t, path)
			read := sdk.Open(release)
			read.Load(read.Modules())
			for _, name := range []string{"Thing", "Other", "Missing"} {
				got, found := sdk.Open(release).Lookup("demo", name)
				want, wantFound := read.Lookup("demo", name)
				if found != wantFound || got.Ref != want.Ref || got.Unsure != want.Unsure {
					t.Errorf("%s: got %+v, %t; want %+v, %t", name, got, found, want, wantFound)
				}
			}
		})
	}
}
