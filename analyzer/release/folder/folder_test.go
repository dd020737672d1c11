package folder

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

func openFolder(folder string, files map[string]string) (*wheel.Release, error) {
	contents := map[string][]byte{}
	for name, text := range files {
		contents[name] = []byte(text)
	}
	return Open(folder, contents)
}

func TestFoldersOfEveryShapeInstallTheSamePackage(t *testing.T) {
	const project = "[project]\nname = \"pulumi_acme\"\nversion = \"1.2.0\"\nrequires-python = \">=3.9\"\ndependencies = [\"pulumi>=3\"]\n"
	const script = "from setuptools import setup\nVERSION = '1.2.0'\nNEEDS = ['pulumi>=3']\n" +
		"setup(name='pulumi_acme', version=VERSION, python_requires='>=3.9', install_requires=NEEDS)\n"
	const plugin = `{"name": "terraform-provider", "version": "0.9.0", "parameterization": {"name": "acme", "version": "1.2.0"}}`
	bare := func(path string) wheel.Metadata {
		return wheel.Metadata{Name: "pulumi_acme", Version: "1.2.0", Path: path}
	}
	whole := func(path string) wheel.Metadata {
		return wheel.Metadata{Name: "pulumi_acme", Version: "1.2.0", RequiresPython: ">=3.9", Requires: []string{"pulumi>=3"}, Path: path}
	}
	for name, c := range map[string]struct {
		packageAt string
		others    map[string]string
		want      wheel.Metadata
	}{
		"flat":         {"pulumi_acme/", map[string]string{"pyproject.toml": project, "tests/__init__.py": ""}, whole("pyproject.toml")},
		"BOM and CRLF": {"pulumi_acme/", map[string]string{"pyproject.toml": "\ufeff" + strings.ReplaceAll(project, "\n", "\r\n")}, whole("pyproject.toml")},
		"src":          {"src/pulumi_acme/", map[string]string{"setup.py": script, "pyproject.toml": "[build-system]\n"}, whole("setup.py")},
		"placeholder":  {"pulumi_acme/", map[string]string{"setup.py": strings.Replace(script, "1.2.0", "0.0.0", 1)}, whole("setup.py")},
		"computed":     {"pulumi_acme/", map[string]string{"setup.py": "setup(name=NAME, version=read(), install_requires=needs)"}, bare("setup.py")},
		"poetry":       {"pulumi_acme/", map[string]string{"pyproject.toml": "[tool.poetry]\nname = 'pulumi_acme'\nversion = '1.2.0'"}, bare("pyproject.toml")},
		"setup.cfg":    {"pulumi_acme/", map[string]string{"setup.cfg": "[metadata]\nname = pulumi_acme\nversion = attr: a.B\n"}, bare("setup.cfg")},
		"no settings":  {"pulumi_acme/", nil, bare("")},
		"package":      {"", nil, bare("")},
		"after a build": {"pulumi_acme/", map[string]string{
			"setup.py": script, "build/lib/pulumi_acme/__init__.py": "", "pulumi_acme.egg-info/top_level.txt": "stale",
			"stale/a.py": "", "pulumi_acme/__pycache__/role.cpython-312.pyc": "", ".venv/lib/a.pth": "",
		}, whole("setup.py")},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{c.packageAt + "__init__.py": "", c.packageAt + "role.py": "pass", c.packageAt + "pulumi-plugin.json": plugin}
			for path, text := range c.others {
				files[path] = text
			}
			release, err := openFolder("sdks/pulumi_acme", files)
			if err != nil {
				t.Fatal(err)
			}
			defer release.Close()
			var installed []string
			for _, file := range release.Files {
				if file.Area != wheel.Source {
					installed = append(installed, file.Path)
				}
			}
			if diff := cmp.Diff([]string{"pulumi_acme/__init__.py", "pulumi_acme/pulumi-plugin.json", "pulumi_acme/role.py"}, installed); diff != "" {
				t.Errorf("installed files (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(c.want, release.Metadata); diff != "" {
				t.Errorf("metadata (-want +got):\n%s", diff)
			}
			if text, err := release.File("pulumi_acme/role.py").Read(nil); string(text) != "pass" || err != nil || len(release.Ambiguities) > 0 {
				t.Errorf("read %q, %v, with ambiguities %v", text, err, release.Ambiguities)
			}
		})
	}
}

func TestFoldersThatAreNoRelease(t *testing.T) {
	if _, err := openFolder("sdks/acme", map[string]string{"setup.py": "", "README.md": ""}); !errors.Is(err, ErrNoPackage) {
		t.Errorf("settings alone gave %v", err)
	}
	_, err := openFolder("sdks/acme", map[string]string{"pyproject.toml": "[project", "acme/__init__.py": ""})
	if err == nil || !strings.HasPrefix(err.Error(), "sdks/acme: pyproject.toml: ") {
		t.Errorf("broken settings gave %v", err)
	}
}
