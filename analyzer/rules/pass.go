package rules

import (
	"fmt"
	"iter"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Pass is one rule's turn at the facts. Its Check reports through it.
type Pass struct {
	*Facts
	rule     Rule
	findings []report.Finding
	// listed counts the findings that report has kept, and omitted holds the IDs of the rest.
	listed  int
	omitted []string
}

// changes yields the changes of a kind that the code shows: of the given subjects, or else of any.
func (p *Pass) changes(kind report.ChangeKind, subjects ...report.Subject) iter.Seq[*report.Change] {
	return p.changesWhere(func(change *report.Change) bool {
		return change.Kind == kind && !change.Stated && (len(subjects) == 0 || slices.Contains(subjects, change.Subject))
	})
}

// statedChanges yields the changes of a kind that only the docstrings show.
func (p *Pass) statedChanges(kind report.ChangeKind) iter.Seq[*report.Change] {
	return p.changesWhere(func(change *report.Change) bool { return change.Kind == kind && change.Stated })
}

func (p *Pass) changesWhere(isWanted func(*report.Change) bool) iter.Seq[*report.Change] {
	return func(yield func(*report.Change) bool) {
		for _, change := range p.Changes {
			if isWanted(change) && !yield(change) {
				return
			}
		}
	}
}

// reportChange words a change. There is no limit to such findings, since a
// line of the repository may be hit by any of them.
func (p *Pass) reportChange(change *report.Change, message, fix string) {
	finding := report.NewChangeFinding(p.rule.ID, p.rule.Level, change)
	finding.Message, finding.Action, finding.Fix = message, actionFor(change), fix
	p.findings = append(p.findings, finding)
}

// found is what a rule has to say of a fact that is not a change.
type found struct {
	symbol string
	// message completes a sentence that starts with the symbol.
	message string
	// action is set where the finding can have uses.
	action string
	origin report.Origin
	// identity is whatever a reviewer would have to judge afresh if it differed,
	// such as an address or a file's hash. The ID is made from it and the symbol,
	// so it holds none of our wording and no line number.
	identity []string
	// uses are for a fact that comes with its lines in the repository.
	uses []report.Use
}

// inFile is a finding whose symbol is one of the new release's files. line may be 0.
func inFile(path string, line int, message string, identity ...string) found {
	return found{symbol: path, message: message, origin: report.Origin{Path: path, NewLine: line}, identity: identity}
}

// maxListed keeps a release with thousands of odd files readable.
const maxListed = 50

// report keeps a finding, or only counts it once there are maxListed.
func (p *Pass) report(f found) {
	if p.listed == maxListed {
		p.omitted = append(p.omitted, string(report.NewFinding(p.rule.ID, p.rule.Level, f.symbol, f.identity...).ID))
		return
	}
	p.keep(f)
	p.listed++
}

func (p *Pass) keep(f found) {
	finding := report.NewFinding(p.rule.ID, p.rule.Level, f.symbol, f.identity...)
	finding.Message, finding.Action, finding.Origin, finding.Uses = f.message, f.action, f.origin, f.uses
	p.findings = append(p.findings, finding)
}

// sumUpOmitted adds one finding for all that were past maxListed. Its ID comes
// from theirs, so that accepting it accepts no others.
func (p *Pass) sumUpOmitted() {
	if len(p.omitted) > 0 {
		finding := report.NewFinding(p.rule.ID, p.rule.Level, p.Package, p.omitted...)
		finding.Message = fmt.Sprintf("has %d more findings of this kind", len(p.omitted))
		p.findings = append(p.findings, finding)
	}
}
