package impact

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/coverage"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/judge"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

const orIgnore = "list it under paths.ignore in the settings"

// accountForCode records the facts about each file that was not read, parsed or
// followed in full. Package coverage decides which of them matter.
func (s *search) accountForCode(judged judge.Result) {
	// A file that neither imports the package nor is imported by one that does has no part in any use.
	isUser, isInvolved := asSet(s.users), program.WithImports(s.users)
	edited, isBreakable := s.tiedToEdits(), s.breakability(isInvolved)
	add := func(file *program.File, gap coverage.Gap) {
		gap.Path, gap.Edited, gap.Breakable = file.Path, edited[file] || s.changed[file.Path], isBreakable(file)
		gap.InUse = gap.InUse && !s.ignores(file.Path)
		s.gaps = append(s.gaps, gap)
	}
	runs := s.running(isInvolved)

	for _, file := range s.graph.Sources {
		switch {
		case file.Err != nil:
			add(file, unreadGap(file, runs[file]))
		case isInvolved[file] && file.SyntaxError() != nil:
			fault := file.SyntaxError()
			add(file, coverage.Gap{
				Line: fault.Line, Cause: "might use the provider, and does not parse: " + fault.Message, WayOut: "mend it, or " + orIgnore,
				// "import yaml" hardly means a broken scripts/yaml.py, although that is the guess.
				InUse: runs[file] && (isUser[file] || file.IsSurelyImported),
			})
		}
		if reason := judged.Overran[file]; reason != "" {
			add(file, coverage.Gap{Cause: reason + " to be followed in full", WayOut: "simplify it, or " + orIgnore, InUse: true})
		}
		if notice := judged.Notices[file]; notice != "" && !s.ignores(file.Path) {
			// Every line of the file was judged. Only some of the values that reach them were not.
			s.gaps = append(s.gaps, coverage.Gap{Path: file.Path, Cause: notice, InUse: true})
		}
	}
	for _, file := range s.graph.StraySubmodules() {
		// As a problem, this would fail every repository that has a theme and imports yaml.
		if isBreakable(file) && !s.ignores(file.Path) {
			s.gaps = append(s.gaps, coverage.Gap{
				Path: file.Path, InUse: true, Cause: "is a submodule that could not be read, and that PYTHONPATH might lead the program to",
				WayOut: "check it out, install the App on its repository, or " + orIgnore,
			})
		}
	}
	for _, file := range s.graph.Missed() {
		add(file, coverage.Gap{Cause: "is imported in a way that is not followed", WayOut: "import it by an import statement", InUse: true})
	}
}

// addGap records a gap that is known to hide what may be a hit.
func (s *search) addGap(file *program.File, line int, cause, wayOut string) {
	s.gaps = append(s.gaps, coverage.Gap{Path: file.Path, Line: line, Cause: cause, WayOut: wayOut, InUse: true, Breakable: true})
}

func unreadGap(file *program.File, runs bool) coverage.Gap {
	gap := coverage.Gap{Cause: "might use the provider, and could not be read: " + file.Err.Error(), InUse: runs}
	switch {
	case errors.Is(file.Err, tree.ErrSubmodule):
		gap.Cause = "is in a submodule that could not be read, and that the program may import"
		gap.WayOut = "check it out with git submodule update --init, or install the App on its repository"
	case errors.Is(file.Err, fs.ErrNotExist):
		gap.Cause, gap.WayOut = "is a symbolic link to nothing in the repository", "commit what it points to, or "+orIgnore
	case errors.Is(file.Err, tree.ErrLinkEscapes):
		gap.WayOut = "commit what it points to, or " + orIgnore
	case errors.Is(file.Err, tree.ErrTooLarge):
		gap.WayOut = "split it, or " + orIgnore
	}
	return gap
}

// running returns the files that a program can reach.
//
// Any entry may be run by itself, as a script or a test, unless Python could not
// run it. Such a file counts only where a program clearly starts in it.
func (s *search) running(isInvolved map[*program.File]bool) map[*program.File]bool {
	// If no other file uses the package, the one that does not parse must be the program.
	hasWorkingUser := slices.ContainsFunc(s.users, func(file *program.File) bool { return file.SyntaxError() == nil })
	var starts []*program.File
	for _, file := range s.graph.Sources {
		isBrokenLink := errors.Is(file.Err, fs.ErrNotExist) || errors.Is(file.Err, tree.ErrLinkEscapes) || errors.Is(file.Err, tree.ErrLinkLoops)
		isInvalid := isInvolved[file] && isInvalidPython(file)
		switch {
		case !file.IsEntry && file.Doubt == nil:
		case hasPlaceholder(file.Path):
		case isBrokenLink && !file.IsMain:
		case isInvalid && s.isTemplate(file):
		case isInvalid && !file.IsMain && hasWorkingUser && !startsStacks(file):
		default:
			starts = append(starts, file)
		}
	}
	return program.WithImports(starts)
}

