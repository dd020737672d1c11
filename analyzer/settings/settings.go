// Package settings reads a repository's own settings file.
package settings

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// Path is where a repository keeps its settings.
const Path = ".github/wheelwatch.yml"

// Settings are a repository's choices. The zero value holds the defaults.
type Settings struct {
	addedPackages, ignoredPackages []string
	ignoredRules                   []report.RuleID
	ignoredSymbols                 []symbolPattern
	ignoredPaths                   []string
	// failOn is nil by default, and empty if nothing is to fail.
	failOn  []report.Verdict
	comment occasion
}

// symbolPattern matches symbols of the packages that match another pattern.
type symbolPattern struct{ packages, symbols string }

// occasion says when to comment.
type occasion string

const (
	always     occasion = "always"
	onFindings occasion = "findings"
	onHits     occasion = "hits"
	never      occasion = "never"
)

// Default returns the settings of a repository that has no settings file.
func Default() Settings { return Settings{} }

// Watches reports whether a package's upgrades are checked.
func (s Settings) Watches(name string) bool {
	name = manifest.Normalize(name)
	return (manifest.IsWatched(name) || matchesAny(s.addedPackages, name)) && !s.Ignores(name)
}

// Ignores reports whether a package is left out, even if a lock shows that it needs the core.
func (s Settings) Ignores(name string) bool {
	return matchesAny(s.ignoredPackages, manifest.Normalize(name))
}

// IgnoresFinding reports whether a finding about a package is left out. A
// pattern for symbols never hides a critical finding: only naming its rule or
// its exact symbol does.
func (s Settings) IgnoresFinding(name string, finding report.Finding) bool {
	return slices.Contains(s.ignoredRules, finding.Rule) || slices.ContainsFunc(s.ignoredSymbols, func(p symbolPattern) bool {
		if !matches(p.packages, manifest.Normalize(name)) {
			return false
		}
		if finding.Level == report.Critical {
			return p.symbols == finding.Symbol
		}
		return matches(p.symbols, finding.Symbol) || matches(p.symbols+".*", finding.Symbol)
	})
}

// IgnoresPath reports whether a dependency file or a source file is left out.
func (s Settings) IgnoresPath(filename string) bool {
	return filename != "" && slices.ContainsFunc(s.ignoredPaths, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, filename) || doublestar.MatchUnvalidated(pattern+"/**", filename)
	})
}

// FailOn returns the verdicts that fail the check.
func (s Settings) FailOn() []report.Verdict {
	if s.failOn == nil {
		return report.FailingVerdicts
	}
	return s.failOn
}

// WantsComment reports whether a settled report deserves a new comment. Short
// of "never", that includes what could not be checked, what needs inspection
// and a mistake in the settings, since silence would read as a clean result.
func (s Settings) WantsComment(r *report.Report) bool {
	switch {
	case s.comment == never:
		return false
	case len(r.Notices) > 0 || r.EarnsAny(report.FailingVerdicts):
		return true
	case s.comment == onHits:
		return false
	case s.comment == onFindings:
		return r.Earns(report.PotentiallyProblematic)
	}
	return r.NeedsComment()
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) })
}

// matches gives a meaning to "*" alone, which stands for any text.
func matches(pattern, text string) bool {
	matched, _ := path.Match(literally.Replace(pattern), strings.ReplaceAll(text, "/", "\x00"))
	return matched
}

var literally = strings.NewReplacer(`\`, `\\`, "[", `\[`, "?", `\?`, "/", "\x00")
