package folder

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

// settingsFile is a file in which a project may describe itself.
type settingsFile struct {
	name string
	read func(text []byte) (wheel.Metadata, error)
}

// settingsFiles are in the order in which setuptools believes them.
var settingsFiles = []settingsFile{{"pyproject.toml", readPyproject}, {"setup.py", readSetupScript}, {"setup.cfg", readSetupConfig}}

// maxSettingsSize is far above any real file. Parsed, one takes many times its size.
const maxSettingsSize = 4 << 20

// readSettings takes each field from the first file that gives it. The Path is
// empty if there is no file of settings.
func readSettings(files map[string][]byte) (wheel.Metadata, error) {
	var known wheel.Metadata
	for _, settings := range settingsFiles {
		text, exists := files[settings.name]
		if !exists {
			continue
		}
		if len(text) > maxSettingsSize {
			return known, fmt.Errorf("%s: %w: it is over %d MiB", settings.name, wheel.ErrTooLarge, maxSettingsSize>>20)
		}
		stated, err := settings.read(bytes.TrimPrefix(text, []byte("\ufeff")))
		if err != nil {
			return known, fmt.Errorf("%s: %w", settings.name, err)
		}
		known.Name, known.Version = cmp.Or(known.Name, stated.Name), cmp.Or(known.Version, stated.Version)
		known.RequiresPython = cmp.Or(known.RequiresPython, stated.RequiresPython)
		if known.Path == "" || (len(known.Requires) == 0 && len(stated.Requires) > 0) {
			known.Path, known.Requires = settings.name, stated.Requires
		}
	}
	return known, nil
}

func readPyproject(text []byte) (wheel.Metadata, error) {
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
	return wheel.Metadata{
		Name: cmp.Or(project.Name, poetry.Name), Version: cmp.Or(project.Version, poetry.Version),
		RequiresPython: project.RequiresPython, Requires: project.Dependencies,
	}, err
}

// readSetupScript reads the arguments of setup() that are literals, or top-level
// variables that hold one:
//
//	VERSION = "1.2.0"
//	setup(name='pulumi_acme', version=VERSION, install_requires=['pulumi>=3'])
func readSetupScript(text []byte) (wheel.Metadata, error) {
	module, err := syntax.Parse("setup.py", text)
	if err != nil {
		return wheel.Metadata{}, err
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
	var stated wheel.Metadata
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
func readSetupConfig(text []byte) (wheel.Metadata, error) {
	var stated wheel.Metadata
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
