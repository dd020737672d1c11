package syntax

type token uint8

const (
	tokInvalid token = iota
	tokEOF
	tokNewline
	tokName
	tokNumber
	tokString    // a whole string or bytes literal
	tokFString   // the prefix and opening quotes of an f-string or t-string
	tokSpecColon // the colon before the format spec of a replacement field
	tokAugAssign // += and the like; the lexer's op says which

	tokLParen
	tokRParen
	tokLBracket
	tokRBracket
	tokLBrace
	tokRBrace
	tokComma
	tokColon
	tokSemicolon
	tokDot
	tokEllipsis
	tokAssign
	tokWalrus
	tokArrow
	tokBang
	tokTilde
	tokPlus
	tokMinus
	tokStar
	tokStarStar
	tokSlash
	tokSlashSlash
	tokPercent
	tokAt
	tokAmpersand
	tokBar
	tokCaret
	tokLShift
	tokRShift
	tokLess
	tokLessEqual
	tokGreater
	tokGreaterEqual
	tokEqual
	tokNotEqual

	kwFalse
	kwNone
	kwTrue
	kwAnd
	kwAs
	kwAssert
	kwAsync
	kwAwait
	kwBreak
	kwClass
	kwContinue
	kwDef
	kwDel
	kwElif
	kwElse
	kwExcept
	kwFinally
	kwFor
	kwFrom
	kwGlobal
	kwIf
	kwImport
	kwIn
	kwIs
	kwLambda
	kwNonlocal
	kwNot
	kwOr
	kwPass
	kwRaise
	kwReturn
	kwTry
	kwWhile
	kwWith
	kwYield
)

var spellings = [...]string{
	tokLParen: "(", tokRParen: ")", tokLBracket: "[", tokRBracket: "]", tokLBrace: "{", tokRBrace: "}",
	tokComma: ",", tokColon: ":", tokSemicolon: ";", tokDot: ".", tokEllipsis: "...", tokAssign: "=",
	tokWalrus: ":=", tokArrow: "->", tokBang: "!", tokTilde: "~", tokPlus: "+", tokMinus: "-",
	tokStar: "*", tokStarStar: "**", tokSlash: "/", tokSlashSlash: "//", tokPercent: "%", tokAt: "@",
	tokAmpersand: "&", tokBar: "|", tokCaret: "^", tokLShift: "<<", tokRShift: ">>", tokLess: "<",
	tokLessEqual: "<=", tokGreater: ">", tokGreaterEqual: ">=", tokEqual: "==", tokNotEqual: "!=",

	kwFalse: "False", kwNone: "None", kwTrue: "True", kwAnd: "and", kwAs: "as", kwAssert: "assert",
	kwAsync: "async", kwAwait: "await", kwBreak: "break", kwClass: "class", kwContinue: "continue",
	kwDef: "def", kwDel: "del", kwElif: "elif", kwElse: "else", kwExcept: "except", kwFinally: "finally",
	kwFor: "for", kwFrom: "from", kwGlobal: "global", kwIf: "if", kwImport: "import", kwIn: "in",
	kwIs: "is", kwLambda: "lambda", kwNonlocal: "nonlocal", kwNot: "not", kwOr: "or", kwPass: "pass",
	kwRaise: "raise", kwReturn: "return", kwTry: "try", kwWhile: "while", kwWith: "with", kwYield: "yield",
}

// precedence orders operators from the loosest to the tightest.
type precedence uint8

const (
	precNone precedence = iota // not an infix operator
	precTest                   // conditional expressions and lambdas
	precOr
	precAnd
	precNot
	precCompare
	precBitOr
	precBitXor
	precBitAnd
	precShift
	precSum
	precProduct
	precUnary
	precPower
)

// infix describes each token that can follow an operand and go on with the expression.
var infix = [256]struct {
	prec precedence
	op   Operator
}{
	kwIf: {prec: precTest}, kwOr: {precOr, Or}, kwAnd: {precAnd, And},
	tokLess: {precCompare, Lt}, tokLessEqual: {precCompare, LtE}, tokEqual: {precCompare, Eq},
	tokGreater: {precCompare, Gt}, tokGreaterEqual: {precCompare, GtE}, tokNotEqual: {precCompare, NotEq},
	kwIs: {precCompare, Is}, kwIn: {precCompare, In}, kwNot: {precCompare, NotIn},
	tokBar: {precBitOr, BitOr}, tokCaret: {precBitXor, BitXor}, tokAmpersand: {precBitAnd, BitAnd},
	tokLShift: {precShift, LShift}, tokRShift: {precShift, RShift},
	tokPlus: {precSum, Add}, tokMinus: {precSum, Sub},
	tokStar: {precProduct, Mult}, tokSlash: {precProduct, Div}, tokSlashSlash: {precProduct, FloorDiv},
	tokPercent: {precProduct, Mod}, tokAt: {precProduct, MatMult}, tokStarStar: {precPower, Pow},
}

// startsExpression holds the tokens that can begin an item of an expression list.
var startsExpression = [256]bool{
	tokName: true, tokNumber: true, tokString: true, tokFString: true, tokEllipsis: true,
	tokLParen: true, tokLBracket: true, tokLBrace: true, tokPlus: true, tokMinus: true, tokTilde: true,
	tokStar: true, kwNone: true, kwTrue: true, kwFalse: true, kwNot: true, kwLambda: true, kwAwait: true,
}
