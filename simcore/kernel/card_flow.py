"""Where a game's source can move cards: a taint analysis, by abstract interpretation of its functions.

Every branch is followed, so a move that only good play reaches is found like any other. Variables are followed in
order, and a function is read once for each set of arguments. A loop or a recursion is read until no card reaches a
new variable. Code that can't be followed is named.
"""

import ast
import functools
import inspect
import itertools
from collections.abc import Callable, Hashable, Iterator, Mapping
from types import FunctionType, MethodType
from typing import Any, cast

import numpy as np

from evenhand.simcore.kernel.card_moves import CardMoves, Key, Place, Supply
from evenhand.simcore.kernel.flow_memory import Contents, FlowMemory
from evenhand.simcore.kernel.flow_values import (
    NOTHING,
    Box,
    Card,
    Constant,
    Frame,
    Inner,
    Luck,
    Method,
    Symbol,
    Value,
    Variables,
    constant,
    is_a,
    key_of,
    merged,
    only,
    union,
)
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.piles import Pile, TrackedPile
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.records.listing import Listing
from evenhand.simcore.records.primitives import tell, zeros
from evenhand.simcore.records.record import ArrayOf, Record
from evenhand.simcore.source.definitions import arguments_of, as_definition, definition_of
from evenhand.simcore.source.origins import Origin, origin_of
from evenhand.simcore.source.reach import scope_of

LEAST_NESTED = 2  # calls of one function inside itself that are always read
COUNTING = (len, isinstance, print, tell, zeros)  # their results hold nothing of their arguments
GROWING = ("append", "extend", "insert", "add", "update", "setdefault", "fill")


def card_moves(
    state: type[BaseState],
    setup: Callable[..., None] | None,
    play: Callable[..., None],
    also_hidden: frozenset[tuple[str, ...]] = frozenset(),
) -> CardMoves:
    """Return all that `setup` and `play` can do with hidden cards. `play` is a game's `apply`, `legal` or `redeal`.

    The fields whose paths are in `also_hidden` count as hidden, whatever they declare.
    """
    return _card_moves(cast(Any, state), setup, play, also_hidden)


@functools.lru_cache(maxsize=64)
def _card_moves(
    state: Any, setup: Callable[..., None] | None, play: Callable[..., None], also_hidden: frozenset[tuple[str, ...]]
) -> CardMoves:
    reader = _Reader(state, also_hidden)
    arguments = [only(Place((), (), state)), only(Symbol("rules")), frozenset({Supply.MOVE, Symbol("move")})]
    for _ in _until_still(reader.private_contents):  # a private field may be read before the line that fills it
        for function in filter(None, (setup, play)):
            reader.start(function, arguments, in_setup=function is setup)
    return reader.findings()


def _until_still(contents: Callable[[], Contents], least: int = 1) -> Iterator[None]:
    """Yield for each pass over some code, until one has added nothing to these contents: a fixed point."""
    seen = contents()
    for count in itertools.count(1):
        yield
        found = contents()
        if count >= least and found <= seen:
            return
        seen |= found


