"""A figure of the manual."""

from typing import NamedTuple


class Measure(NamedTuple):
    name: str
    value: float
    unit: str
    detail: str = ""
    charted: str = ""  # a short name, if the value is a speed-up for the chart


def faster(name: str, own: float, other: float, charted: str = "", of: str = " a game") -> Measure:
    return Measure(name, other / own, "times as fast", f"{duration(own)} and {duration(other)}{of}", charted)


def duration(taken: float) -> str:
    unit, size = next((pair for pair in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)) if taken >= pair[1]), ("ns", 1e-9))
    return f"{float(f'{taken / size:.3g}'):g} {unit}"
