"""Which items matter and which are too strong: the answers in sentences, one table, and any pairs and openings."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from evenhand.experiments.items import phrases
from evenhand.experiments.items.items import Items
from evenhand.experiments.items.openings import clearest
from evenhand.experiments.items.verdicts import RatedItem, Verdict
from evenhand.experiments.judging.repeats import how_to_vary, repeats_text
from evenhand.reports.charts import worth
from evenhand.reports.text import findings, tables
from evenhand.reports.text.findings import Finding
from evenhand.reports.views import prices
from evenhand.reports.views.view import Chart, Section, View
from evenhand.simcore.digits import Digits
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import counted, listing, sentence, some

MOST_BARS = 14  # unless more are flagged
MEASURES = ("offered", "taken", "first_round", "had", "win_rate", "worth", "worth_when_taken")
LEADING_MEASURES = ("without", "gain", "for_its_cost")
_PERCENT = Digits(0, rates=True)


def view(found: Items) -> View:
    intro = (
        f"{counted(found.games, 'game')}, each played on from some choices both with an item and without. "
        if found.items
        else ""
    )
    said = [*verdicts(found), *prices.findings(found), *_pair_findings(found), *_opening_findings(found)]
    sections = [*section(found), *prices.section(found), *_pairs(found), *_openings(found)]
    intro += _players(found)
    return View("What each item is worth", found, intro, said, sections, _frames(found), found.command, found.partial)


def _players(found: Items) -> str:
    player = found.setup.strategies[0]
    if not found.has_league:
        return findings.line_up(found)
    if found.setup.has_learners:
        return f"Every seat has the best player that a short league found, which beats {player.base.label}."
    return f"Every seat plays {player.label}, as a short league found no better player."


def verdicts(found: Items) -> Iterator[Finding]:
    section = "items" if found.items else "openings"
    if found.distinct_games:
        advice = how_to_vary(found.metadata, found.setup.strategies)
        yield Finding(repeats_text(found.distinct_games, advice), section, 0)
    yield from findings.unfinished({"games": found.unfinished, "branches": found.unfinished_branches}, section)
    if found.items:
        yield from (Finding(text, "items", 0) for text in [*_answers(found), *_camps(found), *_idle(found)])


def _answers(found: Items) -> Iterator[str]:
    """Say which items a player can't win without, and which are too good for their cost."""
    if found.distinct_games:
        return
    alarms = [one for one in found.items if one.is_alarming]
    yield from (phrases.alarm(found, one) for one in alarms[: phrases.MOST_TOLD])
    for verdict in ("must-have", "too strong"):
        if others := [one.name for one in alarms[phrases.MOST_TOLD :] if verdict in one.verdicts]:
            yield f"{sentence(verdict)} too: {some(others)}."
    if any("must-have" in one.verdicts and "too strong" not in one.verdicts for one in alarms):
        yield "If everyone is meant to take an item, list it in the game's `staples`."
    if _those(found, "too strong") and not found.cost:
        yield "No cost was found, so each is held against all of its group. `item_cost` and `item_group` set its peers."
    yield from phrases.fair_must_haves(found)
    if not _those(found, "must-have"):
        yield from _no_must_have(found)
    elif not any(one.has_adapted for one in found.items):
        yield "The player who did without only made its best other move. One who plans for that may do better."
    if not _those(found, "too strong"):
        yield phrases.none_too_strong(found)
    if found.untold and (_those(found, "too strong") or not found.is_in_doubt):
        yield f"Can't tell, from too few cases: {some([one.name for one in found.untold])}. A larger -n gives more."


def _no_must_have(found: Items) -> Iterator[str]:
    losses = [(one, one.without) for one in found.items if one.without and not one.is_staple]
    if not losses or not found.yardstick:
        return
    objective = found.metadata.objective
    item, loss = max(losses, key=lambda pair: pair[1].value or 0)
    cost = objective.gain_digits([loss]).signed_with_margin(loss).removeprefix("+") + objective.gain_suffix
    if loss.bounds[1] > found.yardstick.must_have:
        yield f"Can't tell whether {item.name} is a must-have: doing without it costs {cost}."
    elif len(found.items) == 1:
        yield f"{item.name} is no must-have: doing without it costs {cost}."
    elif loss.bounds[0] > 0:
        yield f"No item is a must-have. Doing without {item.name} costs most: {cost}."
    else:
        yield "No item is a must-have, and doing without any one costs little or nothing."


