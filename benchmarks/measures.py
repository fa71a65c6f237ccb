"""A figure of the manual, with its target."""

from typing import NamedTuple


class Measure(NamedTuple):
    name: str
    value: float
    unit: str
    detail: str = ""
    least: float | None = None
    most: float | None = None
    charted: str = ""  # a short name, if the value is a speed-up for the chart
    doubt: str = ""  # why it can't count as met


def faster(
    name: str, own: float, other: float, least: float | None = None, charted: str = "", of: str = " a game"
) -> Measure:
    detail = f"{duration(own)} and {duration(other)}{of}"
    return Measure(name, other / own, "times as fast", detail, least, charted=charted)


def duration(taken: float) -> str:
    unit, size = next((pair for pair in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)) if taken >= pair[1]), ("ns", 1e-9))
    return f"{float(f'{taken / size:.3g}'):g} {unit}"
