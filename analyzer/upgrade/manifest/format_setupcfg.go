package manifest

import (
	"strings"
	"unicode"
)

var setupCfg = format{names: []string{"setup.cfg"}, read: readSetupCfg, maxMiB: 1, anchored: true}

func readSetupCfg(f *file, text []byte) {
	for _, option := range f.readINI(string(text)) {
		switch key := strings.ReplaceAll(strings.ToLower(option.key), "-", "_"); {
		case option.section == "metadata" && key == "name" && len(option.lines) > 0:
			f.setOwnName(option.lines[0].text)
		case option.section == "options" && key == "python_requires" && len(option.lines) > 0:
			f.requirePython(option.lines[0].text)
		case option.section == "options" && key == "install_requires":
			f.addSetupCfgList(entry{}, option.lines)
		case option.section == "options" && key == "tests_require", option.section == "options.extras_require":
			f.addSetupCfgList(entry{condition: key}, option.lines)
		}
	}
}

func (f *file) addSetupCfgList(e entry, lines []iniLine) {
	for _, line := range lines {
		e.line = line.number
		if names, isFile := strings.CutPrefix(line.text, "file:"); isFile {
			for name := range strings.SplitSeq(names, ",") {
				f.includes = append(f.includes, include{path: f.pathTo(strings.TrimSpace(name)), line: e.line})
			}
			continue
		}
		items := []string{line.text}
		// On a single line, semicolons divide requirements; a quote shows a marker.
		if len(lines) == 1 && !strings.ContainsAny(line.text, `"'`) {
			items = strings.Split(line.text, ";")
		}
		for _, item := range items {
			// "%(name)s" repeats another option, which is read in its own place.
			if item = stripComment(item); item != "" && !strings.HasPrefix(item, "%(") {
				f.addRequirement(e, item)
			}
		}
	}
}

type iniOption struct {
	section, key string
	lines        []iniLine
}

type iniLine struct {
	number int
	text   string
}

// readINI follows Python's configparser, and keeps the line of each part of a value.
func (f *file) readINI(text string) []iniOption {
	var options []iniOption
	section, keyIndent := "", -1
	for number := 1; text != ""; number++ {
		var raw string
		raw, text = cutLine(text)
		line := strings.TrimSpace(raw)
		indent := strings.IndexFunc(raw, func(r rune) bool { return !unicode.IsSpace(r) })
		separator := strings.IndexAny(line, "=:")
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
		case keyIndent >= 0 && indent > keyIndent:
			last := &options[len(options)-1]
			last.lines = append(last.lines, iniLine{number, line})
		case line[0] == '[' && strings.Contains(line, "]"):
			section, keyIndent = line[1:strings.LastIndex(line, "]")], -1
		case section == "" || separator <= 0:
			f.fail(number, "this is neither a section nor an option of one")
			return nil
		default:
			option := iniOption{section: section, key: strings.TrimSpace(line[:separator])}
			if _, isProvider := f.watchedName(strings.TrimRight(option.key, "<>!~ ")); isProvider && section == "options" {
				f.fail(number, "a requirement must be indented under its option")
			}
			if value := strings.TrimSpace(line[separator+1:]); value != "" {
				option.lines = []iniLine{{number, value}}
			}
			options, keyIndent = append(options, option), indent
		}
	}
	return options
}
