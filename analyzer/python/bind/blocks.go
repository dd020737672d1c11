package bind

import (
	"iter"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Reach says how sure a block is to run when its module is imported. A later
// value is less sure, so the reach of a nested block is the max of those around it.
type Reach uint8

// The reaches of a block.
const (
	Certain Reach = iota
	// Conditional is a branch, a case, a loop's body, or a block that an
	// exception may cut short without ending the import.
	Conditional
	// Fallback is an else or an except, which runs in place of a main branch.
	Fallback
	// TypeCheckingOnly is the body of "if TYPE_CHECKING:". Its names do not
	// exist at run time, but annotations refer to them.
	TypeCheckingOnly
	// Never is the body of "if False:" or of `if __name__ == "__main__":`.
	Never
)

// Blocks yields the blocks directly inside a statement that belong to the same
// scope, in source order, each with its reach. A def or a class has none.
func Blocks(statement syntax.Stmt) iter.Seq2[[]syntax.Stmt, Reach] {
	return func(yield func([]syntax.Stmt, Reach) bool) {
		more := true
		block := func(body []syntax.Stmt, reach Reach) {
			more = more && (len(body) == 0 || yield(body, reach))
		}
		switch s := statement.(type) {
		case *syntax.If:
			body, otherwise := Branches(s.Test)
			block(s.Body, body)
			block(s.Else, otherwise)
		case *syntax.For:
			block(s.Body, Conditional)
			block(s.Else, Conditional)
		case *syntax.While:
			block(s.Body, Conditional)
			block(s.Else, Conditional)
		case *syntax.With:
			block(s.Body, Conditional) // as in "with suppress(ImportError):"
		case *syntax.Match:
			for _, matchCase := range s.Cases {
				block(matchCase.Body, Conditional)
			}
		case *syntax.Try:
			block(s.Body, Conditional)
			for _, handler := range s.Handlers {
				block(handler.Body, Fallback)
			}
			block(s.Else, Conditional)
			block(s.Finally, Certain)
		}
	}
}

// Branches returns the reach of the two blocks of an if statement with a given test.
func Branches(test syntax.Expr) (body, otherwise Reach) {
	negated, isNegation := test.(*syntax.UnaryOp)
	switch {
	case syntax.IsConstant(test, syntax.False) || isMainGuard(test):
		return Never, Certain
	case isForTypeCheckers(test):
		return TypeCheckingOnly, Certain
	case isNegation && negated.Op == syntax.Not && isForTypeCheckers(negated.Operand):
		return Certain, TypeCheckingOnly
	default:
		return Conditional, Fallback
	}
}

func isMainGuard(test syntax.Expr) bool {
	compare, ok := test.(*syntax.Compare)
	if !ok || !syntax.IsName(compare.Left, "__name__") || compare.Ops[0] != syntax.Eq {
		return false
	}
	name, ok := compare.Comparators[0].(*syntax.Str)
	return ok && name.Value() == "__main__"
}

// isForTypeCheckers reports whether a test is false at run time, and may be true for a type checker.
func isForTypeCheckers(test syntax.Expr) bool {
	if joined, ok := test.(*syntax.BoolOp); ok {
		if joined.Op == syntax.And {
			return slices.ContainsFunc(joined.Values, isForTypeCheckers)
		}
		return !slices.ContainsFunc(joined.Values, func(value syntax.Expr) bool { return !isForTypeCheckers(value) })
	}
	return IsTypeCheckingFlag(syntax.TrailingName(test))
}

// Statements yields every statement of a scope's body, those in nested blocks
// too, in source order, each with its reach.
func Statements(body []syntax.Stmt) iter.Seq2[syntax.Stmt, Reach] {
	return func(yield func(syntax.Stmt, Reach) bool) { eachStatement(body, Certain, yield) }
}

func eachStatement(body []syntax.Stmt, reach Reach, yield func(syntax.Stmt, Reach) bool) bool {
	for _, statement := range body {
		if !yield(statement, reach) {
			return false
		}
		for block, inner := range Blocks(statement) {
			if !eachStatement(block, max(reach, inner), yield) {
				return false
			}
		}
	}
	return true
}

// Catches reports whether a try statement has a handler that may catch one of
// some built-in exceptions: by name, as Exception, or with a bare except.
func Catches(try *syntax.Try, exceptions ...string) bool {
	for _, handler := range try.Handlers {
		classes, isTuple := syntax.Elements(handler.Type)
		if !isTuple {
			classes = []syntax.Expr{handler.Type}
		}
		for _, class := range classes {
			// The name is empty for a bare except, and for a class that is computed.
			name := syntax.TrailingName(class)
			if name == "" || name == "Exception" || name == "BaseException" || slices.Contains(exceptions, name) {
				return true
			}
		}
	}
	return false
}
