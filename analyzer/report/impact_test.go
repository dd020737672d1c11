package report_test

import (
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func searched(level report.Level, uses ...report.Use) report.Upgrade {
	change := &report.Change{Places: []report.Place{{}}}
	return report.Upgrade{CodeSearched: true, Findings: []report.Finding{{Level: level, Group: "Queue", Change: change, Uses: uses}}}
}

func edited(u report.Upgrade, edit func(*report.Upgrade)) report.Upgrade {
	edit(&u)
	return u
}

func TestImpact(t *testing.T) {
	use := func(effect report.Effect) report.Use { return report.Use{Effect: effect} }
	silenced := func(where report.Suppression) report.Use { return report.Use{Effect: report.Fails, Suppression: where} }
	unread := func(u *report.Upgrade) { u.Problems = []report.Problem{{Message: "does not parse"}} }
	ofTheRelease := func(u *report.Upgrade) { u.Findings[0].Change = nil }
	for name, tc := range map[string]struct {
		upgrade report.Upgrade
		want    report.Impact
	}{
		"a hit":                         {searched(report.Breaking, use(report.Silent)), report.Breaks},
		"a hit beside an unread file":   {edited(searched(report.Breaking, use(report.Fails)), unread), report.Breaks},
		"a doubt beside an unread file": {edited(searched(report.Breaking, use(report.Possible)), unread), report.Unknown},
		"a notice":                      {edited(searched(report.Note), func(u *report.Upgrade) { u.Notices = []report.Problem{{}} }), report.Unknown},
		"no code":                       {report.Upgrade{}, report.Unknown},
		"a doubt":                       {searched(report.Note, use(report.Possible)), report.MayAffect},
		"a hit that is newly silenced":  {searched(report.Breaking, silenced(report.SuppressedInChange)), report.MayAffect},
		"a yank":                        {edited(searched(report.Warning), ofTheRelease), report.MayAffect},
		"a file that does not parse":    {searched(report.Critical), report.MayAffect},
		"a note on the release":         {edited(searched(report.Note), ofTheRelease), report.Untouched},
		"an unused breaking change":     {searched(report.Breaking), report.Untouched},
		"a hit that was silenced":       {searched(report.Breaking, silenced(report.SuppressedInBase)), report.Untouched},
		"lines that do not count":       {searched(report.Note, use(report.Deprecated), use(report.AlreadyBroken)), report.Untouched},
	} {
		r := report.Report{Upgrades: []report.Upgrade{tc.upgrade, searched(report.Note)}}
		if r.ConcludeAndSort(); r.Impact != tc.want {
			t.Errorf("%s: got %s, want %s", name, r.Impact, tc.want)
		}
	}
}

func TestWhatStartsACommentAndWhatIsAllClear(t *testing.T) {
	library := func(u *report.Upgrade) { u.Library = true }
	one := func(u report.Upgrade) report.Report { return report.Report{Upgrades: []report.Upgrade{u}} }
	for name, tc := range map[string]struct {
		report                 report.Report
		verdict                report.Verdict
		needsComment, allClear bool
	}{
		"an untouched provider": {one(searched(report.Breaking)), report.PotentiallyProblematic, true, true},
		"a doubt":               {one(searched(report.Breaking, report.Use{Effect: report.Possible})), report.PotentiallyProblematic, true, false},
		"an old mistake":        {one(searched(report.Note, report.Use{Effect: report.AlreadyBroken})), report.NoProblemsFound, true, true},
		"an untouched library":  {one(edited(searched(report.Breaking), library)), report.NoProblemsFound, false, true},
		"a library with a hit":  {one(edited(searched(report.Breaking, report.Use{Effect: report.Fails}), library)), report.BreaksYourCode, true, false},
		"another language":      {report.Report{NotExamined: []report.OtherProvider{{Package: "@pulumi/aws"}}}, report.NoProblemsFound, false, false},
		"an unread lock":        {report.Report{Problems: []report.Problem{{Path: "uv.lock"}}}, report.NotChecked, true, false},
	} {
		r := tc.report
		if r.ConcludeAndSort(); r.Verdict != tc.verdict || r.NeedsComment() != tc.needsComment || r.IsAllClear() != tc.allClear {
			t.Errorf("%s: got %s, needs a comment: %t, all clear: %t", name, r.Verdict, r.NeedsComment(), r.IsAllClear())
		}
	}
}
