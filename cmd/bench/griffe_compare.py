"""Loads two unpacked releases with griffe and counts the breakages that it sees."""

import sys

import griffe


def main(package: str, old_dir: str, new_dir: str) -> None:
    old = griffe.load(package, search_paths=[old_dir], allow_inspection=False)
    new = griffe.load(package, search_paths=[new_dir], allow_inspection=False)
    print(sum(1 for _ in griffe.find_breaking_changes(old, new)))


if __name__ == "__main__":
    main(*sys.argv[1:])
