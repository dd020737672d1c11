package manifest

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// otherText is any changed file that no other format takes: a Dockerfile, a
// workflow, tox.ini, noxfile.py. Its entries come from pip commands, and from
// requirements that move wherever they stand.
var otherText = format{read: readOtherText, role: supplements}

func readOtherText(f *file, text []byte) {
	if !isSource(f.path) {
		readPipCommands(f, string(text))
	}
}

// pinMovedMentions turns into entries the requirements that change between two
// sides of a file, as in tox.ini's "deps = pulumi-aws==6.83.0". One that is only
// added or removed stays a mention: it may as well be a message or a sample.
func pinMovedMentions(base, head *file) {
	inBase, inHead := base.requiredNames(), head.requiredNames()
	for _, f := range []*file{base, head} {
		f.mentions = slices.DeleteFunc(f.mentions, func(m mention) bool {
			set, err := specifier.Parse(m.version)
			if !m.isRequirement || !inBase[m.name] || !inHead[m.name] || err != nil {
				return false
			}
			e := entry{name: m.name, line: m.line}
			e.setRange(set)
			f.add(e)
			return true
		})
		// "pip install pulumi-aws" keeps whatever is installed. It counts only
		// where it takes the place of a version.
		f.entries = slices.DeleteFunc(f.entries, func(e entry) bool { return !inBase[e.name] && !inHead[e.name] })
		f.namesWatched = (f.namesWatched && f.fault != nil) || len(f.entries) > 0
	}
}

// requiredNames returns the packages for which the file gives a version or a source,
// or asks for the newest release.
func (f *file) requiredNames() map[string]bool {
	names := map[string]bool{}
	for _, m := range f.mentions {
		names[m.name] = names[m.name] || m.isRequirement
	}
	for _, e := range f.entries {
		names[e.name] = names[e.name] || e.Version+e.Range != "" || !e.Source.isUnnamed() || e.overwrites
	}
	return names
}
