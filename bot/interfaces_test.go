package bot_test

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// BenchmarkInterfaces times the real binary through each way that users call it, with
// nothing cached unless the name says so. Every pull request here breaks one line.
func BenchmarkInterfaces(b *testing.B) {
	linode, gcp := bump{"pulumi-linode", "5.3.0", "5.4.0"}, bump{"pulumi-gcp", "8.41.1", "9.0.0"}
	linodeCode := files{
		"Pulumi.yaml": "name: infra\nruntime: python\n",
		"__main__.py": "import pulumi_linode\npulumi_linode.User('a', email='a', username='a', placement_group_grants=[])\n",
	}
	for _, subject := range []timedProposal{
		{name: "small", bumps: []bump{linode}, code: linodeCode},
		{name: "six providers", code: linodeCode, bumps: []bump{
			linode, {"pulumi-vault", "6.7.0", "7.0.0"}, {"pulumi-keycloak", "5.3.5", "6.0.0"}, {"pulumi-gitlab", "7.0.0", "8.0.0"},
			{"pulumi-cloudflare", "5.49.1", "6.0.0"}, {"pulumi-aws", "7.50.0", "7.51.0"},
		}},
		{name: "large", bumps: []bump{gcp}, code: gcpRepository(1000), projects: 100},
		{name: "tenfold", bumps: []bump{gcp}, code: gcpRepository(10_000), projects: 1000},
	} {
		b.Run(subject.name+"/loopback", func(b *testing.B) { subject.timeAll(b, nil) })
		b.Run(subject.name+"/network", func(b *testing.B) { subject.timeAll(b, new(network).carry) })
	}
}

type bump struct{ name, oldVersion, newVersion string }

// timedProposal is a repository, and a pull request that moves its pins.
type timedProposal struct {
	name  string
	bumps []bump
	code  files
	// projects is how many further projects have the same pins.
	projects int
}

// trees returns the base, and the files that the pull request changes.
func (p timedProposal) trees() (base, changes files) {
	var oldPins, newPins string
	for _, one := range p.bumps {
		oldPins += one.name + "==" + one.oldVersion + "\n"
		newPins += one.name + "==" + one.newVersion + "\n"
	}
	base, changes = maps.Clone(p.code), files{"requirements.txt": newPins}
	base["requirements.txt"] = oldPins
	for i := range p.projects {
		folder, library := fmt.Sprintf("projects/p%d/", i), fmt.Sprintf("library%d\n", i)
		base[folder+"requirements.txt"], changes[folder+"requirements.txt"] = oldPins+library, newPins+library
		base[folder+"Pulumi.yaml"] = "name: project\nruntime: python\n"
		base[folder+"__main__.py"] = "import " + strings.ReplaceAll(p.bumps[0].name, "-", "_") + "\n"
	}
	return base, changes
}

func (p timedProposal) timeAll(b *testing.B, carry func(http.Handler) http.Handler) {
	w := newWorld(b, githubtest.Options{Network: carry})
	for _, one := range p.bumps {
		for _, version := range []string{one.oldVersion, one.newVersion} {
			w.must(w.index.Add(releasetest.Listed{Path: releasetest.Real(b, one.name, version), MetadataApart: true}))
		}
	}
	if carry != nil {
		w.interceptIndex(func(rw http.ResponseWriter, r *http.Request, index http.Handler) { carry(index).ServeHTTP(rw, r) })
	}
	base, changes := p.trees()
	repo := w.installation.CreateRepo("timed", base)
	clone := gitClone{w, b.TempDir()}
	clone.git("init", "--initial-branch=main")
	clone.commit(base)
	clone.timeCommand(b, "plan", timedCommand{arguments: "plan"})

	clone.git("switch", "--create", "upgrade")
	clone.commit(changes)
	clone.timeCommand(b, "check", timedCommand{arguments: "check --base main", status: 1})
	clone.timeCommand(b, "check cached", timedCommand{arguments: "check --base main", status: 1, dataDir: b.TempDir()})
	clone.timeCommand(b, "fix", timedCommand{arguments: "fix --base main --diff", status: 1})
	clone.timeCommand(b, "action", timedCommand{arguments: "action", status: 1, env: func() []string { return clone.workflowJob(repo, changes) }})
	w.timeServer(b, repo, changes)
}

type timedCommand struct {
	arguments string
	status    int
	// dataDir is filled by a run that is not timed. Without one, each run has an empty cache.
	dataDir string
	// env gives each run further variables. It may be nil.
	env func() []string
}