def _camps(found: Items) -> Iterator[str]:
    for group in dict.fromkeys(one.group for one in found.items if one.camp):
        camps = [
            [one for one in found.items if (one.group, one.camp) == (group, camp)] for camp in ("stronger", "weaker")
        ]
        if all(camps):
            stronger, weaker = (some([one.name for one in camp]) for camp in camps)
            whose = f"The items of {group}" if len({one.group for one in found.items if one.gain}) > 1 else "The items"
            yield f"{whose} fall into two camps, and each is judged within its own: {stronger} gain more than {weaker}."


def _idle(found: Items) -> Iterator[str]:
    if weak := _those(found, "never worth taking")[::-1]:
        gains = [f"{one.name} ({found.metadata.objective.gain_text(one.gain)})" for one in weak]
        yield f"Never worth taking, for these players, even at the best moment: {some(gains)}."
    if unused := [one for one in _those(found, "never used") if one not in weak]:
        text = f"Never used, or hardly: {some([item.name for item in unused])}."
        if missed := [item.name for item in unused if item.is_overlooked]:
            better = "try -s with a player from evenhand learn" if found.has_league else "try without -s"
            text += f" Taking {some(missed, 'or')} would pay, so the players are at fault: {better}."
        yield text
    for verdict in ("never optional", "never on offer"):
        if idle := _those(found, verdict):
            yield f"{sentence(verdict)}, and so not rated: {some([item.name for item in idle])}."


def _those(found: Items, verdict: Verdict) -> list[RatedItem]:
    return [item for item in found.items if verdict in item.verdicts]


def section(found: Items) -> list[Section]:
    if not found.items:
        return []
    objective = found.metadata.objective
    digits = objective.gain_digits([item.for_its_cost or item.gain for item in found.items])
    has_groups = len({item.group for item in found.items if item.group}) > 1
    rows = {
        item.name: {
            **({"Group": item.group or ""} if has_groups else {}),
            **({"Cost": "" if item.cost is None else f"{item.cost:g}"} if found.cost else {}),
            **({"Without": digits.signed_with_margin(item.without).removeprefix("+")} if found.yardstick else {}),
            "For its cost": digits.signed_with_margin(item.for_its_cost),
            "Gain": _gain(item, digits),
            "Had": _cell(item.had, _PERCENT),
        }
        for item in found.items
    }
    unit = "points of win rate" if objective.is_rate else objective.quantity
    text = [
        f"Without is what one player loses by doing without the item all game, in {unit}. Gain is what one copy does "
        "for its taker at its best moments. For its cost is that, less what its peers gain at the same cost. Had is "
        "the share of players who end with it."
    ]
    if found.distinct_games:
        text.append("These games repeat, so a figure has no interval. It is a rough mean of the same few choices.")
    return [
        Section("items", "What each item is worth", text, _charts(found), [tables.text(rows, "Item")], is_sortable=True)
    ]


def _gain(item: RatedItem, digits: Digits) -> str:
    if item.gain:
        return f"{digits.signed(item.gain)} {phrases.moments(item)}"
    return "can't tell" if item.is_optional else ""


def _charts(found: Items) -> list[Chart]:
    objective = found.metadata.objective
    rated = [item for item in found.items if item.gain or item.is_flagged]
    if not rated:
        return []
    flagged = [item for item in rated if item.is_flagged]
    others = [item for item in rated if not item.is_flagged][: max(3, MOST_BARS - len(flagged))]
    shown = [item for item in rated if item in flagged or item in others]
    limit = found.yardstick.must_have if found.yardstick else None
    draw = partial(worth.two_questions, shown, limit, objective.gain_quantity, objective.gain_unit)
    caption = "Every flagged item, and the strongest of the rest." if len(shown) < len(rated) else ""
    alt = "Bar charts of what doing without each item costs, and of its gain over its peers."
    charts = [Chart("worth", alt, draw, caption, is_wide=True)]
    priced: Sequence[RatedItem] = [item for item in rated if item.cost is not None and item.gain]
    if len({item.cost for item in priced}) > 1:
        labels = "Cost", f"Gain, in {objective.gain_quantity}"
        draw = partial(worth.against_cost, priced, labels, objective.gain_unit)
        alt = "Each item's gain against its cost, with outliers named."
        charts.append(Chart("worth-against-cost", alt, draw, is_wide=True))
    return charts


