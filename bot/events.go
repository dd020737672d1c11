package bot

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v62/github"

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

// appEvent is what all of go-github's events for an App have.
type appEvent interface {
	GetAction() string
	GetInstallation() *gogithub.Installation
}

// repositoryEvent is an event about something in a repository.
type repositoryEvent interface {
	appEvent
	GetRepo() *gogithub.Repository
}

// checkRunEvent leaves out the run's App and suite. GitHub's own examples of a
// re-run date them "2018-04-25 20:42:10", at which go-github stops decoding.
type checkRunEvent struct {
	gogithub.CheckRunEvent
	CheckRun struct {
		ExternalID string `json:"external_id"`
	} `json:"check_run"`
}

// parseEvent decodes a delivery whose event is one of wantedActions.
func parseEvent(hook delivery) (appEvent, error) {
	event := gogithub.EventForType(hook.event).(appEvent)
	if hook.event == "check_run" {
		event = &checkRunEvent{}
	}
	err := json.Unmarshal(hook.payload, event)
	// go-github takes every custom property for a string, but a multi-select one is
	// a list: "custom_properties": {"teams": ["a", "b"]}. Unmarshal skips it and
	// decodes the rest, which ParseWebHook would throw away.
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && strings.Contains(mismatch.Field, "custom_properties") {
		err = nil
	}
	return event, err
}

// handle stores what a delivery asks for. It never calls GitHub.
func (b *Bot) handle(ctx context.Context, hook delivery) (disposition, error) {
	event, err := parseEvent(hook)
	if err != nil {
		return "", fmt.Errorf("%w: %w", errMalformed, err)
	}
	// GitHub's description makes the installation optional, as a repository's own webhook has none.
	if !isWanted(hook.event, event.GetAction()) || event.GetInstallation() == nil {
		return ignored, nil
	}

	switch event := event.(type) {
	case *gogithub.InstallationEvent:
		return stored, b.updateInstallation(ctx, event)
	case *gogithub.PullRequestEvent:
		return b.storePullRequest(ctx, hook, event)
	case *gogithub.IssueCommentEvent:
		return b.storeCommand(ctx, hook, event)
	case *gogithub.MergeGroupEvent:
		return b.storeMergeGroup(ctx, hook, event)
	case *gogithub.CheckSuiteEvent:
		return b.storeRerunAll(ctx, hook, event)
	case *checkRunEvent:
		if name, ours := review.NameInExternalID(event.CheckRun.ExternalID); ours {
			return b.store(ctx, hook, event, review.Request{Kind: review.Recheck}, name)
		}
	}
	return ignored, nil
}

func (b *Bot) storePullRequest(ctx context.Context, hook delivery, event *gogithub.PullRequestEvent) (disposition, error) {
	// Of all edits, only another base branch changes what the pull request proposes.
	if event.GetAction() == "edited" && event.GetChanges().GetBase() == nil {
		return ignored, nil
	}
	pull := event.GetPullRequest()
	request := review.Request{Kind: review.Changed, Head: pull.GetHead().GetSHA(), Closed: event.GetAction() == "closed"}
	return b.store(ctx, hook, event, request, review.PullName(pull.GetNumber()))
}

func (b *Bot) storeCommand(ctx context.Context, hook delivery, event *gogithub.IssueCommentEvent) (disposition, error) {
	issue, comment := event.GetIssue(), event.GetComment()
	kind, isCommand := review.ParseCommand(comment.GetBody())
	onOpenPull := issue.GetPullRequestLinks() != nil && issue.GetState() != "closed"
	if !isCommand || !onOpenPull || comment.GetUser().GetType() == "Bot" {
		return ignored, nil
	}
	request := review.Request{Kind: kind, Comment: &review.Comment{
		ID: comment.GetID(), Author: comment.GetUser().GetLogin(), CreatedAt: comment.GetCreatedAt().Time,
	}}
	return b.store(ctx, hook, event, request, review.PullName(issue.GetNumber()))
}

func (b *Bot) storeMergeGroup(ctx context.Context, hook delivery, event *gogithub.MergeGroupEvent) (disposition, error) {
	group, repository := event.GetMergeGroup(), event.GetRepo()
	request := review.Request{Kind: review.Changed, Group: &review.MergeGroup{
		HeadSHA: group.GetHeadSHA(), HeadRef: group.GetHeadRef(), BaseSHA: group.GetBaseSHA(),
		RepositoryURL: repository.GetHTMLURL(), Private: repository.GetPrivate(), Destroyed: event.GetAction() == "destroyed",
	}}
	return b.store(ctx, hook, event, request, review.GroupName(group.GetHeadSHA()))
}

// storeRerunAll answers the button "Re-run all checks", which names a commit.
func (b *Bot) storeRerunAll(ctx context.Context, hook delivery, event *gogithub.CheckSuiteEvent) (disposition, error) {
	suite, repositoryID := event.GetCheckSuite(), event.GetRepo().GetID()
	if suite == nil {
		return "", errMalformed
	}
	var names []string
	for _, pull := range suite.PullRequests {
		// A fork's suite also lists the pull requests that lead from it to its parent.
		if pull.GetBase().GetRepo().GetID() == repositoryID {
			names = append(names, review.PullName(pull.GetNumber()))
		}
	}
	// GitHub names no pull request from a fork, and no merge group, but we have seen them.
	known, err := b.queue.WithHead(ctx, repositoryID, suite.GetHeadSHA())
	if err != nil {
		return "", err
	}
	for _, subject := range known {
		names = append(names, subject.Name)
	}
	return b.store(ctx, hook, event, review.Request{Kind: review.Recheck}, names...)
}

// store adds a request to each of the named subjects.
func (b *Bot) store(ctx context.Context, hook delivery, event repositoryEvent, request review.Request, names ...string) (disposition, error) {
	if len(names) == 0 {
		return ignored, nil
	}
	repository := event.GetRepo()
	if repository == nil {
		return "", errMalformed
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
				Key:            queue.Key{RepositoryID: repository.GetID(), Name: name},
				InstallationID: event.GetInstallation().GetID(), Repository: repository.GetFullName(),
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

func (b *Bot) updateInstallation(ctx context.Context, event *gogithub.InstallationEvent) error {
	id := event.GetInstallation().GetID()
	b.app.Forget(id)
	switch event.GetAction() {
	case "deleted":
		return b.queue.ForgetInstallation(ctx, id)
	case "suspend":
		// The pause ends by itself, in case the event that should end it came first.
		return b.queue.Pause(ctx, id, time.Now().Add(review.SuspensionPause))
	default:
		return b.queue.Resume(ctx, id)
	}
}
