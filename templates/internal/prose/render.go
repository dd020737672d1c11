package prose

import (
	"html"
	"html/template"
	"strings"
)

// String writes the text with no markup.
func (t Text) String() string { return t.Terminal(false) }

// Terminal writes the text for a terminal. The only escape codes are ours.
func (t Text) Terminal(color bool) string {
	var b strings.Builder
	for _, s := range t {
		switch text := s.clean(); {
		case color && s.strong:
			b.WriteString("\x1b[1m" + text + "\x1b[22m")
		case color && s.kind == code:
			b.WriteString("\x1b[36m" + text + "\x1b[39m")
		default:
			b.WriteString(text)
		}
	}
	return b.String()
}

// HTML writes the text as the content of an element.
func (t Text) HTML() template.HTML {
	return template.HTML(t.resolve().markup("<strong>", "</strong>", func(s span) string {
		text := html.EscapeString(s.text)
		if s.kind == code {
			text = "<code>" + text + "</code>"
		}
		if s.url != "" {
			text = `<a href="` + html.EscapeString(s.url) + `">` + text + "</a>"
		}
		return text
	}))
}

// Markdown writes the text as a paragraph or a list item of GitHub's Markdown.
func (t Text) Markdown() string {
	text := t.inlineMarkdown()
	// "1. " would start a list.
	rest := strings.TrimLeft(text, "0123456789")
	if rest != text && (rest == "." || rest == ")" || strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")) {
		return text[:len(text)-len(rest)] + `\` + rest
	}
	return text
}

// Cell writes the text as a cell of a Markdown table, where a pipe needs its
// backslash even in code.
func (t Text) Cell() string {
	return strings.ReplaceAll(t.inlineMarkdown(), "|", `\|`)
}

func (t Text) inlineMarkdown() string {
	return t.resolve().markup("**", "**", func(s span) string {
		text := s.text
		if s.kind == code {
			text = codeSpan(text)
		}
		// At the start of a line, "[…]:" would define a link instead of making one.
		if s.url != "" && !strings.Contains(text, "]:") {
			text = "[" + text + "](" + destinationEscaper.Replace(s.url) + ")"
		}
		return text
	})
}

var destinationEscaper = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20")

// markup writes each span, and wraps each run of strong ones.
func (t Text) markup(openStrong, closeStrong string, write func(span) string) string {
	var b strings.Builder
	for i, s := range t {
		if s.strong && (i == 0 || !t[i-1].strong) {
			b.WriteString(openStrong)
		}
		b.WriteString(write(s))
		if s.strong && (i == len(t)-1 || !t[i+1].strong) {
			b.WriteString(closeStrong)
		}
	}
	return b.String()
}

// codeSpan fences text with the shortest run of backticks that it does not hold.
func codeSpan(text string) string {
	runs := map[int]bool{}
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		runs[len(run)] = true
	}
	length := 1
	for runs[length] {
		length++
	}
	// Markdown takes one space off each end, if both have one.
	if strings.Trim(text, "` ") != text && strings.Trim(text, " ") != "" {
		text = " " + text + " "
	}
	fence := strings.Repeat("`", length)
	return fence + text + fence
}
