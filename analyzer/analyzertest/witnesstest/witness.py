"""Reads a Job as JSON, runs its programs under Pulumi's mock runtime, and prints their Outcomes.

run.go describes both.
"""

import ast
import collections.abc
import contextlib
import enum
import gc
import importlib
import json
import shutil
import sys
import traceback
import typing
import warnings
from pathlib import Path
from typing import Any, Callable, TypedDict

import pulumi
from pulumi import _types

# Made-up values stop here, since some types hold themselves.
MAX_DEPTH = 4
LIST_LENGTH = 3


class Failure(TypedDict):
    error: str
    message: str
    first: int
    last: int


class Request(TypedDict):
    token: str
    name: str
    inputs: str


class Outcome(TypedDict):
    failures: list[Failure]
    requests: list[Request]


class Provider(pulumi.runtime.Mocks):
    def __init__(self, states: dict[str, dict[str, Any]]) -> None:
        self.states = states
        self.requests: list[Request] = []
        # The class of each resource and of each function's result, by token.
        self.classes: dict[str, type] = {}
        # A made-up map holds each key that the program asks anything for, as in ids["Query.All"].
        self.map_keys: set[str] = set()

    def learn_classes(self) -> None:
        """A mock is told only a token, so the SDK's calls into the core are watched for the class."""
        construct = pulumi.CustomResource.__init__

        def watched_construct(resource: pulumi.CustomResource, token: str, *args: Any, **kwargs: Any) -> None:
            self.classes[token] = type(resource)
            construct(resource, token, *args, **kwargs)

        def watched(invoke: Callable[..., Any]) -> Callable[..., Any]:
            def watched_invoke(token: str, *args: Any, **kwargs: Any) -> Any:
                self.classes[token] = kwargs.get("typ")
                return invoke(token, *args, **kwargs)

            return watched_invoke

        pulumi.CustomResource.__init__ = watched_construct
        pulumi.runtime.invoke = watched(pulumi.runtime.invoke)
        pulumi.runtime.invoke_output = watched(pulumi.runtime.invoke_output)

    def make_up(self, kind: Any, depth: int) -> Any:
        """Returns a value of an output's type, as a provider would send it."""
        origin, arguments = typing.get_origin(kind), typing.get_args(kind)
        if origin in (typing.Union, pulumi.Output):
            return self.make_up(arguments[0], depth)
        if origin in (list, collections.abc.Sequence):
            return [self.make_up(arguments[0], depth)] * LIST_LENGTH if depth < MAX_DEPTH else None
        if origin in (dict, collections.abc.Mapping):
            return dict.fromkeys(sorted(self.map_keys), self.make_up(arguments[1], depth))
        if isinstance(kind, enum.EnumMeta):
            return next(iter(kind)).value
        if isinstance(kind, type) and _types.is_output_type(kind) and depth < MAX_DEPTH:
            return {name: self.make_up(field, depth + 1) for name, field in _types.output_type_types(kind).items()}
        return {str: "text", int: 1, float: 1.0, bool: True}.get(kind)

    def record(self, token: str, name: str, inputs: dict[str, Any]) -> None:
        text = json.dumps(inputs, sort_keys=True, default=lambda value: type(value).__name__)
        self.requests.append(Request(token=token, name=name, inputs=text))

    def new_resource(self, args: pulumi.runtime.MockResourceArgs) -> tuple[str, dict[str, Any]]:
        self.record(args.typ, args.name, args.inputs)
        fields = _types.resource_types(self.classes[args.typ]) if args.typ in self.classes else {}
        return args.name, self.states.get(args.typ, {name: self.make_up(kind, 1) for name, kind in fields.items()})

    def call(self, args: pulumi.runtime.MockCallArgs) -> dict[str, Any]:
        self.record(args.token, "", args.args)
        return self.states.get(args.token, self.make_up(self.classes.get(args.token), 0) or {})


def install(release: Path) -> None:
    home = Path("release").absolute()
    is_wheel = release.suffix == ".whl"
    shutil.unpack_archive(release, home, "zip" if is_wheel else "gztar")
    sys.path.insert(0, str(home if is_wheel else next(home.iterdir())))
    importlib.import_module(release.name.split("-")[0])


def refuse_the_outside(event: str, _: tuple[Any, ...]) -> None:
    uses_network = event.startswith("socket.") and event != "socket.__new__"
    if uses_network or event in ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn"):
        raise PermissionError(f"a witness may not use {event}")


def describe(error: BaseException, name: str, statement: ast.stmt, module: ast.Module) -> Failure:
    """An error that an Output deferred has no frame in the program, and is put on the top-level statement."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == name]
    culprit = statement
    for node in ast.walk(module):
        if lines and isinstance(node, ast.stmt) and node.lineno <= lines[-1] <= node.end_lineno:
            culprit = node
    return Failure(error=type(error).__name__, message=str(error), first=culprit.lineno, last=culprit.end_lineno)


def run(name: str, source: str, provider: Provider) -> Outcome:
    try:
        module = ast.parse(source, name)
        compile(module, name, "exec", dont_inherit=True)
    except SyntaxError as error:
        failure = Failure(error="SyntaxError", message=error.msg, first=error.lineno, last=error.lineno)
        return Outcome(failures=[failure], requests=[])
    futures = [node for node in module.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
    subscripts = [node.slice for node in ast.walk(module) if isinstance(node, ast.Subscript)]
    keys = {key.value for key in subscripts if isinstance(key, ast.Constant) and isinstance(key.value, str)}
    provider.map_keys, provider.requests = {"key", *keys}, []
    pulumi.runtime.set_mocks(provider, preview=False)
    failures, variables = [], {"__name__": "__main__"}
    for statement in module.body:
        code = compile(ast.Module([*futures, statement], []), name, "exec", dont_inherit=True)
        try:
            # This also waits for all that the statement has deferred.
            pulumi.runtime.test(lambda: exec(code, variables))()
        except Exception as error:
            failures.append(describe(error, name, statement, module))
    requests = sorted(provider.requests, key=lambda request: tuple(request.values()))
    return Outcome(failures=failures, requests=requests)


def main() -> None:
    job = json.load(sys.stdin)
    warnings.simplefilter("ignore")
    sys.addaudithook(refuse_the_outside)
    provider = Provider(json.loads(job["states"] or "{}"))
    provider.learn_classes()
    install(Path(job["release"]))
    gc.freeze()  # the release's classes are many, and never garbage
    with contextlib.redirect_stdout(sys.stderr):
        outcomes = {name: run(name, source, provider) for name, source in job["programs"].items()}
    print(json.dumps(outcomes))


main()
