"""Runs griffe on two releases, and words its breakages as claims for judge.py.

usage: griffe_claims.py OLD_RELEASE NEW_RELEASE CPU_SECONDS

It is read generously: a removal counts under every name that griffe gives it.
"""

import json
import resource
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Iterator

import griffe

Claim = tuple[str, str, str, str, str]


def load(release: str, scratch: str) -> griffe.Module:
    is_wheel = release.endswith(".whl")
    shutil.unpack_archive(release, scratch, "zip" if is_wheel else "gztar")
    site = Path(scratch) if is_wheel else next(Path(scratch).iterdir())
    package = next(site.glob("*/__init__.py")).parent.name
    return griffe.load(package, search_paths=[site], allow_inspection=False)


def place(found: griffe.Object | griffe.Alias) -> tuple[str, str]:
    """Splits an object's path into its module and its name within that."""
    if not found.is_alias and found.is_module:
        return found.path, ""
    module, name = place(found.parent)
    return module, f"{name}.{found.name}".lstrip(".")


def removals(found: griffe.Object | griffe.Alias) -> Iterator[Claim]:
    module, name = place(found)
    owner, _, member = name.rpartition(".")
    yield "gone", "named", module, name, ""
    if owner:  # an attribute, or the key of a TypedDict
        yield "gone", "read", module, owner, member
        yield "gone", "passed", module, owner, member
    if found.is_alias:
        try:
            yield from removals(found.final_target)
        except (griffe.AliasResolutionError, griffe.CyclicAliasError):
            return


def claims(breakage: griffe.Breakage) -> Iterator[Claim]:
    kind = griffe.BreakageKind
    if breakage.kind is kind.OBJECT_REMOVED:
        yield from removals(breakage.obj)
        return
    module, name = place(breakage.obj)
    name = name.removesuffix(".__init__")
    if breakage.kind is kind.PARAMETER_REMOVED:
        yield "gone", "passed", module, name, breakage.old_value.name
    elif breakage.kind in (kind.PARAMETER_ADDED_REQUIRED, kind.PARAMETER_CHANGED_REQUIRED):
        yield "required", "passed", module, name, breakage.new_value.name


def main(old_release: str, new_release: str, cpu_seconds: str) -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (int(cpu_seconds), int(cpu_seconds)))
    with tempfile.TemporaryDirectory() as old_dir, tempfile.TemporaryDirectory() as new_dir:
        breakages = list(griffe.find_breaking_changes(load(old_release, old_dir), load(new_release, new_dir)))
    claimed = sorted({claim for breakage in breakages for claim in claims(breakage)})
    json.dump({"breakages": len(breakages), "claims": claimed}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
