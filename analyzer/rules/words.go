package rules

import (
	"fmt"
	"strings"
)

// clipped shortens a name, an address or the like from a release.
func clipped(text string) string { return shortened(text, 200) }

// oneLine puts a release's prose or source on one line of bounded length.
func oneLine(text string) string { return shortened(strings.Join(strings.Fields(text), " "), 300) }

func shortened(text string, characters int) string {
	if short := fmt.Sprintf("%.*s", characters, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}

// firstFew lists up to three items, as "a, b and c" or "a, b and 5 more".
func firstFew(items []string) string {
	const shown = 3
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", oneLine(strings.Join(items[:shown-1], ", ")), len(items)-shown+1)
	}
	last := len(items) - 1
	if last == 0 {
		return oneLine(items[0])
	}
	return oneLine(strings.Join(items[:last], ", ") + " and " + items[last])
}

// Code marks a name in an Action.
func Code(name string) string { return "`" + strings.ReplaceAll(clipped(name), "`", "'") + "`" }
