package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates"
	"github.com/wheelwatch/wheelwatch/templates/page"
)

type format string

const (
	formatText     format = "text"
	formatMarkdown format = "markdown"
	formatJSON     format = "json"
	formatHTML     format = "html"
	formatPatch    format = "patch"
)

// outputFlags say how a report is written, and what it means for the exit status.
type outputFlags struct {
	Format  format   `default:"text" enum:"text, markdown, json, html, patch" help:"One of ${enum}."`
	FailOn  []string `placeholder:"VERDICT" help:"Verdicts that give exit status 1, or \"none\" (default: ${failing})."`
	Verbose bool     `short:"v" help:"Give the long form, with every finding and the files changed."`
}

func outputDefaults() kong.Vars {
	return kong.Vars{"failing": joinVerdicts(report.FailingVerdicts)}
}

func joinVerdicts(verdicts []report.Verdict) string {
	words := make([]string, len(verdicts))
	for i, verdict := range verdicts {
		words[i] = string(verdict)
	}
	return strings.Join(words, ", ")
}

// Validate is called by kong.
func (f outputFlags) Validate() error {
	_, err := f.failing(nil)
	return err
}

// failing returns the verdicts of --fail-on or, without it, those given.
func (f outputFlags) failing(otherwise []report.Verdict) ([]report.Verdict, error) {
	if f.FailOn == nil {
		return otherwise, nil
	}
	var verdicts []report.Verdict
	for _, word := range f.FailOn {
		verdict := report.Verdict(strings.ToLower(strings.TrimSpace(word)))
		if slices.Contains(report.Verdicts, verdict) {
			verdicts = append(verdicts, verdict)
		} else if verdict != "none" {
			return nil, fmt.Errorf("--fail-on: %q is not one of %s, or none", word, joinVerdicts(report.Verdicts))
		}
	}
	return verdicts, nil
}

// output is a report, and what it takes to show it in any format.
type output struct {
	report *report.Report
	// codeDir is where the report's paths start from.
	codeDir string
	// failing applies without --fail-on.
	failing []report.Verdict
	open    func(*report.Upgrade) (releases, error)
}

// releases are the two sides of an upgrade, open for the formats that show their content.
type releases interface {
	page.Releases
	WritePatch(io.Writer) error
}

// write prints the report, and returns errFailingVerdict if it fails.
func (f outputFlags) write(out output) error {
	stdout := bufio.NewWriterSize(os.Stdout, 64<<10)
	if err := errors.Join(out.render(stdout, f), stdout.Flush()); err != nil {
		return err
	}
	failing, err := f.failing(out.failing)
	if err == nil && out.report.EarnsAny(failing) {
		return errFailingVerdict
	}
	return err
}

func (o output) render(w io.Writer, flags outputFlags) error {
	switch flags.Format {
	case formatJSON:
		return writeJSON(w, o.report)
	case formatMarkdown:
		markdown := templates.Markdown
		if flags.Verbose {
			markdown = templates.LongMarkdown
		}
		_, err := io.WriteString(w, markdown(o.report))
		return err
	case formatHTML:
		return page.WriteReport(w, o.report, func(upgrade *report.Upgrade) (page.Releases, error) { return o.open(upgrade) })
	case formatPatch:
		return o.writePatches(w)
	default:
		screen := terminal(o.codeDir)
		screen.Verbose = flags.Verbose
		return templates.Text(w, o.report, screen)
	}
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (o output) writePatches(w io.Writer) error {
	if o.report.Earns(report.NotChecked) {
		// A patch has no place for the cause, and an empty one would read as no change.
		if err := templates.Text(os.Stderr, o.report, templates.Terminal{CodeDir: o.codeDir}); err != nil {
			return err
		}
	}
	// Opening the releases again can then use the memory that comparing them took.
	runtime.GC()
	for i := range o.report.Upgrades {
		upgrade := &o.report.Upgrades[i]
		if upgrade.NewFile == nil {
			continue
		}
		opened, err := o.open(upgrade)
		if err != nil {
			return err
		}
		if err := errors.Join(opened.WritePatch(w), opened.Close()); err != nil {
			return err
		}
	}
	return nil
}
