package templates

import (
	"io"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// RulesText writes rules, each with its explanation and advice, for a terminal.
func RulesText(w io.Writer, list []rules.Rule, t Terminal) error {
	entries := make([]string, len(list))
	for i, rule := range list {
		entries[i] = t.paint(bold, string(rule.ID)) + " " + t.paint(levelColors[rule.Level], "("+string(rule.Level)+")") + "\n" +
			wrap(rule.Explanation) + wrap("What to do: "+rule.Advice)
	}
	_, err := io.WriteString(w, strings.Join(entries, "\n"))
	return err
}

// wrap indents a paragraph and breaks it to fit 80 columns.
func wrap(paragraph string) string {
	const indent, width = "   ", 80
	var b strings.Builder
	line := indent
	for word := range strings.FieldsSeq(paragraph) {
		if line != indent && len(line)+1+len(word) > width {
			b.WriteString(line + "\n")
			line = indent
		}
		line += " " + word
	}
	return b.String() + line + "\n"
}

// RulesMarkdown returns the rules page of the manual.
func RulesMarkdown(list []rules.Rule) string {
	type chapter struct {
		Level report.Level
		Rules []rules.Rule
	}
	var chapters []chapter
	for _, level := range report.Levels {
		c := chapter{Level: level}
		for _, rule := range list {
			if rule.Level == level {
				c.Rules = append(c.Rules, rule)
			}
		}
		if len(c.Rules) > 0 {
			chapters = append(chapters, c)
		}
	}
	return fill("rules.md.tmpl", chapters)
}
