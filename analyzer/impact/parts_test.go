package impact_test

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// lengthened makes each Python file long enough to be a batch of its own, unless it shares a part.
func lengthened(files tree.Map) tree.Map {
	long := maps.Clone(files)
	for path := range long {
		if strings.HasSuffix(path, ".py") {
			long[path] += "\n#" + strings.Repeat("x", 512<<10) + "\n"
		}
	}
	return long
}

func usesOfEachFile(result impact.Result) map[string][]report.Use {
	byPath := map[string][]report.Use{}
	for _, use := range allUses(result) {
		byPath[use.Path] = append(byPath[use.Path], use)
	}
	return byPath
}

func TestBatchesChangeNoResult(t *testing.T) {
	upgrade := sampleUpgrade(t)
	_, layouts := readCase(t, filepath.Join("testdata", "cases", "layouts.txtar"))
	for name, files := range map[string]tree.Map{
		"layouts": layouts,
		"listed modules run in their order": {
			"__main__.py": "import setter\nimport reader\n",
			"setter.py":   "import shared\nshared.INPUTS['legacy'] = 1  # fails\n",
			"reader.py":   importDemo + "import shared\ndemo.Queue('a', **shared.INPUTS)\n",
			"shared.py":   "INPUTS = {}\n",
		},
		"an attribute that another part sets": {
			"a.py": importDemo + "demo.Topic('a').team\n",
			"b.py": importDemo + "demo.Topic('b').team = 'web'\n",
		},
		"an import that only the run can follow": {
			"c.py":         importDemo + "import plugins\nplugins.b.make()\n",
			"plugins/b.py": importDemo + "def make():\n  demo.Queue('a', legacy=1)  # fails\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			whole, inBatches := find(t, nil, files, upgrade), find(t, nil, lengthened(files), upgrade)
			wantLabels(t, files, inBatches)
			wantEqual(t, usesOfEachFile(inBatches), usesOfEachFile(whole))
		})
	}
}

func TestAroundAFileOnlyItsProgramsAreJudged(t *testing.T) {
	const broken = importDemo + "demo.Queue('a', legacy=1)"
	files := tree.Map{
		"web/__main__.py": "import edited\nimport apart\n" + broken + "  # fails\n",
		"web/edited.py":   "import lib\n" + broken + "  # fails\n",
		"web/lib.py":      broken + "  # fails\n",
		"web/apart.py":    broken,
		"api/__main__.py": broken,
	}
	code := impact.Code{Head: must(program.Load(t.Context(), files, program.Scope{}))(t), Around: map[string]bool{"web/edited.py": true}}
	wantLabels(t, files, must(impact.Judge(t.Context(), code, sampleUpgrade(t)))(t))
}
