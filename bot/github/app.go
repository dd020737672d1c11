package github

import (
	"context"
	"crypto/rsa"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/golang-jwt/jwt/v4"
	gogithub "github.com/google/go-github/v62/github"
)

// Config says which GitHub to call, and as which App.
type Config struct {
	// APIURL is the API's base, used as given: https://HOST/api/v3 for
	// Enterprise Server. Empty means github.com.
	APIURL string
	AppID  int64
	// PrivateKey is in PEM form.
	PrivateKey []byte
	// SpoolDir is where tarballs are kept while they are in use. Empty means the
	// system's temporary folder.
	SpoolDir string
	// Observe, if set, is told of every request. Status is 0 when no reply came.
	Observe func(method string, status int)
}

// App calls GitHub as the App itself. It is safe for concurrent use.
type App struct {
	id       int64
	key      *rsa.PrivateKey
	wire     *wire
	api      *api
	spoolDir string

	mutex         sync.Mutex
	installations map[int64]*Installation
	// identity is nil until GitHub has said who the App is.
	identity atomic.Pointer[Identity]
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
	app := &App{id: config.AppID, key: key, wire: wire, spoolDir: config.SpoolDir, installations: map[int64]*Installation{}}
	app.api = newAPI(wire, app.jwtTransport())
	return app, nil
}

// jwtTransport returns a new transport each time, because ghinstallation writes
// to it when it refreshes a token.
func (a *App) jwtTransport() *ghinstallation.AppsTransport {
	// It fails only when it is given no signer.
	transport, _ := ghinstallation.NewAppsTransportWithOptions(a.wire, a.id, ghinstallation.WithSigner(jwtSigner{a.id, a.key}))
	transport.BaseURL = a.wire.base.String()
	return transport
}

// clockDrift is how far our clock may be from GitHub's, either way.
const clockDrift = time.Minute

// jwtSigner signs its own claims, since ghinstallation's allow only 30 seconds of drift.
type jwtSigner struct {
	appID int64
	key   *rsa.PrivateKey
}

func (s jwtSigner) Sign(jwt.Claims) (string, error) {
	now := time.Now().Truncate(time.Second)
	return jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.RegisteredClaims{
		Issuer:   strconv.FormatInt(s.appID, 10),
		IssuedAt: jwt.NewNumericDate(now.Add(-clockDrift)),
		// GitHub refuses one that ends over ten minutes ahead of its own clock.
		ExpiresAt: jwt.NewNumericDate(now.Add(5 * time.Minute)),
	}).SignedString(s.key)
}

// WebURL returns the site of the App's GitHub.
func (a *App) WebURL() string {
	public := *a.wire.base
	public.User = nil
	return WebURL(public.String())
}

// Identity is the App as GitHub has it registered.
type Identity struct {
	ID      int64
	Slug    string
	HTMLURL string
	// Owner is the login of the App's account, or empty if an enterprise owns it.
	Owner string
	// Permissions maps a name such as "checks" to "read" or "write".
	Permissions map[string]string
	Events      []string
}

// Identity asks GitHub who the App is, which also proves its credentials.
func (a *App) Identity(ctx context.Context) (Identity, error) {
	type registeredApp struct {
		gogithub.App
		Permissions map[string]string `json:"permissions"` // go-github's lack merge_queues
	}
	app, err := repeatable(ctx, a.api, func(ctx context.Context, client *gogithub.Client) (registeredApp, *gogithub.Response, error) {
		return getAs[registeredApp](ctx, client, "app")
	})
	if err != nil {
		return Identity{}, err
	}
	identity := Identity{
		ID: app.GetID(), Slug: app.GetSlug(), HTMLURL: app.GetHTMLURL(), Owner: app.GetOwner().GetLogin(),
		Permissions: app.Permissions, Events: app.Events,
	}
	a.identity.Store(&identity)
	return identity, nil
}

// knownIdentity asks only if nobody has yet, as when GitHub was down at the start.
func (a *App) knownIdentity(ctx context.Context) (Identity, error) {
	if identity := a.identity.Load(); identity != nil {
		return *identity, nil
	}
	return a.Identity(ctx)
}

