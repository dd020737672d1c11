package cosmetic

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// classifyData judges a file that both releases have and that is not Python.
func classifyData(oldSide, newSide Side) report.Category {
	name := path.Base(newSide.File.Path)
	if name == codegen.PluginFile && onlyOwnVersionDiffers(oldSide, newSide) {
		return report.Cosmetic
	}
	if oldSide.File.Area == wheel.Info && newSide.File.Area == wheel.Info {
		switch name {
		case "RECORD", "SOURCES.txt": // lists of the other files, each of which is judged itself
			return report.Cosmetic
		case "METADATA", "PKG-INFO", "WHEEL":
			return classifyMetadata(string(oldSide.Source), string(newSide.Source))
		}
	}
	return proseOrCode(oldSide.File, newSide.File)
}

func proseOrCode(sides ...*wheel.File) report.Category {
	for _, file := range sides {
		if file != nil && !isProse(file) {
			return report.Code
		}
	}
	return report.Docs
}

func isProse(file *wheel.File) bool {
	if file.Executable || file.Area == wheel.Data { // a script may have any name
		return false
	}
	name := strings.ToLower(path.Base(file.Path))
	if ext := path.Ext(name); ext == ".md" || ext == ".rst" {
		return true
	}
	return slices.Contains([]string{
		"readme", "license", "licence", "copying", "notice", "authors", "contributors", "changelog", "changes", "history",
	}, strings.TrimSuffix(name, ".txt"))
}

// onlyOwnVersionDiffers reports whether two plugin files differ only in that each
// gives its own release's version. Any other version names another binary.
func onlyOwnVersionDiffers(oldSide, newSide Side) bool {
	oldVersion, newVersion := ownVersion(oldSide), ownVersion(newSide)
	return oldVersion != nil && newVersion != nil && bytes.Count(oldSide.Source, oldVersion) == 1 &&
		bytes.Equal(bytes.Replace(oldSide.Source, oldVersion, newVersion, 1), newSide.Source)
}

// ownVersion returns a plugin file's version, in quotes, if it is that of the release.
func ownVersion(side Side) []byte {
	var plugin struct{ Version string }
	if json.Unmarshal(side.Source, &plugin) != nil {
		return nil
	}
	// The plugin spells 1.0.0a5 as 1.0.0-alpha.5, which PEP 440 reads alike, and may add a commit.
	public, _, _ := strings.Cut(plugin.Version, "+")
	declared, declaredErr := pep440.Parse(public)
	release, releaseErr := pep440.Parse(side.Version)
	if declaredErr != nil || releaseErr != nil || !declared.Equal(release) {
		return nil
	}
	return []byte(`"` + plugin.Version + `"`)
}

func classifyMetadata(oldText, newText string) report.Category {
	oldFields, oldProse := splitMetadata(oldText)
	newFields, newProse := splitMetadata(newText)
	switch {
	case !slices.Equal(oldFields, newFields):
		return report.Code
	case !slices.Equal(oldProse, newProse):
		return report.Docs
	}
	return report.Cosmetic
}

// splitMetadata sorts the lines of a file of headers into those that may bear on
// what is installed and those that are prose. It drops those that are bookkeeping.
// net/mail will not serve: installers also end a line at a lone carriage return.
func splitMetadata(text string) (fields, prose []string) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	headers, description, _ := strings.Cut(text, "\n\n")
	var name string
	for line := range strings.SplitSeq(strings.TrimSuffix(headers, "\n"), "\n") {
		if !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "\t") {
			name, _, _ = strings.Cut(strings.ToLower(line), ":")
		}
		switch name {
		case "version", "metadata-version", "generator":
		case "summary", "description", "description-content-type", "keywords", "classifier", "home-page", "project-url",
			"author", "author-email", "maintainer", "maintainer-email", "license", "license-expression", "license-file":
			prose = append(prose, line)
		default:
			fields = append(fields, line)
		}
		// A header without a colon ends the headers for Python, hiding those after it.
		if !strings.Contains(line, ":") && strings.TrimLeft(line, " \t") == line {
			fields = append(fields, line)
		}
	}
	return fields, append(prose, description)
}
