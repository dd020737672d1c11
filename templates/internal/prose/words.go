package prose

import (
	"regexp"
	"strings"
	"sync"
)

// GitHub finds mentions, references, addresses and emoji after it has read the
// Markdown, so no escape stops them: only code is left alone. Rather than list
// what is dangerous, we list the words that are certainly inert, and set every
// other word as code. Identifiers and types come out as code for free.
var (
	inertWord = lazyPattern(`^(?:` +
		`\pL\p{Ll}*(?:['’-]\pL+)*|\p{Lu}+s?|PyPI|GitHub|e\.g|i\.e|[→—–…]` +
		`|\d{1,6}|\d{1,3}(?:,\d{3})+` +
		`|v?\d{1,6}(?:\.\d{1,6})+(?:(?:a|b|rc|\.post|\.dev)\d+)*` +
		`)$`)
	// codeAnyway is what could be a commit's hash, and Python's own short names.
	codeAnyway = lazyPattern(`[a-fA-F]{7}|^(?:str|int|bool|float|None|True|False)$`)
	// nextWord splits off a word, or a name in backticks, with the punctuation around it.
	nextWord = lazyPattern("^([(\"'“]*)(?:`([^`\\s]+(?: [^`\\s]+)*)`|(\\S*?))([.,;:!?)\"'”]*)(?: |$)")
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// resolve cleans every span, and leaves only inert words and code.
func (t Text) resolve() Text {
	resolved := make(Text, 0, len(t))
	for _, s := range t {
		s.text = s.clean()
		if s.kind != quoted {
			resolved = append(resolved, s)
			continue
		}
		for _, part := range splitWords(s.text) {
			part.strong, part.url = s.strong, s.url
			resolved = append(resolved, part)
		}
	}
	return resolved
}

func splitWords(text string) Text {
	var parts Text
	var pending strings.Builder // inert text since the last code
	flush := func() {
		if pending.Len() > 0 {
			parts = append(parts, span{text: pending.String()})
			pending.Reset()
		}
	}
	for text != "" {
		match := nextWord().FindStringSubmatch(text)
		text = text[len(match[0]):]
		before, word, after := balance(match[1], match[2]+match[3], match[4])
		pending.WriteString(before)
		switch {
		case match[2] == "" && inertWord().MatchString(word) && !codeAnyway().MatchString(word):
			pending.WriteString(word)
		case len(parts) > 0 && continues(parts[len(parts)-1].text, pending.String()):
			parts[len(parts)-1].text += pending.String() + word
			pending.Reset()
		default:
			flush()
			parts = append(parts, span{kind: code, text: word})
		}
		pending.WriteString(after)
		if text != "" {
			pending.WriteByte(' ')
		}
	}
	flush()
	return parts
}

// continues reports whether code goes on past a gap, as in str | None or dict[str, int].
func continues(code, gap string) bool {
	return gap == " " || gap == ", " && strings.Count(code, "[") > strings.Count(code, "]")
}

// balance gives a word back the closing bracket or quote that it opened, as in
// f(x). Punctuation with no word, such as ":)", is a word itself.
func balance(before, word, after string) (string, string, string) {
	if word == "" {
		return "", before + after, ""
	}
	for after != "" && (after[0] == ')' && strings.Count(word, "(") > strings.Count(word, ")") ||
		after[0] == '"' && strings.Count(word, `"`)%2 == 1) {
		word, after = word+after[:1], after[1:]
	}
	return before, word, after
}
