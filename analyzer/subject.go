package analyzer

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

// subject is one upgrade on its way to the report.
type subject struct {
	upgrade report.Upgrade
	// oldPath and newPath are the two files compared. Both are empty if there
	// was no comparison of two releases.
	oldPath, newPath string
	// governs reports whether a file runs with this upgrade. Nil means every file.
	governs func(path string) bool
}

func (s *subject) find(findings ...report.Finding) {
	s.upgrade.Findings = append(s.upgrade.Findings, findings...)
}

// fail records a reason why the upgrade is not checked.
func (s *subject) fail(cause error) {
	s.upgrade.Problems = append(s.upgrade.Problems, report.Problem{
		Message:   cause.Error(),
		Transient: errors.Is(cause, index.ErrUnavailable) || errors.As(cause, new(notListedYet)),
	})
}

// notListedYet marks a release that may be too new for the index, or for its mirror.
type notListedYet struct{ error }

// adopt makes a comparison the upgrade's own.
func (s *subject) adopt(compared release.Result) {
	s.upgrade.Files, s.upgrade.Additions = compared.Files, compared.Additions
	s.addProblems(compared.Problems)
	s.find(compared.Findings...)
}

// adoptWhole also takes the name and versions from the releases, where no
// requirement has given them.
func (s *subject) adoptWhole(compared release.Result) {
	s.upgrade.Package, s.upgrade.Old, s.upgrade.New = compared.Package, compared.OldVersion, compared.NewVersion
	s.adopt(compared)
	s.find(rules.CheckVersions(compared.Package, compared.OldVersion, compared.NewVersion)...)
}

func (s *subject) leaveOutIgnored(chosen settings.Settings) {
	before := len(s.upgrade.Findings)
	s.upgrade.Findings = slices.DeleteFunc(s.upgrade.Findings, func(finding report.Finding) bool {
		return chosen.IgnoresFinding(s.upgrade.Package, finding)
	})
	s.upgrade.Ignored = before - len(s.upgrade.Findings)
}

func (s *subject) finish() report.Upgrade {
	s.upgrade.BreaksWithoutMajor = s.upgrade.Count(report.Breaking) > 0 && risesWithinMajor(s.upgrade.Old, s.upgrade.New)
	return s.upgrade
}

func risesWithinMajor(old, next string) bool {
	before, oldErr := pep440.Parse(old)
	after, newErr := pep440.Parse(next)
	// The first pre-releases of a major are where its breaks belong.
	previewsMajor := oldErr == nil && before.IsPreRelease() && before.BaseVersion() == strconv.Itoa(major(before))+".0.0"
	return oldErr == nil && newErr == nil && after.GreaterThan(before) && major(before) == major(after) && !previewsMajor
}

func major(version pep440.Version) int {
	first, _, _ := strings.Cut(version.BaseVersion(), ".")
	number, _ := strconv.Atoi(first[strings.IndexByte(first, '!')+1:]) // Parse has checked it
	return number
}
