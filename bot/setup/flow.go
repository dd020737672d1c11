package setup

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/github"
)

//go:embed start.html
var startPage string

// flow is one run of GitHub's manifest flow.
type flow struct {
	Options
	store *store
	page  *template.Template
	out   io.Writer
	// state is known only to whoever was shown the start link. Without it,
	// somebody else could have the credentials of an App of theirs saved here.
	state string

	mutex    sync.Mutex
	finished bool
	outcome  chan outcome
}

type outcome struct {
	app    github.Registration
	backup string
	err    error
}

// Run leads a browser through GitHub's manifest flow, from a page that it serves
// on listener, and saves the new App's credentials. It tells out what to do.
func Run(ctx context.Context, options Options, listener net.Listener, out io.Writer) error {
	options, err := options.cleaned()
	if err != nil {
		return err
	}
	store, err := openStore(options.DataDir, options.Replace)
	if err != nil {
		return err
	}
	defer store.close()
	f := &flow{
		Options: options, store: store, page: template.Must(template.New("start").Parse(startPage)),
		out: out, state: rand.Text(), outcome: make(chan outcome, 1),
	}

	if code := strings.TrimSpace(options.Code); code != "" {
		app, err := github.Register(ctx, f.APIURL, code)
		if err != nil {
			return err
		}
		return f.report(f.save(app))
	}

	fmt.Fprintf(out, "To create the GitHub App, open this page in a browser:\n\n  http://%s/?state=%s\n\n", browsable(listener.Addr()), f.state)
	if err := f.serve(ctx, listener); err != nil {
		return err
	}
	select {
	case result := <-f.outcome:
		return f.report(result)
	default:
		return errors.New("stopped before the App was created")
	}
}

func browsable(address net.Addr) string {
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("localhost:%d", tcp.Port)
	}
	return address.String()
}

// serve returns when there is an outcome or ctx ends, but not in the middle of
// an exchange, which would lose the key.
func (f *flow) serve(ctx context.Context, listener net.Listener) error {
	ctx, finish := context.WithCancel(ctx)
	defer finish()
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", f.withState(f.serveStart))
	routes.HandleFunc("GET /created", f.withState(func(w http.ResponseWriter, r *http.Request) {
		if f.serveCreated(w, r) {
			finish()
		}
	}))
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}

func (f *flow) withState(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("state")), []byte(f.state)) != 1 {
			http.Error(w, "This is not the link that `wheelwatch setup` printed.", http.StatusForbidden)
			return
		}
		next(w, r)
	}
}

func (f *flow) serveStart(w http.ResponseWriter, r *http.Request) {
	// The Host is ours as the browser sees it, also through a forwarded port.
	app := f.manifest("http://" + r.Host + "/created")
	encoded, err := json.Marshal(app)
	if err == nil {
		err = f.page.Execute(w, struct {
			App             manifest
			Action, Encoded string
		}{app, f.newAppURL() + "?state=" + f.state, string(encoded)})
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// serveCreated is where GitHub sends the browser back to.
func (f *flow) serveCreated(w http.ResponseWriter, r *http.Request) (finished bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	code := r.URL.Query().Get("code")
	if code == "" || f.finished {
		http.Error(w, "There is no new App to save. See the terminal.", http.StatusBadRequest)
		return f.finished
	}
	app, err := github.Register(context.WithoutCancel(r.Context()), f.APIURL, code)
	// The App exists by now, and its code lasts an hour. A 401 or 403 comes from a
	// proxy or an allow list, which can be mended meanwhile.
	if err != nil && !github.IsMissing(err) {
		http.Error(w, err.Error()+"\n\nGitHub has created the App. Within an hour, reload this page to try again. "+
			"If setup must be restarted first, give it --code with the code in this page's address.", http.StatusBadGateway)
		return false
	}

	var result outcome
	if err != nil {
		result.err = fmt.Errorf("%w; if GitHub lists the new App, check the API URL and run setup again with --code, "+
			"or delete the App and start anew", err)
	} else {
		result = f.save(app)
	}
	if result.err != nil {
		http.Error(w, result.err.Error(), http.StatusInternalServerError)
	} else {
		http.Redirect(w, r, installURL(app), http.StatusSeeOther)
	}
	f.finished = true
	f.outcome <- result
	return true
}

func installURL(app github.Registration) string {
	return strings.TrimRight(app.HTMLURL, "/") + "/installations/new"
}

func (f *flow) save(app github.Registration) outcome {
	backup, err := f.store.save(Credentials{
		AppID: app.ID, APIURL: f.APIURL, WebhookSecret: app.WebhookSecret, PrivateKey: app.PrivateKey, PublicURL: f.PublicURL,
	})
	return outcome{app, backup, err}
}

// report says what to do next, or returns the outcome's error.
func (f *flow) report(result outcome) error {
	if result.err != nil {
		return result.err
	}
	out := f.out
	fmt.Fprintf(out, "Created the App %s (ID %d). Its credentials are in %s.\n", result.app.Slug, result.app.ID, f.store.path)
	if result.backup != "" {
		fmt.Fprintf(out, "The earlier credentials are now in %s.\n", result.backup)
	}
	if result.app.WebhookSecret == "" {
		fmt.Fprintln(out, "GitHub made no webhook secret. Set one on the App's settings page, and in WHEELWATCH_WEBHOOK_SECRET.")
	}
	fmt.Fprintf(out, "\nStart `wheelwatch serve` behind %s, and install the App on your repositories:\n\n  %s\n", f.PublicURL, installURL(result.app))
	return nil
}
