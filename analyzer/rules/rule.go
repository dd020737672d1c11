// Package rules turns the differences between two releases into findings.
// Each file holds one family of rules.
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

// All lists every rule, worst level first.
func All() []Rule {
	all := slices.Concat(contentRules, apiRules, listingRules)
	slices.SortStableFunc(all, func(a, b Rule) int {
		return slices.Index(report.Levels, a.Level) - slices.Index(report.Levels, b.Level)
	})
	return all
}

// Lookup finds a rule by its ID.
func Lookup(id report.RuleID) (Rule, bool) {
	for _, rule := range All() {
		if rule.ID == id {
			return rule, true
		}
	}
	return Rule{}, false
}

func (r Rule) finding(symbol, message string) report.Finding {
	return report.Finding{Rule: r.ID, Level: r.Level, Symbol: symbol, Message: message}
}

// Run applies every rule to the facts, and returns the findings in the report's order.
func Run(facts Facts) []report.Finding {
	var findings []report.Finding
	for _, rule := range listingRules {
		pass := Pass{Facts: &facts, rule: rule}
		rule.Check(&pass)
		findings = append(findings, pass.findings...)
	}
	report.SortFindings(findings)
	return findings
}

// Pass is one rule's look at the facts.
type Pass struct {
	*Facts
	rule     Rule
	findings []report.Finding
}

func (p *Pass) report(symbol, message string) {
	p.findings = append(p.findings, p.rule.finding(symbol, message))
}
