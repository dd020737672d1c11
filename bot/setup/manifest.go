// Package setup registers the GitHub App from app.yml and keeps its credentials.
package setup

import (
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/wheelwatch/wheelwatch"
	"github.com/wheelwatch/wheelwatch/bot/github"
)

// Manifest is what GitHub needs to register an App.
type Manifest struct {
	Name        string            `json:"name" yaml:"name"`
	Description string            `json:"description" yaml:"description"`
	Public      bool              `json:"public" yaml:"public"`
	Permissions map[string]string `json:"default_permissions" yaml:"default_permissions"`
	Events      []string          `json:"default_events" yaml:"default_events"`

	Homepage    string `json:"url" yaml:"-"`
	RedirectURL string `json:"redirect_url" yaml:"-"`
	Webhook     struct {
		URL string `json:"url"`
	} `json:"hook_attributes" yaml:"-"`
}

// AppManifest returns the embedded app.yml.
func AppManifest() Manifest {
	var manifest Manifest
	if err := yaml.Unmarshal(wheelwatch.AppManifest, &manifest); err != nil {
		panic(fmt.Errorf("app.yml: %w", err))
	}
	return manifest
}

// Lacks lists what app.yml asks for and the registered App does not have:
// permissions such as "checks: write", and events.
func Lacks(app github.Identity) (permissions, events []string) {
	manifest := AppManifest()
	for _, name := range slices.Sorted(maps.Keys(manifest.Permissions)) {
		if has, want := app.Permissions[name], manifest.Permissions[name]; has != want && has != "write" {
			permissions = append(permissions, name+": "+want)
		}
	}
	for _, event := range manifest.Events {
		if !slices.Contains(app.Events, event) {
			events = append(events, event)
		}
	}
	return permissions, events
}
