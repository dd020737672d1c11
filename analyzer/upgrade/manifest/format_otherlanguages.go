package manifest

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// otherLanguage is a project file of a language that is not examined. It is only
// searched, so that a report can say which providers it passes over.
var otherLanguage = format{read: readOtherLanguage, role: configures}

// languageFile tells how one kind of project file names a provider. The
// pattern's groups are the name and then the version.
type languageFile struct {
	names   []string
	pattern *regexp.Regexp
	// prefix completes the name.
	prefix string
}

const otherVersion = `([\w.+*^~<>=|,()\[\] -]{1,100})`

var languageFiles = []languageFile{
	{names: []string{"package.json"}, pattern: regexp.MustCompile(`"(@pulumi(?:verse)?/[\w.-]+|@[\w.-]+/pulumi-[\w.-]+)"\s*:\s*"` + otherVersion + `"`)},
	{names: []string{"go.mod"}, pattern: regexp.MustCompile(`([\w.-]+/[\w.-]+/pulumi-[\w.-]+)/sdk[\w/-]*[ \t]+v([\w.+-]+)`)},
	{
		names:   []string{"*.csproj", "*.fsproj", "*.vbproj", "directory.*.props"},
		pattern: regexp.MustCompile(`"(Pulumi(?:verse)?\.[\w.]+)"\s*(?:Version\s*=\s*"|>\s*<Version>)` + otherVersion),
	},
	{
		names: []string{"pom.xml"}, prefix: "com.pulumi:",
		pattern: regexp.MustCompile(`<groupId>com\.pulumi</groupId>\s*<artifactId>([\w.-]+)</artifactId>\s*<version>` + otherVersion + `<`),
	},
	{names: []string{"*.gradle", "*.gradle.kts", "libs.versions.toml"}, pattern: regexp.MustCompile(`(com\.pulumi:[\w.-]+):` + otherVersion)},
}

// otherCores are the other languages' counterparts of the core and its libraries.
var otherCores = []string{"@pulumi/pulumi", "@pulumi/policy", "com.pulumi:pulumi", "Pulumi.Automation", "Pulumi.FSharp"}

func otherLanguageOf(filename string) *languageFile {
	name := strings.ToLower(path.Base(filename))
	for i := range languageFiles {
		if matchesAny(languageFiles[i].names, name) {
			return &languageFiles[i]
		}
	}
	return nil
}

func readOtherLanguage(f *file, text []byte) {
	language := otherLanguageOf(f.path)
	f.otherProviders = map[string]string{}
	for _, match := range language.pattern.FindAllSubmatch(text, maxEntries) {
		if name := language.prefix + string(match[1]); !slices.Contains(otherCores, name) {
			f.otherProviders[name] = string(bytes.TrimSpace(match[2]))
		}
	}
}

// otherProviderMoves lists the providers that move in projects of other languages.
func otherProviderMoves(base, head fileSet) []report.OtherProvider {
	var moves []report.OtherProvider
	for _, name := range sortedKeys(head) {
		inBase, inHead := base[name], head[name]
		if inBase == nil {
			continue
		}
		for _, provider := range sortedKeys(inHead.otherProviders) {
			if old, existed := inBase.otherProviders[provider]; existed && old != inHead.otherProviders[provider] {
				moves = append(moves, report.OtherProvider{Package: provider, Old: old, New: inHead.otherProviders[provider], Path: name})
			}
		}
		if inHead.pulumi.isOtherLanguage {
			for _, moved := range movedPackages(inBase, inHead) {
				moves = append(moves, report.OtherProvider{Package: moved.new.name, Old: moved.old.shownVersion(), New: moved.new.shownVersion(), Path: name})
			}
		}
	}
	return moves
}

// shownVersion prefers a bridged provider's own version, its last parameter, to the bridge's.
func (p generatedPackage) shownVersion() string {
	if last := len(p.parameters) - 1; last >= 0 && isName(p.parameters[last]) {
		return p.parameters[last]
	}
	return stripSecrets(p.version)
}
