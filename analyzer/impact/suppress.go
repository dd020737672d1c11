package impact

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var ignoreComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)#\s*wheelwatch\s*:\s*ignore(?:$|[^\w-])`)
})

// markSuppressed finds the uses whose line has "# wheelwatch: ignore". It takes
// each comment to be in the base, until compareWithBase knows better.
func (s *search) markSuppressed() {
	suppressed := map[*program.File]map[int]bool{}
	for _, use := range s.found {
		if suppressed[use.file] == nil {
			suppressed[use.file] = suppressedLines(use.file)
		}
		if suppressed[use.file][use.Line] {
			use.Suppression = report.SuppressedInBase
		}
	}
}

func suppressedLines(file *program.File) map[int]bool {
	lines := map[int]bool{}
	switch {
	case !file.IsPython():
		stored := newStoredYAML(file.Data)
		for number := 1; number <= len(stored.lineStarts); number++ {
			chars, _ := stored.line(number)
			lines[number] = ignoreComment().MatchString(string(chars))
		}
	case mentionsWheelwatch(file.Data):
		for _, comment := range file.Syntax().Comments {
			lines[int(comment.Start.Line)] = ignoreComment().MatchString(comment.Text)
		}
	}
	return lines
}

// mentionsWheelwatch reports whether a comment may have the word, in any letter case.
// It spares nearly every file from being parsed again.
func mentionsWheelwatch(source []byte) bool {
	for hasComment := true; hasComment; {
		var comment []byte
		_, source, hasComment = bytes.Cut(source, []byte("#"))
		comment, source, _ = bytes.Cut(source, []byte("\n"))
		if bytes.Contains(bytes.ToLower(comment), []byte("wheelwatch")) {
			return true
		}
	}
	return false
}
