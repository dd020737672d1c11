package github

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/bradleyfalzon/ghinstallation/v2"
	gogithub "github.com/google/go-github/v62/github"
)

// Installation calls GitHub on behalf of one account. It keeps its token and
// its rate limit to itself, and is safe for concurrent use.
type Installation struct {
	app       *App
	api       *api
	transport *installationTransport
}

// Installation returns the one client of an installation.
func (a *App) Installation(id int64) *Installation {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.installations[id] == nil {
		transport := &installationTransport{app: a, installation: id}
		transport.forgetToken()
		a.installations[id] = &Installation{app: a, api: newAPI(a.wire, transport), transport: transport}
		a.installations[id].api.spools.dir = a.spoolDir
	}
	return a.installations[id]
}

// Forget drops the token of an installation that was suspended or deleted, or
// whose permissions changed.
func (a *App) Forget(id int64) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	delete(a.installations, id)
}

// APIURL returns the base of the API that issues the installation's tokens.
func (i *Installation) APIURL() string { return i.api.base.String() }

// Token returns the installation's token, for requests to that API which a
// review can do without. It gives none while a rate limit is in force.
func (i *Installation) Token(ctx context.Context) (string, error) {
	if failure := i.api.limit.inForce(); failure != nil {
		return "", failure
	}
	return i.transport.tokens.Load().Token(ctx)
}

// Repository calls GitHub about one repository.
type Repository struct {
	author author
	api    *api
	// owner and name are escaped, since go-github puts them in a path as they are.
	owner, name string
}

// author is who a Repository's comments and check runs come from.
type author interface {
	// wrote reports whether a comment is the author's own.
	wrote(ctx context.Context, comment listedComment) (bool, error)
	// appID is nil if it is not known which App the check runs belong to.
	appID() *int64
}

// Repository returns the client for "owner/name". It makes no request.
func (i *Installation) Repository(fullName string) *Repository {
	return newRepository(i.app, i.api, fullName)
}

func newRepository(author author, api *api, fullName string) *Repository {
	owner, name, _ := strings.Cut(fullName, "/")
	return &Repository{author: author, api: api, owner: url.PathEscape(owner), name: url.PathEscape(name)}
}

// installationTransport adds the installation's token, minting one when needed.
type installationTransport struct {
	app          *App
	installation int64
	tokens       atomic.Pointer[ghinstallation.Transport]
}

func (t *installationTransport) forgetToken() {
	tokens := ghinstallation.NewFromAppsTransport(t.app.jwtTransport(), t.installation)
	// Without options it posts null, where GitHub's description asks for an object.
	tokens.InstallationTokenOptions = &gogithub.InstallationTokenOptions{}
	t.tokens.Store(tokens)
}

func (t *installationTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	token, err := t.tokens.Load().Token(request.Context())
	if err != nil {
		return nil, mintFailure(err)
	}
	response, err := t.app.wire.RoundTrip(withToken(request, token))
	if failure, ok := errors.AsType[*Error](err); ok && errors.Is(failure, ErrCredentials) {
		// The token was revoked. Minting the next one shows why.
		t.forgetToken()
		failure.kind = ErrTransient
	}
	return response, err
}

// mintFailure unwraps ghinstallation's error. An installation that is not found was deleted.
func mintFailure(err error) error {
	if mint, ok := errors.AsType[*ghinstallation.HTTPError](err); ok && mint.RootCause != nil {
		err = mint.RootCause
	}
	if failure, ok := errors.AsType[*Error](err); ok && errors.Is(failure, ErrNotFound) {
		failure.kind = ErrGone
	}
	return err
}
