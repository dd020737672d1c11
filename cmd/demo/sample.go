package main

import (
	_ "embed"
	"errors"
	"strings"
	"text/template"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// sdkTemplates writes the sample provider in the shapes of Pulumi's generator.
// Each template that is named like a file is one.
//
//go:embed sample.tmpl
var sdkTemplates string

// schema is one release of the sample provider, which has one resource.
type schema struct {
	Version           string
	Bucket, Lifecycle []property
}

type property struct{ Name, WireName, Type, Doc string }

// InputType and OutputType are the property's annotations.
func (p property) InputType() string {
	return strings.ReplaceAll(p.Type, "Nested", "'BucketLifecycleArgs'")
}
func (p property) OutputType() string {
	return strings.ReplaceAll(p.Type, "Nested", "'outputs.BucketLifecycle'")
}

const sampleProgram = `import pulumi
import pulumi_depot as depot

RETENTION = {"prefix": "daily/", "expire_days": 30}

logs = depot.Bucket(
    "logs",
    acl="private",
    lifecycle=RETENTION,
    region="north",
)

pulumi.export("region", logs.region)
`

// sampleStory renames two properties in a minor release. One stops the program;
// the other is dropped without a word.
func sampleStory(dir string) (story, error) {
	lifecycle := property{"lifecycle", "lifecycle", "Nested", "When objects are deleted."}
	region := property{"region", "region", "_builtins.str", "Where the bucket is kept."}
	prefix := property{"prefix", "prefix", "_builtins.str", "Only objects with this prefix expire."}
	oldFile, oldErr := schema{
		Version:   "1.4.0",
		Bucket:    []property{{"acl", "acl", "_builtins.str", "Who may read the bucket."}, lifecycle, region},
		Lifecycle: []property{{"expire_days", "expireDays", "_builtins.int", "Days until an object expires."}, prefix},
	}.writeWheel(dir)
	newFile, newErr := schema{
		Version:   "1.5.0",
		Bucket:    []property{{"access", "access", "_builtins.str", "Who may read the bucket."}, lifecycle, region},
		Lifecycle: []property{{"expire_after_days", "expireAfterDays", "_builtins.int", "Days until an object expires."}, prefix},
	}.writeWheel(dir)
	if err := errors.Join(oldErr, newErr); err != nil {
		return story{}, err
	}
	sample, err := storyOf(oldFile, newFile)
	sample.program = githubtest.Files{"infra/__main__.py": sampleProgram}
	sample.fix = githubtest.Files{"infra/__main__.py": strings.NewReplacer("acl=", "access=", "expire_days", "expire_after_days").Replace(sampleProgram)}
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
