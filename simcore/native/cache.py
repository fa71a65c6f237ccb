"""Find a program's machine code on disk, or have a child process compile it, and load it."""

import contextlib
import ctypes
import functools
import hashlib
import importlib.metadata
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import platformdirs

from evenhand.simcore.errors import BadInput, PlayError
from evenhand.simcore.files import write_whole
from evenhand.simcore.native.digest import digest
from evenhand.simcore.records.record import Record

ENTRY = "entry"
MAX_ENTRIES = 500
PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class Program:
    """A function of some records that returns an integer."""

    function: Any
    records: Sequence[type[Record]]


@dataclass(frozen=True)
class Request:
    """What the child needs. `program` is pickled, so it names code and doesn't hold it."""

    program: Callable[[], Program]
    checked: bool


class Routine:
    """Machine code in an execution engine of its own, where it can't meet another game's symbols."""

    def __init__(self, code: bytes, needs_numba: bool) -> None:
        if needs_numba or sys.platform != "linux":  # elsewhere numba also supplies compiler helpers
            importlib.import_module("numba.core.registry").cpu_target.target_context.refresh()
        mac_arm = sys.platform == "darwin" or "aarch64" in llvm.get_process_triple()
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(), use_lmm=mac_arm)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address(ENTRY)

    def __call__(self, *records: Record) -> int | None:
        """Run without the GIL. None means that the code raised."""
        result, exception = ctypes.c_int64(), ctypes.c_void_p()
        # numba's convention: a status, with the result and the exception going through two pointers.
        function = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * (2 + len(records)))(self.address)
        return (
            None if function(ctypes.byref(result), ctypes.byref(exception), *map(address_of, records)) else result.value
        )


def address_of(record: Record) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(record._buffer)) + record._at


_loaded: dict[str, Routine] = {}


def load(key: str, request: Request, on_compile: Callable[[], None]) -> Routine:
    """The routine with this `fingerprint`, whose program `request` must make again in another process."""
    if key not in _loaded:
        path = folder() / f"{key}.bin"
        entry = _read(path)
        if entry is None:
            on_compile()
            entry = _compile(request, key)
            _write(path, entry)
        _loaded[key] = Routine(entry[1:], bool(entry[0]))
    return _loaded[key]


def folder() -> Path:
    return Path(os.environ.get("EVENHAND_CACHE") or platformdirs.user_cache_dir("evenhand", appauthor=False))


def fingerprint(program: Program, checked: bool) -> str:
    return digest(program.function, program.records, checked, _toolchain())


def target_machine() -> Any:
    """This processor, set up as numba sets it up for code that runs in place."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "pic" if target.name.startswith("ppc") else "default"
    return target.create_target_machine(llvm.get_host_cpu_name(), _features(), opt=3, reloc=reloc, jit=True)


def _features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM can't list them on every system
        return ""


@functools.cache
def _toolchain() -> list[object]:
    sources = sorted([*PACKAGE.glob("records/*.py"), *PACKAGE.glob("native/**/*.py")])
    versions = [importlib.metadata.version(name) for name in ("numba", "llvmlite", "numpy")]
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), _features()
    return [sys.version_info[:2], versions, processor, *(hashlib.sha256(p.read_bytes()).digest() for p in sources)]


def _read(path: Path) -> bytes | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return data[32:] if data[:32] == _checksum(path, data[32:]) else None


def _checksum(path: Path, entry: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + entry).digest()


def _write(path: Path, entry: bytes) -> None:
    """Keep the entry and drop the least recently used ones. A cache that can't be written is no error."""
    with contextlib.suppress(OSError, BadInput):
        write_whole(path, _checksum(path, entry) + entry)
        ours = path.parent.glob("[0-9a-f]" * 64 + ".bin")
        for old in sorted(ours, key=lambda file: -file.stat().st_mtime)[MAX_ENTRIES:]:
            old.unlink()


def _compile(request: Request, key: str) -> bytes:
    start = f"import sys; sys.path[:] = {sys.path!r}; " + ("from evenhand.simcore.native.compiler import main; main()")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment["NUMBA_BOUNDSCHECK"] = str(int(request.checked))
    child = subprocess.run(
        [sys.executable, "-c", start], input=pickle.dumps(request), env=environment, capture_output=True
    )
    if child.returncode:
        said = child.stderr.decode(errors="replace").strip().splitlines()
        raise PlayError(f"the compiler stopped with status {child.returncode}. {said[-1] if said else ''}")
    answer = pickle.loads(child.stdout)
    if isinstance(answer, BadInput):
        raise answer
    compiled_key, code, needs_numba = answer
    if compiled_key != key:
        raise BadInput(
            "the game's code or constants changed while it was loading. Run again; if this stays, look for "
            "a constant that differs from one import to the next."
        )
    return bytes([needs_numba, *code])
