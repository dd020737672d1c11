package manifest

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

func indexSource(address string) Source {
	return Source{Kind: FromIndex, Index: indexAddress(address)}
}

func indexAddress(address string) string {
	return strings.TrimRight(stripSecrets(address), "/")
}

// directSource classifies the address or path of a direct reference.
func (f *file) directSource(target string) Source {
	scheme, rest, _ := strings.Cut(target, ":")
	system, _, _ := strings.Cut(strings.ToLower(scheme), "+")
	switch {
	case rest != "" && slices.Contains([]string{"git", "hg", "svn", "bzr"}, system):
		return Source{Kind: FromGit, Location: stripSecrets(target)}
	case system == "file":
		// PDM and Hatch have their own words for the file's folder.
		return f.pathSource(strings.NewReplacer("///${PROJECT_ROOT}", ".", "//", "").Replace(rest))
	case isAddress(target):
		return Source{Kind: FromURL, Location: stripSecrets(target)}
	}
	return f.pathSource(strings.Replace(target, "{root:uri}", ".", 1))
}

func (f *file) pathSource(relative string) Source {
	return Source{Kind: FromPath, Location: f.pathTo(stripSecrets(relative))}
}

func gitSource(address, revision string) Source {
	location := stripSecrets(address)
	if revision != "" {
		location += "@" + revision
	}
	return Source{Kind: FromGit, Location: location}
}

// tableSource reads the keys for a direct reference that Poetry, uv, PDM and Pipenv share.
func (f *file) tableSource(table *document.Value) (source Source, ok bool) {
	if address := firstText(table, "git", "hg", "svn", "bzr"); address != "" {
		return gitSource(address, firstText(table, "revision", "rev", "ref", "tag", "branch")), true
	}
	if target := firstText(table, "path", "url", "file"); target != "" {
		return f.directSource(target), true
	}
	return Source{}, false
}

// firstText returns the first of a table's keys that holds a string.
func firstText(table *document.Value, keys ...string) string {
	for _, key := range keys {
		if value := table.Get(key); value.Is(document.String) && value.Text() != "" {
			return value.Text()
		}
	}
	return ""
}

func isAddress(text string) bool { return strings.Contains(text, "://") }

// stripSecrets removes an address's user, password, query and fragment. It does
// not use net/url, because installers accept addresses that it rejects, such as
// those with "${TOKEN}" in them.
func stripSecrets(address string) string {
	const maxLength = 1000
	scheme, rest := "", strings.TrimSpace(address)
	if at := strings.Index(rest, "://"); at >= 0 && !strings.ContainsAny(rest[:at], "@/?#") {
		scheme, rest = rest[:at+len("://")], rest[at+len("://"):]
	}
	for strings.Contains(rest, "@") && startsWithLogin(rest) {
		_, rest, _ = strings.Cut(rest, "@")
	}
	if at := strings.IndexAny(rest, "?#"); at >= 0 {
		rest = rest[:at]
	}
	address = scheme + rest
	return strings.Clone(address[:min(len(address), maxLength)])
}

// startsWithLogin tells "user:pass/word@host" from "host:8080/repository@tag".
func startsWithLogin(text string) bool {
	end := strings.IndexAny(text, "/@")
	if text[end] == '@' {
		return true
	}
	host, port, hasPort := strings.Cut(text[:end], ":")
	isHost := strings.Contains(host, ".") || host == "localhost"
	return hasPort && !strings.HasPrefix(host, "[") && (!isHost || strings.Trim(port, "0123456789") != "")
}

// hash reads "algorithm:digest".
func (f *file) hash(line int, text, filename string) Hash {
	algorithm, digest, _ := strings.Cut(strings.ToLower(text), ":")
	if !isName(algorithm) || !isHex(digest) {
		f.fail(line, "a hash is not of the form algorithm:hexadecimal")
	}
	return Hash{Algorithm: strings.Clone(algorithm), Digest: strings.Clone(digest), Filename: filename}
}

func isHex(text string) bool { return isName(text) && strings.Trim(text, "0123456789abcdef") == "" }

// artifactName returns the file name in a lock's table for one wheel or sdist.
func artifactName(artifact *document.Value) string {
	return nameInAddress(firstText(artifact, "file", "filename", "name", "url", "path"))
}

func nameInAddress(address string) string {
	target := stripSecrets(address)
	if target == "" {
		return ""
	}
	name := path.Base(target)
	if unescaped, err := url.PathUnescape(name); err == nil {
		return unescaped
	}
	return name
}

// addArtifacts reads lists of tables that each have a "hash", an address or both.
func (f *file) addArtifacts(e *entry, lists ...*document.Value) {
	for _, list := range lists {
		for _, artifact := range list.Items() {
			if hash := artifact.Get("hash"); hash.Text() != "" {
				e.Hashes = append(e.Hashes, f.hash(hash.Line, hash.Text(), artifactName(artifact)))
			} else {
				e.addUnhashed(artifactName(artifact), firstText(artifact, "url", "path"))
			}
		}
	}
}

// addLockedFile adds a file that a lock gives by its address. The digest may be empty.
func (f *file) addLockedFile(e *entry, line int, address, algorithm, digest string) {
	if digest == "" {
		e.addUnhashed(nameInAddress(address), address)
	} else {
		e.Hashes = append(e.Hashes, f.hash(line, algorithm+":"+digest, nameInAddress(address)))
	}
}

// addUnhashed notes a file that the installer would take from its address on trust.
func (e *entry) addUnhashed(filename, address string) {
	if address != "" && e.Source.Kind == FromIndex {
		e.Unhashed = append(e.Unhashed, LockedFile{Filename: filename, Address: stripSecrets(address)})
	}
}
