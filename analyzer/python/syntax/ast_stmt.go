package syntax

import "strings"

// Stmt is a statement.
type Stmt interface {
	Node
	stmt()
}

type (
	// FunctionDef is def or async def. Its span leaves out the decorators.
	FunctionDef struct {
		Span
		Name       string
		NamePos    Pos
		Async      bool
		Decorators []Expr
		TypeParams []*TypeParam
		Params     []*Param
		Returns    Expr // may be nil
		Body       []Stmt
	}

	// ClassDef is a class statement. Its span leaves out the decorators.
	ClassDef struct {
		Span
		Name       string
		NamePos    Pos
		Decorators []Expr
		TypeParams []*TypeParam
		Bases      []Expr
		Keywords   []*Keyword
		Body       []Stmt
	}

	// Return is a return statement.
	Return struct {
		Span
		Value Expr // may be nil
	}

	// Delete is a del statement.
	Delete struct {
		Span
		Targets []Expr
	}

	// Assign is a = b = value.
	Assign struct {
		Span
		Targets []Expr
		Value   Expr
	}

	// TypeAlias is type Name[TypeParams] = Value.
	TypeAlias struct {
		Span
		Name       *Name
		TypeParams []*TypeParam
		Value      Expr
	}

	// AugAssign is Target += Value, or the like.
	AugAssign struct {
		Span
		Target Expr
		Op     Operator
		Value  Expr
	}

	// AnnAssign is Target: Annotation = Value.
	AnnAssign struct {
		Span
		Target     Expr
		Annotation Expr
		Value      Expr // may be nil
		Simple     bool // the target is a name without parentheses
	}

	// For is for or async for.
	For struct {
		Span
		Async  bool
		Target Expr
		Iter   Expr
		Body   []Stmt
		Else   []Stmt
	}

	// While is a while loop.
	While struct {
		Span
		Test Expr
		Body []Stmt
		Else []Stmt
	}

	// If is an if statement. An elif is an If alone in Else.
	If struct {
		Span
		Test Expr
		Body []Stmt
		Else []Stmt
	}

	// With is with or async with.
	With struct {
		Span
		Async bool
		Items []*WithItem
		Body  []Stmt
	}

	// Match is a match statement.
	Match struct {
		Span
		Subject Expr
		Cases   []*MatchCase
	}

	// Raise is raise Exc from Cause.
	Raise struct {
		Span
		Exc   Expr // may be nil
		Cause Expr // may be nil
	}

	// Try is a try statement.
	Try struct {
		Span
		Star     bool // its handlers are except*
		Body     []Stmt
		Handlers []*ExceptHandler
		Else     []Stmt
		Finally  []Stmt
	}

	// Assert is assert Test, Msg.
	Assert struct {
		Span
		Test Expr
		Msg  Expr // may be nil
	}

	// Import is import a.b as c, d.
	Import struct {
		Span
		Lazy  bool
		Names []*Alias
	}

	// ImportFrom is from ..Module import a as b, c.
	ImportFrom struct {
		Span
		Lazy      bool
		Level     int    // the number of leading dots
		Module    string // dotted; empty in "from . import x"
		ModulePos Pos
		Names     []*Alias
	}

	// Global is a global statement.
	Global struct {
		Span
		Names []string
	}

	// Nonlocal is a nonlocal statement.
	Nonlocal struct {
		Span
		Names []string
	}

	// ExprStmt is an expression on its own, such as a call or a docstring.
	ExprStmt struct {
		Span
		Value Expr
	}

	// Pass is a pass statement.
	Pass struct{ Span }

	// Break is a break statement.
	Break struct{ Span }

	// Continue is a continue statement.
	Continue struct{ Span }
)

// Param is a parameter of a function or lambda. Its span holds its name and annotation.
type Param struct {
	Span
	Name       string
	Kind       ParamKind
	Annotation Expr // may be nil
	Default    Expr // may be nil
}

// ParamKind says how a parameter takes its argument.
type ParamKind uint8

// The kinds of parameter, in the order that they are written.
const (
	PositionalOnly ParamKind = iota
	PositionalOrKeyword
	VarPositional // *args
	KeywordOnly
	VarKeyword // **kwargs
)

// TypeParam is one entry of the brackets in def f[T: Bound = Default].
type TypeParam struct {
	Span
	Name    string
	Kind    TypeParamKind
	Bound   Expr // may be nil
	Default Expr // may be nil
}

// TypeParamKind tells T from *Ts and **P.
type TypeParamKind uint8

// The kinds of type parameter.
const (
	TypeVar TypeParamKind = iota
	TypeVarTuple
	ParamSpec
)

// Alias is one imported name. It starts where Name does.
type Alias struct {
	Span
	Name      string // dotted after import; "*" in a star import
	AsName    string // may be empty
	AsNamePos Pos
}

// Binds returns the name that the import binds: "a" for import a.b.
func (a *Alias) Binds() string {
	if a.AsName != "" {
		return a.AsName
	}
	root, _, _ := strings.Cut(a.Name, ".")
	return root
}

// WithItem is Context as Target.
type WithItem struct {
	Span
	Context Expr
	Target  Expr // may be nil
}

// ExceptHandler is except Type as Name.
type ExceptHandler struct {
	Span
	Type Expr   // may be nil
	Name string // may be empty
	Body []Stmt
}

// MatchCase is case Pattern if Guard.
type MatchCase struct {
	Span
	Pattern Pattern
	Guard   Expr // may be nil
	Body    []Stmt
}

func (*FunctionDef) stmt() {}
func (*ClassDef) stmt()    {}
func (*Return) stmt()      {}
func (*Delete) stmt()      {}
func (*Assign) stmt()      {}
func (*TypeAlias) stmt()   {}
func (*AugAssign) stmt()   {}
func (*AnnAssign) stmt()   {}
func (*For) stmt()         {}
func (*While) stmt()       {}
func (*If) stmt()          {}
func (*With) stmt()        {}
func (*Match) stmt()       {}
func (*Raise) stmt()       {}
func (*Try) stmt()         {}
func (*Assert) stmt()      {}
func (*Import) stmt()      {}
func (*ImportFrom) stmt()  {}
func (*Global) stmt()      {}
func (*Nonlocal) stmt()    {}
func (*ExprStmt) stmt()    {}
func (*Pass) stmt()        {}
func (*Break) stmt()       {}
func (*Continue) stmt()    {}
