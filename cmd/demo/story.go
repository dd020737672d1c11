package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

const (
	programPath = "__main__.py"
	pinsPath    = "requirements.txt"
)

// story is the upgrade that the demo shows.
type story struct {
	name, old, new string
	// releases are the files on the index.
	releases []string
	// program is what the upgrade breaks. Real releases come with none.
	program string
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
	oldRelease, oldErr := metadataOf(oldFile)
	newRelease, newErr := metadataOf(newFile)
	name := manifest.Normalize(oldRelease.Name)
	switch err := errors.Join(oldErr, newErr); {
	case err != nil:
		return story{}, err
	case name != manifest.Normalize(newRelease.Name) || oldRelease.Version == newRelease.Version:
		return story{}, fmt.Errorf("%s %s and %s %s are not two versions of one package", oldRelease.Name, oldRelease.Version, newRelease.Name, newRelease.Version)
	case !manifest.IsProvider(name):
		return story{}, fmt.Errorf("%s is not a Pulumi provider; `wheelwatch diff` compares any package", name)
	}
	return story{name: name, old: oldRelease.Version, new: newRelease.Version, releases: []string{oldFile, newFile}}, nil
}

func metadataOf(path string) (wheel.Metadata, error) {
	release, err := wheel.Open(path)
	if err != nil {
		return wheel.Metadata{}, err
	}
	defer release.Close()
	return release.Metadata, nil
}

// repository returns all its files, with the provider pinned at a version.
func (s story) repository(version string) tree.Map {
	return tree.Map{
		"Pulumi.yaml": "name: infra\nruntime: python\n",
		pinsPath:      fmt.Sprintf("pulumi>=3,<4\n%s==%s\n", s.name, version),
		programPath:   cmp.Or(s.program, "import pulumi\n"),
	}
}
