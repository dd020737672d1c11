package githubtest

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

// Installation is the App installed on one account.
type Installation struct {
	ID      int64
	Account string

	server             *Server
	suspended, deleted bool
	quota              quota
}

type token struct {
	installation *Installation
	permissions  map[string]string
	expires      time.Time
	// login is who it acts as.
	login string
}

// ActionsLogin is who a workflow's GITHUB_TOKEN acts as.
const ActionsLogin = "github-actions[bot]"

// Token returns a token for the account's repositories that is not the App's:
// a person's, or with ActionsLogin a workflow's.
func (i *Installation) Token(login string, permissions map[string]string) string {
	defer i.server.lock()()
	text := "ghp_" + rand.Text()
	i.server.tokens[text] = token{i, maps.Clone(permissions), time.Now().Add(time.Hour), login}
	return text
}

// Install installs the App on an account. It sends no webhook.
func (s *Server) Install(account string) *Installation {
	defer s.lock()()
	installation := &Installation{ID: s.newID(), Account: account, server: s}
	s.installations[installation.ID] = installation
	return installation
}

// Suspend makes GitHub refuse the installation's tokens and withhold its events.
func (i *Installation) Suspend() { i.change("suspend", func() { i.suspended = true }) }

// Unsuspend ends a suspension.
func (i *Installation) Unsuspend() { i.change("unsuspend", func() { i.suspended = false }) }

// Delete uninstalls the App.
func (i *Installation) Delete() { i.change("deleted", func() { i.deleted = true }) }

func (i *Installation) change(action string, apply func()) {
	i.server.act(func() *Webhook {
		apply()
		return i.webhook("installation", action, object{"sender": i.server.userJSON(i.Account)})
	})
}

// RevokeTokens invalidates every token minted so far.
func (s *Server) RevokeTokens() {
	defer s.lock()()
	clear(s.tokens)
}

// admit checks a call's credentials, rate limits and permission.
func (c *call) admit(access string) (refusal reply, admitted bool) {
	scheme, credential, _ := strings.Cut(c.Header.Get("Authorization"), " ")
	switch {
	case c.UserAgent() == "":
		return refuse(http.StatusForbidden, "Request forbidden by administrative rules"), false
	case access == byAnyone:
		return reply{}, true
	case access == byApp:
		return refuse(http.StatusUnauthorized, "A JSON web token could not be decoded"), scheme == "Bearer" && c.server.signedByApp(credential)
	}

	token, ok := c.server.tokens[credential]
	if !ok || token.installation.deleted || time.Now().After(token.expires) {
		return refuse(http.StatusUnauthorized, "Bad credentials"), false
	}
	if c.installation = token.installation; c.installation.suspended {
		return suspended(), false
	}
	if refusal, ok := c.spendQuota(); !ok {
		return refusal, false
	}
	if c.login = token.login; access == byPerson {
		return refuse(http.StatusForbidden, "Resource not accessible by integration"), !strings.HasSuffix(c.login, "[bot]")
	}
	c.repo = c.server.repos[strings.ToLower(c.PathValue("owner")+"/"+c.PathValue("repo"))]
	if c.repo == nil {
		return notFound(), false
	}
	if c.repo.installation != c.installation { // any token reads the code of a public repository
		return notFound(), !c.repo.private && (access == "metadata:read" || access == "contents:read")
	}
	return refuse(http.StatusForbidden, "Resource not accessible by integration"), grants(token.permissions, access)
}

func suspended() reply { return refuse(http.StatusForbidden, "This installation has been suspended") }

// grants tests for access such as "checks:read".
func grants(permissions map[string]string, access string) bool {
	name, level, _ := strings.Cut(access, ":")
	return permissions[name] == level || permissions[name] == "write"
}

func (s *Server) signedByApp(credential string) bool {
	var claims jwt.RegisteredClaims
	_, err := jwt.NewParser(jwt.WithValidMethods([]string{"RS256"}), jwt.WithoutClaimsValidation()).ParseWithClaims(credential, &claims,
		func(*jwt.Token) (any, error) { return appKey().Public(), nil })
	now := time.Now().Add(s.options.ClockAhead)
	isCurrent := claims.VerifyIssuedAt(now, true) && claims.VerifyExpiresAt(now, true) && claims.ExpiresAt.Sub(now) <= 10*time.Minute
	return err == nil && isCurrent && claims.Issuer == strconv.FormatInt(s.AppID, 10)
}

func getUser(c *call) reply {
	user := filled(nil, "name company blog location email hireable bio", c.server.userJSON(c.login))
	filled(0, "public_repos public_gists followers following", user)
	user["user_view_type"] = "public"
	return reply{http.StatusOK, filled(someTime, "created_at updated_at", user)}
}

func getApp(c *call) reply { return reply{http.StatusOK, c.server.appJSON()} }

func createToken(c *call) reply {
	s := c.server
	installation := s.installations[c.number("installation_id")]
	switch {
	case installation == nil || installation.deleted:
		return notFound()
	case installation.suspended:
		return suspended()
	}
	text := fmt.Sprintf("ghs_%d_%s.%s", s.AppID, rand.Text(), rand.Text())
	minted := token{installation, maps.Clone(s.app.permissions), time.Now().Add(time.Hour), s.app.login()}
	s.tokens[text] = minted
	return reply{http.StatusCreated, object{
		"token": text, "expires_at": timestamp(minted.expires), "permissions": minted.permissions, "repository_selection": "all",
	}}
}
