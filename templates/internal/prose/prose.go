// Package prose holds sentences that mix our own words with untrusted text, and
// writes them as Markdown, HTML or terminal text in which the latter stays text.
package prose

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// Text is one line of prose.
type Text []span

type span struct {
	kind   spanKind
	text   string
	strong bool
	url    string
}

type spanKind uint8

const (
	own spanKind = iota
	quoted
	code
)

// Say builds a sentence of our own. In format, **…** is strong, `…` is code and
// each {} takes the next argument. Untrusted text must never be part of format.
func Say(format string, args ...Text) Text {
	var text Text
	var style span
	for format != "" {
		switch {
		case strings.HasPrefix(format, "**"):
			style.strong, format = !style.strong, format[2:]
		case strings.HasPrefix(format, "{}"):
			for _, s := range args[0] {
				s.strong = s.strong || style.strong
				text = append(text, s)
			}
			args, format = args[1:], format[2:]
		case format[0] == '`':
			var name string
			name, format, _ = strings.Cut(format[1:], "`")
			text = append(text, span{kind: code, text: name, strong: style.strong})
		default:
			end := len(format)
			if next := strings.IndexAny(format[1:], "*{`"); next >= 0 {
				end = 1 + next
			}
			style.text, format = format[:end], format[end:]
			text = append(text, style)
		}
	}
	return text
}

// Quote is untrusted prose, such as a finding's message.
func Quote(text string) Text { return untrusted(quoted, text) }

// Code is an untrusted name, path or command.
func Code(text string) Text { return untrusted(code, text) }

func untrusted(kind spanKind, text string) Text {
	if text == "" {
		return nil
	}
	return Text{{kind: kind, text: text}}
}

// Link makes text a link, unless url is empty.
func Link(text Text, url string) Text {
	linked := slices.Clone(text)
	for i := range linked {
		linked[i].url = url
	}
	return linked
}

// Number writes n with thousands separators.
func Number(n int) Text { return Say(humanize.Comma(int64(n))) }

// Count writes a number with its noun, as in "1 line" or "2 properties".
func Count(n int, noun string) Text {
	if n != 1 {
		if stem, ok := strings.CutSuffix(noun, "ty"); ok {
			noun = stem + "tie"
		}
		noun += "s"
	}
	return Say("{} "+noun, Number(n))
}

// Join puts a separator of our own between the parts that are not empty.
func Join(separator string, parts ...Text) Text {
	var joined Text
	for _, part := range parts {
		if len(joined) > 0 && len(part) > 0 {
			joined = append(joined, span{text: separator})
		}
		joined = append(joined, part...)
	}
	return joined
}

// Sentences gives each part that is not empty a full stop, unless it ends with
// a quotation that has one.
func Sentences(parts ...Text) Text {
	var all Text
	for _, part := range parts {
		if len(part) == 0 {
			continue
		}
		if last := part[len(part)-1]; last.kind != quoted || !strings.HasSuffix(last.text, ".") {
			part = Say("{}.", part)
		}
		all = Join(" ", all, part)
	}
	return all
}

// List joins the parts that are not empty, as in "a, b and c".
func List(parts ...Text) Text {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part Text) bool { return len(part) == 0 })
	if len(parts) == 0 {
		return nil
	}
	last := len(parts) - 1
	return Join(" and ", Join(", ", parts[:last]...), parts[last])
}

// Each makes a text of each word, with Code or Quote.
func Each(words []string, mark func(string) Text) []Text {
	texts := make([]Text, len(words))
	for i, word := range words {
		texts[i] = mark(word)
	}
	return texts
}
