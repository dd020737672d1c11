package review

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// fingerprint stands for some facts without holding them.
type fingerprint string

func fingerprintOf(facts ...string) fingerprint {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", facts))
	return fingerprint(base64.RawURLEncoding.EncodeToString(sum[:16]))
}

// objections are the reasons for which a check fails, sorted. /accept records
// them, and a later report passes if it has no others.
//
// They are stored, so each is made from typed facts and none from wording:
//
//	a failing upgrade   the verdict, the package, both versions and both files' hashes
//	a finding           its upgrade, and its ID
//	a hit               its finding, and its file, syntax and effect
//	a problem           its upgrade if it has one, its place, and whether it is transient
type objections []fingerprint

func (o objections) contains(objection fingerprint) bool {
	_, found := slices.BinarySearch(o, objection)
	return found
}

// objectionsIn lists what earns a report one of the failing verdicts.
func objectionsIn(found *report.Report, failing []report.Verdict, head string) objections {
	collected := objectionCollector{head: head, counts: map[fingerprint]int{}}
	for _, verdict := range failing {
		for i := range found.Upgrades {
			if upgrade := &found.Upgrades[i]; upgrade.Earns(verdict) {
				collected.addUpgrade(upgrade, verdict)
			}
		}
		if verdict == report.NotChecked {
			// These could hide any upgrade, so they are accepted for one head only.
			for _, problem := range found.Problems {
				collected.addProblem(problem, head)
			}
		}
	}
	slices.Sort(collected.list)
	return collected.list
}

type objectionCollector struct {
	head   string
	list   objections
	counts map[fingerprint]int
}

// add numbers equal facts, so that one more of the same is a new objection.
func (c *objectionCollector) add(facts ...string) {
	unnumbered := fingerprintOf(facts...)
	c.counts[unnumbered]++
	c.list = append(c.list, numbered(unnumbered, c.counts[unnumbered]))
}

func numbered(facts fingerprint, number int) fingerprint {
	return fingerprintOf(string(facts), strconv.Itoa(number))
}

func (c *objectionCollector) addProblem(problem report.Problem, scope ...string) {
	c.add(append(scope, "problem", problem.Path, strconv.Itoa(problem.Line), strconv.FormatBool(problem.Transient))...)
}

func (c *objectionCollector) addUpgrade(upgrade *report.Upgrade, verdict report.Verdict) {
	releases := releasesOf(upgrade, verdict)
	c.add(releases)
	if verdict == report.NotChecked {
		for _, problem := range upgrade.Problems {
			if problem.Path == "" {
				c.addProblem(problem, releases)
			} else { // a later push could hide a hit in the unreadable file
				c.addProblem(problem, releases, c.head)
			}
		}
	}
	for _, finding := range upgrade.Findings {
		if findingEarns(finding, verdict) {
			c.add(releases, string(finding.ID))
		}
		for _, use := range finding.Uses {
			// The line is left out, so that a rebase that moves a hit keeps it accepted.
			if useEarns(use, verdict) {
				c.add(releases, string(finding.ID), use.Path, string(use.Syntax), string(use.Effect))
			}
		}
	}
}

// releasesOf stands for one verdict on one exact pair of files.
func releasesOf(upgrade *report.Upgrade, verdict report.Verdict) string {
	return string(fingerprintOf(string(verdict), upgrade.Package, upgrade.Old, upgrade.New, hashOf(upgrade.OldFile), hashOf(upgrade.NewFile)))
}

func findingEarns(finding report.Finding, verdict report.Verdict) bool {
	if finding.Level == report.Critical {
		return verdict == report.NeedsInspection
	}
	return finding.Level != report.Note && verdict == report.PotentiallyProblematic
}

func useEarns(use report.Use, verdict report.Verdict) bool {
	if use.IsHit() {
		return verdict == report.BreaksYourCode
	}
	silencedHere := use.Effect.Breaks() && use.Suppression == report.SuppressedInChange
	return silencedHere && verdict == report.PotentiallyProblematic
}

func hashOf(file *report.Artifact) string {
	if file == nil {
		return ""
	}
	return file.SHA256
}
