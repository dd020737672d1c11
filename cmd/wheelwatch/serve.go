package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"runtime"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/release/notes"
	"github.com/wheelwatch/wheelwatch/bot"
	"github.com/wheelwatch/wheelwatch/bot/setup"
)

const threadsPerCore = 4

type serveCommand struct {
	AppID          int64  `env:"WHEELWATCH_APP_ID" placeholder:"ID" help:"The GitHub App's ID."`
	PrivateKeyFile string `env:"WHEELWATCH_PRIVATE_KEY_FILE" placeholder:"FILE" help:"The App's private key, in PEM form."`
	WebhookSecret  string `env:"WHEELWATCH_WEBHOOK_SECRET" placeholder:"SECRET" help:"The secret that webhooks are signed with."`
	GitHubAPIURL   string `name:"github-api-url" env:"WHEELWATCH_GITHUB_API_URL" placeholder:"URL" help:"The API's base, such as https://HOST/api/v3 (default: github.com's)."`

	Listen        string `env:"WHEELWATCH_LISTEN" default:":8080" placeholder:"HOST:PORT" help:"Where to answer webhooks, health checks and diff pages (default: ${default})."`
	MetricsListen string `env:"WHEELWATCH_METRICS_LISTEN" placeholder:"HOST:PORT" help:"Where to serve Prometheus metrics (default: nowhere)."`
	PublicURL     string `env:"WHEELWATCH_PUBLIC_URL" placeholder:"URL" help:"Where people reach this server. Without it there are no diff pages."`
	DatabaseURL   string `env:"WHEELWATCH_DATABASE_URL" placeholder:"URL" help:"PostgreSQL database that replicas share (default: SQLite in the data folder)."`

	Workers  uint16     `env:"WHEELWATCH_WORKERS" placeholder:"N" help:"Pull requests to review at one time (default: 16)."`
	LogLevel slog.Level `env:"WHEELWATCH_LOG_LEVEL" default:"info" placeholder:"LEVEL" help:"debug, info, warn or error (default: ${default})."`
	notesAPIFlag
	analyzerFlags
}

// Help is shown by kong.
func (*serveCommand) Help() string {
	return `Webhooks go to POST /webhook. Settings that are not given come from the
credentials that setup saved in the data folder.

Examples:

  wheelwatch serve
  wheelwatch serve --listen 127.0.0.1:8080 --metrics-listen 127.0.0.1:9090`
}

// Run serves until the process is told to stop.
func (c *serveCommand) Run(ctx context.Context) error {
	slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: c.LogLevel})))
	// Go makes a goroutine wait 10 ms or more behind each busy one. With threads to
	// spare, the kernel lets a webhook overtake the comparisons.
	runtime.GOMAXPROCS(threadsPerCore * runtime.GOMAXPROCS(0))
	c.MemoryMB = uint32(limitMemory(cmp.Or(int64(c.MemoryMB)*mebibyte, analyzer.DefaultMemoryBudget)) / mebibyte)
	config, err := c.config()
	if err != nil {
		return err
	}
	public, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer public.Close()
	var private net.Listener
	if c.MetricsListen != "" {
		if private, err = net.Listen("tcp", c.MetricsListen); err != nil {
			return fmt.Errorf("--metrics-listen: %w", err)
		}
		defer private.Close()
	}
	server, err := bot.New(ctx, config)
	if err != nil {
		return err
	}
	slog.InfoContext(ctx, "starting", "version", currentVersion(), "app", config.AppID, "memory_mb", c.MemoryMB)
	return server.Serve(ctx, public, private)
}

func (c *serveCommand) config() (bot.Config, error) {
	saved, err := setup.Load(c.DataDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return bot.Config{}, err
	}
	if c.AppID != 0 && c.AppID != saved.AppID {
		saved = setup.Credentials{} // they are another App's
	}
	// A value that was read from a file tends to end in a newline.
	given := func(flag, fallback string) string { return cmp.Or(strings.TrimSpace(flag), fallback) }
	config := bot.Config{
		AppID: cmp.Or(c.AppID, saved.AppID), PrivateKey: []byte(saved.PrivateKey),
		WebhookSecret: given(c.WebhookSecret, saved.WebhookSecret), GitHubAPIURL: given(c.GitHubAPIURL, saved.APIURL),
		PublicURL: given(c.PublicURL, saved.PublicURL), DatabaseURL: given(c.DatabaseURL, ""),
		DataDir: c.DataDir, Workers: int(c.Workers),
	}
	if c.PrivateKeyFile != "" {
		if config.PrivateKey, err = readKey(c.PrivateKeyFile); err != nil {
			return bot.Config{}, fmt.Errorf("--private-key-file: %w", err)
		}
	}
	c.notes.APIURL = notes.ChooseAPI(c.NotesAPIURL, config.GitHubAPIURL)
	config.Analyzer, err = c.newServerAnalyzer()
	return config, err
}

func readKey(path string) ([]byte, error) {
	if len(path) > 1024 { // an error from the file system would quote it
		return nil, errors.New("give the path of the key's file, not the key")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}
