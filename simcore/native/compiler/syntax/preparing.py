"""A function as the compiler takes it: without narration, inner functions or displays of lists."""

import ast
import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from evenhand.simcore.native.compiler.operations import CHECKED
from evenhand.simcore.native.compiler.problems import Problem, Refusal, Refused
from evenhand.simcore.native.compiler.syntax.arguments import give_defaults
from evenhand.simcore.native.compiler.syntax.forms import FORMS
from evenhand.simcore.native.compiler.syntax.lifting import lift_inner_scopes
from evenhand.simcore.native.compiler.syntax.scopes import has_inner_scopes, own_nodes
from evenhand.simcore.source.aids import AIDS, PREFIX
from evenhand.simcore.source.definitions import (
    COMPREHENSIONS,
    Globals,
    compiled_as,
    definition_of,
    expression,
    statements,
)
from evenhand.simcore.source.narration import WithoutNarration
from evenhand.simcore.source.origins import Origin, origin_of
from evenhand.simcore.source.reach import codes_in, scope_of
from evenhand.simcore.source.rewriting import CountedLoops

_REFUSED: dict[type, str] = {
    ast.JoinedStr: "text can't be made during a game, except inside tell(), print(), assert or raise",
    ast.With: "`with` can't be compiled: do that in `prepare`",
    ast.Import: "import at the top of the file",
    ast.ClassDef: "define a class at the top of the file",
}
_REFUSED[ast.ImportFrom] = _REFUSED[ast.Import]
_GLOBAL = "a global can't change during a game: keep it in the state"
_PATTERNS = (ast.MatchSequence, ast.MatchMapping, ast.MatchClass)
_NEW = (ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp)
_numbers = itertools.count()


@dataclass(frozen=True)
class Prepared:
    written: FunctionType  # the function in whose text it stands
    code: CodeType
    scope: dict[str, Any]
    line: int
    returns_value: bool = True
    makes_list: bool = False  # whether its result is always a new list

    @property
    def origin(self) -> Origin:
        return origin_of(self.written)

    @property
    def has_inner_functions(self) -> bool:
        return len(codes_in(self.code)) > 1

    def refused(self, problems: Sequence[tuple[int, str]]) -> Exception:
        """Return the exception that reports some problems.

        A problem in the kit or the engine belongs to the author's line that led there.
        """
        code = self.written.__code__
        if not self.origin.is_authored:
            return Refusal(problems[0][1])
        return Refused([Problem(code.co_filename, line, code.co_name, text) for line, text in problems])


_lifted: dict[FunctionType, tuple[FunctionType, ast.FunctionDef, dict[str, Any], bool]] = {}


def is_lifted(function: FunctionType) -> bool:
    """Return whether the compiler made it, of a lambda, a comprehension or an inner function."""
    return function in _lifted


@functools.cache
def source_of(function: FunctionType) -> Prepared:
    if function in _lifted:
        written, definition, scope, makes_list = _lifted[function]
    else:
        written = function
        scope = scope_of(function) | AIDS | FORMS
        makes_list = vars(function).get("makes_list", False)
        if (found := definition_of(function)) is None:
            if function.__code__.co_freevars:
                raise Refusal(f"{function.__name__}() can't be compiled, as its source can't be found")
            return Prepared(function, function.__code__, scope, function.__code__.co_firstlineno)
        definition = _rewritten(function, found)

    def lift(inner: ast.FunctionDef, original: ast.AST) -> str:
        stand_in = FunctionType(compiled_as(inner, written.__code__), scope, written.__name__)
        if isinstance(original, ast.FunctionDef | ast.Lambda):
            give_defaults(stand_in, original)
        vars(stand_in)["is_comprehension"] = isinstance(original, COMPREHENSIONS)
        _lifted[stand_in] = written, inner, scope, isinstance(original, _NEW)
        return _named(scope, stand_in)

    results = [node.value for node in own_nodes(definition) if isinstance(node, ast.Return)]
    makes_list |= bool(results) and all(isinstance(value, _NEW) for value in results)
    returns_value = any(value and ast.unparse(value) != "None" for value in results)
    _Displays(scope).generic_visit(definition)
    if has_inner_scopes(definition):
        names = Globals(written)

        def value_of(node: ast.expr) -> object:
            is_ours = isinstance(node, ast.Name) and node.id.startswith(PREFIX)
            return scope.get(ast.unparse(node)) if is_ours else names.value_of(node)

        lift_inner_scopes(definition, lift, value_of, set())
    code = compiled_as(definition, written.__code__)
    return Prepared(written, code, scope, definition.lineno, returns_value, makes_list)


