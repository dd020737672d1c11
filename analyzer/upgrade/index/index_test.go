package index_test

import (
	"crypto/md5"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/git-pkgs/purl"
	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

const (
	wheelName = "pulumi_demo-1.0.0-py3-none-any.whl"
	content   = "the bytes of a wheel"
)

var contentHash = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func reply(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, body)
	}
}

// withPage serves one link as the project's page, and everything else with file.
func withPage(link string, file http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/") {
			reply("text/html", `<a href="`+link+`">file</a>`)(w, r)
			return
		}
		file(w, r)
	}
}

func list(t *testing.T, address string) (*index.Project, error) {
	t.Helper()
	set, err := index.NewSet(address, nil, index.UserSettings{})
	if err != nil {
		t.Fatal(err)
	}
	selected, err := set.Select("pulumi-demo", "", index.Repository{})
	if err != nil {
		t.Fatal(err)
	}
	return selected.Project(t.Context(), "Pulumi_Demo", false)
}

func release(t *testing.T, address, version string) []index.File {
	t.Helper()
	project, err := list(t, address)
	if err != nil {
		t.Fatal(err)
	}
	files, err := project.Release(version)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func names(files []index.File) []string {
	var all []string
	for _, file := range files {
		all = append(all, file.Filename)
	}
	return all
}

func newDownloader(t *testing.T) *index.Downloader {
	return &index.Downloader{Cache: cache.New(t.TempDir(), 1<<20)}
}

func TestBothFormsOfPageSayTheSame(t *testing.T) {
	pages := map[string]http.HandlerFunc{
		"json": reply("application/vnd.pypi.simple.v1+json", `{"meta": {"api-version": "1.4"},
			"project-status": {"status": "quarantined"}, "files": [
			{"filename": "pulumi_demo-1.0.0-py3-none-any.whl", "url": "x", "hashes": {"sha256": "AB"}, "yanked": "a <bug>", "provenance": "p"},
			{"filename": "pulumi_demo-1.1.0.tar.gz", "url": "x", "hashes": {}, "yanked": true, "provenance": null},
			{"filename": "Pulumi.Demo-1.2-py3-none-any.whl", "url": "x", "hashes": {}, "yanked": false},
			{"filename": "pulumi_demo-2.0.0a1.tar.gz", "url": "x", "hashes": {}},
			{"filename": "pulumi_demo-not.a.version.tar.gz", "url": "x", "hashes": {}},
			{"filename": "pulumi_other-3.0-py3-none-any.whl", "url": "x", "hashes": {}},
			{"filename": "pulumi_demo-4.0-py3-none-any/../../x.whl", "url": "x", "hashes": {}}]}`),
		"html": reply("text/html; charset=utf-8", `<meta name="pypi:project-status" content="quarantined">
			<A HREF="/f/pulumi_demo-1.0.0-py3-none-any.whl#sha256=AB" data-yanked="a &lt;bug&gt;" data-provenance="p">x</A>
			<a href="pulumi_demo-1.1.0.tar.gz" data-yanked>x</a> <a href="../Pulumi.Demo-1.2-py3-none-any.whl?token=1">x</a>
			<a href="pulumi_demo-2.0.0a1.tar.gz">x</a> <a href="pulumi_demo-3.0-py2.7.egg">x</a> <a>none</a>`),
	}
	for form, page := range pages {
		t.Run(form, func(t *testing.T) {
			address := serve(t, page)
			project, err := list(t, address)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff([]string{"1.2", "2.0.0a1"}, project.Candidates("")); diff != "" || !project.Quarantined {
				t.Errorf("quarantined = %v; versions: %s", project.Quarantined, diff)
			}
			file := release(t, address, "v1.0")[0]
			if !file.Yanked || file.YankedReason != "a <bug>" || file.SHA256() != "ab" || !file.HasProvenance {
				t.Errorf("got %+v", file)
			}
			if _, err := project.Release("9"); !errors.Is(err, index.ErrNotFound) {
				t.Errorf("an unlisted version gave %v", err)
			}
		})
	}
}

func TestChoiceOfFile(t *testing.T) {
	var page strings.Builder
	for _, name := range []string{
		"1.0.tar.gz", "1.0-cp312-cp312-win_amd64.whl", "1.0-py3-none-any.whl", "1.0-2-py2.py3-none-any.whl", "1.0-10-py3-none-any.whl",
		"2.0.tar.gz", "2.0-cp312-cp312-win_amd64.whl",
	} {
		fmt.Fprintf(&page, `<a href="pulumi_demo-%s">x</a>`, name)
	}
	address := serve(t, reply("text/html", page.String()))
	first, second := release(t, address, "1.0"), release(t, address, "2.0")

	want := []string{
		"pulumi_demo-1.0-10-py3-none-any.whl", "pulumi_demo-1.0-2-py2.py3-none-any.whl",
		"pulumi_demo-1.0-py3-none-any.whl", "pulumi_demo-1.0-cp312-cp312-win_amd64.whl",
	}
	if diff := cmp.Diff(want, names(index.Installable(first))); diff != "" {
		t.Error(diff)
	}
	if got := names(index.Installable(second)); len(got) != 2 {
		t.Errorf("with no pure wheel the sdist can be chosen too; got %v", got)
	}
	if got := index.Counterpart(second[0], first).Filename; got != want[3] {
		t.Errorf("the counterpart of a Windows wheel is %s", got)
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	for want, test := range map[string]struct {
		handler     http.HandlerFunc
		unavailable bool
	}{
		"not found on the index": {handler: status(http.StatusNotFound)},
		"check its credentials":  {handler: status(http.StatusUnauthorized)},
		"503":                    {handler: status(http.StatusServiceUnavailable), unavailable: true},
		"not a Simple API page":  {handler: reply("image/png", "x")},
		"is not valid":           {handler: reply("application/vnd.pypi.simple.v1+json", "{")},
		"not version 1":          {handler: reply("application/vnd.pypi.simple.v1+json", `{"meta": {"api-version": "2.0"}}`)},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			_, err := list(t, serve(t, test.handler))
			if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, index.ErrUnavailable) != test.unavailable {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestDownloadsAreRetriedSharedAndHealed(t *testing.T) {
	var requests atomic.Int32
	address := serve(t, withPage(wheelName+"#sha256="+contentHash, func(w http.ResponseWriter, _ *http.Request) {
		switch requests.Add(1) {
		case 1:
			w.WriteHeader(http.StatusBadGateway)
		case 2:
			w.Header().Set("Content-Length", "1000")
			fmt.Fprint(w, "a longer reply that breaks off")
		default:
			fmt.Fprint(w, content)
		}
	}))
	file, downloader := release(t, address, "1.0.0")[0], newDownloader(t)
	fetch := func() string {
		download, err := downloader.Fetch(t.Context(), file)
		defer download.Release()
		if data, _ := os.ReadFile(download.Path); err != nil || download.Mismatch || string(data) != content {
			t.Errorf("got %q, %+v, %v", data, download, err)
		}
		return download.Path
	}
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() { fetch() })
	}
	callers.Wait()
	if requests.Load() != 3 {
		t.Errorf("made %d requests, want two failures and one download", requests.Load())
	}
	if err := os.WriteFile(fetch(), []byte("damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	fetch()
}

func TestListedHashesAreChecked(t *testing.T) {
	for fragment, mismatch := range map[string]bool{
		"": false, "#sha256=" + contentHash: false, fmt.Sprintf("#md5=%x", md5.Sum([]byte(content))): false,
		"#sha256=" + strings.Repeat("0", 64): true, "#sha256=../../x": true, "#md5=00": true,
	} {
		file := release(t, serve(t, withPage(wheelName+fragment, reply("application/zip", content))), "1.0.0")[0]
		download, err := newDownloader(t).Fetch(t.Context(), file)
		if err != nil || download.Mismatch != mismatch || download.SHA256 != contentHash {
			t.Errorf("%q: got %+v, %v", fragment, download, err)
		}
	}
}

func TestOversizedDownloadIsRefused(t *testing.T) {
	file := release(t, serve(t, withPage(wheelName, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(index.MaxDownloadSize+1))
	})), "1.0.0")[0]
	if _, err := newDownloader(t).Fetch(t.Context(), file); err == nil || !strings.Contains(err.Error(), "larger than") {
		t.Errorf("got %v", err)
	}
}

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	storage := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if headers := fmt.Sprint(r.Header); r.Header.Get("Authorization") != "" || strings.Contains(headers, "token") {
			t.Errorf("another origin received %s", headers)
		}
		if r.URL.Path == "/broken" {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, content)
	})
	for _, target := range []string{"/whole", "/broken"} {
		origin := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if user, password, _ := r.BasicAuth(); user != "token-user" || password != "p@ss" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			withPage(wheelName, http.RedirectHandler(storage+target+"?signature=presigned", http.StatusFound).ServeHTTP)(w, r)
		})
		file := release(t, strings.Replace(origin, "://", "://token-user:p%40ss@", 1), "1.0.0")[0]
		_, err := newDownloader(t).Fetch(t.Context(), file)
		if (err != nil) != (target == "/broken") {
			t.Errorf("%s: got %v", target, err)
		}
		if shown := fmt.Sprint(err, file.IndexID()); strings.Contains(shown, "token-user") || strings.Contains(shown, "presigned") {
			t.Errorf("a secret shows in %s", shown)
		}
	}
}

