package cilog_test

import (
	"encoding/json"
	"html"
	"io"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/cilog"
)

func TestOnlyCommandsAreEscaped(t *testing.T) {
	for text, want := range map[string]string{
		"::error::x/app.py:2":        `\::error::x/app.py:2`,
		"a\n \t\u00a0::add-mask::e":  "a\n \t\u00a0\\::add-mask::e",
		"+a\r::stop-commands::x\r\n": "+a\r\\::stop-commands::x\r\n",
		"see ###[error]x":            `see ###\[error]x`,
		"##vso[task.complete]":       `##vso\[task.complete]`,
		"    ::\n\n    a::b\n":       "    ::\n\n    a::b\n",
		"::/0\naws::s3::Bucket":      "::/0\naws::s3::Bucket",
		"## [1.0.0]":                 "## [1.0.0]",
	} {
		if got := cilog.Text.Escape(text); got != want || cilog.HasCommand(text) != (text != want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNoCommandSurvivesAndNoMeaningIsLost(t *testing.T) {
	command := regexp.MustCompile(`(^|[\r\n])[\s\p{Z}]*::[^\r\n]*::|##(vso)?\[`)
	piece := rapid.SampledFrom([]string{":", "::", "#", "##", "[", "]", "vso", "error", " ", "\u2003", "\r", "\n", `\`})
	propertytest.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(piece).Draw(t, "pieces")
		text := strings.Join(pieces, "")

		var streamed strings.Builder
		_ = cilog.Text.Write(&streamed, func(w io.Writer) error {
			for _, piece := range pieces {
				_, _ = io.WriteString(w, piece)
			}
			return nil
		})
		if streamed.String() != cilog.Text.Escape(text) {
			t.Fatalf("in pieces it is %q", streamed.String())
		}
		encoded, _ := json.Marshal(text)
		asJSON, asHTML := cilog.JSON.Escape(string(encoded)), cilog.HTML.Escape(text)
		for _, escaped := range []string{streamed.String(), asJSON, asHTML} {
			if command.MatchString(escaped) {
				t.Fatalf("%q holds a command", escaped)
			}
		}
		var decoded string
		if err := json.Unmarshal([]byte(asJSON), &decoded); err != nil || decoded != text || html.UnescapeString(asHTML) != text {
			t.Fatalf("%q or %q means something else: %v", asJSON, asHTML, err)
		}
	})
}
