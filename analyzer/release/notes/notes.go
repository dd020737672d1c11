// Package notes reads what a provider's authors wrote about the releases between
// two versions, and keeps what names a resource or function that a program uses.
//
// For pulumi-gcp 8.41.1 → 9.0.0, and a program that declares projects.Service:
//
//	repository.go  the wheel names the repository pulumi/pulumi-gcp
//	upstream.go    at the two tags, that wraps two commits of a Terraform provider
//	history.go     whose changelog says that they are 6.49.2 and 7.2.0
//	changelog.go   under 7.0.0, a breaking change names google_project_service
//	names.go       which the bridge calls gcp:projects/service:Service
//	match.go       and so the note is put beside the lines that declare one
//
// Only client.go uses the network, and only to ask one API about a repository by
// its owner and name. All that comes back is untrusted text.
package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Upgrade is what Read needs to know of an upgrade and of the program.
type Upgrade struct {
	// Repository is the address that the new release gives for its source. It is never fetched.
	Repository string
	Old, New   string
	Used       []report.UsedSymbol
	// Findings tell which notes only repeat what the comparison has found.
	Findings []report.Finding
}

// Read returns the notes that concern a program, or nil if there is nothing to
// tell. It cannot fail: the result says what could not be read.
func (r *Reader) Read(ctx context.Context, credentials Credentials, upgrade Upgrade) *report.ReleaseNotes {
	oldVersion, oldErr := pep440.Parse(upgrade.Old)
	newVersion, newErr := pep440.Parse(upgrade.New)
	if len(upgrade.Used) == 0 || oldErr != nil || newErr != nil || !newVersion.GreaterThan(oldVersion) {
		return nil
	}
	provider, isOnGitHub := repositoryAt(upgrade.Repository)
	if !isOnGitHub {
		return &report.ReleaseNotes{Unread: "the release names no repository on GitHub"}
	}
	c := r.newClient(credentials)
	oldPin, newPin := pin{provider, "v" + upgrade.Old}, pin{provider, "v" + upgrade.New}

	// Each part keeps its own error, since what the other finds is still worth showing.
	var own, wrapped []release
	var ownErr, wrappedErr, namesErr error
	var names terraformNames
	err := parallel.All(ctx,
		func() error { own, ownErr = c.releasesBetween(ctx, oldPin, newPin); return nil },
		func() error {
			wrapped, wrappedErr = c.upstreamReleases(ctx, oldPin, newPin)
			if slices.ContainsFunc(wrapped, func(r release) bool { return len(r.notes) > 0 }) {
				names, namesErr = c.terraformNames(ctx, newPin, packageOf(upgrade.Used[0].Token))
			}
			return nil
		})

	releases := slices.Concat(own, wrapped)
	found := &report.ReleaseNotes{Notes: match(releases, names, upgrade), Guides: guidesOf(releases)}
	if err := cmp.Or(wrappedErr, namesErr, ownErr, err); err != nil {
		found.Unread = reasonFor(err)
	}
	if len(found.Notes)+len(found.Guides) == 0 && found.Unread == "" {
		return nil
	}
	return found
}

func reasonFor(err error) string {
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return errSlow.Error()
	}
	return fmt.Sprint(err)
}

const maxGuides = 3

// guidesOf lists the upgrade guides that the first release of each major names.
func guidesOf(releases []release) []string {
	var guides []string
	for _, r := range releases {
		isNew := r.guide != "" && !slices.Contains(guides, r.guide)
		if isNew && startsMajor(r.version) && len(guides) < maxGuides {
			guides = append(guides, r.guide)
		}
	}
	return guides
}
