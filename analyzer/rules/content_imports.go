package rules

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/audit/callscan"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// checkBorrowedCalls looks for new calls of another file's wrapper around a
// process, the network or computed code. Generated code makes no such calls, so
// the unchanged files are seldom read for this.
func (c *contents) checkBorrowedCalls(runs func(*wheel.File) bool) {
	packages := topLevelFiles(c.next)
	own := func(calls []callscan.Call) []callscan.Call {
		return slices.DeleteFunc(slices.Clone(calls), func(call callscan.Call) bool {
			top, _, _ := strings.Cut(call.Callee, ".")
			return top != "" && packages[top] == nil
		})
	}
	// A file that has a finding is the cause of all that calls it.
	reported := c.reportedFiles()
	var facts []callscan.Facts
	var callers []ChangedFile
	for _, file := range c.changed {
		if file.New == nil || !runs(file.New) || reported[file.Path()] {
			continue
		}
		facts = append(facts, file.NewFacts)
		if !slices.EqualFunc(own(file.OldFacts.Borrowed), own(file.NewFacts.Borrowed), func(a, b callscan.Call) bool { return useOf(a) == useOf(b) }) {
			callers = append(callers, file)
		}
	}
	if len(callers) == 0 {
		return
	}
	for _, pair := range c.unchanged {
		if runs(pair.New) && !reported[pair.Path()] {
			facts = append(facts, c.scan(pair.New))
		}
	}
	for i := range facts {
		facts[i].Borrowed = own(facts[i].Borrowed)
	}
	wrappers := callscan.FindWrappers(facts)
	for _, file := range callers {
		c.compareCalls(file.New, file.OldFacts.Borrowed, wrappers.Among(own(file.NewFacts.Borrowed)), nil)
	}
}

func (c *contents) reportedFiles() map[string]bool {
	reported := map[string]bool{}
	for _, finding := range c.findings {
		reported[finding.Origin.Path] = true
	}
	return reported
}

// checkGeneratedImports looks at the names given to the generator's lazy_import
// and register, which are only ever the SDK's own modules.
func (c *contents) checkGeneratedImports() {
	if c.old == nil {
		return
	}
	packages, known, reported := topLevelFiles(c.next), map[string]bool{}, c.reportedFiles()
	for _, file := range c.changed {
		for _, module := range file.OldFacts.Modules {
			known[module.Value] = true
		}
	}
	for _, file := range c.changed {
		for _, module := range file.NewFacts.Modules {
			if packages[module.Value] == nil && !known[module.Value] && !reported[file.Path()] {
				known[module.Value] = true
				c.add(computedImport, file.Path(), "has the generator's helpers import "+clipped(module.Value)+", which is no part of the release",
					report.Origin{Path: file.Path(), NewLine: module.Line})
			}
		}
	}
}
