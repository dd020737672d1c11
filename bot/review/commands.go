package review

import (
	"context"
	"errors"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/github"
)

// command is a request from somebody whose access has yet to be checked.
type command struct {
	Kind Kind `json:"kind"`
	// Comment is nil for the Re-run button, which GitHub shows only to writers.
	Comment    *Comment  `json:"comment,omitempty"`
	ReceivedAt time.Time `json:"received_at"`
}

// reaction is an answer that a command is still owed.
type reaction struct {
	CommentID int64           `json:"comment_id"`
	Content   github.Reaction `json:"content"`
}

const (
	// Commands wait for a lull, so that a flood of them makes one run.
	commandLull    = 500 * time.Millisecond
	maxCommandWait = 5 * time.Second
	// maxReactions keeps a flood from using up GitHub's allowance for writes.
	maxReactions = 20
)

func obeyAt(commands []command) time.Time {
	if len(commands) == 0 {
		return time.Time{}
	}
	first, last := commands[0].ReceivedAt, commands[len(commands)-1].ReceivedAt
	return first.Add(min(last.Sub(first)+commandLull, maxCommandWait))
}

func (r *run) obeyCommands(ctx context.Context) error {
	if time.Now().Before(obeyAt(r.state.Commands)) {
		return nil
	}
	writers := map[string]bool{}
	for len(r.state.Commands) > 0 {
		next := r.state.Commands[0]
		allowed, err := r.allows(ctx, next, writers)
		if err != nil {
			return err
		}
		if allowed {
			r.obey(next)
		}
		r.state.Commands = r.state.Commands[1:]
	}
	return r.react(ctx)
}

// allows asks GitHub once for each author, and notes the answer in writers.
func (r *run) allows(ctx context.Context, c command, writers map[string]bool) (bool, error) {
	if c.Comment == nil {
		return true, nil
	}
	author := c.Comment.Author
	if allowed, known := writers[author]; known {
		return allowed, nil
	}
	allowed, err := r.repository.CanWrite(ctx, author)
	if err != nil && !errors.Is(err, github.ErrForbidden) {
		return false, err
	}
	if !allowed {
		r.log.InfoContext(ctx, "ignoring a command from someone without write access", "author", author, "error", err)
	}
	writers[author] = allowed
	return allowed, nil
}

func (r *run) obey(c command) {
	answer := github.Eyes
	switch {
	case c.Kind == Recheck:
		r.state.Fresh, r.state.Rerun = true, true
		r.state.reviewNow()
	case r.state.accept(c.Comment.Author, moment{Stamped: c.Comment.CreatedAt, Learned: c.ReceivedAt}):
		answer = github.ThumbsUp
		r.state.reviewNow()
	default: // nothing was failing when it was written
		answer = github.Confused
		if r.state.Check.Head == "" { // or we have forgotten it, and must learn it for the next try
			r.state.reviewNow()
		}
	}
	if c.Comment != nil {
		r.state.Reactions = lastOf(append(r.state.Reactions, reaction{c.Comment.ID, answer}), maxReactions)
	}
}

// react gives up on a reaction sooner than delay a review.
func (r *run) react(ctx context.Context) error {
	for len(r.state.Reactions) > 0 {
		next := r.state.Reactions[0]
		err := r.repository.React(ctx, next.CommentID, next.Content)
		if errors.Is(err, github.ErrRateLimited) || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		if err != nil {
			r.log.WarnContext(ctx, "cannot react to a command", "error", err)
		}
		r.state.Reactions = r.state.Reactions[1:]
	}
	return nil
}

func lastOf[T any](list []T, count int) []T { return list[max(len(list)-count, 0):] }
