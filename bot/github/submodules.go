package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"

	gogithub "github.com/google/go-github/v62/github"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// submodules opens the submodules of one review's commits.
//
// A review quotes what it reads, and an installation can often read more than
// a pull request's author can. Anyone could add
//
//	[submodule "x"]
//		path = x
//		url = ../payroll.git
//
// to a pull request, and find that repository's paths and lines in the comment.
// So a private submodule is read only for a private repository whose default
// branch already has it. An address is never fetched: it only gives a name.
type submodules struct {
	outer *objects

	mutex sync.Mutex
	// known holds the repositories asked about, by their names in lower case.
	known map[string]knownRepository
	// adopted names the submodules of the default branch. It is nil until needed.
	adopted map[string]bool
}

type knownRepository struct {
	// info is nil if the installation cannot see the repository.
	info    *gogithub.Repository
	objects *objects
}

func newSubmodules(outer *objects) *submodules {
	return &submodules{outer: outer, known: map[string]knownRepository{}}
}

// within returns a commit of the outer repository with its submodules' files.
func (s *submodules) within(sha string) tree.Store {
	return tree.WithSubmodules(s.outer.commit(sha), s.open)
}

// open is a tree.SubmoduleOpener. Every refusal is the same error, so that a
// review does not tell which private repositories exist.
func (s *submodules) open(ctx context.Context, submodule tree.Submodule) (tree.Store, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	name, repository, err := s.find(ctx, submodule)
	if err != nil {
		return nil, err
	}
	if !isPublic(repository.info) {
		if err := s.listAdopted(ctx); err != nil {
			return nil, err
		}
		if !s.adopted[name] {
			return nil, tree.ErrSubmodule
		}
	}
	return submoduleCommit{repository.objects.commit(submodule.Commit)}, nil
}

// isPublic is false of an enterprise's internal repositories, which GitHub calls private.
func isPublic(repository *gogithub.Repository) bool {
	return repository.Private != nil && !*repository.Private
}

// find returns the repository that a submodule names, whoever may see it.
func (s *submodules) find(ctx context.Context, submodule tree.Submodule) (string, knownRepository, error) {
	name, ok := s.outer.repository.submoduleName(submodule.URL)
	if !ok {
		return "", knownRepository{}, tree.ErrSubmodule
	}
	repository, err := s.lookUp(ctx, name)
	if err == nil && repository.info == nil {
		err = tree.ErrSubmodule
	}
	return name, repository, err
}

func (s *submodules) lookUp(ctx context.Context, name string) (knownRepository, error) {
	if repository, ok := s.known[name]; ok {
		return repository, nil
	}
	r := newRepository(s.outer.repository.author, s.outer.repository.api, name)
	info, err := repeatable(ctx, r.api, func(ctx context.Context, client *gogithub.Client) (*gogithub.Repository, *gogithub.Response, error) {
		return client.Repositories.Get(ctx, r.owner, r.name)
	})
	if err != nil && !isOutOfReach(err) {
		return knownRepository{}, err
	}
	s.known[name] = knownRepository{info: info, objects: newObjects(r)}
	return s.known[name], nil
}

// listAdopted fills in s.adopted. A public repository adopts nothing.
func (s *submodules) listAdopted(ctx context.Context) error {
	if s.adopted != nil {
		return nil
	}
	r := s.outer.repository
	outer, err := s.lookUp(ctx, strings.ToLower(r.owner+"/"+r.name))
	if err != nil {
		return err
	}
	adopted := map[string]bool{}
	if outer.info.GetPrivate() {
		adopt := func(ctx context.Context, submodule tree.Submodule) (tree.Store, error) {
			name, repository, err := s.find(ctx, submodule)
			if err != nil {
				return nil, err
			}
			adopted[name] = true
			return submoduleCommit{repository.objects.commit(submodule.Commit)}, nil
		}
		defaultBranch := s.outer.commit(url.PathEscape(outer.info.GetDefaultBranch()))
		if _, err := tree.WithSubmodules(defaultBranch, adopt).Blobs(ctx); err != nil {
			return err
		}
	}
	s.adopted = adopted
	return nil
}

// submoduleCommit is a commit that may be gone, as after a force-push to the submodule.
type submoduleCommit struct{ tree.Store }

func (c submoduleCommit) Blobs(ctx context.Context) (map[string]tree.Blob, error) {
	blobs, err := c.Store.Blobs(ctx)
	if isOutOfReach(err) || errors.Is(err, ErrTooLarge) {
		return nil, fmt.Errorf("%w: %s", tree.ErrSubmodule, err.Error())
	}
	return blobs, err
}

// isOutOfReach reports whether asking again would not help. Besides 403 and 404,
// GitHub answers 409 for an empty repository and 451 for one that was taken down.
func isOutOfReach(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	isLasting := ok && failure.kind == nil
	return isLasting || errors.Is(err, ErrNotFound) || errors.Is(err, ErrForbidden)
}

var fullNamePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w-]+/[\w.-]*[\w-][\w.-]*$`) })

// submoduleName returns the "owner/name", in lower case, of a repository on this
// GitHub. It knows the forms that git does:
//
//	https://github.com/acme/lib.git
//	ssh://git@github.com/acme/lib
//	git@github.com:acme/lib.git
//	../lib.git
func (r *Repository) submoduleName(address string) (name string, ok bool) {
	if strings.HasPrefix(address, "../") || strings.HasPrefix(address, "./") {
		name = path.Join(r.owner, r.name, address)
	} else {
		if !strings.Contains(address, "://") {
			address = "ssh://" + strings.Replace(address, ":", "/", 1)
		}
		parsed, err := url.Parse(address)
		site, siteErr := url.Parse(WebURL(r.api.base.String()))
		if err != nil || siteErr != nil || !strings.EqualFold(parsed.Hostname(), site.Hostname()) {
			return "", false
		}
		name = strings.Trim(parsed.Path, "/")
	}
	name = strings.TrimSuffix(strings.ToLower(name), ".git")
	return name, fullNamePattern().MatchString(name)
}

// mayMoveSubmodule reports whether a changed file may stand for files in a
// submodule. GitHub lists a submodule as one file, with the patch
//
//	-Subproject commit 1f0c…
//	+Subproject commit 9a4e…
func mayMoveSubmodule(file *gogithub.CommitFile) bool {
	// An empty file and a renamed one have no patch to lack. A renamed submodule changes .gitmodules.
	lacksPatch := file.Patch == nil && file.GetSHA() != objectSHA("blob", nil) && file.GetStatus() != "renamed"
	return lacksPatch || file.GetFilename() == ".gitmodules" || strings.Contains(file.GetPatch(), "Subproject commit ")
}
