package notes

import (
	"strconv"
	"strings"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// release is what was written about one version.
type release struct {
	source  repository
	version pep440.Version
	// notes are only those that warn of something: no feature, and no fix.
	notes []note
	// guide is the first address that is given as an upgrade guide's.
	guide string
	// isEmpty marks a heading that waits for its text, as "## 5.1.0 (Unreleased)" may.
	isEmpty bool
}

// note is one bullet or paragraph, on one line and with its links reduced to their text.
type note struct {
	kind report.NoteKind
	text string
	url  string
}

// maxNoteBytes is how much of one note, or of one line, is read.
const maxNoteBytes = 4000

var (
	versionHeading = lazyPattern(`^#{1,3}\s+(?i:version\s+|release\s+)?\[?(v?\d+\.\d+\.\d+[\w.+-]*)`)
	hashHeading    = lazyPattern(`^(#{1,6})\s+(.*)`)
	// plainHeading is "BREAKING CHANGES:" or "**Notes**".
	plainHeading = lazyPattern(`^(?:[\pL][\pL /&-]{2,50}:|\*\*[^*]{3,50}\*\*:?|[A-Z][A-Z /&-]{3,50})$`)
	bulletMark   = lazyPattern(`^[*+-]\s+`)
)

// parseChangelog splits a changelog into its releases, in the order of the file.
func parseChangelog(text string, source repository, fileURL string) []release {
	lines := splitLines(text)
	var starts []int
	var releases []release
	for i, line := range lines {
		if heading := versionHeading().FindStringSubmatch(line); heading != nil {
			if version, ok := versionOf(heading[1]); ok {
				starts, releases = append(starts, i), append(releases, release{source: source, version: version})
			}
		}
	}
	starts = append(starts, len(lines))
	for i := range releases {
		first := starts[i] + 1
		releases[i].read(lines[first:starts[i+1]], func(line int) string { return fileURL + "#L" + strconv.Itoa(first+line+1) })
	}
	return releases
}

func splitLines(text string) []string {
	lines := strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line[:min(len(line), maxNoteBytes)], " \t\r")
	}
	return lines
}

// read takes the notes and the guide from a release's lines. urlOf links one of them.
func (r *release) read(lines []string, urlOf func(line int) string) {
	blocks := blocksOf(lines)
	r.isEmpty = len(blocks) == 0
	for _, b := range blocks {
		if r.guide == "" {
			r.guide = guideIn(b.text)
		}
		kind := b.section.kind
		if strings.Contains(strings.ToLower(b.text), "breaking") && callsItselfBreaking().MatchString(b.text) {
			kind = report.BreakingNote
		}
		if kind != "" && !b.section.isGenerated && !isHousekeeping().MatchString(b.text) {
			r.notes = append(r.notes, note{kind, plainText(b.text), urlOf(b.line)})
		}
	}
}

var (
	callsItselfBreaking = lazyPattern(`(?i)(?:^|[\[(*]|: )breaking(?: change)?\s*[\]):*]|\bis a breaking change`)
	// isHousekeeping is a rewrite that is meant to change nothing. One provider has dozens.
	isHousekeeping = lazyPattern(`(?i)\bmigrated? .* to (?:use direct HTTP|(?:the |use )?(?:terraform )?plugin[ -]framework)`)
)

// block is a bullet with all that is indented under it, or a paragraph.
type block struct {
	section section
	line    int
	text    string
}

// section is what the headings above a block say of it.
type section struct {
	// level is the number of #s, and plainLevel for a heading with none.
	level int
	// kind is empty for a section that warns of nothing.
	kind report.NoteKind
	// isGenerated marks Pulumi's list of schema changes, which the comparison knows better.
	isGenerated bool
}

const plainLevel = 7

