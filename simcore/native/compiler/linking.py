"""From a function's instructions to a unit, and from a program's units to modules."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import llvmlite.binding as llvm

from evenhand.simcore.native.compiler.compiled import PREFIX, Compiled, authors, reached, symbols_under, units
from evenhand.simcore.native.compiler.operations import site_symbol
from evenhand.simcore.native.faults import site_of_function
from evenhand.simcore.native.translations import Unit

# A function with more callees of its own is taken to choose among them, as `apply` does among a function for each
# card. Inlining those gains little, and LLVM's time grows with the square of a function's size.
MOST_INLINED = 32
GROUP = 16  # how many of them share a part, which is compiled again if any of them changes


@dataclass(frozen=True)
class Part:
    """A part of a program becomes one object file."""

    roots: tuple[str, ...]  # the units that other parts call
    symbols: tuple[str, ...]  # those, and all that they run besides other parts' roots


def unit_of(target: Compiled, library: Any, is_generator: bool) -> Unit:
    """Return a function's unit. It gets a private copy of any helper of numba's, whose name holds in this run only."""
    calls = dict(target.calls)
    libraries = [library]
    for caller in libraries:
        for callee in dict.fromkeys(caller._linking_libraries):
            if callee.name.startswith(PREFIX):  # a generator, which this goes through
                calls.setdefault(callee.name, 0)
            elif callee not in libraries:
                libraries.append(callee)
    module = library._final_module
    if helpers := libraries[1:]:
        own = {symbol.name for symbol in _defined_in(module)}
        for helper in helpers:
            module.link_in(helper._final_module, preserve=True)
        _hide_all_but(module, own)
    return Unit(module.as_bitcode(), calls, target.needs, is_generator)


def parts_of(entry: str) -> list[Part]:
    """Divide a program. The first part holds its entry, and in most programs all of it."""
    many = [callee for own in _only_callees(symbols_under([entry])) if len(own) > MOST_INLINED for callee in own]
    apart = [callee for callee in many if not units[callee].is_generator]  # no other part could resume one
    groups = [[entry], *(apart[start : start + GROUP] for start in range(0, len(apart), GROUP))]
    return [Part(tuple(roots), tuple(symbols_under(roots, but=apart))) for roots in groups]


def linked(part: Part, sited: Sequence[str] = ()) -> Any:
    """Link a part into a module that offers only its roots, and the sites of the `sited` units."""
    sites = _sites(sited)
    offered = {*part.roots, *(site.name for site in sites.global_variables)}
    modules = [llvm.parse_bitcode(units[symbol].bitcode) for symbol in part.symbols] + [sites]
    while len(modules) > 1:  # in pairs, as each link takes time for all that its target holds
        for first, second in zip(modules[::2], modules[1::2]):
            first.link_in(second)
        modules = modules[::2]
    (module,) = modules
    inner = set(part.symbols) - set(part.roots)
    for callee in inner.intersection(itertools.chain(*_only_callees(part.symbols))):
        # LLVM would inline it too, but only after optimising it, and then again within each caller up the chain.
        module.get_function(callee).add_function_attribute("alwaysinline")
    _hide_all_but(module, offered)
    return module


def _sites(symbols: Sequence[str]) -> Any:
    """Return a module of the constants by which a status names each author's function."""
    numbers = {function: number for number, function in enumerate(reached, 1)}
    sites = {symbol: site_of_function(numbers.get(authors[symbol], 0)) for symbol in symbols if symbol in authors}
    return llvm.parse_assembly("\n".join(f"@{site_symbol(name)} = constant i32 {site}" for name, site in sites.items()))


def _only_callees(symbols: Sequence[str]) -> list[list[str]]:
    """Return for each unit the functions that it calls from one place, and that none of the others calls."""
    places: Counter[str] = Counter()
    for symbol in symbols:
        places.update(units[symbol].calls)
    calls = (units[symbol].calls.items() for symbol in symbols)
    return [[callee for callee, count in own if count == places[callee] == 1] for own in calls]


def _defined_in(module: Any) -> list[Any]:
    return [symbol for symbol in (*module.functions, *module.global_variables) if not symbol.is_declaration]


def _hide_all_but(module: Any, names: set[str]) -> None:
    for symbol in _defined_in(module):
        if symbol.name not in names:
            symbol.linkage = "internal"
