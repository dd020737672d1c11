package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/wheelwatch/wheelwatch/analyzer/cilog"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates"
	"github.com/wheelwatch/wheelwatch/templates/diagnostic"
	"github.com/wheelwatch/wheelwatch/templates/page"
)

type format string

const (
	formatText     format = "text"
	formatMarkdown format = "markdown"
	formatJSON     format = "json"
	formatHTML     format = "html"
	formatPatch    format = "patch"
	formatGitHub   format = "github"
	formatSARIF    format = "sarif"
	formatGitLab   format = "gitlab"
)

// outputFlags say how a report is written, and what it means for the exit status.
type outputFlags struct {
	Format format `default:"text" enum:"text, markdown, json, html, patch, github, sarif, gitlab" help:"One of ${enum}."`
	failFlags
	Verbose bool `short:"v" help:"Give the long form, with every finding and the files changed."`
}

// failFlags say what a report means for the exit status.
type failFlags struct {
	FailOn []string `placeholder:"VERDICT" help:"Verdicts that give exit status 1, or \"none\" (default: ${failing})."`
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
func (f failFlags) Validate() error {
	_, err := f.failing(nil)
	return err
}

// failing returns the verdicts of --fail-on or, without it, those given.
func (f failFlags) failing(otherwise []report.Verdict) ([]report.Verdict, error) {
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

// fails reports whether a report earns a verdict of --fail-on or, without it, one of those given.
func (f failFlags) fails(r *report.Report, otherwise []report.Verdict) bool {
	failing, _ := f.failing(otherwise) // Validate has refused a wrong word
	return r.EarnsAny(failing)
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
	if f.fails(out.report, out.failing) {
		return errFailingVerdict
	}
	return nil
}

// render lets no text from a release or a repository pass for a command to a CI runner.
func (o output) render(w io.Writer, flags outputFlags) error {
	switch flags.Format {
	case formatJSON:
		return writeJSON(w, o.report)
	case formatMarkdown:
		markdown := templates.Markdown
		if flags.Verbose {
			markdown = templates.LongMarkdown
		}
		return writeText(w, markdown(o.report))
	case formatHTML:
		return cilog.HTML.Write(w, func(w io.Writer) error {
			return page.WriteReport(w, o.report, func(upgrade *report.Upgrade) (page.Releases, error) { return o.open(upgrade) })
		})
	case formatGitHub:
		_, err := io.WriteString(w, diagnostic.GitHub(o.diagnostics()))
		return err
	case formatSARIF:
		return writeJSON(w, diagnostic.SARIF(o.diagnostics(), currentVersion()))
	case formatGitLab:
		return writeJSON(w, diagnostic.GitLab(o.diagnostics()))
	case formatPatch:
		return o.writePatches(w)
	default:
		screen := terminal(o.codeDir)
		screen.Verbose = flags.Verbose
		return o.writeScreen(w, screen)
	}
}

func (o output) writeScreen(w io.Writer, screen templates.Terminal) error {
	return cilog.Text.Write(w, func(w io.Writer) error { return templates.Text(w, o.report, screen) })
}

// diagnostics have paths from the repository's root, as CI systems want them. That
// is taken to be the current folder if the code is in it, and else the code's own.
func (o output) diagnostics() []diagnostic.Diagnostic {
	folder := fromHere(o.codeDir)
	if !filepath.IsLocal(folder) {
		folder = ""
	}
	return diagnostic.List(o.report, filepath.ToSlash(folder))
}

// writeText prints text or Markdown that may quote a release or a repository.
func writeText(w io.Writer, text string) error {
	_, err := io.WriteString(w, cilog.Text.Escape(text))
	return err
}

func writeJSON[T any](w io.Writer, value T) error {
	return cilog.JSON.Write(w, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	})
}

func (o output) writePatches(w io.Writer) error {
	if o.report.Earns(report.NotChecked) {
		// A patch has no place for the cause, and an empty one would read as no change.
		if err := o.writeScreen(os.Stderr, templates.Terminal{CodeDir: o.codeDir}); err != nil {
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
