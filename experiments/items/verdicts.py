"""Which items stand out: those that a player can't win without, and those that are too good for their cost."""

import math
from collections.abc import Collection, Sequence
from statistics import median_low
from typing import Literal

from evenhand.experiments.items.appraiser import LEAST_BRANCHES, Item
from evenhand.experiments.items.cells import Catalogue
from evenhand.experiments.items.peers import Camp, Point, Standing, standings
from evenhand.simcore.objective import Objective
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.estimates import Estimate, Sample

Verdict = Literal["must-have", "too strong", "never worth taking", "never used", "never optional", "never on offer"]

LEAST_GAIN = 0.02  # of win rate: a smaller effect changes the winner of fewer than one game in fifty
HARDLY_EVER = 0.01
EVEN_SHARE = 0.5  # With a payoff, a fair share counts as this much of the scale, as it is in an even duel.


class Yardstick(Frozen):
    """This is what gains and losses are held against."""

    usual: Estimate  # what a player gets who does without nothing. More is better
    least: float  # the smallest gain that counts
    must_have: float  # the loss that makes an item one: half of a fair share

    @classmethod
    def of(cls, sample: Sample, objective: Objective) -> "Yardstick":
        usual = sample.estimate("result")
        if objective.is_rate:
            return cls(usual=usual, least=LEAST_GAIN, must_have=(usual.value or 0) / 2)
        margin = sample.as_if_drawn.estimate("own_result").margin
        scale = objective.scale(1, margin, sample.tally.blocks * sample.block_size) if margin < math.inf else 0
        return cls(usual=usual, least=LEAST_GAIN * scale, must_have=EVEN_SHARE * scale / 2)


class RatedItem(Item):
    cost: float | None
    verdicts: list[Verdict]
    group: str | None = None
    camp: Camp | None = None  # if its group falls into two
    peers: Estimate | None = None  # what they gain at its cost
    for_its_cost: Estimate | None = None  # its gain, less theirs
    bar: float | None = None  # that this must surely pass, for it to be too strong
    is_staple: bool = False
    has_adapted: bool = False  # whether the player who did without it had practised that

    @property
    def is_flagged(self) -> bool:
        return bool({"must-have", "too strong", "never worth taking"} & set(self.verdicts))

    @property
    def is_fair_must_have(self) -> bool:
        """Tell whether it is needed only as a game's one large victory card is, and costs what it should."""
        is_judged = self.cost is not None and self.for_its_cost is not None
        return "must-have" in self.verdicts and is_judged and "too strong" not in self.verdicts

    @property
    def is_alarming(self) -> bool:
        return "too strong" in self.verdicts or ("must-have" in self.verdicts and not self.is_fair_must_have)

    @property
    def is_overlooked(self) -> bool:
        """Tell whether the players hardly ever take the item, though taking it would surely pay."""
        return "never used" in self.verdicts and self.gain is not None and self.gain.bounds[0] > self.gain.margin

    @property
    def excess(self) -> float:
        """Return the most by which it could be over the bar, which is below 0 if it surely isn't."""
        return self.for_its_cost.bounds[1] - (self.bar or 0) if self.for_its_cost else math.inf


def rated(
    items: Sequence[Item], catalogue: Catalogue, yardstick: Yardstick, followed: Collection[str] = ()
) -> list[RatedItem]:
    """Judge each item among its peers. Those that were `followed` up on fresh luck are a small family of their own."""
    groups: dict[object, list[Point]] = {}
    for one in items:
        if one.gain and one.gain.margin < math.inf:
            point = Point(one.id, catalogue.costs.get(one.id, 0), one.gain.value or 0, one.gain.margin)
            groups.setdefault((catalogue.groups.get(one.id), one.id in catalogue.costs), []).append(point)
    found = {item: one for group in groups.values() for item, one in standings(group, yardstick.least).items()}
    return [
        _rated(one, found.get(one.id), len(followed if one.id in followed else found), catalogue, yardstick)
        for one in items
    ]


def _rated(item: Item, standing: Standing | None, family: int, catalogue: Catalogue, yardstick: Yardstick) -> RatedItem:
    facts = dict(item) | {
        "cost": catalogue.costs.get(item.id),
        "group": catalogue.groups.get(item.id),
        "is_staple": item.id in catalogue.staples,
    }
    if standing and item.gain:
        lead = item.gain.among(family, is_rate=False).less_independent(standing.peers)
        facts |= {"camp": standing.camp, "peers": standing.peers, "bar": standing.bar, "for_its_cost": lead}
    unjudged = RatedItem.model_validate(facts | {"verdicts": []})
    return unjudged.model_copy(update={"verdicts": verdicts_on(unjudged, yardstick)})


def verdicts_on(item: RatedItem, yardstick: Yardstick) -> list[Verdict]:
    had, taken = (bool(share and share.value) for share in (item.had, item.taken))
    if not item.is_optional:
        return ["never optional" if had or taken else "never on offer"]
    found: list[Verdict] = []
    if item.without and item.without.bounds[0] > yardstick.must_have and not item.is_staple:
        found.append("must-have")
    if item.gain and item.for_its_cost and item.bar is not None:
        if (
            item.for_its_cost.bounds[0] > item.bar
            and item.gain.bounds[0] > yardstick.least
            and not _is_spare(item, yardstick)
        ):
            found.append("too strong")
        if item.for_its_cost.bounds[1] < -(item.bar if item.camp else yardstick.least) and _never_pays(item, yardstick):
            found.append("never worth taking")
    if not item.taken or (item.taken.value or 0) < HARDLY_EVER:
        found.append("never used")
    return found


def _is_spare(item: Item, yardstick: Yardstick) -> bool:
    """Tell whether those who take an item do just as well without it, as when it is one of two equal plans."""
    takers = (item.taken and item.offered and (item.taken.value or 0) * (item.offered.value or 0)) or 0
    return takers > 0.1 and item.without is not None and item.without.bounds[1] < yardstick.least * takers


def _never_pays(item: Item, yardstick: Yardstick) -> bool:
    return item.gain is not None and item.gain.bounds[1] < -yardstick.least / 2


def usual_worth(items: Sequence[Item]) -> Estimate | None:
    """Return the median worth, between the medians of the intervals' ends."""
    worths = [one.worth for one in items if one.branches >= LEAST_BRANCHES and one.worth and one.worth.low is not None]
    if len(worths) < 2:
        return None
    return Estimate(**{end: median_low(getattr(one, end) for one in worths) for end in ("value", "low", "high")})
