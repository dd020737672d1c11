package judge

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// calls records every call into the SDK, and what each receives. A key that one
// call rejects may be right for another, and must then not be edited:
//
//	shape = {"size": 1}
//	Disk("a", **shape)    # has lost size
//	Volume("b", **shape)  # still wants it
//
// Which keys will turn out to be uses is not known until the end, so all are kept.
type calls struct {
	ids     map[callSite]callID
	callees map[callee]*callee
	// arrivals go by the file in which the key, the dict or the argument is written.
	arrivals map[*program.File][]arrival
	// current is the call that is being judged.
	current callID
}

// callID numbers the calls from 1. Zero is no call.
type callID int32

type callSite struct {
	file   *program.File
	span   syntax.Span
	callee *callee
}

type callee struct {
	symbol string
	// kind is zero for an Args class, and for anything else that is no declaration.
	kind DeclarationKind
	// group and token are a declaration's.
	group, token string
}

// arrival says that what is written at an offset reaches a call.
type arrival struct {
	offset int32
	call   callID
}

func newCalls() calls {
	return calls{ids: map[callSite]callID{}, callees: map[callee]*callee{}, arrivals: map[*program.File][]arrival{}}
}

// begin starts the judging of a call. That runs none of the program's code, so calls do not nest.
func (c *calls) begin(at value.Location, called callee) {
	shared := c.callees[called]
	if shared == nil {
		shared = new(called)
		c.callees[called] = shared
	}
	site := callSite{at.File, at.Span, shared}
	if c.current = c.ids[site]; c.current == 0 {
		c.current = callID(len(c.ids) + 1)
		c.ids[site] = c.current
	}
}

func (c *calls) end() { c.current = 0 }

// receive notes that what is written at a location reaches the current call.
func (c *calls) receive(at value.Location) {
	if c.current != 0 && at.File != nil {
		c.arrivals[at.File] = append(c.arrivals[at.File], arrival{at.Span.Start.Offset, c.current})
	}
}

// sites lists the calls by their IDs.
func (c *calls) sites() []callSite {
	sites := make([]callSite, len(c.ids)+1)
	for site, id := range c.ids {
		sites[id] = site
	}
	return sites
}

func (c *calls) declarations() []Declaration {
	var declarations []Declaration
	for _, site := range c.sites() {
		if site.file != nil && site.callee.kind != 0 {
			declarations = append(declarations, Declaration{site.file, site.span, site.callee.kind, site.callee.group, site.callee.token})
		}
	}
	return declarations
}

// callIndex finds the calls that the uses reach.
type callIndex struct {
	sites   []callSite
	reached map[value.Point][]callID
}

func (c *calls) index(topics []topic) callIndex {
	index := callIndex{c.sites(), map[value.Point][]callID{}}
	hasUses := map[*program.File]bool{}
	for _, t := range topics {
		index.reached[t.at.Point()], hasUses[t.at.File] = nil, true
	}
	for file := range hasUses {
		for _, a := range c.arrivals[file] {
			at := value.Point{File: file, Offset: a.offset}
			if reached, isUse := index.reached[at]; isUse {
				index.reached[at] = append(reached, a.call)
			}
		}
	}
	return index
}

// callsOf lists the calls that a use reaches, given those that it is a use because of.
func (index callIndex) callsOf(at value.Location, affected []callID) []Call {
	ids := slices.Clone(affected)
	// A call or a name starts where an argument does in outer(Queue("a")), without being what outer receives.
	isSelfContained := at.Syntax == value.CallSyntax || !slices.ContainsFunc(affected, func(id callID) bool { return id != 0 })
	if !isSelfContained {
		ids = append(ids, index.reached[at.Point()]...)
	}
	slices.Sort(ids)
	slices.Sort(affected)
	var calls []Call
	for _, id := range slices.Compact(ids) {
		if site := index.sites[id]; site.file != nil {
			_, isAffected := slices.BinarySearch(affected, id)
			calls = append(calls, Call{site.file, site.span, site.callee.symbol, isAffected})
		}
	}
	return calls
}
