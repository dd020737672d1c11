package program

import (
	"path"

	"go.yaml.in/yaml/v4"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Project is a folder with a Pulumi.yaml.
type Project struct {
	Dir string
	// Path is that of its Pulumi.yaml.
	Path string
	// Name is empty if Pulumi.yaml could not be read.
	Name string
	// OtherRuntime says that Pulumi.yaml was read, and names a language that is not Python.
	OtherRuntime bool
	// IsTemplate says that "pulumi new" is meant to copy it.
	IsTemplate bool

	// main is the file that Pulumi runs, and stackDir the folder of its stacks' files.
	main, stackDir string
}

// projectOf returns the nearest project above a path, or nil.
func (l *layout) projectOf(name string) *Project {
	for dir := range tree.Ancestors(path.Dir(name)) {
		if project := l.projectAt[dir]; project != nil {
			return project
		}
	}
	return nil
}

// readProject learns a project's runtime and where its program is. A
// Pulumi.yaml that cannot be read leaves what the paths suggest.
func (l *layout) readProject(project *Project, content []byte) {
	var settings struct {
		Name           string    `yaml:"name"`
		Runtime        yaml.Node `yaml:"runtime"`
		Main           string    `yaml:"main"`
		StackConfigDir string    `yaml:"stackConfigDir"`
		Template       yaml.Node `yaml:"template"`
	}
	_ = yaml.Unmarshal(content, &settings) // what it did decode still counts

	// The runtime is "python", or a mapping such as {name: python, options: …}.
	runtime := struct {
		Name string `yaml:"name"`
	}{settings.Runtime.Value}
	if settings.Runtime.Kind == yaml.MappingNode {
		_ = settings.Runtime.Decode(&runtime) // as above
	}
	project.Name, project.IsTemplate = settings.Name, settings.Template.Kind != 0
	project.OtherRuntime = runtime.Name != "" && runtime.Name != "python"
	if project.OtherRuntime {
		return
	}

	project.stackDir = l.realPath(project.Dir + "/" + settings.StackConfigDir)
	project.main = l.realPath(project.Dir + "/" + settings.Main)
	if path.Ext(project.main) != ".py" && l.unread[project.main] == nil {
		project.main = path.Join(project.main, mainFile)
	}
	if dir := path.Dir(project.main); l.projectAt[dir] == nil && l.unread[project.main] == nil {
		l.projectAt[dir] = project
	}
}

// MainOf returns the file that Pulumi runs for the project whose Pulumi.yaml is at a path, or "".
func (p *Program) MainOf(projectFile string) string {
	if project := p.projectAt[path.Dir(projectFile)]; project != nil && project.Path == projectFile {
		return project.main
	}
	return ""
}
