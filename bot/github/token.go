package github

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	gogithub "github.com/google/go-github/v62/github"
)

// actionsLogin is the author of what a workflow's GITHUB_TOKEN writes.
const actionsLogin = "github-actions[bot]"

// TokenRepository returns the client for "owner/name" of a program that has a
// token: a workflow's GITHUB_TOKEN, or a person's. It makes no request. An
// empty apiURL means github.com.
func TokenRepository(apiURL, token, fullName string) (*Repository, error) {
	wire, err := newWire(apiURL, nil)
	if err != nil {
		return nil, err
	}
	holder := &tokenHolder{token: strings.TrimSpace(token), wire: wire}
	holder.api = newAPI(wire, holder)
	return newRepository(holder, holder.api, fullName), nil
}

// tokenHolder is the author behind a plain token, and the transport that adds it.
type tokenHolder struct {
	token string
	wire  *wire
	api   *api
	// login is nil until GitHub has said whose the token is.
	login atomic.Pointer[string]
}

func (h *tokenHolder) RoundTrip(request *http.Request) (*http.Response, error) {
	return h.wire.RoundTrip(withToken(request, h.token))
}

func withToken(request *http.Request, token string) *http.Request {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+token)
	return request
}

func (h *tokenHolder) appID() *int64 { return nil }

func (h *tokenHolder) wrote(ctx context.Context, comment listedComment) (bool, error) {
	if h.login.Load() == nil {
		user, err := repeatable(ctx, h.api, func(ctx context.Context, client *gogithub.Client) (*gogithub.User, *gogithub.Response, error) {
			return client.Users.Get(ctx, "")
		})
		login := user.GetLogin()
		if errors.Is(err, ErrForbidden) { // only a person's token may ask
			login = actionsLogin
		} else if err != nil {
			return false, err
		}
		h.login.Store(&login)
	}
	return strings.EqualFold(comment.GetUser().GetLogin(), *h.login.Load()), nil
}
