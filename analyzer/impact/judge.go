package impact

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/coverage"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/judge"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Upgrade is one package's two releases, and what was found between them.
type Upgrade struct {
	// Old may be New, as it is for a package that the proposal adds.
	Old, New *sdk.API
	// Findings must be all of them, ignored ones too. A use that none explains gets one of its own.
	Findings []report.Finding
	// Governs reports whether a file lies where the upgrade's environment applies.
	// What those files import is governed too. Nil means every file.
	Governs func(path string) bool
	// Ignores reports whether the settings leave a file out. Nil means none.
	Ignores func(path string) bool
	// Installs are the repository's folders that the environment installs.
	Installs []string
	// AllDeprecations also asks for the uses of what the old release had deprecated already.
	AllDeprecations bool
}

func (u Upgrade) ignores(path string) bool { return u.Ignores != nil && u.Ignores(path) }

func (u Upgrade) governs(path string) bool {
	return !u.ignores(path) && (u.Governs == nil || u.Governs(path))
}

// packages returns the top-level names that either release is imported by.
func (u Upgrade) packages() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(u.Old.Roots(), u.New.Roots()))))
}

// Code is the repository that an upgrade is judged on.
type Code struct {
	Head *program.Program
	// Base tells which lines the proposal wrote. It is nil where there is no proposal.
	Base tree.Tree
	// Changed lists every path that differs from Base, with both names of a renamed file.
	Changed []string
	// Around, if it has any paths, limits the judgement to the programs that may run
	// one of those Python files. The result then lacks what other programs would add,
	// and may have uses that they would withdraw, as by setting an attribute.
	Around map[string]bool
}

// Result is what one upgrade does to the repository.
type Result struct {
	// Uses is parallel to the upgrade's Findings.
	Uses [][]report.Use
	// Findings hold the uses that no change explains: those that the new release
	// rejects and, under AllDeprecations, those that it deprecates.
	Findings []report.Finding
	// Problems name what was not read and could hide a hit, and Notices the rest
	// of the code in use that was not read or followed in full.
	Problems, Notices []report.Problem
	// Projects are the folders of the Pulumi projects to preview.
	Projects      []string
	FilesSearched int
	// Used lists the resources and functions that the code calls, sorted, and
	// spelled as in Finding.Group.
	Used []string
	// Declared has the lines of each of those, but for the lines that are silenced.
	Declared []report.UsedSymbol
	// Modules are those of the release that the code certainly makes Python run, sorted.
	Modules []string
}

// search is the work on one upgrade.
type search struct {
	Upgrade
	code    Code
	changed map[string]bool
	graph   *program.Graph
	causes  *blame.Index
	// users are the governed files that import the package, at any remove.
	users []*program.File
	found []*foundUse
	gaps  []coverage.Gap
}

// Judge finds what one upgrade does to the code. It changes neither, so several
// calls may share them. An error means that the base could not be reached, or that ctx ended.
func Judge(ctx context.Context, code Code, upgrade Upgrade) (Result, error) {
	s := &search{Upgrade: upgrade, code: code, changed: map[string]bool{}, causes: blame.NewIndex(upgrade.Findings)}
	for _, path := range code.Changed {
		s.changed[path] = true
	}
	s.graph = code.Head.Graph(program.Environment{Governs: upgrade.governs, Installs: upgrade.Installs, Packages: upgrade.packages()})

	s.users = s.usersIn(s.graph)
	if len(code.Around) > 0 {
		isNeeded := s.graph.MayRun(code.Around)
		s.users = slices.DeleteFunc(s.users, func(file *program.File) bool { return !isNeeded[file] })
	}
	judged, err := judge.Run(ctx, s.graph, s.users, judge.Releases{Old: s.Old, New: s.New, Causes: s.causes, AllDeprecations: s.AllDeprecations})
	if err != nil {
		return Result{}, err
	}
	judged.Uses = append(judged.Uses, s.usesOfUnmetNeeds(judged)...)
	s.found = locate(slices.DeleteFunc(judged.Uses, func(use judge.Use) bool { return s.ignores(use.File.Path) }))
	if len(code.Around) == 0 {
		s.searchStacks(judged.Declarations)
	}
	if err := s.compareWithBase(ctx); err != nil {
		return Result{}, err
	}
	s.setAsideDoubtful()
	s.accountForCode(judged)

	result := Result{
		Problems: coverage.Problems(s.gaps), Notices: coverage.Notices(s.gaps),
		Projects: s.projects(), FilesSearched: s.filesSearched(), Used: s.used(judged.Declarations),
		Declared: s.declared(judged.Declarations), Modules: modulesOf(judged.Imports),
	}
	result.Uses, result.Findings = s.usesByFinding()
	return result, nil
}

// usersIn returns the files of a graph that import the package, at any remove.
func (s *search) usersIn(graph *program.Graph) []*program.File {
	isUser := graph.Users()
	return slices.DeleteFunc(slices.Clone(graph.Sources), func(file *program.File) bool {
		return !isUser[file] || s.ignores(file.Path)
	})
}

func (s *search) filesSearched() int {
	count := 0
	for _, file := range s.graph.Sources {
		if file.Err == nil && file.Doubt == nil && !s.ignores(file.Path) {
			count++
		}
	}
	return count
}

func (s *search) used(declarations []judge.Declaration) []string {
	var symbols []string
	for _, declaration := range declarations {
		if declaration.File.Doubt == nil && !s.ignores(declaration.File.Path) {
			symbols = append(symbols, declaration.Symbol)
		}
	}
	slices.Sort(symbols)
	return slices.Compact(symbols)
}
