package audit

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/audit/callscan"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// callKinds gives each kind of call the name that the rules know it by.
var callKinds = [...]rules.CallKind{
	callscan.Process: rules.ProcessCall, callscan.Network: rules.NetworkCall, callscan.DynamicCode: rules.DynamicCode,
	callscan.ComputedImport: rules.ComputedImport, callscan.DecodedCode: rules.DecodedCode,
}

// maxSearchedNames is how many changed constants are searched for in a file
// before it is simply parsed.
const maxSearchedNames = 16

// findEncodings lists a changed file even if the old one had the same encoding,
// since its diff cannot be trusted.
func (a *auditor) findEncodings() {
	runs := a.canRun(a.new)
	for _, file := range a.changed {
		if encoding := file.NewScan.Encoding; encoding != "" && runs(file.New) {
			a.found.Encodings = append(a.found.Encodings, rules.Declaration{Text: encoding, Path: file.New.Path})
		}
	}
}

// findCalls looks for calls that reach outside the program, and are new.
func (a *auditor) findCalls() {
	runsInOld, runsInNew := a.canRun(a.old), a.canRun(a.new)
	constants := a.changedConstants()
	for _, file := range a.changed {
		if file.New != nil && runsInNew(file.New) {
			a.compareCalls(file.New, file.OldScan.Calls, file.NewScan.Calls, constants)
		}
	}
	for _, pair := range a.unchanged {
		switch {
		case !runsInNew(pair.New):
		case !runsInOld(pair.Old):
			a.compareCalls(pair.New, nil, a.scan(pair.New).Calls, nil)
		case len(constants) > 0 && mentionsAny(a.read(pair.New), constants):
			calls := a.scan(pair.New).Calls
			a.compareCalls(pair.New, calls, calls, constants)
		}
	}
	a.findWrapperCalls(runsInNew)
	a.findHelperImports()
}

// canRun tells which of a release's files are Python that can run on a user's
// machine. An sdist's tests and examples cannot, unless its build imports them.
func (a *auditor) canRun(release *wheel.Release) func(*wheel.File) bool {
	imported := map[string]bool{}
	if release != nil && release.Format != wheel.Wheel {
		for _, statement := range a.importsOf(release.File("setup.py")) {
			// The name is a top-level module in `from . import tools`.
			imported[bind.Root(statement.Module)], imported[statement.Name] = true, true
		}
	}
	return func(file *wheel.File) bool {
		top := topLevelName(file.Path)
		return path.Ext(file.Path) == ".py" && (file.Area != wheel.Source || !wheel.IsAuxiliary(top) || imported[top])
	}
}

func (a *auditor) importsOf(file *wheel.File) []bind.Import {
	if file == nil {
		return nil
	}
	source := a.read(file)
	module, err := syntax.Parse(file.Path, source)
	if err != nil {
		// Another version of Python may run what does not parse here.
		return bind.GuessImports(source)
	}
	return bind.Imports(module)
}

// changedConstants returns the top-level variables whose value changed, with a
// file that changes each.
func (a *auditor) changedConstants() map[string]string {
	changed := map[string]string{}
	for _, file := range a.changed {
		if file.Path() == "setup.py" {
			continue // nothing imports it, and it holds the version
		}
		names, values := map[string]bool{}, map[callscan.Constant]bool{}
		for _, constant := range file.OldScan.Constants {
			names[constant.Name], values[constant] = true, true
		}
		for _, constant := range file.NewScan.Constants {
			if names[constant.Name] && !values[constant] {
				changed[constant.Name] = file.Path()
			}
		}
	}
	return changed
}

func mentionsAny(source []byte, names map[string]string) bool {
	if len(names) > maxSearchedNames {
		return true
	}
	for name := range names {
		if bytes.Contains(source, []byte(name)) {
			return true
		}
	}
	return false
}

// callSite is where something is called, and callForm is how. Neither moves with the line.
type (
	callSite struct{ callee, function string }
	callForm struct {
		callSite
		onImport  bool
		arguments callscan.Digest
	}
)

func formOf(call callscan.Call) callForm {
	return callForm{callSite{call.Callee, call.Place}, call.OnImport, call.Arguments}
}

// compareCalls records those of a file's calls that are new, or that are given
// one of the changed constants.
func (a *auditor) compareCalls(file *wheel.File, oldCalls, newCalls []callscan.Call, constants map[string]string) {
	oldSites := map[callSite]bool{}
	// Forms are counted, so that a second copy of an old call is new.
	unmatched := map[callForm]int{}
	for _, call := range oldCalls {
		oldSites[formOf(call).callSite] = true
		unmatched[formOf(call)]++
	}
	var byKind [len(callKinds)][]rules.Call
	for _, call := range newCalls {
		if a.old == nil && isOrdinaryFeature(file, call) {
			continue
		}
		found := rules.Call{Function: call.Place, Line: call.Line, OnImport: call.OnImport, Arguments: call.Arguments}
		// The scan writes getattr(os, name) as "os.?", and starts a relative import with dots.
		if found.Callee, found.IsComputedMember = strings.CutSuffix(call.Callee, ".?"); !found.IsComputedMember {
			found.Callee = strings.TrimLeft(call.Callee, ".")
		}
		form := formOf(call)
		constantAt := slices.IndexFunc(call.Imported, func(name string) bool { return constants[name] != "" && constants[name] != file.Path })
		switch unmatched[form]--; {
		case !oldSites[form.callSite]:
			found.Difference = rules.NewSite
		case unmatched[form] < 0:
			found.Difference = rules.OtherArguments
		case constantAt >= 0:
			name := call.Imported[constantAt]
			found.Difference, found.Constant = rules.OtherConstant, rules.Declaration{Text: name, Path: constants[name]}
		default:
			continue
		}
		byKind[call.Kind] = append(byKind[call.Kind], found)
	}
	for kind, calls := range byKind {
		if len(calls) > 0 {
			a.found.Calls = append(a.found.Calls, rules.FileCalls{Kind: callKinds[kind], Path: file.Path, Calls: calls})
		}
	}
}

// isOrdinaryFeature reports whether a call needs an old release to be judged
// against. Kubernetes' SDK, for one, fetches a manifest when a program asks it to.
func isOrdinaryFeature(file *wheel.File, call callscan.Call) bool {
	return file.Area == wheel.Library && !call.OnImport && call.Kind != callscan.DecodedCode
}
