package github

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Comment is a comment in a pull request's conversation.
type Comment struct {
	ID   int64  `json:"id"`
	Body string `json:"body"`
	// UpdatedAt is on GitHub's clock, in whole seconds.
	UpdatedAt time.Time `json:"updated_at"`
}

type authoredComment struct {
	Comment
	User struct{ Login, Type string } `json:"user"`
	App  struct{ ID int64 }           `json:"performed_via_github_app"`
}

type commentBody struct {
	Body string `json:"body"`
}

// OwnComments lists, oldest first, the comments that hold marker and that the
// App wrote: anyone can paste a marker. The comment with the ID known, if any,
// needs no such proof. It costs a request for each 100 comments.
func (r *Repository) OwnComments(ctx context.Context, number int, marker string, known int64) ([]Comment, error) {
	var own []Comment
	for query := (url.Values{"per_page": {pageSize}}); query != nil; {
		var page []authoredComment
		var err error
		if query, err = r.api.getPage(ctx, r.path("issues/%d/comments", number), query, &page); err != nil {
			return nil, err
		}
		for _, comment := range page {
			ours := known != 0 && comment.ID == known
			if !ours && strings.Contains(comment.Body, marker) {
				if ours, err = r.app.wrote(ctx, comment); err != nil {
					return nil, err
				}
			}
			if ours {
				own = append(own, comment.Comment)
			}
		}
	}
	return own, nil
}

// wrote goes by the App that GitHub recorded, or else by the author's login.
func (a *App) wrote(ctx context.Context, comment authoredComment) (bool, error) {
	name, isBot := strings.CutSuffix(strings.ToLower(comment.User.Login), "[bot]")
	switch {
	case comment.User.Type == "User": // a person can act "via" an App too
		return false, nil
	case comment.App.ID != 0:
		return comment.App.ID == a.id, nil
	case !isBot:
		return false, nil
	}
	slug, err := a.ownSlug(ctx)
	if slug == "" { // GitHub does not promise one, which leaves the names that setup gives
		return strings.HasPrefix(name, "wheelwatch"), err
	}
	return strings.EqualFold(name, slug), nil
}

// CreateComment is tried once. After ErrTransient the comment may exist, so
// look with OwnComments before trying again.
func (r *Repository) CreateComment(ctx context.Context, number int, body string) (Comment, error) {
	var comment Comment
	err := r.api.once(ctx, http.MethodPost, r.path("issues/%d/comments", number), commentBody{body}, &comment)
	return comment, err
}

// EditComment fails with ErrNotFound if somebody deleted the comment.
func (r *Repository) EditComment(ctx context.Context, id int64, body string) (Comment, error) {
	var comment Comment
	err := r.api.idempotent(ctx, http.MethodPatch, r.path("issues/comments/%d", id), commentBody{body}, &comment)
	return comment, err
}

// DeleteComment succeeds if the comment is already gone.
func (r *Repository) DeleteComment(ctx context.Context, id int64) error {
	err := r.api.idempotent(ctx, http.MethodDelete, r.path("issues/comments/%d", id), nil, nil)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// Reaction is an emoji on a comment.
type Reaction string

// The reactions that the bot uses.
const (
	Eyes     Reaction = "eyes"
	ThumbsUp Reaction = "+1"
	Confused Reaction = "confused"
)

// React adds a reaction to a comment, unless it is there already.
func (r *Repository) React(ctx context.Context, commentID int64, reaction Reaction) error {
	body := map[string]Reaction{"content": reaction}
	return r.api.idempotent(ctx, http.MethodPost, r.path("issues/comments/%d/reactions", commentID), body, nil)
}

// CanWrite reports whether a user has write access to the repository.
func (r *Repository) CanWrite(ctx context.Context, login string) (bool, error) {
	var reply struct {
		Permission string `json:"permission"`
	}
	err := r.api.get(ctx, r.path("collaborators/%s/permission", url.PathEscape(login)), &reply)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return slices.Contains([]string{"admin", "maintain", "write"}, reply.Permission), err
}
