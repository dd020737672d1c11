// Package github is the bot's client for GitHub's REST API. It decodes into
// small structs of its own, because go-github's fail on replies such as a
// repository with a multi-select custom property.
package github

import (
	"context"
	"crypto/rsa"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/golang-jwt/jwt/v4"
)

// Config says which GitHub to call, and as which App.
type Config struct {
	// APIURL is the API's base, used as given: https://HOST/api/v3 for
	// Enterprise Server. Empty means github.com.
	APIURL string
	AppID  int64
	// PrivateKey is in PEM form.
	PrivateKey []byte
	// Observe, if set, is told of every request. Status is 0 when no reply came.
	Observe func(method string, status int)
}

// App calls GitHub as the App itself. It is safe for concurrent use.
type App struct {
	id   int64
	key  *rsa.PrivateKey
	wire *wire
	api  *api

	mutex         sync.Mutex
	installations map[int64]*Installation
	// slug is nil until GitHub has said who the App is.
	slug atomic.Pointer[string]
}

// NewApp checks the configuration. It makes no request.
func NewApp(config Config) (*App, error) {
	key, err := jwt.ParseRSAPrivateKeyFromPEM(config.PrivateKey)
	if err != nil {
		return nil, fmt.Errorf("the App's private key is not an RSA key in PEM form: %w", err)
	}
	wire, err := newWire(config.APIURL, config.Observe)
	if err != nil {
		return nil, err
	}
	app := &App{id: config.AppID, key: key, wire: wire, installations: map[int64]*Installation{}}
	app.api = newAPI(wire, app.signer())
	return app, nil
}

// signer returns a new transport each time, because ghinstallation writes to
// it when it refreshes a token.
func (a *App) signer() *ghinstallation.AppsTransport {
	signer := ghinstallation.NewAppsTransportFromPrivateKey(a.wire, a.id, a.key)
	signer.BaseURL = a.wire.base.String()
	return signer
}

// WebURL returns the site of the App's GitHub.
func (a *App) WebURL() string {
	public := *a.wire.base
	public.User = nil
	return WebURL(public.String())
}

// Identity is the App as GitHub has it registered.
type Identity struct {
	ID      int64  `json:"id"`
	Slug    string `json:"slug"`
	HTMLURL string `json:"html_url"`
	// Permissions maps a name such as "checks" to "read" or "write".
	Permissions map[string]string `json:"permissions"`
	Events      []string          `json:"events"`
}

// Identity asks GitHub who the App is, which also proves its credentials.
func (a *App) Identity(ctx context.Context) (Identity, error) {
	var identity Identity
	if err := a.api.get(ctx, "app", &identity); err != nil {
		return Identity{}, err
	}
	a.slug.Store(&identity.Slug)
	return identity, nil
}

// ownSlug asks again if GitHub was down at the start. It is empty if GitHub has none to give.
func (a *App) ownSlug(ctx context.Context) (string, error) {
	if slug := a.slug.Load(); slug != nil {
		return *slug, nil
	}
	identity, err := a.Identity(ctx)
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return identity.Slug, err
}

// Delivery is one attempt to deliver a webhook.
type Delivery struct {
	ID int64 `json:"id"`
	// GUID is the X-GitHub-Delivery header, the same for each attempt.
	GUID        string    `json:"guid"`
	DeliveredAt time.Time `json:"delivered_at"`
	// StatusCode is our answer, or 0 if there was none.
	StatusCode int    `json:"status_code"`
	Event      string `json:"event"`
	Action     string `json:"action"`
}

// Deliveries lists the attempts made since a time, newest first.
func (a *App) Deliveries(ctx context.Context, since time.Time) ([]Delivery, error) {
	var all []Delivery
	query := url.Values{"per_page": {pageSize}}
	for {
		var page []Delivery
		next, err := a.api.getPage(ctx, "app/hook/deliveries", query, &page)
		if err != nil {
			return nil, err
		}
		for _, delivery := range page {
			if delivery.DeliveredAt.Before(since) {
				return all, nil
			}
			all = append(all, delivery)
		}
		if query = next; query == nil {
			return all, nil
		}
	}
}

// Redeliver asks GitHub to send a delivery again. After a fault it may come
// twice, under the same GUID.
func (a *App) Redeliver(ctx context.Context, id int64) error {
	return a.api.idempotent(ctx, http.MethodPost, fmt.Sprintf("app/hook/deliveries/%d/attempts", id), nil, nil)
}

// Registration is a newly created App with its secrets.
type Registration struct {
	Identity
	PrivateKey    string `json:"pem"`
	WebhookSecret string `json:"webhook_secret"`
}

// Register ends the manifest flow by exchanging its one-time code.
func Register(ctx context.Context, apiURL, code string) (Registration, error) {
	wire, err := newWire(apiURL, nil)
	if err != nil {
		return Registration{}, err
	}
	var registration Registration
	err = newAPI(wire, wire).once(ctx, http.MethodPost, "app-manifests/"+url.PathEscape(code)+"/conversions", nil, &registration)
	if failure, ok := err.(*Error); ok { //nolint:errorlint // once never wraps
		failure.Request = "POST /app-manifests/CODE/conversions" // the code is worth the App's key
	}
	return registration, err
}
