package manifest

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// mention is a watched package's name with a version, in text of any kind.
//
// Mentions are the safety net under the readers. One that a proposal changes,
// and that no entry explains, is read as a pin if it is spelled like a
// requirement (format_othertext.go), and is otherwise a gap (gaps.go).
type mention struct {
	name, version string
	line          int
	// isRequirement says that version holds PEP 440 specifiers, such as "==6.83.0".
	isRequirement bool
	// isBareName says that nothing around the name marks it as a Python package's.
	isBareName bool
}

const (
	// namePattern leaves out the last part of pulumi/pulumi-python, an image, and of @pulumi/aws.
	namePattern      = `(?:^|[^\w./@$-])([A-Za-z][\w.-]*)`
	specifierPattern = `(?:===?|[<>~!]=|[<>])[ \t]*\d[\w.*+!]*`
	// versionPattern takes "6.83.0" and ">=6.1", but not a ratio such as 0.5.
	versionPattern = `["']?(?:[v=]?(\d+\.\d+\.[\d*][\w.+]*)|[=<>~^]+ *(\d+\.\d[\w.*+]*))`
)

var (
	// pulumi-aws[extra]>=6,<7
	requirementShape = regexp.MustCompile(namePattern + `(?:\[[\w, -]*\])?[ \t]*(` + specifierPattern + `(?: *,[ \t]*` + specifierPattern + `)*)`)
	// "pulumi-aws": "6.83.0", PULUMI_AWS_VERSION=6.83.0, pulumi-aws = { version = "6.83.0" }
	assignmentShape = regexp.MustCompile(namePattern + `["']?(?:[ \t]*(?:[:?]?=>?|[:@,])[ \t]*|[ \t]+)(?:\{[ \t]*["']?version["']?[ \t]*[:=][ \t]*)?` + versionPattern)
	// pulumi_aws-6.83.0-py3-none-any.whl
	releaseFileShape = regexp.MustCompile(`([A-Za-z][\w.-]*?)-(\d+\.\d+\.\d+\w*)(?:-[\w.-]+\.(?:whl|conda|tar\.bz2)|\.tar\.gz|\.zip|\.dist-info)`)
	// The two fields of one record, such as "name: pulumi-aws" above "version: 6.83.0".
	nameField    = regexp.MustCompile(`^([\s-]*)["']?(?:p?name|package|project_name)["']?[ \t]*[:=][ \t]*["']?([\w.-]+)["']?[,;]?\s*$`)
	versionField = regexp.MustCompile(`^([\s-]*)["']?version["']?[ \t]*[:=][ \t]*` + versionPattern)

	threePartVersion = regexp.MustCompile(`\d\.\d+\.\d`)
	ipAddress        = regexp.MustCompile(`^\d+\.\d+\.\d+\.\d+$`)
)

// notPackages are named like providers, and have versions, but are Pulumi's
// command line, its images and its other tools.
var notPackages = []string{
	"pulumi-cli*", "pulumi-action*", "pulumi-bin*", "pulumi-base", "pulumi-image*", "pulumi-*-image*", "pulumi-tag", "pulumi-chart*",
	"pulumi-python*", "pulumi-nodejs*", "pulumi-go", "pulumi-dotnet", "pulumi-java", "pulumi-yaml", "pulumi-sdk", "pulumi-esc",
	"pulumi-*operator*", "pulumi-language-*", "pulumi-resource-*", "pulumi-*plugin*", "pulumi-*agent*",
}

// findMentions returns the mentions on those lines of a text that the file's other side lacks.
func findMentions(filename, text, otherSide string, watched func(string) bool) []mention {
	onOtherSide := map[string]bool{}
	for line := range strings.Lines(otherSide) {
		onOtherSide[strings.TrimSpace(line)] = true
	}
	finder := mentionFinder{
		lines: strings.Split(text, "\n"), watched: watched,
		inSource: isSource(filename), inLock: strings.Contains(path.Base(filename), "lock"),
	}
	// A file that is new or deleted has a move only if it was renamed. That is too
	// rare to be worth searching every large file for the names that settings add.
	if otherSide == "" && !strings.Contains(strings.ToLower(text), Core) {
		return nil
	}
	for i, line := range finder.lines {
		line = strings.TrimSpace(line)
		isComment := strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
		if !hasDigit(line) || isComment {
			continue
		}
		// "version: 1.0.0" may be new to this record, though the other side has it in another.
		finder.searchRecord(i)
		if !onOtherSide[line] {
			finder.searchLine(stripComment(line), i+1)
		}
	}
	return finder.found
}

