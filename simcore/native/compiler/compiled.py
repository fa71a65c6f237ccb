"""What is known of each function that has been translated for this program, or taken from an earlier one."""

import itertools
import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from evenhand.simcore.native.compiler.views import Overwrites
from evenhand.simcore.native.routine import Needs
from evenhand.simcore.native.translations import Unit

OURS = "evenhand_"  # begins the symbol of each unit and site
PREFIX = f"{OURS}{uuid.uuid4().hex}_"  # of this run's symbols, which may be linked with those of any other
_symbols = (f"{PREFIX}{number}" for number in itertools.count())


@dataclass
class Compiled:
    symbol: str = field(default_factory=lambda: next(_symbols))
    result: Any = None  # a guess, until it is done
    is_done: bool = False
    is_guess_used: bool = False
    allocates: bool = False
    makes_list: bool = False  # whether its result is always a new list
    overwrites: Overwrites = field(default_factory=lambda: Overwrites(is_complete=False))
    calls: Counter[str] = field(default_factory=Counter)  # by the callee's symbol
    needs: Needs = field(default_factory=lambda: Needs(0))
    is_described: bool = True  # whether a fingerprint of its reach holds all that its own code goes by
    failure: Exception | None = None
    returned: Sequence[Any] = ()  # the types that its `return`s were seen to have

    @property
    def is_reused(self) -> bool:
        return not self.symbol.startswith(PREFIX)


compiled: dict[tuple[FunctionType, tuple[Any, ...]], Compiled] = {}
units: dict[str, Unit] = {}  # by symbol
authors: dict[str, FunctionType] = {}  # by symbol, the author's function in whose text a unit stands
reached: list[FunctionType] = []  # all that the program can reach, in the order by which a status numbers them


def symbols_under(roots: Sequence[str], but: Iterable[str] = ()) -> list[str]:
    """Return the symbols of some units and of all that they run, without going into those of `but`."""
    found = list(roots)
    seen = {*roots, *but}
    for symbol in found:
        callees = [callee for callee in units[symbol].calls if callee not in seen]
        found += callees
        seen.update(callees)
    return found
