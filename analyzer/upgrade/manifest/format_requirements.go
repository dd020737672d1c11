package manifest

import (
	"bytes"
	"iter"
	"path"
	"regexp"
	"strings"
	"unicode"
)

var requirements = format{
	names: []string{
		"*requirement*.txt", "*requirement*.in", "*requirement*.pip", "*requirement*.lock", "requirements",
		"*constraint*.txt", "*constraint*.in", "*constraint*.pip", "*constraint*.lock", "*reqs*.txt", "*reqs*.in",
	},
	read: readRequirements, maxMiB: 8,
}

func readRequirements(f *file, text []byte) {
	stem := strings.TrimSuffix(f.path, path.Ext(f.path))
	if stem+".in" != f.path {
		f.compiledFrom = []string{stem + ".in"}
	}
	// Compilers and exporters name themselves or their input in a heading.
	heading := text[:min(len(text), 1000)]
	f.compiled = bytes.Contains(heading, []byte("generated"))
	if f.compiled || bytes.Contains(heading, []byte("pyproject.toml")) {
		f.compiledFrom = append(f.compiledFrom, f.pathTo("pyproject.toml"))
	}
	constraint := isConstraintsName(f.path)
	for number, line := range logicalLines(string(text)) {
		f.addRequirementsLine(entry{line: number, constraint: constraint}, line)
	}
	if !bytes.Contains(text, []byte("# via")) {
		return
	}
	if match := coreInCompiledFile.FindSubmatch(text); match != nil {
		for name := range strings.FieldsSeq(strings.ReplaceAll(string(match[1]), "#", " ")) {
			// Among the names stand "via", and inputs such as "-r base.in" and "infra (pyproject.toml)".
			if isName(name) && name != "via" && !strings.Contains(name, ".") {
				f.dependOnCore = append(f.dependOnCore, Normalize(name))
			}
		}
	}
}

// coreInCompiledFile finds the comment in which a compiler lists what needs the core:
//
//	pulumi==3.150.0
//	    # via
//	    #   acme-cloud
var coreInCompiledFile = regexp.MustCompile(`(?m)^pulumi==[^#\n]*(?:\n[ \t]+--hash[^#\n]*)*\s*(# via.*(?:\n[ \t]+#.*)*)`)

func isConstraintsName(filename string) bool {
	return strings.Contains(strings.ToLower(path.Base(filename)), "constraint")
}

// logicalLines joins continued lines and drops comments. Each comes with the
// number of its first line.
func logicalLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var joined strings.Builder
		for number, first := 1, 1; text != ""; number++ {
			var line string
			line, text = cutLine(text)
			isComment := strings.HasPrefix(strings.TrimSpace(line), "#")
			part, continued := strings.CutSuffix(strings.TrimRight(line, " \t"), `\`)
			// After a comment, pip takes a backslash for a continuation only at the very end.
			continued = continued && (strings.HasSuffix(line, `\`) || !strings.Contains(line, "#"))
			if !isComment {
				joined.WriteString(part)
			}
			if continued && !isComment && text != "" {
				continue
			}
			if line = stripComment(joined.String()); line != "" && !yield(first, line) {
				return
			}
			joined.Reset()
			first = number + 1
		}
	}
}

// cutLine splits where Python's splitlines does, so that no requirement that
// pip sees can hide behind a comment.
func cutLine(text string) (line, rest string) {
	for at, r := range text {
		switch r {
		case '\r':
			return text[:at], strings.TrimPrefix(text[at+1:], "\n")
		case '\n', '\v', '\f', 0x1c, 0x1d, 0x1e, 0x85, 0x2028, 0x2029:
			return text[:at], text[at+len(string(r)):]
		}
	}
	return text, ""
}

func stripComment(line string) string {
	previous := ' '
	for at, r := range line {
		if r == '#' && unicode.IsSpace(previous) {
			return strings.TrimSpace(line[:at])
		}
		previous = r
	}
	return strings.TrimSpace(line)
}

// addRequirementsLine reads a requirement and its options, or options alone.
func (f *file) addRequirementsLine(e entry, line string) {
	words := strings.Fields(line)
	split := 0
	for split < len(words) && !strings.HasPrefix(words[split], "-") {
		split++
	}
	requirement := strings.Join(words[:split], " ")
	for option, value := range options(words[split:]) {
		switch {
		case option == "--hash":
			e.Hashes = append(e.Hashes, f.hash(e.line, value, ""))
		case split > 0: // pip ignores global options after a requirement
		case option == "--editable":
			requirement = value
		default:
			f.applyOption(e.line, option, value)
		}
	}
	if requirement != "" {
		f.requirementLines++
		f.addRequirement(e, requirement)
	}
}

func (f *file) applyOption(line int, option, value string) {
	switch option {
	case "--requirement", "--constraint":
		if value == "" {
			f.fail(line, option+" names no file")
		}
		f.includes = append(f.includes, include{path: f.pathTo(value), line: line, constraint: option == "--constraint"})
	case "--index-url":
		f.indexes.main, f.indexes.mainLine = indexAddress(value), line
	case "--extra-index-url":
		f.indexes.extra = append(f.indexes.extra, indexAddress(value))
	case "--find-links":
		f.indexes.extra = append(f.indexes.extra, indexAddress(f.pathTo(value)))
	case "--no-index":
		f.indexes.off = true
	case "--pre":
		f.choices.preReleases = true
	case "--no-binary", "--only-binary":
		f.choices.addFormats(value, option == "--no-binary")
	case "":
		f.fail(line, notARequirement)
	}
}

// options pairs each option, under its long name, with the words that follow it.
func options(words []string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for len(words) > 0 {
			end := 1
			for end < len(words) && !strings.HasPrefix(words[end], "-") {
				end++
			}
			option, attached := splitOption(words[0])
			value := strings.Trim(attached+" "+strings.Join(words[1:end], " "), ` "'`)
			if !yield(option, value) {
				return
			}
			words = words[end:]
		}
	}
}

// splitOption returns no name for a word that cannot be an option.
func splitOption(word string) (name, value string) {
	if !strings.HasPrefix(word, "--") {
		short := word[:min(2, len(word))]
		return shortOptions[short], strings.TrimPrefix(word[len(short):], "=")
	}
	name, value, _ = strings.Cut(word, "=")
	if name == "--pypi-url" {
		return "--index-url", value
	}
	for _, known := range longOptions {
		if len(name) > len("--") && strings.HasPrefix(known, name) { // pip takes abbreviations
			return known, value
		}
	}
	return name, value
}

var shortOptions = map[string]string{
	"-r": "--requirement", "-c": "--constraint", "-e": "--editable", "-i": "--index-url", "-f": "--find-links",
	"-C": "--config-settings", "-Z": "--always-unzip",
}

var longOptions = []string{
	"--requirement", "--constraint", "--editable", "--index-url", "--extra-index-url", "--find-links", "--no-index", "--hash",
	"--pre", "--no-binary", "--only-binary",
}
