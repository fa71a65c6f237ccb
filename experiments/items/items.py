"""The `items` experiment: which items a player can't win without, which are too good for their cost, and more."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from evenhand.experiments.export import variant_files
from evenhand.experiments.items.appraiser import MOVE_BUDGET, Appraiser, known
from evenhand.experiments.items.cells import catalogue_of, price_column, rows_of
from evenhand.experiments.items.openings import Opening, openings
from evenhand.experiments.items.pairs import Pair, pairs_among
from evenhand.experiments.items.pricing import USUAL_TRIES, Price, Pricer
from evenhand.experiments.items.rating import Rating
from evenhand.experiments.items.verdicts import RatedItem, Yardstick, usual_worth
from evenhand.experiments.options.assignments import Change
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.options.spelling import bad, flag_of, spelt
from evenhand.experiments.results.documents import Experiment, context_of
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.learners import LEARNED_MOVE
from evenhand.experiments.session.session import Session
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.names import legible, named
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import unknown

GAMES = 20_000  # for the progress bar: the real number follows from a budget
MOST_PRICED = 8
PRICED_FILE = "priced.toml"
FULL_GAMES = 2000  # With fewer asked for, the players get less practice too.
LEAGUE_WORK = 130e9
ADAPTING_WORK = 60e9  # for all the players who do without an item


class Items(Experiment):
    kind: Literal["items"] = "items"
    games: int  # real ones
    distinct_games: int | None = None  # if they and their branches leave nothing to chance
    unfinished: Estimate | None = None  # of the real games
    unfinished_branches: Estimate | None = None
    items: Annotated[list[RatedItem], Field(min_length=1)]  # the most alarming first
    usual: Estimate | None  # the median worth
    cost: str | None  # the TABLE.COLUMN that the costs are from, or their sum
    yardstick: Yardstick | None = None
    has_league: bool = False  # whether a league sought the players, and they adapt
    prices: list[Price] | None = None
    pairs: list[Pair] | None = None
    openings: list[Opening] | None = None

    @property
    def is_empty(self) -> bool:
        return self.games == 0

    @property
    def untold(self) -> list[RatedItem]:
        """Return the items that were on offer too seldom to be rated."""
        return [one for one in self.items if one.is_optional and not (one.gain and one.gain.low is not None)]

    @property
    def doubtful(self) -> list[RatedItem]:
        """Return the items that seem too strong, though chance could explain it."""
        unflagged = [one for one in self.items if "too strong" not in one.verdicts and one.gain and one.bar]
        return [
            one
            for one in unflagged
            if one.for_its_cost and min(_value(one.for_its_cost), _value(one.gain)) > 2 * (one.bar or 0)
        ]

    @property
    def is_in_doubt(self) -> bool:
        """Tell whether too little was measured to say that no item stands out."""
        optional = sum(one.is_optional for one in self.items)
        return 2 * len(self.untold) >= optional or bool(self.doubtful)


def items(
    options: Options,
    effort: Effort,
    session: Session,
    only: Sequence[str] = (),
    price: str | None = None,
    with_pairs: bool = False,
    with_openings: bool = False,
) -> Items:
    """Rate the items. After Ctrl-C, what was finished is marked as partial."""
    base = session.resolve(options)
    has_items = bool(base.match.rulebook.items)
    if not has_items and (only or price or with_pairs or not with_openings):
        raise BadInput(
            f"{base.match.game.title} declares no items. Give it `items` and `move_has_item`, as docs/items.md shows; "
            f"{spelt('openings')} works without."
        )
    wanted = _numbers(base, only)
    catalogue_of(base.match)  # so that a mistyped staple is refused before any play
    column = price_column(base.match, price) if price else None
    if price:
        session.learners.share(base, 1 + USUAL_TRIES * min(MOST_PRICED, len(only) or 2))
    base = session.surveyed(base)
    words = [*(word for one in only for word in ("--only", one)), *(["--price", price] if price else [])]
    words += [flag_of(name) for name, is_on in (("pairs", with_pairs), ("openings", with_openings)) if is_on]
    command = options.command("items", *words, *effort.arguments())

    size = 1 if effort.is_default else min(1, effort.likely / FULL_GAMES)
    best = _with_best_players(base, size * LEAGUE_WORK, session) if has_items and not options.strategies else None
    moves = MOVE_BUDGET / (LEARNED_MOVE if best and best.match.setup.has_learners else 1)
    appraiser = Appraiser(session.learners.ready(best or base), session, moves=moves)
    rating = Rating(appraiser, wanted, size * ADAPTING_WORK if best else 0)
    with session.interruptible() as screening:
        rating.play(effort if has_items else Effort(1))
    found = document(rating, command, wanted)
    more: dict[str, object] = {}
    with session.interruptible() as extras:
        if column and not screening.partial:
            more["prices"] = prices = list[Price]()
            for one in _to_price(found.items, base, column, bool(only)):
                prices.append(Pricer(options, rating, column, one, effort).price())
            more["files"] = _as_variant(options, prices, command, session)
        if with_pairs and not screening.partial:
            optional = [number for number, one in enumerate(rating.measures()) if one.is_optional]
            more["pairs"] = pairs_among(appraiser, optional, wanted or optional, effort)
        if with_openings and not screening.partial:
            more["openings"], opened = openings(appraiser, effort)
            if not has_items:  # then the main run has no branches, and hardly any games
                branched = opened or appraiser.pilot
                more["distinct_games"] = branched.distinct_games
                more["unfinished"] = known(appraiser.pilot, "unfinished")
                more["unfinished_branches"] = known(branched, "unfinished_branches")
    more["partial"] = screening.partial or extras.partial
    return found.model_copy(update=more | context_of(best or base))


def document(rating: Rating, command: str, wanted: Sequence[int] = ()) -> Items:
    """Return what a rating has found of the `wanted` items, or of all."""
    sample = rating.trial.sample()
    every = rating.items()
    facts = {
        "command": command,
        "games": rating.trial.games,
        "distinct_games": sample.distinct_games,
        "unfinished": known(sample, "unfinished"),
        "unfinished_branches": known(sample, "unfinished_branches"),
        "items": sorted([every[number] for number in wanted] or every, key=_urgency, reverse=True),
        "usual": usual_worth(every),
        "cost": " + ".join(rating.catalogue.cost_columns) or None,
        "yardstick": rating.yardstick,
        "has_league": rating.adapts,
    }
    return Items.model_validate(facts | context_of(rating.appraiser.case))


def _urgency(item: RatedItem) -> tuple[bool, bool, bool, float]:
    lead = item.for_its_cost or item.gain
    return item.is_alarming, "must-have" in item.verdicts, lead is not None, _value(lead)


def _value(estimate: Estimate | None) -> float:
    return (estimate and estimate.value) or 0


def _with_best_players(base: Resolved, work: float, session: Session) -> Resolved | None:
    """Seat the best player that a short league finds, which may be the script. Return None if no league can play."""
    if base.build != "python":
        session.progress.note(
            f"Finding good players first. {spelt('strategy')} chooses them instead, which is quicker."
        )
    player = session.learners.best(base, work)
    return replace(base, match=base.match.seating([player])) if player else None


def _numbers(base: Resolved, only: Sequence[str]) -> list[int]:
    names = base.match.rulebook.items
    found = set()
    for name in only:
        if (item := named(name, names)) is None:
            raise bad("only", unknown("item", name, legible(names)))
        found.add(list(names).index(item))
    return sorted(found)


def _to_price(found: Sequence[RatedItem], base: Resolved, column: str, are_asked_for: bool) -> list[RatedItem]:
    table, _, heading = column.partition(".")
    rows = rows_of(base.match, table)
    priced = [one for one in found if one.gain and one.id in rows and not isinstance(rows[one.id][heading], str)]
    if are_asked_for:
        return priced
    weak = [one for one in reversed(priced) if "never worth taking" in one.verdicts]
    return [*(one for one in priced if one.is_alarming), *weak][:MOST_PRICED]


def _as_variant(options: Options, prices: Sequence[Price], command: str, session: Session) -> dict[str, str]:
    costs = {one.cell: one.suggested for one in prices if one.suggested != one.now}
    if not costs:
        return {}
    changes = [Change(cell, cost) for cell, cost in costs.items()]
    heading = f"Written by evenhand items, with the costs of: {command}"
    cells = {cell: int(cost) if cost == int(cost) else cost for cell, cost in costs.items()}
    return variant_files(PRICED_FILE, heading, session.resolve(options.changed(*changes)).match, cells)
