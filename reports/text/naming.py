"""Metrics in words."""

from evenhand.experiments.options.legend import Legend
from evenhand.simcore.stats.keys import MetricKey, key_of

_FIXED = {
    "seat_gap": "gap between seats",
    "length.mean": "mean rounds",
    "length.p5": "5th percentile of rounds",
    "length.p50": "median rounds",
    "length.p95": "95th percentile of rounds",
    "unfinished": "unfinished games",
    "shared_win": "shared wins",
    "no_winner": "games with no winner",
    "draw": "draws",
}


def owner(metric: str, legend: Legend) -> str:
    """Whose a metric such as `seat.1.win_rate` is."""
    key = key_of(metric)
    if key.kind in ("seat", "item"):
        return _member(key, legend)
    return f"the {_member(key, legend)} {legend.faction_word if key.kind == 'faction' else key.kind}"


def _member(key: MetricKey, legend: Legend) -> str:
    return f"seat {key.id}" if key.kind == "seat" else legend.name_of(key.kind, key.id)


def label(metric: str, legend: Legend) -> str:
    """Short enough for a table's row or an axis."""
    key = key_of(metric)
    if metric == "faction_gap":
        return f"gap by {legend.faction_word}"
    if not key.measure:
        shown = _FIXED.get(metric) or legend.names.get(metric, metric)
        return f"ending: {shown}" if key.kind == "ending" else shown
    whose = _member(key, legend)
    if key.kind == "item":
        return f"players with {whose}" if key.measure == "rate" else f"wins with {whose}"
    return f"{whose} wins" if key.measure == "win_rate" else f"{whose}: {legend.name_of('metric', key.measure)}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
