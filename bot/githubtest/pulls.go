package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
)

// Pull is a pull request.
type Pull struct {
	Number int

	repo    *Repo
	id      int64
	options PullOptions
	head    *commit
	// baseSHA is the base branch's tip when the base was chosen. It is never
	// brought up to date, which is as stale as GitHub's can be.
	baseSHA  string
	closed   bool
	comments []*Comment
}

// PullOptions describe a pull request to open.
type PullOptions struct {
	// Base defaults to DefaultBranch, and Author to Dependabot.
	Base, Author string
	// Head is an existing commit to propose, in place of a new one.
	Head  string
	Draft bool
	// Fork keeps the head in a fork that the installation cannot read. Its check
	// events name no pull request.
	Fork bool
}

// OpenPull opens a pull request with one commit on top of the default branch.
func (r *Repo) OpenPull(changes Files) *Pull { return r.OpenPullWith(PullOptions{}, changes) }

// OpenPullWith opens a pull request with one commit on top of its base.
func (r *Repo) OpenPullWith(options PullOptions, changes Files) *Pull {
	options.Base, options.Author = cmp.Or(options.Base, DefaultBranch), cmp.Or(options.Author, "dependabot[bot]")
	p := &Pull{repo: r, options: options}
	p.change("opened", func() object {
		base := r.tip(options.Base)
		r.pulls = append(r.pulls, p)
		p.Number, p.id, p.baseSHA = len(r.pulls), r.server.newID(), base.sha
		if options.Head != "" {
			p.head = r.commits[options.Head]
		} else {
			p.head = r.newCommit(r.apply(base.files, changes), base)
		}
		return nil
	})
	return p
}

// change applies an action, which returns the payload's own fields.
func (p *Pull) change(action string, apply func() object) {
	p.repo.server.act(func() *Webhook {
		fields := apply()
		return p.repo.webhook("pull_request", action, p.options.Author, merged(object{"number": p.Number, "pull_request": p.json()}, fields))
	})
}

func (p *Pull) moveHead(next func() *commit) (sha string) {
	p.change("synchronize", func() object {
		before := p.head
		p.head = next()
		sha = p.head.sha
		return object{"before": before.sha, "after": sha}
	})
	return sha
}

// Push adds a commit and returns its SHA.
func (p *Pull) Push(changes Files) string {
	return p.moveHead(func() *commit { return p.repo.newCommit(p.repo.apply(p.head.files, changes), p.head) })
}

// ForcePush replaces all commits with one on the base's tip, as Renovate does.
func (p *Pull) ForcePush(changes Files) string {
	return p.moveHead(func() *commit {
		base := p.repo.tip(p.options.Base)
		return p.repo.newCommit(p.repo.apply(base.files, changes), base)
	})
}

// UpdateBranch merges the base branch into the head.
func (p *Pull) UpdateBranch() string {
	return p.moveHead(func() *commit { return p.repo.merge(p.repo.tip(p.options.Base), p.head) })
}

// Retarget changes the base branch.
func (p *Pull) Retarget(base string) {
	p.change("edited", func() object {
		was := object{"ref": object{"from": p.options.Base}, "sha": object{"from": p.baseSHA}}
		p.options.Base, p.baseSHA = base, p.repo.tip(base).sha
		return object{"changes": object{"base": was}}
	})
}

// Close closes the pull request.
func (p *Pull) Close() { p.change("closed", func() object { p.closed = true; return nil }) }

// Reopen reopens it.
func (p *Pull) Reopen() { p.change("reopened", func() object { p.closed = false; return nil }) }

// MarkReady ends its time as a draft.
func (p *Pull) MarkReady() {
	p.change("ready_for_review", func() object { p.options.Draft = false; return nil })
}

// Notify sends an action that changes nothing, such as "labeled" or "edited".
func (p *Pull) Notify(action string) { p.change(action, func() object { return nil }) }

// Head returns the head commit's SHA.
func (p *Pull) Head() string {
	defer p.repo.server.lock()()
	return p.head.sha
}

// MergeGroup is a pull request's turn in the merge queue.
type MergeGroup struct {
	BaseSHA, HeadSHA string

	pull *Pull
}

// Enqueue puts the pull request in the merge queue, which asks for checks.
func (p *Pull) Enqueue() MergeGroup {
	group := MergeGroup{pull: p}
	p.repo.server.act(func() *Webhook {
		base := p.repo.tip(p.options.Base)
		group.BaseSHA, group.HeadSHA = base.sha, p.repo.merge(base, p.head).sha
		return group.webhook("checks_requested")
	})
	return group
}

// Destroy takes the group out of the queue.
func (g MergeGroup) Destroy() {
	g.pull.repo.server.act(func() *Webhook { return g.webhook("destroyed") })
}

func (g MergeGroup) webhook(action string) *Webhook {
	base := g.pull.options.Base
	return g.pull.repo.webhook("merge_group", action, Maintainer, object{"merge_group": object{
		"head_sha": g.HeadSHA, "head_ref": fmt.Sprintf("refs/heads/gh-readonly-queue/%s/pr-%d-%s", base, g.pull.Number, g.BaseSHA),
		"base_sha": g.BaseSHA, "base_ref": "refs/heads/" + base, "head_commit": object{"id": g.HeadSHA},
	}})
}

func (c *call) pull(parameter string) *Pull {
	if n := c.number(parameter); n >= 1 && n <= int64(len(c.repo.pulls)) {
		return c.repo.pulls[n-1]
	}
	return nil
}

func (p *Pull) changes() []fileChange {
	_, mergeBase := diverge(cmp.Or(p.repo.branches[p.options.Base], p.repo.commits[p.baseSHA]), p.head)
	return diff(mergeBase, p.head)
}

func getPull(c *call) reply {
	p := c.pull("pull_number")
	if p == nil {
		return notFound()
	}
	return reply{http.StatusOK, p.json()}
}
