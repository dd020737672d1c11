package githubtest

import (
	"fmt"
	"hash/crc32"
	"maps"
	"path"
	"strings"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/release/linediff"
)

// Replies carry every field that GitHub's OpenAPI description requires. Those
// that no client of ours reads are filled with placeholders.
const (
	nodeID   = "MDQ6Tm9kZQ=="
	someTime = "2026-01-01T00:00:00Z"
)

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func merged(into, from object) object {
	maps.Copy(into, from)
	return into
}

// filled sets those of the space-separated keys that fields lacks.
func filled(value any, keys string, fields object) object {
	for key := range strings.FieldsSeq(keys) {
		if _, ok := fields[key]; !ok {
			fields[key] = value
		}
	}
	return fields
}

func withURLs(url, keys string, fields object) object { return filled(url, keys, fields) }

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (r registration) slug() string  { return strings.ToLower(strings.ReplaceAll(r.name, " ", "-")) }
func (r registration) login() string { return r.slug() + "[bot]" }

func (s *Server) userJSON(login string) object {
	kind := "User"
	if strings.HasSuffix(login, "[bot]") {
		kind = "Bot"
	}
	return withURLs(s.APIURL+"/users", `url html_url avatar_url events_url followers_url following_url gists_url
		organizations_url received_events_url repos_url starred_url subscriptions_url`, object{
		"login": login, "id": crc32.ChecksumIEEE([]byte(login)), "node_id": nodeID, "type": kind, "site_admin": false, "gravatar_id": "",
	})
}

func (s *Server) appJSON() object {
	apps := "/apps/"
	if s.options.Enterprise {
		apps = "/github-apps/"
	}
	return object{
		"id": s.AppID, "slug": s.app.slug(), "node_id": nodeID, "client_id": "Iv23standin", "owner": s.userJSON(s.app.owner),
		"name": s.app.name, "description": "", "external_url": s.WebURL, "html_url": s.WebURL + apps + s.app.slug(),
		"created_at": someTime, "updated_at": someTime, "permissions": s.app.permissions, "events": s.app.events,
	}
}

func (r *Repo) apiURL() string { return r.server.APIURL + "/repos/" + r.FullName }
func (r *Repo) webURL() string { return r.server.WebURL + "/" + r.FullName }

func (r *Repo) json() object {
	fields := object{
		"id": r.ID, "node_id": nodeID, "name": path.Base(r.FullName), "full_name": r.FullName, "private": r.private,
		"owner": r.server.userJSON(r.installation.Account), "html_url": r.webURL(), "default_branch": DefaultBranch,
		"custom_properties": object{"teams": []string{"platform", "security"}, "tier": "1"},
	}
	filled(nil, "description homepage language license mirror_url", fields)
	filled(false, "fork archived disabled has_downloads has_issues has_pages has_projects has_wiki", fields)
	filled(0, "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count", fields)
	filled(someTime, "created_at pushed_at updated_at", fields)
	return withURLs(r.apiURL(), `url archive_url assignees_url blobs_url branches_url clone_url collaborators_url
		comments_url commits_url compare_url contents_url contributors_url deployments_url downloads_url events_url
		forks_url git_commits_url git_refs_url git_tags_url git_url hooks_url issue_comment_url issue_events_url
		issues_url keys_url labels_url languages_url merges_url milestones_url notifications_url pulls_url
		releases_url ssh_url stargazers_url statuses_url subscribers_url subscription_url svn_url tags_url
		teams_url trees_url`, fields)
}

func (p *Pull) webURL() string { return fmt.Sprintf("%s/pull/%d", p.repo.webURL(), p.Number) }
func (p *Pull) branch() string { return fmt.Sprintf("upgrade/%d", p.Number) }

// summaryJSON holds what a pull request and its issue have in common.
func (p *Pull) summaryJSON() object {
	state := "open"
	if p.closed {
		state = "closed"
	}
	return object{
		"id": p.id, "node_id": nodeID, "number": p.Number, "state": state, "title": "Upgrade a provider", "body": nil,
		"user": p.repo.server.userJSON(p.options.Author), "html_url": p.webURL(), "comments": len(p.comments),
		"draft": p.options.Draft, "locked": false, "labels": []object{}, "author_association": "CONTRIBUTOR",
		"created_at": someTime, "updated_at": someTime,
	}
}

func (p *Pull) issueJSON() object {
	return merged(p.summaryJSON(), object{"pull_request": object{"html_url": p.webURL()}})
}

