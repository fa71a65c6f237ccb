"""Find a program's machine code on disk, or have a child process compile it, and load it."""

import contextlib
import functools
import importlib.metadata
import pickle
import sys
import threading
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

from evenhand.simcore.errors import BadInput, PlayError
from evenhand.simcore.native.launching import ask_compiler
from evenhand.simcore.native.reads import Trace
from evenhand.simcore.native.routine import Loaded, ObjectFile, Routine, processor_features
from evenhand.simcore.native.translations import Translations
from evenhand.simcore.records.record import Record
from evenhand.simcore.source.fingerprints import evenhand_fingerprint
from evenhand.simcore.source.reach import Reach
from evenhand.simcore.store import UserCache, key_of

# Any other code of ours can change a program only by being in its reach.
COMPILER = ("simcore/kit", "simcore/records", "simcore/source", "simcore/native")


@dataclass(frozen=True)
class Program:
    """A program is a function of some records that returns an integer."""

    function: Any
    records: Sequence[type[Record]]

    def reach(self) -> Reach:
        return Reach(self.function, self.records)


@dataclass(frozen=True)
class Request:
    """This is what the child process needs. `program` is pickled, so it names code and doesn't hold it."""

    program: Callable[[], Program]
    name: str  # programs of one name share their translated functions
    checked: bool
    is_draft: bool = False  # whether code that isn't optimised will do


@dataclass(frozen=True)
class CacheEntry:
    files: Sequence[ObjectFile]
    trace: Trace


@dataclass
class _InUse:
    routine: Routine
    trace: Trace
    reach: weakref.ref[Reach]  # the last that it was found to be right for


_loaded: dict[str, _InUse] = {}
_ahead: dict[str, threading.Thread] = {}


def load(reach: Reach, request: Request, on_compile: Callable[[], None]) -> Loaded:
    """Return the code for a program with this reach. `request` must make the same program again in another process."""
    key = _key(reach, request)
    optimised_key = _key(reach, replace(request, is_draft=False))
    if compiling := _ahead.pop(key, None):
        if compiling.is_alive():
            on_compile()
        compiling.join()
    found = _found(optimised_key, reach) or (_found(key, reach) if request.is_draft else None)
    if found is None:
        on_compile()
        found = _use(key, _compile_and_keep(key, reach, request), reach)
    return Loaded(found.routine, reach.functions, found.trace)


def compile_ahead(reach: Reach, request: Request) -> None:
    """Start on code that will be needed. If that fails, `load` tries again, and says why."""
    key = _key(reach, request)

    def compile_quietly() -> None:
        with contextlib.suppress(BadInput, PlayError):
            _compile_and_keep(key, reach, request)

    if key not in _ahead and key not in _loaded and key not in UserCache():
        _ahead[key] = threading.Thread(target=compile_quietly, daemon=True)
        _ahead[key].start()


def _found(key: str, reach: Reach) -> _InUse | None:
    """Return the code under this key, in memory or on disk, if all that the compiler read for it is still so."""
    held = _loaded.get(key)
    if held and (held.reach() is reach or held.trace.holds(reach)):
        held.reach = weakref.ref(reach)
        return held
    data = UserCache().read(key)
    entry = pickle.loads(data) if data else None
    return _use(key, entry, reach) if entry and entry.trace.holds(reach) else None


def _use(key: str, entry: CacheEntry, reach: Reach) -> _InUse:
    held = _loaded[key] = _InUse(Routine(entry.files), entry.trace, weakref.ref(reach))
    return held


def _compile_and_keep(key: str, reach: Reach, request: Request) -> CacheEntry:
    texts = _texts_of(reach)  # the compiler reads each function from its file, which may be saved meanwhile
    kept_under = key_of("translations", request.name, request.checked, _toolchain())
    entry, translations = _compile(request, kept_under)
    holds = entry.trace.holds(reach)
    if not (holds or entry.trace.replayed(reach)):
        # Some value differs between the two processes. Only a whole translation shows whether the code depends on it.
        entry, translations = _compile(request, None)
        holds = entry.trace.holds(reach)
    is_same_text = _texts_of(reach) == texts
    if is_same_text and holds:
        if translations.entries:
            translations.keep(kept_under)
        UserCache().write(key, pickle.dumps(entry))
    elif not (is_same_text and entry.trace.replayed(reach)):
        raise BadInput(
            "the game's code or constants changed while it was loading. Run again; if this stays, look for "
            "a constant that differs from one import to the next, or that `prepare` changes: put that in the rules."
        )
    return entry


def _texts_of(reach: Reach) -> dict[str, bytes]:
    texts = {}
    for name in {function.__code__.co_filename for function in reach.functions}:
        with contextlib.suppress(OSError):
            texts[name] = Path(name).read_bytes()
    return texts


def _key(reach: Reach, request: Request) -> str:
    return key_of(reach.digest, request.checked, request.is_draft, _toolchain())


@functools.cache
def _toolchain() -> list[object]:
    """Return all that shapes machine code, besides the program itself."""
    versions = [importlib.metadata.version(name) for name in ("numba", "llvmlite", "numpy")]
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), processor_features()
    return [sys.version_info[:2], versions, processor, evenhand_fingerprint(COMPILER)]


def _compile(request: Request, kept_under: str | None) -> tuple[CacheEntry, Translations]:
    sent = pickle.dumps((list(map(str, sys.argv)), kept_under)) + pickle.dumps(request)
    answer = pickle.loads(ask_compiler(sent, request.checked))
    if isinstance(answer, BadInput):
        raise answer
    entry, translations = answer
    return entry, translations
