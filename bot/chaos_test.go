package bot_test

import (
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/githubtest"
	"github.com/wheelwatch/wheelwatch/bot/queue/queuetest"
)

const installations, kills = 20, 8

// victimCount is larger in the full run, which has the same faults.
func victimCount() int {
	if os.Getenv("WHEELWATCH_TEST_FULL") != "" {
		return 500
	}
	return 200
}

// These two are the longest tests. As subtests, they would start after all the others.

func TestNothingIsLostOrDoubledOnOneNodeWithSQLite(t *testing.T) { runChaos(t, 1, "") }

func TestNothingIsLostOrDoubledOnThreeReplicasWithPostgreSQL(t *testing.T) {
	runChaos(t, 3, queuetest.Postgres(t))
}

// victim is a pull request, with the answer that its newest head deserves.
type victim struct {
	*githubtest.Pull
	version string
}

func (v victim) complaint() string {
	conclusion, notes := "success", 0
	if v.version != harmless {
		conclusion, notes = "failure", 1
	}
	comments, check := v.AppComments(), v.Check()
	if len(comments) != 1 || !strings.Contains(comments[0].Body, v.Head()[:7]) || !strings.Contains(comments[0].Body, v.version) ||
		check.Conclusion != conclusion || len(check.Annotations) != notes || !strings.Contains(check.Summary, v.version) {
		return fmt.Sprintf("want %s at %s for %s, got %+v and %+v", conclusion, v.Head(), v.version, comments, check)
	}
	return ""
}

func runChaos(t *testing.T, replicas int, databaseURL string) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	random := rand.New(rand.NewPCG(1, uint64(replicas)))
	nodes := w.startCluster(replicas, databaseURL)

	// Kills follow GitHub's request count, so that on any machine they hit work.
	// A review makes more requests than there are kills.
	requestsPerKill := int64(victimCount())
	var requests atomic.Int64
	killNow := make(chan struct{}, kills)
	w.github.BeforeRequest(func(_, _ string) {
		if count := requests.Add(1); count%requestsPerKill == 0 && count/requestsPerKill <= kills {
			killNow <- struct{}{}
		}
	})
	w.github.FailShare(0.2, 1)
	w.github.SetRateLimits(githubtest.RateLimits{Requests: 60, Window: 2 * time.Second, Writes: 10, WriteWindow: time.Second})

	var accounts []*githubtest.Installation
	var repos []*githubtest.Repo
	for i := range installations {
		accounts = append(accounts, w.github.Install(fmt.Sprint("team", i)))
		repos = append(repos, accounts[i].CreateRepo("infra", project()))
	}
	acted := make(chan []victim, 1)
	go func() { acted <- w.openAndPush(repos, random) }()
	for kill := range kills {
		select {
		case <-killNow:
			nodes.restart(kill % replicas)
			// A slow machine may never reach the limits by itself.
			accounts[kill].Limit(githubtest.Limit{Secondary: kill%2 == 0, For: 5 * time.Second})
		case <-time.After(patience):
			t.Fatalf("work stopped after %d requests", requests.Load())
		}
	}
	victims := <-acted

	// The faults go on. An idle queue is not enough, since deliveries may be missing.
	// A slow machine gets as long as it needs, while the answers keep coming.
	fewestWrong, deadline := len(victims), time.Now().Add(patience)
	for ; time.Now().Before(deadline); time.Sleep(500 * time.Millisecond) {
		isIdle := nodes.processes[0].Load().idle()
		wrong := len(slices.DeleteFunc(slices.Clone(victims), func(v victim) bool { return v.complaint() == "" }))
		if wrong < fewestWrong {
			fewestWrong, deadline = wrong, time.Now().Add(patience)
		}
		if wrong == 0 && isIdle {
			break
		}
	}
	for _, v := range victims {
		if complaint := v.complaint(); complaint != "" {
			t.Error(complaint)
		}
	}
	for _, w.repo = range repos {
		w.assertAllConcluded()
	}
	w.assertChaosWasReal()
	if _, race, found := strings.Cut(w.log.String(), "DATA RACE"); found {
		t.Errorf("a server had a data race: %.4000s", race)
	}
}

