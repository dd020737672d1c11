package report_test

import (
	"encoding/json"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func with(level report.Level, uses ...report.Use) report.Upgrade {
	return report.Upgrade{Package: string(level), Findings: []report.Finding{{Level: level, Uses: uses}}}
}

var upgrades = []struct {
	upgrade report.Upgrade
	want    report.Verdict
}{
	{with(report.Critical), report.NeedsInspection},
	{with(report.Breaking, report.Use{Effect: report.Fails}), report.BreaksYourCode},
	{with(report.Note, report.Use{Effect: report.Silent}), report.BreaksYourCode},
	{report.Upgrade{Problems: []report.Problem{{Message: "down"}}}, report.NotChecked},
	{with(report.Breaking, report.Use{Effect: report.Possible}), report.PotentiallyProblematic},
	{with(report.Warning), report.PotentiallyProblematic},
	{with(report.Note, report.Use{Effect: report.Silent, Suppression: report.SuppressedInChange}), report.PotentiallyProblematic},
	{with(report.Note, report.Use{Effect: report.Silent, Suppression: report.SuppressedInBase}), report.NoProblemsFound},
	{with(report.Note, report.Use{Effect: report.Deprecated}), report.NoProblemsFound},
}

func TestReportTakesTheWorstVerdictAndEarnsThemAll(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		var r report.Report
		worst := len(report.Verdicts) - 1
		chosen := rapid.SliceOf(rapid.SampledFrom(upgrades)).Draw(t, "upgrades")
		for _, each := range chosen {
			r.Upgrades = append(r.Upgrades, each.upgrade)
			worst = min(worst, slices.Index(report.Verdicts, each.want))
		}
		r.ConcludeAndSort()
		if r.Verdict != report.Verdicts[worst] || len(chosen) > 0 && r.Upgrades[0].Verdict != r.Verdict {
			t.Fatalf("got %+v, want %s first", r, report.Verdicts[worst])
		}
		for _, each := range chosen {
			if !r.Earns(each.want) {
				t.Fatalf("%s is hidden by %s", each.want, r.Verdict)
			}
		}
	})
}

func TestUnreadableFileIsNoPass(t *testing.T) {
	r := report.Report{Problems: []report.Problem{{Path: "uv.lock", Line: 3, Message: "bad"}}}
	r.ConcludeAndSort()
	got, err := json.Marshal(r)
	if want := `{"verdict":"not-checked","impact":"unknown","upgrades":[],"problems":[{"path":"uv.lock","line":3,"message":"bad"}]}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