func TestWhichIndexServesWhom(t *testing.T) {
	t.Setenv("ACME_TOKEN", "secret")
	filename := filepath.Join(t.TempDir(), "indexes.yml")
	err := os.WriteFile(filename, []byte("\ufeffindexes:\r\n"+`
- url: https://index.example/acme/
  password_env: ACME_TOKEN
  repositories: [Acme/*]
  packages: [Acme_Pulumi_*]
  aliases: ["${PIP_INDEX_URL}", "https://PROXY.example/acme/"]
- url: https://index.example/acme
  repositories: [partner/infra]
- url: https://index.example/open
  repositories: [acme/site]
  public_repositories: true
`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	private, err := index.ReadPrivate(filename, nil)
	if err != nil {
		t.Fatal(err)
	}
	const mirror, acme, open, refused = "https://index.example/mirror", "https://index.example/acme", "https://index.example/open", ""
	infra, site := index.Repository{FullName: "acme/infra", Private: true}, index.Repository{FullName: "acme/site"}
	stranger := index.Repository{FullName: "other/infra", Private: true}
	for _, test := range []struct {
		main, name, named string
		repository        index.Repository
		want              string
	}{
		{mirror, "pulumi-aws", "", site, mirror},
		{mirror, "pulumi-aws", purl.DefaultRegistry("pypi") + "/simple/", site, mirror},
		{mirror, "pulumi-aws", strings.Replace(purl.DefaultRegistry("pypi"), "://", "://test.", 1), site, refused},
		{mirror, "pulumi-aws", "HTTPS://user:pw@INDEX.example:443/acme/", infra, acme},
		{mirror, "pulumi-aws", acme, index.Repository{}, acme},
		{mirror, "pulumi-aws", acme, site, refused},
		{mirror, "pulumi-aws", acme, stranger, refused},
		{mirror, "pulumi-aws", open, site, open},
		{mirror, "pulumi-aws", "https://index.example/unknown", infra, refused},
		{mirror, "acme-pulumi-net", "", infra, acme},
		{mirror, "acme-pulumi-net", "", stranger, refused},
		{"https://user:pw@index.example/mirror", "pulumi-aws", "", infra, mirror},
		{"https://user:pw@index.example/mirror", "pulumi-aws", "", site, refused},
		{"https://user:pw@index.example/mirror", "pulumi-aws", "", index.Repository{FullName: "other/infra", Private: true, Stranger: true}, refused},
		{acme, "pulumi-aws", "", index.Repository{FullName: "partner/infra", Private: true, Stranger: true}, acme},
		{mirror, "pulumi-aws", "", index.Repository{FullName: "other/infra", Stranger: true}, mirror},
		{acme, "pulumi-aws", "", stranger, refused},
		{acme, "pulumi-aws", "", infra, acme},
		{acme, "pulumi-aws", "", index.Repository{FullName: "partner/infra", Private: true}, acme},
		{mirror, "pulumi-aws", "${PIP_INDEX_URL}", infra, acme},
		{mirror, "pulumi-aws", "https://proxy.example/acme", infra, acme},
		{mirror, "pulumi-aws", "https://proxy.example/acme", stranger, refused},
	} {
		set, err := index.NewSet(test.main, private, index.UserSettings{})
		if err != nil {
			t.Fatal(err)
		}
		got := refused
		if selected, err := set.Select(test.name, test.named, test.repository); err == nil {
			got = selected.URL()
		}
		if got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestMainIndexKeepsItsCredentialsWhenItsAudienceIsListed(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "pw" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		withPage(wheelName, nil)(w, r)
	})
	set, err := index.NewSet(strings.Replace(address, "://", "://user:pw@", 1), []index.Private{{URL: address}}, index.UserSettings{})
	if err != nil {
		t.Fatal(err)
	}
	selected, err := set.Select("pulumi-demo", "", index.Repository{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := selected.Project(t.Context(), "pulumi-demo", false); err != nil {
		t.Error(err)
	}
}

func TestRepositoryPatternThatCannotMatchIsRefused(t *testing.T) {
	const address = "https://index.example/simple"
	for _, pattern := range []string{"*", "acme", "https://git.example/acme/infra", "acme/["} {
		if _, err := index.NewSet(address, []index.Private{{URL: address, Audience: index.Audience{Repositories: []string{pattern}}}}, index.UserSettings{}); err == nil {
			t.Errorf("%q was taken", pattern)
		}
	}
}

func TestLaterVersionOfTheHTMLFormIsRefused(t *testing.T) {
	if _, err := list(t, serve(t, reply("text/html", `<meta name="pypi:repository-version" content="2.0">`))); err == nil {
		t.Error("it was read")
	}
}
