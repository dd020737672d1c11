package callscan

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// noteBorrowed notes a call of something that may come from a hand-written file
// of the release. Only that file shows what the call does.
func (x *examiner) noteBorrowed(call *syntax.Call, callees []string) {
	for _, callee := range callees {
		name, isUnbound := strings.CutPrefix(callee, "builtins.")
		switch {
		case isUnbound && x.borrowsAll:
			x.record(&x.facts.Borrowed, harmless, "."+name, call, call)
		case mayBeHandWritten(callee):
			x.record(&x.facts.Borrowed, harmless, callee, call, call)
		}
	}
}

// mayBeHandWritten reports whether a dotted name is neither a library's that SDKs
// are known to use, nor part of the generator's own files.
func mayBeHandWritten(dotted string) bool {
	module := bind.Root(dotted)
	switch module {
	case "pulumi", "typing", "typing_extensions", "warnings", "copy", "enum", "json", "errno", "base64", "functools", "inspect",
		"semver", "parver", "packaging", "pkg_resources", "importlib_metadata":
		return false
	}
	inUtilities := false
	for part := range strings.SplitSeq(dotted, ".") {
		switch {
		case inUtilities:
			return !codegen.IsHelper(part)
		case codegen.IsDataModule(part):
			return false
		}
		inUtilities = part == codegen.UtilitiesModule
	}
	return !isScreened(module)
}

// definitionCallers lists who calls each top-level function and class.
func (f *file) definitionCallers() map[string][]string {
	callers := map[string][]string{}
	for _, statement := range f.module.Body {
		for _, name := range namesSurelyBoundBy(statement) {
			if _, done := callers[name]; done {
				continue
			}
			var found []string
			seen := map[string]bool{"": true}
			for _, call := range f.callers[name] {
				_, isBare := call.node.(*syntax.Call).Func.(*syntax.Name)
				if caller := bind.Root(call.scope.name); isBare && !seen[caller] {
					seen[caller] = true
					found = append(found, strings.Clone(caller))
				}
			}
			if len(f.callers[name]) > 0 {
				callers[strings.Clone(name)] = found
			}
		}
	}
	return callers
}

// Wrappers says what a release's top-level functions and classes lead to. They go
// by name alone, since any file may export them again.
type Wrappers map[string]Kind

// FindWrappers follows the files' calls back to every definition that makes them.
func FindWrappers(files []Facts) Wrappers {
	type definition struct {
		file int
		name string
	}
	type step struct {
		definition
		kind Kind
	}
	var queue []step
	borrowers := map[string][]definition{}
	for i, facts := range files {
		for _, call := range facts.Calls {
			queue = append(queue, step{definition{i, bind.Root(call.Place)}, call.Kind})
		}
		for _, call := range facts.Borrowed {
			name := bind.LastPart(call.Callee)
			borrowers[name] = append(borrowers[name], definition{i, bind.Root(call.Place)})
		}
	}
	wrappers, seen := Wrappers{}, map[definition]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.name == "" || seen[at.definition] {
			continue
		}
		seen[at.definition] = true
		for _, caller := range files[at.file].callers[at.name] {
			queue = append(queue, step{definition{at.file, caller}, at.kind})
		}
		if wrappers[at.name] == harmless {
			wrappers[at.name] = at.kind
			for _, borrower := range borrowers[at.name] {
				queue = append(queue, step{borrower, at.kind})
			}
		}
	}
	return wrappers
}

// Among returns those of the borrowed calls that call a wrapper, with its Kind.
func (w Wrappers) Among(borrowed []Call) (calls []Call) {
	for _, call := range borrowed {
		owner := strings.TrimSuffix(call.Callee, "."+bind.LastPart(call.Callee))
		// The owner is a class, if the callee is a static method.
		if call.Kind = max(w[bind.LastPart(call.Callee)], w.ofClass(bind.LastPart(owner))); call.Kind != harmless {
			calls = append(calls, call)
		}
	}
	return calls
}

func (w Wrappers) ofClass(name string) Kind {
	if !isCapitalized(name) {
		return harmless
	}
	return w[name]
}
