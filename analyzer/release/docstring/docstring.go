// Package docstring finds the changes that no signature shows, by reading what
// the generated docstrings state. A provider keeps its defaults to itself, so
// when redshift's cluster stops being public, the only trace in the SDK is
//
//	old  :param Input[bool] publicly_accessible: … Default is `true`.
//	new  :param Input[bool] publicly_accessible: … Default is `false`.
//
// It works in two steps, since a file's syntax tree does not outlive its reading:
//
//  1. [Diff] takes the two trees of a changed file. Where an input's text differs
//     it reads both (statements.go), and keeps a Difference if they state other
//     things: here the default, from true to false.
//  2. [Changes] checks each Difference against the two APIs, and gives it a symbol
//     and places: the keyword of redshift.Cluster and of ClusterArgs.
//
// Docs are prose, and get rewritten all the time. So a statement counts only in
// a few plain forms, and a difference only when both releases make one: a
// default that merely appears is most often the docs catching up.
//
// [TranslateNotices] does the related job of putting a deprecation's notice,
// which is written for Terraform or TypeScript, into Python's names.
package docstring

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Difference is something that two docstrings state differently. It keeps nothing of the trees.
type Difference struct {
	// owner is the resource, function or input type.
	owner sdk.Ref
	// change has its Kind, Member, values and Origin. For Gone it has only the
	// old release's notice, which the change that apidiff finds may lack.
	change report.Change
}

// Diff compares the docstrings of one module. newTree is nil if the file was removed.
func Diff(file string, oldTree, newTree *syntax.Module) []Difference {
	module := sdk.ModuleName(file)
	// An output type has no inputs, and its docs repeat those of its input twin.
	if oldTree == nil || module == "" || path.Base(file) == codegen.OutputsModule+".py" {
		return nil
	}
	newDocs := map[string]doc{}
	for name, newDoc := range documented(module, newTree) {
		newDocs[name] = newDoc
	}
	var differences []Difference
	for name, oldDoc := range documented(module, oldTree) {
		newDoc, isKept := newDocs[name]
		if oldDoc.text == newDoc.text {
			continue
		}
		for _, change := range compareDocs(oldDoc, newDoc, isKept) {
			change.Origin.Path = file
			differences = append(differences, Difference{owner: sdk.Ref{Module: module, Name: strings.Clone(name)}, change: change})
		}
	}
	return differences
}

func compareDocs(oldDoc, newDoc doc, isKept bool) []report.Change {
	var changes []report.Change
	compare := func(oldPart, newPart part, isKept bool, read func(oldText, newText string) []report.Change) {
		var found []report.Change
		if !isKept {
			if notice := statedDeprecation(oldPart.text); notice != "" {
				found = []report.Change{{Kind: report.Gone, Deprecation: notice}}
			}
		} else if oldPart.text != newPart.text {
			found = read(oldPart.text, newPart.text)
		}
		for _, change := range found {
			change.Member = strings.Clone(oldPart.param)
			change.Origin = report.Origin{OldLine: oldPart.line, NewLine: newPart.line}
			if change.Kind == report.NowDeprecated && newPart.param == "" {
				change.Origin = report.Origin{NewLine: newPart.lineOfNotice()}
			}
			changes = append(changes, change)
		}
	}
	oldSummary, oldParams := oldDoc.split()
	newSummary, newParams := newDoc.split()
	compare(oldSummary, newSummary, isKept, compareSummaries)
	if !isKept {
		return changes
	}
	byName := make(map[string]part, len(newParams))
	for _, param := range newParams {
		byName[param.param] = param
	}
	for _, oldParam := range oldParams {
		newParam, isKept := byName[oldParam.param]
		compare(oldParam, newParam, isKept, compareInputs)
	}
	return changes
}

// doc is a docstring's source, with the line that it starts on.
type doc struct {
	text string
	line int
}

// documented yields the docstring that describes the inputs of each resource,
// function and nested input type. The generator repeats a resource's on its Args
// class and its state, and a function's on its _output form; those are left out.
func documented(module string, tree *syntax.Module) iter.Seq2[string, doc] {
	return func(yield func(string, doc) bool) {
		if tree == nil {
			return
		}
		holdsInputTypes := bind.LastPart(module) == codegen.InputsModule
		for _, statement := range tree.Body {
			var name string
			var literal *syntax.Str
			switch definition := statement.(type) {
			case *syntax.FunctionDef:
				if codegen.PlainForm(definition.Name) == definition.Name {
					name, literal = definition.Name, syntax.Docstring(definition.Body)
				}
			case *syntax.ClassDef:
				if holdsInputTypes || len(definition.Bases) > 0 {
					name, literal = definition.Name, constructorDocstring(definition)
				}
			}
			if literal != nil && !yield(name, doc{tree.Text(literal), int(literal.Start.Line)}) {
				return
			}
		}
	}
}

// constructorDocstring takes the first __init__, which for a resource is the overload with keywords.
func constructorDocstring(class *syntax.ClassDef) *syntax.Str {
	for _, statement := range class.Body {
		if method, ok := statement.(*syntax.FunctionDef); ok && method.Name == "__init__" {
			return syntax.Docstring(method.Body)
		}
	}
	return nil
}

// part is the summary of a docstring, or what it says of one parameter.
type part struct {
	param string
	text  string
	line  int
}

// lineOfNotice finds where a summary, which may be many paragraphs, speaks of deprecation.
func (p part) lineOfNotice() int {
	lines := strings.Split(strings.TrimPrefix(p.text, "\n"), "\n")
	return p.line + max(slices.IndexFunc(lines, mentionsDeprecation), 0)
}

// split returns the text above the first heading, and the text of each parameter:
//
//	Provides a queue.
//
//	## Example Usage
//	…
//	:param pulumi.Input[Mapping[str, str]] tags: The tags.
//	       Defaults to none.
func (d doc) split() (summary part, params []part) {
	const marker = "  :param "
	head, rest, hasMore := strings.Cut(strings.Trim(d.text, `"`), marker)
	summary = part{line: d.line + 1}
	summary.text, _, _ = strings.Cut(head, "  ## ")
	line := d.line + strings.Count(head, "\n")
	for hasMore {
		var entry string
		entry, rest, hasMore = strings.Cut(rest, marker)
		typeAndName, text, _ := strings.Cut(entry, ":")
		params = append(params, part{param: typeAndName[strings.LastIndexByte(typeAndName, ' ')+1:], text: strings.TrimSpace(text), line: line})
		line += strings.Count(entry, "\n")
	}
	return summary, params
}
