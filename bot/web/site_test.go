package web_test

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/bot/web"
)

const secret = "shared by every replica"

// replica is the bot's pages on loopback, with an empty cache of its own.
type replica struct {
	*web.Pages
	analyzer *analyzer.Analyzer
	url      string
	// replies is locked while they are held back.
	replies *sync.RWMutex
}

// holdReplies makes every request wait until resume is called.
func (r replica) holdReplies() (resume func()) {
	r.replies.Lock()
	return sync.OnceFunc(r.replies.Unlock)
}

func newReplica(tb testing.TB, index *releasetest.Index, secret string) replica {
	tb.Helper()
	a, err := analyzer.New(analyzer.Options{IndexURL: index.URL, DataDir: tb.TempDir()})
	if err != nil {
		tb.Fatal(err)
	}
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	pages := web.New([]byte(secret), a, server.URL+"/", slog.New(slog.DiscardHandler))
	replies := &sync.RWMutex{}
	mux.HandleFunc(web.Prefix, func(w http.ResponseWriter, r *http.Request) {
		replies.RLock()
		defer replies.RUnlock()
		pages.ServeHTTP(w, r)
	})
	return replica{pages, a, server.URL, replies}
}

// site is one upgrade, compared and served.
type site struct {
	replica
	index  *releasetest.Index
	report report.Report
	link   string
}

func newSite(tb testing.TB, name, oldVersion, newVersion string, files ...string) site {
	tb.Helper()
	index, err := releasetest.NewIndex(files...)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(index.Close)
	s := site{replica: newReplica(tb, index, secret), index: index}
	s.report, err = s.analyzer.DiffVersions(tb.Context(), name, oldVersion, newVersion, nil)
	if err != nil || s.report.Earns(report.NotChecked) {
		tb.Fatal(err, s.report.Upgrades)
	}
	s.link = s.Link(&s.report.Upgrades[0])
	return s
}

func realSite(tb testing.TB, name, oldVersion, newVersion string) site {
	tb.Helper()
	return newSite(tb, name, oldVersion, newVersion, releasetest.Real(tb, name, oldVersion), releasetest.Real(tb, name, newVersion))
}

func (s site) fileIndex(path string) int {
	return slices.IndexFunc(s.report.Upgrades[0].Files, func(f report.File) bool { return f.Path == path })
}

// fileID is the anchor of one of the sample's files.
func (s site) fileID(name string) string {
	return fmt.Sprintf("#f%d", s.fileIndex("pulumi_demo/"+name))
}

const (
	hostileName = "<img src=x onerror=alert(1)>`a|b`@octocat.txt"
	hostileText = "</td></table><script>document.title='owned'</script> \x1b[2J \u202e"
)

// sampleSite has more findings and files than one page holds, a file of several
// parts whose last line is the cause of a finding, and hostile text.
func sampleSite(tb testing.TB) site {
	tb.Helper()
	oldFiles := map[string]string{"__init__.py": "", "user.py": "def get_user(name, grants=None):\n    return name\n", "guide.py": `"""Old words."""` + "\n"}
	newFiles := map[string]string{"__init__.py": "", "user.py": "def get_user(name):\n    return name\n", "guide.py": `"""New words."""` + "\n"}
	for i := range 150 {
		oldFiles["legacy.py"] += fmt.Sprintf("def get_legacy_%03d():\n    pass\n", i)
	}
	newFiles["legacy.py"] = "def get_modern():\n    pass\n"
	for i := range 450 {
		name := fmt.Sprintf("module_%03d.py", i)
		oldFiles[name], newFiles[name] = "_limit = 1\n", "_limit = 2\n"
	}
	oldFiles["zone.py"] = strings.Repeat("_size = 1\n", 1499) + "\ndef get_zone(name, region=None):\n    pass\n"
	newFiles["zone.py"] = strings.Repeat("_size = 2\n", 1499) + "\ndef get_zone(name, region):\n    pass\n"
	newFiles[hostileName] = hostileText + "\n"
	return demoSite(tb, "1.1.0rc1", oldFiles, newFiles)
}

// demoSite serves pulumi-demo's upgrade from 1.0.0.
func demoSite(tb testing.TB, newVersion string, oldFiles, newFiles map[string]string) site {
	tb.Helper()
	var wheels []string
	for version, files := range map[string]map[string]string{"1.0.0": oldFiles, newVersion: newFiles} {
		release := releasetest.Release{Name: "pulumi-demo", Version: version, Files: map[string]string{}}
		for name, content := range files {
			release.Files["pulumi_demo/"+name] = content
		}
		wheel, err := release.WriteWheel(tb.TempDir())
		if err != nil {
			tb.Fatal(err)
		}
		wheels = append(wheels, wheel)
	}
	return newSite(tb, "pulumi-demo", "1.0.0", newVersion, wheels...)
}

type reply struct {
	status int
	header http.Header
	body   string
}

func request(tb testing.TB, method, url string) reply {
	tb.Helper()
	req, err := http.NewRequestWithContext(tb.Context(), method, url, nil)
	if err != nil {
		tb.Fatal(err)
	}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		tb.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		tb.Fatal(err)
	}
	return reply{response.StatusCode, response.Header, string(body)}
}

// get returns a page that must exist.
func get(tb testing.TB, url string) string {
	tb.Helper()
	r := request(tb, http.MethodGet, url)
	if r.status != http.StatusOK {
		tb.Fatalf("%s: status %d", url, r.status)
	}
	return r.body
}
