package syntax

import "slices"

// arena holds the memory of a tree, for the next tree to use again. It has a
// slab for each kind of node that SDKs are full of; rarer nodes are on the heap.
type arena struct {
	names      slab[Name]
	attributes slab[Attribute]
	subscripts slab[Subscript]
	calls      slab[Call]
	keywords   slab[Keyword]
	strs       slab[Str]
	nums       slab[Num]
	constants  slab[Constant]
	tuples     slab[Tuple]
	compares   slab[Compare]
	unaryOps   slab[UnaryOp]
	boolOps    slab[BoolOp]
	params     slab[Param]
	functions  slab[FunctionDef]
	classes    slab[ClassDef]
	exprStmts  slab[ExprStmt]
	assigns    slab[Assign]
	annAssigns slab[AnnAssign]
	returns    slab[Return]
	raises     slab[Raise]
	ifs        slab[If]
	imports    slab[Import]
	froms      slab[ImportFrom]
	aliases    slab[Alias]

	exprList     lists[Expr]
	stmtList     lists[Stmt]
	paramList    lists[*Param]
	keywordList  lists[*Keyword]
	aliasList    lists[*Alias]
	operatorList lists[Operator]
}

func (a *arena) reset() {
	for _, part := range [...]interface{ reset() }{
		&a.names, &a.attributes, &a.subscripts, &a.calls, &a.keywords, &a.strs, &a.nums, &a.constants,
		&a.tuples, &a.compares, &a.unaryOps, &a.boolOps, &a.params, &a.functions, &a.classes,
		&a.exprStmts, &a.assigns, &a.annAssigns, &a.returns, &a.raises, &a.ifs, &a.imports, &a.froms,
		&a.aliases, &a.exprList, &a.stmtList, &a.paramList, &a.keywordList, &a.aliasList, &a.operatorList,
	} {
		part.reset()
	}
}

// checkpoint records the lists that can be open in the middle of an expression,
// and the slabs that Module lists.
type checkpoint struct {
	exprs, params, keywords, operators int
	names, attributes, strs            level
}

func (a *arena) checkpoint() checkpoint {
	return checkpoint{
		a.exprList.mark(), a.paramList.mark(), a.keywordList.mark(), a.operatorList.mark(),
		a.names.level(), a.attributes.level(), a.strs.level(),
	}
}

// rewind forgets what was parsed since the checkpoint.
func (a *arena) rewind(to checkpoint) {
	a.exprList.drop(to.exprs)
	a.paramList.drop(to.params)
	a.keywordList.drop(to.keywords)
	a.operatorList.drop(to.operators)
	a.names.rewind(to.names)
	a.attributes.rewind(to.attributes)
	a.strs.rewind(to.strs)
}

// A slab's chunks start small, for the sake of small files, and then double.
const (
	firstChunk     = 8
	chunkDoublings = 7
)

// slab hands out zeroed values from chunks that it keeps.
type slab[T any] struct {
	current []T // the part of the newest chunk that is handed out
	chunks  [][]T
	inUse   int // how many of the chunks
}

func (s *slab[T]) new() *T {
	n := len(s.current)
	if n == cap(s.current) {
		s.nextChunk()
		n = 0
	}
	s.current = s.current[:n+1]
	return &s.current[n]
}

func (s *slab[T]) nextChunk() {
	if s.inUse == len(s.chunks) {
		s.chunks = append(s.chunks, make([]T, firstChunk<<min(s.inUse, chunkDoublings)))
	}
	s.current = s.chunks[s.inUse][:0]
	s.inUse++
}

// level is how much of a slab is handed out.
type level struct{ chunks, inNewest int }

func (s *slab[T]) level() level { return level{s.inUse, len(s.current)} }

// rewind takes back all that was handed out since the slab was at a level.
func (s *slab[T]) rewind(to level) {
	for s.inUse > to.chunks {
		clear(s.current)
		s.current = nil
		if s.inUse--; s.inUse > 0 {
			s.current = s.chunks[s.inUse-1]
		}
	}
	clear(s.current[to.inNewest:])
	s.current = s.current[:to.inNewest]
}

// undo takes back the value that new has just returned.
func (s *slab[T]) undo() { s.rewind(level{s.inUse, len(s.current) - 1}) }

// reset takes everything back. Zeroing it also lets go of the last source.
func (s *slab[T]) reset() { s.rewind(level{}) }

func (s *slab[T]) all(yield func(*T) bool) {
	for n, chunk := range s.chunks[:s.inUse] {
		if n == s.inUse-1 {
			chunk = s.current
		}
		for i := range chunk {
			if !yield(&chunk[i]) {
				return
			}
		}
	}
}

// lists builds slices whose length is not known at first. Lists nest, so the
// items of all the open ones share a stack.
type lists[T any] struct {
	stack []T
	slab[T]
}

// mark opens a list.
func (l *lists[T]) mark() int { return len(l.stack) }

func (l *lists[T]) push(item T) { l.stack = append(l.stack, item) }

func (l *lists[T]) drop(mark int) { l.stack = l.stack[:mark] }

// take closes the list that was opened at mark and returns its items.
func (l *lists[T]) take(mark int) []T {
	items := l.stack[mark:]
	if len(items) == 0 {
		return nil
	}
	l.drop(mark)
	if len(items) > firstChunk<<chunkDoublings/4 {
		return slices.Clip(slices.Clone(items))
	}
	for cap(l.current)-len(l.current) < len(items) {
		l.nextChunk()
	}
	from := len(l.current)
	l.current = append(l.current, items...)
	return slices.Clip(l.current[from:])
}

func (l *lists[T]) reset() {
	l.drop(0)
	l.slab.reset()
}
