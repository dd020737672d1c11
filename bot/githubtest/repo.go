package githubtest

import (
	"cmp"
	"net/http"
	"strings"
)

// DefaultBranch is every repository's first branch.
const DefaultBranch = "main"

// The people who have a role in every repository. Any other login has none.
const (
	Maintainer = "maintainer"
	Reader     = "reader"
)

// Repo is a repository. It also holds the commits of its forks, as GitHub does.
type Repo struct {
	ID       int64
	FullName string

	server       *Server
	installation *Installation
	private      bool
	roles        map[string]string
	objects      map[string]*node
	commits      map[string]*commit
	branches     map[string]*commit
	pulls        []*Pull
	comments     map[int64]*Comment
	checkRuns    []*CheckRun
}

// CreateRepo creates a public repository with files on its default branch. It
// has a multi-select custom property, which go-github v62 cannot decode.
func (i *Installation) CreateRepo(name string, files Files) *Repo {
	s := i.server
	defer s.lock()()
	r := &Repo{
		ID: s.newID(), FullName: i.Account + "/" + name, server: s, installation: i,
		roles:   map[string]string{Maintainer: "maintain", Reader: "read"},
		objects: map[string]*node{}, commits: map[string]*commit{}, comments: map[int64]*Comment{},
	}
	r.branches = map[string]*commit{DefaultBranch: r.newCommit(r.apply(nil, files))}
	s.repos[strings.ToLower(r.FullName)] = r
	return r
}

// SetPrivate changes the repository's visibility.
func (r *Repo) SetPrivate(private bool) {
	defer r.server.lock()()
	r.private = private
}

// SetRole gives a user the role admin, maintain, write, triage or read.
func (r *Repo) SetRole(login, role string) {
	defer r.server.lock()()
	r.roles[login] = role
}

// Commit adds a commit to a branch, which starts from the default branch if it
// is new, and returns its SHA. The base.sha of open pull requests goes stale.
func (r *Repo) Commit(branch string, changes Files) string {
	defer r.server.lock()()
	tip := cmp.Or(r.branches[branch], r.branches[DefaultBranch])
	r.branches[branch] = r.newCommit(r.apply(tip.files, changes), tip)
	return r.branches[branch].sha
}

// Branch points a branch at an existing commit.
func (r *Repo) Branch(branch, sha string) {
	defer r.server.lock()()
	r.branches[branch] = r.commits[sha]
}

// DeleteBranch deletes a branch, leaving its pull requests as they are.
func (r *Repo) DeleteBranch(branch string) {
	defer r.server.lock()()
	delete(r.branches, branch)
}

func (r *Repo) tip(branch string) *commit {
	if r.branches[branch] == nil {
		panic("githubtest: " + r.FullName + " has no branch " + branch)
	}
	return r.branches[branch]
}

// resolve returns the commit that a branch or a SHA names, or nil.
func (r *Repo) resolve(ref string) *commit { return cmp.Or(r.branches[ref], r.commits[ref]) }

func (r *Repo) webhook(event, action, sender string, payload object) *Webhook {
	payload["repository"], payload["sender"] = r.json(), r.server.userJSON(sender)
	return r.installation.webhook(event, action, payload)
}

func getRepository(c *call) reply {
	return reply{http.StatusOK, merged(c.repo.json(), object{"has_discussions": false, "network_count": 0, "subscribers_count": 0})}
}

func getPermission(c *call) reply {
	login := c.PathValue("username")
	if strings.HasSuffix(login, "[bot]") {
		return refuse(http.StatusNotFound, login+" is not a user")
	}
	role := cmp.Or(c.repo.roles[login], "none")
	permission := cmp.Or(map[string]string{"maintain": "write", "triage": "read"}[role], role)
	user := merged(c.server.userJSON(login), object{"role_name": role})
	return reply{http.StatusOK, object{"permission": permission, "role_name": role, "user": user}}
}
