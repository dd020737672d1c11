package notes

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
)

const (
	changelogPath = "CHANGELOG.md"
	// maxPages bounds each list of releases or of tags.
	maxPages = 4
	// maxOlderMajors is how many majors are looked for that a changelog has dropped.
	maxOlderMajors = 2
)

// span is the versions after one, up to and including another.
type span struct{ old, new pep440.Version }

func (s span) keep(releases []release) []release {
	return slices.DeleteFunc(releases, func(r release) bool { return !r.version.GreaterThan(s.old) || r.version.GreaterThan(s.new) })
}

// releasesBetween reads a project's changelog or, if it keeps none up to date, its
// releases on GitHub. With an error, it still returns those that it has read.
func (c *client) releasesBetween(ctx context.Context, oldPin, newPin pin) ([]release, error) {
	var oldLog, newLog []release
	err := parallel.All(ctx,
		func() (err error) { newLog, err = c.changelog(ctx, newPin, changelogPath); return err },
		func() (err error) {
			if _, isTag := versionOf(oldPin.ref); !isTag {
				oldLog, err = c.changelog(ctx, oldPin, changelogPath)
			}
			return err
		})
	if err != nil {
		return nil, err
	}
	// A changelog that is the same at two commits is no longer kept, and tells the version of neither.
	if len(oldLog) > 0 && len(newLog) > 0 && latest(oldLog).Equal(latest(newLog)) {
		oldLog, newLog = nil, nil
	}
	var between span
	if between.old, err = c.versionAt(ctx, oldPin, oldLog); err != nil {
		return nil, err
	}
	if between.new, err = c.versionAt(ctx, newPin, newLog); err != nil {
		return nil, err
	}
	if !between.new.GreaterThan(between.old) {
		return nil, nil
	}
	if len(newLog) == 0 || !latest(newLog).GreaterThan(between.old) {
		return c.publishedReleases(ctx, newPin.repository, between)
	}
	newLog, err = c.withOlderMajors(ctx, newPin, newLog, between)
	return between.keep(newLog), err
}

// changelog returns no releases where there is no such file.
func (c *client) changelog(ctx context.Context, at pin, path string) ([]release, error) {
	text, err := c.file(ctx, at, path)
	if errors.Is(err, errNotFound) {
		return nil, nil
	}
	return parseChangelog(string(text), at.repository, at.fileURL(path)), err
}

// latest is the version that a changelog was written for. It needs at least one release.
func latest(changelog []release) pep440.Version {
	first := slices.IndexFunc(changelog, func(r release) bool { return !r.isEmpty })
	return changelog[max(first, 0)].version
}

// versionAt tells a pin's version from its tag, from its changelog, or from the tag of its commit.
func (c *client) versionAt(ctx context.Context, at pin, changelog []release) (pep440.Version, error) {
	if version, isTag := versionOf(at.ref); isTag {
		return version, nil
	}
	if len(changelog) > 0 {
		return latest(changelog), nil
	}
	const pageSize = 100
	for page := 1; page <= maxPages; page++ {
		var tags []struct {
			Name   string
			Commit struct{ SHA string }
		}
		if err := c.list(ctx, at.repository, "tags", pageSize, page, &tags); err != nil {
			return pep440.Version{}, err
		}
		for _, tag := range tags {
			if version, ok := versionOf(tag.Name); ok && strings.HasPrefix(tag.Commit.SHA, at.ref) {
				return version, nil
			}
		}
		if len(tags) < pageSize {
			break
		}
	}
	return pep440.Version{}, fmt.Errorf("no version of %s was found for the commit that the provider wraps", at.repository)
}

// withOlderMajors adds the majors that a changelog has dropped. HashiCorp moves
// them to CHANGELOG_v5.md, or leaves them on the branch release/5.x.
func (c *client) withOlderMajors(ctx context.Context, at pin, changelog []release, between span) ([]release, error) {
	oldest := slices.MinFunc(changelog, func(a, b release) int { return a.version.Compare(b.version) }).version
	for major := majorOf(oldest) - 1; major >= majorOf(between.old); major-- {
		var older []release
		var err error
		if majorOf(oldest)-major <= maxOlderMajors {
			older, err = c.changelog(ctx, at, fmt.Sprintf("CHANGELOG_v%d.md", major))
			if err == nil && len(older) == 0 {
				older, err = c.changelog(ctx, pin{at.repository, fmt.Sprintf("release/%d.x", major)}, changelogPath)
			}
		}
		if err != nil {
			return changelog, err
		}
		if len(older) == 0 {
			return changelog, fmt.Errorf("the changelog of %s has nothing before version %d", at.repository, major+1)
		}
		changelog = append(changelog, slices.DeleteFunc(older, func(r release) bool { return majorOf(r.version) != major })...)
	}
	return changelog, nil
}

// publishedReleases reads the text of a repository's releases on GitHub, which lists the latest first.
func (c *client) publishedReleases(ctx context.Context, source repository, between span) ([]release, error) {
	const pageSize = 50
	var releases []release
	// A fix to the old major can be published long after the next began, so
	// meeting the old version is not enough to stop at.
	sawOld, sawNextMajor := false, majorOf(between.old) == majorOf(between.new)
	for page := 1; page <= maxPages; page++ {
		var published []struct {
			Tag   string `json:"tag_name"`
			Body  string
			Draft bool
		}
		if err := c.list(ctx, source, "releases", pageSize, page, &published); err != nil {
			return between.keep(releases), err
		}
		for _, p := range published {
			version, ok := versionOf(p.Tag)
			if !ok || p.Draft {
				continue
			}
			sawOld = sawOld || version.Equal(between.old)
			sawNextMajor = sawNextMajor || (startsMajor(version) && majorOf(version) == majorOf(between.old)+1)
			r := release{source: source, version: version}
			r.read(splitLines(p.Body), func(int) string { return source.webURL() + "/releases/tag/" + url.PathEscape(p.Tag) })
			releases = append(releases, r)
		}
		if len(published) < pageSize || (sawOld && sawNextMajor) {
			if releases = between.keep(releases); len(releases) == 0 {
				return nil, fmt.Errorf("%s has published none for these versions", source)
			}
			return releases, nil
		}
	}
	return between.keep(releases), fmt.Errorf("only the latest %d releases of %s were read", maxPages*pageSize, source)
}