func (c gitClone) timeCommand(b *testing.B, name string, timed timedCommand) {
	binary, err := buildBinary()
	c.must(err)
	once := func(b *testing.B) time.Duration {
		dataDir := timed.dataDir
		if dataDir == "" {
			dataDir = b.TempDir()
		}
		command := c.command(binary, append(strings.Fields(timed.arguments), "--index-url", c.index.URL, "--data-dir", dataDir)...)
		if timed.env != nil {
			command.Env = append(command.Env, timed.env()...)
		}
		started := time.Now()
		output, err := command.Output()
		if command.ProcessState.ExitCode() != timed.status {
			b.Fatalf("%s: %v\n%s", timed.arguments, err, output)
		}
		return time.Since(started)
	}
	b.Run(name, func(b *testing.B) {
		if timed.dataDir != "" {
			once(b)
		}
		reportMean(b, func() time.Duration { return once(b) })
	})
}

// workflowJob opens a pull request, and returns the variables of a runner that has checked it out.
func (c gitClone) workflowJob(repo *githubtest.Repo, changes files) []string {
	var pull *githubtest.Pull
	c.github.Hold(func() { pull = repo.OpenPull(changes) })
	merge, err := c.command("git", "rev-parse", "HEAD").Output()
	c.must(err)
	event := filepath.Join(c.TempDir(), "event.json")
	payload := fmt.Sprintf(`{"pull_request": {"number": %d, "head": {"sha": %q}, "base": {"sha": "main"}}}`, pull.Number, pull.Head())
	c.must(os.WriteFile(event, []byte(payload), 0o600))
	c.Cleanup(func() {
		if len(pull.Comments()) != 1 {
			c.Error("the action wrote no comment")
		}
	})
	return []string{
		"GITHUB_EVENT_NAME=pull_request", "GITHUB_EVENT_PATH=" + event, "GITHUB_SHA=" + strings.TrimSpace(string(merge)),
		"GITHUB_REPOSITORY=" + repo.FullName, "GITHUB_API_URL=" + c.github.APIURL, "RUNNER_TEMP=" + c.TempDir(),
		"GITHUB_TOKEN=" + c.installation.Token(githubtest.ActionsLogin, map[string]string{"pull_requests": "write", "metadata": "read"}),
	}
}

// timeServer times a webhook until its comment, and the first view of the page that the comment links to.
func (w *world) timeServer(b *testing.B, repo *githubtest.Repo, changes files) {
	const publicURL = "https://wheelwatch.example"
	review := func(b *testing.B, dataDir string) (toComment, toPage time.Duration) {
		w.config.DataDir = dataDir
		server := w.spawnAlone(launch{env: []string{"WHEELWATCH_PUBLIC_URL=" + publicURL}})
		defer server.kill()
		var pull *githubtest.Pull
		opened := w.github.Hold(func() { pull = repo.OpenPull(changes) })
		started := time.Now()
		w.deliver(opened...)
		w.await("the comment", func() bool { return len(pull.AppComments()) > 0 })
		toComment = time.Since(started)
		w.await("an idle server", server.idle)
		w.assert(pull, "failure", "Breaks 1 line")

		path := regexp.MustCompile(publicURL + `([^)#\s]+)`).FindStringSubmatch(pull.AppComments()[0].Body)[1]
		started = time.Now()
		if status, text := get(server.url + path); status != http.StatusOK {
			b.Fatalf("the page gave %d: %s", status, text)
		}
		return toComment, time.Since(started)
	}
	b.Run("webhook", func(b *testing.B) {
		var toPages time.Duration
		reportMean(b, func() time.Duration {
			toComment, toPage := review(b, b.TempDir())
			toPages += toPage
			return toComment
		})
		b.ReportMetric(toPages.Seconds()/float64(b.N), "s/page")
	})
	b.Run("webhook cached", func(b *testing.B) {
		dataDir := b.TempDir()
		review(b, dataDir)
		reportMean(b, func() time.Duration {
			toComment, _ := review(b, dataDir)
			return toComment
		})
	})
}

// reportMean leaves out of a benchmark's figure whatever a run does to prepare.
func reportMean(b *testing.B, run func() time.Duration) {
	var total time.Duration
	for b.Loop() {
		total += run()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(total.Seconds()/float64(b.N), "s/op")
}

const (
	networkLatency        = 50 * time.Millisecond
	networkBytesPerSecond = 20e6
)

// network delays each reply, and has all replies share one line.
type network struct {
	mutex sync.Mutex
	// freeAt is when the line will have carried all that it has been given.
	freeAt time.Time
}

func (n *network) carry(server http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(networkLatency)
		server.ServeHTTP(carriedReply{w, n}, r)
	})
}

type carriedReply struct {
	http.ResponseWriter
	network *network
}

func (c carriedReply) Write(data []byte) (int, error) {
	// A sleep lasts a little longer than asked, which must not slow the line.
	const slack = 5 * time.Millisecond
	n := c.network
	n.mutex.Lock()
	if idleSince := time.Now().Add(-slack); n.freeAt.Before(idleSince) {
		n.freeAt = idleSince
	}
	n.freeAt = n.freeAt.Add(time.Duration(float64(len(data)) / networkBytesPerSecond * float64(time.Second)))
	arrival := n.freeAt
	n.mutex.Unlock()
	time.Sleep(time.Until(arrival))
	return c.ResponseWriter.Write(data)
}
