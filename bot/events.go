package bot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/queue"
	"github.com/wheelwatch/wheelwatch/bot/review"
)

// wantedActions lists every event that can lead to work.
var wantedActions = map[string][]string{
	"pull_request":  {"opened", "reopened", "synchronize", "ready_for_review", "edited", "closed"},
	"issue_comment": {"created"},
	"check_run":     {"rerequested"},
	"check_suite":   {"rerequested"},
	"merge_group":   {"checks_requested", "destroyed"},
	"installation":  {"suspend", "unsuspend", "deleted", "new_permissions_accepted"},
}

func isWanted(event, action string) bool { return slices.Contains(wantedActions[event], action) }

// event is the little that is read from any payload. go-github's own types refuse
// real payloads for the sake of fields that are of no use here.
type event struct {
	Action       string
	Installation struct{ ID int64 }
	Repository   github.RepositoryInfo

	Number      int
	PullRequest pullReference `json:"pull_request"`
	Changes     struct{ Base *struct{} }

	Issue struct {
		Number      int
		State       string
		PullRequest *struct{} `json:"pull_request"`
	}
	Comment struct {
		ID        int64
		Body      string
		CreatedAt time.Time `json:"created_at"`
		User      struct{ Login, Type string }
	}

	CheckRun struct {
		checked
		Name       string
		ExternalID string `json:"external_id"`
	} `json:"check_run"`
	CheckSuite checked           `json:"check_suite"`
	MergeGroup review.MergeGroup `json:"merge_group"`
}

// checked is what a check run or a check suite says that it is about.
type checked struct {
	HeadSHA      string          `json:"head_sha"`
	PullRequests []pullReference `json:"pull_requests"`
}

type pullReference struct {
	Number int
	Head   struct{ SHA string }
	Base   struct{ Repo struct{ ID int64 } }
}

// handle stores what a delivery asks for. It never calls GitHub.
func (b *Bot) handle(ctx context.Context, hook delivery) (disposition, error) {
	var e event
	if err := json.Unmarshal(hook.payload, &e); err != nil {
		return "", fmt.Errorf("%w: %w", errMalformed, err)
	}
	if !isWanted(hook.event, e.Action) || e.Installation.ID == 0 {
		return ignored, nil
	}
	if hook.event == "installation" {
		return stored, b.changeInstallation(ctx, e.Installation.ID, e.Action)
	}
	if e.Repository.FullName == "" {
		return "", errMalformed
	}
	if e.Repository.ID == 0 { // it only keys the queue, which the name can do until a rename
		sum := sha256.Sum256([]byte(e.Repository.FullName))
		e.Repository.ID = -int64(binary.BigEndian.Uint64(sum[:]) >> 12)
	}

	names, request := e.request(hook.event)
	var err error
	switch {
	case hook.event == "check_suite":
		names, err = b.subjectsOf(ctx, e.Repository.ID, e.CheckSuite)
	case hook.event == "check_run" && len(names) == 0 && e.CheckRun.Name == review.CheckName:
		names, err = b.subjectsOf(ctx, e.Repository.ID, e.CheckRun.checked)
	}
	if err != nil {
		return "", err
	}
	return b.store(ctx, hook, &e, names, request)
}

// subjectsOf also asks the queue, because GitHub names no pull request from a fork, and no merge group.
func (b *Bot) subjectsOf(ctx context.Context, repositoryID int64, check checked) (names []string, err error) {
	for _, pull := range check.PullRequests {
		if cmp.Or(pull.Base.Repo.ID, repositoryID) == repositoryID { // others are pull requests to another repository
			names = append(names, review.PullName(pull.Number))
		}
	}
	if check.HeadSHA == "" {
		return names, nil
	}
	keys, err := b.queue.WithHead(ctx, repositoryID, check.HeadSHA)
	for _, key := range keys {
		names = append(names, key.Name)
	}
	return names, err
}

// request returns what an event asks for, and of which subjects, if of any.
func (e *event) request(eventName string) (names []string, request review.Request) {
	switch eventName {
	case "pull_request":
		request = review.Request{Kind: review.Changed, Head: e.PullRequest.Head.SHA}
		if number := cmp.Or(e.PullRequest.Number, e.Number); number > 0 && (e.Action != "edited" || e.Changes.Base != nil) {
			names = append(names, review.PullName(number))
		}
	case "issue_comment":
		kind, isCommand := review.ParseCommand(e.Comment.Body)
		request = review.Request{Kind: kind, Comment: &review.Comment{
			ID: e.Comment.ID, Author: e.Comment.User.Login, CreatedAt: e.Comment.CreatedAt,
		}}
		if isCommand && e.Issue.PullRequest != nil && e.Issue.State != "closed" && e.Comment.User.Type != "Bot" {
			names = append(names, review.PullName(e.Issue.Number))
		}
	case "check_run":
		request = review.Request{Kind: review.Recheck}
		if name, ours := review.NameInExternalID(e.CheckRun.ExternalID); ours {
			names = append(names, name)
		}
	case "check_suite":
		request = review.Request{Kind: review.Recheck}
	case "merge_group":
		group := e.MergeGroup
		group.RepositoryURL, group.Private, group.Destroyed = e.Repository.HTMLURL, e.Repository.Private, e.Action == "destroyed"
		request = review.Request{Kind: review.Changed, Group: &group}
		if group.HeadSHA != "" {
			names = append(names, review.GroupName(group.HeadSHA))
		}
	}
	return names, request
}

func (b *Bot) store(ctx context.Context, hook delivery, e *event, names []string, request review.Request) (disposition, error) {
	if len(names) == 0 {
		return ignored, nil
	}
	data, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	identity := fmt.Sprintf("%s %x", hook.id, sha256.Sum256(hook.payload))
	if request.Comment != nil {
		// The delivery's ID is not signed, and a command must not be replayed.
		identity = fmt.Sprintf("comment %d", request.Comment.ID)
	}
	result := duplicate
	for _, name := range names {
		added, err := b.queue.Add(ctx,
			queue.Subject{
				Key:            queue.Key{RepositoryID: e.Repository.ID, Name: name},
				InstallationID: e.Installation.ID, Repository: e.Repository.FullName,
			},
			queue.Request{Identity: identity, Delivery: hook.id, ReceivedAt: hook.receivedAt, Data: data})
		if err != nil {
			return "", err
		}
		if added {
			result = stored
		}
	}
	return result, nil
}

func (b *Bot) changeInstallation(ctx context.Context, id int64, action string) error {
	b.app.Forget(id)
	switch action {
	case "deleted":
		return b.queue.ForgetInstallation(ctx, id)
	case "suspend":
		// The pause ends by itself, in case the event that should end it came first.
		return b.queue.Pause(ctx, id, time.Now().Add(review.SuspensionPause))
	default:
		return b.queue.Resume(ctx, id)
	}
}
