"""Keeping views true to the old value when its field is overwritten, as a list's other names are.

It works like the shadow stack of a moving garbage collector. Around a statement that may overwrite a field, the live
variables that may hold a view of it are put in a frame. The store goes through the frames of all its callers, and
points each view of the old value at one copy of it. The copies are taken from the far end of the scratch space.
"""

import contextlib
import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel import default_manager, models

from evenhand.simcore.native.compiler.boxes import SHARED_HEADER, Resumable, Shared
from evenhand.simcore.native.compiler.operations import ADDRESS, BIT, WORD, Builder, Operand
from evenhand.simcore.native.compiler.types import Bound, Either, Local, Pointer, tag_of
from evenhand.simcore.native.faults import Cause
from evenhand.simcore.native.routine import FRAME, SCRATCH_END, SCRATCH_TOP, Needs
from evenhand.simcore.records.record import ArrayOf, Kind, dtype_of
from evenhand.simcore.source.origins import Origin

Kinds = frozenset[Kind] | None  # kinds of record and array. None stands for all

# It takes a frame; the start, size and height of a value; and where its views are to point. It says if it found any.
_MOVER = ir.FunctionType(BIT, [WORD] * 5)
_HEADER = [WORD, _MOVER.as_pointer()]  # of a frame: the frame before it, and its mover. The variables follow

overwritten: set[Kind] = set()  # anywhere in the program so far
_generators: dict[Any, "Overwrites"] = {}  # by type


@dataclass(eq=False)
class Overwrites:
    """This records what a function, or one statement, may overwrite."""

    kinds: set[Kind] = field(default_factory=set)
    callees: set["Overwrites"] = field(default_factory=set)
    is_complete: bool = True
    has_frame: bool = False

    def reached(self) -> set["Overwrites"]:
        """Return this, its callees, theirs and so on."""
        reached = {self}
        pending = [self]
        while pending:
            callees = pending.pop().callees - reached
            reached |= callees
            pending += callees
        return reached

    def in_all(self, unknown: Kinds) -> Kinds:
        """Return the kinds with those of its callees, or `unknown` if one of them is still being compiled."""
        reached = self.reached()
        if not all(one.is_complete for one in reached):
            return unknown
        return frozenset(kind for one in reached for kind in one.kinds)


def note_generator(kind: Any, overwrites: Overwrites) -> None:
    _generators[kind] = overwrites


def generators_in(kind: Any) -> Iterator[Overwrites]:
    """Yield what may be overwritten by going through a value of this type."""
    return (_generators[part] for part in _types_in(kind) if part in _generators)


def zipped_in(kind: Any) -> Iterator[tuple[Any, Any]]:
    """Yield each pair of iterators that a `zip` in a value of this type advances, the earlier first."""
    for part in _types_in(kind):
        if isinstance(part, types.ZipType):
            yield from itertools.combinations(part.source_types, 2)


def may_view(kind: Any, kinds: Kinds) -> bool:
    """Return whether a value of this type may hold a view of one of the kinds, or of a part of one."""
    viewed = {part.kind for part in _types_in(kind) if isinstance(part, Pointer)}
    return bool(viewed if kinds is None else viewed & _with_parts(kinds))


