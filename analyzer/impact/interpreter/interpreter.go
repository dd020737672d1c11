package interpreter

import (
	"context"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Interpreter is one run over some of a repository's programs, for one SDK.
type Interpreter struct {
	sdk  SDK
	heap *value.Heap
	situation
	// nesting counts the blocks and expressions under way.
	nesting int
	// sdkContacts counts the calls of the SDK's symbols, and the reads of its values' attributes.
	sdkContacts int
	// importsSDK holds the files that import the SDK, at any remove.
	importsSDK map[*program.File]bool

	// noKeywords is shared by all calls that have none. Nothing changes the keywords of a call once it is made.
	noKeywords *value.Dict

	importer    importer
	annotations annotations
	library     library
	losses      losses

	ownAttributes    map[string]bool
	conditionalReads map[value.Point]bool
}

// situation is where the interpreter is, and what surrounds that place.
type situation struct {
	Surroundings
	scope *scope
	frame *frame
	// callDepth counts the functions under way, and indirections the partials
	// and other callables between the innermost of them and the next.
	callDepth, indirections int
	// inAnnotation says that a string here is a quoted type.
	inAnnotation bool
	// quotedAt is the string that holds the annotation being read, if any.
	quotedAt *value.Location
}

// Result is what a run leaves, besides the uses that the SDK has recorded.
type Result struct {
	// Files holds those that were run.
	Files map[*program.File]bool
	// Overran says of some files why they could not be followed in full.
	Overran map[*program.File]string
	// Dropped lists the SDK's values and the dicts that a limit dropped.
	Dropped []Dropped
	// OwnAttributes holds the names that the program sets on a value which may be
	// the SDK's, or asks about with hasattr. The SDK need not have them.
	OwnAttributes map[string]bool
	// ConditionalReads holds the attributes that some value was seen to have, under
	// an undecided condition. That condition may keep other values from the line:
	//
	//	for resource in (queue, topic):
	//	    if is_queue(resource):
	//	        resource.size
	ConditionalReads map[value.Point]bool
	// LookedUp holds the keys and keywords that the program itself reads by name.
	LookedUp map[value.Point]bool
}

// New returns an interpreter for one Run.
func New(graph *program.Graph, sdk SDK) *Interpreter {
	in := &Interpreter{sdk: sdk, importsSDK: graph.Users(), ownAttributes: map[string]bool{}, conditionalReads: map[value.Point]bool{}}
	in.losses = losses{in: in, overran: map[*program.File]string{}, seen: map[value.Value]bool{}, seenLists: map[listStretch]bool{}}
	in.heap = value.NewHeap(&in.losses)
	in.noKeywords = in.heap.NewDict(value.Location{})
	in.importer = importer{in: in, graph: graph, modules: map[program.Module]*module{}, started: map[*program.File]bool{}}
	in.annotations = annotations{in: in, heap: in.heap}
	in.library = library{in: in, heap: in.heap}
	return in
}

// Heap returns the memory that the program runs in.
func (in *Interpreter) Heap() *value.Heap { return in.heap }

// Run follows the programs of a schedule, with all that they import.
func (in *Interpreter) Run(ctx context.Context, schedule *program.Schedule) (Result, error) {
	// The SDK's side keeps the interpreter until other runs have ended too, and these lead to syntax trees.
	defer func() { in.situation, in.importer = situation{}, importer{} }()
	if err := in.importer.runAll(ctx, schedule); err != nil {
		return Result{}, err
	}
	return Result{
		Files: in.importer.started, Overran: in.losses.overran, Dropped: in.losses.unpack(),
		OwnAttributes: in.ownAttributes, ConditionalReads: in.conditionalReads, LookedUp: in.heap.LookedUp,
	}, nil
}

// snapshot is what has to be put back after code from elsewhere has run.
type snapshot struct {
	situation  situation
	conditions value.Conditions
}

func (in *Interpreter) save() snapshot { return snapshot{in.situation, in.heap.Conditions} }

func (in *Interpreter) restore(s snapshot) {
	in.situation, in.heap.Conditions = s.situation, s.conditions
}

// startIn leaves behind all that surrounds the running code, as the start of a module does.
func (in *Interpreter) startIn(s *scope) {
	in.restore(snapshot{situation: situation{scope: s, frame: &frame{}}})
}

// locate returns the location of a span in the running module.
func (in *Interpreter) locate(span syntax.Span, kind value.Syntax) value.Location {
	if in.quotedAt != nil { // its spans count from the start of the string
		return *in.quotedAt
	}
	return value.Location{File: in.scope.module.File, Span: span, Syntax: kind}
}

// at returns the location of a whole node.
func (in *Interpreter) at(node syntax.Node) value.Location {
	return in.locate(node.Extent(), value.ValueSyntax)
}

// keyAt returns the location of an expression that serves as a key. Only a
// literal can be respelled in place; a name such as SIZE_KEY cannot.
func (in *Interpreter) keyAt(key syntax.Expr) value.Location {
	if _, isLiteral := key.(*syntax.Str); isLiteral {
		return in.locate(key.Extent(), value.KeySyntax)
	}
	return in.at(key)
}

// attributeAt returns the location of the name after the dot.
func (in *Interpreter) attributeAt(e *syntax.Attribute) value.Location {
	return in.locate(syntax.Span{Start: e.AttrPos, End: e.End}, value.AttributeSyntax)
}

func (in *Interpreter) noteOwnAttribute(name string) {
	if !in.ownAttributes[name] {
		in.ownAttributes[strings.Clone(name)] = true // the name would keep its whole file alive
	}
}
