"""Runs programs under Pulumi's mock runtime on one release, and prints where they raise.

usage: witness.py RELEASE_FILE STATE_FILE PROGRAM...

STATE_FILE maps a resource's or function's token to what the mock provider returns.
A top-level statement that raises is left out and the program is run again, so
that one failure does not hide the next.
"""

import ast
import importlib
import json
import os
import shutil
import sys
import tempfile
import traceback
import warnings
from pathlib import Path
from typing import Any, Optional, TypedDict

import pulumi


class Failure(TypedDict):
    program: str
    error: str
    # The first and last line of the innermost statement that raised.
    first: int
    last: int


class Provider(pulumi.runtime.Mocks):
    def __init__(self, states: dict[str, dict[str, Any]]) -> None:
        self.states = states

    def new_resource(self, args: pulumi.runtime.MockResourceArgs) -> tuple[str, dict[str, Any]]:
        return args.name, self.states.get(args.typ, {})

    def call(self, args: pulumi.runtime.MockCallArgs) -> dict[str, Any]:
        return self.states.get(args.token, {})


def install(release: Path, home: Path) -> None:
    is_wheel = release.suffix == ".whl"
    shutil.unpack_archive(release, home, "zip" if is_wheel else "gztar")
    sys.path.insert(0, str(home if is_wheel else next(home.iterdir())))
    importlib.import_module(release.name.split("-")[0])


def describe(error: BaseException, program: Path, statements: list[ast.stmt]) -> Failure:
    """An error that an Output deferred has no frame in the program, and is put on the last statement."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(program)]
    culprit = statements[-1]
    for node in ast.walk(ast.Module(statements, [])):
        if lines and isinstance(node, ast.stmt) and node.lineno <= lines[-1] <= node.end_lineno:
            culprit = node
    return Failure(program=program.name, error=type(error).__name__, first=culprit.lineno, last=culprit.end_lineno)


def run(program: Path, statements: list[ast.stmt], provider: Provider) -> Optional[Failure]:
    """Runs in a child process, since the runtime keeps a failure for good."""
    reader, writer = os.pipe()
    if child := os.fork():
        os.close(writer)
        with os.fdopen(reader) as answer:
            failure = json.load(answer)
        os.waitpid(child, 0)
        return failure
    failure = None
    try:
        pulumi.runtime.set_mocks(provider, preview=False)
        code = compile(ast.Module(statements, []), str(program), "exec", dont_inherit=True)
        pulumi.runtime.test(lambda: exec(code, {"__name__": "__main__"}))()
    except Exception as error:
        failure = describe(error, program, statements)
    os.write(writer, json.dumps(failure).encode())
    os._exit(0)


def failures(program: Path, provider: Provider) -> list[Failure]:
    statements = ast.parse(program.read_text()).body
    if run(program, statements, provider) is None:
        return []
    found, sound = [], []
    for statement in statements:
        if failure := run(program, [*sound, statement], provider):
            found.append(failure)
        else:
            sound.append(statement)
    return found


def main() -> None:
    release, state, *programs = map(Path, sys.argv[1:])
    warnings.simplefilter("ignore")
    provider = Provider(json.loads(state.read_text()))
    with tempfile.TemporaryDirectory() as home:
        install(release, Path(home))
        print(json.dumps([failure for program in programs for failure in failures(program, provider)]))


if __name__ == "__main__":
    main()
