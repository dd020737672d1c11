// Package bot is the GitHub App's server. It answers a webhook as soon as the
// request is stored, and does the work from the queue, so that a slow review or a
// restart loses nothing. When Dependabot opens pull request 7:
//
//	webhook.go   POST /webhook is read and its signature verified
//	events.go    the event becomes a request for the subject "pull/7"; GitHub gets 202
//	queue/       a job for that subject starts, on this node or another
//	review/      the job runs the analyzer, and writes the comment and the check run
//	github/      makes its calls to GitHub
//	web/         serves the diff page that the comment links to
//
// Had the server been down, redeliver.go would have asked GitHub to send the
// webhook again. Package setup registers the App in the first place.
package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v4"
	"golang.org/x/sync/semaphore"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/queue"
	"github.com/wheelwatch/wheelwatch/bot/review"
	"github.com/wheelwatch/wheelwatch/bot/setup"
	"github.com/wheelwatch/wheelwatch/bot/web"
)

// defaultWorkers is how many pull requests one node reviews at a time. Most of a
// review is spent waiting for GitHub.
const defaultWorkers = 16

// standby is how many more reviews a node takes on, in line or waiting for a download.
const standby = 256

// Analyzer checks proposals and reopens their releases. An *analyzer.Analyzer is one.
type Analyzer interface {
	review.Analyzer
	web.Analyzer
}

// Config is all that a Bot needs.
type Config struct {
	AppID int64
	// PrivateKey is in PEM form.
	PrivateKey    []byte
	WebhookSecret string
	// GitHubAPIURL is empty for github.com.
	GitHubAPIURL string
	// PublicURL is where people reach the server. Without it there are no diff pages.
	PublicURL string
	// DatabaseURL names a PostgreSQL database. Without it, SQLite is used in DataDir.
	DatabaseURL string
	DataDir     string
	Workers     int
	Analyzer    Analyzer
	// Logger defaults to slog's.
	Logger *slog.Logger
}

// Bot is one node of the App.
type Bot struct {
	app     *github.App
	queue   *queue.Queue
	pages   *web.Pages
	metrics *metrics
	logger  *slog.Logger

	secret []byte
	// bodies is the memory for large webhooks that are not yet verified.
	bodies *semaphore.Weighted
}

// New checks the App's credentials and opens the database, which Serve closes.
func New(ctx context.Context, config Config) (*Bot, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	b := &Bot{
		metrics: newMetrics(), logger: cmp.Or(config.Logger, slog.Default()),
		secret: []byte(config.WebhookSecret), bodies: semaphore.NewWeighted(bodyBudget),
	}
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	var err error
	b.app, err = github.NewApp(github.Config{
		APIURL: config.GitHubAPIURL, AppID: config.AppID, PrivateKey: config.PrivateKey,
		SpoolDir: config.DataDir, Observe: b.metrics.observeGitHub,
	})
	if err != nil {
		return nil, err
	}
	if err := b.checkApp(ctx, config.AppID); err != nil {
		return nil, err
	}

	reviewer := &review.Reviewer{App: b.app, Analyzer: config.Analyzer, Logger: b.logger, Observe: b.metrics.observeRun}
	if config.PublicURL != "" {
		// Every replica has the private key, and unlike a webhook secret that
		// somebody chose, it cannot be guessed from the links that it signs.
		key, err := jwt.ParseRSAPrivateKeyFromPEM(config.PrivateKey)
		if err != nil {
			return nil, err
		}
		b.pages = web.New(key.D.Bytes(), config.Analyzer, config.PublicURL, b.logger)
		reviewer.PageURL = b.pages.Link
	}
	b.queue, err = queue.Open(ctx, queue.Options{
		DatabaseURL: config.DatabaseURL, Dir: config.DataDir, Workers: cmp.Or(config.Workers, defaultWorkers),
		Standby: standby, DrainTimeout: jobDrain, Handler: reviewer.Run, Logger: b.logger,
	})
	if err != nil {
		return nil, err
	}
	reviewer.Queue = b.queue
	b.metrics.registry.MustRegister(backlogCollector{b.queue})
	return b, nil
}

func (c Config) validate() error {
	var missing []string
	if c.AppID == 0 {
		missing = append(missing, "App ID (WHEELWATCH_APP_ID)")
	}
	if len(c.PrivateKey) == 0 {
		missing = append(missing, "private key (WHEELWATCH_PRIVATE_KEY_FILE)")
	}
	if strings.TrimSpace(c.WebhookSecret) == "" {
		missing = append(missing, "webhook secret (WHEELWATCH_WEBHOOK_SECRET)")
	}
	if len(missing) > 0 {
		return fmt.Errorf("no %s; `wheelwatch setup` creates the App and saves its credentials", strings.Join(missing, ", no "))
	}
	if c.PublicURL != "" && !setup.IsPlainURL(c.PublicURL) {
		return errors.New("the public URL (WHEELWATCH_PUBLIC_URL) must look like https://HOST")
	}
	return nil
}

// checkApp fails only for what a restart with other settings must mend. Whatever
// can be mended on GitHub is logged, and webhooks are stored meanwhile.
func (b *Bot) checkApp(ctx context.Context, appID int64) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	identity, err := b.app.Identity(ctx)
	switch {
	case errors.Is(err, github.ErrCredentials):
		return fmt.Errorf("GitHub refused the credentials of App %d; check the App ID, the private key and this machine's clock: %w", appID, err)
	case errors.Is(err, github.ErrNotFound) && strings.Contains(err.Error(), "Integration not found"):
		return fmt.Errorf("GitHub does not know App %d; check the App ID and the API URL: %w", appID, err)
	case errors.Is(err, github.ErrNotFound): // a proxy may pass on only the calls that reviews need
		b.logger.ErrorContext(ctx, "cannot check the App's credentials; check the API URL if reviews fail too", "error", err)
		return nil
	case err != nil:
		b.logger.WarnContext(ctx, "cannot check the App's credentials; starting anyway", "error", err)
		return nil
	}
	if permissions, events := setup.Lacks(identity); len(permissions)+len(events) > 0 {
		b.logger.ErrorContext(ctx, "the App lacks permissions or events; add them in its settings on GitHub",
			"app", identity.HTMLURL, "permissions", permissions, "events", events)
	}
	return nil
}

// Backlog counts the unfinished jobs of all replicas.
func (b *Bot) Backlog(ctx context.Context) (queue.Backlog, error) { return b.queue.Backlog(ctx) }
