package program_test

import (
	"fmt"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// BenchmarkLayouts loads repositories in which many folders hold modules of one
// name. The time for each project should not grow with their number.
func BenchmarkLayouts(b *testing.B) {
	layouts := []struct {
		name  string
		files tree.Map
	}{
		{"own modules", tree.Map{"p%d/__main__.py": "import parts, shared", "p%d/parts.py": "import os"}},
		{"namesakes elsewhere", tree.Map{"p%d/__main__.py": "import utils", "q%d/__main__.py": "", "q%d/utils.py": ""}},
		{"tying namesakes", tree.Map{"p%d/__main__.py": "import utils", "libs/l%d/utils.py": ""}},
		{"search paths", tree.Map{"p%d/__main__.py": "import sys\nsys.path.append('lib')\nimport utils", "p%d/lib/utils.py": ""}},
		{"search paths in libraries", tree.Map{"p%d/__main__.py": "", "libs/l%d/a.py": "import sys\nsys.path.append('..')"}},
		{"computed imports", tree.Map{"p%d/__main__.py": "import sys\nsys.path.append('lib')\n__import__(x)", "p%d/lib/a.py": ""}},
	}
	for _, layout := range layouts {
		for _, projects := range []int{500, 2000} {
			b.Run(fmt.Sprintf("%s/%d", layout.name, projects), func(b *testing.B) {
				files := tree.Map{"shared.py": ""}
				for i := range projects {
					for path, content := range layout.files {
						files[fmt.Sprintf(path, i)] = content
					}
				}
				for b.Loop() {
					loaded, err := program.Load(b.Context(), files, program.Scope{})
					if err != nil {
						b.Fatal(err)
					}
					loaded.Graph(program.Environment{})
				}
			})
		}
	}
}
