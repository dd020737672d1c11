package docstring

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// compareSummaries reads what the text above a docstring's examples says of the whole resource or function.
func compareSummaries(oldText, newText string) []report.Change {
	changes := newDeprecation(oldText, newText)
	if oldVersion, newVersion := statedAPIVersion(oldText), statedAPIVersion(newText); oldVersion != "" && newVersion != "" && oldVersion != newVersion {
		changes = append(changes, report.Change{Kind: report.APIVersionChanged, OldValue: oldVersion, NewValue: newVersion})
	}
	return changes
}

// compareInputs reads two descriptions of one input.
func compareInputs(oldText, newText string) []report.Change {
	changes := newDeprecation(oldText, newText)
	if oldDefault := statedDefault(oldText); oldDefault != "" {
		if newDefault := statedDefault(newText); newDefault != "" && !isSameValue(oldDefault, newDefault) {
			changes = append(changes, report.Change{Kind: report.DefaultChanged, OldValue: oldDefault, NewValue: newDefault, Replaces: statesReplacement(newText)})
		}
	}
	if lost := lostValues(oldText, newText); len(lost) > 0 {
		changes = append(changes, report.Change{Kind: report.ValueNoLongerValid, Names: lost, Replaces: statesReplacement(newText)})
	}
	return changes
}

// pattern compiles on first use, which most runs never reach.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// flatten puts a docstring's source on one line, in memory of its own.
func flatten(text string) string {
	return strings.Clone(unescaper.Replace(strings.Join(strings.Fields(text), " ")))
}

var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// literal matches a value as docs write one: `x`, "x", 'x', a number or a bool.
const literal = "`[^`]+`" + `|"[^"]+"|'[^']+'|-?\d+(?:\.\d+)?\b|(?i:true|false)\b`

// unquoted returns x for `x`, "x" and `"x"`, and for `x.` with the sentence's full stop caught inside.
func unquoted(value string) string { return strings.TrimSuffix(strings.Trim(value, "`\"' "), ".") }

// defaultPattern captures the value, and what follows it up to the sentence's end.
var defaultPattern = pattern(`(?:\bD|(?:^|[.(;,?] ?|[Tt]he |[Ii]t |[Tt]his )d)efault(?:s to|s is| to| is| value is|(?: value)?:):? (` + literal + `)([^.]*)`)

// harmlessEnding matches what may follow a default without limiting it to some cases.
var harmlessEnding = pattern(`^\s*(?:$|\)|\([^()]*\)\s*$|(?:if|when) (?:not |un)(?:set|specified|provided)\s*$)`)

var unitEnding = pattern(`^\s*(?:seconds|minutes|hours|days)\s*$`)

// statedDefault returns the one value that the text gives as the default, or "".
func statedDefault(text string) string {
	if !strings.Contains(text, "efault") {
		return ""
	}
	value := ""
	for _, match := range defaultPattern().FindAllStringSubmatch(flatten(text), -1) {
		// "Defaults to `4` for gp3, and to `2` otherwise" states no single default.
		// In "Defaults to 10 minutes", the value to pass may well be PT10M.
		isLiteral := unquoted(match[1]) != match[1] || !unitEnding().MatchString(match[2])
		isPlain := harmlessEnding().MatchString(match[2]) || unitEnding().MatchString(match[2])
		if !isLiteral || !isPlain || (value != "" && !isSameValue(value, unquoted(match[1]))) {
			return ""
		}
		value = unquoted(match[1])
	}
	return value
}

var replacementPattern = pattern(`(?i)\bchanging this(?: \w+){0,2} (?:forces a new|will force a new|creates a new|will (?:destroy and )?recreate)|\bforces new resource`)

// statesReplacement knows "Changing this forces a new resource to be created" and its kin.
func statesReplacement(text string) bool { return replacementPattern().MatchString(flatten(text)) }

var (
	// listPattern captures a whole list, which must end its sentence.
	listPattern = pattern(`(?:(?:[Vv]alid|[Pp]ossible|[Aa]llowed|[Aa]vailable|[Aa]ccepted|[Ss]upported) (?:values?|options?)(?: are| is| includes?)?|(?:[Mm]ust|may) be one of):? ` +
		`\[?((?:` + literal + `)(?:(?:,? (?:and|or) |, ?| \| )(?:` + literal + `))*)(?:[.\]]|$)`)
	literalPattern = pattern(literal)
)

