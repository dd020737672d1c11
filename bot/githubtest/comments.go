package githubtest

import (
	"encoding/json"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"
)

// Comment is a comment in a pull request's conversation.
type Comment struct {
	ID           int64
	Author, Body string
	// Edits counts the App's edits.
	Edits     int
	Reactions []string

	pull             *Pull
	byApp            bool
	created, updated time.Time
}

// Comment posts a comment as a user, and returns its ID.
func (p *Pull) Comment(login, body string) (id int64) {
	p.repo.server.act(func() *Webhook {
		comment := p.addComment(login, body)
		id = comment.ID
		return comment.webhook("created")
	})
	return id
}

// DeleteComment deletes a comment, as a maintainer can.
func (p *Pull) DeleteComment(id int64) {
	p.repo.server.act(func() *Webhook { return p.repo.comments[id].remove() })
}

// Comments returns everyone's comments, oldest first.
func (p *Pull) Comments() []Comment {
	defer p.repo.server.lock()()
	return copies(p.comments)
}

// AppComments returns the App's comments, oldest first.
func (p *Pull) AppComments() []Comment {
	return slices.DeleteFunc(p.Comments(), func(c Comment) bool { return !c.byApp })
}

// copies may share slices with the originals, which are only ever appended to.
func copies[T any](originals []*T) []T {
	result := make([]T, len(originals))
	for i, original := range originals {
		result[i] = *original
	}
	return result
}

func (p *Pull) addComment(login, body string) *Comment {
	now := time.Now()
	comment := &Comment{ID: p.repo.server.newID(), Author: login, Body: body, pull: p, created: now, updated: now}
	p.comments, p.repo.comments[comment.ID] = append(p.comments, comment), comment
	return comment
}

func (c *Comment) remove() *Webhook {
	delete(c.pull.repo.comments, c.ID)
	c.pull.comments = slices.DeleteFunc(c.pull.comments, func(other *Comment) bool { return other == c })
	return c.webhook("deleted")
}

func (c *Comment) webhook(action string) *Webhook {
	return c.pull.repo.webhook("issue_comment", action, c.Author, object{"issue": c.pull.issueJSON(), "comment": c.json()})
}

func listComments(c *call) reply {
	p := c.pull("issue_number")
	if p == nil {
		return notFound()
	}
	return reply{http.StatusOK, page(c, p.comments, (*Comment).json)}
}

// withCommentBody calls use if the request holds a body that GitHub accepts.
func (c *call) withCommentBody(use func(body string) reply) reply {
	var request struct{ Body string }
	switch {
	case json.Unmarshal(c.body, &request) != nil || request.Body == "":
		return invalid("body", "Body cannot be blank")
	case utf8.RuneCountInString(request.Body) > 65536:
		return invalid("body", "Body is too long (maximum is 65536 characters)")
	}
	return use(request.Body)
}

func createComment(c *call) reply {
	p := c.pull("issue_number")
	if p == nil {
		return notFound()
	}
	return c.withCommentBody(func(body string) reply {
		comment := p.addComment(c.login, body)
		comment.byApp = c.login == c.server.app.login()
		c.server.sendLater(comment.webhook("created"), false)
		return reply{http.StatusCreated, comment.json()}
	})
}

// editComment edits anybody's comment, as write access allows on GitHub.
func editComment(c *call) reply {
	comment := c.repo.comments[c.number("comment_id")]
	if comment == nil {
		return notFound()
	}
	return c.withCommentBody(func(body string) reply {
		comment.Body, comment.updated = body, time.Now()
		comment.Edits++
		c.server.sendLater(comment.webhook("edited"), false)
		return reply{http.StatusOK, comment.json()}
	})
}

func deleteComment(c *call) reply {
	comment := c.repo.comments[c.number("comment_id")]
	if comment == nil {
		return notFound()
	}
	c.server.sendLater(comment.remove(), false)
	return reply{status: http.StatusNoContent}
}

func createReaction(c *call) reply {
	comment := c.repo.comments[c.number("comment_id")]
	if comment == nil {
		return notFound()
	}
	var request struct{ Content string }
	known := []string{"+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"}
	if json.Unmarshal(c.body, &request) != nil || !slices.Contains(known, request.Content) {
		return invalid("content", "content is not included in the list")
	}
	status := http.StatusOK
	if !slices.Contains(comment.Reactions, request.Content) {
		status, comment.Reactions = http.StatusCreated, append(comment.Reactions, request.Content)
	}
	return reply{status, object{
		"id": c.server.newID(), "node_id": nodeID, "user": c.server.userJSON(c.login),
		"content": request.Content, "created_at": someTime,
	}}
}
