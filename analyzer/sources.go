package analyzer

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// list asks every configured index that a source names. Installers give no
// index priority over another, so their files are pooled.
func (e *examination) list(ctx context.Context, source manifest.Source) (*index.Project, error) {
	if source.Kind != manifest.FromIndex {
		return nil, fmt.Errorf("it comes from %s, not from an index", e.describe(source))
	}
	primary, err := e.selectIndex(source.Index)
	if err != nil {
		return nil, err
	}
	pooled, missing := e.listings.project(ctx, primary, e.move.Package)
	if missing != nil && !errors.Is(missing, index.ErrNotFound) {
		return nil, missing
	}
	for _, named := range source.ExtraIndexes {
		// An extra index that is not configured is never contacted. Adding one is a finding.
		extra, err := e.selectIndex(named)
		if err != nil || extra == primary {
			continue
		}
		if more, err := e.listings.project(ctx, extra, e.move.Package); err == nil {
			pooled = index.Pool(pooled, more)
		} else if !errors.Is(err, index.ErrNotFound) {
			return nil, err
		}
	}
	if pooled == nil {
		return nil, missing
	}
	return pooled, nil
}

func (e *examination) selectIndex(named string) (*index.Index, error) {
	return e.analyzer.indexes.Select(e.move.Package, named, e.listings.repository)
}

// skip records a requirement that no index serves.
func (e *examination) skip(source manifest.Source) error {
	e.upgrade.Kind = report.Skipped
	e.upgrade.SkipReason = "it is installed from " + e.describe(source) + ", not from an index"
	if source.Kind == manifest.FromURL {
		// Unlike a path or a commit, this is a built release that nobody has looked at.
		return errors.New("a file that a dependency names by its address is never fetched; download both releases and run `wheelwatch diff` on them")
	}
	return nil
}

// judgeSources reports a package that may now come from somewhere new.
func (e *examination) judgeSources(old, next manifest.Source) {
	if next.Kind != manifest.FromIndex {
		if !samePublisher(old, next) {
			e.find(rules.SourceMoved(e.move.Package, e.describe(old), e.describe(next)))
		}
		return
	}
	if old.Kind != manifest.FromIndex {
		return // there is no old release, which is reported when it is looked for
	}
	known := e.searched(old)
	if !slices.Contains(known, e.identify(next.Index)) {
		e.find(rules.SourceMoved(e.move.Package, e.describe(old), e.describe(next)))
	}
	for _, extra := range next.ExtraIndexes {
		if identity := e.identify(extra); !slices.Contains(known, identity) && identity != e.identify(next.Index) {
			e.find(rules.SourceAdded(e.move.Package, e.describeIndex(extra)))
		}
	}
}

// searched identifies every index that a source names, in sorted order.
func (e *examination) searched(source manifest.Source) []string {
	identities := []string{e.identify(source.Index)}
	for _, extra := range source.ExtraIndexes {
		identities = append(identities, e.identify(extra))
	}
	slices.Sort(identities)
	return slices.Compact(identities)
}

// samePublisher reports whether a source that is no index is still in the same hands.
func samePublisher(old, next manifest.Source) bool {
	inRepository := []manifest.SourceKind{manifest.FromPath, manifest.FromWorkspace}
	if slices.Contains(inRepository, old.Kind) && slices.Contains(inRepository, next.Kind) {
		return true
	}
	before, oldErr := url.Parse(strings.TrimPrefix(old.Location, "git+"))
	after, newErr := url.Parse(strings.TrimPrefix(next.Location, "git+"))
	if old.Kind != next.Kind || oldErr != nil || newErr != nil {
		return old.Kind == next.Kind && old.Location == next.Location
	}
	return strings.EqualFold(before.Host, after.Host) && (next.Kind == manifest.FromURL || repositoryOf(before) == repositoryOf(after))
}

// repositoryOf leaves out the revision that follows an "@".
func repositoryOf(address *url.URL) string {
	repository, _, _ := strings.Cut(address.Path, "@")
	return strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(repository, "/"), ".git"))
}

// identify says which index a name stands for, so that naming the index that
// was used all along is no move.
func (e *examination) identify(named string) string {
	if selected, err := e.selectIndex(named); err == nil {
		named = selected.URL()
	}
	return e.analyzer.indexes.Identify(named)
}

func (e *examination) describe(source manifest.Source) string {
	switch source.Kind {
	case manifest.FromIndex:
		return e.describeIndex(source.Index)
	case manifest.FromWorkspace:
		return "the workspace"
	case manifest.FromPath:
		return "the path " + source.Location
	case manifest.FromGit:
		return "the git repository " + source.Location
	}
	return "the address " + source.Location
}

// describeIndex uses only the repository's own words: the operator's address for
// an index may hold a token.
func (e *examination) describeIndex(named string) string {
	switch {
	case e.identify(named) == "":
		return "the default index"
	case named == "":
		return "the private index that is configured for it"
	}
	return "the index " + named
}
