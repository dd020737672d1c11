package notes

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/notestest"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

const (
	provider, upstream = "acme/pulumi-demo", "acme/terraform-provider-demo"
	metadataAt         = "v2.0.0:provider/cmd/pulumi-resource-demo/bridge-metadata.json"

	oldChangelog = "## 3.4.0 (Unreleased)\n\nNOTES:\n* resource/demo_db: too old\n"
	newChangelog = `## 4.2.0 (Unreleased)

## 4.1.0 (May 2)

NOTES:
* resource/demo_db: backups start later

## 4.0.0 (May 1)

Read the [upgrade guide](https://docs.example/4).

BREAKING CHANGES:
* resource/demo_db: the id is a number ([#7](https://git.example/7))
* resource/demo_queue: is not used here

` + oldChangelog
)

var (
	oldCommit, newCommit = strings.Repeat("a", 40), strings.Repeat("b", 40)
	bothNotes            = []string{"breaking 4.0.0 sql.Instance: resource/demo_db: the id is a number", "note 4.1.0 sql.Instance: resource/demo_db: backups start later"}
	demoUpgrade          = Upgrade{
		Repository: "https://github.com/" + provider, Old: "1.9.0", New: "2.0.0",
		Used: []report.UsedSymbol{{Symbol: "sql.Instance", Token: "demo:sql/instance:Instance", Lines: []report.Location{{Path: "app.py", Line: 3}}}},
	}
)

type repositories = map[string]notestest.Repository

// bridged is a provider that wraps another as a submodule.
func bridged() repositories {
	address := "https://github.com/" + upstream + ".git"
	return repositories{
		provider: {
			Submodules: map[string]notestest.Submodule{"v1.9.0:upstream": {URL: address, Commit: oldCommit}, "v2.0.0:upstream": {URL: address, Commit: newCommit}},
			Files:      map[string]string{metadataAt: `{"auto-aliasing": {"resources": {"demo_db": {"current": "demo:sql/instance:Instance"}}}}`},
			Releases:   []notestest.Release{{Tag: "v2.0.0"}, {Tag: "v1.9.0"}},
		},
		upstream: {Files: map[string]string{oldCommit + ":CHANGELOG.md": oldChangelog, newCommit + ":CHANGELOG.md": newChangelog}},
	}
}

func serve(t *testing.T, all repositories) (*notestest.API, *Reader) {
	t.Helper()
	api := notestest.New(t, all)
	reader, err := NewReader(api.URL, cache.New(t.TempDir(), 1<<30))
	if err != nil {
		t.Fatal(err)
	}
	return api, reader
}

func summary(found *report.ReleaseNotes) (lines []string) {
	if found == nil {
		return nil
	}
	for _, n := range found.Notes {
		lines = append(lines, fmt.Sprintf("%s %s %s: %s", n.Kind, n.Version, n.Symbol, n.Text))
	}
	if found.Unread != "" {
		lines = append(lines, "unread: "+found.Unread)
	}
	return lines
}

func tokenOf(apiURL, holder string) Credentials {
	return Credentials{APIURL: apiURL, Holder: holder, Token: func(context.Context) (string, error) { return "secret", nil }}
}

func TestANoteHasItsSourceAndLinesAndIsCached(t *testing.T) {
	api, reader := serve(t, bridged())
	found := reader.Read(t.Context(), Credentials{}, demoUpgrade)
	want := report.ReleaseNote{
		Symbol: "sql.Instance", Kind: report.BreakingNote, Text: "resource/demo_db: the id is a number", Source: upstream, Version: "4.0.0",
		URL: "https://github.com/" + upstream + "/blob/" + newCommit + "/CHANGELOG.md?plain=1#L13", Lines: demoUpgrade.Used[0].Lines,
	}
	if diff := cmp.Diff(want, found.Notes[0]) + cmp.Diff([]string{"https://docs.example/4"}, found.Guides); diff != "" {
		t.Error(diff)
	}
	asked := len(api.Requests())
	if diff := cmp.Diff(found, reader.Read(t.Context(), Credentials{}, demoUpgrade)); diff != "" || len(api.Requests()) != asked || asked != 7 {
		t.Errorf("%d requests, then %d in all\n%s", asked, len(api.Requests()), diff)
	}
}

