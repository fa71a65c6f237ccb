"""Where lists, `zeros` and copies live: on the stack, or in a scratch space that is given back in the order taken."""

from collections.abc import Iterable
from typing import Any

from numba import types
from numba.core import cgutils

from evenhand.simcore.native.compiler.boxes import Shared
from evenhand.simcore.native.compiler.operations import ADDRESS, WORD, Builder
from evenhand.simcore.native.compiler.types import TEMPORARY, Local, Pointer, parts_of_type
from evenhand.simcore.native.faults import Cause
from evenhand.simcore.native.routine import SCRATCH_END, SCRATCH_TOP, Needs

MAX_STACK_BYTES = 32_768  # for one value. A thread's whole stack is only 512 kB on some systems


def allocate(out: Builder, size: int) -> Any:
    builder = out.builder
    size = (size + 7) // 8 * 8
    if out.may_use_stack and size <= MAX_STACK_BYTES:
        return builder.bitcast(cgutils.alloca_once(builder, WORD, size=max(1, size // 8)), ADDRESS)
    out.target.needs |= Needs.SCRATCH
    start = builder.load(out.shared(SCRATCH_TOP))
    end = builder.add(start, WORD(size))
    out.fail_if(builder.icmp_unsigned(">", end, builder.load(out.shared(SCRATCH_END))), Cause.NO_ROOM)
    builder.store(end, out.shared(SCRATCH_TOP))
    return builder.inttoptr(start, ADDRESS)


def holds_temporary(kind: Any) -> bool:
    return any(
        isinstance(part, Local | Shared | types.Generator) or (isinstance(part, Pointer) and TEMPORARY in part.marks)
        for part in parts_of_type(kind)
    )


def can_keep_temporary(kind: Any) -> bool:
    """Return whether something made later can be put into a value of this type."""
    return any(
        isinstance(part, types.Generator) or (isinstance(part, Local) and holds_temporary(part.held))
        for part in parts_of_type(kind)
    )


class Lifetimes:
    """This says when all that a function or a turn of a loop has made is dead, so that its room can be used again."""

    def __init__(self, code: Any, typemap: Any, arguments: Iterable[Any], result: Any, makers: set[int]) -> None:
        """`makers` are the blocks that make something."""
        self.outlives_call = holds_temporary(result) or any(map(can_keep_temporary, arguments))
        self.loops_that_free: list[Any] = []
        self._blocks_that_keep: set[int] = set()
        lifetime = code.variable_lifetime
        for loop in lifetime.cfg.loops().values():
            assigned = {name for block in loop.body for name in lifetime.usedefs.defmap[block]}
            live = lifetime.livemap[loop.header]
            carried = any(holds_temporary(typemap[name]) for name in live & assigned)
            if code.is_generator or carried or any(can_keep_temporary(typemap[name]) for name in live):
                self._blocks_that_keep |= loop.body
            elif makers & loop.body:
                self.loops_that_free.append(loop)

    def dies_in_time(self, block: int) -> bool:
        """Return whether what a block makes is dead by the time that it runs again, or that the function returns."""
        return not self.outlives_call and block not in self._blocks_that_keep
