package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/release/notes"
)

// notesTimeout is longer than the App's, since a person asked for the notes.
const notesTimeout = 30 * time.Second

type notesAPIFlag struct {
	NotesAPIURL string `name:"notes-api-url" env:"WHEELWATCH_NOTES_API_URL" placeholder:"URL" help:"The GitHub API to ask for release notes, or \"none\" (default: github.com's, if that is the GitHub in use)."`
}

// notesFlags are those of the commands that read release notes when asked to.
type notesFlags struct {
	ReleaseNotes bool `help:"Also show what the release notes say of the resources that the code uses."`
	notesAPIFlag
}

// notesOptions takes the GitHub in use, and its token, from the variables that a workflow has.
func (f notesFlags) notesOptions(getenv func(string) string, warnings io.Writer) analyzer.NotesOptions {
	if !f.ReleaseNotes {
		return analyzer.NotesOptions{}
	}
	gitHubAPI := cmp.Or(getenv("WHEELWATCH_GITHUB_API_URL"), getenv("GITHUB_API_URL"))
	options := analyzer.NotesOptions{APIURL: notes.ChooseAPI(f.NotesAPIURL, gitHubAPI), Timeout: notesTimeout}
	if options.APIURL == "" {
		fmt.Fprintln(warnings, "wheelwatch: no release notes are read, since WHEELWATCH_NOTES_API_URL names no API to ask")
	}
	if token := strings.TrimSpace(getenv("GITHUB_TOKEN")); token != "" {
		issuer := cmp.Or(getenv("GITHUB_API_URL"), gitHubAPI)
		options.Credentials = notes.Credentials{APIURL: issuer, Token: func(context.Context) (string, error) { return token, nil }}
	}
	return options
}