// maxListedValues bounds the work of holding two lists against each other.
const maxListedValues = 200

// statedValues returns the text's list of valid values, or nil unless it has just one.
func statedValues(text string) []string {
	if !strings.Contains(text, " value") && !strings.Contains(text, " option") && !strings.Contains(text, "one of") {
		return nil
	}
	lists := listPattern().FindAllStringSubmatch(flatten(text), -1)
	if len(lists) != 1 {
		return nil
	}
	values := literalPattern().FindAllString(lists[0][1], -1)
	if len(values) > maxListedValues {
		return nil
	}
	for i, value := range values {
		values[i] = unquoted(value)
	}
	return values
}

// lostValues returns the values that the old text lists as valid, and the new one no longer mentions.
func lostValues(oldText, newText string) []string {
	oldValues := statedValues(oldText)
	if oldValues == nil {
		return nil
	}
	// Lists with nothing in common come of a description that was copied from another input.
	newValues := statedValues(newText)
	if !slices.ContainsFunc(oldValues, func(value string) bool { return slices.Contains(newValues, value) }) {
		return nil
	}
	// A value that has moved to a remark, as in "`TLS1_0` is for existing accounts only", may still work.
	mentioned := map[string]bool{}
	// Quotes are not paired up, since an apostrophe in the prose would throw that off.
	for piece := range strings.FieldsFuncSeq(flatten(newText), func(r rune) bool { return strings.ContainsRune("`\"'", r) }) {
		mentioned[spelling(piece)] = true
	}
	for _, value := range newValues {
		mentioned[spelling(value)] = true
	}
	added := slices.DeleteFunc(newValues, func(value string) bool { return slices.Contains(oldValues, value) })
	lost := slices.DeleteFunc(oldValues, func(value string) bool {
		return mentioned[spelling(value)] || slices.ContainsFunc(added, func(other string) bool { return isMisspelling(value, other) })
	})
	slices.Sort(lost)
	return slices.Compact(lost)
}

// apiVersionPattern knows azure-native's three wordings, and not the "it used API version" that follows them.
var apiVersionPattern = pattern(`(?:Azure REST API version:?|API Version:) (\d{4}-\d\d-\d\d(?:-\w+)?)`)

func statedAPIVersion(text string) string {
	if at := strings.Index(text, "API "); at >= 0 {
		if match := apiVersionPattern().FindStringSubmatch(text[max(at-len("Azure REST "), 0):]); match != nil {
			return strings.Clone(match[1])
		}
	}
	return ""
}

// deprecationPattern matches where the text says so of its own subject, and not of a value or another resource.
var deprecationPattern = pattern(`(?i)this (?:resource|data source|datasource|function|field|property|argument|attribute|parameter|block)(?: is| has been)(?: now| being)? deprecated` +
	`|^\W*(?:\(optional, )?deprecated(?:\W*$|[:.),*\]])`)

func mentionsDeprecation(text string) bool {
	return strings.Contains(text, "eprecat") || strings.Contains(text, "EPRECAT")
}

// markupPattern matches a link, bold marks, or the end of an _emphasis._, and captures what to keep.
var markupPattern = pattern(`\[([^\[\]]*)\]\([^()]*\)|\*\*|(\.)_`)

var advicePattern = pattern(`(?i)\b(?:use|instead|migrate|replace[ds]?|in favou?r of|superseded)\b`)

// statedDeprecation returns the sentence that deprecates the subject, with the
// next one if that says what to do. It returns "" if there is none.
func statedDeprecation(text string) string {
	if !mentionsDeprecation(text) {
		return ""
	}
	text = markupPattern().ReplaceAllString(flatten(text), "$1$2")
	at := deprecationPattern().FindStringIndex(text)
	if at == nil {
		return ""
	}
	sentences := strings.SplitAfterN(text[at[0]:], ". ", 3)
	notice := sentences[0]
	if len(sentences) > 1 && advicePattern().MatchString(sentences[1]) {
		notice += sentences[1]
	}
	return strings.Clone(strings.TrimSpace(notice))
}

func newDeprecation(oldText, newText string) []report.Change {
	// In whatever words the old text spoke of it, it is no news.
	if mentionsDeprecation(oldText) {
		return nil
	}
	if notice := statedDeprecation(newText); notice != "" {
		return []report.Change{{Kind: report.NowDeprecated, Deprecation: notice}}
	}
	return nil
}
