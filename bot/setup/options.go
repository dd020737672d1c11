package setup

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/wheelwatch/wheelwatch/bot/github"
)

// Options say which App to create, and where.
type Options struct {
	// PublicURL is where GitHub will reach `serve`.
	PublicURL string
	// APIURL is empty for github.com.
	APIURL string
	// Organization owns the App. If it is empty, the signed-in user does.
	Organization string
	// Name replaces the one in app.yml.
	Name string
	// Public lets other accounts install the App.
	Public bool

	DataDir string
	// Replace allows for credentials in DataDir, which are then moved aside.
	Replace bool
	// Code finishes a flow that was cut off after GitHub had created the App.
	Code string
}

const (
	webhookPath   = "/webhook"
	maxNameLength = 34
)

// cleaned checks the options, and forgives the ways in which they get pasted.
func (o Options) cleaned() (Options, error) {
	trimmed := func(address string) string { return strings.TrimRight(strings.TrimSpace(address), "/") }
	o.PublicURL = strings.TrimSuffix(trimmed(o.PublicURL), webhookPath)
	o.APIURL = cmp.Or(trimmed(o.APIURL), github.DefaultAPIURL)
	o.Organization, o.Name = strings.TrimPrefix(strings.TrimSpace(o.Organization), "@"), strings.TrimSpace(o.Name)
	switch {
	case !IsPlainURL(o.PublicURL):
		return o, errors.New("the public URL must look like https://wheelwatch.example.com")
	case !IsPlainURL(o.APIURL):
		return o, errors.New("the GitHub API URL must look like https://HOST/api/v3")
	case strings.ContainsAny(o.Organization, "/ "):
		return o, fmt.Errorf("%q is not an organization's login, which is the NAME in github.com/NAME", o.Organization)
	case len([]rune(o.Name)) > maxNameLength:
		return o, fmt.Errorf("GitHub allows %d characters in an App's name", maxNameLength)
	}
	return o, nil
}

// IsPlainURL reports whether address is an HTTP URL to which a path can be added, with no credentials.
func IsPlainURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") && parsed.Host != "" &&
		parsed.User == nil && !strings.ContainsAny(address, "?#")
}

// newAppURL is GitHub's page for creating an App.
func (o Options) newAppURL() string {
	site := github.WebURL(o.APIURL)
	if o.Organization != "" {
		site += "/organizations/" + url.PathEscape(o.Organization)
	}
	return site + "/settings/apps/new"
}

func (o Options) manifest(redirectURL string) manifest {
	m := appManifest()
	if o.Organization != "" { // a name must be unique on the whole of GitHub
		m.Name = fmt.Sprintf("%.*s", maxNameLength, m.Name+"-"+o.Organization)
	}
	m.Name, m.Public = cmp.Or(o.Name, m.Name), m.Public || o.Public
	m.Homepage, m.Webhook.URL, m.RedirectURL = o.PublicURL, o.PublicURL+webhookPath, redirectURL
	return m
}
