"""Imports providers beside one core, and says which imports and which gets raise.

Standard input is JSON: the core's folder, and for each provider its folder and packages.
"""

import importlib
import importlib.metadata
import json
import os
import sys
import traceback
import types
from collections.abc import Callable
from typing import Any

import pkg_resources


def in_child(work: Callable[[], Any]) -> Any:
    """Run work in a copy of this process, so that what it imports is forgotten."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            with os.fdopen(writing, "w") as reply:
                json.dump(work(), reply)
        except BaseException:
            traceback.print_exc()
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as reply:
        text = reply.read()
    os.waitpid(child, 0)
    return json.loads(text)


def raised_by(work: Callable[[], Any]) -> str:
    try:
        work()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return ""


def try_package(name: str) -> dict[str, str]:
    # Reading an attribute runs a package that was imported lazily.
    outcomes = {name: raised_by(lambda: importlib.import_module(name).__doc__)}
    if not outcomes[name]:
        for value in list(vars(sys.modules[name]).values()):
            if type(value) is type and issubclass(value, pulumi.CustomResource) and "get" in vars(value):
                outcomes[f"{value.__module__}.{value.__name__}.get"] = raised_by(lambda: value.get("name", "id"))
    return outcomes


def try_provider(folder: str, packages: list[str]) -> dict[str, str]:
    sys.path.insert(0, folder)
    outcomes = try_package(packages[0])
    if not outcomes[packages[0]]:
        for name in packages[1:]:
            outcomes |= in_child(lambda: try_package(name))
    return outcomes


request = json.load(sys.stdin)
sys.path.insert(0, request["Core"])
import pulumi  # noqa: E402

assert pulumi.__file__.startswith(request["Core"])
# The releases are not installed, so nothing can say their versions. No engine is there to register with.
pkg_resources.require = lambda name: [types.SimpleNamespace(version="1.0.0")]
importlib.metadata.version = lambda name: "1.0.0"
pulumi.CustomResource.__init__ = lambda *args, **kwargs: None
json.dump([in_child(lambda: try_provider(p["Folder"], p["Packages"])) for p in request["Providers"]], sys.stdout)
