package manifest

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

var conda = format{
	names: []string{
		"*environment*.yml", "*environment*.yaml", "conda*.yml", "conda*.yaml", "*conda.yml", "*conda.yaml",
		"env.yml", "env.yaml",
	},
	read: readConda,
}

var (
	condaDependencies = regexp.MustCompile(`(?m)^["']?dependencies["']? *:`)
	condaPipList      = regexp.MustCompile(`[-\[{,]\s*["']?pip["']? *:`)
)

// isCondaFile looks at the text, since other YAML files need not be one valid document.
func isCondaFile(text []byte) bool {
	return bytes.Contains(text, []byte("dependencies")) && condaDependencies.Match(text) && condaPipList.Match(text)
}

// readConda reads only the pip list: conda's own packages come from its channels.
func readConda(f *file, text []byte) {
	if !isCondaFile(text) {
		return
	}
	for _, dependency := range f.parse(document.YAML, text).Get("dependencies").Items() {
		if name, versions := cutName(dependency.Text()); name == "python" {
			if series, isSeries := strings.CutPrefix(strings.TrimSpace(versions), "="); isSeries && !strings.HasPrefix(series, "=") {
				f.requirePythonSeries(series) // conda's "python=3.12"
			} else {
				f.requirePython(versions)
			}
		}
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
