package review

import (
	"strconv"
	"strings"
	"time"
)

// Request is what a webhook asks for. Its JSON form is stored in the queue.
type Request struct {
	Kind Kind `json:"kind"`
	// Head is the commit that a Changed event announced.
	Head string `json:"head,omitempty"`
	// Closed says that a Changed event was the closing of a pull request.
	Closed bool `json:"closed,omitempty"`
	// Group is set for the events of a merge group.
	Group *MergeGroup `json:"group,omitempty"`
	// Comment is set for a command, and not for the Re-run button.
	Comment *Comment `json:"comment,omitempty"`
}

// Kind is the reason for a request.
type Kind string

// The kinds of request.
const (
	// Changed says that the subject may differ from when it was last seen.
	Changed Kind = "changed"
	Recheck Kind = "recheck"
	Accept  Kind = "accept"
	// PeerChanged and PeerLeft come from another subject with the same head: its
	// result is another now, or it was closed or pushed to.
	PeerChanged Kind = "peer-changed"
	PeerLeft    Kind = "peer-left"
)

// Comment is the comment that holds a command.
type Comment struct {
	ID        int64     `json:"id"`
	Author    string    `json:"author"`
	CreatedAt time.Time `json:"created_at,omitzero"`
}

// MergeGroup is a merge group as its last event described it. GitHub has no
// call that reads one.
type MergeGroup struct {
	HeadSHA string `json:"head_sha"`
	HeadRef string `json:"head_ref"`
	BaseSHA string `json:"base_sha"`

	RepositoryURL string `json:"repository_url"`
	Private       bool   `json:"private"`
	Destroyed     bool   `json:"destroyed"`
}

// pullNumber returns the pull request that the group adds to the queue, or 0.
// It shows only in the branch's name: gh-readonly-queue/BASE/pr-NUMBER-SHA.
func (g *MergeGroup) pullNumber() int {
	last := g.HeadRef[strings.LastIndex(g.HeadRef, "/")+1:]
	digits, _, _ := strings.Cut(strings.TrimPrefix(last, "pr-"), "-")
	number, _ := strconv.Atoi(digits)
	return number
}

// ParseCommand finds the command with which a comment starts. One that is only
// mentioned or quoted further on is not a command.
func ParseCommand(body string) (Kind, bool) {
	for word := range strings.FieldsSeq(strings.TrimPrefix(body, "\ufeff")) {
		switch strings.ToLower(strings.TrimRight(word, ".,:!")) {
		case "/recheck":
			return Recheck, true
		case "/accept":
			return Accept, true
		}
		break
	}
	return "", false
}

const (
	pullPrefix  = "pull/"
	groupPrefix = "merge-group/"
)

// PullName names a pull request in the queue.
func PullName(number int) string { return pullPrefix + strconv.Itoa(number) }

// GroupName names a merge group in the queue.
func GroupName(head string) string { return groupPrefix + head }

func pullNumber(name string) (int, bool) {
	digits, isPull := strings.CutPrefix(name, pullPrefix)
	number, err := strconv.Atoi(digits)
	return number, isPull && err == nil
}

// NameInExternalID returns the subject that one of our check runs is about.
func NameInExternalID(externalID string) (string, bool) {
	name, _, ok := strings.Cut(externalID, "#")
	_, isPull := pullNumber(name)
	return name, ok && (isPull || strings.HasPrefix(name, groupPrefix))
}
