package cosmetic

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// classifyPython first compares the trees, taking names to mean what they seem
// to, and only if they match pays for checking that the names do.
func classifyPython(path string, oldTree, newTree *syntax.Module) Classification {
	code := Classification{category: report.Code}
	if oldTree == nil || newTree == nil || oldTree.Encoding != "" || newTree.Encoding != "" ||
		interpreterLine(oldTree) != interpreterLine(newTree) {
		return code
	}
	m := matcher{old: newProgram(oldTree), new: newProgram(newTree)}
	if !m.body(m.old.body, m.new.body) || !m.old.accountForImports(m.new) || !m.new.accountForImports(m.old) ||
		!m.old.assumptionsHold() || !m.new.assumptionsHold() {
		return code
	}
	classification := Classification{report.Cosmetic, m.old.starCheck(path), m.new.starCheck(path)}
	respelled := m.typesRespelled || !slices.Equal(m.old.scaffolding, m.new.scaffolding)
	if !respelled && (m.docsDiffer || !slices.EqualFunc(oldTree.Comments, newTree.Comments, sameComment)) {
		classification.category = report.Docs
	}
	return classification
}

// interpreterLine returns the #! comment, which the system runs.
func interpreterLine(tree *syntax.Module) string {
	if !strings.HasPrefix(tree.Source, "#!") {
		return ""
	}
	return tree.Comments[0].Text
}

func sameComment(a, b syntax.Comment) bool { return a.Text == b.Text }
