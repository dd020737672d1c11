"""Imports a release and writes down what introspection shows of its API.

usage: introspect.py RELEASE LISTING.jsonl.gz

It shares nothing with the analyzer: it reads no source text, and learns a
resource's required inputs by calling its constructor. Each line of the listing
is one module.
"""

import enum
import gc
import gzip
import importlib
import inspect
import json
import multiprocessing
import os
import re
import shutil
import sys
import tempfile
import typing
import warnings
from collections import defaultdict
from pathlib import Path
from types import ModuleType
from typing import Any, Iterator

import pkg_resources
import pulumi

Json = dict[str, Any]


def is_public(name: str) -> bool:
    return not name.startswith("_")


def is_own(value: object, root: str) -> bool:
    return (inspect.isclass(value) or inspect.isfunction(value)) and value.__module__.split(".")[0] == root


def classes_in(annotation: object, module: ModuleType) -> Iterator[str]:
    """Yields the release's classes with fields that an annotation mentions."""
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        try:
            annotation = eval(annotation, vars(module))
        except (NameError, AttributeError, SyntaxError):
            return
    if typing.get_origin(annotation) is typing.Literal:
        return
    for argument in typing.get_args(annotation):
        yield from classes_in(argument, module)
    if inspect.isclass(annotation) and is_own(annotation, module.__name__.split(".")[0]):
        if hasattr(annotation, "_pulumi_input_type") or hasattr(annotation, "_pulumi_output_type"):
            yield f"{annotation.__module__}:{annotation.__qualname__}"


def field(annotation: object, module: ModuleType, required: bool = False) -> Json:
    described: Json = {"required": True} if required else {}
    if classes := sorted(set(classes_in(annotation, module))):
        described["classes"] = classes
    return described


def parameters(function: Any, module: ModuleType) -> Json:
    return {
        name: field(parameter.annotation, module, parameter.default is parameter.empty)
        for name, parameter in inspect.signature(function).parameters.items()
        if is_public(name) and name not in ("self", "cls")
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    }


def demanded_inputs(resource: type) -> list[str]:
    """Calls a constructor again and again, giving it whatever it last missed."""
    given: dict[str, str] = {}
    while True:
        try:
            resource("name", **given)
        except Exception as error:
            # For a month of 2023, the Args class complained first, in its own words.
            missing = re.search(r"(?:Missing (?:required property )?|required positional arguments?: )'(\w+)'", str(error))
            if missing and missing[1] not in given:
                given[missing[1]] = "value"
                continue
        return list(given)


def constructor(cls: type, module: ModuleType, root: str) -> Json:
    if hasattr(cls, "__required_keys__"):
        return {key: field(None, module, key in cls.__required_keys__) for key in cls.__annotations__}
    init = getattr(cls, "_internal_init", cls.__init__)
    if not is_own(init, root) or hasattr(cls, "_pulumi_output_type"):
        return {}  # only the SDK builds its output types
    described = parameters(init, module)
    if issubclass(cls, pulumi.Resource):
        for name in demanded_inputs(cls):
            described[name]["required"] = True
    return described


def describe_class(cls: type, module: ModuleType, root: str) -> Json:
    attributes: Json = {}
    members: Json = {}
    for owner in reversed(cls.__mro__):
        if not is_own(owner, root):
            continue
        for name in filter(is_public, [*vars(owner), *getattr(owner, "__members__", ())]):
            value = None if issubclass(owner, enum.Enum) else getattr(owner, name)
            if isinstance(value, property):
                attributes[name] = field(inspect.unwrap(value.fget).__annotations__.get("return"), module)
            elif issubclass(cls, dict) and hasattr(dict, name):
                continue  # every dict has it, whether or not the class overrides it
            elif is_own(value, root):
                members[name] = describe(value, module, root)
            else:
                attributes[name] = {}
    return {"passed": constructor(cls, module, root), "read": attributes, "members": members}


def describe(value: Any, module: ModuleType, root: str) -> Json:
    if inspect.isclass(value):
        return describe_class(value, module, root)
    # lift_output_func hides a function's own signature, which is its twin's.
    if value.__module__.endswith("_utilities"):
        value = inspect.getclosurevars(value).nonlocals.get("func", value)
    return {"passed": parameters(value, module), "read": {}, "members": {}}


def describe_module(name: str) -> Json:
    try:
        module = importlib.import_module(name)
        exported = getattr(module, "__all__", None)  # also runs a lazily imported package
    except (SyntaxError, ImportError, AssertionError):  # the last two: for another platform, or an extra
        return {"module": name, "broken": True}
    root = name.split(".")[0]
    defined: Json = {}
    imported: Json = {}
    for attribute in filter(is_public, dir(module)):
        value = vars(module).get(attribute)
        if type(value).__name__ == "_LazyModule" or not is_own(value, root):
            continue
        is_lifted = value.__name__ == "lifted_func" and not hasattr(module, "__path__")
        if value.__module__ != name and not is_lifted:
            imported[attribute] = f"{value.__module__}:{value.__qualname__}"
        elif exported is None or attribute in exported:
            defined[attribute] = describe(value, module, root)
    listing = {"module": name, "package": hasattr(module, "__path__"), "defined": defined, "imported": imported}
    if name == root + ".config.vars":
        holder = getattr(module, "_ExportableConfig", None)
        listing["config"] = [
            key for key, value in vars(holder or module).items()
            if is_public(key) and not inspect.ismodule(value) and (holder or not hasattr(typing, key))
        ]
    return listing


def describe_modules(names: list[str]) -> str:
    return "".join(json.dumps(describe_module(name)) + "\n" for name in names)


def module_groups(site: Path) -> list[list[str]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for path in sorted(site.glob("*/**/*.py")):
        parts = path.relative_to(site).with_suffix("").parts
        if (site / parts[0] / "__init__.py").exists() and parts[-1] != "_utilities":
            name = ".".join(part for part in parts if part != "__init__")
            groups[parts[1] if len(parts) > 2 else ""].append(name)
    return list(groups.values())


def main(release: str, listing: str) -> None:
    warnings.simplefilter("ignore")
    gc.disable()
    sys.dont_write_bytecode = True
    # Older SDKs ask for their own version in a way that also checks pulumi's.
    pkg_resources.require = lambda _: [pkg_resources.Distribution(version="1.0.0")]
    pulumi.log.warn = lambda *_, **__: None
    for base in (pulumi.CustomResource, pulumi.ComponentResource, pulumi.ProviderResource):
        base.__init__ = stop_construction

    with tempfile.TemporaryDirectory() as scratch:
        is_wheel = release.endswith(".whl")
        shutil.unpack_archive(release, scratch, "zip" if is_wheel else "gztar")
        site = Path(scratch) if is_wheel else next(Path(scratch).iterdir())
        sys.path.insert(0, str(site))
        groups = module_groups(site)
        importlib.import_module(groups[0][0].split(".")[0])
        # A process for each subpackage keeps the largest SDKs within memory.
        with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
            with gzip.open(listing + ".part", "wt", compresslevel=1) as output:
                output.writelines(pool.imap(describe_modules, groups))
    os.replace(listing + ".part", listing)


def stop_construction(*_: object, **__: object) -> None:
    raise InterruptedError("a resource is never registered")


if __name__ == "__main__":
    main(*sys.argv[1:])
