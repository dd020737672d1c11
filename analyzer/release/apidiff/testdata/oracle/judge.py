"""Judges the analyzer's claims by two listings of introspect.py.

usage: judge.py OLD_LISTING NEW_LISTING < CLAIMS.json
"""

import json
import sys

from differences import Differences, Fact, Listing, is_explained


def is_contradicted(claim: Fact, old: Listing, new: Listing) -> bool:
    """Judges a claim that is not among the facts. Introspection sees no
    variables, instance attributes or private names, so it has no say on those."""
    if old.is_broken(claim.module) or new.is_broken(claim.module):
        return False
    if claim.change == "required":
        return not claim.member.startswith("_")
    return new.has(claim)


def main(old_path: str, new_path: str) -> None:
    old, new = Listing(old_path), Listing(new_path)
    facts = Differences(old, new).facts()
    claims = {Fact(*claim) for claim in json.load(sys.stdin)}
    verdict = {
        "listed": len(facts),
        "confirmed": len(claims & facts),
        "missed": sorted(" ".join(fact) for fact in facts if not is_explained(fact, claims)),
        "contradicted": sorted(" ".join(claim) for claim in claims - facts if is_contradicted(claim, old, new)),
    }
    json.dump(verdict, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
