package fix_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/witnesstest"
	"github.com/wheelwatch/wheelwatch/analyzer/fix"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

var majors = [][3]string{
	{"pulumi-aws", "6.83.0", "7.0.0"},
	{"pulumi-azure", "5.89.3", "6.0.0"},
	{"pulumi-azuread", "5.53.9", "6.0.0"},
	{"pulumi-cloudflare", "5.49.1", "6.0.0"},
	{"pulumi-gcp", "8.41.1", "9.0.0"},
	{"pulumi-vault", "6.7.0", "7.0.0"},
}

// examplesPerMajor keeps one provider from outweighing the rest.
const examplesPerMajor = 100

// The programs are the old release's own examples that run on it, and that the new
// one breaks. Each that is called mended must run on the new release, and after
// safe fixes alone it must send what it sent before.
func TestMendedExamplesRun(t *testing.T) {
	releasetest.Full(t)
	var broken, mended, ran int
	for _, major := range majors {
		t.Run(major[0], func(t *testing.T) {
			oldRelease, newRelease := releasetest.Real(t, major[0], major[1]), releasetest.Real(t, major[0], major[2])
			u := realUpgrade(t, major[0], major[1], major[2])
			programs := tree.Map(witnesstest.Examples(t, oldRelease))
			isBroken := pathsWithHits(u.diff(programs))
			maps.DeleteFunc(programs, func(name, _ string) bool { return !isBroken[name] })
			programs = witnesstest.Sample(programs, examplesPerMajor)
			onOld := witnesstest.Run(t, witnesstest.Job{Release: oldRelease, Programs: programs})
			maps.DeleteFunc(programs, func(name, _ string) bool { return len(onOld[name].Failures) > 0 })

			safely, withAll := u.mend(programs, fix.Options{}), u.mend(programs, fix.Options{Unsafe: true})
			isLeftBySafe, isLeft := pathsWithHits(safely.Left), pathsWithHits(withAll.Left)
			candidates, afterSafe := withEdits(programs, withAll.Files), withEdits(programs, safely.Files)
			maps.DeleteFunc(candidates, func(name, _ string) bool { return isLeft[name] })
			maps.DeleteFunc(afterSafe, func(name, _ string) bool { return isLeftBySafe[name] })
			maps.Copy(candidates, afterSafe)

			for name, outcome := range witnesstest.Run(t, witnesstest.Job{Release: newRelease, Programs: candidates}) {
				patch := fix.Patch([]report.EditedFile{{Path: name, Original: []byte(programs[name]), Edited: []byte(candidates[name])}}, 0)
				if len(outcome.Failures) > 0 {
					t.Errorf("falsely mended: %+v\n%s", outcome.Failures, patch)
				} else if !isLeftBySafe[name] {
					renamed := renamesIn(safely.Mended, name)
					if diff := cmp.Diff(settings(t, onOld[name].Requests, renamed), settings(t, outcome.Requests, renamed)); diff != "" {
						t.Errorf("a safe fix changed what is sent (-old +new):\n%s%s", diff, patch)
					}
				}
			}
			logLeft(t, withAll.Left)
			t.Logf("%d broken examples: %d mended safely, %d with unsafe fixes", len(programs), len(afterSafe), len(candidates)-len(afterSafe))
			broken, mended, ran = broken+len(programs), mended+len(candidates), ran+1
		})
	}
	t.Logf("%d of %d examples are mended", mended, broken)
	if ran == len(majors) && (broken == 0 || 3*mended < broken) {
		t.Errorf("%d of %d examples are mended, which is under a third", mended, broken)
	}
}

// logLeft lists what each example is still rejected for, which shows the kinds of edit that are lacking.
func logLeft(t *testing.T, left report.Report) {
	causes := map[string][]string{}
	for _, upgrade := range left.Upgrades {
		for _, finding := range upgrade.Findings {
			for _, use := range finding.Uses {
				if cause := finding.Symbol + ": " + finding.Action; use.IsHit() && !slices.Contains(causes[use.Path], cause) {
					causes[use.Path] = append(causes[use.Path], cause)
				}
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(causes)) {
		t.Logf("left in %s: %s", path, strings.Join(causes[path], " | "))
	}
}

func pathsWithHits(r report.Report) map[string]bool {
	paths := map[string]bool{}
	for _, use := range r.AllUses() {
		paths[use.Path] = paths[use.Path] || use.IsHit()
	}
	return paths
}

func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// renamesIn maps each word that the edits of a file replace to the one that replaces it.
func renamesIn(mended []report.Use, path string) map[string]string {
	renamed := map[string]string{}
	for _, use := range mended {
		for _, edit := range use.Fix.Edits {
			if edit.Path == path && edit.End > edit.Start {
				renamed[folded(string(use.Fix.Originals[path][edit.Start:edit.End]))] = folded(edit.Text)
			}
		}
	}
	return renamed
}

// settings lists each value that is sent, under its resource's name and the new
// names of its keys. A list of one item counts as that item.
func settings(t *testing.T, requests []witnesstest.Request, renamed map[string]string) (lines []string) {
	var add func(path string, value any)
	add = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, item := range value {
				if key = folded(key); renamed[key] != "" {
					key = renamed[key]
				}
				add(path+"."+key, item)
			}
		case []any:
			for i, item := range value {
				if len(value) == 1 {
					add(path, item)
				} else {
					add(fmt.Sprintf("%s[%d]", path, i), item)
				}
			}
		case nil:
		default:
			lines = append(lines, fmt.Sprintf("%s = %v", path, value))
		}
	}
	for _, request := range requests {
		var inputs any
		check(t, json.Unmarshal([]byte(request.Inputs), &inputs))
		lines = append(lines, "request "+request.Name)
		add(request.Name, inputs)
	}
	slices.Sort(lines)
	return lines
}