func blocksOf(lines []string) []block {
	var blocks []block
	sections := []section{{}}
	var isOpen, isInCode bool
	for i, line := range lines {
		text := strings.TrimSpace(line)
		isFence := strings.HasPrefix(text, "```")
		if isFence {
			isInCode = !isInCode
		}
		if isFence || isInCode || text == "" {
			isOpen = false
			continue
		}
		if level, title := headingOf(line); level > 0 {
			sections, isOpen = enter(sections, level, title), false
			continue
		}
		mark := bulletMark().FindString(text)
		isInnerBullet := isOpen && indentOf(line) > indentOf(lines[blocks[len(blocks)-1].line])
		if continues := isInnerBullet || (isOpen && mark == ""); !continues {
			blocks, isOpen = append(blocks, block{sections[len(sections)-1], i, text[len(mark):]}), true
		} else if last := &blocks[len(blocks)-1]; len(last.text) < maxNoteBytes {
			last.text += " " + text[len(mark):]
		}
	}
	return blocks
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// headingOf returns level 0 for a line that is no heading.
func headingOf(line string) (level int, title string) {
	if parts := hashHeading().FindStringSubmatch(line); parts != nil {
		return len(parts[1]), parts[2]
	}
	if plainHeading().MatchString(line) {
		return plainLevel, line
	}
	return 0, ""
}

var (
	breakingTitle = lazyPattern(`(?i)\bbreaking\b|incompatib|^\W*removed\W*$|behaviou?r(?:al)? change`)
	noticeTitle   = lazyPattern(`(?i)^\W*(?:(?:upgrade|upgrading|important|migration) )?(?:notes?|notices?|warnings?)\W*$`)
	harmlessTitle = lazyPattern(`(?i)\b(?:non?|not)[ -]breaking|feature|enhancement|improvement|\bfix|\badded\b|what's changed`)
)

// enter returns the sections that are open after a heading. One that says nothing
// of itself, as "#### Storage" under "### Breaking changes", is like the one around it.
func enter(open []section, level int, title string) []section {
	for open[len(open)-1].level >= level {
		open = open[:len(open)-1]
	}
	entered := open[len(open)-1]
	entered.level = level
	switch lower := strings.ToLower(title); {
	case strings.Contains(lower, "schema changes"):
		entered.isGenerated = true
	case strings.HasPrefix(lower, "breaking"):
		entered.kind = report.BreakingNote
	case harmlessTitle().MatchString(title):
		entered.kind, entered.isGenerated = "", false
	case breakingTitle().MatchString(title):
		entered.kind = report.BreakingNote
	case strings.Contains(lower, "deprecat"):
		entered.kind = report.DeprecationNote
	case noticeTitle().MatchString(title):
		entered.kind = report.GeneralNote
	}
	return append(open, entered)
}

var (
	// reference is "([#123](…))", "[GH-123]" or "(<https://…>)", which the link to the note leads to anyway.
	reference    = lazyPattern(`\s*\(?\[(?:#|GH-)\d+\](?:\([^)\s]*\))?\)?|\s+\(<?https?://[^)\s]*>?\)| by @\S+ in https://\S+`)
	markdownLink = lazyPattern(`\[([^\]]*)\]\(([^)\s]*)\)`)
)

func plainText(markdown string) string {
	text := markdownLink().ReplaceAllString(reference().ReplaceAllString(markdown, ""), "$1")
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "**", "")), " ")
}

var (
	// address allows nothing that could end a link, or hide its host behind a user's name.
	address    = lazyPattern(`(?:\[([^\]]*)\]\()?(https://[a-zA-Z0-9.-]+/[\w./#%=?&+~-]*[\w/])`)
	namesGuide = lazyPattern(`(?i)(?:upgrade|upgrading|migration)[ _-]guide|/guides/[\w.-]*(?:upgrade|migration)|\d-migration`)
)

const maxGuideBytes = 250

// guideIn finds a link whose text or address says that it is an upgrade guide, or
// the bare address that follows such words.
func guideIn(text string) string {
	if !strings.Contains(text, "https://") || !namesGuide().MatchString(text) {
		return ""
	}
	end := 0
	for _, at := range address().FindAllStringSubmatchIndex(text, -1) {
		start, url := at[0], text[at[4]:at[5]]
		if isBare := at[2] < 0; isBare && !strings.Contains(url, "/pull/") {
			start = end
		}
		if end = at[1]; namesGuide().MatchString(text[start:end]) && len(url) <= maxGuideBytes {
			return url
		}
	}
	return ""
}
