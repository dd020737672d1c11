package rules

import (
	"fmt"
	"time"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules judge what the index and the version numbers say.

var quarantined = Rule{
	ID: "quarantined", Level: report.Critical,
	Explanation: "The index's administrators have quarantined the project, which they do when they suspect malware.",
	Advice:      "Do not install any release of it until the index lifts the quarantine.",
	Check: func(p *Pass) {
		if p.Listing.Quarantined {
			p.report(found{symbol: p.Package, message: "is quarantined by the index"})
		}
	},
}

var preRelease = Rule{
	ID: "pre-release", Level: report.Warning,
	Explanation: "The new version is an alpha, beta, candidate or development build. Providers publish these from every commit, and delete them later.",
	Advice:      "Use a final release, unless you need a fix that only this build has.",
	Check: func(p *Pass) {
		newVersion, err := pep440.Parse(p.Versions.New)
		if err != nil || !newVersion.IsPreRelease() {
			return
		}
		if oldVersion, err := pep440.Parse(p.Versions.Old); err != nil || !oldVersion.Equal(newVersion) {
			p.report(found{symbol: p.Package, message: p.Versions.New + " is a pre-release", identity: []string{newVersion.String()}})
		}
	},
}

var downgrade = Rule{
	ID: "downgrade", Level: report.Warning,
	Explanation: "The new version is lower than the old one. An older provider may be unable to read state that a newer one wrote.",
	Advice:      "Check that the move is meant; a lock refresh can cause it by accident. Run `pulumi preview` on every stack.",
	Check: func(p *Pass) {
		if p.Versions.isDowngrade() {
			p.report(found{
				symbol: p.Package, identity: []string{p.Versions.Old, p.Versions.New},
				message: fmt.Sprintf("is downgraded from %s to %s", p.Versions.Old, p.Versions.New),
			})
		}
	},
}

var yanked = Rule{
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
		p.report(found{symbol: p.Package, message: message, identity: []string{p.Listing.YankedReason}})
	},
}

var provenanceLost = Rule{
	ID: "provenance-lost", Level: report.Warning,
	Explanation: "The old release came with an attestation of where it was built, and the new one does not. A release made with a stolen token looks like this.",
	Advice:      "Check that the version has a tag and release notes in the provider's repository.",
	Check: func(p *Pass) {
		// An earlier release may be from before its publisher made attestations.
		if p.Listing.OldHasProvenance && !p.Listing.NewHasProvenance && !p.Versions.isDowngrade() {
			p.report(found{symbol: p.Package, message: "has no provenance attestation, though the old release has one"})
		}
	},
}

var projectRetired = Rule{
	ID: "project-retired", Level: report.Note,
	Explanation: "The publisher has marked the project as archived or deprecated on the index. It still installs, but may get no more fixes.",
	Advice:      "Plan a move to its successor.",
	Check: func(p *Pass) {
		if p.Listing.Status == "" {
			return
		}
		message := "is marked as " + p.Listing.Status + " on the index"
		if p.Listing.StatusReason != "" {
			message += ": " + oneLine(p.Listing.StatusReason)
		}
		p.report(found{symbol: p.Package, message: message, identity: []string{p.Listing.Status, p.Listing.StatusReason}})
	},
}

var freshRelease = Rule{
	ID: "fresh-release", Level: report.Note,
	Explanation: "The release is under three days old, so few have tried it. Broken and malicious releases are usually withdrawn in that time.",
	Advice:      "Wait a few days, unless you need it now.",
	Check: func(p *Pass) {
		const freshFor = 72 * time.Hour
		if uploaded := p.Listing.Uploaded; !uploaded.IsZero() && p.Listing.Now.Sub(uploaded) < freshFor {
			// The date, not the age, so that the comment reads the same on every run.
			date := uploaded.UTC().Format(time.DateOnly)
			p.report(found{symbol: p.Package, message: "was published under three days ago, on " + date, identity: []string{date}})
		}
	},
}

func (v Versions) isDowngrade() bool {
	oldVersion, oldErr := pep440.Parse(v.Old)
	newVersion, newErr := pep440.Parse(v.New)
	return oldErr == nil && newErr == nil && newVersion.LessThan(oldVersion)
}
