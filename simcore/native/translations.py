"""Functions that were translated for earlier programs, kept so that an edit costs only what it touches.

An entry is filed under a fingerprint of all that its function can reach, with the types of its arguments. It is
never out of date, then: an edit gives the function and each of its callers another key.
"""

import itertools
import pickle
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field

from evenhand.simcore.native.routine import Needs, ObjectFile
from evenhand.simcore.store import UserCache

OLDER_BYTES = 6_000_000  # how much bitcode, and how much machine code, is kept that the last program didn't use
_saving = threading.Lock()


@dataclass(frozen=True)
class Unit:
    """A unit is one function in LLVM's bitcode, not yet linked or optimised. No other has its symbol, in any run."""

    bitcode: bytes
    calls: Mapping[str, int]  # the units that it needs, each with the number of places that call it
    needs: Needs
    is_generator: bool  # if so, it also defines the function that resumes it, under a name of numba's


@dataclass(frozen=True)
class Translation:
    """A translation is what a caller needs of a function, with all the units that the function runs."""

    symbol: str
    interface: bytes  # pickled, with each class as its place in the function's reach
    units: Mapping[str, int | None]  # for an author's, the place in that reach of the function in whose text it stands


@dataclass
class Translations:
    entries: dict[str, Translation] = field(default_factory=dict)  # the most recently used first
    units: dict[str, Unit] = field(default_factory=dict)
    objects: dict[str, ObjectFile] = field(default_factory=dict)  # the code of a large program's parts

    @staticmethod
    def read(key: str) -> "Translations":
        data = UserCache().read(key)
        return pickle.loads(data) if data else Translations()

    def keep(self, key: str) -> None:
        """Store these, ahead of the older ones."""
        with _saving:
            older = Translations.read(key)
            kept = Translations(dict(self.entries), dict(self.units), dict(self.objects))
            room = OLDER_BYTES
            for name, entry in older.entries.items():
                if name in kept.entries:
                    continue
                units = {symbol: older.units[symbol] for symbol in entry.units if symbol not in kept.units}
                room -= sum(len(unit.bitcode) for unit in units.values())
                if room < 0:
                    break
                kept.entries[name] = entry
                kept.units |= units
            sizes = itertools.accumulate(len(file.code) for file in older.objects.values())
            kept.objects |= {
                name: file for (name, file), size in zip(older.objects.items(), sizes) if size < OLDER_BYTES
            }
            UserCache().write(key, pickle.dumps(kept))
