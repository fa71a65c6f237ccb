"""Metrics in words."""

from evenhand.experiments.options.legend import Legend

_FIXED = {
    "seat_gap": "gap between seats",
    "length.mean": "mean rounds",
    "length.p5": "5th percentile of rounds",
    "length.p50": "median rounds",
    "length.p95": "95th percentile of rounds",
    "unfinished": "unfinished games",
    "shared_win": "shared wins",
    "no_winner": "games with no winner",
}


def owner(metric: str, legend: Legend) -> str:
    """Whose a metric such as `seat.1.win_rate` is."""
    kind, name = metric.split(".")[:2]
    if kind == "seat":
        return f"seat {name}"
    shown = legend.names.get(f"{kind}.{name}", name)
    return shown if kind == "item" else f"the {shown} {legend.faction_word if kind == 'faction' else kind}"


def label(metric: str, legend: Legend) -> str:
    """Short enough for a table's row or an axis."""
    if metric == "faction_gap":
        return f"gap by {legend.faction_word}"
    if metric in _FIXED or metric.count(".") < 2:
        shown = _FIXED.get(metric) or legend.names.get(metric, metric)
        return f"ending: {shown}" if metric.startswith("ending.") else shown
    kind, name, measure = metric.split(".")
    whose = f"seat {name}" if kind == "seat" else legend.names.get(f"{kind}.{name}", name)
    if kind == "item":
        return f"players with {whose}" if measure == "rate" else f"wins with {whose}"
    return f"{whose} wins" if measure == "win_rate" else f"{whose}: {legend.names.get(f'metric.{measure}', measure)}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
