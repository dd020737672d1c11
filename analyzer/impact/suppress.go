package impact

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

var ignoreComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)#\s*wheelwatch\s*:\s*ignore(?:$|[^\w-])`)
})

// compareWithBase marks suppressed uses by whether the base has the same
// suppressed line. It also doubts shifted arguments on lines that the change
// wrote, since nothing in such a call shows which order it is written for.
func compareWithBase(ctx context.Context, base tree.Tree, uses []*foundUse) error {
	heads := map[*program.File]*listing{}
	var pending []*foundUse
	var paths []string
	wanted := map[string]bool{}
	for _, use := range uses {
		if heads[use.file] == nil {
			heads[use.file] = newListing(use.file)
		}
		if heads[use.file].ignored[use.Line] {
			use.Suppression = report.SuppressedInBase
		}
		if use.Suppression != "" || use.shifted {
			pending = append(pending, use)
			if !wanted[use.Path] {
				wanted[use.Path], paths = true, append(paths, use.Path)
			}
		}
	}
	if base == nil || len(paths) == 0 {
		return nil
	}
	files, err := base.Read(ctx, paths)
	if err != nil {
		return fmt.Errorf("read the base's source: %w", err)
	}
	counts := map[string]map[string]int{}
	for _, file := range files {
		if file.Err == nil {
			counts[file.Path] = countLines(splitLines(file.Data))
		}
	}
	for _, use := range pending {
		head := heads[use.file]
		line := head.line(use.Line)
		// A copy of a suppressed line is a new suppression, and there is no telling which is the copy.
		if use.Suppression != "" && counts[use.Path][line] < head.counts[line] {
			use.Suppression = report.SuppressedInChange
		}
		if use.shifted && counts[use.Path] != nil && counts[use.Path][line] == 0 && use.Suppression == "" {
			use.Effect, use.Outcome = report.Possible, use.Outcome+", which this change may intend"
		}
	}
	return nil
}

// listing is a file as numbered lines.
type listing struct {
	lines   []string
	counts  map[string]int
	ignored map[int]bool
}

func newListing(file *program.File) *listing {
	l := &listing{lines: splitLines(file.Data), ignored: map[int]bool{}}
	l.counts = countLines(l.lines)
	if strings.HasSuffix(file.Path, ".py") {
		for _, comment := range file.Syntax().Comments {
			l.ignored[int(comment.Start.Line)] = ignoreComment().MatchString(comment.Text)
		}
		return l
	}
	for i, line := range l.lines {
		l.ignored[i+1] = ignoreComment().MatchString(line)
	}
	return l
}

func (l *listing) line(number int) string {
	if number < 1 || number > len(l.lines) {
		return ""
	}
	return l.lines[number-1]
}

// splitLines leaves out what an editor or a formatter changes by itself: line
// endings, a byte order mark and spaces.
func splitLines(data []byte) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "", " ", "", "\t", "").Replace(string(data)), "\n")
}

func countLines(lines []string) map[string]int {
	counts := make(map[string]int, len(lines))
	for _, line := range lines {
		counts[line]++
	}
	return counts
}
