package github_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

const marker = "<!-- marker -->"

func TestOwnCommentsNeedMarkerAndAuthor(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	must(f.app.Identity(t.Context()))
	pull := f.repo.OpenPull(nil)
	for _, forger := range []string{"stranger", "wheelwatch", "other-app[bot]"} {
		pull.Comment(forger, marker)
	}
	must(f.client.CreateComment(t.Context(), pull.Number, "ours, without the marker"))
	for range 200 {
		pull.Comment(githubtest.Reader, "chatter")
	}
	ours := must(f.client.CreateComment(t.Context(), pull.Number, marker+" on the third page"))

	if got := must(f.client.OwnComments(t.Context(), pull.Number, "a marker that was edited out", ours.ID)); len(got) != 1 {
		t.Errorf("by its ID, got %v", got)
	}
	if got := must(f.client.OwnComments(t.Context(), pull.Number, marker, 0)); !slices.Equal(got, []github.Comment{ours}) {
		t.Errorf("got %v, want only %v", got, ours)
	}
}

func TestCreateCommentIsNeverRepeated(t *testing.T) {
	for _, status := range []int{0, http.StatusBadGateway} {
		f := newFixture(t, githubtest.Options{}, nil)
		pull := f.repo.OpenPull(nil)
		f.server.FailNext(githubtest.RouteCreateComment, githubtest.Fault{Status: status, AfterEffect: true})
		if _, err := f.client.CreateComment(t.Context(), pull.Number, marker); !errors.Is(err, github.ErrTransient) {
			t.Errorf("status %d: got %v, want a transient fault", status, err)
		}
		if got := len(pull.AppComments()); got != 1 {
			t.Errorf("status %d: got %d comments, want 1", status, got)
		}
	}
}

func TestEditAndDeleteComment(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	pull := f.repo.OpenPull(nil)
	comment := must(f.client.CreateComment(t.Context(), pull.Number, "first"))

	f.server.FailNext(githubtest.RouteEditComment, githubtest.Fault{Status: http.StatusBadGateway}, githubtest.Fault{AfterEffect: true})
	must(f.client.EditComment(t.Context(), comment.ID, "second"))
	if got := pull.AppComments()[0].Body; got != "second" {
		t.Errorf("the comment says %q", got)
	}

	_, err := f.client.EditComment(t.Context(), comment.ID, strings.Repeat("é", 65537))
	if err == nil || errors.Is(err, github.ErrTransient) || !strings.Contains(err.Error(), "too long") {
		t.Errorf("an oversized comment gave %v", err)
	}

	for range 2 {
		if err := f.client.DeleteComment(t.Context(), comment.ID); err != nil {
			t.Error(err)
		}
	}
	if _, err := f.client.EditComment(t.Context(), comment.ID, "third"); !errors.Is(err, github.ErrNotFound) {
		t.Errorf("editing a deleted comment gave %v", err)
	}
}

func TestReactTwice(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	pull := f.repo.OpenPull(nil)
	id := pull.Comment(githubtest.Maintainer, "/recheck")
	if err := errors.Join(f.client.React(t.Context(), id, github.Eyes), f.client.React(t.Context(), id, github.Eyes)); err != nil {
		t.Fatal(err)
	}
	if got := pull.Comments()[0].Reactions; !slices.Equal(got, []string{"eyes"}) {
		t.Errorf("got reactions %v", got)
	}
}

func TestCanWrite(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	for _, role := range []string{"admin", "maintain", "write", "triage", "read"} {
		f.repo.SetRole(role, role)
	}
	for login, want := range map[string]bool{
		"admin": true, "maintain": true, "write": true, "triage": false, "read": false, "stranger": false, "renovate[bot]": false,
	} {
		if got := must(f.client.CanWrite(t.Context(), login)); got != want {
			t.Errorf("CanWrite(%q) = %v", login, got)
		}
	}
}