func TestWhereNotesAreFound(t *testing.T) {
	inGoMod := func(all repositories, oldText, newText string) {
		clear(all[provider].Submodules)
		all[provider].Files["v1.9.0:provider/go.mod"] = "module p\nrequire github.com/acme/terraform-provider-other v1.0.0 // indirect\n" + oldText
		all[provider].Files["v2.0.0:provider/go.mod"] = "module p\n" + newText
	}
	majors := strings.TrimSuffix(newChangelog, oldChangelog)
	const dropped = "## 3.5.0\nNOTES:\n* resource/demo_db: dropped\n" + oldChangelog
	withDropped := []string{bothNotes[0], bothNotes[1], "note 3.5.0 sql.Instance: resource/demo_db: dropped"}
	for name, test := range map[string]struct {
		change func(repositories)
		want   []string
	}{
		"a submodule": {func(repositories) {}, bothNotes},
		"saved on Windows": {func(all repositories) {
			all[upstream].Files[oldCommit+":CHANGELOG.md"] = "\ufeff" + oldChangelog
			all[upstream].Files[newCommit+":CHANGELOG.md"] = strings.ReplaceAll(newChangelog, "\n", " \r\n")
		}, bothNotes},
		"go.mod": {func(all repositories) {
			inGoMod(all, "require github.com/"+upstream+"/v3 v3.4.0\n", "require github.com/"+upstream+"/v4 v4.0.0\n")
			all[upstream].Files["v4.0.0:CHANGELOG.md"] = newChangelog
		}, bothNotes[:1]},
		"a fork in go.mod": {func(all repositories) {
			const replaced = "require github.com/first/terraform-provider-demo v0.0.0\nreplace github.com/first/terraform-provider-demo => github.com/" + upstream + " v1.0.1-0.20230101000000-"
			inGoMod(all, replaced+oldCommit[:12]+"\n", replaced+newCommit[:12]+"\n")
			all[upstream].Files[oldCommit[:12]+":CHANGELOG.md"], all[upstream].Files[newCommit[:12]+":CHANGELOG.md"] = oldChangelog, newChangelog
		}, bothNotes},
		"the older table of names": {func(all repositories) {
			all[provider].Files[metadataAt] = `{"renames": {"resources": {"demo:sql/instance:Instance": "demo_db"}}}`
		}, bothNotes},
		"an older major in its own file": {func(all repositories) {
			all[upstream].Files[newCommit+":CHANGELOG.md"], all[upstream].Files[newCommit+":CHANGELOG_v3.md"] = majors, dropped
		}, withDropped},
		"an older major on its branch": {func(all repositories) {
			all[upstream].Files[newCommit+":CHANGELOG.md"], all[upstream].Files["release/3.x:CHANGELOG.md"] = majors, dropped
		}, withDropped},
		"an older major nowhere": {func(all repositories) { all[upstream].Files[newCommit+":CHANGELOG.md"] = majors },
			append(bothNotes[:2:2], "unread: the changelog of "+upstream+" has nothing before version 4")},
		"a changelog given up for releases": {func(all repositories) {
			all[upstream] = notestest.Repository{
				Files:    map[string]string{oldCommit + ":CHANGELOG.md": oldChangelog, newCommit + ":CHANGELOG.md": oldChangelog},
				Tags:     map[string]string{"v5.0.0": oldCommit, "v5.1.0": newCommit},
				Releases: []notestest.Release{{Tag: "v5.2.0", Body: "## Breaking\n* demo_db: later"}, {Tag: "v5.1.0", Body: "### ⚠️ Breaking Changes\n* Resize `demo_db` by @a in https://git.example/pull/1"}},
			}
		}, []string{"breaking 5.1.0 sql.Instance: Resize `demo_db`"}},
		"the provider's own changelog": {func(all repositories) {
			all[provider] = notestest.Repository{Files: map[string]string{"v2.0.0:CHANGELOG.md": "## [2.0.0]\n### Removed\n- `sql.Instance` forgets\n## [1.9.0]\n"}}
		}, []string{"breaking 2.0.0 sql.Instance: `sql.Instance` forgets"}},
		"a major far behind a late fix": {func(all repositories) {
			releases := []notestest.Release{{Tag: "v1.9.0"}}
			for minor := 70; minor > 0; minor-- {
				releases = append(releases, notestest.Release{Tag: fmt.Sprintf("v2.%d.0", minor)})
			}
			all[provider] = notestest.Repository{Releases: append(releases, notestest.Release{Tag: "v2.0.0", Body: "* Breaking: `Instance` moves"})}
		}, []string{"breaking 2.0.0 sql.Instance: Breaking: `Instance` moves"}},
		"no such repository": {func(all repositories) { clear(all) }, []string{"unread: " + provider + " was not found"}},
	} {
		all := bridged()
		test.change(all)
		_, reader := serve(t, all)
		if diff := cmp.Diff(test.want, summary(reader.Read(t.Context(), Credentials{}, demoUpgrade))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestNothingIsAskedWithoutNeed(t *testing.T) {
	api, reader := serve(t, bridged())
	elsewhere := notestest.New(t, bridged())
	unnamed := []string{"unread: the release names no repository on GitHub"}
	for name, test := range map[string]struct {
		change func(*Upgrade)
		want   []string
	}{
		"nothing is used":       {func(u *Upgrade) { u.Used = nil }, nil},
		"a downgrade":           {func(u *Upgrade) { u.Old = "3.0.0" }, nil},
		"an address elsewhere":  {func(u *Upgrade) { u.Repository = elsewhere.URL + "/github.com/" + provider }, unnamed},
		"a name that is a path": {func(u *Upgrade) { u.Repository = "https://github.com/acme/.." }, unnamed},
	} {
		upgrade := demoUpgrade
		test.change(&upgrade)
		if diff := cmp.Diff(test.want, summary(reader.Read(t.Context(), Credentials{}, upgrade))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	if asked := len(api.Requests()) + len(elsewhere.Requests()); asked > 0 {
		t.Errorf("made %d requests", asked)
	}
}

func TestATokenGoesOnlyToItsIssuer(t *testing.T) {
	for _, isIssuer := range []bool{true, false} {
		api, reader := serve(t, bridged())
		issuer := map[bool]string{true: api.URL + "/", false: ""}[isIssuer]
		if diff := cmp.Diff(bothNotes, summary(reader.Read(t.Context(), tokenOf(issuer, "1"), demoUpgrade))); diff != "" {
			t.Error(diff)
		}
		for _, request := range api.Requests() {
			if hasToken := request.Header.Get("Authorization") != ""; hasToken != isIssuer {
				t.Errorf("%s has a token: %t", request.URL, hasToken)
			}
		}
	}
}

func TestAPrivateRepositoryIsNotRead(t *testing.T) {
	all := bridged()
	all[upstream] = notestest.Repository{IsPrivate: true, Files: all[upstream].Files}
	api, reader := serve(t, all)
	want := []string{"unread: " + upstream + " was not found"}
	if diff := cmp.Diff(want, summary(reader.Read(t.Context(), tokenOf(api.URL, "1"), demoUpgrade))); diff != "" {
		t.Error(diff)
	}
}

func TestAFaultIsOneLine(t *testing.T) {
	elsewhere := notestest.New(t, bridged())
	for _, test := range []struct {
		answer  http.HandlerFunc
		want    string
		isPause bool
	}{
		{func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }, "answered 502", false},
		{func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) }, "rate limit", true},
		{func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }, "malformed", false},
		{func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, maxReplyBytes+1)) }, "over 16 MiB", false},
		{func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusFound)
		}, "answered 302", false},
		{func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "could not be reached", true},
	} {
		api, reader := serve(t, bridged())
		api.Intercept(func(w http.ResponseWriter, r *http.Request) bool { test.answer(w, r); return true })
		if found := reader.Read(t.Context(), tokenOf(api.URL, "1"), demoUpgrade); !strings.Contains(found.Unread, test.want) {
			t.Errorf("got %q, want %q", found.Unread, test.want)
		}
		// No fault is cached, but some leave the API alone for a while.
		api.Intercept(nil)
		if found := reader.Read(t.Context(), tokenOf(api.URL, "1"), demoUpgrade); (found.Unread != "") != test.isPause {
			t.Errorf("after %q: %v", test.want, summary(found))
		}
	}
	if len(elsewhere.Requests()) > 0 {
		t.Error("a redirect led off the API")
	}
}

func TestASlowAPIIsGivenUp(t *testing.T) {
	api, reader := serve(t, bridged())
	api.Intercept(func(_ http.ResponseWriter, r *http.Request) bool { <-r.Context().Done(); return true })
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if found := reader.Read(ctx, Credentials{}, demoUpgrade); found.Unread != errSlow.Error() {
		t.Errorf("got %v", summary(found))
	}
}

func TestTheLastOfARateLimitIsLeftToReviews(t *testing.T) {
	api, reader := serve(t, bridged())
	api.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("X-Ratelimit-Limit", "5000")
		w.Header().Set("X-Ratelimit-Remaining", "900")
		return false
	})
	if found := reader.Read(t.Context(), tokenOf(api.URL, "1"), demoUpgrade); found.Unread != errRateLimited.Error() || len(api.Requests()) != 1 {
		t.Errorf("got %v after %d requests", summary(found), len(api.Requests()))
	}
	api.Intercept(nil)
	if diff := cmp.Diff(bothNotes, summary(reader.Read(t.Context(), tokenOf(api.URL, "2"), demoUpgrade))); diff != "" {
		t.Errorf("another installation: %s", diff)
	}
}
