package program

import (
	"slices"
	"strings"
)

// standardModules is sys.stdlib_module_names of Python 3.15 without its private modules, sorted.
var standardModules = strings.Fields(`
	__future__ abc annotationlib antigravity argparse array ast asyncio atexit base64 bdb binascii bisect
	builtins bz2 cProfile calendar cmath cmd code codecs codeop collections colorsys compileall compression
	concurrent configparser contextlib contextvars copy copyreg csv ctypes curses dataclasses datetime dbm
	decimal difflib dis doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch
	fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac
	html http idlelib imaplib importlib inspect io ipaddress itertools json keyword linecache locale logging lzma
	mailbox marshal math mimetypes mmap modulefinder msvcrt multiprocessing netrc nt ntpath nturl2path numbers
	opcode operator optparse os pathlib pdb pickle pickletools pkgutil platform plistlib poplib posix posixpath
	pprint profile profiling pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re
	readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site
	smtplib socket socketserver sqlite3 ssl stat statistics string stringprep struct subprocess symtable sys
	sysconfig syslog tabnanny tarfile tempfile termios textwrap this threading time timeit tkinter token tokenize
	tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uuid venv
	warnings wave weakref webbrowser winreg winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo
`)

func isStandard(top string) bool {
	_, found := slices.BinarySearch(standardModules, top)
	return found
}
