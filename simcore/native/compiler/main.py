"""The child process: read a request on standard input, write machine code to standard output."""

import functools
import os
import pickle
import sys
import warnings
from dataclasses import replace
from typing import Any

from numba import types
from numba.core.registry import cpu_target
from numba.core.typing.templates import builtin_registry

from evenhand.simcore.errors import BadInput
from evenhand.simcore.native.cache import CacheEntry, Program, Request
from evenhand.simcore.native.compiler import functions, patches  # noqa: F401
from evenhand.simcore.native.compiler.compiled import compiled, reached
from evenhand.simcore.native.compiler.emitting import object_files
from evenhand.simcore.native.compiler.overloads import (  # noqa: F401
    arithmetic,
    calls,
    closures,
    comparisons,
    constants,
    floats,
    intrinsics,
    narration,
    number_functions,
    numpy_numbers,
    records,
    vectors,
)
from evenhand.simcore.native.compiler.overloads.sequences import (  # noqa: F401
    built_in,
    containers,
    dicts,
    iterators,
    loops,
    storage,
    truth,
    tuples,
)
from evenhand.simcore.native.compiler.problems import Refusal, Refused
from evenhand.simcore.native.compiler.reuse import IMPLIED_NAMES, reuse
from evenhand.simcore.native.compiler.syntax.preparing import source_of
from evenhand.simcore.native.compiler.types import Pointer
from evenhand.simcore.native.compiler.values import recorder
from evenhand.simcore.native.reads import global_of
from evenhand.simcore.native.translations import Translations
from evenhand.simcore.source.fingerprints import fingerprint_of
from evenhand.simcore.source.origins import Origin, origin_of
from evenhand.simcore.source.reach import TOLD, codes_in, globals_loaded
from evenhand.simcore.wording import counted

MOST_PROBLEMS = 30


def _translated(program: Program) -> str:
    """Translate all that the program runs, and return its symbol."""
    try:
        entry = functions.compile_function(program.function, tuple(Pointer(record) for record in program.records))
    except Refused as refused:
        problems = sorted(refused.problems)
        lines = [f"{counted(len(problems), 'thing')} can't be compiled:", *map(str, problems[:MOST_PROBLEMS])]
        raise BadInput("\n".join(lines)) from None
    except Refusal as refusal:
        raise BadInput(f"the game can't be compiled: {refusal}.") from None
    assert entry.result == types.int64
    return entry.symbol


def _compile(request: Request, kept_under: str | None) -> tuple[CacheEntry, Translations]:
    program = request.program()
    reach = program.reach()
    reached.extend(reach.functions)
    recorder.start(reach)
    cpu_target.target_context.refresh()  # for anything that the game's file has told numba
    templates = *builtin_registry.functions, *builtin_registry.attributes
    overloads = [getattr(template, "_overload_func", None) for template in templates]
    # numba may use one of these for a library's function, unasked.
    recorder.untraced += [one for one in overloads if one and origin_of(one) is Origin.USER]
    earlier = Translations()
    if kept_under and not recorder.untraced and _vouch_for(program):
        earlier = Translations.read(kept_under)
        reuse.start(earlier, storage.capacity())
    first, others = object_files(_translated(program), request.is_draft, earlier.objects)
    is_all_reached = _record_sources()
    entry = CacheEntry([first, *others.values()], recorder.trace())
    return entry, replace(reuse.translations(), objects=others) if is_all_reached else Translations()


def _vouch_for(program: Program) -> bool:
    """Record a fingerprint of the whole program, if it has one. It stands for what reused functions once read."""
    question = functools.partial(fingerprint_of, names=IMPLIED_NAMES)
    return recorder.ask(question, program.function, *program.records) is not None


def _record_sources() -> bool:
    """Record each function that was translated, and its globals that its reach left out. Return whether none was."""
    is_all_reached = True
    translated = (function for (function, _), found in compiled.items() if not found.is_reused)
    for source in map(source_of, dict.fromkeys(translated)):
        recorder.admit_function(source.written)
        told = vars(source.written).get(TOLD, ())
        for name in (name for code in codes_in(source.code) for name in globals_loaded(code) if name in told):
            recorder.ask(global_of, source.written, name)
            is_all_reached = False
    return is_all_reached


def main() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a game's file may print as it loads
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(20_000)  # each function is compiled from within its caller's compiling
    cpu_target.target_context.refresh()  # before the request, which may be yet to come
    sys.argv[:], kept_under = pickle.load(sys.stdin.buffer)  # a game may read argv as it loads
    request: Request = pickle.load(sys.stdin.buffer)
    answer: Any
    try:
        answer = _compile(request, kept_under)
    except BadInput as error:
        answer = error
    pickle.dump(answer, answers)
    answers.flush()
    os._exit(0)  # freeing LLVM's modules one by one would only keep the user waiting
