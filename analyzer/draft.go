package analyzer

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
)

// draft is one upgrade on its way to the report. Each stage adds to it.
type draft struct {
	report.Upgrade
	// resolved keeps the downloads in the cache. It is nil for files that the user named.
	resolved *upgrade.Resolved
	// oldSource and newSource are the two releases compared. Both are zero if there
	// was no comparison of two releases.
	oldSource, newSource release.Source
	// governs reports whether a file runs with this upgrade. Nil means every file.
	governs func(path string) bool
	// ignores reports whether the settings leave a file out. Nil means none.
	ignores func(path string) bool
}

func (d *draft) close() {
	if d.resolved != nil {
		d.resolved.Close()
	}
}

func (d *draft) addFindings(findings ...report.Finding) {
	d.Findings = append(d.Findings, findings...)
}

// notYetFound returns those of the findings that the draft does not have.
func (d *draft) notYetFound(findings []report.Finding) []report.Finding {
	type cause struct {
		rule            report.RuleID
		symbol, message string
	}
	known := map[cause]bool{}
	for _, finding := range d.Findings {
		known[cause{finding.Rule, finding.Symbol, finding.Message}] = true
	}
	return slices.DeleteFunc(slices.Clone(findings), func(finding report.Finding) bool {
		return known[cause{finding.Rule, finding.Symbol, finding.Message}]
	})
}

// addProblems records reasons why the upgrade is not checked, each once.
func (d *draft) addProblems(problems ...report.Problem) {
	for _, problem := range problems {
		if !slices.Contains(d.Problems, problem) {
			d.Problems = append(d.Problems, problem)
		}
	}
}

func (d *draft) addError(cause error) {
	d.addProblems(report.Problem{Message: cause.Error()})
}

// addComparison takes in all that follows from the two releases' content.
func (d *draft) addComparison(compared release.Result) {
	d.Files, d.Additions = compared.Files, compared.Additions
	d.addProblems(compared.Problems...)
	d.addFindings(compared.Findings...)
}

// nameAfter takes the package's name and versions from the releases' own
// metadata, where no dependency file or index has given them.
func (d *draft) nameAfter(compared release.Result) {
	d.Package, d.Old, d.New = compared.Package, compared.OldVersion, compared.NewVersion
	d.addFindings(rules.Run(rules.Facts{Package: d.Package, Versions: rules.Versions{Old: d.Old, New: d.New}})...)
}

// installsNothingNew is true of a requirement that was only spelled anew, as
// "==5.4" for "==5.4.0". It is left out of the report.
func (d *draft) installsNothingNew() bool {
	return d.Kind == report.Relocked && d.NewFile == nil && len(d.Findings)+len(d.Problems) == 0
}

func (d *draft) leaveOutIgnored(chosen settings.Settings) {
	found := len(d.Findings)
	d.Findings = slices.DeleteFunc(d.Findings, func(finding report.Finding) bool {
		return chosen.IgnoresFinding(d.Package, finding)
	})
	d.Ignored = found - len(d.Findings)
}

// finish puts the drafts into a report, and works out its verdicts.
func finish(result report.Report, drafts []*draft) report.Report {
	for _, d := range drafts {
		d.BreaksWithoutMajor = d.Count(report.Breaking) > 0 && upgrade.RisesWithinMajor(d.Old, d.New)
		result.Upgrades = append(result.Upgrades, d.Upgrade)
	}
	result.ConcludeAndSort()
	return result
}
