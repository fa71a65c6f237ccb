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
    if key.kind in ("seat", "item", "team"):
        return _member(key, legend)
    return f"the {_member(key, legend)} {legend.faction_word if key.kind == 'faction' else key.kind}"


def _member(key: MetricKey, legend: Legend) -> str:
    return f"seat {key.id}" if key.kind == "seat" else legend.name_of(key.kind, key.id)


def label(metric: str, legend: Legend) -> str:
    """Short enough for a table's row or an axis."""
    key = key_of(metric)
    if metric == "faction_gap":
        return f"gap by {legend.faction_word}"
    if metric == "shared_win" and legend.cooperative:
        return "wins together"
    if key.is_reach:
        return f"{label(metric.removesuffix('.reached'), legend)}, reached"
    if not key.measure:
        shown = _FIXED.get(metric) or legend.names.get(metric, metric)
        return f"ending: {shown}" if key.kind == "ending" else shown
    whose = _member(key, legend)
    if key.kind == "item":
        strategy, _, measure = key.measure.rpartition(".")
        return f"{strategy} {'players' if measure == 'rate' else 'wins'} with {whose}".lstrip()
    if key.measure == "win_rate":
        return f"{whose} win" if whose.startswith("seats ") else f"{whose} wins"
    return f"{whose}: {legend.name_of('metric', key.measure)}"


def payoff_name(legend: Legend) -> str:
    return legend.name_of("metric", legend.measure)


def heading(legend: Legend) -> str:
    """Of a column of what the players play for."""
    return sentence(payoff_name(legend)) if legend.payoff else "Wins"


def quantity(legend: Legend) -> str:
    """The same, in a sentence or on an axis."""
    return payoff_name(legend) if legend.payoff else "win rate"


def unit(legend: Legend) -> str:
    """The same, as a figure takes it."""
    return "" if legend.payoff else "%"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def plural(noun: str) -> str:
    """Of a regular English noun."""
    if noun.endswith(("s", "x", "ch", "sh")) or noun == "hero":
        return f"{noun}es"
    return f"{noun[:-1]}ies" if noun.endswith("y") and noun[-2:-1] not in "aeiou" else f"{noun}s"
