"""The child process: read a request on standard input, write machine code to standard output.

Left alone, numba optimises and generates code for each function with all its callees, again at each
level. Here it only translates; the whole program is then linked and optimised once.
"""

import linecache
import os
import pickle
import re
import sys
import warnings
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import cgutils, codegen

from evenhand.simcore.errors import BadInput
from evenhand.simcore.native import jit, shortcuts  # noqa: F401
from evenhand.simcore.native.cache import ENTRY, Program, Request, fingerprint, target_machine
from evenhand.simcore.native.lowering import type_of

INLINE_THRESHOLD = 1000
HINTS = {
    "NRT required": "a list, dict, string or NumPy array can't be made during a game: use a field, a Pile or zeros()",
    "No conversion from none to int64": "it must return a move, whichever way it ends",
    "yield in a closure": "write `(... for x in ...)` as a loop",
}

codegen.CPUCodeLibrary._optimize_functions = lambda library, module: None
codegen.CPUCodeLibrary.finalize = lambda library: setattr(library, "_finalized", True)
codegen.CPUCodegen.insert_unresolved_ref = lambda generator, builder, prototype, name: cgutils.get_or_insert_function(
    builder.module, prototype, name
)  # a recursive call, which the one link at the end resolves
codegen.JITCPUCodegen.set_env = lambda generator, name, environment: None


def machine_code(program: Program) -> tuple[bytes, bool]:
    """The object file, and whether it calls into numba's own C helpers."""
    entry = jit.jitted(program.function)
    arguments = tuple(type_of(record) for record in program.records)
    try:
        entry.compile(types.int64(*arguments))
    except Exception:
        raise BadInput(_explained(*jit.failures[0])) from None
    compiled = entry.overloads[arguments]
    module = _linked(compiled.library)
    module.get_function(compiled.fndesc.mangled_name).name = ENTRY
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name != ENTRY:
            symbol.linkage = "internal"
    machine = target_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.loop_interleaving = False  # loops over seats and cards are too short
    tuning.slp_vectorization = True
    llvm.set_option("", "-unroll-runtime=false")
    tuning.inlining_threshold = INLINE_THRESHOLD
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    symbols = (*module.functions, *module.global_variables)
    if any(symbol.name.startswith("numba.dynamic.globals") for symbol in symbols):
        raise BadInput("can't compile a global array that is over 1 MB or not contiguous: put it in the rules.")
    outside = [symbol.name for symbol in symbols if symbol.is_declaration and not symbol.name.startswith("llvm.")]
    if missing := [name for name in outside if not llvm.address_of_symbol(name)]:  # calling one would crash
        raise BadInput(f"can't compile the game: it needs {missing[0]}, which compiled code can't reach.")
    return machine.emit_object(module), any(name.startswith(("numba", "NRT")) for name in outside)


def _linked(library: Any) -> Any:
    libraries = [library]
    for caller in libraries:
        libraries += [callee for callee in dict.fromkeys(caller._linking_libraries) if callee not in libraries]
    module = library._final_module
    for callee in libraries[1:]:
        module.link_in(callee._final_module)
    return module


def _explained(function: Any, error: Exception) -> str:
    """The author's file, line and the first line of the cause, in place of numba's pages."""
    code = function.__code__
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    lines = re.findall(rf'{re.escape(os.path.basename(code.co_filename))}(?:", line | \()(\d+)', text)  # noqa: PTH119
    line = int(lines[0]) if lines else code.co_firstlineno
    cause = next(part for part in [*text.splitlines(), repr(error)] if part.strip() and "mode pipeline" not in part)
    if hint := next((hint for words, hint in HINTS.items() if words in text), None):
        cause = hint
    elif lengths := re.search(r"wrong tuple length.*expected (\d+), got (\d+)", text):
        cause = f"{lengths[2]} values can't go into {lengths[1]} names"
    elif missing := re.search(r"name '(\w+)' is not defined", text):
        source = enumerate(linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :], code.co_firstlineno)
        line = next((number for number, words in source if re.search(rf"\b{missing[1]}\b", words)), line)
    elif "zeros() needs" in text:
        cause = next(part for part in text.splitlines() if "zeros() needs" in part).split("Error: ")[-1]
    elif signature := re.search(r">>> (\w+)(\(.*\))", text):
        cause = f"{signature[1]} doesn't work on {signature[2]}"
        cause += ": does a function lack a return?" if re.search(r"\bnone\b", signature[2]) else ""
    return (
        f"{code.co_filename}, line {line}: can't compile {function.__name__}(): {cause.strip()}\n"
        f"    {linecache.getline(code.co_filename, line).strip()}"
    )


def main() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a game's file may print as it loads
    warnings.simplefilter("ignore")
    request: Request = pickle.load(sys.stdin.buffer)
    answer: Any
    try:
        program = request.program()
        answer = fingerprint(program, request.checked), *machine_code(program)
    except BadInput as error:
        answer = error
    pickle.dump(answer, answers)
    answers.flush()
    os._exit(0)  # freeing LLVM's modules one by one would only keep the user waiting
