package rules

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules concern what a release's Python does that a generated SDK has no need to.

var processCall = Rule{
	ID: "process-call", Level: report.Critical,
	Explanation: "The code starts a process where the old release did not, or with other arguments. It runs with the credentials of whoever runs Pulumi.",
	Advice:      "Read the call and what feeds it. A generated SDK never starts a process.",
	Check: func(p *Pass) {
		reportCalls(p, ProcessCall)
	},
}

var networkCall = Rule{
	ID: "network-call", Level: report.Critical,
	Explanation: "The code uses the network where the old release did not, or with other arguments. A generated SDK talks only to the Pulumi engine.",
	Advice:      "Check where the call goes and what it sends.",
	Check: func(p *Pass) {
		reportCalls(p, NetworkCall)
	},
}

var dynamicCode = Rule{
	ID: "dynamic-code", Level: report.Critical,
	Explanation: "The code calls exec or eval, loads native code, or picks a system function at run time, where the old release did not or with other arguments. What then runs cannot be read from the source.",
	Advice:      "Work out what it runs before installing.",
	Check: func(p *Pass) {
		reportCalls(p, DynamicCode)
	},
}

var computedImport = Rule{
	ID: "computed-import", Level: report.Critical,
	Explanation: "The code imports a module whose name is computed, where the old release did not or with other arguments. That hides what it uses.",
	Advice:      "Work out which modules it can import.",
	Check: func(p *Pass) {
		reportCalls(p, ComputedImport)
		for _, module := range p.Contents.HelperImports {
			message := "has the generator's helpers import " + clipped(module.Text) + ", which is no part of the release"
			p.report(inFile(module.Path, module.Line, message, module.Text))
		}
	},
}

var decodeAndRun = Rule{
	ID: "decode-and-run", Level: report.Critical,
	Explanation: "The code decodes, decompresses or unpickles data and runs the result. This is how malicious packages usually hide their payload.",
	Advice:      "Do not install it. Decode the data without running it, and tell the index what you find.",
	Check: func(p *Pass) {
		reportCalls(p, DecodedCode)
	},
}

var sourceEncoding = Rule{
	ID: "source-encoding", Level: report.Critical,
	Explanation: "A Python file is not in UTF-8. In some encodings, text that reviewers see as a comment is code to Python.",
	Advice:      "Decode the file as it declares, and read that.",
	Check: func(p *Pass) {
		for _, encoding := range p.Contents.Encodings {
			p.report(inFile(encoding.Path, 0, fmt.Sprintf("is not in UTF-8 (its encoding is %s)", clipped(encoding.Text)), encoding.Text))
		}
	},
}

// reportCalls makes one finding for each file that has new calls of a kind.
func reportCalls(p *Pass, kind CallKind) {
	const callsNamed = 3
	for _, file := range p.Contents.Calls {
		if file.Kind != kind {
			continue
		}
		var descriptions, identity []string
		for i, call := range file.Calls {
			// The message names a few calls, but accepting it must not accept any others.
			identity = append(identity, call.Callee, call.Function, strconv.FormatBool(call.OnImport), string(call.Arguments[:]), call.Constant.Text)
			if i < callsNamed {
				descriptions = append(descriptions, describeCall(kind, call))
			}
		}
		if more := len(file.Calls) - callsNamed; more > 0 {
			descriptions = append(descriptions, fmt.Sprintf("and %d more", more))
		}
		p.report(inFile(file.Path, file.Calls[0].Line, strings.Join(descriptions, "; "), identity...))
	}
}

func describeCall(kind CallKind, call Call) string {
	what := "uses " + clipped(call.Callee)
	if call.IsComputedMember {
		what = "picks a member of " + clipped(call.Callee) + " by a computed name"
	}
	if kind == DecodedCode {
		what += " on encoded data"
	}
	where := "when the file is loaded"
	if call.Function != "" {
		where = "in " + clipped(call.Function)
		if call.OnImport {
			where += ", which runs when the file is loaded"
		}
	}
	description := fmt.Sprintf("%s %s (line %d)", what, where, call.Line)
	switch call.Difference {
	case NewSite:
		return "newly " + description
	case OtherConstant:
		return fmt.Sprintf("%s with %s, which changed in %s", description, clipped(call.Constant.Text), call.Constant.Path)
	default:
		return description + " in a way that the old release did not"
	}
}