func (p *Pull) json() object {
	r := p.repo
	side := func(ref, sha string, repo object) object {
		return object{"label": ref, "ref": ref, "sha": sha, "repo": repo, "user": repo["owner"]}
	}
	source := r.json()
	if p.options.Fork {
		merged(source, object{"id": p.id, "fork": true, "full_name": "contributor/" + path.Base(r.FullName), "owner": r.server.userJSON("contributor")})
	}
	fields := merged(p.summaryJSON(), object{
		"head": side(p.branch(), p.head.sha, source), "base": side(p.options.Base, p.baseSHA, r.json()),
		"changed_files": len(p.changes()), "mergeable_state": "unknown",
		"_links": filled(object{"href": r.apiURL()}, "self html issue comments commits statuses review_comments review_comment", object{}),
	})
	filled(nil, "assignee auto_merge closed_at merge_commit_sha mergeable merged_at merged_by milestone", fields)
	filled(false, "merged maintainer_can_modify", fields)
	filled(0, "additions deletions commits review_comments", fields)
	return withURLs(r.apiURL(), `url comments_url commits_url diff_url issue_url patch_url review_comment_url
		review_comments_url statuses_url`, fields)
}

func (c *Comment) json() object {
	r := c.pull.repo
	var app any
	if c.byApp {
		app = r.server.appJSON()
	}
	// Members of an organisation show as NONE when their membership is private.
	return withURLs(r.apiURL(), "url issue_url", object{
		"id": c.ID, "node_id": nodeID, "body": c.Body, "user": r.server.userJSON(c.Author), "author_association": "NONE",
		"html_url": fmt.Sprintf("%s#issuecomment-%d", c.pull.webURL(), c.ID), "performed_via_github_app": app,
		"created_at": timestamp(c.created), "updated_at": timestamp(c.updated),
	})
}

// pullsAt lists the open pull requests whose head is sha, except those from forks.
func (r *Repo) pullsAt(sha string) []object {
	side := func(ref, sha string) object {
		return object{"ref": ref, "sha": sha, "repo": object{"id": r.ID, "url": r.apiURL(), "name": path.Base(r.FullName)}}
	}
	pulls := []object{}
	for _, p := range r.pulls {
		if p.head.sha == sha && !p.closed && !p.options.Fork {
			pulls = append(pulls, object{
				"id": p.id, "number": p.Number, "url": r.apiURL(), "head": side(p.branch(), sha), "base": side(p.options.Base, p.baseSHA),
			})
		}
	}
	return pulls
}

func (r *Repo) checkRunJSON(run *CheckRun) object {
	return object{
		"id": run.ID, "node_id": nodeID, "name": run.Name, "head_sha": run.HeadSHA, "external_id": run.ExternalID,
		"url": r.apiURL(), "html_url": fmt.Sprintf("%s/runs/%d", r.webURL(), run.ID), "details_url": orNull(run.DetailsURL),
		"status": run.Status, "conclusion": orNull(run.Conclusion), "started_at": someTime, "completed_at": orNull(run.completedAt),
		"output": object{
			"title": orNull(run.Title), "summary": orNull(run.Summary), "text": nil,
			"annotations_count": len(run.Annotations), "annotations_url": r.apiURL(),
		},
		"check_suite": object{"id": r.commits[run.HeadSHA].order}, "app": r.server.appJSON(), "pull_requests": r.pullsAt(run.HeadSHA),
	}
}

func (r *Repo) commitJSON(c *commit) object {
	pointer := func(sha string) object { return object{"sha": sha, "url": r.apiURL()} }
	return withURLs(r.apiURL(), "url html_url comments_url", object{
		"sha": c.sha, "node_id": nodeID, "author": nil, "committer": nil,
		"parents": renderAll(c.parents, func(parent *commit) object { return pointer(parent.sha) }),
		"commit": object{
			"url": r.apiURL(), "author": nil, "committer": nil, "message": "Change files", "comment_count": 0, "tree": pointer(c.root.sha),
		},
	})
}

func (r *Repo) changeJSON(change fileChange) object {
	fields := filled(0, "additions deletions changes", object{"filename": change.path, "status": change.status, "sha": change.file.sha})
	if change.previous != "" {
		fields["previous_filename"] = change.previous
	} else if patch, stat := change.patch(); patch != "" {
		merged(fields, object{"patch": patch, "additions": stat.Added, "deletions": stat.Removed, "changes": stat.Added + stat.Removed})
	}
	return withURLs(r.apiURL(), "blob_url raw_url contents_url", fields)
}

// maxPatch is the largest diff of one file that GitHub sends.
const maxPatch = 500_000

// patch returns a file's hunks, or "" if they are too large or it is binary.
func (change fileChange) patch() (string, linediff.Stat) {
	base, head := change.baseContent, change.file.content
	if change.status == "removed" {
		base, head = head, ""
	}
	hunks, stat := linediff.Hunks([]byte(base), []byte(head), 3)
	var text strings.Builder
	for _, hunk := range hunks {
		text.WriteString(hunk.Header() + "\n")
		for line := range hunk.Lines() {
			fmt.Fprintf(&text, "%c%s", line.Op, line.Text)
			if !strings.HasSuffix(text.String(), "\n") {
				text.WriteString("\n\\ No newline at end of file\n")
			}
			if text.Len() > maxPatch {
				return "", stat
			}
		}
	}
	return strings.TrimSuffix(text.String(), "\n"), stat
}
