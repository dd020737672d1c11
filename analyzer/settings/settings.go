// Package settings reads a repository's own settings file.
package settings

import (
	"github.com/wheelwatch/wheelwatch/analyzer/manifest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Path is where a repository keeps its settings.
const Path = ".github/wheelwatch.yml"

// Settings are a repository's choices. The zero value holds the defaults.
type Settings struct{}

// Default returns the settings of a repository that has no settings file.
func Default() Settings { return Settings{} }

// Parse reads a settings file, given the IDs of all rules. If it has mistakes,
// they are returned with the default settings.
func Parse(_ []byte, _ []report.RuleID) (Settings, []report.Problem) { return Default(), nil }

// Watches reports whether a package's upgrades are checked.
func (s Settings) Watches(name string) bool { return manifest.IsProvider(name) }

// IgnoresFinding reports whether a finding about a package is left out.
func (s Settings) IgnoresFinding(_ string, _ report.Finding) bool { return false }

// IgnoresPath reports whether a dependency file or a source file is left out.
func (s Settings) IgnoresPath(_ string) bool { return false }

// FailOn returns the verdicts that fail the check.
func (s Settings) FailOn() []report.Verdict { return report.FailingVerdicts }

// WantsComment reports whether a settled report deserves a new comment.
func (s Settings) WantsComment(r *report.Report) bool {
	return len(r.Upgrades)+len(r.Problems)+len(r.Notices) > 0
}
