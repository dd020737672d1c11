package analyzer

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/fix"
	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/coreuse"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// draft is one upgrade on its way to the report. Each stage adds to it.
type draft struct {
	report.Upgrade
	// resolved keeps the downloads in the cache. It is nil for files that the user named.
	resolved *upgrade.Resolved
	// oldSource and newSource are the two releases compared. Both are zero if there
	// was no comparison, and the old one is for a package that is added.
	oldSource, newSource release.Source
	// governs reports whether a file runs with this upgrade. Nil means every file.
	governs func(path string) bool
	// ignores reports whether the settings leave a file out. Nil means none.
	ignores func(path string) bool
	// installs are the repository's folders that its environments install as packages.
	installs []string
	// allDeprecations also asks for the uses of what the old release had deprecated already.
	allDeprecations bool
	// fixes says which uses to find fixes for. Nil means none.
	fixes *fix.Options
	// settings are zero for releases that the user named.
	settings settings.Settings
	// repository is where the new release says that its source is, and declared is what the code uses of it.
	repository string
	declared   []report.UsedSymbol
	// move is zero for releases that the user named.
	move manifest.Move
	// coreNeeds is what the new release evaluates of the core, and the old did not.
	coreNeeds coreuse.Needs
	// code is what it was judged on.
	code impact.Code
}

func newDraft(move upgrade.Move, chosen settings.Settings) *draft {
	return &draft{
		Upgrade: report.Upgrade{
			Package: move.Package, DeclaredIn: move.DeclaredIn, Via: move.Via, Library: manifest.IsLibrary(move.Package),
		},
		governs: move.Governs, ignores: chosen.IgnoresPath, installs: move.Installs(), move: move.Move, settings: chosen,
	}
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
	known := map[report.FindingID]bool{}
	for _, finding := range d.Findings {
		known[finding.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(findings), func(finding report.Finding) bool { return known[finding.ID] })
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
	d.Package = compared.Package
	d.takeVersions(compared)
}

func (d *draft) takeVersions(compared release.Result) {
	d.Old, d.New = compared.OldVersion, compared.NewVersion
	facts := rules.Facts{Package: d.Package, Versions: rules.Versions{Old: d.Old, New: d.New}}
	d.addFindings(d.notYetFound(rules.Run(facts))...)
}

// installsNothingNew is true of a requirement that was only spelled anew, as
// "==5.4" for "==5.4.0". It is left out of the report.
func (d *draft) installsNothingNew() bool {
	return d.Kind == report.Relocked && d.NewFile == nil && len(d.Findings)+len(d.Problems) == 0
}

// leavesNothingBehind is true of a pin that went to a folder below, along with all
// the code that needs it. It too is left out of the report.
func (d *draft) leavesNothingBehind() bool {
	return d.move.IsLeftBehind && d.Kind == report.Removed && len(d.Findings)+len(d.Problems) == 0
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