def _rewritten(function: FunctionType, definition: ast.FunctionDef) -> ast.FunctionDef:
    WithoutNarration(function).strip(definition)
    if origin_of(function).is_authored:
        definition = _Plainer(function, definition).visit(definition)
        if CHECKED:
            definition = CountedLoops(function).visit(definition)
        definition = _LoopsInTry(definition).visit(definition)
    _mark_plain_ranges(function, definition)
    return definition


def _mark_plain_ranges(function: FunctionType, definition: ast.FunctionDef) -> None:
    """Mark each loop over a range with no step.

    Most loops are of this kind, and numba's take ten times the instructions.
    """
    names = Globals(function)
    for node in ast.walk(definition):
        match node:
            case ast.For(iter=ast.Call(called, [_] | [_, _] as ends, []) as call) if _are_plain(ends):
                if names.value_of(called) is range:
                    call.func = expression(f"{PREFIX}upwards", called)


def _named(scope: dict[str, Any], value: object) -> str:
    name = f"{PREFIX}global_{next(_numbers)}"
    scope[name] = value
    return name


def _refusing(text: str, node: ast.AST) -> Any:
    (made,) = statements(f"{PREFIX}refuse({text!r})", node)
    return made.value if isinstance(node, ast.expr) else made


class _Plainer(ast.NodeTransformer):
    """Mark the syntax that can't be compiled, and spell out what numba would take otherwise than Python does."""

    def __init__(self, function: FunctionType, definition: ast.FunctionDef) -> None:
        self._names = Globals(function)
        self._changed = {
            node.id for node in ast.walk(definition) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        }

    def generic_visit(self, node: ast.AST) -> Any:
        match node:
            case _ if type(node) in _REFUSED:
                return _refusing(_REFUSED[type(node)], node)
            case ast.Global(names) if self._changed.intersection(names):
                return _refusing(_GLOBAL, node)
            case ast.Call(keywords=keywords) if any(keyword.arg is None for keyword in keywords):
                return _refusing("pass each argument by its name, not with **", node)
            case ast.Try(handlers=handlers) if any(
                one.type and self._names.value_of(one.type) is not Exception for one in handlers
            ):
                text = "compiled code can't tell errors apart: test beforehand, or write `except Exception:`"
                return [_refusing(text, handlers[0]), *map(self.visit, node.body)]
            case ast.Match() if any(isinstance(part, _PATTERNS) for part in ast.walk(node)):
                return _refusing("a `case` can match values, but not sequences, dicts or classes: write `if`", node)
            case ast.Dict(keys) if None in keys:
                return _refusing("to join dicts, copy one with dict() and call its update()", node)
            case ast.Expr(ast.YieldFrom(values)):
                text = f"for {PREFIX}yielded in VALUES: yield {PREFIX}yielded"
                return statements(text, node, VALUES=self.visit(values))
            case ast.Assign([ast.Tuple(parts) | ast.List(parts)], value) if not _are_plain(parts):
                return [self.visit(step) for step in _unpacking(parts, value, node)]
            case ast.UnaryOp(ast.Invert(), value):
                return expression(f"{PREFIX}inverted(VALUE)", node, VALUE=self.visit(value))
            case ast.BinOp(ast.BinOp(ast.Constant(1), ast.LShift(), count), ast.Sub(), ast.Constant(1)) if (
                not isinstance(count, ast.Constant)
            ):
                return expression(f"{PREFIX}low_bits(COUNT)", node, COUNT=self.visit(count))
            case ast.BinOp(base, ast.Pow(), ast.UnaryOp(ast.USub())):
                node.left = expression("BASE * 1.0", node, BASE=base)
        return super().generic_visit(node)


