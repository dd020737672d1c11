// Package impact finds the lines of a repository that an upgrade breaks.
//
// A line is blamed only when the old release accepted what it does, the new
// release does not, and a finding explains the difference.
package impact

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/judge"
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
	// Ignores reports whether the settings leave a file out. Nil means none.
	Ignores func(path string) bool
	// Installs are the repository's folders that the environment installs.
	Installs []string
}

// Code is the repository that an upgrade is judged on.
type Code struct {
	Head *program.Program
	// Base tells which lines the proposal wrote. It is nil where there is no proposal.
	Base tree.Tree
	// Changed lists every path that differs from Base, with both names of a renamed file.
	Changed []string
}

// Result is what one upgrade does to the repository.
type Result struct {
	// Uses is parallel to the upgrade's Findings.
	Uses [][]report.Use
	// Problems name the files that might use the provider and could not be read.
	Problems []report.Problem
	// Notices name the files in which a limit dropped a value that a finding may concern.
	Notices []report.Problem
	// Projects are the folders of the Pulumi projects to preview.
	Projects []string
}

// Judge finds what one upgrade does to the code. It changes neither, so several
// calls may share them. An error means that the base could not be reached, or that ctx ended.
func Judge(ctx context.Context, code Code, upgrade Upgrade) (Result, error) {
	s := &search{Upgrade: upgrade, source: code.Head.Graph()}
	if err := s.run(ctx); err != nil {
		return Result{}, err
	}
	if err := compareWithBase(ctx, code.Base, s.found); err != nil {
		return Result{}, err
	}
	return Result{Uses: s.usesByFinding(), Problems: s.problems, Notices: s.notices, Projects: s.projects()}, nil
}

func (u Upgrade) hasTargets() bool {
	return u.Old != nil && u.New != nil &&
		slices.ContainsFunc(u.Findings, report.Finding.HasPlaces)
}

func (u Upgrade) governs(file *program.File) bool {
	isIgnored := u.Ignores != nil && u.Ignores(file.Path)
	return !isIgnored && (u.Governs == nil || u.Governs(file.Path))
}

// search is the work on one upgrade.
type search struct {
	Upgrade
	source *program.Graph
	// programs are the governed files that import the provider, at any remove.
	programs []*program.File
	found    []*foundUse
	problems []report.Problem
	notices  []report.Problem
}

func (s *search) run(ctx context.Context) error {
	if !s.hasTargets() {
		return nil
	}
	s.findPrograms()
	causes := blame.NewIndex(s.Findings)
	followed, err := judge.Run(ctx, s.source, s.programs, judge.Releases{Old: s.Old, New: s.New, Causes: causes})
	if err != nil {
		return err
	}
	s.found = locate(slices.DeleteFunc(followed.Uses, func(use judge.Use) bool { return !s.governs(use.File) }))
	s.searchStacks(causes)
	s.nameUnreadFiles(followed.Overran)
	for _, file := range s.source.Sources {
		if notice := followed.Notices[file]; notice != "" {
			s.notices = append(s.notices, report.Problem{Path: file.Path, Message: notice})
		}
	}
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
