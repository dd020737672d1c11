package manifest

import (
	"bytes"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

var conda = format{
	names: []string{
		"*environment*.yml", "*environment*.yaml", "conda*.yml", "conda*.yaml", "*conda.yml", "*conda.yaml",
		"env.yml", "env.yaml",
	},
	read: readConda,
}

// readConda reads only the pip list: conda's own packages come from its channels.
func readConda(f *file, text []byte) {
	// Other tools' files go by these names too, and need not be one valid document.
	if !bytes.Contains(text, []byte("dependencies")) || !bytes.Contains(text, []byte("pip")) {
		return
	}
	for _, dependency := range f.parse(document.YAML, text).Get("dependencies").Items() {
		for _, item := range dependency.Get("pip").Items() {
			if !item.Is(document.String) {
				f.fail(item.Line, notARequirement)
			}
			for _, line := range logicalLines(item.Text()) {
				f.addRequirementsLine(entry{line: item.Line}, line)
			}
		}
	}
}
