package templates_test

import (
	"fmt"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates"
)

var pullRequest = templates.PullRequest{
	RepositoryURL: "https://github.example/acme/infra",
	Head:          "1a2b3c4d5e6f7a8b9c0d1a2b3c4d5e6f7a8b9c0d",
	PageURL: func(u *report.Upgrade) string {
		if u.NewFile == nil {
			return ""
		}
		return "https://bot.example/diff/" + u.NewFile.SHA256
	},
}

func concluded(upgrades ...report.Upgrade) *report.Report {
	r := &report.Report{Upgrades: upgrades}
	r.ConcludeAndSort()
	return r
}

// clean is an upgrade with no findings, which the other samples build on.
func clean(name string, findings ...report.Finding) report.Upgrade {
	return report.Upgrade{
		Package: name, Old: "5.3.0", New: "5.4.0", Kind: report.Upgraded, CodeSearched: true, FilesSearched: 12,
		DeclaredIn: []report.Location{{Path: "uv.lock"}}, Used: []string{"User", "Vpc"},
		Projects: []string{"infra"}, NewFile: &report.Artifact{SHA256: "token"}, Findings: findings,
		Files: []report.File{
			{Path: "sdk/queue.py", Status: report.FileAdded, Added: 1305, Category: report.Code},
			{Path: "sdk/user.py", Status: report.FileChanged, Removed: 51, Category: report.Code},
			{Path: "sdk/vpc.py", Status: report.FileChanged, Added: 2, Removed: 2, Category: report.Docs},
			{Path: "sdk-5.4.0.dist-info/WHEEL", OldPath: "sdk-5.3.0.dist-info/WHEEL", Status: report.FileChanged, Category: report.Cosmetic},
		},
		Additions: []report.Addition{
			{Kind: report.AddedProperty, Symbol: "Vpc.ipv6", Group: "Vpc"},
			{Kind: report.AddedProperty, Symbol: "Zone.region", Group: "Zone"},
			{Kind: report.AddedResource, Symbol: "Queue"},
		},
	}
}

func removed(group, member string, uses ...report.Use) report.Finding {
	return report.Finding{
		Rule: "property-removed", Level: report.Breaking, Group: group, Symbol: group + "." + member,
		Message: "is no longer an input or an output", Fix: "use " + member + "_ids", Uses: uses,
		Action: "Write `" + member + "_ids=` for `" + member + "=`", Change: &report.Change{Kind: report.Gone},
	}
}

func use(path string, line int, effect report.Effect) report.Use {
	return report.Use{Path: path, Line: line, Column: 5, Effect: effect, What: "User(grants=…)"}
}

func hit(path string, line int) report.Use {
	u := use(path, line, report.Fails)
	u.Outcome = "raises TypeError"
	return u
}

func suppressed(line int, origin report.Suppression) report.Use {
	u := hit("infra/legacy.py", line)
	u.Suppression = origin
	return u
}

func critical(path string) report.Finding {
	return report.Finding{Rule: "sample-startup", Level: report.Critical, Symbol: path, Message: "is new, and runs whenever Python starts"}
}

func preRelease(name string) report.Finding {
	return report.Finding{Rule: "sample-pre-release", Level: report.Warning, Symbol: name, Message: "moves to a pre-release"}
}

func deprecation(uses ...report.Use) report.Finding {
	return report.Finding{
		Rule: "sample-deprecated", Level: report.Note, Symbol: "Vpc.label", Group: "Vpc", Uses: uses, Change: &report.Change{Kind: report.NowDeprecated},
		Message: "is now deprecated: Use `name` instead (see https://docs.example/vpc).",
	}
}

func withHits(name string) report.Upgrade {
	u := clean(name,
		removed("User", "grants", hit("infra/users.py", 14), use("infra/__main__.py", 3, report.Silent)),
		removed("User", "keys"), removed("User", "tags"), removed("get_user", "grants"))
	u.BreaksWithoutMajor = true
	return u
}

func onceDeprecated(f report.Finding) report.Finding {
	f.Action, f.Change.Deprecation = "Remove `keys=`", "This is now ignored."
	return f
}

// doubt is a warning on a resource that the program declares.
func doubt(resource string, kind report.ChangeKind, message string, uses ...report.Use) report.Finding {
	return report.Finding{
		Rule: "sample-doubt", Level: report.Warning, Symbol: resource, Group: resource, Message: message,
		Change: &report.Change{Kind: kind}, Uses: uses,
	}
}

// lines are the first n lines of a file, all broken.
func lines(path string, n int) (uses []report.Use) {
	for i := range n {
		uses = append(uses, hit(path, i+1))
	}
	return uses
}

// inService is an unused breaking change in one of a provider's subpackages.
func inService(service string) report.Finding {
	f := removed(service+".Rule", "scope")
	f.Origin.Path = "pulumi_demo/" + service + "/rule.py"
	return f
}

// lockRefresh moves twenty providers, of which every third has a breaking change that nothing uses.
func lockRefresh() *report.Report {
	var upgrades []report.Upgrade
	for i := range 20 {
		u := clean(fmt.Sprintf("pulumi-p%02d", i))
		if u.Additions = nil; i%3 == 0 {
			u.Findings = []report.Finding{removed("Queue", "size")}
		}
		upgrades = append(upgrades, u)
	}
	return concluded(upgrades...)
}

func unfetched(name string) report.Upgrade {
	return report.Upgrade{
		Package: name, Old: "1.0.0", New: "1.1.0", Kind: report.Upgraded, DeclaredIn: []report.Location{{Path: "uv.lock"}},
		Problems: []report.Problem{{Message: "the index has no version 1.1.0"}},
	}
}

