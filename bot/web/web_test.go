package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/bot/web"
)

func TestPageIsLockedDown(t *testing.T) {
	s := sampleSite(t)
	for _, url := range []string{s.link, s.link + "?file=0&fragment=file", s.link + "x"} {
		header := request(t, http.MethodGet, url).header
		for name, want := range map[string]string{
			"Content-Security-Policy": "default-src 'none'", "Referrer-Policy": "no-referrer",
			"X-Robots-Tag": "noindex", "X-Content-Type-Options": "nosniff",
		} {
			if got := header.Get(name); !strings.Contains(got, want) || strings.Contains(got, "unsafe") {
				t.Errorf("%s: %q, want %q", name, got, want)
			}
		}
	}
	if r := request(t, http.MethodPost, s.link); r.status != http.StatusMethodNotAllowed {
		t.Errorf("POST: status %d", r.status)
	}
}

func TestTamperedLinkIsNotFoundAndFetchesNothing(t *testing.T) {
	s := sampleSite(t)
	cold := newReplica(t, s.index, secret)
	token := strings.TrimPrefix(s.link, s.url+web.Prefix)
	payload, signature, _ := strings.Cut(token, ".")
	other := s.report.Upgrades[0]
	other.Package = "pulumi-private"
	otherPayload, _, _ := strings.Cut(strings.TrimPrefix(s.Link(&other), s.url+web.Prefix), ".")
	foreign := newReplica(t, s.index, "another bot's secret")

	tokens := []string{
		"", payload, payload + ".", token + "=", token + "/", token[:len(token)-1], otherPayload + "." + signature,
		strings.TrimPrefix(foreign.Link(&s.report.Upgrades[0]), foreign.url+web.Prefix),
	}
	for i := range token {
		tokens = append(tokens, token[:i]+map[bool]string{true: "B", false: "A"}[token[i] == 'A']+token[i+1:])
	}
	before := len(s.index.Requests())
	for _, altered := range tokens {
		if r := request(t, http.MethodGet, cold.url+web.Prefix+altered); r.status != http.StatusNotFound {
			t.Errorf("%q: status %d", altered, r.status)
		}
	}
	if fetched := s.index.Requests()[before:]; len(fetched) > 0 {
		t.Errorf("the index was asked for %v", fetched)
	}
}

func TestLinkWorksOnAReplicaThatNeverSawIt(t *testing.T) {
	s := sampleSite(t)
	cold := newReplica(t, s.index, secret)
	link := strings.Replace(s.link, s.url, cold.url, 1)

	s.index.SetDown(true)
	if r := request(t, http.MethodGet, link); r.status != http.StatusBadGateway || !strings.Contains(r.body, "could not be read") {
		t.Errorf("with the index down: status %d", r.status)
	}
	s.index.SetDown(false)
	if get(t, link) != get(t, s.link) {
		t.Error("the replicas show different pages")
	}
}

func TestAddedProviderHasAPage(t *testing.T) {
	s := sampleSite(t)
	added := s.report.Upgrades[0]
	added.OldFile = nil
	if body := get(t, s.Link(&added)); !strings.Contains(body, "(added)") {
		t.Error("the page does not say that the provider was added")
	}
	if link := s.Link(&report.Upgrade{Package: "pulumi-demo", Kind: report.Removed}); link != "" {
		t.Errorf("a removed provider has the link %s", link)
	}
}

func TestOddQueries(t *testing.T) {
	s := sampleSite(t)
	for query, want := range map[string]int{
		"file=99999":                        http.StatusNotFound,
		"file=1&cause=99999":                http.StatusNotFound,
		"file=1&cause=0&parts=99999":        http.StatusOK,
		"fragment=summary":                  http.StatusNotFound,
		"fragment=file":                     http.StatusNotFound,
		"file=-3&part=x&line=Q":             http.StatusOK,
		"file=1&part=9223372036854775807":   http.StatusOK,
		"file=1&line=R99999999999999999999": http.StatusOK,
		"list=code&from=9223372036854775807&level=%22%3E%3Ci+id=evil%3E&q=%22%3E%3Ci+id=evil%3E&path=%ff": http.StatusOK,
	} {
		if r := request(t, http.MethodGet, s.link+"?"+query); r.status != want || strings.Contains(r.body, "<i id=evil") {
			t.Errorf("%s: status %d, want %d and no markup from the query", query, r.status, want)
		}
	}
}

func TestLinksWorkWithoutTheScript(t *testing.T) {
	s := sampleSite(t)
	zone := s.fileIndex("pulumi_demo/zone.py")
	for query, want := range map[string]string{
		"q=GET_ZONE+region":                     fmt.Sprintf(`href="?file=%d&amp;cause=`, zone),
		fmt.Sprintf("file=%d&line=R9000", zone): "The new file has no line 9000.",
		fmt.Sprintf("file=%d&line=R1501", zone): fmt.Sprintf(`id="f%dR1501"`, zone),
		"list=findings&from=100":                "get_legacy_149",
		"list=code&from=400":                    "module_449.py",
	} {
		if strings.Contains(get(t, s.link), want) || !strings.Contains(get(t, s.link+"?"+query), want) {
			t.Errorf("?%s should bring %s onto the page", query, want)
		}
	}
}

func TestAnSDKKeptInTheRepositoryHasNoPage(t *testing.T) {
	releases, err := analyzer.New(analyzer.Options{IndexURL: "https://index.example/simple", DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	wheel, folder := &report.Artifact{Filename: "demo.whl"}, &report.Artifact{Folder: "sdks/demo"}
	for _, files := range [][2]*report.Artifact{{folder, folder}, {folder, wheel}, {wheel, folder}, {nil, folder}} {
		if link := newPages(releases).Link(&report.Upgrade{OldFile: files[0], NewFile: files[1], Files: make([]report.File, 1)}); link != "" {
			t.Errorf("%+v to %+v has the link %s", files[0], files[1], link)
		}
	}
}
