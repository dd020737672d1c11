package manifest

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

// These files install nothing, but say where the installs at and below their home search.
var (
	uvSettings  = format{names: []string{"uv.toml"}, read: readUVSettings, role: configures, anchored: true}
	pipSettings = format{names: []string{"pip.conf", "pip.ini"}, read: readPipSettings, role: configures, maxMiB: 1}
)

func readUVSettings(f *file, text []byte) { f.readUVOptions(f.parse(document.TOML, text)) }

func readPipSettings(f *file, text []byte) {
	for _, option := range f.parseINI(text) {
		name := "--" + strings.ReplaceAll(strings.ToLower(option.Key), "_", "-")
		if (option.Section != "global" && option.Section != "install") || name == "--requirement" || name == "--constraint" {
			continue
		}
		for _, line := range option.Lines {
			for value := range strings.FieldsSeq(stripComment(strings.Replace(line.Text, " ;", " #", 1))) {
				if isOff := matchesAny([]string{"false", "no", "off", "0"}, strings.ToLower(value)); !isOff {
					f.applyOption(line.Number, name, unquote(value))
				}
			}
		}
	}
}