// openAndPush opens the pull requests and pushes to half of them, twice. Their
// webhooks are shuffled, some are sent twice, and some are kept for a later round.
func (w *world) openAndPush(repos []*githubtest.Repo, random *rand.Rand) []victim {
	victims := make([]victim, victimCount())
	var webhooks []githubtest.Webhook
	for round := range 3 {
		webhooks = append(webhooks, w.github.Hold(func() {
			for i := range victims {
				v, version := &victims[i], []string{harmless, breaking, alsoBreaking}[random.IntN(3)]
				change := pin(version)
				change["README.md"] = fmt.Sprint(i, round)
				if round == 0 {
					v.Pull, v.version = repos[i%installations].OpenPull(change), version
				} else if random.IntN(2) == 0 {
					v.ForcePush(change)
					v.version = version
				}
			}
		})...)
		random.Shuffle(len(webhooks), func(i, j int) { webhooks[i], webhooks[j] = webhooks[j], webhooks[i] })
		webhooks = append(webhooks, webhooks[:len(webhooks)/5]...)
		late := len(webhooks) / 4 * min(2-round, 1)
		for _, webhook := range webhooks[late:] {
			w.github.Deliver(webhook)
			time.Sleep(10 * time.Millisecond)
		}
		webhooks = webhooks[:late]
	}
	return victims
}

// assertChaosWasReal keeps the test from passing because a fault never struck.
func (w *world) assertChaosWasReal() {
	w.Helper()
	counts := map[string]int{}
	for _, request := range w.github.Requests() {
		counts["requests"]++
		switch {
		case request.Status == 0 || request.Status >= http.StatusInternalServerError:
			counts["failed"]++
		case request.Status == http.StatusForbidden || request.Status == http.StatusTooManyRequests:
			counts["limited"]++
		}
		if strings.HasPrefix(request.Route, "DELETE ") {
			w.Errorf("a second comment had to be deleted: %s", request.Path)
		}
	}
	for _, delivery := range w.github.Deliveries() {
		if delivery.Redelivery {
			counts["redelivered"]++
		}
	}
	counts["rescues"] = strings.Count(w.log.String(), "resuming the jobs")
	w.Log(counts)
	if counts["failed"] < counts["requests"]/6 || counts["limited"] == 0 || counts["redelivered"] == 0 || counts["rescues"] == 0 {
		w.Error("some kind of fault is missing")
	}
}

// cluster is some processes behind a load balancer that does not notice deaths.
type cluster struct {
	world     *world
	launches  []launch
	processes []atomic.Pointer[process]
}

func (w *world) startCluster(replicas int, databaseURL string) *cluster {
	c := &cluster{world: w, processes: make([]atomic.Pointer[process], replicas)}
	binary, err := buildLikeTheTests()
	w.must(err)
	for i := range replicas {
		c.launches = append(c.launches, launch{binary: binary, dataDir: w.TempDir(), databaseURL: databaseURL})
		c.processes[i].Store(w.spawn(c.launches[i]))
	}
	balancer := httptest.NewServer(&httputil.ReverseProxy{
		ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(request *httputil.ProxyRequest) {
			if node := c.processes[rand.IntN(replicas)].Load(); node != nil { // or else it answers 502
				address, _ := url.Parse(node.url)
				request.SetURL(address)
			}
		},
	})
	w.Cleanup(balancer.Close)
	w.github.SetWebhookURL(balancer.URL + "/webhook")
	return c
}

func (c *cluster) restart(i int) {
	c.processes[i].Load().kill()
	c.processes[i].Store(nil) // its port may become somebody else's
	time.Sleep(200 * time.Millisecond)
	c.processes[i].Store(c.world.spawn(c.launches[i]))
}
