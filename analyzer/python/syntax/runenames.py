"""Write the names that this Python accepts in a named string escape.

A line is "CODE NAME", or "FIRST..LAST PREFIX" for characters that are named by
a prefix and their code. The names are those of the Unicode Character Database,
copyright Unicode, Inc., under the Unicode License v3.
"""

import ctypes
import gzip
import itertools
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path


def aliases() -> Iterator[tuple[int, str]]:
    """List the aliases, which CPython files under private code points and shows only to C."""
    signature = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_uint32, ctypes.c_char_p, ctypes.c_int, ctypes.c_int)
    capsule = ctypes.pythonapi.PyCapsule_Import
    capsule.restype = ctypes.POINTER(signature)
    get_name = capsule(b"unicodedata._ucnhash_CAPI", 0)[0]
    name = ctypes.create_string_buffer(256)
    for code in range(0xF0000, 0xF0200):
        if get_name(code, name, len(name), 1):
            yield ord(unicodedata.lookup(name.value.decode())), name.value.decode()


def stem(code: int) -> str:
    return unicodedata.name(chr(code), "").removesuffix(f"{code:04X}")


def lines() -> Iterator[str]:
    for name, group in itertools.groupby(range(sys.maxunicode + 1), stem):
        codes = list(group)
        if name and len(codes) > 1:
            yield f"{codes[0]:X}..{codes[-1]:X} {name}\n"
        elif name:
            yield f"{codes[0]:X} {unicodedata.name(chr(codes[0]))}\n"
    for code, name in aliases():
        yield f"{code:X} {name}\n"


Path(sys.argv[1]).write_bytes(gzip.compress("".join(lines()).encode(), 9, mtime=0))
