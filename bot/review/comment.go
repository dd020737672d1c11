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

// commentKeeper keeps one comment of ours on a pull request.
type commentKeeper struct {
	repository *github.Repository
	number     int
	known      *commentState
	// save stores known before each write.
	save          func(context.Context) error
	lookAgainSoon func()
}

// KeepComment makes a pull request's one comment say text, for a caller that stores
// nothing between runs. An existing comment is kept true even when a new one is not wanted.
func KeepComment(ctx context.Context, repository *github.Repository, number int, text string, wanted bool) error {
	keeper := commentKeeper{
		repository: repository, number: number, known: &commentState{},
		save: func(context.Context) error { return nil }, lookAgainSoon: func() {},
	}
	_, err := keeper.sync(ctx, text, wanted)
	return err
}

// syncComment is KeepComment with what the last run knew. It returns the comment if it had to be written.
func (r *run) syncComment(ctx context.Context, text string, wanted bool) (github.Comment, error) {
	keeper := commentKeeper{
		repository: r.repository, number: r.target.pull.Number, known: &r.state.Comment,
		save: r.save, lookAgainSoon: r.state.lookAgainSoon,
	}
	return keeper.sync(ctx, text, wanted)
}

func (k commentKeeper) sync(ctx context.Context, text string, wanted bool) (written github.Comment, err error) {
	body := strings.TrimSpace(text) + "\n\n" + marker
	// Each attempt finds out what the last one did. Failing the run would repeat the analysis.
	err = github.Retry(ctx, func() error {
		own, err := k.ownComments(ctx, wanted)
		switch {
		case len(own) > 0:
			written, err = k.editComment(ctx, own, body)
		case err == nil && wanted:
			written, err = k.createComment(ctx, body)
		}
		return err
	})
	return written, err
}

func (k commentKeeper) ownComments(ctx context.Context, wanted bool) ([]github.Comment, error) {
	known := k.known
	if !known.MayExist && known.Searched && !wanted {
		return nil, nil
	}
	own, err := k.repository.OwnComments(ctx, k.number, marker, known.ID)
	if err != nil {
		return nil, err
	}
	if known.Unanswered && len(own) == 0 {
		k.lookAgainSoon() // it may yet appear
	}
	*known = commentState{ID: known.ID, Searched: true, MayExist: known.MayExist || len(own) > 0}
	return own, nil
}

func (k commentKeeper) createComment(ctx context.Context, body string) (github.Comment, error) {
	k.known.MayExist, k.known.Unanswered = true, true
	if err := k.save(ctx); err != nil {
		return github.Comment{}, err
	}
	created, err := k.repository.CreateComment(ctx, k.number, body)
	k.known.ID, k.known.Unanswered = created.ID, inDoubt(err)
	return created, err
}

// editComment keeps the oldest of our comments. There are others only if a post
// took effect long after it seemed to have failed.
func (k commentKeeper) editComment(ctx context.Context, own []github.Comment, body string) (github.Comment, error) {
	for _, extra := range own[1:] {
		if err := k.repository.DeleteComment(ctx, extra.ID); err != nil {
			return github.Comment{}, err
		}
	}
	if strings.ReplaceAll(own[0].Body, "\r\n", "\n") == body {
		return github.Comment{}, nil
	}
	// Saving fails if a newer run has taken over, whose text this must not replace.
	if err := k.save(ctx); err != nil {
		return github.Comment{}, err
	}
	return k.repository.EditComment(ctx, own[0].ID, body)
}

// inDoubt reports whether a write that failed may still have taken effect.
func inDoubt(err error) bool {
	_, fromGitHub := errors.AsType[*github.Error](err)
	return errors.Is(err, github.ErrTransient) || (err != nil && !fromGitHub)
}
