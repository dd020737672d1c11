package program

import (
	"path"

	"go.yaml.in/yaml/v4"
)

// Project is a folder with a Pulumi.yaml.
type Project struct {
	Dir  string
	File *File
	// OtherRuntime says that Pulumi.yaml was read, and names a language that is not Python.
	OtherRuntime bool
}

// ProjectOf returns the nearest project above a file, or nil.
func (g *Graph) ProjectOf(file *File) *Project {
	for dir := range upwards(path.Dir(file.Path)) {
		if project := g.projectAt[dir]; project != nil {
			return project
		}
	}
	return nil
}

// readProject learns a project's runtime and where its program is. A
// Pulumi.yaml that cannot be read leaves what the paths suggest.
func (g *Graph) readProject(project *Project) {
	var settings struct {
		Runtime yaml.Node `yaml:"runtime"`
		Main    string    `yaml:"main"`
	}
	if yaml.Unmarshal(project.File.Data, &settings) != nil {
		return
	}
	runtime := struct {
		Name string `yaml:"name"`
	}{settings.Runtime.Value}
	if settings.Runtime.Kind == yaml.MappingNode && settings.Runtime.Decode(&runtime) != nil {
		return
	}
	project.OtherRuntime = runtime.Name != "" && runtime.Name != "python"

	program := path.Join(project.Dir, settings.Main)
	if path.Ext(program) == ".py" {
		program = path.Dir(program)
	}
	if g.projectAt[program] == nil && !project.OtherRuntime {
		g.projectAt[program] = project
	}
}
