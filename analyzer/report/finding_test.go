package report_test

import (
	"bytes"
	"encoding/gob"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/python/pytype"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func retyped(edit func(*report.Change)) report.Finding {
	change := report.Change{
		Kind: report.Retyped, Subject: report.ResourceProperty, Symbol: "Queue.size", Member: "size", Sides: report.Input,
		OldType: &pytype.Type{}, NewType: &pytype.Type{Kind: pytype.List, Elem: &pytype.Type{}},
		Origin: report.Origin{Path: "demo/queue.py", NewLine: 7},
		Places: []report.Place{{Owner: pytype.Ref{Module: "demo.queue", Name: "Queue"}, Member: "size", Kind: report.Retyped}},
	}
	edit(&change)
	return report.NewChangeFinding("type-changed", report.Breaking, &change)
}

func unedited(*report.Change) {}

// Users store IDs in their acceptances, so the way of making them must not drift.
func TestIDsAreThoseThatUsersHaveStored(t *testing.T) {
	got := []report.FindingID{retyped(unedited).ID, report.NewFinding("process-call", report.Critical, "demo/a.py", "os.system").ID}
	if diff := cmp.Diff([]report.FindingID{"1adfb704b022badc94b59775abd44edd", "e4cc4e9daa008b64a4be997118036f9d"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestIDFollowsWhatWasFoundAndNothingElse(t *testing.T) {
	for name, tc := range map[string]struct {
		edit func(*report.Change)
		same bool
	}{
		"another line":     {func(c *report.Change) { c.Origin.NewLine++ }, true},
		"a successor":      {func(c *report.Change) { c.Successor = &report.Successor{Symbol: "sizes"} }, true},
		"more places":      {func(c *report.Change) { c.Places = append(c.Places, report.Place{}) }, true},
		"another symbol":   {func(c *report.Change) { c.Symbol = "Topic.size" }, false},
		"another new type": {func(c *report.Change) { c.NewType = &pytype.Type{Kind: pytype.Int} }, false},
		"another side":     {func(c *report.Change) { c.Sides = report.Output }, false},
		"another kind":     {func(c *report.Change) { c.Kind = report.NowMethod }, false},
	} {
		if same := retyped(tc.edit).ID == retyped(unedited).ID; same != tc.same {
			t.Errorf("with %s, the ID stays the same: %t", name, same)
		}
	}
	id := func(facts ...string) report.FindingID {
		return report.NewFinding("rule", report.Critical, "a.py", facts...).ID
	}
	if id("ab", "c") == id("a", "bc") {
		t.Error("the facts run together")
	}
}

// The cache of comparisons uses gob, which leaves out zero values such as the type Any.
func TestChangeSurvivesTheCache(t *testing.T) {
	want := retyped(func(c *report.Change) { c.Successor = &report.Successor{Type: &pytype.Type{}} })
	var stored bytes.Buffer
	if err := gob.NewEncoder(&stored).Encode(want); err != nil {
		t.Fatal(err)
	}
	var got report.Finding
	if err := gob.NewDecoder(&stored).Decode(&got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
