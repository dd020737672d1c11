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
// Which keys will turn out to be uses is not known until the end, so all are
// kept that could reach a second call.
type calls struct {
	// sites holds the calls by their IDs.
	sites   []callSite
	callees map[callee]*callee
	files   map[*program.File]*fileCalls
	// current is the call that is being judged.
	current callID
}

// callID numbers the calls from 1. Zero is no call.
type callID int32

type callSite struct {
	file   *program.File
	span   syntax.Span
	callee *callee
	// sameStart is an earlier call that starts at the same offset, such as another callee's.
	sameStart callID
}

// fileCalls is what is written in one file.
type fileCalls struct {
	// byStart finds the latest call that starts at an offset.
	byStart  map[int32]callID
	arrivals []arrival
}

type callee struct {
	symbol string
	// kind is zero for an Args class, and for anything else that is no declaration.
	kind DeclarationKind
	// group and token are a declaration's.
	group, token string
}

// arrival says that what is written at an offset reaches a call. There is one for
// each key of a program, so both are packed into a number that sorts quickly.
type arrival uint64

func (a arrival) offset() int32 { return int32(a >> 32) }
func (a arrival) call() callID  { return callID(a) }

func newCalls() calls {
	return calls{sites: make([]callSite, 1), callees: map[callee]*callee{}, files: map[*program.File]*fileCalls{}}
}

// share returns the one pointer for a callee.
func (c *calls) share(called callee) *callee {
	if c.callees[called] == nil {
		c.callees[called] = new(called)
	}
	return c.callees[called]
}

func (c *calls) in(file *program.File) *fileCalls {
	written := c.files[file]
	if written == nil {
		written = &fileCalls{byStart: map[int32]callID{}}
		c.files[file] = written
	}
	return written
}

// begin starts the judging of a call. That runs none of the program's code, so calls do not nest.
func (c *calls) begin(at value.Location, called *callee) {
	byStart := c.in(at.File).byStart
	latest := byStart[at.Span.Start.Offset]
	for c.current = latest; c.current != 0; c.current = c.sites[c.current].sameStart {
		if site := c.sites[c.current]; site.span == at.Span && site.callee == called {
			return
		}
	}
	c.current = callID(len(c.sites))
	c.sites, byStart[at.Span.Start.Offset] = append(c.sites, callSite{at.File, at.Span, called, latest}), c.current
}

func (c *calls) end() { c.current = 0 }

// receive notes that what is written at a location reaches the current call.
func (c *calls) receive(at value.Location) {
	if c.current == 0 || at.File == nil {
		return
	}
	written := c.in(at.File)
	// A loop or a helper makes the same call again and again. Repeats go before the list grows.
	if all := written.arrivals; len(all) == cap(all) {
		slices.Sort(all)
		all = slices.Compact(all)
		written.arrivals = slices.Grow(all, max(16, len(all)/2))
	}
	written.arrivals = append(written.arrivals, arrival(at.Span.Start.Offset)<<32|arrival(c.current))
}

func (c *calls) declarations() []Declaration {
	declarations := make([]Declaration, 0, len(c.sites))
	for _, site := range c.sites {
		if site.file != nil && site.callee.kind != 0 {
			declarations = append(declarations, Declaration{site.file, site.span, site.callee.kind, site.callee.group, site.callee.token})
		}
	}
	return declarations
}

// callIndex finds the calls that the uses reach.
type callIndex struct {
	*calls
	reached map[value.Point][]callID
}

func (c *calls) index(topics []topic) callIndex {
	index := callIndex{c, map[value.Point][]callID{}}
	hasUses := map[*program.File]bool{}
	for _, t := range topics {
		index.reached[t.at.Point()], hasUses[t.at.File] = nil, true
	}
	for file := range hasUses {
		for _, a := range c.in(file).arrivals {
			at := value.Point{File: file, Offset: a.offset()}
			if reached, isUse := index.reached[at]; isUse {
				index.reached[at] = append(reached, a.call())
			}
		}
	}
	return index
}

// callsOf lists the calls that a use reaches, given those that it is a use because of.
func (index callIndex) callsOf(at value.Location, affected []callID) []Call {
	slices.Sort(affected)
	affected = slices.Compact(affected)
	ids := slices.Clone(affected)
	// A call or a name starts where an argument does in outer(Queue("a")), without being what outer receives.
	isSelfContained := at.Syntax == value.CallSyntax || !slices.ContainsFunc(affected, func(id callID) bool { return id != 0 })
	if reached := index.reached[at.Point()]; !isSelfContained && len(reached) > 0 {
		ids = append(ids, reached...)
	} else {
		// It is written in the call, and so reaches each callee that the call may have.
		for _, id := range affected {
			site := index.sites[id]
			for other := index.in(site.file).byStart[site.span.Start.Offset]; other != 0 && id != 0; other = index.sites[other].sameStart {
				if index.sites[other].span == site.span {
					ids = append(ids, other)
				}
			}
		}
	}
	slices.Sort(ids)
	var found []Call
	for _, id := range slices.Compact(ids) {
		if site := index.sites[id]; site.file != nil {
			_, isAffected := slices.BinarySearch(affected, id)
			found = append(found, Call{site.file, site.span, site.callee.symbol, isAffected})
		}
	}
	return found
}
