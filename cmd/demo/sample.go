package main

import (
	_ "embed"
	"strings"
	"text/template"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

// sdkTemplates writes the sample provider in the shapes of Pulumi's generator.
// Each template that is named like a file is one.
//
//go:embed sample.tmpl
var sdkTemplates string

// schema is one release of the sample provider, which has one resource.
type schema struct {
	Version    string
	Properties []property
}

type property struct{ Name, WireName, Type, Doc, Deprecation string }

const sampleProgram = `import pulumi_depot as depot

cache = depot.Cache(
    "jobs", capacity=1,
    enable_non_ssl_port=False)
`

// sampleStory is the README's, on a provider that is small enough to write here.
// An input is deprecated for its new name, and the next major drops it.
func sampleStory(dir string) (story, error) {
	const portDoc = "Whether the cache also listens without TLS."
	capacity := property{Name: "capacity", WireName: "capacity", Type: "_builtins.int", Doc: "The cache's size in GiB."}
	zone := property{Name: "zone", WireName: "zone", Type: "_builtins.str", Doc: "Where the cache is kept."}
	oldPort := property{Name: "enable_non_ssl_port", WireName: "enableNonSslPort", Type: "_builtins.bool", Doc: portDoc}
	newPort := property{Name: "non_ssl_port_enabled", WireName: "nonSslPortEnabled", Type: "_builtins.bool", Doc: portDoc}
	oldPort.Deprecation = "Use `non_ssl_port_enabled` instead."

	var files []string
	for _, release := range []schema{
		{"5.0.0", []property{capacity, oldPort, newPort}},
		{"5.1.0", []property{capacity, oldPort, newPort, zone}},
		{"6.0.0", []property{capacity, newPort, zone}},
	} {
		file, err := release.writeWheel(dir)
		if err != nil {
			return story{}, err
		}
		files = append(files, file)
	}
	sample, err := storyOf(files[0], files[len(files)-1])
	sample.releases, sample.program = files, sampleProgram
	return sample, err
}

func (s schema) writeWheel(dir string) (string, error) {
	templates, err := template.New("sdk").Parse(sdkTemplates)
	if err != nil {
		return "", err
	}
	files := map[string]string{}
	for _, file := range templates.Templates() {
		if !strings.Contains(file.Name(), ".") {
			continue
		}
		var text strings.Builder
		if err := file.Execute(&text, s); err != nil {
			return "", err
		}
		files["pulumi_depot/"+file.Name()] = text.String()
	}
	return releasetest.Release{Name: "pulumi-depot", Version: s.Version, Files: files, Requires: []string{"pulumi<4.0.0,>=3.165.0"}}.WriteWheel(dir)
}
