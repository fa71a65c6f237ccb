"""Proving that an expression changes nothing that the game reads, by following it through all that it calls."""

import ast
import contextlib
import functools
import importlib
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from types import FunctionType
from typing import Any

from evenhand.simcore.source.definitions import defaults_of, definition_of
from evenhand.simcore.source.effects import Effects, Impure, Use, is_library_method
from evenhand.simcore.source.names import loop_sources_of, name_called, names_of
from evenhand.simcore.source.neighbours import Neighbours
from evenhand.simcore.source.points_to import PLAIN, Arguments, Borrowed, Closure, Value, constant
from evenhand.simcore.source.reach import scope_of


class CallFrame:
    """A frame holds the variables of a function or a comprehension, for all the calls from one place."""

    def __init__(self, function: FunctionType, node: ast.AST, parent: "CallFrame | None") -> None:
        self.function = function
        self.node = node
        self.parent = parent
        self.scope: dict[str, Any] = parent.scope if parent else scope_of(function)
        self.names, self.outer_names = names_of(node)
        self.ever: dict[str, Value] = defaultdict(set)
        self.latest: dict[str, Value] = {}  # where only one assignment can have been the last
        self.result: Value = set()

    def owner_of(self, name: str) -> "CallFrame | None":
        return self if name in self.names else self.parent and self.parent.owner_of(name)