// Owner returns Identity.Owner, and remembers it.
func (a *App) Owner(ctx context.Context) (login string, err error) {
	identity, err := a.knownIdentity(ctx)
	return identity.Owner, err
}

func (a *App) appID() *int64 { return &a.id }

// wrote goes by the App that GitHub recorded, or else by the author's login.
func (a *App) wrote(ctx context.Context, comment listedComment) (bool, error) {
	name, isBot := strings.CutSuffix(strings.ToLower(comment.GetUser().GetLogin()), "[bot]")
	switch {
	case comment.GetUser().GetType() == "User": // a person can act "via" an App too
		return false, nil
	case comment.App != nil:
		return comment.App.GetID() == a.id, nil
	case !isBot:
		return false, nil
	}
	identity, err := a.knownIdentity(ctx)
	if err != nil {
		return false, err
	}
	if identity.Slug == "" { // GitHub does not promise one, which leaves the names that setup gives
		return strings.HasPrefix(name, "wheelwatch"), nil
	}
	return strings.EqualFold(name, identity.Slug), nil
}

// Delivery is one attempt to deliver a webhook.
type Delivery struct {
	ID int64
	// GUID is the X-GitHub-Delivery header, the same for each attempt.
	GUID        string
	DeliveredAt time.Time
	// StatusCode is our answer, or 0 if there was none.
	StatusCode    int
	Event, Action string
}

// Deliveries lists the attempts made since a time, newest first.
func (a *App) Deliveries(ctx context.Context, since time.Time) ([]Delivery, error) {
	var all []Delivery
	options := &gogithub.ListCursorOptions{PerPage: pageSize}
	for {
		page, err := repeatable(ctx, a.api, func(ctx context.Context, client *gogithub.Client) ([]*gogithub.HookDelivery, *gogithub.Response, error) {
			page, response, err := client.Apps.ListHookDeliveries(ctx, options)
			if err == nil {
				options.Cursor = response.Cursor
			}
			return page, response, err
		})
		if err != nil {
			return nil, err
		}
		for _, d := range page {
			if d.GetDeliveredAt().Before(since) {
				return all, nil
			}
			all = append(all, Delivery{
				ID: d.GetID(), GUID: d.GetGUID(), DeliveredAt: d.GetDeliveredAt().Time,
				StatusCode: d.GetStatusCode(), Event: d.GetEvent(), Action: d.GetAction(),
			})
		}
		if options.Cursor == "" {
			return all, nil
		}
	}
}

// Redeliver asks GitHub to send a delivery again. After a fault it may come
// twice, under the same GUID.
func (a *App) Redeliver(ctx context.Context, id int64) error {
	_, err := repeatable(ctx, a.api, func(ctx context.Context, client *gogithub.Client) (*gogithub.HookDelivery, *gogithub.Response, error) {
		return client.Apps.RedeliverHookDelivery(ctx, id)
	})
	return err
}

// Registration is a newly created App with its secrets. Its Identity has only
// the ID, the slug and the address.
type Registration struct {
	Identity
	PrivateKey, WebhookSecret string
}

// Register ends the manifest flow by exchanging its one-time code.
func Register(ctx context.Context, apiURL, code string) (Registration, error) {
	wire, err := newWire(apiURL, nil)
	if err != nil {
		return Registration{}, err
	}
	app, err := once(ctx, newAPI(wire, wire), func(ctx context.Context, client *gogithub.Client) (*gogithub.AppConfig, *gogithub.Response, error) {
		return client.Apps.CompleteAppManifest(ctx, url.PathEscape(code))
	})
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.Request = "POST /app-manifests/CODE/conversions" // the code is worth the App's key
	}
	return Registration{
		Identity:   Identity{ID: app.GetID(), Slug: app.GetSlug(), HTMLURL: app.GetHTMLURL()},
		PrivateKey: app.GetPEM(), WebhookSecret: app.GetWebhookSecret(),
	}, err
}
