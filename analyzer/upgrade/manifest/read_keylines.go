package manifest

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// sourceLine is a line that may say where packages come from, or include a file.
var sourceLine = regexp.MustCompile(`(?i)(^|[\s}])--?[a-z][a-z-]*[ =]|index|find.links|\burl\b|source|registry|^packages:`)

// findKeyLines returns a fingerprint of the lines that may bear on a watched package.
// It is for a file that cannot be parsed, such as a template:
//
//	{% if cookiecutter.tls %}pulumi-tls>=4{% endif %}    a key line
//	black==24.1.0                                        not one
func (f *file) findKeyLines(text []byte) string {
	var kept []string
	// A key line takes with it the lines that belong to it: those indented further,
	// those that continue it, and in a lock or under a heading the whole paragraph.
	keyIndent, inParagraph, continued := -1, false, false
	for raw := range strings.Lines(strings.ReplaceAll(string(text), "\r", "\n")) {
		line := stripComment(raw)
		if f.format == &inlineScript {
			line = strings.TrimSpace(raw)
		}
		if line == "" {
			continue
		}
		indent := len(raw) - len(strings.TrimLeft(raw, " \t"))
		if indent <= keyIndent {
			keyIndent = -1
		}
		if startsTable := strings.HasPrefix(line, "[[package") || (!f.format.lock && strings.HasPrefix(line, "[")); startsTable {
			inParagraph = false
		}
		belongs := keyIndent >= 0 || inParagraph || continued
		// setup.py may build a requirement from a version that stands anywhere.
		mayBeVersion := f.format == &setupPy && hasDigit(line)
		namesWatched := f.mentionsWatched([]byte(line))
		if !belongs && !namesWatched && !mayBeVersion && (f.format.lock || !sourceLine.MatchString(line)) {
			continue
		}
		kept = append(kept, strings.Join(strings.Fields(line), " "))
		if keyIndent < 0 {
			keyIndent = indent
		}
		inParagraph = inParagraph || (namesWatched && (f.format.lock || strings.HasPrefix(line, "[")))
		continued = strings.HasSuffix(line, `\`)
	}
	return fingerprint(kept)
}

// fingerprint is the same for the same lines, and keeps none of their secrets.
func fingerprint(lines []string) string {
	hash := sha256.New()
	for _, line := range lines {
		fmt.Fprintln(hash, strings.TrimSpace(line))
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
