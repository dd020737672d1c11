package github

import (
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	// firstUnstatedWait is GitHub's advice for a limit that does not say when it ends.
	firstUnstatedWait = time.Minute
	maxWait           = time.Hour
	// calmPeriod without a limit starts the waits from the first again. A request
	// that succeeds does not: reads go on working under a limit on writes.
	calmPeriod = 10 * time.Minute
)

// rateLimit remembers one party's last rate limit, because asking again before
// it ends prolongs it.
type rateLimit struct {
	mutex sync.Mutex
	last  *Error
	// unstatedWait is the last wait that we had to choose ourselves.
	unstatedWait time.Duration
}

// inForce returns the limit that has not ended yet, or nil.
func (l *rateLimit) inForce() *Error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.last != nil && time.Now().Before(l.last.retryAt) {
		return l.last
	}
	return nil
}

// begin notes a limit. If GitHub did not say when it ends, begin decides: after
// one minute, then two, four and so on while the limit keeps coming back.
func (l *rateLimit) begin(failure *Error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	now := time.Now()
	if l.last == nil || now.Sub(l.last.retryAt) > calmPeriod {
		l.unstatedWait = 0
	}
	switch {
	case !failure.retryAt.IsZero():
	case l.last != nil && now.Before(l.last.retryAt):
		// Requests that were under way together have all met the same limit.
		failure.retryAt = l.last.retryAt
	default:
		l.unstatedWait = min(max(2*l.unstatedWait, firstUnstatedWait), maxWait)
		failure.retryAt = now.Add(l.unstatedWait)
	}
	l.last = failure
}

// statedEnd returns when a reply says that its limit ends, or the zero time.
func statedEnd(header http.Header) time.Time {
	after := func(wait time.Duration) time.Time { return time.Now().Add(min(max(wait, time.Second), maxWait)) }
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return after(time.Duration(seconds) * time.Second)
	}
	// A secondary limit comes with the primary one's reset time, which counts only at zero.
	reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64)
	if err != nil || header.Get("X-Ratelimit-Remaining") != "0" {
		return time.Time{}
	}
	// The reset time is on GitHub's clock, which ours may not agree with.
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return after(time.Unix(reset, 0).Sub(now))
}
