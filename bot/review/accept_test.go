package review

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func failingReport() *report.Report {
	return &report.Report{Upgrades: []report.Upgrade{{
		Package: "pulumi-demo", Old: "1", New: "2", OldFile: &report.Artifact{SHA256: "a"}, NewFile: &report.Artifact{SHA256: "b"},
		Findings: []report.Finding{
			{ID: "hook", Rule: "hook", Level: report.Critical, Symbol: "hook.pth", Message: "runs"},
			{ID: "removed", Rule: "removed", Level: report.Breaking, Symbol: "f", Uses: []report.Use{{Path: "a.py", Line: 1, Effect: report.Fails}}},
		},
	}}}
}

func TestWhatAnAcceptanceCovers(t *testing.T) {
	add := func(level report.Level) func(*report.Report, *report.Upgrade) {
		return func(_ *report.Report, u *report.Upgrade) {
			u.Findings = append(u.Findings, report.Finding{ID: "new", Rule: "new", Level: level})
		}
	}
	for name, test := range map[string]struct {
		change  func(*report.Report, *report.Upgrade)
		covered bool
	}{
		"a finding went away": {func(_ *report.Report, u *report.Upgrade) { u.Findings = u.Findings[1:] }, true},
		"a new note":          {add(report.Note), true},
		"a clean upgrade besides": {func(r *report.Report, _ *report.Upgrade) {
			r.Upgrades = append(r.Upgrades, report.Upgrade{Package: "pulumi-other"})
		}, true},
		"a new critical finding":     {add(report.Critical), false},
		"another file":               {func(_ *report.Report, u *report.Upgrade) { u.NewFile.SHA256 = "c" }, false},
		"another old release":        {func(_ *report.Report, u *report.Upgrade) { u.Old = "0" }, false},
		"a finding with other facts": {func(_ *report.Report, u *report.Upgrade) { u.Findings[0].ID = "other" }, false},
		"everything is reworded": {func(_ *report.Report, u *report.Upgrade) {
			u.Findings[0].Message, u.Findings[1].Fix = "starts", "Call g."
			u.Findings[1].Uses[0].What, u.Findings[1].Uses[0].Outcome = "f(…)", "raises"
		}, true},
		"an upgrade is unchecked": {func(_ *report.Report, u *report.Upgrade) { u.Problems = []report.Problem{{}} }, false},
		"a file is unreadable":    {func(r *report.Report, _ *report.Upgrade) { r.Problems = []report.Problem{{}} }, false},
	} {
		accepted := ledger{Accepted: []acceptance{{"someone", objectionsIn(failingReport(), report.FailingVerdicts, "head")}}}
		later := failingReport()
		test.change(later, &later.Upgrades[0])
		if got := accepted.accepters(objectionsIn(later, report.FailingVerdicts, "next")); (len(got) > 0) != test.covered {
			t.Errorf("%s: accepted by %v", name, got)
		}
	}
}

func TestAnUnreadableFileIsAcceptedForOneHead(t *testing.T) {
	problems := []report.Problem{{Path: "uv.lock", Message: "is not TOML"}}
	for _, found := range []*report.Report{{Problems: problems}, {Upgrades: []report.Upgrade{{Problems: problems}}}} {
		accepted := ledger{Accepted: []acceptance{{"someone", objectionsIn(found, report.FailingVerdicts, "head")}}}
		for head, want := range map[string]int{"head": 1, "next": 0} {
			if got := accepted.accepters(objectionsIn(found, report.FailingVerdicts, head)); len(got) != want {
				t.Errorf("at %s: accepted by %v", head, got)
			}
		}
	}
}

func TestAProblemStaysAcceptedWhenItIsReworded(t *testing.T) {
	objectionsTo := func(problem report.Problem) objections {
		problems := []report.Problem{problem}
		return objectionsIn(&report.Report{Problems: problems, Upgrades: []report.Upgrade{{Problems: problems}}}, report.FailingVerdicts, "head")
	}
	accepted := ledger{Accepted: []acceptance{{"someone", objectionsTo(report.Problem{Path: "a.py", Message: "is too long"})}}}
	for problem, want := range map[report.Problem]int{
		{Path: "a.py", Message: "is too large"}:                 1,
		{Path: "b.py", Message: "is too long"}:                  0,
		{Path: "a.py", Message: "is too long", Transient: true}: 0,
	} {
		if got := accepted.accepters(objectionsTo(problem)); len(got) != want {
			t.Errorf("%+v: accepted by %v", problem, got)
		}
	}
}

func TestAReportHasObjectionsExactlyWhenItFails(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		use := report.Use{
			Effect:      rapid.SampledFrom([]report.Effect{report.Fails, report.Silent, report.Possible}).Draw(t, "effect"),
			Suppression: rapid.SampledFrom([]report.Suppression{"", report.SuppressedInBase, report.SuppressedInChange}).Draw(t, "suppression"),
		}
		upgrade := report.Upgrade{
			Findings: []report.Finding{{Level: rapid.SampledFrom(report.Levels).Draw(t, "level"), Uses: []report.Use{use}}},
			Problems: make([]report.Problem, rapid.IntRange(0, 1).Draw(t, "problems")),
		}
		found := &report.Report{
			Upgrades: slices.Repeat([]report.Upgrade{upgrade}, rapid.IntRange(0, 2).Draw(t, "upgrades")),
			Problems: make([]report.Problem, rapid.IntRange(0, 1).Draw(t, "unread files")),
		}
		// A report with nothing in it never fails, whatever the settings say.
		failing := rapid.SliceOf(rapid.SampledFrom(report.Verdicts)).Draw(t, "failing")
		want := found.EarnsAny(failing) && len(found.Upgrades)+len(found.Problems) > 0
		if got := objectionsIn(found, failing, "head"); (len(got) > 0) != want {
			t.Fatalf("objections: %v", got)
		}
	})
}

func TestAcceptTakesWhatWasShowingWhenItWasWritten(t *testing.T) {
	at := func(stamped, learned float64) moment {
		const skew = time.Hour
		return moment{Stamped: time.Unix(int64(stamped), 0).Add(skew), Learned: time.UnixMilli(int64(learned * 1000))}
	}
	for _, test := range []struct {
		name              string
		written, received float64
		want              objections
	}{
		{"before anything", 5, 30, nil},
		{"in the second of the first answer", 10, 10.9, objections{"a"}},
		{"in that second, but before the answer", 10, 10.2, nil},
		{"delivered much later", 15, 9000, objections{"a"}},
		{"in the second in which it was replaced", 20, 20.9, objections{"a"}},
		{"after it was replaced", 21, 21.5, objections{"b"}},
		{"once all was well", 31, 31.5, nil},
	} {
		var l ledger
		l.show(objections{"a"}, at(10, 10.5))
		l.show(objections{"b"}, at(20, 20.5))
		l.show(nil, at(30, 30.5))
		var got objections
		if l.accept("someone", at(test.written, test.received)) {
			got = l.Accepted[0].Objections
		}
		if !slices.Equal(got, test.want) || len(l.Accepted) != len(test.want) {
			t.Errorf("%s: accepted %v", test.name, l.Accepted)
		}
	}
}
