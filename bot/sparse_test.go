package bot_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// sparse returns a running world whose GitHub leaves some keys out of every
// reply, and answers 404 to the reads whose paths match unknown.
func sparse(t *testing.T, unknown string, keys ...string) *world {
	t.Helper()
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.intercept(func(rw http.ResponseWriter, r *http.Request, github http.Handler) {
		if unknown != "" && r.Method == http.MethodGet && regexp.MustCompile(unknown).MatchString(r.URL.Path) {
			http.NotFound(rw, r)
			return
		}
		reply := httptest.NewRecorder()
		github.ServeHTTP(reply, r)
		body := without(reply.Body.Bytes(), keys)
		maps.Copy(rw.Header(), reply.Header())
		rw.Header().Del("Content-Length")
		rw.WriteHeader(reply.Code)
		_, _ = rw.Write(body)
	})
	w.start()
	return w
}

// without drops keys at any depth of a JSON text.
func without(text []byte, keys []string) []byte {
	var object map[string]json.RawMessage
	var list []json.RawMessage
	switch {
	case json.Unmarshal(text, &object) == nil && object != nil:
		for key, value := range object {
			if object[key] = without(value, keys); slices.Contains(keys, key) {
				delete(object, key)
			}
		}
		text, _ = json.Marshal(object)
	case json.Unmarshal(text, &list) == nil && list != nil:
		for i := range list {
			list[i] = without(list[i], keys)
		}
		text, _ = json.Marshal(list)
	}
	return text
}

func TestAReviewNeedsOnlyTheEssentialsOfEachReply(t *testing.T) {
	for name, test := range map[string]struct{ unknown, keys string }{
		"pull request": {keys: "comments state repo number html_url"},
		"comparison":   {keys: "files base_commit"},
		"tree":         {keys: "size mode truncated"},
		"check run":    {unknown: "check-runs", keys: "conclusion output completed_at external_id"},
		"comment":      {keys: "performed_via_github_app type created_at updated_at completed_at"},
		"App":          {unknown: "^/app$|deliveries", keys: "performed_via_github_app"},
	} {
		t.Run(name, func(t *testing.T) {
			w := sparse(t, test.unknown, strings.Fields(test.keys)...)
			pull := w.repo.OpenPull(pin(breaking))
			w.expect(pull, "failure", "/acme/infra/blob/"+pull.Head()+"/__main__.py#L3")
			pull.Comment(githubtest.Maintainer, "/accept")
			w.expect(pull, "neutral", githubtest.Maintainer)
			pull.Push(pin(alsoBreaking))
			w.expect(pull, "failure", alsoBreaking)

			w.stop()
			w.config.DataDir = t.TempDir()
			w.start()
			pull.Push(pin(harmless))
			w.expect(pull, "success", harmless)
			for _, run := range w.repo.CheckRuns("") {
				if run.Conclusion == "" || run.Conclusion == "cancelled" || len(run.Annotations) > 1 {
					t.Errorf("check run: %+v", run)
				}
			}
		})
	}
}

func TestAReplyWithoutAnEssentialNeverPasses(t *testing.T) {
	for _, key := range []string{"merge_base_commit", "tree", "content"} {
		t.Run(key, func(t *testing.T) {
			w := sparse(t, "", key)
			pull := w.repo.OpenPull(pin(breaking))
			w.await("a conclusion", func() bool { return pull.Check().Conclusion != "" })
			if check := pull.Check(); check.Conclusion != "failure" || !strings.Contains(check.Summary, "the reply has no") {
				t.Errorf("check run: %+v", check)
			}
		})
	}
}

func TestTheTarballServesWhateverTheObjectsAreCalled(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.intercept(func(rw http.ResponseWriter, r *http.Request, github http.Handler) {
		r.URL.Path = strings.Replace(r.URL.Path, "/blobs/other-", "/blobs/", 1)
		if !strings.Contains(r.URL.Path, "/git/trees/") {
			github.ServeHTTP(rw, r)
			return
		}
		reply := httptest.NewRecorder()
		github.ServeHTTP(reply, r)
		_, _ = rw.Write(bytes.ReplaceAll(without(reply.Body.Bytes(), nil), []byte(`"sha":"`), []byte(`"sha":"other-`)))
	})
	w.start()
	change := pin(breaking)
	for i := range 30 {
		change[fmt.Sprintf("part%d.py", i)] = fmt.Sprintf("%s# %d\n", usesTopic, i)
	}
	w.expect(w.repo.OpenPull(change), "failure", "31 lines")
	if requests := w.installationRequests(); len(requests) > 20 {
		t.Errorf("%d requests", len(requests))
	}
}

func TestAWebhookNeedsOnlyItsEssentials(t *testing.T) {
	w := running(t)
	var pull *githubtest.Pull
	w.github.Hold(func() { pull = w.repo.OpenPull(pin(breaking)) })
	tell := func(event, fields string, arguments ...any) {
		w.postSigned(event, fmt.Appendf(nil, `{"installation": {"id": %d}, "repository": {"full_name": %q}, %s}`,
			w.installation.ID, w.repo.FullName, fmt.Sprintf(fields, arguments...)))
	}
	tell("pull_request", `"action": "opened", "number": %d`, pull.Number)
	w.expect(pull, "failure", breaking)
	tell("check_run", `"action": "rerequested", "check_run": {"name": "wheelwatch", "head_sha": %q}`, pull.Head())
	w.settle()
	if runs := w.repo.CheckRuns(""); len(runs) != 2 {
		t.Errorf("check runs after Re-run: %+v", runs)
	}
	tell("issue_comment", `"action": "created", "issue": {"number": %d, "pull_request": {}},
		"comment": {"id": 1, "body": "/accept", "user": {"login": %q}}`, pull.Number, githubtest.Maintainer)
	w.expect(pull, "neutral", githubtest.Maintainer)
}

func TestAnAcceptThatFindsNothingStoredPreparesForTheNext(t *testing.T) {
	w := running(t)
	pull := w.repo.OpenPull(pin(breaking))
	w.settle()
	w.stop()
	w.config.DataDir = t.TempDir()
	w.start()
	for _, conclusion := range []string{"failure", "neutral"} {
		pull.Comment(githubtest.Maintainer, "/accept")
		w.expect(pull, conclusion, breaking)
	}
}
