package syntax

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// Context says whether an expression is read, assigned to or deleted.
type Context uint8

// The contexts of an expression.
const (
	Load Context = iota
	Store
	Del
)

type (
	// Name is an identifier. Like every name in the tree, it is in NFKC form.
	Name struct {
		Span
		ID  string
		Ctx Context
	}

	// Attribute is Value.Attr.
	Attribute struct {
		Span
		Value   Expr
		Attr    string
		AttrPos Pos
		Ctx     Context
	}

	// Subscript is Value[Index]. Several indexes are a Tuple.
	Subscript struct {
		Span
		Value Expr
		Index Expr
		Ctx   Context
	}

	// Slice is Lower:Upper:Step in a subscript. Each may be nil.
	Slice struct {
		Span
		Lower, Upper, Step Expr
	}

	// Call is Func(Args, Keywords). A *x is a Starred in Args.
	Call struct {
		Span
		Func     Expr
		Args     []Expr
		Keywords []*Keyword
	}

	// Starred is *Value.
	Starred struct {
		Span
		Value Expr
		Ctx   Context
	}

	// Str is a string literal, or several that stand side by side.
	Str struct {
		Span
		literal
	}

	// Bytes is a bytes literal, or several that stand side by side.
	Bytes struct {
		Span
		literal
	}

	// Num is a number, without a sign.
	Num struct {
		Span
		Text string // as written
		Kind NumKind
	}

	// Constant is None, True, False or the ellipsis.
	Constant struct {
		Span
		Kind ConstantKind
	}

	// JoinedStr is an f-string or t-string. Its values are *Str and *FormattedValue.
	JoinedStr struct {
		Span
		Template bool // a t-string
		Values   []Expr
	}

	// FormattedValue is {Value!Conversion:Spec} in an f-string or t-string.
	FormattedValue struct {
		Span
		Value      Expr
		Conversion byte       // 's', 'r', 'a' or 0
		Spec       *JoinedStr // may be nil
	}

	// List is a list display.
	List struct {
		Span
		Elts []Expr
		Ctx  Context
	}

	// Tuple is a tuple, with or without parentheses.
	Tuple struct {
		Span
		Elts []Expr
		Ctx  Context
	}

	// Set is a set display.
	Set struct {
		Span
		Elts []Expr
	}

	// Dict is a dict display. The key of a **value is nil.
	Dict struct {
		Span
		Keys   []Expr
		Values []Expr
	}

	// ListComp is [Elt for ...].
	ListComp struct {
		Span
		Elt        Expr
		Generators []*Comprehension
	}

	// SetComp is {Elt for ...}.
	SetComp struct {
		Span
		Elt        Expr
		Generators []*Comprehension
	}

	// GeneratorExp is (Elt for ...).
	GeneratorExp struct {
		Span
		Elt        Expr
		Generators []*Comprehension
	}

	// DictComp is {Key: Value for ...}. As in Dict, Key is nil in {**Value for ...}.
	DictComp struct {
		Span
		Key        Expr
		Value      Expr
		Generators []*Comprehension
	}

	// BoolOp is a run of and, or a run of or.
	BoolOp struct {
		Span
		Op     Operator
		Values []Expr
	}

	// BinOp is Left Op Right.
	BinOp struct {
		Span
		Left  Expr
		Op    Operator
		Right Expr
	}

	// UnaryOp is Op Operand.
	UnaryOp struct {
		Span
		Op      Operator
		Operand Expr
	}

	// Compare is Left Ops[0] Comparators[0] Ops[1] Comparators[1] and so on.
	Compare struct {
		Span
		Left        Expr
		Ops         []Operator
		Comparators []Expr
	}

	// IfExp is Body if Test else Else.
	IfExp struct {
		Span
		Test, Body, Else Expr
	}

	// NamedExpr is Target := Value.
	NamedExpr struct {
		Span
		Target *Name
		Value  Expr
	}

	// Lambda is lambda Params: Body.
	Lambda struct {
		Span
		Params []*Param
		Body   Expr
	}

	// Await is await Value.
	Await struct {
		Span
		Value Expr
	}

	// Yield is yield or yield from.
	Yield struct {
		Span
		From  bool
		Value Expr // may be nil
	}
)

// Keyword is Name=Value in a call, or **Value if Name is empty. It starts where Name does.
type Keyword struct {
	Span
	Name  string
	Value Expr
}

// Comprehension is one for clause, with the if clauses after it.
type Comprehension struct {
	Span
	Async  bool
	Target Expr
	Iter   Expr
	Ifs    []Expr
}

// NumKind is the type of a number.
type NumKind uint8

// The types of number.
const (
	Int NumKind = iota
	Float
	Imaginary
)

// ConstantKind says which constant a Constant is.
type ConstantKind uint8

// The constants that are keywords or punctuation.
const (
	None ConstantKind = iota
	True
	False
	Ellipsis
)

func (k ConstantKind) String() string { return [...]string{"None", "True", "False", "..."}[k] }

// Operator is any unary, binary, boolean or comparison operator.
type Operator uint8

// The operators, named as in CPython.
const (
	Add Operator = iota
	Sub
	Mult
	MatMult
	Div
	Mod
	Pow
	LShift
	RShift
	BitOr
	BitXor
	BitAnd
	FloorDiv
	And
	Or
	Invert
	Not
	UAdd
	USub
	Eq
	NotEq
	Lt
	LtE
	Gt
	GtE
	Is
	IsNot
	In
	NotIn
)

// String returns the operator as it is written.
func (o Operator) String() string {
	return [...]string{
		"+", "-", "*", "@", "/", "%", "**", "<<", ">>", "|", "^", "&", "//", "and", "or",
		"~", "not", "+", "-", "==", "!=", "<", "<=", ">", ">=", "is", "is not", "in", "not in",
	}[o]
}

func (*Name) expr()           {}
func (*Attribute) expr()      {}
func (*Subscript) expr()      {}
func (*Slice) expr()          {}
func (*Call) expr()           {}
func (*Starred) expr()        {}
func (*Str) expr()            {}
func (*Bytes) expr()          {}
func (*Num) expr()            {}
func (*Constant) expr()       {}
func (*JoinedStr) expr()      {}
func (*FormattedValue) expr() {}
func (*List) expr()           {}
func (*Tuple) expr()          {}
func (*Set) expr()            {}
func (*Dict) expr()           {}
func (*ListComp) expr()       {}
func (*SetComp) expr()        {}
func (*GeneratorExp) expr()   {}
func (*DictComp) expr()       {}
func (*BoolOp) expr()         {}
func (*BinOp) expr()          {}
func (*UnaryOp) expr()        {}
func (*Compare) expr()        {}
func (*IfExp) expr()          {}
func (*NamedExpr) expr()      {}
func (*Lambda) expr()         {}
func (*Await) expr()          {}
func (*Yield) expr()          {}
