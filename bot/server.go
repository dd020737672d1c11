package bot

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"
	"golang.org/x/sync/errgroup"

	"github.com/wheelwatch/wheelwatch/bot/web"
)

// A stop takes at most these three, which fit in the usual grace of 30 seconds.
const (
	requestDrain = 4 * time.Second
	jobDrain     = 20 * time.Second
	handBack     = 4 * time.Second
)

// maxConnections bounds the memory of callers that are not yet verified.
const maxConnections = 2048

// Serve answers webhooks on public, and runs jobs, until ctx ends. It then drains
// and closes the Bot. Metrics are served on private, unless that is nil.
func (b *Bot) Serve(ctx context.Context, public, private net.Listener) error {
	err := b.queue.Start(ctx)
	if err == nil {
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error { return b.serveHTTP(ctx, public, b.publicRoutes()) })
		addresses := []any{"address", public.Addr().String()}
		if private != nil {
			addresses = append(addresses, "metrics", private.Addr().String())
			routes := http.NewServeMux()
			routes.Handle("GET /metrics", promhttp.HandlerFor(b.metrics.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}))
			group.Go(func() error { return b.serveHTTP(ctx, private, routes) })
		}
		group.Go(func() error {
			b.keepRedelivering(ctx)
			return nil
		})
		b.logger.InfoContext(ctx, "listening", addresses...)
		err = group.Wait()
	}

	b.logger.InfoContext(ctx, "draining")
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), jobDrain+handBack)
	defer cancel()
	return errors.Join(err, b.queue.Stop(stopping))
}

func (b *Bot) publicRoutes() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", serveHome)
	routes.HandleFunc("POST /webhook", b.serveWebhook)
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	routes.HandleFunc("GET /readyz", b.serveReadiness)
	if b.pages != nil {
		routes.Handle(web.Prefix, b.pages)
	}
	return routes
}

//go:embed home.html
var homePage string

// serveHome answers the address that GitHub shows as the App's website.
func serveHome(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'")
	fmt.Fprint(w, homePage)
}

// serveReadiness leaves GitHub out: webhooks can be stored while its API is down.
func (b *Bot) serveReadiness(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
	defer cancel()
	if err := b.queue.Ready(ctx); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

func (b *Bot) serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       15 * time.Second,
		WriteTimeout:      30 * time.Second,
		IdleTimeout:       75 * time.Second, // longer than most proxies keep a connection
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(b.logger.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(netutil.LimitListener(listener, maxConnections)) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestDrain)
	defer cancel()
	if server.Shutdown(stopping) != nil {
		return server.Close()
	}
	return nil
}
