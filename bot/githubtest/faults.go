package githubtest

import (
	"cmp"
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// Fault spoils one reply.
type Fault struct {
	// Status is the error to answer with. 0 cuts the connection mid-reply.
	Status int
	// Message makes the reply a JSON error instead of a proxy's page.
	Message string
	// AfterEffect lets the request take effect first.
	AfterEffect bool
}

type plannedFault struct {
	route string
	Fault
}

type faults struct {
	planned []plannedFault
	share   float64
	random  *rand.Rand
	before  func(route, path string)
	limits  RateLimits
}

// FailNext spoils the next requests to a route, one for each fault.
func (s *Server) FailNext(route string, faults ...Fault) {
	defer s.lock()()
	for _, fault := range faults {
		s.faults.planned = append(s.faults.planned, plannedFault{route, fault})
	}
}

// FailShare spoils a share of all replies, half of them after taking effect.
// A share of 0 ends that.
func (s *Server) FailShare(share float64, seed uint64) {
	defer s.lock()()
	s.faults.share, s.faults.random = share, rand.New(rand.NewPCG(seed, seed))
}

// BeforeRequest calls hook before each request is handled. The hook may block,
// or act on the stand-in, for instance to push in the middle of a review.
func (s *Server) BeforeRequest(hook func(route, path string)) {
	defer s.lock()()
	s.faults.before = hook
}

func (s *Server) nextFault(route string, r *http.Request) *Fault {
	unlock := s.lock()
	hook := s.faults.before
	unlock()
	if hook != nil {
		hook(route, r.URL.Path)
	}

	defer s.lock()()
	f := &s.faults
	if i := slices.IndexFunc(f.planned, func(p plannedFault) bool { return p.route == route }); i >= 0 {
		fault := f.planned[i].Fault
		f.planned = slices.Delete(f.planned, i, i+1)
		return &fault
	}
	if f.share == 0 || f.random.Float64() >= f.share {
		return nil
	}
	statuses := []int{0, http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
	return &Fault{Status: statuses[f.random.IntN(len(statuses))], AfterEffect: f.random.IntN(2) == 0}
}

// write answers in place of the reply whose body is data.
func (f *Fault) write(w http.ResponseWriter, data []byte) {
	if f.Message != "" {
		w.WriteHeader(f.Status)
		_ = json.NewEncoder(w).Encode(refuse(f.Status, f.Message).body) // the client may have gone
		return
	}
	if f.Status != 0 {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(f.Status)
		_, _ = io.WriteString(w, "<html><title>Unicorn!</title></html>") // likewise
		return
	}
	if len(data) > 0 {
		_, _ = w.Write(data[:len(data)/2]) // likewise
		_ = http.NewResponseController(w).Flush()
	}
	panic(http.ErrAbortHandler)
}

// RateLimits apply to each installation by itself. Zero means no limit.
type RateLimits struct {
	// Requests in each Window is the primary limit: GitHub's is 5,000 an hour.
	Requests int
	Window   time.Duration
	// Writes in each WriteWindow is a secondary limit: GitHub's is 80 a minute.
	Writes      int
	WriteWindow time.Duration
}

// SetRateLimits sets the limits, which are answered with 403 and 429 in turn.
func (s *Server) SetRateLimits(limits RateLimits) {
	defer s.lock()()
	s.faults.limits = limits
}

// Limit is a rate limit that a test imposes.
type Limit struct {
	// Status is 403 or 429.
	Status    int
	Secondary bool
	// Silent leaves out a secondary limit's Retry-After header.
	Silent bool
	For    time.Duration
}

// Limit refuses the installation's requests for a while.
func (i *Installation) Limit(limit Limit) {
	defer i.server.lock()()
	i.quota.imposed, i.quota.imposedUntil = limit, time.Now().Add(limit.For)
}

type quota struct {
	requests, writes window
	imposed          Limit
	imposedUntil     time.Time
	refusals         int
}

type window struct {
	used int
	ends time.Time
}

// spend counts a request, and reports whether it is within the limit.
func (w *window) spend(limit int, length time.Duration) bool {
	if now := time.Now(); now.After(w.ends) {
		*w = window{ends: now.Add(length)}
	}
	w.used++
	return limit == 0 || w.used <= limit
}

func (c *call) spendQuota() (refusal reply, ok bool) {
	q, limits := &c.installation.quota, c.server.faults.limits
	within := q.requests.spend(limits.Requests, cmp.Or(limits.Window, time.Hour))
	remaining := 4999
	if limits.Requests > 0 {
		remaining = max(limits.Requests-q.requests.used, 0)
	}
	c.reportQuota(remaining, q.requests.ends)

	status := []int{http.StatusForbidden, http.StatusTooManyRequests}[q.refusals%2]
	switch {
	case time.Now().Before(q.imposedUntil):
		return c.rateLimited(q.imposed, q.imposedUntil), false
	case !within:
		return c.rateLimited(Limit{Status: status}, q.requests.ends), false
	case c.Method != http.MethodGet && !q.writes.spend(limits.Writes, limits.WriteWindow):
		return c.rateLimited(Limit{Status: status, Secondary: true}, q.writes.ends), false
	}
	return reply{}, true
}

func (c *call) reportQuota(remaining int, reset time.Time) {
	c.header.Set("X-Ratelimit-Limit", strconv.Itoa(cmp.Or(c.server.faults.limits.Requests, 5000)))
	c.header.Set("X-Ratelimit-Remaining", strconv.Itoa(remaining))
	c.header.Set("X-Ratelimit-Reset", strconv.FormatInt(reset.Unix()+1, 10))
}

func (c *call) rateLimited(limit Limit, until time.Time) reply {
	c.installation.quota.refusals++
	status := cmp.Or(limit.Status, http.StatusForbidden)
	if !limit.Secondary {
		c.reportQuota(0, until)
		return refuse(status, "API rate limit exceeded for installation ID "+strconv.FormatInt(c.installation.ID, 10)+".")
	}
	if !limit.Silent {
		c.header.Set("Retry-After", strconv.Itoa(int(math.Ceil(time.Until(until).Seconds()))))
	}
	return refuse(status, "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.")
}
