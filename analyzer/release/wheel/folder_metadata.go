package wheel

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// placeholderVersion is what the generator writes where it is not told the
// version. It also stands for a version that only a build would work out.
const placeholderVersion = "0.0.0"

// settingsFile is a file in which a project may describe itself.
type settingsFile struct {
	name string
	read func(text []byte) (Metadata, error)
}

// settingsFiles are in the order in which setuptools believes them.
var settingsFiles = []settingsFile{{"pyproject.toml", readPyproject}, {"setup.py", readSetupScript}, {"setup.cfg", readSetupConfig}}

// readSettings takes each field from the first file that gives it. A folder has
// no METADATA, since only a build writes one.
func (r *Release) readSettings() error {
	for _, settings := range settingsFiles {
		at := slices.IndexFunc(r.Files, func(file *File) bool { return file.Name == settings.name })
		if at < 0 {
			continue
		}
		text, err := r.Files[at].ReadSmall()
		if err != nil {
			return err
		}
		stated, err := settings.read(bytes.TrimPrefix(text, []byte("\ufeff")))
		if err != nil {
			return fmt.Errorf("%s: %w", settings.name, err)
		}
		known := &r.Metadata
		known.Name, known.Version = cmp.Or(known.Name, stated.Name), cmp.Or(known.Version, stated.Version)
		known.RequiresPython = cmp.Or(known.RequiresPython, stated.RequiresPython)
		if known.Path == "" || (len(known.Requires) == 0 && len(stated.Requires) > 0) {
			known.Path, known.Requires = settings.name, stated.Requires
		}
	}
	return nil
}

// completeMetadata names a project after its package, and gives it its plugin's
// version, where the settings do not say. module is any file of the package.
func (r *Release) completeMetadata(module *File) error {
	root, _, _ := strings.Cut(module.Path, "/")
	r.Metadata.Name = cmp.Or(r.Metadata.Name, strings.TrimSuffix(root, ".py"))
	if r.Metadata.Version != "" && r.Metadata.Version != placeholderVersion {
		return nil
	}
	text, err := r.File(root + "/" + codegen.PluginFile).ReadSmall()
	var plugin struct {
		Version          string
		Parameterization struct{ Version string }
	}
	_ = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &plugin) // the audit reports a file that cannot be read
	// A parameterized SDK's outer version is that of terraform-provider or the like.
	r.Metadata.Version = cmp.Or(plugin.Parameterization.Version, plugin.Version, placeholderVersion)
	return err
}

func readPyproject(text []byte) (Metadata, error) {
	var settings struct {
		Project struct {
			Name, Version  string
			RequiresPython string `toml:"requires-python"`
			Dependencies   []string
		}
		Tool struct {
			Poetry struct{ Name, Version string }
		}
	}
	err := toml.Unmarshal(text, &settings)
	project, poetry := settings.Project, settings.Tool.Poetry
	return Metadata{
		Name: cmp.Or(project.Name, poetry.Name), Version: cmp.Or(project.Version, poetry.Version),
		RequiresPython: project.RequiresPython, Requires: project.Dependencies,
	}, err
}

// readSetupScript reads the arguments of setup() that are literals, or top-level
// variables that hold one:
//
//	VERSION = "1.2.0"
//	setup(name='pulumi_acme', version=VERSION, install_requires=['pulumi>=3'])
func readSetupScript(text []byte) (Metadata, error) {
	module, err := syntax.Parse("setup.py", text)
	if err != nil {
		return Metadata{}, err
	}
	variables := map[string]syntax.Expr{}
	for statement := range bind.Statements(module.Body) {
		for binding := range bind.Statement(statement) {
			if binding.Kind == bind.Assigned {
				variables[binding.Name] = binding.Value
			}
		}
	}
	valueOf := func(expr syntax.Expr) syntax.Expr {
		if name, isName := expr.(*syntax.Name); isName {
			return variables[name.ID]
		}
		return expr
	}
	textOf := func(expr syntax.Expr) string {
		if literal, isText := valueOf(expr).(*syntax.Str); isText {
			return literal.Value()
		}
		return ""
	}
	var stated Metadata
	for call := range module.Calls() {
		if syntax.CalledName(call) != "setup" {
			continue
		}
		for _, keyword := range call.Keywords {
			switch keyword.Name {
			case "name":
				stated.Name = textOf(keyword.Value)
			case "version":
				stated.Version = textOf(keyword.Value)
			case "python_requires":
				stated.RequiresPython = textOf(keyword.Value)
			case "install_requires":
				elements, _ := syntax.Elements(valueOf(keyword.Value))
				for _, element := range elements {
					if requirement := textOf(element); requirement != "" {
						stated.Requires = append(stated.Requires, requirement)
					}
				}
			}
		}
	}
	return stated, nil
}

// readSetupConfig reads only the name and the version. The generator writes no such file.
func readSetupConfig(text []byte) (Metadata, error) {
	var stated Metadata
	var section string
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(line, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		switch {
		case strings.HasPrefix(key, "["):
			section = key
		case section == "[metadata]" && key == "name":
			stated.Name = value
		case section == "[metadata]" && key == "version" && !strings.Contains(value, ":"): // not "attr: acme.VERSION"
			stated.Version = value
		}
	}
	return stated, nil
}
