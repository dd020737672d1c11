package github

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v62/github"
)

// The kinds of failure, to be tested with errors.Is. An *Error of none of
// these kinds is a request that GitHub will never accept.
var (
	// ErrRateLimited is a primary or secondary rate limit; RetryAt tells its end.
	ErrRateLimited = errors.New("rate limited")
	// ErrTransient may pass. A write that fails with it may have taken effect.
	ErrTransient = errors.New("temporary fault")
	// ErrGone means that the installation was suspended or deleted.
	ErrGone = errors.New("installation suspended or deleted")
	// ErrNotFound is also GitHub's answer for what the installation may not see.
	ErrNotFound = errors.New("not found")
	// ErrForbidden means that a permission is lacking, or the thing is locked.
	ErrForbidden = errors.New("forbidden")
	// ErrCredentials means that GitHub refused the App's ID or private key.
	ErrCredentials = errors.New("credentials refused")
	// ErrTooLarge means that a reply or a repository is past one of our limits.
	ErrTooLarge = errors.New("too large")
)

// Error is a failed request. Its text holds no token and no query string.
type Error struct {
	// Request is the method and the path.
	Request string
	// Status is 0 when no reply came.
	Status  int
	Message string

	kind    error
	retryAt time.Time
}

func (e *Error) Error() string {
	if e.Status == 0 {
		return fmt.Sprintf("GitHub: %s: %s", e.Request, e.Message)
	}
	return fmt.Sprintf("GitHub: %s: %d %s", e.Request, e.Status, e.Message)
}

// Unwrap returns the kind of failure, if it has one.
func (e *Error) Unwrap() error { return e.kind }

// RetryAt reports whether err is a rate limit, and when that ends.
func RetryAt(err error) (time.Time, bool) {
	failure, ok := errors.AsType[*Error](err)
	if !ok || !errors.Is(failure, ErrRateLimited) {
		return time.Time{}, false
	}
	return failure.retryAt, true
}

// IsMissing reports whether what a request names does not exist. GitHub answers
// 422 for a commit or a branch that it has dropped.
func IsMissing(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	dropped := ok && failure.Status == http.StatusUnprocessableEntity && failure.kind == nil
	return dropped || errors.Is(err, ErrNotFound)
}

// incomplete is a reply without something that must not be guessed.
func incomplete(what, lacking string) *Error {
	return &Error{Request: "reading " + what, Message: "the reply has no " + lacking, kind: ErrTransient}
}

// asError returns the *Error that the wire made, or else makes one of a reply
// that came but could not be read. The response may be nil.
func asError(response *gogithub.Response, err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	if response == nil || response.Request == nil {
		return &Error{Request: "a request", Message: redact(err.Error()), kind: ErrTransient}
	}
	return unreadable(response.Request, err)
}

func unreadable(request *http.Request, err error) *Error {
	if errors.Is(err, ErrTooLarge) {
		return newError(request, ErrTooLarge, err.Error())
	}
	return newError(request, ErrTransient, "unreadable reply: "+err.Error())
}

// secrets matches installation tokens, JWTs, and the query of a signed link.
const secrets = `gh[a-z]_[\w.-]+|eyJ[\w.-]+|\?[^\s"]+=[^\s"]*`

func newError(request *http.Request, kind error, message string) *Error {
	if _, token, ok := strings.Cut(request.Header.Get("Authorization"), " "); ok {
		message = strings.ReplaceAll(message, token, "[redacted]")
	}
	return &Error{Request: request.Method + " " + request.URL.Path, Message: redact(message), kind: kind}
}

// redact removes secrets from a message, and cuts it short.
func redact(message string) string {
	return fmt.Sprintf("%.300s", regexp.MustCompile(secrets).ReplaceAllString(message, "[redacted]"))
}

// refusal reads a reply with an error status.
func refusal(request *http.Request, response *http.Response) *Error {
	message := replyMessage(response)
	failure := newError(request, nil, message)
	failure.Status = response.StatusCode
	message = strings.ToLower(message)

	switch status := response.StatusCode; {
	case status == http.StatusTooManyRequests, status == http.StatusForbidden && isRateLimit(response.Header, message):
		failure.kind, failure.retryAt = ErrRateLimited, statedEnd(response.Header)
	case status == http.StatusUnprocessableEntity && strings.Contains(message, "submitted too quickly"):
		failure.kind, failure.retryAt = ErrRateLimited, statedEnd(response.Header)
	case status == http.StatusForbidden && strings.Contains(message, "suspended"):
		failure.kind = ErrGone
	case status == http.StatusForbidden:
		failure.kind = ErrForbidden
	case status == http.StatusUnauthorized:
		failure.kind = ErrCredentials
	case status == http.StatusNotFound, status == http.StatusGone:
		failure.kind = ErrNotFound
	case status == http.StatusRequestTimeout, status >= http.StatusInternalServerError:
		failure.kind = ErrTransient
	}
	return failure
}

func replyMessage(response *http.Response) string {
	var reply struct {
		Message string `json:"message"`
		// Errors holds strings or objects, depending on the endpoint.
		Errors json.RawMessage `json:"errors"`
	}
	if json.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&reply) != nil || reply.Message == "" {
		return http.StatusText(response.StatusCode)
	}
	return strings.TrimSpace(reply.Message + " " + string(reply.Errors))
}

func isRateLimit(header http.Header, message string) bool {
	return header.Get("Retry-After") != "" || header.Get("X-Ratelimit-Remaining") == "0" ||
		strings.Contains(message, "rate limit") || strings.Contains(message, "abuse")
}
