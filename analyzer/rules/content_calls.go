package rules

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/wheelwatch/wheelwatch/analyzer/release/audit/callscan"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var (
	processCall = Rule{
		ID: "process-call", Level: report.Critical,
		Explanation: "The code starts a process where the old release did not, or with other arguments. It runs with the credentials of whoever runs Pulumi.",
		Advice:      "Read the call and what feeds it. A generated SDK never starts a process.",
	}
	networkCall = Rule{
		ID: "network-call", Level: report.Critical,
		Explanation: "The code uses the network where the old release did not, or with other arguments. A generated SDK talks only to the Pulumi engine.",
		Advice:      "Check where the call goes and what it sends.",
	}
	dynamicCode = Rule{
		ID: "dynamic-code", Level: report.Critical,
		Explanation: "The code calls exec or eval, loads native code, or picks a system function at run time, where the old release did not or with other arguments. What then runs cannot be read from the source.",
		Advice:      "Work out what it runs before installing.",
	}
	computedImport = Rule{
		ID: "computed-import", Level: report.Critical,
		Explanation: "The code imports a module whose name is computed, where the old release did not or with other arguments. That hides what it uses.",
		Advice:      "Work out which modules it can import.",
	}
	decodeAndRun = Rule{
		ID: "decode-and-run", Level: report.Critical,
		Explanation: "The code decodes, decompresses or unpickles data and runs the result. This is how malicious packages usually hide their payload.",
		Advice:      "Do not install it. Decode the data without running it, and tell the index what you find.",
	}
	sourceEncoding = Rule{
		ID: "source-encoding", Level: report.Critical,
		Explanation: "A Python file is not in UTF-8. In some encodings, text that reviewers see as a comment is code to Python.",
		Advice:      "Decode the file as it declares, and read that.",
	}
)

// callRules gives the rule for each kind of call.
var callRules = [...]*Rule{
	callscan.Process: &processCall, callscan.Network: &networkCall, callscan.DynamicCode: &dynamicCode,
	callscan.ComputedImport: &computedImport, callscan.DecodedCode: &decodeAndRun,
}

const (
	// callsNamed is how many of a file's calls a message spells out.
	callsNamed = 3
	// maxSearchedNames is how many changed constants are searched for in a file
	// before it is simply parsed.
	maxSearchedNames = 16
)

func (c *contents) checkCalls() {
	runs, constants := c.runnable(c.next), c.changedConstants()
	for _, file := range c.changed {
		if file.New == nil || !runs(file.New) {
			continue
		}
		// This holds even if the old file had that encoding: its diff cannot be trusted.
		if encoding := file.NewFacts.Encoding; encoding != "" {
			c.addForFile(sourceEncoding, file.New, fmt.Sprintf("is not in UTF-8 (its encoding is %s)", clipped(encoding)))
		}
		c.compareCalls(file.New, file.OldFacts.Calls, file.NewFacts.Calls, constants)
	}
	ran := c.runnable(c.old)
	for _, pair := range c.unchanged {
		switch {
		case !runs(pair.New):
		case !ran(pair.Old):
			c.compareCalls(pair.New, nil, c.scan(pair.New).Calls, nil)
		case len(constants) > 0 && mentionsAny(c.read(pair.New), constants):
			calls := c.scan(pair.New).Calls
			c.compareCalls(pair.New, calls, calls, constants)
		}
	}
	c.checkBorrowedCalls(runs)
	c.checkGeneratedImports()
}

// runnable tells which of a release's files are Python that can run on a user's
// machine. An sdist's tests and examples cannot, unless its build imports them.
func (c *contents) runnable(release *wheel.Release) func(*wheel.File) bool {
	imported := map[string]bool{}
	if release != nil && release.Format == wheel.Sdist {
		for line := range strings.Lines(string(c.read(release.File("setup.py")))) {
			if strings.Contains(line, "import") {
				for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) }) {
					imported[word] = true
				}
			}
		}
	}
	return func(file *wheel.File) bool {
		top := topLevelName(file.Path)
		return path.Ext(file.Path) == ".py" && (file.Area != wheel.Source || !wheel.IsAuxiliary(top) || imported[top])
	}
}

