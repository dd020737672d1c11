"""Print the Python files that two wheels share, but for docstrings and the spelling of builtins."""

import ast
import re
import sys
from zipfile import ZipFile


class WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node):
        is_doc = isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
        return None if is_doc else node


def program(wheel, name):
    text = re.sub(r"(?m)^import (builtins.*|copy)\n|\b_?builtins\.", "", wheel.read(name).decode())
    return WithoutDocstrings().visit(ast.parse(text))


old, new = ZipFile(sys.argv[1]), ZipFile(sys.argv[2])
for name in set(old.namelist()) & set(new.namelist()):
    if name.endswith((".py", ".pyi")) and ast.compare(program(old, name), program(new, name)):
        print(name)
