package bot_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// sparse returns a running world whose GitHub leaves some keys out of every reply.
func sparse(t *testing.T, keys ...string) *world {
	t.Helper()
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.intercept(func(rw http.ResponseWriter, r *http.Request, github http.Handler) {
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

func TestAReviewNeedsNothingThatGitHubsDescriptionMakesOptional(t *testing.T) {
	t.Parallel()
	for name, keys := range map[string]string{"comparison": "files", "tree": "size", "comment": "performed_via_github_app"} {
		t.Run(name, func(t *testing.T) {
			w := sparse(t, keys)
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
	t.Parallel()
	for _, key := range []string{"merge_base_commit", "tree", "content"} {
		t.Run(key, func(t *testing.T) {
			w := sparse(t, key)
			pull := w.repo.OpenPull(pin(breaking))
			w.await("a conclusion", func() bool { return pull.Check().Conclusion != "" })
			if check := pull.Check(); check.Conclusion != "failure" {
				t.Errorf("check run: %+v", check)
			}
		})
	}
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