def _unpacking(targets: Sequence[ast.expr], value: ast.expr, node: ast.AST) -> list[Any]:
    """Rewrite `first, *rest = value`, as indexes and a slice."""
    name = f"{PREFIX}unpacked_{next(_numbers)}"
    fixed = len(targets) - 1
    steps = statements(f"{name} = [*VALUE]\nif len({name}) < {fixed}: raise ValueError", node, VALUE=value)
    has_passed_star = False
    for place, target in enumerate(targets):
        index = str(place - len(targets) if has_passed_star else place)
        if isinstance(target, ast.Starred):
            target = target.value
            index = f"{place}:{place - fixed or ''}"
            has_passed_star = True
        steps += statements(f"TARGET = {name}[{index}]", node, TARGET=target)
    return steps


class _LoopsInTry(ast.NodeTransformer):
    """numba takes a failure in a call to the handler, but not one in the step of a `for`. So that becomes a call."""

    def __init__(self, definition: ast.FunctionDef) -> None:
        tries = [node for node in ast.walk(definition) if isinstance(node, ast.Try)]
        self._guarded = {node for one in tries for statement in one.body for node in ast.walk(statement)}

    def visit_For(self, node: ast.For) -> Any:
        self.generic_visit(node)
        if node not in self._guarded:
            return node
        values, step = (f"{PREFIX}{word}_{next(_numbers)}" for word in ("values", "step"))
        text = (
            f"{values} = {PREFIX}iterator(VALUES)\nwhile ({step} := {PREFIX}advanced({values}))[0]: TARGET = {step}[1]"
        )
        start, loop = statements(text, node, VALUES=node.iter, TARGET=node.target)
        loop.body = loop.body + node.body
        loop.orelse = node.orelse
        return [start, loop]


class _Displays(ast.NodeTransformer):
    """`[a, b]`, `(a, *b)`, `{a, b}` and `{a: b}` become calls, or tuples where they are only looked through."""

    def __init__(self, scope: dict[str, Any]) -> None:
        self._scope = scope

    def generic_visit(self, node: Any) -> Any:
        match node:
            case ast.For(iter=ast.List(items)) | ast.comprehension(iter=ast.List(items)) if _are_plain(items):
                node.iter = ast.copy_location(ast.Tuple(items, ast.Load()), node.iter)
            case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.List(items) | ast.Set(items)]) if _are_plain(items):
                node.comparators = [ast.copy_location(ast.Tuple(items, ast.Load()), node)]
        super().generic_visit(node)
        if isinstance(node, ast.Dict):
            pairs: list[Any] = [
                ast.Tuple([key, value], ast.Load()) for key, value in zip(node.keys, node.values) if key
            ]
            text = f"{_named(self._scope, dict)}(PAIRS)" if pairs else f"{PREFIX}new_dict()"
            return expression(text, node, PAIRS=ast.Tuple(pairs, ast.Load()))
        is_spread_tuple = isinstance(node, ast.Tuple) and bool(node.elts) and not _are_plain(node.elts)
        if not (isinstance(node, ast.Set | ast.List) or is_spread_tuple):
            return node
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            return node
        if not node.elts:
            return expression(f"{PREFIX}new_list()", node)
        pieces = []
        for is_spread, group in itertools.groupby(node.elts, lambda item: isinstance(item, ast.Starred)):
            run: list[Any] = list(group)
            pieces += (
                [item.value for item in run] if is_spread else [ast.copy_location(ast.Tuple(run, ast.Load()), node)]
            )
        maker = _named(self._scope, tuple if is_spread_tuple else list)
        parts = [expression(f"{maker}(ITEMS)", node, ITEMS=piece) for piece in pieces]
        made = functools.reduce(lambda one, other: expression("ONE + OTHER", node, ONE=one, OTHER=other), parts)
        return expression(f"{_named(self._scope, set)}(ITEMS)", node, ITEMS=made) if isinstance(node, ast.Set) else made


def _are_plain(items: Sequence[ast.expr]) -> bool:
    return bool(items) and not any(isinstance(item, ast.Starred) for item in items)
