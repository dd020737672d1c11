package index

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

// passwordLifetime is how long a password that was read is used. It is well under
// the 15 minutes of the shortest token that an index is known to issue.
const passwordLifetime = 5 * time.Minute

// login is an index's user name and password. A nil login sends none.
type login struct {
	username string
	// read fetches the password as it is now. It is nil for one that never changes.
	read func(context.Context) (string, error)

	mutex    sync.Mutex
	password string
	readAt   time.Time
}

func fixedLogin(credentials *url.Userinfo) *login {
	if credentials == nil {
		return nil
	}
	password, _ := credentials.Password()
	return &login{username: credentials.Username(), password: password}
}

// current returns the password. It reads it again if it is old, or is the one that
// the index has just refused.
func (l *login) current(ctx context.Context, refused string) (string, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.read == nil || (time.Since(l.readAt) < passwordLifetime && l.password != refused) {
		return l.password, nil
	}
	password, err := l.read(ctx)
	if password = strings.TrimSpace(password); err == nil && password == "" {
		err = errors.New("it is empty")
	}
	if err != nil {
		return "", permanent{fmt.Errorf("%w: its password could not be read: %w", ErrUnavailable, err)}
	}
	l.password, l.readAt = password, time.Now()
	return password, nil
}

// readPasswordFile leaves the file's path out of its error, which a comment may show.
func readPasswordFile(filename string) (string, error) {
	text, err := os.ReadFile(filename)
	if withPath, ok := errors.AsType[*os.PathError](err); ok {
		err = fmt.Errorf("password_file: %w", withPath.Err)
	}
	return string(document.Decode(text)), err
}

// originAuth adds a login to requests for one origin. Doing so for each hop keeps
// it from following a redirect, even to a subdomain or another port, where
// net/http would let it through.
type originAuth struct {
	next   http.RoundTripper
	origin *url.URL
	login  *login
}

func (a originAuth) RoundTrip(request *http.Request) (*http.Response, error) {
	if a.login == nil || request.URL.Scheme != a.origin.Scheme || canonicalHost(request.URL) != a.origin.Host {
		return a.next.RoundTrip(request)
	}
	password, err := a.login.current(request.Context(), "")
	if err != nil {
		return nil, err
	}
	reply, err := a.send(request, password)
	if err != nil || (reply.StatusCode != http.StatusUnauthorized && reply.StatusCode != http.StatusForbidden) {
		return reply, err
	}
	// The token may have expired since it was read.
	renewed, err := a.login.current(request.Context(), password)
	if err == nil && renewed == password {
		return reply, nil
	}
	_ = reply.Body.Close()
	if err != nil {
		return nil, err
	}
	return a.send(request, renewed)
}

func (a originAuth) send(request *http.Request, password string) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.SetBasicAuth(a.login.username, password)
	return a.next.RoundTrip(request)
}
