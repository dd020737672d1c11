package notes

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// repository is a repository on GitHub. Both parts are safe to put in a path.
type repository struct{ owner, name string }

var gitHubAddress = lazyPattern(`(?i)^(?:(?:git\+)?(?:https?|ssh|git)://)?(?:git@|www\.)?github\.com[/:]` +
	`([a-z0-9][\w-]{0,38})/(\w[\w.-]{0,99}?)(?:\.git)?(?:[/#?].*)?$`)

// repositoryAt takes the owner and the name from a web address, a git address or a Go module's path.
func repositoryAt(address string) (_ repository, isOnGitHub bool) {
	parts := gitHubAddress().FindStringSubmatch(strings.TrimSpace(address))
	if parts == nil {
		return repository{}, false
	}
	return repository{parts[1], parts[2]}, true
}

func (r repository) String() string { return r.owner + "/" + r.name }

func (r repository) webURL() string { return "https://github.com/" + r.String() }

// pin is a repository at a tag or a commit.
type pin struct {
	repository
	ref string
}

// fileURL shows a file as plain text, so that a line of it can be linked.
func (p pin) fileURL(path string) string {
	return p.webURL() + "/blob/" + url.PathEscape(p.ref) + "/" + path + "?plain=1"
}

var versionTag = lazyPattern(`^v?\d{1,6}\.\d{1,6}\.\d{1,6}[\w.+-]{0,40}$`)

// versionOf reads a tag such as v5.0.0-beta1. It reports false for a commit.
func versionOf(tag string) (pep440.Version, bool) {
	if !versionTag().MatchString(tag) {
		return pep440.Version{}, false
	}
	version, err := pep440.Parse(tag)
	return version, err == nil
}

func majorOf(version pep440.Version) int { return specifier.Major(version.String()) }

func startsMajor(version pep440.Version) bool {
	return strings.HasSuffix(version.BaseVersion(), ".0.0")
}

// lazyPattern spares the commands that read no notes the time to compile a pattern.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
