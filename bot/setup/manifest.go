// Package setup registers the GitHub App from app.yml and keeps its credentials.
//
// It follows GitHub's manifest flow, from a small server of its own:
//
//	GET /?state=S                the link that Run prints; its page posts app.yml to GitHub
//	                             the person presses "Create" there, and is sent back to
//	GET /created?code=C&state=S  which exchanges C for the App's key, saves
//	                             credentials.json, and leads on to the installation page
//
// GitHub hands out the key once, so the file is opened before the flow starts.
package setup

import (
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/wheelwatch/wheelwatch"
	"github.com/wheelwatch/wheelwatch/bot/github"
)

// manifest is what GitHub needs to register an App.
type manifest struct {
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

// appManifest returns the embedded app.yml.
func appManifest() manifest {
	var parsed manifest
	if err := yaml.Unmarshal(wheelwatch.AppManifest, &parsed); err != nil {
		panic(fmt.Errorf("app.yml: %w", err))
	}
	return parsed
}

// Lacks lists what app.yml asks for and the registered App does not have:
// permissions such as "checks: write", and events.
func Lacks(app github.Identity) (permissions, events []string) {
	wanted := appManifest()
	for _, name := range slices.Sorted(maps.Keys(wanted.Permissions)) {
		if has, want := app.Permissions[name], wanted.Permissions[name]; has != want && has != "write" {
			permissions = append(permissions, name+": "+want)
		}
	}
	for _, event := range wanted.Events {
		if !slices.Contains(app.Events, event) {
			events = append(events, event)
		}
	}
	return permissions, events
}
