"""Imports every module of a library, and prints its names and signatures as JSON.

The arguments are the folder that holds the library, and its modules.
"""

import contextlib
import importlib
import inspect
import json
import sys
from typing import Any


def parameters(function: Any, skips_first: bool) -> list[str] | None:
    """Spell each parameter as its name, with * or ** before it or ! after a required one."""
    try:
        listed = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return None
    if skips_first and listed and listed[0].kind != listed[0].VAR_POSITIONAL:
        listed = listed[1:]
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    return [stars.get(p.kind) or p.name + "!" * (p.default is p.empty) for p in listed if not p.name.endswith("__")]


def describe(module: Any, root: str) -> dict[str, list[str] | None]:
    """Map each name, and each member of a class, to its parameters or to None."""
    names: dict[str, list[str] | None] = {}
    for name, value in vars(module).items():
        names[name] = parameters(value, False) if inspect.isfunction(value) else None
        if not inspect.isclass(value) or not value.__module__.startswith(root):
            continue
        if inspect.isfunction(value.__init__):
            names[name] = parameters(value.__init__, True)
        for member in dir(value):
            found = inspect.getattr_static(value, member, None)
            function = getattr(found, "__func__", found)
            is_method = inspect.isfunction(function)
            names[f"{name}.{member}"] = parameters(function, not isinstance(found, staticmethod)) if is_method else None
    return {name: value for name, value in names.items() if not name.endswith("__")}


folder, *module_names = sys.argv[1:]
sys.path.insert(0, folder)
modules = {}
with contextlib.redirect_stdout(sys.stderr):
    for module_name in module_names:
        # A script runs when it is imported, and some modules need what is not installed.
        with contextlib.suppress(ImportError):
            if not module_name.endswith("__main__"):
                modules[module_name] = importlib.import_module(module_name)
json.dump({name: describe(module, name.split(".")[0]) for name, module in modules.items()}, sys.stdout)
