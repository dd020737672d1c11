package audit

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/audit/callscan"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// findWrapperCalls looks for new calls of another file's wrapper around a
// process, the network or computed code. Generated code makes no such calls, so
// the unchanged files are seldom read for this.
func (a *auditor) findWrapperCalls(runs func(*wheel.File) bool) {
	packages := topLevelFiles(a.new)
	ofThisRelease := func(calls []callscan.Call) []callscan.Call {
		return slices.DeleteFunc(slices.Clone(calls), func(call callscan.Call) bool {
			top, _, _ := strings.Cut(call.Callee, ".")
			return top != "" && packages[top] == nil
		})
	}
	// A wrapper that is itself new is reported in its ofThisRelease file, and not again for each caller.
	flagged := a.flaggedFiles()
	var scans []callscan.Facts
	var callers []ChangedFile
	for _, file := range a.changed {
		if file.New == nil || !runs(file.New) || flagged[file.Path()] {
			continue
		}
		scans = append(scans, file.NewScan)
		if !slices.EqualFunc(ofThisRelease(file.OldScan.Borrowed), ofThisRelease(file.NewScan.Borrowed), func(x, y callscan.Call) bool { return formOf(x) == formOf(y) }) {
			callers = append(callers, file)
		}
	}
	if len(callers) == 0 {
		return
	}
	for _, pair := range a.unchanged {
		if runs(pair.New) && !flagged[pair.Path()] {
			scans = append(scans, a.scan(pair.New))
		}
	}
	for i := range scans {
		scans[i].Borrowed = ofThisRelease(scans[i].Borrowed)
	}
	wrappers := callscan.FindWrappers(scans)
	for _, file := range callers {
		a.compareCalls(file.New, file.OldScan.Borrowed, wrappers.Among(ofThisRelease(file.NewScan.Borrowed)), nil)
	}
}

// flaggedFiles returns the paths of the files of which something was found so far.
func (a *auditor) flaggedFiles() map[string]bool {
	flagged := map[string]bool{}
	for _, fault := range a.found.RecordFaults {
		flagged[fault.Path] = true
	}
	for _, file := range a.found.RunnableFiles {
		flagged[file.Path] = true
	}
	for _, file := range a.found.Calls {
		flagged[file.Path] = true
	}
	for _, declaration := range slices.Concat(a.found.EntryPoints, a.found.TopLevelNames, a.found.Encodings) {
		flagged[declaration.Path] = true
	}
	return flagged
}

// findHelperImports looks at the names given to the generator's lazy_import
// and register, which are only ever the SDK's own modules.
func (a *auditor) findHelperImports() {
	if a.old == nil {
		return
	}
	packages, known, flagged := topLevelFiles(a.new), map[string]bool{}, a.flaggedFiles()
	for _, file := range a.changed {
		for _, module := range file.OldScan.Modules {
			known[module.Value] = true
		}
	}
	for _, file := range a.changed {
		for _, module := range file.NewScan.Modules {
			if packages[module.Value] == nil && !known[module.Value] && !flagged[file.Path()] {
				known[module.Value] = true
				a.found.HelperImports = append(a.found.HelperImports, rules.Declaration{Text: module.Value, Path: file.Path(), Line: module.Line})
			}
		}
	}
}
