"""Lists what two listings of introspect.py show as removed or newly required."""

import gzip
import json
from typing import Any, Iterator, NamedTuple, Optional

import pulumi

Json = dict[str, Any]

# A resource has these from pulumi, whether or not its own class repeats them.
FROM_PULUMI = {*dir(pulumi.CustomResource), "pulumi_type"}


class Fact(NamedTuple):
    change: str  # gone or required
    access: str  # named, passed or read
    module: str
    name: str = ""
    member: str = ""


class Listing:
    def __init__(self, path: str) -> None:
        with gzip.open(path, "rt") as lines:
            self.modules: Json = {module["module"]: module for module in map(json.loads, lines)}

    def is_broken(self, module: str) -> bool:
        return "broken" in self.modules.get(module, ())

    def find(self, module: str, name: str) -> Optional[Json]:
        """Finds a class, function or method, also through an import."""
        listed = self.modules.get(module, {})
        outer, *inner = name.split(".")
        found = listed.get("defined", {}).get(outer)
        if found is None and outer in listed.get("imported", ()):
            found = self.find(*listed["imported"][outer].split(":")) or {"passed": {}, "read": {}, "members": {}}
        for part in inner:
            found = found and found["members"].get(part)
        return found

    def has(self, fact: Fact) -> bool:
        if not fact.name:
            listed = self.modules.get(fact.module)
            return listed is not None and (not fact.member or fact.member in listed.get("config", ()))
        owner = self.find(fact.module, fact.name)
        return owner is not None and (not fact.member or fact.member in owner[fact.access])


def is_public(module: str) -> bool:
    return not any(part.startswith("_") for part in module.split("."))


class Differences:
    def __init__(self, old: Listing, new: Listing) -> None:
        self.old, self.new = old, new
        self.swapped: set[tuple[str, str]] = set()

    def facts(self) -> set[Fact]:
        return {
            fact
            for name, module in self.old.modules.items()
            if not self.old.is_broken(name) and not self.new.is_broken(name)
            for fact in self.of_module(name, module)
        }

    def of_module(self, name: str, module: Json) -> Iterator[Fact]:
        if not is_public(name) and not name.endswith(("._inputs", "._enums")):
            return
        if name not in self.new.modules and is_public(name):
            yield Fact("gone", "named", name)
        for key in module.get("config", ()):
            if not self.new.has(fact := Fact("gone", "read", name, "", key)):
                yield fact
        for defined, before in module["defined"].items():
            yield from self.of_definition(name, defined, before, self.new.find(name, defined))
        for exported, source in module["imported"].items() if module["package"] else ():
            after = self.new.find(name, exported)
            if after is None:
                yield Fact("gone", "named", name, exported)
            elif source != self.new.modules[name]["imported"].get(exported, source):
                yield from self.of_definition(*source.split(":"), self.old.find(name, exported), after)

    def of_definition(self, module: str, name: str, before: Json, after: Optional[Json]) -> Iterator[Fact]:
        if after is None:
            yield Fact("gone", "named", module, name)
            return
        inherited = FROM_PULUMI if "resource_name" in before["passed"] and "opts" in after["passed"] else ()
        for access in ("passed", "read"):
            for member, described in before[access].items():
                if member in after[access]:
                    yield from self.of_swap(described, after[access][member])
                elif access == "passed" or member not in inherited:
                    yield Fact("gone", access, module, name, member)
        for member, described in after["passed"].items():
            if described.get("required") and not before["passed"].get(member, {}).get("required"):
                yield Fact("required", "passed", module, name, member)
        for member, described in before["members"].items():
            if member not in inherited:
                yield from self.of_definition(module, f"{name}.{member}", described, after["members"].get(member))

    def of_swap(self, before: Json, after: Json) -> Iterator[Fact]:
        """Compares the classes of a property whose annotation names another one now."""
        old, new = set(before.get("classes", ())), set(after.get("classes", ()))
        old, new = old - new, new - old
        if len(old) != 1 or len(new) != 1 or (pair := (old.pop(), new.pop())) in self.swapped:
            return
        self.swapped.add(pair)
        module, name = pair[0].split(":")
        successor = self.new.find(*pair[1].split(":"))
        for twin in (name, name + "Dict"):
            if successor and (described := self.old.find(module, twin)):
                yield from self.of_definition(module, twin, described, successor)


def is_explained(fact: Fact, claims: set[Fact]) -> bool:
    """A claim explains a fact if it is that fact, or removes a module that holds it."""
    parts = fact.module.split(".")
    holders = (Fact("gone", "named", ".".join(parts[:end])) for end in range(1, len(parts) + 1))
    return fact in claims or any(holder in claims for holder in holders)