// changedConstants returns the top-level variables whose value changed, with a
// file that changes each.
func (c *contents) changedConstants() map[string]string {
	changed := map[string]string{}
	for _, file := range c.changed {
		if file.Path() == "setup.py" {
			continue // nothing imports it, and it holds the version
		}
		names, values := map[string]bool{}, map[callscan.Constant]bool{}
		for _, constant := range file.OldFacts.Constants {
			names[constant.Name], values[constant] = true, true
		}
		for _, constant := range file.NewFacts.Constants {
			if names[constant.Name] && !values[constant] {
				changed[constant.Name] = file.Path()
			}
		}
	}
	return changed
}

func mentionsAny(src []byte, names map[string]string) bool {
	if len(names) > maxSearchedNames {
		return true
	}
	for name := range names {
		if bytes.Contains(src, []byte(name)) {
			return true
		}
	}
	return false
}

// site is where something is called, and use is how. Neither moves with the line.
type (
	site struct{ callee, place string }
	use  struct {
		site
		onImport  bool
		arguments callscan.Digest
	}
)

func useOf(call callscan.Call) use {
	return use{site{call.Callee, call.Place}, call.OnImport, call.Arguments}
}

// compareCalls makes one finding for each kind of call that is new in a file.
func (c *contents) compareCalls(file *wheel.File, before, after []callscan.Call, constants map[string]string) {
	sites, uses := map[site]int{}, map[use]int{}
	for _, call := range before {
		sites[useOf(call).site]++
		uses[useOf(call)]++
	}
	var descriptions [len(callRules)][]string
	var firstLines [len(callRules)]int
	for _, call := range after {
		if c.old == nil && isOrdinaryFeature(file, call) {
			continue
		}
		key := useOf(call)
		description := describeCall(call)
		fed := slices.IndexFunc(call.Imported, func(name string) bool { return constants[name] != "" && constants[name] != file.Path })
		switch uses[key]--; {
		case uses[key] < 0 && sites[key.site] == 0:
			description = "newly " + description
		case uses[key] < 0:
			description += " in a way that the old release did not"
		case fed >= 0:
			description += fmt.Sprintf(" with %s, which changed in %s", clipped(call.Imported[fed]), constants[call.Imported[fed]])
		default:
			continue
		}
		descriptions[call.Kind] = append(descriptions[call.Kind], description)
		firstLines[call.Kind] = cmp.Or(firstLines[call.Kind], call.Line)
	}
	for kind, found := range descriptions {
		if len(found) > callsNamed {
			found = append(found[:callsNamed], fmt.Sprintf("and %d more", len(found)-callsNamed))
		}
		if len(found) > 0 {
			c.add(*callRules[kind], file.Path, strings.Join(found, "; "), report.Origin{Path: file.Path, NewLine: firstLines[kind]})
		}
	}
}

// isOrdinaryFeature reports whether a call needs an old release to be judged
// against. Kubernetes' SDK, for one, fetches a manifest when a program asks it to.
func isOrdinaryFeature(file *wheel.File, call callscan.Call) bool {
	return file.Area == wheel.Library && !call.OnImport && call.Kind != callscan.DecodedCode
}

func describeCall(call callscan.Call) string {
	what, where := "uses "+clipped(strings.TrimLeft(call.Callee, ".")), "when the file is loaded"
	if module, isComputed := strings.CutSuffix(call.Callee, ".?"); isComputed {
		what = "picks a member of " + clipped(module) + " by a computed name"
	}
	if call.Kind == callscan.DecodedCode {
		what += " on encoded data"
	}
	if call.Place != "" {
		where = "in " + clipped(call.Place)
		if call.OnImport {
			where += ", which runs when the file is loaded"
		}
	}
	return fmt.Sprintf("%s %s (line %d)", what, where, call.Line)
}