class Proof(Effects):
    """A proof follows an expression through all that it calls.

    Each call starts from the narrating function, whose variables and whose reading of globals a subclass knows.
    """

    def __init__(self, function: FunctionType, definition: ast.FunctionDef, neighbours: Neighbours) -> None:
        super().__init__(neighbours)
        self.top = self.frame = CallFrame(function, definition, None)
        self._frames: dict[Hashable, CallFrame] = {}
        self._done: set[CallFrame] = set()

    def variable(self, name: str) -> Value:
        raise NotImplementedError

    def change_variable(self, name: str) -> None:
        raise NotImplementedError

    def settle(self, step: Callable[[], object]) -> None:
        """Repeat a step until it finds no new value for anything."""
        self.has_grown = True
        while self.has_grown:
            self.has_grown = False
            self._done.clear()
            step()

    def attempt(self, step: Callable[[], Value]) -> Value | None:
        was_in_doubt = self.is_in_doubt
        self.is_in_doubt = False
        before = self.frame, self.place, set(self._done), set(self.active), set(self.uses)
        found = None
        with contextlib.suppress(Impure):
            found = step()
        if found is None or self.is_in_doubt:
            found = None
            self.frame, self.place, self._done, self.active, self.uses = before
        self.is_in_doubt = was_in_doubt
        return found

    def run(self, function: FunctionType | Closure, arguments: Arguments) -> Value:
        if isinstance(function, Closure):
            node = function.node
            frame = self._frame_for(function.frame.function, function.node, function.frame)
            defaults = {name: function.frame.ever[f"{id(node)} {name}"] for name in defaults_of(node)}
        elif definition := _source_of(function):
            node = definition
            frame = self._frame_for(function, definition, None)
            defaults = _constant_defaults(function)
        else:
            return self.doubt()
        given = self._parameters(node, arguments, defaults)
        if given is None:
            return set()  # it is another class's method of the same name
        for name, value in given.items():
            self.grow(frame.ever[name], value)
        if frame not in self._done:
            self._done.add(frame)
            caller = self.frame
            self.frame = frame
            frame.latest = {name: frame.ever[name] for name in given if name not in frame.outer_names}
            self.block([ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body)
            self.frame = caller
        return frame.result | {PLAIN}

    def _frame_for(self, function: FunctionType, node: ast.AST, parent: CallFrame | None) -> CallFrame:
        key = node, parent, self.place
        if key not in self._frames:
            self._frames[key] = CallFrame(function, node, parent)
        return self._frames[key]

    def _parameters(self, node: Any, arguments: Arguments, defaults: dict[str, Value]) -> dict[str, Value] | None:
        """Return what each parameter may get, or None if the arguments don't fit."""
        declared = node.args
        ordered = [one.arg for one in (*declared.posonlyargs, *declared.args)]
        given = dict(zip(ordered, arguments.positional)) | arguments.named
        found = {}
        for name in (*ordered, *(one.arg for one in declared.kwonlyargs)):
            if name not in given and name not in defaults and not arguments.spread:
                return None
            found[name] = given[name] if name in given else arguments.spread | defaults.get(name, set())
        for rest in filter(None, [declared.vararg, declared.kwarg]):
            found[rest.arg] = {self.made(arguments.all())}
        return found if declared.vararg or len(arguments.positional) <= len(ordered) else None

    def block(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets, value):
                found = self.value(value)
                for target in targets:
                    self.assign(target, found)
            case ast.AnnAssign(target, _, value):
                self.assign(target if value else None, self.value(value))
            case ast.AugAssign(target, _, value):
                old = self.value(target)
                more = self.value(value)
                self.use(old, Use.EXTENDED)
                self.use(more - {PLAIN}, Use.LOOPED)
                self.extend(old, self.items(more))
                self.assign(target, old | self._combined(node, old | more))
            case ast.Return(value):
                self.grow(self.frame.result, self.value(value))
            case ast.Delete(targets):
                for target in targets:
                    self.assign(target, set())
            case ast.FunctionDef(name, decorator_list=[]):
                self._bind(name, self.value(node))
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.Expr() | ast.Assert() | ast.Raise():
                for part in ast.iter_child_nodes(node):
                    self.implied(self.value(part))
            case ast.If() | ast.While() | ast.For() | ast.With() | ast.Try() | ast.Match():
                self._branch(node)
            case ast.Pass() | ast.Break() | ast.Continue() | ast.Global() | ast.Nonlocal():
                pass
            case _:
                self.doubt()

    def _branch(self, node: ast.AST) -> None:
        """Follow a compound statement.

        Each block starts afresh from all that the variables which the statement sets may ever hold.
        """
        frame = self.frame
        names = names_of(node)[0]
        before = {name: value for name, value in frame.latest.items() if name not in names}
        frame.latest = dict(before)
        match node:
            case ast.For(target, values):
                self.assign(target, self.looped(self.value(values)))
            case ast.If(test) | ast.While(test):
                self.implied(self.value(test))
            case ast.With(items):
                for item in items:
                    value = self.value(item.context_expr)
                    self.assign(item.optional_vars, value | self.implied(value))
            case ast.Match(subject, cases):
                parts = self.inside(self.value(subject))
                for case in cases:
                    if any(isinstance(part, ast.MatchClass) for part in ast.walk(case.pattern)):
                        parts |= self.any_attribute(parts)
                    for name in names_of(ast.Expr(case.pattern))[0]:  # type: ignore[arg-type]
                        self.grow(frame.ever[name], parts)
                    self.value(case.guard)
            case ast.Try(handlers=handlers):
                for name in filter(None, (handler.name for handler in handlers)):
                    self.grow(frame.ever[name], {PLAIN})
        clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
        blocks = [getattr(node, name, []) for name in ("body", "orelse", "finalbody")]
        for block in (*blocks, *(clause.body for clause in clauses)):
            self.block(block)
            frame.latest = dict(before)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            path = alias.name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")
            top = path.partition(".")[0]
            if top not in sys.stdlib_module_names | {"numpy"}:
                self.doubt()
                continue
            try:
                module = importlib.import_module(top if isinstance(node, ast.Import) and not alias.asname else path)
            except ImportError:
                continue
            found = module if isinstance(node, ast.Import) else getattr(module, alias.name, None)
            self._bind(alias.asname or alias.name.partition(".")[0], {constant(found)})

    def assign(self, target: ast.expr | None, value: Value) -> None:
        match target:
            case ast.Name(name):
                self._bind(name, value)
            case ast.Attribute(owner, name):
                self.store(self.value(owner), name, value)
            case ast.Subscript(owner, index):
                more = self.looped(value) if isinstance(index, ast.Slice) else value
                self.store(self.value(owner), "", more | self.value(index))
            case ast.Starred(rest):
                self.place = target
                self.assign(rest, {self.made(value)})
            case ast.Tuple(parts) | ast.List(parts):
                for part, item in zip(parts, self.unpacked(value, len(parts))):
                    self.assign(part, item)

    def _bind(self, name: str, value: Value) -> None:
        owner = self.frame.owner_of(name)
        if owner is None:
            self.change_global({name})
            return
        if owner is self.top:
            self.change_variable(name)
        self.grow(owner.ever[name], value)
        owner.latest.pop(name, None)
        if owner is self.frame and owner is not self.top and name not in owner.outer_names:
            owner.latest[name] = value

    def value(self, node: Any) -> Value:
        match node:
            case None | ast.Constant():
                return {PLAIN}
            case ast.Name(name):
                return self._read(name)
            case ast.Attribute(ast.Call(ast.Name("super"), []), name) if self.frame.function.__code__.co_argcount:
                owner = self._at(node, ast.Name(self.frame.function.__code__.co_varnames[0]))
                return self.inherited(owner, name, self.frame.function) or self.doubt()
            case ast.Attribute(owner, name):
                return self.attribute(self._at(node, owner), name)
            case ast.Subscript(owner, index):
                self.implied(self.value(index))
                found = self._at(node, owner)
                if not self.has_key(owner, index):
                    self.use(found, Use.INDEXED)
                return self.sliced(found) if isinstance(index, ast.Slice) else self.items(found)
            case ast.Call():
                return self._call_at(node)
            case ast.FormattedValue(shown, _, form):
                self.value(form)
                self.shown(self._at(node, shown))
                return {PLAIN}
            case ast.NamedExpr(ast.Name(name), given):
                self._bind(name, found := self.value(given))
                self.frame.latest.pop(name, None)  # it may have been skipped
                return found
            case ast.Lambda() | ast.FunctionDef():
                for name, default in defaults_of(node).items():
                    self.grow(self.frame.ever[f"{id(node)} {name}"], self.value(default))
                return {Closure(node, self.frame)}
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._comprehension(node)
            case ast.Starred(values):
                return self.looped(self._at(node, values))
            case ast.Yield(given) | ast.YieldFrom(given):
                found = self._at(self.frame.node, given)
                self.grow(self.frame.result, {self.made(found if isinstance(node, ast.Yield) else self.looped(found))})
                return {PLAIN}
            case ast.IfExp(test, one, other):
                self.implied(self.value(test))
                return self.value(one) | self.value(other)
        parts = [self.value(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        found = set().union(*parts)
        self.place = node
        match node:
            case ast.Tuple(items) if not any(isinstance(item, ast.Starred) for item in items):
                return {self.made_tuple(parts)}
            case ast.List() | ast.Tuple() | ast.Set():
                return {self.made(found)}
            case ast.Dict(keys):
                return {self.made(found | self.items(found) if None in keys else found)}
            case ast.BinOp() | ast.UnaryOp():
                return self._combined(node, found)
            case ast.BoolOp():
                self.implied(found)
                return found
            case ast.Compare(_, tests):
                for comparison, part in zip(tests, parts[1:]):
                    if isinstance(comparison, ast.In | ast.NotIn):
                        self.looped(part)
                return {PLAIN} | self.implied(found)
            case ast.JoinedStr() | ast.Slice():
                return {PLAIN}
        return self.doubt()

    def _at(self, place: ast.AST, part: ast.expr | None) -> Value:
        """Return the value of a part, for an operation that is about to use it."""
        found = self.value(part)
        self.place = place
        return found

    def _read(self, name: str) -> Value:
        owner = self.frame.owner_of(name)
        if owner is None:
            return {constant(self.frame.scope.get(name))}
        if owner is self.top:
            return owner.ever[name] | self.variable(name)
        return set(owner.latest[name] if owner is self.frame and name in owner.latest else owner.ever[name])

    def _combined(self, node: ast.AST, operands: Value) -> Value:
        self.place = node
        if isinstance(getattr(node, "op", None), ast.Mod):
            self.shown(operands)
        return {PLAIN} if operands <= {PLAIN} else {self.made(self.items(operands))} | self.implied(operands)

    def has_key(self, table: ast.expr, key: ast.expr) -> bool:
        """Return whether the key is a variable that only ever gets the keys of this table."""
        owner = self.frame.owner_of(key.id) if isinstance(key, ast.Name) else None
        if not (owner and isinstance(key, ast.Name) and isinstance(table, ast.Name)):
            return False
        keys = [table.id, f"{table.id}.keys()", f"sorted({table.id})", f"list({table.id})"]
        return all(ast.unparse(one or key) in keys for one in loop_sources_of(owner.node, key.id))

    def _call_at(self, node: ast.Call) -> Value:
        functions = self.value(node.func)
        arguments = Arguments()
        for one in node.args:
            if arguments.spread or isinstance(one, ast.Starred):
                arguments.spread |= self.value(one)
            else:
                arguments.positional.append(self.value(one))
        for keyword in node.keywords:
            if keyword.arg:
                arguments.named[keyword.arg] = self.value(keyword.value)
            else:
                arguments.spread |= self.items(self.value(keyword.value))
        self.place = node
        if isinstance(node.func, ast.Attribute) and is_library_method(node.func.attr):
            # A card's `title` is no `str.title`.
            functions = {one for one in functions if not isinstance(one, Borrowed)}
        if name_called(node) in ("attrgetter", "format", "format_map"):
            texts = [str(part.value) for part in ast.walk(node) if isinstance(part, ast.Constant)]
            pattern = r"\w+" if name_called(node) == "attrgetter" else r"(?<=\.)[^\W\d]\w*"
            self.grow(self.spelt, {name for text in texts for name in re.findall(pattern, text)})
        match node.args:
            case [_, ast.Constant(str(name)), *_] if functions == {constant(getattr)}:
                return self.attribute(arguments.positional[0], name).union(*arguments.positional[2:])
        return self.call(functions, arguments)

    def _comprehension(self, node: Any) -> Value:
        values = self._at(node, node.generators[0].iter)
        outer = self.frame
        self.frame = self._frame_for(outer.function, node, outer)
        for number, loop in enumerate(node.generators):
            self.assign(loop.target, self.looped(self.value(loop.iter) if number else values))
            for test in loop.ifs:
                self.implied(self.value(test))
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        items = set().union(*map(self.value, parts))
        self.frame = outer
        self.place = node
        return {self.made(items)}


@functools.lru_cache(maxsize=1024)
def _source_of(function: FunctionType) -> ast.FunctionDef | None:
    return definition_of(function)


def _constant_defaults(function: FunctionType) -> dict[str, Value]:
    ordered = function.__code__.co_varnames[: function.__code__.co_argcount]
    values = dict(zip(reversed(ordered), reversed(function.__defaults__ or ()))) | (function.__kwdefaults__ or {})
    return {name: {constant(value)} for name, value in values.items()}
