package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/templates"
)

type rulesCommand struct {
	Rule   string `arg:"" optional:"" help:"Explain only this rule."`
	Format format `default:"text" enum:"text, markdown, json" help:"One of ${enum}."`
}

// Run prints the rules.
func (c *rulesCommand) Run() error {
	list := rules.All()
	if c.Rule != "" {
		rule, found := rules.Lookup(report.RuleID(strings.ToLower(c.Rule)))
		if !found {
			return fmt.Errorf("there is no rule %q; `wheelwatch rules` lists them", c.Rule)
		}
		list = []rules.Rule{rule}
	}
	switch c.Format {
	case formatJSON:
		return writeJSON(os.Stdout, list)
	case formatMarkdown:
		_, err := fmt.Print(templates.RulesMarkdown(list))
		return err
	default:
		return templates.RulesText(os.Stdout, list, terminal(""))
	}
}
