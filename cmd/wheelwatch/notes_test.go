package main

import (
	"strings"
	"testing"
)

// No address here is contacted.
func TestWhichAPIIsAskedForNotes(t *testing.T) {
	const public, own, mirror = "https://api.github.com", "https://git.example/api/v3", "https://notes.example"
	for name, test := range map[string]struct {
		isAsked               bool
		setting, gitHub, want string
	}{
		"not asked for":         {false, mirror, "", ""},
		"no GitHub is named":    {true, "", "", public},
		"github.com is in use":  {true, "", public + "/", public},
		"another is in use":     {true, "", own, ""},
		"a lookalike is in use": {true, "", public + ".example", ""},
		"the setting wins":      {true, mirror, own, mirror},
		"turned off":            {true, "none", "", ""},
	} {
		var warnings strings.Builder
		variables := map[string]string{"GITHUB_API_URL": test.gitHub, "GITHUB_TOKEN": "secret"}
		options := notesFlags{test.isAsked, notesAPIFlag{test.setting}}.notesOptions(func(name string) string { return variables[name] }, &warnings)
		if options.APIURL != test.want {
			t.Errorf("%s: got %q, want %q", name, options.APIURL, test.want)
		}
		if test.isAsked && options.Credentials.APIURL != test.gitHub {
			t.Errorf("%s: the token is taken to be from %q", name, options.Credentials.APIURL)
		}
		if wantsWarning := test.isAsked && test.want == ""; wantsWarning != (warnings.Len() > 0) {
			t.Errorf("%s: warned %q", name, warnings.String())
		}
	}
}
