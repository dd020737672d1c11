package rules

import (
	"fmt"
	"time"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

// These rules judge what the index and the version numbers say. That can change
// while the files stay the same, so their findings are never cached.
var listingRules = []Rule{
	quarantined, indexHashMismatch, lockHashMismatch, lockHashChanged, sourceMoved,
	preRelease, downgrade, yanked, provenanceLost, freshRelease,
}

var (
	quarantined = Rule{
		ID: "quarantined", Level: report.Critical,
		Explanation: "The index's administrators have quarantined the project, which they do when they suspect malware.",
		Advice:      "Do not install any release of it until the index lifts the quarantine.",
		Check: func(p *Pass) {
			if p.Listing.Quarantined {
				p.report(p.Package, "is quarantined by the index")
			}
		},
	}
	preRelease = Rule{
		ID: "pre-release", Level: report.Warning,
		Explanation: "The new version is an alpha, beta, candidate or development build. Providers publish these from every commit, and delete them later.",
		Advice:      "Use a final release, unless you need a fix that only this build has.",
		Check: func(p *Pass) {
			newVersion, err := pep440.Parse(p.Versions.New)
			if err != nil || !newVersion.IsPreRelease() {
				return
			}
			if oldVersion, err := pep440.Parse(p.Versions.Old); err != nil || !oldVersion.Equal(newVersion) {
				p.report(p.Package, p.Versions.New+" is a pre-release")
			}
		},
	}
	downgrade = Rule{
		ID: "downgrade", Level: report.Warning,
		Explanation: "The new version is lower than the old one. An older provider may be unable to read state that a newer one wrote.",
		Advice:      "Check that the move is meant; a lock refresh can cause it by accident. Run `pulumi preview` on every stack.",
		Check: func(p *Pass) {
			oldVersion, oldErr := pep440.Parse(p.Versions.Old)
			newVersion, newErr := pep440.Parse(p.Versions.New)
			if oldErr == nil && newErr == nil && newVersion.LessThan(oldVersion) {
				p.report(p.Package, fmt.Sprintf("is downgraded from %s to %s", p.Versions.Old, p.Versions.New))
			}
		},
	}
	yanked = Rule{
		ID: "yanked", Level: report.Warning,
		Explanation: "The publisher has withdrawn the release. Installers take it only when it is pinned.",
		Advice:      "Choose another version.",
		Check: func(p *Pass) {
			if !p.Listing.Yanked {
				return
			}
			message := "was yanked by its publisher"
			if p.Listing.YankedReason != "" {
				message += ": " + p.Listing.YankedReason
			}
			p.report(p.Package, message)
		},
	}
	provenanceLost = Rule{
		ID: "provenance-lost", Level: report.Warning,
		Explanation: "The old release came with an attestation of where it was built, and the new one does not. A release made with a stolen token looks like this.",
		Advice:      "Check that the version has a tag and release notes in the provider's repository.",
		Check: func(p *Pass) {
			if p.Listing.OldHasProvenance && !p.Listing.NewHasProvenance {
				p.report(p.Package, "has no provenance attestation, though the old release has one")
			}
		},
	}
	freshRelease = Rule{
		ID: "fresh-release", Level: report.Note,
		Explanation: "The release is under three days old, so few have tried it. Broken and malicious releases are usually withdrawn in that time.",
		Advice:      "Wait a few days, unless you need it now.",
		Check: func(p *Pass) {
			if uploaded := p.Listing.Uploaded; !uploaded.IsZero() && p.Listing.Now.Sub(uploaded) < freshFor {
				// The date, not the age, so that the comment reads the same on every run.
				p.report(p.Package, "was published under three days ago, on "+uploaded.UTC().Format(time.DateOnly))
			}
		},
	}
)

const freshFor = 72 * time.Hour

// CheckVersions judges a move between two versions. old is empty for a newly
// added package.
func CheckVersions(name, old, next string) []report.Finding {
	after, err := pep440.Parse(next)
	if err != nil {
		return nil
	}
	var findings []report.Finding
	if before, err := pep440.Parse(old); err == nil {
		if before.Equal(after) {
			return nil
		}
		if after.LessThan(before) {
			findings = append(findings, downgrade.finding(name, fmt.Sprintf("is downgraded from %s to %s", old, next)))
		}
	}
	if after.IsPreRelease() {
		findings = append(findings, preRelease.finding(name, fmt.Sprintf("%s is a pre-release", next)))
	}
	return findings
}

// CheckListing judges what the index says of the new release's file. old is
// the zero File when there is no old release.
func CheckListing(name string, old, next index.File) []report.Finding {
	var findings []report.Finding
	if next.Yanked {
		message := "was yanked by its publisher"
		if next.YankedReason != "" {
			message += ": " + next.YankedReason
		}
		findings = append(findings, yanked.finding(name, message))
	}
	if old.HasProvenance && !next.HasProvenance {
		findings = append(findings, provenanceLost.finding(name, "has no provenance attestation, though the old release has one"))
	}
	if time.Since(next.Uploaded) < freshFor {
		// The date, not the age, so that the comment reads the same on every run.
		findings = append(findings, freshRelease.finding(name, "was published under three days ago, on "+next.Uploaded.UTC().Format(time.DateOnly)))
	}
	return findings
}

// Quarantined is the finding for a project that its index has quarantined.
func Quarantined(name string) report.Finding {
	return quarantined.finding(name, "is quarantined by the index")
}
