package callscan

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

const (
	// maxImported bounds the names that a trace remembers.
	maxImported = 64
	// maxConstants bounds the constants that are kept of one file.
	maxConstants = 10_000
	// maxArgumentsSeen bounds the matching of arguments to parameters in one file.
	maxArgumentsSeen = 1_000_000
)

// trace sums up a value by all in the file that goes into it.
type trace struct {
	digest Digest
	// decoded says that the value passes through base64, zlib or the like.
	decoded  bool
	imported []string
}

// tracer writes code into a hash, leaving out layout, docstrings and annotations.
// Given a file, it writes what each variable is bound to in place of its name.
type tracer struct {
	*file
	scope *scope
	hash  hash.Hash
	trace
}

func (f *file) newTracer() *tracer { return &tracer{file: f, hash: sha256.New()} }

func (t *tracer) finish() *trace {
	t.hash.Sum(t.digest[:0])
	return &t.trace
}

// traceCall traces a call's arguments. call is nil for a function that is handed on.
func (f *file) traceCall(call *syntax.Call, s *scope) *trace {
	t := f.newTracer()
	if call != nil {
		for _, arg := range call.Args {
			t.write(scopedNode{arg, s})
		}
		for _, keyword := range call.Keywords {
			t.write(scopedNode{keyword, s})
		}
	}
	return t.finish()
}

func (t *tracer) write(b scopedNode) {
	outer := t.scope
	t.scope = b.scope
	syntax.Inspect(b.node, t.visit)
	t.scope = outer
}

func (t *tracer) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.ExprStmt:
		if _, isDoc := n.Value.(*syntax.Str); isDoc {
			return false
		}
	case *syntax.FunctionDef:
		for _, statement := range n.Body {
			t.write(scopedNode{statement, t.scopeOf(n)})
		}
		return false
	case *syntax.Lambda:
		t.write(scopedNode{n.Body, t.scopeOf(n)})
		return false
	case *syntax.Name:
		t.writeName(n)
		return false
	case *syntax.Attribute:
		t.writeAttribute(n)
	case *syntax.Call:
		t.decoded = t.decoded || t.isDecoding(n)
	}
	fmt.Fprintf(t.hash, "%T%q(", node, ownText(node))
	syntax.InspectChildren(node, t.visit)
	fmt.Fprint(t.hash, ")")
	return false
}

func (t *tracer) scopeOf(node syntax.Node) *scope {
	if t.file == nil {
		return nil
	}
	return cmp.Or(t.scopes[node], t.scope)
}

// ownText returns what a node says besides its children.
func ownText(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.Str:
		return n.Value()
	case *syntax.Bytes:
		return n.Value()
	case *syntax.Num:
		return n.Text
	case *syntax.Constant:
		return n.Kind.String()
	case *syntax.Attribute:
		return n.Attr
	case *syntax.Keyword:
		return n.Name
	case *syntax.BinOp:
		return n.Op.String()
	case *syntax.BoolOp:
		return n.Op.String()
	case *syntax.UnaryOp:
		return n.Op.String()
	case *syntax.Compare:
		return fmt.Sprintf("%d", n.Ops)
	case *syntax.Slice:
		return fmt.Sprint(n.Lower == nil, n.Upper == nil)
	}
	return ""
}

func (t *tracer) isDecoding(call *syntax.Call) bool {
	if t.file == nil {
		return false
	}
	return decodes(syntax.CalledName(call)) || slices.ContainsFunc(t.resolve(call.Func, t.scope), func(name string) bool {
		return name == "codecs.decode" || kindOf(name) == DecodedCode || decodes(bind.LastPart(name))
	})
}

func (t *tracer) writeName(name *syntax.Name) {
	var variables []*variable
	if t.file != nil {
		variables = t.variablesOf(name, t.scope)
	}
	if len(variables) == 0 {
		fmt.Fprintf(t.hash, "%q", name.ID)
		t.noteImported(name.ID) // with a star, perhaps
	}
	for _, v := range variables {
		t.include(t.traceVariable(v))
	}
}

