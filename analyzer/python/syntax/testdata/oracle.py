"""Tell the differential test what CPython makes of each source.

A request is a line with a length, then that many bytes. So is a reply, which is
"refused: WHY" or the tree, spelled as dump_test.go spells ours.
"""

import ast
import sys
import warnings

OPERATORS = (
    "Add Sub Mult MatMult Div Mod Pow LShift RShift BitOr BitXor BitAnd FloorDiv And Or "
    "Invert Not UAdd USub Eq NotEq Lt LtE Gt GtE Is IsNot In NotIn"
).split()
NUMBERED = {getattr(ast, name): i for names in (OPERATORS, ["Load", "Store", "Del"]) for i, name in enumerate(names)}


class Raw(str):
    """Text that is already spelled."""


def node(kind, at, *fields):
    span = f" {at.lineno}:{at.col_offset}-{at.end_lineno}:{at.end_col_offset}" if hasattr(at, "lineno") else ""
    return Raw(f"({kind}{span}{''.join(' ' + dump(field) for field in fields)})")


def params(a):
    positional = [(p, 0) for p in a.posonlyargs] + [(p, 1) for p in a.args]
    defaults = [None] * (len(positional) - len(a.defaults)) + a.defaults
    found = [(p, kind, default) for (p, kind), default in zip(positional, defaults)]
    found += [(a.vararg, 2, None), *((p, 3, d) for p, d in zip(a.kwonlyargs, a.kw_defaults)), (a.kwarg, 4, None)]
    return [node("Param", p, p.arg, kind, p.annotation, default) for p, kind, default in found if p]


def constant(n):
    for i, singleton in enumerate((None, True, False, ...)):
        if n.value is singleton:
            return node("Constant", n, i)
    if isinstance(n.value, (str, bytes)):
        return node(type(n.value).__name__.title(), n, n.value)
    return node("Num", n, (int, float, complex).index(type(n.value)))


def reshape(n):
    """Spell a node in the shape that our tree gives it."""
    kind = type(n).__name__
    is_async, plain = kind.startswith("Async"), kind.removeprefix("Async")
    match plain:
        case "Constant":
            return constant(n)
        case "Module":
            return node(kind, n, n.body)
        case "FunctionDef":
            return node(plain, n, n.name, is_async, n.decorator_list, n.type_params, params(n.args), n.returns, n.body)
        case "ClassDef":
            return node(kind, n, n.name, n.decorator_list, n.type_params, n.bases, n.keywords, n.body)
        case "Lambda":
            return node(kind, n, params(n.args), n.body)
        case "Assign":
            return node(kind, n, n.targets, n.value)
        case "For":
            return node(plain, n, is_async, n.target, n.iter, n.body, n.orelse)
        case "With":
            return node(plain, n, is_async, n.items, n.body)
        case "Try" | "TryStar":
            return node("Try", n, kind == "TryStar", n.body, n.handlers, n.orelse, n.finalbody)
        case "Import":
            return node(kind, n, n.is_lazy, n.names)
        case "ImportFrom":
            return node(kind, n, n.is_lazy, n.level, n.module, n.names)
        case "JoinedStr" | "TemplateStr":
            return node("JoinedStr", n, kind == "TemplateStr", n.values)
        case "FormattedValue" | "Interpolation":
            return node("FormattedValue", n, n.value, max(n.conversion, 0), n.format_spec)
        case "DictComp" if n.value is None:
            return node(kind, n, None, n.key, n.generators)
        case "Yield" | "YieldFrom":
            return node("Yield", n, kind == "YieldFrom", n.value)
        case "comprehension":
            return node("Comprehension", n, n.is_async, n.target, n.iter, n.ifs)
        case "TypeVar" | "TypeVarTuple" | "ParamSpec":
            number = ("TypeVar", "TypeVarTuple", "ParamSpec").index(kind)
            return node("TypeParam", n, n.name, number, getattr(n, "bound", None), n.default_value)
        case "MatchSingleton":
            return node("MatchValue", n, constant(n))
        case "MatchClass":
            keywords = [node("MatchKeyword", None, *pair) for pair in zip(n.kwd_attrs, n.kwd_patterns)]
            return node(kind, n, n.cls, n.patterns, keywords)
    renamed = {"Expr": "ExprStmt", "keyword": "Keyword", "alias": "Alias", "withitem": "WithItem", "match_case": "MatchCase"}
    return node(renamed.get(kind, kind), n, *(getattr(n, field) for field in n._fields))


def dump(value):
    match value:
        case Raw():
            return value
        case ast.AST():
            return str(NUMBERED[type(value)]) if type(value) in NUMBERED else reshape(value)
        case list():
            return f"[{' '.join(map(dump, value))}]"
        case None | "" | b"":
            return "-"
        case str():
            return dump(value.encode("utf-8", "surrogatepass"))
        case bytes():
            return f"'{value.decode('latin-1')}'"
        case int():
            return str(int(value))


def answer(source):
    try:
        compile(source, "source", "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        return f"refused: {error}".encode("utf-8", "replace")
    return dump(ast.parse(source)).encode("latin-1")


warnings.simplefilter("ignore")
sys.setrecursionlimit(100_000)
while length := sys.stdin.buffer.readline():
    reply = answer(sys.stdin.buffer.read(int(length)))
    sys.stdout.buffer.write(b"%d\n%b" % (len(reply), reply))
    sys.stdout.buffer.flush()
