"""The cost at which an item meets its peers, or at least stops being a must-have."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from evenhand.experiments.items.appraiser import Appraiser
from evenhand.experiments.items.cells import COST_HEADINGS, catalogue_of, rows_of
from evenhand.experiments.items.rating import Rating
from evenhand.experiments.items.verdicts import RatedItem, rated
from evenhand.experiments.options.assignments import Change
from evenhand.experiments.options.options import Options
from evenhand.experiments.session.effort import Effort
from evenhand.simcore.errors import BadInput
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.estimates import Estimate

SHARE = 0.15  # of the main run's budget, for each cost that is tried
PRACTICE = 0.2  # of the main run's, for players to adapt to each
USUAL_TRIES = 6
FEW_PEERS = 12  # So few may gain or lose much as the item's cost changes, and are measured again at each.
NEAR, MIDDLE, FAR = -1, 0, 1  # of the interval of an item's lead: the end that is nearer to none, and so on


class Quote(Frozen):
    cost: float
    worth: Estimate | None = None  # its gain; none if the game refuses that cost, or hardly anyone can then take it
    usual: Estimate | None = None  # what its peers then gain
    without: Estimate | None = None


class Price(Frozen):
    item: str
    cell: str  # as --set takes it
    now: float
    fair: Estimate  # an end is None where the costs that were tried don't bound it; the value, if none is fair
    optional_at: float | None = None  # for a must-have, the nearest cost at which it is none
    suggested: float  # the cost that was tried and came nearest
    curve: list[Quote]  # empty for a must-have that is fair as it is


class Pricer:
    """Costs are tried at whole steps from today's, and all on the same fresh luck."""

    def __init__(self, options: Options, rating: Rating, key: str, item: RatedItem, effort: Effort) -> None:
        table, column = key.split(".")
        match = rating.appraiser.case.match
        row = rows_of(match, table)[item.id]
        allowed = match.game.tables[table].columns[column].range
        assert allowed and allowed.low is not None and allowed.high is not None
        self.options = options
        self.rating = rating
        self.item = item
        self.effort = effort
        self.cell = f"{table}.{row.id}.{column}"
        self.now = row[column]
        self.is_cost = key in rating.catalogue.cost_columns or column.lower() in COST_HEADINGS
        self.step = 1 if allowed.whole else 10 ** math.floor(math.log10(abs(self.now) or 1) - 0.5)
        self.reach = math.ceil((allowed.low - self.now) / self.step), math.floor((allowed.high - self.now) / self.step)
        self._quotes: dict[int, Quote] = {}
        self.is_must_have = "must-have" in item.verdicts
        lead = item.for_its_cost or Estimate()
        self.sign = 1 if self.is_must_have or (lead.value or 0) > 0 else -1

    def price(self) -> Price:
        priced = partial(Price, item=self.item.id, cell=self.cell, now=self.now)
        if self.item.is_fair_must_have:
            return priced(fair=Estimate(value=self.now), suggested=self.now, curve=[])
        way = self._way()
        fair = self._fair(way) if self.item.for_its_cost else Estimate()
        relief = self._first_step(way, self._need) if self.is_must_have else None
        if relief is not None and not self._quotes[relief].worth:  # nobody needs what nobody can take
            relief = None
        best = relief or 0
        if self.item.for_its_cost and (fair.value is not None or relief is None) and self._lead(0, NEAR) > 0:
            tried = [steps for steps in self._quotes if steps * way >= 0]
            best = min(tried, key=lambda steps: (abs(self._lead(steps, MIDDLE)), abs(steps)))
        return priced(
            fair=fair,
            optional_at=None if relief is None else self._cost(relief),
            suggested=self._cost(best),
            curve=[quote for _, quote in sorted(self._quotes.items())],
        )

    def _fair(self, way: int) -> Estimate:
        if self._lead(0, NEAR) <= 0:  # today's cost may be fair, and so may some on each side of it
            ends = self._crossing(-way, NEAR), self._crossing(way, FAR) if self._lead(0, FAR) > 0 else self.now
            low, high = ends[::way]
            return Estimate(value=self.now, low=low, high=high)
        near, value, far = (self._crossing(way, end) for end in (NEAR, MIDDLE, FAR))
        if near is None:
            near = self._cost(way * max(way * steps for steps in self._quotes))
        low, high = (near, None if value is None else far)[::way]
        return Estimate(value=value, low=low, high=high)

    def _way(self) -> int:
        """Return which way the number should go. A strong item's cost goes up; any other column is tried both ways."""
        if self.is_cost:
            return self.sign
        measure = partial(self._lead, end=MIDDLE) if self.item.for_its_cost else self._need
        up, down = (self._within(steps) for steps in (2, -2))
        return 1 if measure(up) <= measure(down) else -1

    def _first_step(self, way: int, measure: Callable[[int], float]) -> int | None:
        """Return the nearest step at which a measure changes sign, by doubling and then by bisection."""
        is_ahead = measure(0) > 0
        before = after = 0
        while (measure(after) > 0) == is_ahead:
            before, after = after, self._within(2 * after or way)
            if after == before:
                return None
        while abs(after - before) > 1:
            middle = (before + after) // 2
            before, after = (middle, after) if (measure(middle) > 0) == is_ahead else (before, middle)
        return after

    def _crossing(self, way: int, end: int) -> float | None:
        """Return the cost at which an end of the lead's interval first changes sign."""
        after = self._first_step(way, partial(self._lead, end=end))
        if after is None:
            return None
        before = after - way
        here, there = self._lead(before, end), self._lead(after, end)
        if math.isinf(here - there):  # it goes off offer in between
            is_fair = self._lead(before, NEAR) <= 0
            return self._cost(after) if end == FAR else self._cost(before) if end == NEAR or is_fair else None
        return self._cost(before + way * here / (here - there))

    def _lead(self, steps: int, end: int) -> float:
        """Return how far it stands out from its peers, in the way that it does today."""
        quote = self._quoted(steps)
        if quote.worth is None or quote.usual is None:
            return -self.sign * math.inf
        lead = quote.worth.less_independent(quote.usual)
        return self.sign * (lead.bounds[0], lead.value or 0, lead.bounds[1])[1 + self.sign * end]

    def _need(self, steps: int) -> float:
        """Return by how much doing without it costs more than a must-have does."""
        without = self._quoted(steps).without if steps else self.item.without
        return ((without and without.value) or 0) - self.rating.yardstick.must_have

    def _quoted(self, steps: int) -> Quote:
        if steps not in self._quotes:
            self._quotes[steps] = self._quote(self._cost(steps))
        return self._quotes[steps]

    def _quote(self, cost: float) -> Quote:
        base = self.rating.appraiser
        session = base.session
        try:
            case = session.resolve(self.options.changed(Change(self.cell, cost)))
        except BadInput:
            return Quote(cost=cost)
        if self.rating.adapts:
            player = base.case.match.setup.strategies[0]
            player = (
                session.learners.league(case, player, PRACTICE * self.rating.practice) if cost != self.now else player
            )
            case = replace(case, match=case.match.seating([player]))
        measures = self.rating.measures()
        groups = self.rating.catalogue.groups
        group = [number for number, one in enumerate(measures) if groups.get(one.id) == self.item.group]
        own = [one.id for one in measures].index(self.item.id)
        appraiser = Appraiser(case, session, group if len(group) <= FEW_PEERS else [own], base.moves)
        appraiser.case = appraiser.reseeded("pricing")
        appraiser.repeatable = base.repeatable
        for number, one in zip(appraiser.subjects, appraiser.appraise(self.effort, SHARE)):
            measures[number] = one
        found = rated(measures, catalogue_of(case.match), self.rating.yardstick)[own]
        return Quote(cost=cost, worth=found.gain, usual=found.peers, without=found.without)

    def _within(self, steps: int) -> int:
        return min(max(steps, self.reach[0]), self.reach[1])

    def _cost(self, steps: float) -> float:
        cost: float = round(self.now + steps * self.step, 9)
        return cost