func (t *tracer) writeAttribute(attribute *syntax.Attribute) {
	if t.file == nil {
		return
	}
	if len(t.resolve(attribute.Value, t.scope)) > 0 {
		t.noteImported(attribute.Attr)
		return
	}
	for _, v := range t.variablesOf(attribute, t.scope) {
		t.include(t.traceVariable(v))
	}
}

func (t *tracer) include(part *trace) {
	t.hash.Write(part.digest[:])
	t.decoded = t.decoded || part.decoded
	for _, name := range part.imported {
		t.noteImported(name)
	}
}

func (t *tracer) noteImported(name string) {
	if len(t.imported) < maxImported && !slices.Contains(t.imported, name) {
		t.imported = append(t.imported, strings.Clone(name))
	}
}

// traceVariable traces each variable once. One that feeds itself meets its own
// empty trace.
func (f *file) traceVariable(v *variable) *trace {
	if v.trace != nil {
		return v.trace
	}
	if f.depth >= maxDepth {
		return f.wholeSource()
	}
	v.trace = &trace{}
	f.depth++
	t := f.newTracer()
	for _, dotted := range v.imports {
		fmt.Fprintf(t.hash, "%q", dotted)
		t.noteImported(bind.LastPart(dotted))
	}
	for _, b := range slices.Concat(v.values, v.inputs) {
		t.include(f.traceNode(b))
	}
	if v.parameter != nil {
		fmt.Fprintf(t.hash, "%q", v.parameter.Name)
		t.writePassed(v.parameter)
	}
	f.depth--
	v.trace = t.finish()
	return v.trace
}

func (f *file) traceNode(b scopedNode) *trace {
	if f.traces[b.node] == nil {
		t := f.newTracer()
		t.write(b)
		f.traces[b.node] = t.finish()
	}
	return f.traces[b.node]
}

// writePassed writes what the file's own calls pass for a parameter.
func (t *tracer) writePassed(p *parameter) {
	for _, site := range t.callers[p.calledAs] {
		call := site.node.(*syntax.Call)
		if t.argumentsSeen += 1 + len(call.Args) + len(call.Keywords); t.argumentsSeen > maxArgumentsSeen {
			t.include(t.wholeSource())
			return
		}
		spread := p.Kind == syntax.VarPositional
		for i, arg := range call.Args {
			_, isStarred := arg.(*syntax.Starred)
			spread = spread || isStarred
			if spread || (i == p.position && p.Kind < syntax.VarPositional) {
				t.include(t.traceNode(scopedNode{arg, site.scope}))
			}
		}
		for _, keyword := range call.Keywords {
			if keyword.Name == p.Name || keyword.Name == "" || p.Kind == syntax.VarKeyword {
				t.include(t.traceNode(scopedNode{keyword.Value, site.scope}))
			}
		}
	}
}

// wholeSource stands for a chain too long to follow, which any edit may change.
func (f *file) wholeSource() *trace {
	if f.source == nil {
		f.source = &trace{digest: sha256.Sum256([]byte(f.module.Source))}
	}
	return f.source
}

// constants digests the top-level assignments, but for __all__ and its like.
func constants(module *syntax.Module) (found []Constant) {
	for _, statement := range module.Body {
		targets, value := assignment(statement)
		var digest *Digest
		for _, target := range targets {
			name, ok := target.(*syntax.Name)
			if !ok || bind.IsDunder(name.ID) {
				continue
			}
			if len(found) == maxConstants {
				return found
			}
			if digest == nil {
				t := tracer{hash: sha256.New()}
				t.write(scopedNode{node: value})
				digest = &t.finish().digest
			}
			found = append(found, Constant{Name: strings.Clone(name.ID), Value: *digest})
		}
	}
	return found
}
