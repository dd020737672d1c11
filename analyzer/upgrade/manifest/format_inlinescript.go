package manifest

import (
	"bytes"
	"regexp"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

// inlineScript is a Python file that lists its own dependencies (PEP 723):
//
//	# /// script
//	# dependencies = ["pulumi-aws==6.83.0"]
//	# ///
var inlineScript = format{read: readInlineScript, role: supplements}

var scriptBlockStart = regexp.MustCompile(`(?m)^# /// script[ \t\r]*$`)

func hasInlineMetadata(text []byte) bool {
	return bytes.Contains(text, []byte("# /// script")) && scriptBlockStart.Match(text)
}

func readInlineScript(f *file, text []byte) {
	start := scriptBlockStart.FindIndex(text)
	if start == nil {
		return
	}
	// Empty lines take the place of the code above, so that values keep their lines.
	toml := bytes.Repeat([]byte{'\n'}, bytes.Count(text[:start[0]], []byte{'\n'}))
	for line := range bytes.Lines(text[start[1]:]) {
		content, isComment := bytes.CutPrefix(line, []byte("#"))
		if string(bytes.TrimSpace(content)) == "///" {
			root := f.parse(document.TOML, toml)
			f.requirePython(root.Get("requires-python").Text())
			f.addRequirements(entry{}, root.Get("dependencies"))
			f.readUV(root.Get("tool", "uv"))
			return
		}
		if !isComment && len(bytes.TrimSpace(line)) > 0 {
			return // installers ignore a block that is never closed
		}
		toml = append(toml, content...)
	}
}
