"""The sentences about items that `items` and a report's verdict share."""

from evenhand.experiments.items.items import Items
from evenhand.experiments.items.verdicts import RatedItem
from evenhand.simcore.digits import Digits
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import counted, some

MOST_TOLD = 3


def moments(item: RatedItem) -> str:
    """Say at which moments an item's gain was measured."""
    if item.moments == "taken" or not item.rounds:
        return "when taken" if item.moments == "taken" else "when offered"
    first, last = item.rounds
    if last is None:
        return f"from round {first}"
    return f"in round {first}" if first == last else f"in rounds {first} to {last}"


def doing_without(found: Items, item: RatedItem) -> str:
    """Say how a player does without an item."""
    assert item.without and found.yardstick
    objective = found.metadata.objective
    usual = found.yardstick.usual.value or 0
    rest = usual - (item.without.value or 0)
    digits = Digits(0 if rest >= 0.095 else 1, True) if objective.is_rate else objective.gain_digits([item.without])
    own, normal = (
        digits.value(Estimate(value=objective.sign * one))
        for one in (max(0, rest) if objective.is_rate else rest, usual)
    )
    who = (
        "a table at which one player does without it"
        if found.metadata.cooperative and found.setup.players > 1
        else "a player who does without it"
    )
    practised = ", even after practice" if item.has_adapted else ""
    return f"{who} {objective.verb} {own}{objective.score_suffix} in place of {normal}{practised}"


def against_peers(found: Items, item: RatedItem) -> str:
    objective = found.metadata.objective
    peers = objective.gain_digits([item.gain]).signed(item.peers)
    at_its_cost = "" if item.cost is None else f" at a cost of {item.cost:g}"
    return f"a copy gains {objective.gain_text(item.gain)} {moments(item)}, where its peers gain {peers}{at_its_cost}"


def alarm(found: Items, item: RatedItem) -> str:
    if "too strong" not in item.verdicts:
        return f"{item.name} is a must-have: {doing_without(found, item)}."
    text = f"{item.name} is too strong{'' if item.cost is None else ' for its cost'}: {against_peers(found, item)}."
    return f"{text} It is a must-have: {doing_without(found, item)}." if "must-have" in item.verdicts else text


def fair_must_haves(found: Items) -> list[str]:
    fair = [one for one in found.items if one.is_fair_must_have]
    said = [
        f"{one.name} is a must-have, but fair for its cost: {doing_without(found, one)}." for one in fair[:MOST_TOLD]
    ]
    return [*said, f"So too: {some([one.name for one in fair[MOST_TOLD:]])}."] if fair[MOST_TOLD:] else said


def none_too_strong(found: Items) -> str:
    """Say that no item is clearly too strong, or why that can't be told."""
    objective = found.metadata.objective
    optional = sum(one.is_optional for one in found.items)
    if doubtful := found.doubtful:
        names = some([one.name for one in doubtful])
        return f"Can't tell whether any item is too strong: {names} may be, but there were too few cases."
    if found.is_in_doubt:
        untold = f"{len(found.untold):,} of {counted(optional, 'item')} came up too seldom"
        return f"Can't tell whether any item is too strong: {untold if optional else 'no player ever had the choice'}."
    judged = [one for one in found.items if one.for_its_cost]
    if not judged:
        return "No item has peers to be held against."
    best = max(judged, key=lambda one: one.for_its_cost.bounds[0] if one.for_its_cost else 0)
    lead = objective.gain_digits([best.for_its_cost]).signed_with_margin(best.for_its_cost) + objective.gain_suffix
    if len(found.items) == 1:
        return f"{best.name} is not clearly too strong: it is at {lead} on its peers."
    return f"No item is clearly too strong for its cost. The nearest is {best.name}, at {lead} on its peers."
