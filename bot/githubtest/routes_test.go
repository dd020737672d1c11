package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

func (s *Server) request(method, path, credential, body string) (status int, reply object) {
	request := must(http.NewRequest(method, s.APIURL+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+credential)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	_ = json.NewDecoder(response.Body).Decode(&reply) // only some replies are objects
	return response.StatusCode, reply
}

func appJWT(issuer any, lifetime time.Duration) string {
	return must(jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.RegisteredClaims{
		Issuer: fmt.Sprint(issuer), IssuedAt: jwt.NewNumericDate(time.Now().Add(-time.Minute)), ExpiresAt: jwt.NewNumericDate(time.Now().Add(lifetime)),
	}).SignedString(appKey()))
}

// A stand-in that let these through would let a faulty client pass its tests.
func TestItRefusesWhatGitHubRefuses(t *testing.T) {
	s := New(Options{Permissions: map[string]string{"checks": "write", "pull_requests": "read"}})
	defer s.Close()
	installation := s.Install("acme")
	head := installation.CreateRepo("infra", nil).OpenPull(nil).Head()
	s.Install("other").CreateRepo("infra", nil).OpenPull(nil)
	valid := appJWT(s.AppID, time.Minute)
	_, minted := s.request(http.MethodPost, fmt.Sprintf("/app/installations/%d/access_tokens", installation.ID), valid, "")
	token := minted["token"].(string)
	check := func(summary string, annotations int) string {
		note := `,{"path": "a", "start_line": 1, "end_line": 1, "annotation_level": "notice", "message": "m"}`
		return fmt.Sprintf(`{"name": "n", "head_sha": %q, "output": {"title": "t", "summary": %q, "annotations": [%s]}}`,
			head, summary, strings.Repeat(note, annotations)[1:])
	}

	const repo = "/repos/acme/infra"
	for name, tc := range map[string]struct {
		method, path, credential, body string
		want                           int
	}{
		"a JWT":                    {"GET", "/app", valid, "", 200},
		"an expired JWT":           {"GET", "/app", appJWT(s.AppID, -time.Second), "", 401},
		"a JWT that lasts an hour": {"GET", "/app", appJWT(s.AppID, time.Hour), "", 401},
		"another App's JWT":        {"GET", "/app", appJWT(1, time.Minute), "", 401},
		"a broken signature":       {"GET", "/app", valid[:len(valid)-8] + "AAAAAAAA", "", 401},
		"a token for a JWT":        {"GET", "/app", token, "", 401},
		"a token":                  {"GET", repo + "/pulls/1", token, "", 200},
		"a JWT for a token":        {"GET", repo + "/pulls/1", valid, "", 401},
		"another's repository":     {"GET", "/repos/other/infra/pulls/1", token, "", 404},
		"no permission":            {"GET", repo + "/git/trees/main", token, "", 403},
		"a write with read access": {"POST", repo + "/issues/1/comments", token, `{"body": "b"}`, 403},
		"a check at the limits":    {"POST", repo + "/check-runs", token, check(strings.Repeat("s", 65535), 50), 201},
		"51 annotations":           {"POST", repo + "/check-runs", token, check("s", 51), 422},
		"a summary's bytes":        {"POST", repo + "/check-runs", token, check(strings.Repeat("é", 32768), 1), 422},
		"an unknown commit":        {"POST", repo + "/check-runs", token, `{"name": "n", "head_sha": "abc"}`, 422},
	} {
		if status, reply := s.request(tc.method, tc.path, tc.credential, tc.body); status != tc.want {
			t.Errorf("%s: got %d %.200v, want %d", name, status, reply["message"], tc.want)
		}
	}
}

func TestSignaturesAreGitHubs(t *testing.T) {
	s := &Server{WebhookSecret: "It's a Secret to Everybody"}
	if got := s.Sign([]byte("Hello, World!")); got != "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17" {
		t.Errorf("got %s", got)
	}
}