type mentionFinder struct {
	lines            []string
	watched          func(string) bool
	inSource, inLock bool
	found            []mention
}

func (m *mentionFinder) searchLine(line string, number int) {
	for _, at := range requirementShape.FindAllStringSubmatchIndex(line, maxEntries) {
		name, specifiers := line[at[2]:at[3]], line[at[4]:at[5]]
		// In a program, "pulumi_retries > 3" is a comparison.
		startsString := at[2] > 0 && strings.ContainsAny(line[at[2]-1:at[2]], `"'`)
		isCompact := at[3] == at[4] && strings.Contains(specifiers, ".")
		if !m.inSource || startsString || isCompact {
			m.add(mention{name: name, version: strings.TrimRight(specifiers, "."), line: number, isRequirement: true})
		}
	}
	// What has been taken as a requirement must not count again as an assignment.
	rest := requirementShape.ReplaceAllString(line, " ")
	for _, match := range assignmentShape.FindAllStringSubmatch(rest, maxEntries) {
		name := strings.TrimSuffix(Normalize(match[1]), "-version")
		m.addIfPackage(name, match[2]+match[3], number)
	}
	for _, match := range releaseFileShape.FindAllStringSubmatch(line, maxEntries) {
		m.add(mention{name: match[1], version: match[2], line: number})
	}
}

// searchRecord looks for the name that goes with a "version" field on line i, counted from 0.
func (m *mentionFinder) searchRecord(i int) {
	if m.inSource || !strings.Contains(m.lines[i], "version") {
		return
	}
	version := versionField.FindStringSubmatch(m.lines[i])
	// At the margin, the two fields are the file's own, as in Chart.yaml.
	if version == nil || (version[1] == "" && !m.inLock) {
		return
	}
	const maxDistance = 2
	for above := i - 1; above >= max(i-maxDistance, 0); above-- {
		if name := nameField.FindStringSubmatch(m.lines[above]); name != nil && len(name[1]) == len(version[1]) {
			m.addIfPackage(Normalize(name[2]), version[2]+version[3], i+1)
			return
		}
	}
}

// addIfPackage adds a name that nothing around it marks as a Python package's.
// Beside a version, "pulumi" and "min-pulumi" mean the command line.
func (m *mentionFinder) addIfPackage(name, version string, line int) {
	startsAsProvider := matchesAny([]string{"pulumi-*", "pulumiverse-*"}, name) && !matchesAny(notPackages, name)
	// A program's VAULT_VERSION is rarely that of a package "vault" which the settings add.
	isAdded := !IsWatched(name) && !m.inSource && name != "version"
	if (startsAsProvider || isAdded) && !ipAddress.MatchString(version) {
		m.add(mention{name: name, version: version, line: line, isBareName: true})
	}
}

func (m *mentionFinder) add(found mention) {
	if found.name = Normalize(found.name); isName(found.name) && m.watched(found.name) {
		m.found = append(m.found, found)
	}
}

// mentionInPath finds a release in a path, such as a wheel that is kept in the
// repository, or the .dist-info folder of a committed environment.
func mentionInPath(name string, watched func(string) bool) (found mention, ok bool) {
	if !strings.Contains(name, "-") || inFolder(strings.ToLower(name), slices.Concat(proseFolders, siteFolders)) {
		return mention{}, false
	}
	match := releaseFileShape.FindStringSubmatch(name)
	if match == nil || !watched(Normalize(match[1])) {
		return mention{}, false
	}
	return mention{name: Normalize(match[1]), version: match[2]}, true
}

// dropExplainedMentions forgets the mentions that the file's reader made an entry of.
func (f *file) dropExplainedMentions() {
	byName := map[string][]entry{}
	for _, e := range f.entries {
		byName[e.name] = append(byName[e.name], e)
	}
	f.mentions = slices.DeleteFunc(f.mentions, func(m mention) bool {
		return m.name == f.ownName || slices.ContainsFunc(byName[m.name], func(e entry) bool { return e.line == m.line || e.gives(m) })
	})
}

// gives reports whether a requirement spells out a mention's version. r may be nil.
func (r *Requirement) gives(m mention) bool {
	if r == nil {
		return false
	}
	first, _, _ := strings.Cut(strings.TrimLeft(m.version, "=<>~! "), ",")
	spelled := strings.FieldsFunc(r.Version+" "+r.Range+" "+r.Source.Location, func(c rune) bool { return strings.ContainsRune(" ,=<>~!|-/@", c) })
	return slices.Contains(spelled, first) || slices.Contains(spelled, "v"+first)
}
