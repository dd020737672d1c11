package github

import (
	"errors"
	"fmt"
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
	app *App
	api *api
}

// Installation returns the one client of an installation.
func (a *App) Installation(id int64) *Installation {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.installations[id] == nil {
		transport := &tokenTransport{app: a, installation: id}
		transport.forgetToken()
		a.installations[id] = &Installation{app: a, api: newAPI(a.wire, transport)}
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

// Repository calls GitHub about one repository of an installation.
type Repository struct {
	app  *App
	api  *api
	base string
}

// Repository returns the client for "owner/name". It makes no request.
func (i *Installation) Repository(fullName string) *Repository {
	owner, name, _ := strings.Cut(fullName, "/")
	return &Repository{app: i.app, api: i.api, base: "repos/" + url.PathEscape(owner) + "/" + url.PathEscape(name) + "/"}
}

func (r *Repository) path(format string, arguments ...any) string {
	return r.base + fmt.Sprintf(format, arguments...)
}

// tokenTransport adds the installation's token, minting one when needed.
type tokenTransport struct {
	app          *App
	installation int64
	tokens       atomic.Pointer[ghinstallation.Transport]
}

func (t *tokenTransport) forgetToken() {
	tokens := ghinstallation.NewFromAppsTransport(t.app.signer(), t.installation)
	// Without options it posts null, where GitHub's description asks for an object.
	tokens.InstallationTokenOptions = &gogithub.InstallationTokenOptions{}
	t.tokens.Store(tokens)
}

func (t *tokenTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	token, err := t.tokens.Load().Token(request.Context())
	if err != nil {
		return nil, mintFailure(err)
	}
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := t.app.wire.RoundTrip(request)
	if failure, ok := errors.AsType[*Error](err); ok && errors.Is(failure, ErrCredentials) {
		// The token was revoked. Minting the next one shows why.
		t.forgetToken()
		failure.kind = ErrTransient
	}
	return response, err
}

func mintFailure(err error) error {
	if mint, ok := errors.AsType[*ghinstallation.HTTPError](err); ok && mint.RootCause != nil {
		err = mint.RootCause
	}
	if failure, ok := errors.AsType[*Error](err); ok && errors.Is(failure, ErrNotFound) {
		failure.kind = ErrGone
	}
	return err
}