func with(u report.Upgrade, change func(*report.Upgrade)) report.Upgrade {
	change(&u)
	return u
}

// samples has a report for each thing that a comment can say.
func samples() map[string]*report.Report {
	const name = "pulumi-demo"
	added := with(clean("pulumi-new"), func(u *report.Upgrade) { u.Kind, u.Old, u.Additions, u.Files = report.Added, "", nil, u.Files[:1] })
	gone := report.Upgrade{Package: "pulumi-old", Old: "2.0.0", Kind: report.Removed}
	skipped := report.Upgrade{Package: "pulumi-local", Kind: report.Skipped, SkipReason: "it comes from a path, not from an index"}
	relocked := report.Upgrade{Package: "pulumi-same", Old: "3.0.0", New: "3.0.0", Kind: report.Relocked}
	unreadable := []report.Problem{{Path: "infra/uv.lock", Line: 7, Message: "is not valid TOML"}}
	all := map[string]*report.Report{
		"clean":      concluded(clean(name, deprecation())),
		"hits":       concluded(withHits(name)),
		"not-hit":    concluded(with(withHits(name), func(u *report.Upgrade) { u.Findings[0].Uses, u.Inferred, u.Ignored = nil, true, 2 })),
		"unsearched": concluded(with(clean(name, removed("User", "keys")), func(u *report.Upgrade) { u.CodeSearched, u.Projects, u.DeclaredIn = false, nil, nil })),
		"warning":    concluded(clean(name, preRelease(name))),
		"critical":   concluded(clean(name, critical("a.pth"), critical("b.pth"), critical("c.pth"), critical("d.pth"), preRelease(name))),
		"other-uses": concluded(clean(name,
			removed("User", "grants", use("infra/users.py", 9, report.Possible),
				suppressed(4, report.SuppressedInBase), suppressed(8, report.SuppressedInChange)),
			deprecation(use("infra/vpc.py", 2, report.Deprecated)))),
		"not-checked": concluded(unfetched(name)),
		"partly-checked": concluded(with(clean(name, removed("User", "keys")), func(u *report.Upgrade) {
			u.Problems = []report.Problem{{Path: "infra/broken.py", Line: 3, Message: "does not parse"}}
		})),
		"unreadable-lock":        {Problems: unreadable},
		"clean-beside-a-problem": {Problems: unreadable, Upgrades: []report.Upgrade{clean(name)}},
		"notice":                 {Notices: []report.Problem{{Path: ".github/wheelwatch.yml", Line: 2, Message: "unknown key ignor"}}},
		"causes": concluded(with(clean(name,
			onceDeprecated(removed("User", "keys", hit("infra/keys.py", 3), hit("infra/keys.py", 3))),
			removed("User", "grants", lines("src/infra/users/__main__.py", 53)...)),
			func(u *report.Upgrade) { u.NewestUnaffected = "5.3.2" })),
		"preview": concluded(clean(name,
			doubt("User", report.DefaultChanged, "has another default", use("infra/users.py", 9, report.Possible)),
			doubt("Vpc", report.AliasDropped, "lost an alias", use("infra/vpc.py", 2, report.Possible), use("infra/vpc.py", 8, report.Possible)))),
		"unused-service": concluded(clean(name, inService("wafv2"), inService("wafv2"))),
		"already-broken": concluded(clean(name, report.Finding{
			Rule: "sample-rejected", Level: report.Note, Symbol: "User.nickname", Message: "is not an input in this release",
			Uses: []report.Use{use("infra/users.py", 5, report.AlreadyBroken)},
		})),
		"unread-code": concluded(with(clean(name), func(u *report.Upgrade) {
			u.Notices = []report.Problem{{Path: "infra/old.py", Line: 1, Message: "does not parse"}}
		})),
		"pulled-in":        concluded(with(clean(name), func(u *report.Upgrade) { u.Via, u.Inferred = "pulumi-parts", true })),
		"another-language": {NotExamined: []report.OtherProvider{{Package: "@pulumi/aws", Old: "6.83.0", New: "7.1.0", Path: "web/package.json"}}},
		"lock-refresh":     lockRefresh(),
		"went-away":        {},
		"added":            concluded(added),
		"removed":          concluded(gone),
		"skipped":          concluded(skipped),
		"several-clean":    concluded(clean(name), clean("pulumi-other")),
		"several": concluded(clean("pulumi-calm"), withHits(name), unfetched("pulumi-lost"), added, gone, skipped, relocked,
			clean("pulumi-odd", critical("a.pth")), with(clean("pulumi-early", preRelease("pulumi-early")), func(u *report.Upgrade) {
				u.Projects = []string{".", "apps/web"}
			})),
	}
	for _, r := range all {
		r.ConcludeAndSort()
	}
	return all
}

// large is an upgrade with n each of breaking changes, additions and files, and a few hits.
func large(name string, n int) report.Upgrade {
	u := withHits(name)
	u.Findings = slices.Grow(u.Findings, n)
	for i := range n {
		u.Findings = append(u.Findings, removed(fmt.Sprintf("Resource%d", i/4), fmt.Sprintf("property_%d", i)))
		u.Additions = append(u.Additions, report.Addition{Kind: report.AddedType, Symbol: fmt.Sprintf("Type%dArgs", i)})
		u.Files = append(u.Files, report.File{Path: fmt.Sprintf("sdk/module_%d.py", i), Status: report.FileChanged, Added: i, Category: report.Code})
	}
	return u
}
