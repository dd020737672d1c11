package manifest

import (
	"maps"
	"path"
	"slices"
	"strings"

	"deps.dev/util/pypi"
)

// Normalize returns the spelling under which indexes list a package.
func Normalize(name string) string { return pypi.CanonPackageName(name) }

// Core is the package that every Pulumi program and provider imports.
const Core = "pulumi"

// IsLibrary reports whether a package is the core, or another of Pulumi's own that is no provider.
func IsLibrary(name string) bool {
	name = Normalize(name)
	return name == Core || slices.Contains(libraries, name)
}

// IsProvider reports whether a package is named like a provider's SDK.
func IsProvider(name string) bool {
	name = Normalize(name)
	return matchesAny(providerNames, name) && !slices.Contains(libraries, name)
}

// IsWatched reports whether a package is reviewed when no setting says otherwise.
func IsWatched(name string) bool { return IsProvider(name) || IsLibrary(name) }

// providerNames are how publishers name providers: pulumi-aws, lbrlabs-pulumi-ovh,
// port-pulumi, and ediri-vultr, whose publisher leaves "pulumi" out.
var providerNames = []string{"pulumi-*", "pulumiverse-*", "*-pulumi-*", "*-pulumi", "ediri-*"}

// libraries are named like providers, but are written by hand or are API clients.
// New dependencies and network calls, which are alarming in a generated SDK, are
// routine in them.
var libraries = []string{"pulumi-policy", "pulumi-esc-sdk", "pulumi-cloud-sdk"}

// isName reports whether text could be a package's name.
func isName(text string) bool {
	const maxLength = 200
	return text != "" && len(text) <= maxLength && text == strings.Trim(text, "._-") &&
		!strings.ContainsFunc(text, func(r rune) bool { return !isNameRune(r) })
}

// cutName splits text after the package's name that it starts with, if any.
func cutName(text string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, isNameRune)
	return text[:len(text)-len(rest)], rest
}

func isNameRune(r rune) bool {
	isLetter := ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z')
	return isLetter || ('0' <= r && r <= '9') || r == '.' || r == '_' || r == '-'
}

// matchesAny reports whether a name matches one of path.Match's patterns.
func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		// Every path of a repository comes through here, and most fail on their ending.
		if !strings.HasSuffix(name, pattern[strings.LastIndexAny(pattern, `*?]\`)+1:]) {
			return false
		}
		matched, _ := path.Match(pattern, name) // a malformed pattern matches nothing
		return matched
	})
}

// sortedKeys returns each key that any of the maps has, once.
func sortedKeys[M ~map[string]V, V any](all ...M) []string {
	var keys []string
	for _, m := range all {
		keys = slices.AppendSeq(keys, maps.Keys(m))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
