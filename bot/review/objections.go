package review

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// fingerprint stands for some facts without holding them.
type fingerprint string

func fingerprintOf(facts ...string) fingerprint {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", facts))
	return fingerprint(base64.RawURLEncoding.EncodeToString(sum[:16]))
}

// objections are the reasons for which a check fails, sorted.
type objections []fingerprint

// objectionsIn lists what earns a report one of the failing verdicts.
func objectionsIn(found *report.Report, failing []report.Verdict, head string) objections {
	var list objections
	seen := map[fingerprint]int{}
	// Equal facts are numbered, so that one more of the same is a new objection.
	add := func(facts ...string) {
		base := fingerprintOf(facts...)
		seen[base]++
		list = append(list, fingerprintOf(string(base), fmt.Sprint(seen[base])))
	}
	for _, verdict := range failing {
		for i := range found.Upgrades {
			if upgrade := &found.Upgrades[i]; upgrade.Earns(verdict) {
				objectTo(upgrade, verdict, head, add)
			}
		}
		if verdict == report.NotChecked {
			// These could hide any upgrade, so they are accepted for one head only.
			for _, problem := range found.Problems {
				add(head, problem.Path, problem.Message)
			}
		}
	}
	slices.Sort(list)
	return list
}

func objectTo(upgrade *report.Upgrade, verdict report.Verdict, head string, add func(facts ...string)) {
	releases := string(fingerprintOf(string(verdict), upgrade.Package, upgrade.Old, upgrade.New,
		hashOf(upgrade.OldFile), hashOf(upgrade.NewFile)))
	add(releases)
	if verdict == report.NotChecked {
		for _, problem := range upgrade.Problems {
			if problem.Path != "" { // a later push could hide a hit in the unreadable file
				add(releases, head, problem.Path, problem.Message)
			} else {
				add(releases, problem.Message)
			}
		}
	}
	for _, finding := range upgrade.Findings {
		if verdict == report.NeedsInspection && finding.Level == report.Critical ||
			verdict == report.PotentiallyProblematic && (finding.Level == report.Breaking || finding.Level == report.Warning) {
			add(releases, string(finding.Rule), finding.Symbol, finding.Message)
		}
		for _, use := range finding.Uses {
			// The line is left out, so that a rebase that moves a hit keeps it accepted.
			if verdict == report.BreaksYourCode && use.IsHit() ||
				verdict == report.PotentiallyProblematic && use.Effect.Breaks() && use.Suppression == report.SuppressedInChange {
				add(releases, string(finding.Rule), finding.Symbol, use.Path, use.What, string(use.Effect))
			}
		}
	}
}

func hashOf(file *report.Artifact) string {
	if file == nil {
		return ""
	}
	return file.SHA256
}
