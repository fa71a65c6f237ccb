"""From a program's units to machine code."""

from typing import Any

import llvmlite.binding as llvm

from evenhand.simcore.errors import BadInput
from evenhand.simcore.native.compiler.compiled import OURS, symbols_under, units
from evenhand.simcore.native.compiler.linking import Part, linked, parts_of
from evenhand.simcore.native.routine import ENTRY, Needs, ObjectFile, target_machine
from evenhand.simcore.store import key_of

INLINING = 1000  # LLVM's threshold


def object_files(
    entry: str, is_draft: bool, earlier: dict[str, ObjectFile]
) -> tuple[ObjectFile, dict[str, ObjectFile]]:
    """Return the code of a program's first part, and of the others by the keys that find them among `earlier`."""
    first, *others = parts_of(entry)
    found = {}
    for part in others:
        keys = [key_of(part, False), key_of(part, is_draft)]  # optimised code also serves a draft
        key = next((key for key in keys if key in earlier), keys[-1])
        found[key] = earlier.get(key) or _emitted(part, linked(part), is_draft)
    module = linked(first, sited=symbols_under([entry]))
    module.get_function(entry).name = ENTRY
    return _emitted(first, module, is_draft), found


def _emitted(part: Part, module: Any, is_draft: bool) -> ObjectFile:
    if is_draft:
        _tidy(module)
        is_draft = not any(map(_is_trouble, (*module.functions, *module.global_variables)))
    machine = target_machine(0 if is_draft else 3)
    if not is_draft:
        _optimise(module, machine)
    symbols = (*module.functions, *module.global_variables)
    if any(symbol.name.startswith("numba.dynamic.globals") for symbol in symbols):
        raise BadInput("the game can't be compiled: it uses an object by its address, such as a ctypes function.")
    outside = [symbol.name for symbol in symbols if _is_outside(symbol)]
    if missing := [name for name in outside if not llvm.address_of_symbol(name)]:  # calling one would crash
        raise BadInput(f"the game can't be compiled: it needs {missing[0]}, which compiled code can't reach.")
    needs = Needs.NUMBA if any(name.startswith(("numba", "NRT")) for name in outside) else Needs(0)
    for symbol in part.symbols:
        needs |= units[symbol].needs
    return ObjectFile(machine.emit_object(module), needs)


def _is_outside(symbol: Any) -> bool:
    return bool(symbol.is_declaration and not symbol.name.startswith(("llvm.", OURS)))


def _is_trouble(symbol: Any) -> bool:
    """Return whether a symbol would be refused, or slow the loading. Optimising may show that it is never used."""
    is_missing = _is_outside(symbol) and not llvm.address_of_symbol(symbol.name)
    return bool(symbol.name.startswith(("numba", "NRT")) or is_missing)


def _tidy(module: Any) -> None:
    """Run the few passes that a draft gets, which are a fiftieth of the work of optimising."""
    manager = llvm.create_new_module_pass_manager()
    manager.add_sroa_pass()
    manager.add_simplify_cfg_pass()
    manager.add_global_dead_code_eliminate_pass()
    manager.run(module, llvm.create_pass_builder(target_machine(), llvm.create_pipeline_tuning_options(speed_level=0)))


def _optimise(module: Any, machine: Any) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.loop_interleaving = False  # loops over seats and cards are too short
    tuning.slp_vectorization = True
    tuning.inlining_threshold = INLINING
    llvm.set_option("", "-unroll-runtime=false")
    if machine.triple.startswith("x86"):  # it would turn conditional moves into branches, which dice defeat
        llvm.set_option("", "-x86-cmov-converter=false")
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