class _Reader(FlowMemory):
    """This walks a game's functions, and does to its memory what each call, expression and statement would."""

    def __init__(self, state: type[BaseState], also_hidden: frozenset[tuple[str, ...]]) -> None:
        super().__init__(state, also_hidden)
        self._definition_of = functools.cache(definition_of)
        self._results: dict[Hashable, Value] = {}
        self._calls: list[tuple[ast.AST, Contents]] = []  # those that are being read, with what their arguments hold

    def start(self, function: Callable[..., None], arguments: list[Value], in_setup: bool) -> None:
        self._in_setup = in_setup
        self._results.clear()
        stream = only(Place(("",), (), Stream))  # a redeal's last argument
        self.call(Constant(id(function), function), [*arguments, stream], {}, 0)

    # Records

    def member(self, tag: Any, name: str) -> Value:
        if isinstance(tag, Place) and is_a(tag.kind, Record) and name in tag.kind._fields:
            return self.load(Place((*tag.path, name), tag.keys, tag.kind._fields[name].kind))
        if isinstance(tag, Place) and isinstance(getter := getattr(tag.kind, name, None), property):
            return self.call(Constant(id(getter.fget), getter.fget), [only(tag)], {}, self.number(tag, name))
        if isinstance(tag, Place) or (isinstance(tag, Box) and any(hasattr(kind, name) for kind in (list, dict, set))):
            return only(Method(tag, name))
        if isinstance(tag, Box):
            return self._boxes[tag]  # a named tuple's members are its contents
        if isinstance(tag, Constant) and isinstance(tag.value, Mapping):
            return only(Method(tag, name))
        if isinstance(tag, Constant):
            return constant(getattr(tag.value, name, None))
        if isinstance(tag, Symbol):
            return only(Symbol(("at", self.number(tag, name))))
        return self.derived(only(tag))

    def store(self, place: Place, value: Value, site: int) -> None:
        """Put a value in a number or a pile, or all of its parts in an array or a record."""
        if isinstance(place.kind, ArrayOf):
            key = ("each", site, len(place.keys))
            self.store(Place(place.path, (*place.keys, key), place.kind.element), self.items(value, key), site)
        elif is_a(place.kind, Listing):
            self.put(place, self.items(value, ("at", site)))
        elif isinstance(place.kind, np.dtype):
            self._last_write[place.path] = site
            self.put(place, value)
        else:
            for name, inner in place.kind._fields.items():
                members = union(self.member(tag, name) for tag in value)
                self.store(Place((*place.path, name), place.keys, inner.kind), members, site)

    # Calls

    def call(self, callee: Any, arguments: list[Value], keywords: Variables, site: int) -> Value:
        given = union([*arguments, *keywords.values()])
        if isinstance(callee, Method):
            return self.call_method(callee, arguments, keywords, site)
        if isinstance(callee, Inner):
            node: Any = callee.node
            definition = node if isinstance(node, ast.FunctionDef) else as_definition(node)
            frame = Frame(callee.frame.scope, {}, self.number(callee.frame.number, site), callee.frame)
            return self.run(node, definition, frame, arguments, keywords)
        if not isinstance(callee, Constant):
            return self.derived(given | {callee})
        function = callee.value
        if inspect.isfunction(own_call := inspect.getattr_static(type(function), "__call__", None)):
            function = MethodType(own_call, function) if origin_of(own_call).is_authored else function
        if any(function is one for one in COUNTING):
            return self.boxed(NOTHING, site) if function is zeros else NOTHING
        if isinstance(function, functools.partial):
            bound = {name: constant(value) for name, value in function.keywords.items()}
            inner = Constant(id(function.func), function.func)
            return self.call(inner, [*map(constant, function.args), *arguments], bound | keywords, site)
        if isinstance(function, MethodType):
            inner = Constant(id(function.__func__), function.__func__)
            return self.call(inner, [constant(function.__self__), *arguments], keywords, site)
        if isinstance(function, FunctionType) and origin_of(function) is not Origin.LIBRARY:
            if any(isinstance(tag, Place | Box | Inner | Constant) for tag in given):
                return self.call_function(function, arguments, keywords, site)
            return self.derived(given) | self.boxed(self.derived(given), site)
        if not self._stack:
            self._unread.add(repr(function))
            return NOTHING
        if function is range:
            return self.derived(given)
        if function is int:
            return given
        if any(isinstance(tag, Place) and is_a(tag.kind, Record) and not is_a(tag.kind, Listing) for tag in given):
            self.give_up()  # as `getattr` could return any field
        # Any other function of a library may return its arguments or their items, alone or in a list.
        items = self.items(given, ("each", site))
        for tag in given:
            if isinstance(tag, Inner) or (isinstance(tag, Constant) and isinstance(tag.value, FunctionType)):
                items |= self.call(tag, [items], {}, site)
        if function is sum:
            return self.derived(items)
        if function in (enumerate, zip):
            return self.boxed(self.boxed(items, (site, "pairs")), site)
        is_one_item = function in (min, max, next)
        return self.boxed(items, site) | (self.named(items, site) if is_one_item else NOTHING)

    def call_function(self, function: FunctionType, arguments: list[Value], keywords: Variables, site: int) -> Value:
        definition = self._definition_of(function)
        if definition is None:
            self._unread.add(function.__name__)
            return NOTHING
        key = self.number(function, *arguments, *keywords.items(), self._deciding)
        has_lists = any(isinstance(tag, Box | Inner) for value in (*arguments, *keywords.values()) for tag in value)
        if key not in self._results or has_lists:  # whose contents may have grown
            names = [one.arg for one in (*definition.args.posonlyargs, *definition.args.args)]
            defaults = dict(zip(reversed(names), reversed(function.__defaults__ or ())))
            defaults |= function.__kwdefaults__ or {}
            frame = Frame(scope_of(function), {name: constant(value) for name, value in defaults.items()}, key)
            self._results[key] = self.run(definition, definition, frame, arguments, keywords)
        return frozenset(self.returned(tag, site) for tag in self._results[key])

    def run(
        self, node: ast.AST, definition: ast.FunctionDef, frame: Frame, arguments: list[Value], keywords: Variables
    ) -> Value:
        call = node, self.contents({**dict(enumerate(arguments)), **keywords})
        if self._stack.count(node) >= LEAST_NESTED and call in self._calls:
            return NOTHING
        names = [one.arg for one in (*definition.args.posonlyargs, *definition.args.args)]
        frame.variables |= {one.arg: frame.variables.get(one.arg, NOTHING) for one in arguments_of(definition)}
        frame.variables |= dict(zip(names, arguments)) | keywords
        if definition.args.vararg:
            frame.variables[definition.args.vararg.arg] = self.boxed(
                union(arguments[len(names) :]), (frame.number, "rest")
            )
        self._stack.append(node)
        self._calls.append(call)
        self.block(definition.body, frame)
        self._calls.pop()
        self._stack.pop()
        return frame.result

    def call_method(self, method: Method, arguments: list[Value], keywords: Variables, site: int) -> Value:
        owner, name = method.receiver, method.name
        given = union([*arguments, *keywords.values()])
        if isinstance(owner, Box) and name in GROWING:
            added = self.items(given, ("each", site)) if name in ("extend", "update") else given
            self.boxed(added | self._deciding, owner.key)
            return NOTHING
        if not isinstance(owner, Place):
            self.boxed(self.test(given), owner.key if isinstance(owner, Box) else site)
            items = self.items(only(owner), ("at", site))
            return self.derived(given) if name in ("count", "index") else items | self.boxed(items, site)
        if is_a(owner.kind, Stream):
            return only(Luck((site,)))
        if isinstance(owner.kind, ArrayOf):
            if name == "fill":
                self.store(Place(owner.path, (*owner.keys, ("each", site)), owner.kind.element), given, site)
            return NOTHING
        function: Any = getattr(owner.kind, name, None)
        if any(function is getattr(kind, name, 0) for kind in (Listing, Pile, TrackedPile)):
            names = function.__code__.co_varnames[1 : function.__code__.co_argcount]
            return self.use_pile(owner, name, dict(zip(names, arguments)) | keywords, site)
        return self.call(Constant(id(function), function), [only(owner), *arguments], keywords, site)

    # Expressions

    def value(self, node: ast.AST | None, frame: Frame) -> Value:
        site = self.number(node, frame.number)
        match node:
            case None:
                return NOTHING
            case ast.FormattedValue(value):
                self._kept |= {tag.trail for tag in self.flattened(self.value(value, frame)) if isinstance(tag, Card)}
                return NOTHING
            case ast.Constant(value):
                return constant(value)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
                return constant(-value)
            case ast.Name(name):
                return self.variable(name, frame)
            case ast.Attribute(owner, name):
                return union(self.member(tag, name) for tag in self.value(owner, frame))
            case ast.Subscript(owner, index):
                return self.subscript(self.value(owner, frame), index, frame)
            case ast.Call():
                return self.call_at(node, frame)
            case ast.Lambda():
                return only(Inner(node, frame))
            case ast.NamedExpr(target, value):
                self.assign(target, self.value(value, frame), frame)
                return self.value(target, frame)
            case ast.IfExp(test, one, other):
                luck = self.test(self.value(test, frame))
                return self.named(luck | self.value(one, frame) | self.value(other, frame) | {Symbol("either")}, site)
            case ast.Starred(value):
                return self.items(self.value(value, frame), ("each", site))
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self.comprehension(node, frame)
            case ast.Yield(value) | ast.YieldFrom(value):
                found = self.value(value, frame)
                frame.result |= self.boxed(found, site) if isinstance(node, ast.Yield) else found
                return NOTHING
        parts = [self.value(part, frame) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        whole = union(parts)
        if isinstance(node, ast.List | ast.Tuple | ast.Set | ast.Dict):
            return self.boxed(whole, site)
        if isinstance(node, ast.BoolOp):
            return self.named(whole | {Symbol("either")}, site)
        if isinstance(node, ast.BinOp):
            lists = frozenset(tag for tag in whole if isinstance(tag, Box))
            keys = [key_of(part) for part in parts]
            symbol = Symbol(("at", site if None in keys else self.number(type(node.op).__name__, *keys)))
            joined = self.boxed(self.items(lists, ("each", site)), site) if lists else NOTHING
            return joined | self.derived(whole - lists) | {symbol}
        return self.derived(whole)

    def variable(self, name: str, frame: Frame) -> Value:
        holder: Frame | None = frame
        while holder and name not in holder.variables:
            holder = holder.outer
        return holder.variables[name] if holder else constant(frame.scope.get(name))

    def index(self, node: ast.expr, frame: Frame) -> tuple[Key, Value]:
        value = self.named(self.value(node, frame), self.number(node, frame.number))
        key = key_of(value)
        return ("at", self.number(key)) if isinstance(key, int) and key < 0 else key, value

    def subscript(self, owner: Value, node: ast.expr, frame: Frame) -> Value:
        key, index = self.index(node, frame)
        found = self.items(owner, key)
        if isinstance(node, ast.Slice):
            return self.boxed(found, self.number(node, frame.number))
        if {type(tag) for tag in owner} - {Symbol} == {Place}:
            self.test(index)
            return found
        table = key_of(owner)
        return found | self.derived(index) | (NOTHING if table is None else {Symbol(("at", self.number(table, key)))})

    def call_at(self, node: ast.Call, frame: Frame) -> Value:
        callees = self.value(node.func, frame)
        arguments: list[Value] = []
        for one in node.args:
            value = self.named(self.value(one, frame), self.number(one, frame.number))
            arguments += [value] * (len(node.args) + 4 if isinstance(one, ast.Starred) else 1)
        keywords = {one.arg: self.value(one.value, frame) for one in node.keywords if one.arg}
        site = self.number(node, frame.number)
        return union(self.call(callee, arguments, keywords, site) for callee in callees or {Symbol("unknown")})

    def comprehension(self, node: Any, frame: Frame) -> Value:
        inner = Frame(frame.scope, {}, frame.number, frame)
        luck = NOTHING
        for loop in node.generators:
            self.loop_over(loop.target, loop.iter, inner)
            luck |= union(self.test(self.value(test, inner)) for test in loop.ifs)
        elements = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        return self.boxed(luck | union(self.value(one, inner) for one in elements), self.number(node, frame.number))

    # Statements

    def loop_over(self, target: ast.expr, source: ast.expr, frame: Frame) -> None:
        key = ("each", self.number(target, frame.number))
        self.assign(target, self.items(self.value(source, frame), key), frame)

    def assign(self, target: ast.expr, value: Value, frame: Frame) -> None:
        site = self.number(target, frame.number)
        match target:
            case ast.Name(name):
                is_plain = not any(isinstance(tag, Card | Place | Box) for tag in value)
                frame.variables[name] = self.named(value | self._deciding if is_plain else value, site)
            case ast.Tuple(targets) | ast.List(targets):
                for one in targets:
                    self.assign(one, self.items(value, ("at", self.number(one, frame.number))), frame)
            case ast.Starred(inner):
                self.assign(inner, self.boxed(value, site), frame)
            case ast.Attribute(owner, name):
                for tag in self.value(owner, frame):
                    if isinstance(tag, Place) and name in getattr(tag.kind, "_fields", ()):
                        self.store(Place((*tag.path, name), tag.keys, tag.kind._fields[name].kind), value, site)
                    elif isinstance(tag, Place) and isinstance(setter := getattr(tag.kind, name, None), property):
                        self.call(Constant(id(setter.fset), setter.fset), [only(tag), value], {}, site)
            case ast.Subscript(owner, index):
                key, where = self.index(index, frame)
                for tag in self.value(owner, frame):
                    if isinstance(tag, Box):
                        self.boxed(value | self.test(where), tag.key)
                    elif isinstance(tag, Place) and isinstance(tag.kind, ArrayOf):
                        self.test(where)
                        self.store(Place(tag.path, (*tag.keys, key), tag.kind.element), value, site)
                    elif isinstance(tag, Place):
                        self.put(tag, value)

    def block(self, statements: list[ast.stmt], frame: Frame) -> bool:
        """Read some statements, and return whether play can go on to those that follow."""
        return all(self.statement(statement, frame) for statement in statements)

    def branches(self, blocks: list[list[ast.stmt]], luck: Value, frame: Frame) -> bool:
        before, deciding = frame.variables, self._deciding
        self._deciding |= luck
        ends = []
        for block in blocks:
            frame.variables = dict(before)
            if self.block(block, frame):
                ends.append(frame.variables)
        frame.variables, self._deciding = merged(ends or [before]), deciding
        return bool(ends)

    def statement(self, node: ast.stmt, frame: Frame) -> bool:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                for target, value in zip(targets, [self.value(one, frame) for one in values]):
                    self.assign(target, value, frame)
            case ast.Assign(targets, source):
                value = self.value(source, frame)
                for target in targets:
                    self.assign(target, value, frame)
            case ast.AnnAssign(target, _, source):
                self.assign(target, self.value(source, frame), frame)
            case ast.AugAssign(target, _, source):
                old, more = self.value(target, frame), self.value(source, frame)
                lists = frozenset(tag for tag in old if isinstance(tag, Box))
                for box in lists:
                    self.boxed(self.items(more, ("each", 0)), box.key)
                self.assign(target, lists | self.derived(old | more), frame)
            case ast.Expr(source) | ast.Assert(source):
                self.value(source, frame)
            case ast.FunctionDef(name):
                frame.variables[name] = only(Inner(node, frame))
            case ast.If(test, body, otherwise):
                return self.branches([body, otherwise], self.test(self.value(test, frame)), frame)
            case ast.Match(subject, cases):
                value = self.value(subject, frame)
                names = [getattr(one, "name", None) for case in cases for one in ast.walk(case.pattern)]
                frame.variables |= dict.fromkeys(filter(None, names), value | self.flattened(value))
                self.branches([[], *(case.body for case in cases)], self.test(value), frame)
            case ast.For() | ast.While():
                self.loop(node, frame)
            case ast.Return(source):
                frame.result |= self.value(source, frame)
                return False
            case ast.Break() | ast.Continue():
                frame.jumps.append(frame.variables)
                return False
            case ast.Raise():
                return False
            case ast.Pass() | ast.Delete():
                pass
            case _:
                self.give_up()
        return True

    def give_up(self) -> None:
        self._unread.add(getattr(self._stack[-1], "name", "lambda"))

    def loop(self, node: ast.For | ast.While, frame: Frame) -> None:
        """Read a loop at least twice, as each turn may use what the one before it left."""
        jumps, frame.jumps = frame.jumps, []
        for _ in _until_still(lambda: self.contents(frame.variables), least=2):
            luck = NOTHING
            if isinstance(node, ast.For):
                self.loop_over(node.target, node.iter, frame)
            else:
                luck = self.test(self.value(node.test, frame))
            self.branches([[], node.body], luck, frame)
            frame.variables = merged([frame.variables, *frame.jumps])
        frame.jumps = jumps
        self.branches([[], node.orelse], NOTHING, frame)
