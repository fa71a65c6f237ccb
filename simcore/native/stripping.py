"""Remove from a function what only plain-Python play needs: narration, printing and error messages.

Compiled code only has to notice a failure. The engine then plays that game again in plain Python, which
gives the message, the file and the line.
"""

import ast
import functools
import linecache
from types import CodeType, FunctionType

_NARRATION = {"tell", "print", "breakpoint"}


class _Stripper(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        if isinstance(node.value, ast.Call):
            name = ast.unparse(node.value.func).removeprefix("evenhand.")
            if name in _NARRATION:
                return ast.copy_location(ast.Pass(), node)
            if name == "expect":
                del node.value.args[1:]
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        node.msg = None
        return node

    def visit_Raise(self, node: ast.Raise) -> ast.stmt:
        return ast.copy_location(ast.Raise(ast.Name("AssertionError", ast.Load())), node)


def stripped(function: FunctionType) -> FunctionType:
    old = function.__code__
    new = _stripped_file(old.co_filename).get((old.co_name, old.co_firstlineno))
    if new is None:  # no source, or two lambdas on one line
        return function
    cells = dict(zip(old.co_freevars, function.__closure__ or ()))
    closure = tuple(cells[name] for name in new.co_freevars)
    return FunctionType(new, function.__globals__, function.__name__, function.__defaults__, closure)


@functools.cache
def _stripped_file(filename: str) -> dict[tuple[str, int], CodeType | None]:
    tree = _Stripper().visit(ast.parse("".join(linecache.getlines(filename))))
    pending = [compile(ast.fix_missing_locations(tree), filename, "exec", optimize=0)]
    found: dict[tuple[str, int], CodeType | None] = {}
    for code in pending:
        key = code.co_name, code.co_firstlineno
        found[key] = None if key in found else code
        pending += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return found
