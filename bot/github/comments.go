package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v62/github"
)

// Comment is a comment in a pull request's conversation.
type Comment struct {
	ID   int64
	Body string
	// UpdatedAt is on GitHub's clock, in whole seconds.
	UpdatedAt time.Time
}

func commentOf(comment *gogithub.IssueComment) Comment {
	return Comment{ID: comment.GetID(), Body: comment.GetBody(), UpdatedAt: comment.GetUpdatedAt().Time}
}

// listedComment adds the App that wrote a comment, which go-github's type lacks.
type listedComment struct {
	gogithub.IssueComment
	App *gogithub.App `json:"performed_via_github_app"`
}

// OwnComments lists, oldest first, the comments that hold marker and that this
// client wrote: anyone can paste a marker. The comment with the ID known, if
// any, needs no such proof. It costs a request for each 100 comments.
func (r *Repository) OwnComments(ctx context.Context, number int, marker string, known int64) ([]Comment, error) {
	comments, err := allPages(ctx, r.api, func(ctx context.Context, client *gogithub.Client, page gogithub.ListOptions) ([]listedComment, *gogithub.Response, error) {
		path := fmt.Sprintf("repos/%s/%s/issues/%d/comments?page=%d&per_page=%d", r.owner, r.name, number, page.Page, page.PerPage)
		all, response, err := getAs[[]listedComment](ctx, client, path)
		// A long conversation is not kept in memory.
		return slices.DeleteFunc(all, func(c listedComment) bool {
			return c.GetID() != known && !strings.Contains(c.GetBody(), marker)
		}), response, err
	})
	if err != nil {
		return nil, err
	}
	var own []Comment
	for _, comment := range comments {
		ours := comment.GetID() == known
		if !ours {
			if ours, err = r.author.wrote(ctx, comment); err != nil {
				return nil, err
			}
		}
		if ours {
			own = append(own, commentOf(&comment.IssueComment))
		}
	}
	return own, nil
}

// CreateComment is tried once. After ErrTransient the comment may exist, so
// look with OwnComments before trying again.
func (r *Repository) CreateComment(ctx context.Context, number int, body string) (Comment, error) {
	comment, err := once(ctx, r.api, func(ctx context.Context, client *gogithub.Client) (*gogithub.IssueComment, *gogithub.Response, error) {
		return client.Issues.CreateComment(ctx, r.owner, r.name, number, &gogithub.IssueComment{Body: &body})
	})
	return commentOf(comment), err
}

// EditComment fails with ErrNotFound if somebody deleted the comment.
func (r *Repository) EditComment(ctx context.Context, id int64, body string) (Comment, error) {
	comment, err := repeatable(ctx, r.api, func(ctx context.Context, client *gogithub.Client) (*gogithub.IssueComment, *gogithub.Response, error) {
		return client.Issues.EditComment(ctx, r.owner, r.name, id, &gogithub.IssueComment{Body: &body})
	})
	return commentOf(comment), err
}

// DeleteComment succeeds if the comment is already gone.
func (r *Repository) DeleteComment(ctx context.Context, id int64) error {
	_, err := repeatable(ctx, r.api, func(ctx context.Context, client *gogithub.Client) (struct{}, *gogithub.Response, error) {
		response, err := client.Issues.DeleteComment(ctx, r.owner, r.name, id)
		return struct{}{}, response, err
	})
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
	_, err := repeatable(ctx, r.api, func(ctx context.Context, client *gogithub.Client) (*gogithub.Reaction, *gogithub.Response, error) {
		return client.Reactions.CreateIssueCommentReaction(ctx, r.owner, r.name, commentID, string(reaction))
	})
	return err
}

// CanWrite reports whether a user has write access to the repository.
func (r *Repository) CanWrite(ctx context.Context, login string) (bool, error) {
	level, err := repeatable(ctx, r.api, func(ctx context.Context, client *gogithub.Client) (*gogithub.RepositoryPermissionLevel, *gogithub.Response, error) {
		return client.Repositories.GetPermissionLevel(ctx, r.owner, r.name, url.PathEscape(login))
	})
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	// GitHub reports the role "maintain" as "write".
	return level.GetPermission() == "admin" || level.GetPermission() == "write", err
}
