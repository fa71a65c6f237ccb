"""Which of a function's variables go into a frame of `views`, and around which statements."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import ir

from evenhand.simcore.native.compiler.problems import Refusal
from evenhand.simcore.native.compiler.steps import is_expression, read_by
from evenhand.simcore.native.compiler.views import (
    Frame,
    Kinds,
    Overwrites,
    generators_in,
    has_frames,
    may_view,
    zipped_in,
)
from evenhand.simcore.native.routine import SCRATCH_END
from evenhand.simcore.source.origins import Origin


class ViewKeeper:
    def __init__(self, lowerer: Any, overwrites: Overwrites, possible: Kinds) -> None:
        """Find the variables that may hold a view.

        `overwrites` is the function's own, which this fills in. It will have no kinds but those `possible`.
        """
        self._lowerer = lowerer
        self._overwrites = overwrites
        self._possible = possible
        typemap = {} if lowerer.origin is Origin.ENGINE else lowerer.fndesc.typemap  # it keeps no view of a game's
        self.exposed = {name for name, kind in typemap.items() if may_view(kind, possible)}

    @contextlib.contextmanager
    def around(self, label: int, statement: Any) -> Iterator[None]:
        """Put a frame around the statement that is lowered meanwhile, if it needs one.

        What a statement overwrites is known once it is written, so its frame is put in before it afterwards.
        """
        lowerer = self._lowerer
        builder = lowerer.builder
        start = builder.block, len(builder.block.instructions)
        own = lowerer.out.overwrites = Overwrites()
        handler = getattr(builder, "_in_try_block", None)
        if handler:
            on_failure = builder.append_basic_block()
            builder._in_try_block = {"target": on_failure}
        yield
        if isinstance(getattr(statement, "value", None), ir.Expr) and statement not in lowerer.operations:
            own.callees.update(*(generators_in(lowerer.typeof(one.name)) for one in read_by(statement)))
            self._refuse_items_in_transit(statement.value)
        self._overwrites.kinds |= own.kinds
        self._overwrites.callees |= own.callees
        kinds = own.in_all(self._possible)
        frame = None
        if kinds is None or kinds:
            live = self._live_after(label, statement)
            names = sorted(live - {statement.target.name} if isinstance(statement, ir.Assign) else live)
            watched = [name for name in names if may_view(lowerer.typeof(name), kinds)]
            if watched or handler:
                with _inserting(builder, *start):
                    frame = Frame(lowerer.out, [(lowerer.typeof(one), lowerer.getvar(one)) for one in watched], kinds)
                frame.pop()
            self._overwrites.has_frame |= bool(watched)
            may_have_copied = any(one.has_frame for one in (self._overwrites, *own.reached()))
            if may_have_copied and not live and not lowerer.generator_info:
                self._free_copies()
        if handler:
            builder._in_try_block = handler
            with builder.goto_block(on_failure):
                if frame:
                    frame.pop()
                builder.branch(handler["target"])

    def _refuse_items_in_transit(self, step: Any) -> None:
        """Refuse a step whose item a generator may overwrite before any variable holds it.

        numba may take an item and then resume a generator in one statement.
        """
        if not is_expression(step, "iternext", "exhaust_iter"):
            return
        kind = self._lowerer.typeof(step.value.name)
        pairs = list(zipped_in(kind))
        if step.op == "exhaust_iter" and isinstance(kind, types.IteratorType):
            pairs.append((kind, kind))
        for earlier, later in pairs:
            if may_view(earlier.yield_type, Overwrites(callees=set(generators_in(later))).in_all(self._possible)):
                raise Refusal(
                    "a generator here assigns to a field while an item just taken may be a view of that field: "
                    "take the items one at a time, with next(), or copy them with list(...)"
                )

    def _live_after(self, label: int, statement: Any) -> set[str]:
        """Return the exposed variables that may yet be read."""
        if not self.exposed:
            return set()
        lifetime = self._lowerer.func_ir.variable_lifetime
        live = {name for following, _ in lifetime.cfg.successors(label) for name in lifetime.livemap[following]}
        for later in reversed(self._lowerer.blocks[label].body):
            if later is statement:
                break
            if isinstance(later, ir.Assign):
                live.discard(later.target.name)
            live.update(variable.name for variable in read_by(later))
        return live & self.exposed

    def _free_copies(self) -> None:
        """Free the copies that were made in this call, if no frame is above it.

        With no view here, nothing refers to them.
        """
        out = self._lowerer.out
        end = self._first_end
        with out.builder.if_then(out.builder.not_(has_frames(out))):
            out.builder.store(end, out.shared(SCRATCH_END))

    @functools.cached_property
    def _first_end(self) -> Any:
        out = self._lowerer.out
        with out.builder.goto_entry_block():
            return out.builder.load(out.shared(SCRATCH_END))


@contextlib.contextmanager
def _inserting(builder: Any, block: Any, index: int) -> Iterator[None]:
    """Write into the middle of a block. Its tail is taken off meanwhile, as numba's helpers only write at the end."""
    current = builder.block
    tail = block.instructions[index:]
    terminator = block.terminator
    block.instructions = block.instructions[:index]
    block.terminator = None
    builder.position_at_end(block)
    yield
    block.instructions = block.instructions + tail
    block.terminator = terminator
    builder.position_at_end(current)
