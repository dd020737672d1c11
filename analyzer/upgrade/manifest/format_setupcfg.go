package manifest

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

var setupCfg = format{names: []string{"setup.cfg"}, read: readSetupCfg, maxMiB: 1, anchored: true}

func readSetupCfg(f *file, text []byte) {
	for _, option := range f.parseINI(text) {
		if _, isWatched := f.watchedName(strings.TrimRight(option.Key, "<>!~ ")); isWatched && option.Section == "options" {
			f.fail(option.Line, "a requirement must be indented under its option")
		}
		switch key := strings.ReplaceAll(strings.ToLower(option.Key), "-", "_"); {
		case option.Section == "metadata" && key == "name" && len(option.Lines) > 0:
			f.setOwnName(option.Lines[0].Text)
		case option.Section == "options" && key == "python_requires" && len(option.Lines) > 0:
			f.requirePython(option.Lines[0].Text)
		case option.Section == "options" && key == "install_requires":
			f.addSetupCfgList(entry{}, option.Lines)
		case option.Section == "options" && key == "tests_require", option.Section == "options.extras_require":
			f.addSetupCfgList(entry{condition: key}, option.Lines)
		}
	}
}

func (f *file) addSetupCfgList(e entry, lines []document.Line) {
	for _, line := range lines {
		e.line = line.Number
		if names, isFile := strings.CutPrefix(line.Text, "file:"); isFile {
			for name := range strings.SplitSeq(names, ",") {
				f.includes = append(f.includes, include{path: f.pathTo(strings.TrimSpace(name)), line: e.line})
			}
			continue
		}
		items := []string{line.Text}
		// On a single line, semicolons divide requirements; a quote shows a marker.
		if len(lines) == 1 && !strings.ContainsAny(line.Text, `"'`) {
			items = strings.Split(line.Text, ";")
		}
		for _, item := range items {
			// "%(name)s" repeats another option, which is read in its own place.
			if item = stripComment(item); item != "" && !strings.HasPrefix(item, "%(") {
				f.addRequirement(e, item)
			}
		}
	}
}
