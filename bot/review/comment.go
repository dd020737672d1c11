package review

import (
	"context"
	"errors"
	"strings"

	"github.com/wheelwatch/wheelwatch/bot/github"
)

const marker = "<!-- wheelwatch -->"

// commentState saves listing a conversation that cannot hold a comment of ours.
type commentState struct {
	// ID identifies the comment even if somebody edits the marker out.
	ID       int64 `json:"id,omitempty"`
	Searched bool  `json:"searched,omitempty"`
	MayExist bool  `json:"may_exist,omitempty"`
	// Unanswered says that a comment was posted and no reply was seen.
	Unanswered bool `json:"unanswered,omitempty"`
}

// syncComment makes the pull request's one comment say text, and returns it if it
// had to be written. An existing comment is kept true even when a new one is not wanted.
func (r *run) syncComment(ctx context.Context, text string, wanted bool) (written github.Comment, err error) {
	body := strings.TrimSpace(text) + "\n\n" + marker
	err = retryTransient(ctx, func() error {
		own, err := r.ownComments(ctx, wanted)
		switch {
		case len(own) > 0:
			written, err = r.editComment(ctx, own, body)
		case err == nil && wanted:
			written, err = r.createComment(ctx, body)
		}
		return err
	})
	return written, err
}

func (r *run) ownComments(ctx context.Context, wanted bool) ([]github.Comment, error) {
	known, pull := &r.state.Comment, r.target.pull
	if !known.MayExist && known.Searched && !wanted {
		return nil, nil
	}
	own, err := r.repository.OwnComments(ctx, pull.Number, marker, known.ID)
	if err != nil {
		return nil, err
	}
	if known.Unanswered && len(own) == 0 {
		r.state.lookAgainSoon() // it may yet appear
	}
	*known = commentState{ID: known.ID, Searched: true, MayExist: known.MayExist || len(own) > 0}
	return own, nil
}

func (r *run) createComment(ctx context.Context, body string) (github.Comment, error) {
	r.state.Comment.MayExist, r.state.Comment.Unanswered = true, true
	if err := r.save(ctx); err != nil {
		return github.Comment{}, err
	}
	created, err := r.repository.CreateComment(ctx, r.target.pull.Number, body)
	r.state.Comment.ID, r.state.Comment.Unanswered = created.ID, inDoubt(err)
	return created, err
}

// editComment keeps the oldest of our comments. There are others only if a post
// took effect long after it seemed to have failed.
func (r *run) editComment(ctx context.Context, own []github.Comment, body string) (github.Comment, error) {
	for _, extra := range own[1:] {
		if err := r.repository.DeleteComment(ctx, extra.ID); err != nil {
			return github.Comment{}, err
		}
	}
	if strings.ReplaceAll(own[0].Body, "\r\n", "\n") == body {
		return github.Comment{}, nil
	}
	// Saving fails if a newer run has taken over, whose text this must not replace.
	if err := r.save(ctx); err != nil {
		return github.Comment{}, err
	}
	return r.repository.EditComment(ctx, own[0].ID, body)
}

// inDoubt reports whether a write that failed may still have taken effect.
func inDoubt(err error) bool {
	_, fromGitHub := errors.AsType[*github.Error](err)
	return errors.Is(err, github.ErrTransient) || (err != nil && !fromGitHub)
}
