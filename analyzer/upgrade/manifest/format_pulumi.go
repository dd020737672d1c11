package manifest

import (
	"bytes"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

var pulumiProject = format{names: []string{"pulumi.yaml", "pulumi.yml"}, read: readPulumiProject, role: configures, anchored: true}

// pulumiSettings is what Pulumi.yaml says about a project's packages.
type pulumiSettings struct {
	// isOtherLanguage says that the runtime is a known one, and not Python.
	isOtherLanguage bool
	// virtualenv is a path from the repository's root, or "".
	virtualenv     string
	virtualenvLine int
	packages       []generatedPackage
}

// generatedPackage is an item under "packages". "pulumi install" generates its SDK.
//
//	packages:
//	  random: random@4.18.0
//	  netbox: {source: terraform-provider, parameters: [e-breuninger/netbox, 5.0.0]}
type generatedPackage struct {
	name            string
	line            int
	source, version string
	parameters      []string
}

func readPulumiProject(f *file, text []byte) {
	// A program in Pulumi YAML lives in this file too, and need not be parsed.
	if !bytes.Contains(text, []byte("packages")) && !bytes.Contains(text, []byte("virtualenv")) {
		return
	}
	root := f.parse(document.YAML, text)
	runtime := root.Get("runtime")
	f.pulumi.isOtherLanguage = slices.Contains(
		[]string{"nodejs", "bun", "go", "dotnet", "java", "yaml"}, strings.ToLower(runtime.Text()+runtime.Get("name").Text()))
	if virtualenv := firstText(runtime.Get("options"), "virtualenv"); virtualenv != "" {
		f.pulumi.virtualenv, f.pulumi.virtualenvLine = f.pathTo(virtualenv), runtime.Get("options").Get("virtualenv").Line
	}
	for _, value := range f.members(root.Get("packages")) {
		p := generatedPackage{
			name: value.Key, line: value.Line,
			source: value.Text() + value.Get("source").Text(), version: value.Get("version").Text(),
		}
		if at := strings.LastIndex(p.source, "@"); at >= 0 && p.version == "" && !strings.ContainsAny(p.source[at:], "/:") {
			p.source, p.version = p.source[:at], p.source[at+1:]
		}
		for _, parameter := range value.Get("parameters").Items() {
			p.parameters = append(p.parameters, parameter.Text())
		}
		if isName(p.name) {
			f.pulumi.packages = append(f.pulumi.packages, p)
		}
	}
}
