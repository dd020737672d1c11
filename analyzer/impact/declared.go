package impact

import (
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/judge"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// declared gathers the lines of each resource and function, but for those with "# wheelwatch: ignore".
func (s *search) declared(declarations []judge.Declaration) []report.UsedSymbol {
	bySymbol := map[string]report.UsedSymbol{}
	suppressed := map[*program.File]map[int]bool{}
	for _, d := range declarations {
		if d.File.Doubt != nil || s.ignores(d.File.Path) {
			continue
		}
		if suppressed[d.File] == nil {
			suppressed[d.File] = suppressedLines(d.File)
		}
		if line := int(d.Span.Start.Line); !suppressed[d.File][line] {
			used := bySymbol[d.Symbol]
			used.Symbol, used.Token = d.Symbol, d.Token
			used.Lines = append(used.Lines, report.Location{Path: d.File.Path, Line: line})
			bySymbol[d.Symbol] = used
		}
	}
	var all []report.UsedSymbol
	for _, symbol := range slices.Sorted(maps.Keys(bySymbol)) {
		declared := bySymbol[symbol]
		declared.Lines = report.SortedLocations(declared.Lines)
		all = append(all, declared)
	}
	return all
}