def _pair_findings(found: Items) -> Iterator[Finding]:
    confirmed = [pair for pair in found.pairs or () if pair.is_confirmed and pair.extra]
    for pair in confirmed:
        names = listing(found.metadata.name_of("item", one) for one in pair.items)
        extra = pair.extra
        more = "more" if pair.value > 0 else "less"
        yield Finding(
            f"{names} are worth {more} together than apart: {found.metadata.objective.gain_text(extra)}.", "pairs", 0
        )
    if found.pairs is not None and not confirmed and not found.distinct_games:
        yield Finding(
            "No pair is clearly worth more or less together than apart.", "pairs" if found.pairs else "items", 0
        )


def _pairs(found: Items) -> list[Section]:
    digits = found.metadata.objective.gain_digits([pair.extra for pair in found.pairs or ()])
    rows = {
        " + ".join(found.metadata.name_of("item", one) for one in pair.items): {
            "Extra": digits.signed_with_margin(pair.extra),
            "Confirmed": "yes" if pair.is_confirmed else "no",
        }
        for pair in found.pairs or ()
    }
    text = (
        "The likeliest pairs, played again on fresh seeds with both, with either and with neither. Extra is what both "
        "are worth, less what each is worth alone. It is confirmed if neither luck explains it, nor that chances "
        "can't add up past 0% or 100%."
    )
    return [Section("pairs", "Pairs", [text], tables=[tables.text(rows, "Pair")])] if rows else []


def _opening_findings(found: Items) -> Iterator[Finding]:
    ranked = [one for one in found.openings or () if one.worth and one.worth.low is not None]
    if found.distinct_games and found.openings:
        return
    if found.openings is not None and len(ranked) < 2:
        yield Finding("This game has no first choice to rate.", "items", 0)
    elif ranked:
        text = "No first choice is clearly better than another."
        if ends := clearest(ranked):
            best, worst = ends
            gains = [found.metadata.objective.gain_text(one.worth) for one in (best, worst)]
            text = f'The clearest good first choice is "{best.name}" ({gains[0]}), '
            text += f'and the clearest bad one "{worst.name}" ({gains[1]}).'
        yield Finding(text, "openings", 0)


def _openings(found: Items) -> list[Section]:
    metadata = found.metadata
    listed = found.openings or []
    digits = metadata.objective.gain_digits([one.worth for one in listed])
    rows = {
        one.name: {
            "Worth": digits.signed_with_margin(one.worth),
            metadata.objective.heading: _cell(one.result, digits),
            "Offered": _cell(one.offered, _PERCENT),
            "Taken": _cell(one.taken, _PERCENT),
        }
        for one in listed
    }
    text = (
        "Each move that the game's first choice offers is played out on the same luck. Its worth is how it does "
        "against the mean of those that are on offer with it."
    )
    return (
        [Section("openings", "First choices", [text], tables=[tables.text(rows, "First choice")], is_sortable=True)]
        if rows
        else []
    )


def _frames(found: Items) -> dict[str, pd.DataFrame]:
    each = (
        ({"item": item.id, "name": item.name, "measure": measure}, getattr(item, measure) or Estimate())
        for item in found.items
        for measure in (*MEASURES, *(LEADING_MEASURES if found.yardstick else ()))
    )
    frames = {
        "items": tables.tidy(each, "item", "name", "measure"),
        "prices": tables.tidy(
            ({"item": p.item, "now": p.now, "suggested": p.suggested}, p.fair) for p in found.prices or ()
        ),
        "pairs": tables.tidy(
            ({"item": pair.items[0], "other": pair.items[1], "confirmed": pair.is_confirmed}, pair.extra or Estimate())
            for pair in found.pairs or ()
        ),
        "openings": tables.tidy(({"opening": one.name}, one.worth or Estimate()) for one in found.openings or ()),
    }
    return {name: frame for name, frame in frames.items() if len(frame)} or {"items": frames["items"]}


def _cell(estimate: Estimate | None, digits: Digits) -> str:
    return digits.value(estimate) if estimate and estimate.value is not None else ""
