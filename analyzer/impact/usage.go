// Package impact finds the lines of a repository that an upgrade breaks.
//
// A line is blamed only when the old release accepted what it does, the new
// release does not, and a finding explains the difference.
package impact

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Upgrade is one package's two releases, and what was found between them.
type Upgrade struct {
	// Old and New may be nil when no finding has a Target.
	Old, New *sdk.API
	Findings []report.Finding
	// Governs reports whether a file runs with this upgrade. Nil means every file.
	Governs func(path string) bool
}

// Result is what one upgrade does to the repository.
type Result struct {
	// Uses is parallel to the upgrade's Findings.
	Uses [][]report.Use
	// Problems name the files that might use the provider and could not be read.
	Problems []report.Problem
	// Projects are the folders of the Pulumi projects to preview.
	Projects []string
}

// Find returns one Result for each upgrade. The base tree may be nil: it only
// tells which lines the change wrote. An error means that a tree could not be reached.
func Find(ctx context.Context, base, head tree.Tree, upgrades []Upgrade) ([]Result, error) {
	if len(upgrades) == 0 {
		return nil, nil
	}
	paths, err := head.Paths(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the repository's files: %w", err)
	}
	source := program.New(paths)
	if slices.ContainsFunc(upgrades, Upgrade.hasTargets) {
		if err := source.Load(ctx, head); err != nil {
			return nil, err
		}
	}

	searches := make([]*search, len(upgrades))
	var all []*located
	for i, upgrade := range upgrades {
		searches[i] = &search{Upgrade: upgrade, source: source}
		if err := searches[i].run(ctx); err != nil {
			return nil, err
		}
		all = append(all, searches[i].found...)
	}
	if err := compareWithBase(ctx, base, all); err != nil {
		return nil, err
	}
	results := make([]Result, len(upgrades))
	for i, s := range searches {
		results[i] = Result{s.usesByFinding(), s.problems, s.projects()}
	}
	return results, nil
}

func (u Upgrade) hasTargets() bool {
	return u.Old != nil && u.New != nil &&
		slices.ContainsFunc(u.Findings, report.Finding.HasPlaces)
}

func (u Upgrade) governs(file *program.File) bool { return u.Governs == nil || u.Governs(file.Path) }

// search is the work on one upgrade.
type search struct {
	Upgrade
	source *program.Repo
	// programs are the governed files that import the provider, at any remove.
	programs []*program.File
	found    []*located
	problems []report.Problem
}

// located is a use, with where it came from.
type located struct {
	report.Use
	file    *program.File
	cause   *blame.Cause
	shifted bool
}

func (s *search) run(ctx context.Context) error {
	if !s.hasTargets() {
		return nil
	}
	s.findPrograms()
	causes := blame.NewIndex(s.Findings)
	followed, err := interpreter.Run(ctx, s.source, s.programs, interpreter.Releases{Old: s.Old, New: s.New, Causes: causes})
	if err != nil {
		return err
	}
	s.keep(followed.Uses)
	s.searchStacks(causes)
	s.nameUnreadFiles(followed.Overran)
	return nil
}

func (s *search) findPrograms() {
	var direct []*program.File
	for _, file := range s.source.Sources {
		if slices.ContainsFunc(s.Old.Roots(), func(root string) bool { return s.source.Names(file, root) }) {
			direct = append(direct, file)
		}
	}
	users := program.WithImporters(direct)
	for _, file := range s.source.Sources {
		if users[file] && s.governs(file) {
			s.programs = append(s.programs, file)
		}
	}
}

// keep takes the worst use of each finding on each governed line.
func (s *search) keep(uses []interpreter.Use) {
	type line struct {
		file    *program.File
		number  int32
		finding int
	}
	severity := []report.Effect{report.Fails, report.Silent, report.Possible, report.Deprecated}
	worst := map[line]interpreter.Use{}
	var order []line
	for _, use := range uses {
		key := line{use.File, use.Pos.Line, use.Cause.Finding}
		kept, seen := worst[key]
		if !seen {
			order = append(order, key)
		}
		if !seen || slices.Index(severity, use.Effect) < slices.Index(severity, kept.Effect) {
			worst[key] = use
		}
	}
	for _, key := range order {
		if use := worst[key]; s.governs(use.File) {
			s.found = append(s.found, &located{file: use.File, cause: use.Cause, shifted: use.Shifted && use.Effect.Breaks(), Use: report.Use{
				Path: use.File.Path, Line: int(use.Pos.Line), Column: use.File.Syntax().Column(use.Pos),
				Effect: use.Effect, What: use.What, Outcome: use.Outcome,
			}})
		}
	}
}

// nameUnreadFiles lists the files that could be hiding a use: those that the
// programs are or import, and those whose content is unknown.
func (s *search) nameUnreadFiles(overran map[*program.File]string) {
	reached := program.WithImports(s.programs)
	for _, file := range s.source.Sources {
		if reason := overran[file]; reason != "" {
			s.problems = append(s.problems, report.Problem{Path: file.Path, Message: reason + " to be followed in full"})
		}
		if file.Err == nil || !s.governs(file) {
			continue
		}
		var fault *syntax.SyntaxError
		isSyntax := errors.As(file.Err, &fault)
		switch {
		case isSyntax && reached[file]:
			s.problems = append(s.problems, report.Problem{
				Path: file.Path, Line: fault.Line, Message: "might use the provider, and does not parse: " + fault.Message,
			})
		case !isSyntax && (reached[file] || !errors.Is(file.Err, fs.ErrNotExist)):
			s.cannotRead(file, file.Err)
		}
	}
}

func (s *search) cannotRead(file *program.File, err error) {
	s.problems = append(s.problems, report.Problem{
		Path: file.Path, Message: "might use the provider, and could not be read: " + err.Error(),
	})
}

func (s *search) usesByFinding() [][]report.Use {
	uses := make([][]report.Use, len(s.Findings))
	for _, use := range s.found {
		uses[use.cause.Finding] = append(uses[use.cause.Finding], use.Use)
	}
	return uses
}

// projects returns the projects that reach a use; failing that, those that use
// the provider; failing that, all that hold a governed Python file.
func (s *search) projects() []string {
	var withUses []*program.File
	for _, use := range s.found {
		withUses = append(withUses, use.file)
	}
	var reaching []*program.File
	for file := range program.WithImporters(withUses) {
		reaching = append(reaching, file)
	}
	for _, files := range [][]*program.File{reaching, s.programs, s.source.Sources} {
		var dirs []string
		for _, file := range files {
			if project := s.source.ProjectOf(file); project != nil && !project.OtherRuntime && s.governs(file) {
				dirs = append(dirs, project.Dir)
			}
		}
		if len(dirs) > 0 {
			slices.Sort(dirs)
			return slices.Compact(dirs)
		}
	}
	return nil
}
