package notes

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

const (
	// maxNotes is how many notes of one upgrade are kept, gravest first.
	maxNotes = 200
	// maxShownBytes is where a note is cut. Its link leads to the rest.
	maxShownBytes = 400
)

// match puts each note beside the lines that use what it names, gravest first.
func match(releases []release, names terraformNames, upgrade Upgrade) []report.ReleaseNote {
	index, known := indexUsed(upgrade.Used), knownFrom(upgrade.Findings)
	var matched []report.ReleaseNote
	told := map[[2]string]bool{} // a major repeats the notes of its betas
	for _, r := range releases {
		for _, n := range r.notes {
			for _, key := range subjectsOf(n.text, r.source, names) {
				for _, used := range index[key] {
					if told[[2]string{used.Symbol, n.text}] || known.explain(n.text, used.Symbol) {
						continue
					}
					told[[2]string{used.Symbol, n.text}] = true
					matched = append(matched, report.ReleaseNote{
						Symbol: used.Symbol, Kind: n.kind, Text: shortened(n.text),
						Source: r.source.String(), Version: r.version.String(), URL: n.url, Lines: used.Lines,
					})
				}
			}
		}
	}
	slices.SortStableFunc(matched, func(a, b report.ReleaseNote) int {
		return cmp.Or(slices.Index(report.NoteKinds, a.Kind)-slices.Index(report.NoteKinds, b.Kind), cmp.Compare(a.Symbol, b.Symbol))
	})
	return matched[:min(len(matched), maxNotes)]
}

// subjectsOf returns the keys of a usedIndex for all that a note is about.
func subjectsOf(text string, source repository, names terraformNames) []string {
	var keys []string
	for _, m := range mentionsIn(text) {
		keys = append(keys, names.keysOf(m, source)...)
	}
	// "provider: the `region` argument is required" is about the Provider resource,
	// but "provider: `aws_old_thing` was removed" is not.
	if len(keys) == 0 && strings.HasPrefix(text, "provider: ") {
		keys = append(keys, codegen.Fold("`Provider`"))
	}
	return append(keys, pulumiNamesIn(text)...)
}

func shortened(text string) string {
	if len(text) > maxShownBytes {
		text = text[:maxShownBytes] + " …"
	}
	return strings.ToValidUTF8(text, "")
}

// usedIndex finds what a program uses by any of the ways in which a note may name it.
type usedIndex map[string][]report.UsedSymbol

func indexUsed(all []report.UsedSymbol) usedIndex {
	index := usedIndex{}
	for _, used := range all {
		dot := strings.LastIndexByte(used.Symbol, '.') + 1
		module, name := used.Symbol[:dot], used.Symbol[dot:]
		subject, isFunction := strings.CutPrefix(name, "get_")
		keys := []string{used.Token, spellingKey(module+subject, isFunction), "`" + codegen.Fold(name) + "`"}
		if module != "" {
			keys = append(keys, codegen.Fold(used.Symbol))
		}
		keys = append(keys, codegen.Fold(strings.Join(segmentsOf(used.Token), ".")), codegen.Fold(packageOf(used.Token)+"."+used.Symbol))
		for _, key := range keys {
			index[key] = append(index[key], used)
		}
	}
	return index
}

var (
	qualifiedName = lazyPattern(`\w[\w-]*(?:[./:]\w[\w-]*)+`)
	// quotedName is `Bucket` or `getBucket`, and not Terraform's attribute `bucket`.
	quotedName = lazyPattern("`(?:[A-Z][a-z0-9]|get[A-Z_])\\w*`")
)

// maxSegments is the most parts that a name has, as kubernetes:rbac.authorization.k8s.io/v1:Role does.
const maxSegments = 8

// pulumiNamesIn returns the keys of a usedIndex for the names in Pulumi's spelling:
// a token, rds.Instance with anything before or after it, or `Instance`.
func pulumiNamesIn(text string) []string {
	var keys []string
	for _, name := range qualifiedName().FindAllString(text, -1) {
		segments := segmentsOf(name)
		for last := 1; last < len(segments); last++ {
			// Terraform's attribute paths, such as storage.bucket, are all in lower case.
			if !unicode.IsUpper(rune(segments[last][0])) && !strings.HasPrefix(segments[last], "get") {
				continue
			}
			for first := max(0, last+1-maxSegments); first < last; first++ {
				keys = append(keys, codegen.Fold(strings.Join(segments[first:last+1], ".")))
			}
		}
	}
	// In a note about a Terraform resource, `Instance` is the value of some attribute.
	if len(mentionsIn(text)) == 0 {
		for _, name := range quotedName().FindAllString(text, -1) {
			keys = append(keys, codegen.Fold(name))
		}
	}
	return keys
}

func segmentsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '/' || r == ':' })
}
