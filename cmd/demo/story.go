package main

import (
	"errors"
	"fmt"
	"maps"

	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// story is the upgrade that the demo shows.
type story struct {
	name, old, new   string
	oldFile, newFile string
	// program is hit by the upgrade, and fix mends it. Real releases have neither.
	program, fix githubtest.Files
}

// newStory takes two release files, or none for the sample, which it builds in dir.
func newStory(releases []string, dir string) (story, error) {
	switch len(releases) {
	case 0:
		return sampleStory(dir)
	case 2:
		return storyOf(releases[0], releases[1])
	}
	return story{}, errors.New("give two release files, the old one first, or none")
}

func storyOf(oldFile, newFile string) (story, error) {
	before, oldErr := metadataOf(oldFile)
	after, newErr := metadataOf(newFile)
	name := manifest.Normalize(before.Name)
	switch err := errors.Join(oldErr, newErr); {
	case err != nil:
		return story{}, err
	case name != manifest.Normalize(after.Name) || before.Version == after.Version:
		return story{}, fmt.Errorf("%s %s and %s %s are not two versions of one package", before.Name, before.Version, after.Name, after.Version)
	case !manifest.IsProvider(name):
		return story{}, fmt.Errorf("%s is not a Pulumi provider; `wheelwatch diff` compares any package", name)
	}
	return story{name: name, old: before.Version, new: after.Version, oldFile: oldFile, newFile: newFile}, nil
}

func metadataOf(path string) (wheel.Metadata, error) {
	release, err := wheel.Open(path)
	if err != nil {
		return wheel.Metadata{}, err
	}
	defer release.Close()
	return release.Metadata, nil
}

func (s story) pin(version string) githubtest.Files {
	return githubtest.Files{"infra/requirements.txt": fmt.Sprintf("pulumi>=3,<4\n%s==%s\n", s.name, version)}
}

func (s story) repository() githubtest.Files {
	files := githubtest.Files{"infra/Pulumi.yaml": "name: infra\nruntime: python\n", "infra/__main__.py": "import pulumi\n"}
	maps.Copy(files, s.pin(s.old))
	maps.Copy(files, s.program)
	return files
}
