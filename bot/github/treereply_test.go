package github

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestOnlyAWholeTreeIsDecoded(t *testing.T) {
	var entries []entry
	decode := func(reply string) (truncated bool, err error) {
		entries = nil
		return decodeTree(json.NewDecoder(strings.NewReader(reply)), func(e entry) error {
			entries = append(entries, e)
			return nil
		})
	}
	const whole = `{"truncated": true, "later": {"tree": []}, "tree": [{"path": "a", "mode": "040000", "sha": "1"}, {"path": "a/b", "size": 2}], "sha": "0"}`
	want := []entry{{Path: "a", Mode: modeFolder, SHA: "1"}, {Path: "a/b", Size: 2}}
	if truncated, err := decode(whole); err != nil || !truncated || !slices.Equal(entries, want) {
		t.Errorf("got %v, %t, %v", entries, truncated, err)
	}
	broken := []string{`{}`, `null`, `[]`, `{"tree": null}`, `{"tree": {}}`, `{"tree": [1]}`, `<html>`}
	for end := range len(whole) {
		broken = append(broken, whole[:end])
	}
	for _, reply := range broken {
		if _, err := decode(reply); err == nil {
			t.Errorf("%q was taken for a tree", reply)
		}
	}
}
