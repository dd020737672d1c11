// Package rules is the catalogue of what wheelwatch can say of an upgrade. It
// turns typed facts into findings: it decides how much each fact matters, and
// puts it into words. It reads no file, no clock and no network.
//
// A rule is a value with its check, and [Run] applies them all. When aws 7 drops
// the input vpc of ec2.Eip, the comparison of the APIs gives the fact
//
//	report.Change{Kind: Gone, Subject: ResourceProperty, Symbol: "ec2.Eip.vpc", Sides: Input}
//
// Every rule sees it. The Check of property-removed asks for such changes, and
// reports
//
//	breaking  property-removed  ec2.Eip.vpc  "is no longer an input"
//
// The finding's ID is made from the fact and never from the words, so a message
// can be reworded without revoking anyone's /accept.
//
// To add a rule:
//
//  1. If no fact shows it yet, add one to [Facts] and have its stage fill it in:
//     apidiff for the API, audit for what else a release ships, upgrade for the
//     index and the dependency files.
//  2. Write the Rule in the file of its family, and add it to the catalogue below.
//  3. Add a fixture to ../release/testdata/rules. A test fails until one fires the rule.
//  4. Run `wheelwatch rules --format markdown > docs/rules.md`.
package rules

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Rule is one kind of finding. The analyzer, `wheelwatch rules` and
// docs/rules.md all come from these values.
type Rule struct {
	ID    report.RuleID `json:"id"`
	Level report.Level  `json:"level"`
	// Explanation says what was seen and why it matters.
	Explanation string `json:"explanation"`
	// Advice says what to do about it.
	Advice string `json:"advice"`
	// Check reports each finding of the rule that the facts show.
	Check func(*Pass) `json:"-"`
}

var catalogue = []Rule{
	// What a release ships, besides its API.
	startupHook, scriptInstalled, executableFile, topLevelPackage,
	processCall, networkCall, dynamicCode, computedImport, decodeAndRun, sourceEncoding,
	foreignDependency, buildChanged, dependencyAdded, dependencyMajor, minimumRaised,
	pluginChanged, recordMismatch, ambiguousArchive,

	// Its API.
	syntaxError, importUnresolved, getFails, coreIncompatible,
	moduleRemoved, resourceRemoved, functionRemoved, methodRemoved, classRemoved, variableRemoved,
	enumMemberRemoved, configKeyRemoved, propertyRemoved, parameterRemoved, attributeRemoved, keyRespelled,
	inputNowRequired, typeChanged, parameterRestricted, tokenChanged,
	defaultChanged, constantChanged, enumValueChanged, secretDropped, aliasDropped, replaceOnChangesAdded,
	deprecated, outputNowOptional, parametersShifted, echoFieldNowRequired,

	// Its docstrings.
	statedDefaultChanged, validValueRemoved, apiVersionChanged, statedDeprecation,

	// The index, the dependency files and the version numbers.
	quarantined, indexHashMismatch, lockHashMismatch, lockHashChanged, lockHashLost, lockAddressUnlisted, sourceMoved, pinsConflict, providerRemoved,
	preRelease, downgrade, yanked, provenanceLost, projectRetired, freshRelease,

	// The repository's code.
	useRejected,
}

// Run applies every rule to the facts, and returns the findings in the report's order.
func Run(facts Facts) []report.Finding {
	var findings []report.Finding
	for _, rule := range catalogue {
		pass := Pass{Facts: &facts, rule: rule, findings: findings}
		rule.Check(&pass)
		pass.sumUpOmitted()
		findings = pass.findings
	}
	report.SortFindings(findings)
	return findings
}

// All lists every rule, worst level first.
func All() []Rule {
	return slices.SortedStableFunc(slices.Values(catalogue), func(a, b Rule) int {
		return slices.Index(report.Levels, a.Level) - slices.Index(report.Levels, b.Level)
	})
}

// Lookup finds a rule by its ID.
func Lookup(id report.RuleID) (Rule, bool) {
	for _, rule := range catalogue {
		if rule.ID == id {
			return rule, true
		}
	}
	return Rule{}, false
}
