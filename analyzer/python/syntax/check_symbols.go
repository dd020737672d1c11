package syntax

// These tables serve only to refuse what CPython's compiler refuses, which depends
// on the order of a name's uses, as in "x = 1; global x". They are dropped when the
// parse ends. What the names of a legal program stand for is package bind's job.

// scope is what the checker knows of a module, class, function or comprehension so far.
type scope struct {
	kind   scopeKind
	parent *scope
	names  map[string]nameUse
	around surroundings

	async        bool
	yields       bool
	declares     bool // it has a global or nonlocal statement
	returnsValue *Return
	inTarget     bool // the walk is in a comprehension's target
	inIterable   bool // the walk is in what a comprehension loops over
}

type scopeKind uint8

const (
	moduleScope scopeKind = iota
	classScope
	functionScope
	comprehensionScope
	generatorScope
	annotationScope // of an annotation, a type alias or type parameters
)

// surroundings are the blocks of its scope that enclose a statement.
type surroundings struct{ loop, try, exceptStar bool }

// nameUse is a set of the things that a scope does with a name.
type nameUse uint8

const (
	read nameUse = 1 << iota
	assigned
	imported
	parameter
	typeParameter
	iterated
	declaredGlobal
	declaredNonlocal

	declared = declaredGlobal | declaredNonlocal
)

func (s *scope) note(name string, use nameUse) {
	if s.names == nil {
		s.names = map[string]nameUse{}
	}
	s.names[name] |= use
}

// enclosingBinds reports whether a nonlocal statement in s has a variable to refer to.
func (s *scope) enclosingBinds(name string) bool {
	for s = s.parent; s != nil && s.kind != moduleScope; s = s.parent {
		switch uses := s.names[name]; {
		case s.kind == classScope:
			if name == "__class__" || name == "__classdict__" {
				return true
			}
		case uses&(declaredGlobal|typeParameter) != 0:
			return false
		case uses&(assigned|imported|parameter) != 0:
			return true
		}
	}
	return false
}
