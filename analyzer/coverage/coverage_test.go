package coverage_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/coverage"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func TestOnlyGapsThatCouldHideSomethingAreProblems(t *testing.T) {
	helper := coverage.Gap{Path: "helper.py", Line: 3, Cause: "does not parse", WayOut: "mend it", InUse: true, Breakable: true}
	got := coverage.Problems([]coverage.Gap{
		{Path: "template.py", Cause: "does not parse", Edited: true, Breakable: true},
		{Path: "old.txt", Cause: "cannot be read", InUse: true},
		{Path: "uv.lock", Cause: "cannot be read", InUse: true, Edited: true},
		helper, helper,
	})
	want := []report.Problem{
		{Path: "uv.lock", Message: "cannot be read"},
		{Path: "helper.py", Line: 3, Message: "does not parse; mend it"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestHarmlessGapsDoNotUseUpTheCap(t *testing.T) {
	gaps := append(make([]coverage.Gap, 1000), coverage.Gap{Path: "last", InUse: true, Edited: true})
	if got := coverage.Problems(gaps); len(got) != 1 {
		t.Errorf("got %v, want the last gap", got)
	}
}
