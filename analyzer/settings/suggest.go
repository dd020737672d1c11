package settings

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// suggestChoice says what to write in place of a word that is none of the choices.
func suggestChoice[T ~string](word string, choices []T) string {
	const maxListed = 8
	word = word[:min(len(word), maxItemLength)]
	differ := diffmatchpatch.New()
	closest, distance := "", utf8.RuneCountInString(word)/3+2
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
		if d := differ.DiffLevenshtein(differ.DiffMain(word, names[i], false)); d < distance {
			closest, distance = names[i], d
		}
	}
	switch {
	case closest != "":
		return fmt.Sprintf("did you mean %q?", closest)
	case len(choices) > maxListed: // only the rules are so many
		return `"wheelwatch rules" lists them`
	}
	return "use one of: " + strings.Join(names, ", ")
}
