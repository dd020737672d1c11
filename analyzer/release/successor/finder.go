// Package successor finds what a program should write for something that the new
// release no longer has, and checks the answer against that release: it exists,
// it can stand in the same place, and it takes the same value.
//
// Package apidiff has a first guess for each change. That is one guess for all of
// a change's places, and a program meets only one of them. When azure-native 3
// splits network, the type network.ARecordArgs goes to dns inside a RecordSet and
// to privatedns inside a PrivateRecordSet. So a Finder is asked about one place
// at a time, and reads only the modules that the answer needs.
//
// Each answer carries a [Doubt]. Without one, the same resources get the same
// settings, and no resource loses its identity in the state.
//
// The files go by what is gone: definition.go for resources and functions,
// nested.go for types and enums, member.go for inputs and outputs, block.go for
// inputs that moved into a new one. words.go compares names, and
// advice.go corrects the changes of a comparison.
package successor

import (
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/apidiff"
	"github.com/wheelwatch/wheelwatch/analyzer/release/docstring"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Doubt is a reason why a person should read an edit. The zero value is none.
type Doubt uint8

// The doubts about a successor.
const (
	_ Doubt = iota
	// OnlyByName is a successor that nothing but its name or its description suggests.
	OnlyByName
	// OtherMeaning is one that a notice names, and that the docs describe in other words.
	OtherMeaning
	// Opposite is a flag that means the reverse of the old one.
	Opposite
	// OtherResource takes the old resource's place in the state, and is not the same resource under a new name.
	OtherResource
	// NoAlias is a resource that Pulumi would create anew.
	NoAlias
	// OtherFunction may look something else up.
	OtherFunction
	// OtherValue is an enum member whose value is spelled differently.
	OtherValue
)

// Finder answers for one pair of releases. It is not safe for concurrent use.
type Finder struct {
	old, new release
	changes  []*report.Change
	// gone finds the removal that has a place. It is filled on first use.
	gone map[memberOf]*report.Change

	definitions map[sdk.Ref]Definition
	pairings    map[sdk.Ref]*pairing
	// predecessors maps a new class or function to the old one that it was found to replace.
	predecessors map[sdk.Ref]sdk.Symbol
	// destinations lists, for an old package, those that its resources went to.
	destinations map[string][]string
	// modulesByFile finds the new release's modules by the last part of their names.
	modulesByFile map[string][]string
	// skipsDocs spares the parsing of docstrings, which only settle doubts.
	skipsDocs bool
}

type memberOf struct {
	owner  sdk.Ref
	member string
}

// NewFinder reads nothing until it is asked. Given one release twice, it finds
// the successors of what that release deprecates.
func NewFinder(oldAPI, newAPI *sdk.API, changes []*report.Change) *Finder {
	return &Finder{
		old: newRelease(oldAPI), new: newRelease(newAPI), changes: changes,
		definitions: map[sdk.Ref]Definition{}, pairings: map[sdk.Ref]*pairing{}, predecessors: map[sdk.Ref]sdk.Symbol{},
	}
}

// Path spells a definition of the new release as programs import it: "pulumi_aws.s3.Bucket".
func (f *Finder) Path(definition sdk.Ref) string { return f.new.path(definition) }

// Predecessor returns the old class or function that a new one stands for: the one
// that an earlier answer replaced with it, or else its namesake.
func (f *Finder) Predecessor(symbol sdk.Symbol) (sdk.Symbol, bool) {
	if predecessor, found := f.predecessors[symbol.Ref]; found {
		return predecessor, true
	}
	return f.old.Resolve(symbol.Ref)
}

// removal returns the change by which a definition, or a member of it, is gone. It may be nil.
func (f *Finder) removal(owner sdk.Ref, member string) *report.Change {
	if f.gone == nil {
		f.gone = map[memberOf]*report.Change{}
		for _, change := range f.changes {
			for _, at := range change.Places {
				// A type that merely went with a resource or a property is not what the change's advice is about.
				isOwn := at.Member == change.Member && (at.Member != "" || bind.LastPart(change.Symbol) == bind.LastPart(at.Owner.String()))
				if change.Kind == report.Gone && isOwn {
					f.gone[memberOf{at.Owner, at.Member}] = change
				}
			}
		}
	}
	return f.gone[memberOf{owner, member}]
}

// recommended returns the name that a notice says to use, if the new release has it.
func (f *Finder) recommended(notice report.Change) string {
	docstring.TranslateNotices(f.old.API, f.new.API, []*report.Change{&notice})
	return notice.Suggested
}

// release is one side, with what has been read of its names and docs.
type release struct {
	*sdk.API
	namer apidiff.Namer
	docs  map[string]docstring.Docs
}

func newRelease(api *sdk.API) release {
	return release{API: api, namer: apidiff.NewNamer(api), docs: map[string]docstring.Docs{}}
}

func (r release) path(definition sdk.Ref) string {
	if definition.Name == "" {
		return definition.Module
	}
	return bind.Join(bind.Root(definition.Module), r.namer.Spell(definition))
}

// packageOf returns the module from which programs take a definition.
func (r release) packageOf(definition sdk.Ref) string { return bind.Parent(r.path(definition)) }

// Fields lists what an owner takes or gives. The owner is a class, a function, or the module of the config.
func Fields(api *sdk.API, owner sdk.Symbol, access report.Access) sdk.Fields {
	function := owner.Function
	switch {
	case owner.Module != nil && owner.Module.Config != nil:
		return owner.Module.Config.Keys
	case owner.Class != nil && access == report.Read:
		// What a function returns is an Awaitable class, which inherits all its fields.
		var fields sdk.Fields
		for _, class := range api.Lineage(owner.Class).Classes {
			fields = append(fields, class.Attributes...)
		}
		return fields
	case owner.Class != nil && access == report.PassedAsState:
		function = api.Method(owner.Class, codegen.GetMethod)
	case owner.Class != nil:
		function = api.Constructor(owner.Class)
	}
	if function == nil || access == report.Read {
		return nil
	}
	return function.Params
}
