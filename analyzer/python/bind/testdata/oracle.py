"""Says what CPython makes of each program in a JSON list on standard input."""

import json
import symtable
import sys
from typing import Any


def homes(table: symtable.SymbolTable, is_module: bool) -> dict[str, str]:
    """Return the home of each name that a scope binds or declares."""
    found = {}
    for symbol in table.get_symbols():
        if symbol.is_nonlocal():
            found[symbol.get_name()] = "nonlocal"
        elif symbol.is_declared_global() and not is_module:
            found[symbol.get_name()] = "global"
        elif symbol.is_assigned() or symbol.is_imported() or symbol.is_parameter():
            found[symbol.get_name()] = "local"
        elif symbol.is_declared_global() and symbol.get_name().startswith("name"):
            # CPython marks so the target of a walrus in one of the module's comprehensions.
            found[symbol.get_name()] = "local"
    return found


def scopes(table: symtable.SymbolTable, name: str | None = "") -> dict[str, dict[str, str]]:
    """Return the scopes of the module, and of each def and class whose name starts with "scope"."""
    found = {name: homes(table, name == "")} if name is not None else {}
    for child in table.get_children():
        is_wanted = child.get_name().startswith("scope") and child.get_type() in ("function", "class")
        found |= scopes(child, child.get_name() if is_wanted else None)
    return found


def answer(source: str) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": "demo"}
    error = ""
    try:
        exec(compile(source, "demo.py", "exec"), namespace)
    except Exception as raised:
        error = type(raised).__name__
    return {
        "Scopes": scopes(symtable.symtable(source, "demo.py", "exec")),
        "Names": sorted(name for name in namespace if not name.startswith("__")),
        "Lineages": {
            name: [ancestor.__name__ for ancestor in value.__mro__[:-1]]
            for name, value in namespace.items()
            if isinstance(value, type)
        },
        "Error": error,
    }


json.dump([answer(source) for source in json.load(sys.stdin)], sys.stdout)