def detach_views(out: Builder, old: Operand) -> None:
    """Point every view of a value that is about to be overwritten at a copy of it."""
    builder = out.builder
    size = dtype_of(old.type.kind).itemsize
    with cgutils.if_unlikely(builder, has_frames(out)):
        start = builder.sub(builder.load(out.shared(SCRATCH_END)), WORD((size + 7) // 8 * 8))
        copy = builder.inttoptr(start, ADDRESS)
        with builder.if_then(move_views(out, old, copy)):
            out.fail_if(builder.icmp_unsigned("<", start, builder.load(out.shared(SCRATCH_TOP))), Cause.NO_ROOM)
            builder.store(start, out.shared(SCRATCH_END))
            cgutils.raw_memcpy(builder, copy, old.llvm, WORD(size), 1)


def has_frames(out: Builder) -> Any:
    return cgutils.is_not_null(out.builder, out.builder.load(out.shared(FRAME)))


def move_views(out: Builder, old: Operand, new: Any) -> Any:
    """Point the views of a value and of its parts at a new address. The result says whether there were any."""
    builder = out.builder
    kind = old.type.kind
    start, to = builder.ptrtoint(old.llvm, WORD), builder.ptrtoint(new, WORD)
    frame = cgutils.alloca_once_value(builder, builder.load(out.shared(FRAME)))
    found = cgutils.alloca_once_value(builder, BIT(0))
    test, body, end = (builder.append_basic_block() for _ in range(3))
    builder.branch(test)
    builder.position_at_end(test)
    here = builder.load(frame)
    builder.cbranch(cgutils.is_null(builder, here), end, body)
    builder.position_at_end(body)
    header = builder.load(builder.inttoptr(here, ir.LiteralStructType(_HEADER).as_pointer()))
    before, mover = cgutils.unpack_tuple(builder, header, 2)
    has_moved = builder.call(mover, [here, start, WORD(dtype_of(kind).itemsize), WORD(_height(kind)), to])
    builder.store(builder.or_(builder.load(found), has_moved), found)
    builder.store(before, frame)
    builder.branch(test)
    builder.position_at_end(end)
    return builder.load(found)


class Frame:
    """A frame holds some variables, where a store can find them.

    They are copied in and out, so they can stay in registers.
    """

    def __init__(self, out: Builder, variables: Sequence[tuple[Any, Any]], kinds: Kinds) -> None:
        """Push the frame. Each variable is a type and a place in memory, and `kinds` are what may be overwritten."""
        builder = out.builder
        self._out = out
        self._before = builder.load(out.shared(FRAME))
        self._copies: list[tuple[Any, Any]] = []
        if not variables:
            return
        out.target.needs |= Needs.SCRATCH
        layout = ir.LiteralStructType([*_HEADER, *(place.type.pointee for _, place in variables)])
        frame = cgutils.alloca_once(builder, layout)
        before, mover, *copies = _fields(builder, frame)
        builder.store(self._before, before)
        builder.store(_Mover(out, layout, [kind for kind, _ in variables], kinds).function, mover)
        self._copies = [(place, copy) for (_, place), copy in zip(variables, copies)]
        for place, copy in self._copies:
            builder.store(builder.load(place), copy)
        builder.store(builder.ptrtoint(frame, WORD), out.shared(FRAME))

    def pop(self) -> None:
        """Pop the frame, and any that a callee's failure has left above it."""
        builder = self._out.builder
        builder.store(self._before, self._out.shared(FRAME))
        for place, copy in self._copies:
            builder.store(builder.load(copy), place)


class _Mover:
    """This writes the function that moves the views in one frame."""

    def __init__(self, caller: Builder, layout: Any, variables: Sequence[Any], kinds: Kinds) -> None:
        module = caller.builder.module
        self.function = ir.Function(module, _MOVER, module.get_unique_name("move_views"))
        self.function.linkage = "internal"
        self._builder = builder = ir.IRBuilder(self.function.append_basic_block())
        self._out = Builder(caller.context, builder, Origin.ENGINE, caller.target)
        self._kinds = kinds
        self._found = cgutils.alloca_once_value(builder, BIT(0))
        frame = builder.inttoptr(self.function.args[0], layout.as_pointer())
        for kind, place in zip(variables, _fields(builder, frame)[len(_HEADER) :]):
            self._visit(kind, place)
        builder.ret(builder.load(self._found))

    def _visit(self, kind: Any, place: Any) -> None:
        if not may_view(kind, self._kinds):
            return
        builder = self._builder
        match kind:
            case Pointer():
                self._move(kind, builder.bitcast(place, WORD.as_pointer()))
            case Local():
                with self._if_set(builder.bitcast(place, ADDRESS.as_pointer())) as address:
                    items = Operand(kind, address)
                    with cgutils.for_range(builder, self._out.apply(len, items).llvm) as loop:
                        self._visit(kind.held, self._out.apply("slot", items, Operand(types.int64, loop.index)).llvm)
            case Shared():
                with self._if_set(builder.bitcast(place, ADDRESS.as_pointer())) as address:
                    data = self._out.context.get_data_type(kind.source_type).as_pointer()
                    self._visit(kind.source_type, builder.bitcast(self._out.at(address, SHARED_HEADER), data))
            case Either():
                tag, word = _fields(builder, place)
                for option in kind.options:
                    with builder.if_then(builder.icmp_signed("==", builder.load(tag), WORD(tag_of(option)))):
                        self._visit(option, word)
            case Bound():
                self._visit(kind.owner, place)
            case types.Optional():
                value, is_valid = _fields(builder, place)
                with builder.if_then(cgutils.is_not_null(builder, builder.load(is_valid))):
                    self._visit(kind.type, value)
            case types.Generator() if isinstance(place.type.pointee, ir.PointerType):  # as a variable holds it
                with self._if_set(place) as address:
                    self._visit(kind, address)
            case types.Generator():
                _, arguments, variables = _fields(builder, place)
                for part, inner in zip(_members(kind), [*_fields(builder, arguments), *_fields(builder, variables)]):
                    self._visit(part, inner)
            case _:
                for part, inner in zip(_members(kind), _fields(builder, place)):
                    self._visit(part, inner)

    @contextlib.contextmanager
    def _if_set(self, place: Any) -> Iterator[Any]:
        address = self._builder.load(place)
        with self._builder.if_then(cgutils.is_not_null(self._builder, address)):
            yield address

    def _move(self, view: Pointer, place: Any) -> None:
        builder = self._builder
        _, start, size, height, to = self.function.args
        offset = builder.sub(builder.load(place), start)
        is_inside = builder.icmp_unsigned("<", offset, size)
        is_part = builder.icmp_unsigned("<=", WORD(_height(view.kind)), height)
        with builder.if_then(builder.and_(is_inside, is_part)):
            builder.store(builder.add(to, offset), place)
            builder.store(BIT(1), self._found)


def _fields(builder: Any, place: Any) -> list[Any]:
    return [cgutils.gep_inbounds(builder, place, 0, index) for index in range(len(place.type.pointee))]


def _members(kind: Any) -> Sequence[Any]:
    """Return the types directly inside a type. Those of a tuple or an iterator are in their order in memory."""
    match kind:
        case Local():
            return [kind.held]
        case Either():
            return kind.options
        case Bound():
            return [kind.owner]
        case Shared():
            return [kind.source_type]
        case types.Generator():
            return [*kind.arg_types, *kind.state_types]
        case types.BaseTuple():
            return list(kind)
        case types.IteratorType() | types.Optional() | types.Pair() | Resumable():
            model = default_manager[kind]
            return model._members if isinstance(model, models.StructModel) else ()
    return ()


@functools.cache
def _types_in(kind: Any) -> frozenset[Any]:
    return frozenset([kind]).union(*map(_types_in, _members(kind)))


def _parts(kind: Kind) -> list[Kind]:
    if isinstance(kind, ArrayOf):
        return [kind.element]
    return [one.kind for one in kind._fields.values()] if isinstance(kind, type) else []


@functools.cache
def _with_parts(kinds: frozenset[Kind]) -> frozenset[Kind]:
    return kinds.union(*(_with_parts(frozenset(_parts(kind))) for kind in kinds))


def _height(kind: Kind) -> int:
    """Return how deeply it nests. This tells a record from its first field, which has the same address."""
    return 1 + max(map(_height, _parts(kind)), default=0)
