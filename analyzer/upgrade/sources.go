package upgrade

import (
	"cmp"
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

// IsOutOfReach reports whether no configured index has a move's package.
func (r *Resolver) IsOutOfReach(ctx context.Context, move manifest.Move) bool {
	source := cmp.Or(move.New, move.Old).Source
	if source.Kind != manifest.FromIndex {
		return false
	}
	_, err := r.list(ctx, move.Package, source)
	return errors.Is(err, index.ErrNotConfigured) || errors.Is(err, index.ErrNotFound)
}

// list returns what the indexes that a source names have of a package.
func (r *Resolver) list(ctx context.Context, name string, source manifest.Source) (*index.Project, error) {
	if source.Kind != manifest.FromIndex {
		return nil, fmt.Errorf("it comes from %s, not from an index", r.describe(name, source))
	}
	// uv stops at the first index that has the name. If one cannot be asked, the
	// package of that name on a later one may be somebody else's.
	for _, named := range source.FirstIndexes {
		first, err := r.Configured.Select(name, named, r.Repository)
		if err != nil {
			return nil, fmt.Errorf("the installer asks its indexes in order, and so it may be that %w", err)
		}
		if project, err := r.page(ctx, first, name); !errors.Is(err, index.ErrNotFound) {
			return project, err
		}
	}
	primary, err := r.Configured.Select(name, source.Index, r.Repository)
	if err != nil {
		return nil, err
	}
	users := r.Configured.UsersIndexes(source.Index)
	for _, first := range users.First {
		if project, err := r.page(ctx, first, name); !errors.Is(err, index.ErrNotFound) {
			return project, err
		}
	}

	pooled := append([]*index.Index{primary}, users.Extra...)
	for _, named := range source.ExtraIndexes {
		// An extra index that is not configured is never contacted. Adding one is a finding.
		if extra, err := r.Configured.Select(name, named, r.Repository); err == nil && !slices.Contains(pooled, extra) {
			pooled = append(pooled, extra)
		}
	}
	project, err := r.pool(ctx, name, pooled)
	if errors.Is(err, index.ErrNotFound) && users.Last != nil {
		return r.page(ctx, users.Last, name)
	}
	return project, err
}

// pool joins what several indexes list, as pip gives none of them priority.
func (r *Resolver) pool(ctx context.Context, name string, indexes []*index.Index) (*index.Project, error) {
	var pooled *index.Project
	var notFound error
	for _, x := range indexes {
		switch project, err := r.page(ctx, x, name); {
		case err == nil:
			pooled = index.Pool(pooled, project)
		case errors.Is(err, index.ErrNotFound):
			notFound = err
		default:
			return nil, err
		}
	}
	if pooled == nil {
		return nil, notFound
	}
	return pooled, nil
}

// skip records a requirement that no index serves.
func (r *resolution) skip(source manifest.Source) error {
	r.Kind = report.Skipped
	r.SkipReason = fmt.Sprintf("it is installed from %s, not from an index", r.resolver.describe(r.move.Package, source))
	if source.Kind == manifest.FromURL {
		// Unlike a path or a commit, this is a built release that nobody has looked at.
		return errors.New("a file that a dependency names by its address is never fetched; download both releases and run `wheelwatch diff` on them")
	}
	// Another commit, or another version in a folder that is not in the repository, is
	// an upgrade that was not read. A package that is only added breaks no line.
	if base := r.move.Old; base != nil && (base.Source.Location != source.Location || base.Version != r.move.New.Version) {
		return errors.New("its code is neither on an index nor in the repository; run `wheelwatch diff` on the two folders or files, " +
			"or list it under packages.ignore")
	}
	return nil
}

// compareSources notes a package that may now come from somewhere new.
func (r *resolution) compareSources(base, head manifest.Source) {
	name, resolver := r.move.Package, r.resolver
	moved := &rules.SourceMove{Base: resolver.describe(name, base), Head: resolver.describe(name, head)}
	if head.Kind != manifest.FromIndex {
		if !samePublisher(base, head) {
			r.Facts.Sources.Moved = moved
		}
		return
	}
	if base.Kind != manifest.FromIndex {
		return // there is no old release, which is reported when it is looked for
	}
	known, primary := r.searchedIndexes(base), resolver.identify(name, head.Index)
	if !slices.Contains(known, primary) {
		r.Facts.Sources.Moved = moved
	}
	for _, extra := range head.ExtraIndexes {
		if identity := resolver.identify(name, extra); identity != primary && !slices.Contains(known, identity) {
			r.Facts.Sources.AddedIndexes = append(r.Facts.Sources.AddedIndexes, resolver.describeIndex(name, extra))
		}
	}
}

// searchedIndexes identifies every index that a source names, in sorted order.
func (r *resolution) searchedIndexes(source manifest.Source) []string {
	identities := []string{r.resolver.identify(r.move.Package, source.Index)}
	for _, extra := range source.ExtraIndexes {
		identities = append(identities, r.resolver.identify(r.move.Package, extra))
	}
	slices.Sort(identities)
	return slices.Compact(identities)
}

// samePublisher reports whether a source that is no index is still in the same hands.
func samePublisher(base, head manifest.Source) bool {
	inRepository := []manifest.SourceKind{manifest.FromPath, manifest.FromWorkspace}
	if slices.Contains(inRepository, base.Kind) && slices.Contains(inRepository, head.Kind) {
		return true
	}
	if base.Kind != head.Kind {
		return false
	}
	baseURL, baseErr := url.Parse(strings.TrimPrefix(base.Location, "git+"))
	headURL, headErr := url.Parse(strings.TrimPrefix(head.Location, "git+"))
	if baseErr != nil || headErr != nil {
		return base.Location == head.Location
	}
	// A file's address changes with every version, so there only the host counts.
	samePath := head.Kind == manifest.FromURL || repositoryOf(baseURL) == repositoryOf(headURL)
	return strings.EqualFold(baseURL.Host, headURL.Host) && samePath
}

// repositoryOf leaves out the revision that follows an "@".
func repositoryOf(address *url.URL) string {
	repository, _, _ := strings.Cut(address.Path, "@")
	return strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(repository, "/"), ".git"))
}

// identify says which index a dependency file means for a package, so that naming
// the index that was used all along is no move. The default index is "".
func (r *Resolver) identify(name, namedIndex string) string {
	if selected, err := r.Configured.Select(name, namedIndex, r.Repository); err == nil {
		namedIndex = selected.URL()
	}
	return r.Configured.Identify(namedIndex)
}

func (r *Resolver) describe(name string, source manifest.Source) rules.Source {
	switch source.Kind {
	case manifest.FromIndex:
		return r.describeIndex(name, source.Index)
	case manifest.FromWorkspace:
		return rules.Source{Kind: rules.Workspace}
	case manifest.FromPath:
		return rules.Source{Kind: rules.LocalPath, Location: source.Location}
	case manifest.FromGit:
		return rules.Source{Kind: rules.GitRepository, Location: source.Location}
	}
	return rules.Source{Kind: rules.Address, Location: source.Location}
}

// describeIndex uses only the repository's own words: the operator's address for
// an index may hold a token.
func (r *Resolver) describeIndex(name, namedIndex string) rules.Source {
	switch {
	case r.identify(name, namedIndex) == "":
		return rules.Source{Kind: rules.DefaultIndex}
	case namedIndex == "":
		return rules.Source{Kind: rules.ConfiguredIndex}
	}
	return rules.Source{Kind: rules.NamedIndex, Location: namedIndex}
}
