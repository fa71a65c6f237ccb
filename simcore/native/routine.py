"""Machine code, loaded and called."""

import ctypes
import enum
import functools
import importlib
import operator
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from evenhand.simcore.native.reads import Trace
from evenhand.simcore.records.record import Record
from evenhand.simcore.source.limits import LIMITS, limit

ENTRY = "entry"
STACK_BYTES = 200_000_000  # for code that recurses. Only what is used takes memory, here and in the scratch space
SCRATCH_PER_VALUE = 64_000  # bytes, for each value that a list may hold

# The 64-bit words that one call shares with all the functions that it reaches. numba uses the first.
_, SCRATCH_TOP, SCRATCH_END, DEPTH, CALLS, STACK_START, FRAME, HAS_LISTED_BOOL, GUARDED = range(9)
SHARED_WORDS = GUARDED + 2  # the address of the rules, and of the state that a strategy is looking at


class Needs(enum.Flag):
    NUMBA = enum.auto()  # its helpers in C
    SCRATCH = enum.auto()
    STACK = enum.auto()


@dataclass(frozen=True)
class ObjectFile:
    code: bytes
    needs: Needs


class Faulted(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


class Routine:
    """A routine is machine code in an execution engine of its own, where it can't meet another game's symbols."""

    def __init__(self, files: Sequence[ObjectFile]) -> None:
        needs = functools.reduce(operator.or_, (file.needs for file in files))
        if Needs.NUMBA in needs or sys.platform != "linux":  # elsewhere numba also supplies compiler helpers
            importlib.import_module("numba.core.registry").cpu_target.target_context.refresh()
        mac_arm = sys.platform == "darwin" or "aarch64" in llvm.get_process_triple()
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(), use_lmm=mac_arm)
        for file in files:
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(file.code))
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address(ENTRY)
        self.needs = needs


@dataclass(frozen=True)
class Loaded:
    """This is a routine, with the Python functions that it stands for in one load of a game."""

    routine: Routine
    functions: Sequence[FunctionType]
    trace: Trace

    def __call__(self, *records: Record, callees: Sequence["Loaded"] = ()) -> int:
        """Run without the GIL, or raise Faulted. `callees` are those that it may call through a pointer."""
        return self.bound(*records, callees=callees)()

    def bound(self, *records: Record, callees: Sequence["Loaded"] = ()) -> Callable[[], int]:
        """Return the call with its arguments bound, ready to be made many times by one thread."""
        shared = (ctypes.c_int64 * SHARED_WORDS)()
        result = ctypes.c_int64()
        everyone = [self, *callees]
        users = [one for one in everyone if Needs.SCRATCH in one.routine.needs]
        # Shorter lists leave the room as it is, as it holds other things too.
        lengths = (max(LIMITS["MAX_LIST_LENGTH"], limit("MAX_LIST_LENGTH", *one.functions)) for one in users)
        length = max(lengths, default=0)
        scratch = np.empty(min(2**32, SCRATCH_PER_VALUE * length), np.uint8)
        start = scratch.ctypes.data
        is_deep = any(Needs.STACK in one.routine.needs for one in everyone)
        # numba's convention: it returns a status, and takes a pointer for the result and one for the exception.
        function = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * (2 + len(records)))(self.routine.address)
        call = functools.partial(function, ctypes.byref(result), shared, *map(address_of, records))

        def run(kept_alive: object = records) -> int:
            shared[SCRATCH_TOP] = start
            shared[SCRATCH_END] = start + len(scratch)
            shared[FRAME] = 0
            status = _on_a_deep_stack(call) if is_deep else call()
            if status:
                raise Faulted(status)
            return result.value

        return run


_starting = threading.Lock()


def _on_a_deep_stack(call: Callable[[], int]) -> int:
    found: list[int] = []
    thread = threading.Thread(target=lambda: found.append(call()), daemon=True)
    with _starting:
        usual = threading.stack_size(STACK_BYTES // 2**20 * 2**20)
        try:
            thread.start()
        finally:
            threading.stack_size(usual)
    try:
        thread.join()
    finally:
        thread.join()  # also after Ctrl-C, as the call works in its caller's memory
    return found[0]


def address_of(record: Record) -> int:
    return np.frombuffer(record._buffer, np.uint8).ctypes.data + record._at


def target_machine(effort: int = 3) -> Any:
    """Return LLVM's target for this processor, set up as numba sets it up for code that runs in place."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "pic" if target.name.startswith("ppc") else "default"
    return target.create_target_machine(
        llvm.get_host_cpu_name(), processor_features(), opt=effort, reloc=reloc, jit=True
    )


def processor_features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM can't list them on every system
        return ""
