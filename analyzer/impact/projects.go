package impact

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// projects returns the projects that reach a use; failing that, those that use
// the package; failing that, all that hold a governed Python file.
func (s *search) projects() []string {
	var withUses []*program.File
	for _, use := range s.found {
		if use.Effect != report.AlreadyBroken {
			withUses = append(withUses, use.file)
		}
	}
	for _, files := range [][]*program.File{withUses, s.users, s.graph.Sources} {
		if dirs := s.projectsReaching(files); len(dirs) > 0 {
			return dirs
		}
	}
	return nil
}

// projectsReaching returns the folders of the governed projects that hold or import one of the files, sorted.
func (s *search) projectsReaching(files []*program.File) []string {
	reaching := program.WithImporters(files)
	projects := s.graph.ProjectsStartingIn(reaching)
	for file := range reaching {
		// A file that is only imported may lie in a project of another environment.
		if s.governs(file.Path) || !file.IsPython() {
			projects = append(projects, s.graph.ProjectOf(file))
		}
	}
	var dirs []string
	for _, project := range projects {
		if project != nil && !project.OtherRuntime {
			dirs = append(dirs, project.Dir)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