// isInvalidPython is false for a file that is past our limits or in an encoding
// that we lack, since Python may run it all the same.
func isInvalidPython(file *program.File) bool {
	fault := file.SyntaxError()
	if fault == nil || errors.Is(fault, syntax.ErrLimit) {
		return false
	}
	return !errors.Is(fault, syntax.ErrEncoding) || syntax.Encoding(file.Data) == "unknown"
}

// startsStacks reports whether a file seems to use Pulumi's Automation API, and so is a program of its own.
func startsStacks(file *program.File) bool {
	return strings.Contains(string(file.Data), "select_stack") || strings.Contains(string(file.Data), "create_stack")
}

// placeholder matches the tags of Jinja, and the variables of "pulumi new".
var placeholder = regexp.MustCompile(`\{%|\{\{|\$\{[A-Z_]+\}`)

func hasPlaceholder(text string) bool { return placeholder.MatchString(text) }

// isTemplate reports whether a file fails to parse because it is waiting to be filled in.
func (s *search) isTemplate(file *program.File) bool {
	if project := s.graph.ProjectOf(file); project != nil && project.IsTemplate {
		return true
	}
	return hasPlaceholder(newListing(file.Data).line(file.SyntaxError().Line))
}

// tiedToEdits returns the changed files, and those that import one or that one imports.
func (s *search) tiedToEdits() map[*program.File]bool {
	edited := slices.DeleteFunc(slices.Clone(s.graph.Sources), func(file *program.File) bool {
		return !s.changed[file.Path] && !s.changed[file.Path+"/"]
	})
	tied := program.WithImports(edited)
	for file := range program.WithImporters(edited) {
		tied[file] = true
	}
	return tied
}

// breakability returns a test of whether the upgrade could make a hit of a line,
// in a file that was not followed, which the proposal left alone.
func (s *search) breakability(involved map[*program.File]bool) func(*program.File) bool {
	// A lesser finding, such as a field that an Args class now requires, hits only
	// a call of that class or function, which some file must then name.
	var callees []string
	for _, finding := range s.Findings {
		if finding.Level == report.Breaking {
			return func(*program.File) bool { return true }
		}
		if !finding.HasPlaces() {
			continue
		}
		for _, place := range finding.Change.Places {
			if cause := (blame.Cause{Place: place, Change: finding.Change, Level: finding.Level}); cause.Limit(report.Fails).Breaks() {
				callees = append(callees, bind.Root(place.Owner.Name))
			}
		}
	}
	anyIsNamed := sync.OnceValue(func() bool {
		for file := range involved {
			if slices.ContainsFunc(callees, func(name string) bool { return bytes.Contains(file.Data, []byte(name)) }) {
				return true
			}
		}
		return false
	})
	return func(file *program.File) bool { return len(callees) > 0 && (file.Data == nil || anyIsNamed()) }
}

// setAsideDoubtful deals with the uses in code that may not be imported at all.
// A hit there is neither certain nor to be passed over, so it becomes a gap.
func (s *search) setAsideDoubtful() {
	s.found = slices.DeleteFunc(s.found, func(use *foundUse) bool {
		doubtful := doubtfulFileOf(use)
		if doubtful == nil {
			return false
		}
		if !use.IsHit() {
			return true
		}
		use.Effect, use.Outcome = report.Possible, use.Outcome+", if the program imports "+doubtful.Path
		cause := fmt.Sprintf("has an import that may or may not lead to %s, which the upgrade breaks", doubtful.Path)
		s.addGap(doubtful.Doubt.Importer, doubtful.Doubt.Line, cause, "mend that file, or "+orIgnore)
		return false
	})
}

// doubtfulFileOf returns a file in doubt without which there would be no use, or nil.
func doubtfulFileOf(use *foundUse) *program.File {
	if use.file.Doubt != nil {
		return use.file
	}
	var doubtful *program.File
	for _, call := range use.calls {
		if call.Affected && call.File.Doubt == nil {
			return nil
		} else if call.Affected {
			doubtful = call.File
		}
	}
	return doubtful
}

func asSet(files []*program.File) map[*program.File]bool {
	set := make(map[*program.File]bool, len(files))
	for _, file := range files {
		set[file] = true
	}
	return set
}
