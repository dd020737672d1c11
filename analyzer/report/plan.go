package report

import (
	"fmt"
	"slices"
)

// Plan says how far each provider of a repository can go. Its JSON form is a
// public contract, as a Report's is.
type Plan struct {
	Providers []ProviderPlan `json:"providers"`
	// Problems are dependency files that could not be read, and may hide a provider.
	Problems []Problem `json:"problems,omitempty"`
}

// ProviderPlan is about one version of a provider, in all the environments that use it.
type ProviderPlan struct {
	Package    string     `json:"package"`
	DeclaredIn []Location `json:"declared_in"`
	// Via is the package that pulls this one in, where no file declares it.
	Via string `json:"via,omitempty"`
	// Inferred says that Current was worked out from a range, with no lock.
	Inferred bool `json:"inferred,omitempty"`
	// SkipReason says why no index has releases to plan with.
	SkipReason string `json:"skip_reason,omitempty"`

	Current string `json:"current"`
	// Newest is the highest final, unyanked release that the project's Python can install.
	Newest string `json:"newest"`
	// NewestUnaffected is the highest of those that gives no hit and is not broken
	// in itself. It may be Current. It is empty if Problems kept it from being known.
	NewestUnaffected string `json:"newest_unaffected"`
	// NeedsInspection says that NewestUnaffected has a critical finding.
	NeedsInspection bool `json:"needs_inspection,omitempty"`
	// NeedsCore is the range of the core that NewestUnaffected requires, if a pin or a lock gives one outside it.
	NeedsCore string `json:"needs_core,omitempty"`
	// BrokenReleases are those passed over because they are broken in themselves.
	BrokenReleases []string `json:"broken_releases,omitempty"`
	// HeldBack is set if other pinned packages do not allow Newest.
	HeldBack *HeldBack `json:"held_back,omitempty"`

	// Breaks are those of Newest. Deprecated and AlreadyBroken are about Current.
	Breaks        []Cause `json:"breaks"`
	Deprecated    []Cause `json:"deprecated"`
	AlreadyBroken []Cause `json:"already_broken"`

	Problems []Problem `json:"problems,omitempty"`
}

// HeldBack says what keeps a provider from its newest release.
type HeldBack struct {
	// By names the packages that must move too.
	By []string `json:"by"`
	// Highest is as far as the provider can go while they stay. It is empty if that is not known.
	Highest string `json:"highest,omitempty"`
}

// Cause is a finding in a plan, with the lines that it touches.
type Cause struct {
	Symbol  string `json:"symbol"`
	Rule    RuleID `json:"rule"`
	Message string `json:"message"`
	Action  string `json:"action,omitempty"`
	// Since is set for a break: the first release of the unbroken run, up to the
	// newest, that has it.
	Since string `json:"since,omitempty"`
	Uses  []Use  `json:"uses"`
}

// Hits returns the findings that have a hit.
func (u *Upgrade) Hits() []Finding {
	return slices.DeleteFunc(slices.Clone(u.Findings), func(f Finding) bool { return !slices.ContainsFunc(f.Uses, Use.IsHit) })
}

// IsBrokenInItself reports whether part of the new release cannot be imported, by any program.
func (u *Upgrade) IsBrokenInItself() bool {
	return slices.ContainsFunc(u.Findings, func(f Finding) bool {
		return f.Change != nil && (f.Change.Kind == Unparsable || f.Change.Kind == Unresolved)
	})
}

// IsSameAs reports whether two comparisons found the same change.
func (c *Change) IsSameAs(other *Change) bool {
	return c.Symbol == other.Symbol && slices.Equal(c.identifyingFacts(), other.identifyingFacts())
}

// Describe gives the problem as one line of plain text, with its path.
func (p Problem) Describe() string {
	if p.Path == "" {
		return p.Message
	}
	return fmt.Sprintf("%s: %s", p.Path, p.Message)
}
