"""Rating one setup's items: screen them all cheaply, and then look harder at the few that stand out.

Doing without an item is restricted play: Jaffe et al., "Evaluating Competitive Game Balance with Restricted Play",
AIIDE 2012.
"""

from collections.abc import Collection
from dataclasses import replace

from evenhand.experiments.items.appraiser import Appraiser, Item
from evenhand.experiments.items.cells import catalogue_of
from evenhand.experiments.items.verdicts import RatedItem, Yardstick, rated
from evenhand.experiments.session.effort import Effort
from evenhand.simcore.running.branches import Branching
from evenhand.simcore.setups.setup import Entrant
from evenhand.simcore.stats.estimates import Estimate

# Shares of the budget.
SCREENING = 0.6
FOLLOW_UP = 0.3
RESTRICTED = 0.03  # for each item

MOST_FOLLOWED = 12
RESTRICTED_GAMES = 5000  # at most


class Rating:
    """A rating keeps each part as it is finished, so that after Ctrl-C it holds what there is."""

    def __init__(self, appraiser: Appraiser, wanted: Collection[int] = (), practice: float = 0) -> None:
        """The `wanted` items are looked at harder in any case. `practice` is the work for players to adapt with."""
        self.appraiser = appraiser
        self.catalogue = catalogue_of(appraiser.case.match)
        self.trial = appraiser.trial()
        self._wanted = [appraiser.names[number][0] for number in wanted]
        self.practice = practice
        self._numbers = {item: number for number, (item, _) in enumerate(appraiser.names)}
        self._followed: dict[str, Item] = {}
        self._restricted: dict[str, Estimate] = {}

    @property
    def yardstick(self) -> Yardstick:
        return Yardstick.of(self.trial.sample(), self.appraiser.case.metadata.objective)

    @property
    def adapts(self) -> bool:
        return self.practice > 0

    def play(self, effort: Effort) -> None:
        screening = self.appraiser.effort(effort, SCREENING)
        self.appraiser.scout(screening)
        self.appraiser.play(self.trial, screening)
        if not self.trial.distinct_games() and not self.appraiser.is_slow:
            self._follow_up(effort)
            self._do_without(effort)

    def items(self) -> list[RatedItem]:
        found = rated(self.measures(), self.catalogue, self.yardstick, self._followed)
        adapted = self._restricted if self.adapts else {}
        return [one.model_copy(update={"has_adapted": one.id in adapted}) for one in found]

    def measures(self) -> list[Item]:
        """Return what the screening measured, with what has been measured better since."""
        found = {one.id: one for one in self.appraiser.items(self.trial.sample())}
        for item, closer in self._followed.items():
            better = {name: getattr(closer, name) or getattr(found[item], name) for name in ("gain", "without")}
            found[item] = found[item].model_copy(update=better)
        for item, loss in self._restricted.items():
            found[item] = _with_loss(found[item], loss, self.adapts)
        return list(found.values())

    def _follow_up(self, effort: Effort) -> None:
        """Measure again, on fresh luck, the items that are likeliest to be too strong."""
        open_cases = [one for one in self.items() if one.for_its_cost and one.gain and one.excess > 0]
        open_cases.sort(key=lambda one: -_surprise(one))
        suspects = self._wanted or [one.id for one in open_cases if _surprise(one) > -1][:MOST_FOLLOWED]
        if suspects:
            closer = self.appraiser.following_up([self._numbers[item] for item in suspects])
            trial = closer.play(closer.trial(), closer.effort(effort, FOLLOW_UP))
            self._followed = {one.id: one for one in closer.items(trial.sample())}

    def _do_without(self, effort: Effort) -> None:
        """Have one player do without each likely must-have from the start, and adapt to that if it can."""
        setup = self.appraiser.case.match.setup
        if len(setup.labels) > 1 or setup.factions:  # then no one player stands for all
            return
        limit = self.yardstick.must_have
        losses = {one.id: one.without for one in self.items() if one.without and not one.is_staple}
        likely = [item for item, loss in losses.items() if (loss.value or 0) + loss.margin / 2 > limit]
        likely = [item for item in likely if item in self._wanted or not self._wanted]
        for item in likely:
            loss = self._loss_without(item, self.practice / max(2, len(likely)), effort)
            self._restricted[item] = loss.among(len(likely), is_rate=False)

    def _loss_without(self, item: str, work: float, effort: Effort) -> Estimate:
        """Return what a player loses who does without an item, and has practised that with so much work."""
        case, session = self.appraiser.case, self.appraiser.session
        free = case.match.setup.strategies[0]
        habits = {"never": sorted({*free.never, item}), "always": [one for one in free.always if one != item]}
        barred = free.model_copy(update=habits)
        if not work:
            return self._loss(barred, free, effort)
        session.progress.note(f"Teaching a player to do without {case.metadata.name_of('item', item)}.")
        has_rivals = case.match.setup.players > 1
        adapted = session.learners.league(case, barred, work, free if has_rivals else None)
        loss = self._loss(adapted, free, effort)
        can_confuse = has_rivals and case.match.setup.has_learners and not case.metadata.cooperative
        if can_confuse and adapted is not barred and loss.bounds[0] <= self.yardstick.must_have:
            # It may only have led its rivals into positions that they never saw. So they adapt, and it does again.
            free = session.learners.league(case, free, work / 2, adapted)
            loss = self._loss(session.learners.league(case, adapted, work / 2, free), free, effort)
        return loss

    def _loss(self, restricted: Entrant, free: Entrant, effort: Effort) -> Estimate:
        """Return how much less a restricted player gets than usual, among players who aren't restricted."""
        case = self.appraiser.reseeded("restricted")
        case = replace(case, match=case.match.seating([restricted.labelled("_without"), free], seating="rotated"))
        games = self.appraiser.usual_games(RESTRICTED, 0, RESTRICTED_GAMES) if effort.is_default else effort.likely
        own = self.appraiser.session.branched(case, Branching()).play_to(games).sample().estimate("own_result")
        return self.yardstick.usual.less_independent(own)


def _with_loss(item: Item, loss: Estimate, has_adapted: bool) -> Item:
    """Return an item with a better measure of doing without it. What practice makes up for was no gain of its own."""
    before = (item.without and item.without.value) or 0
    if not (has_adapted and item.gain and loss.bounds[1] < before):
        return item.model_copy(update={"without": loss})
    kept = {end: value * max(0, getattr(loss, end)) / before for end, value in item.gain if value is not None}
    gain = Estimate(**kept).at_least(item.gain.margin) if item.gain.bounds[0] > 0 else item.gain
    return item.model_copy(update={"without": loss, "gain": gain})


def _surprise(item: RatedItem) -> float:
    """Return by how many of its own margins an item seems to be over the bar."""
    assert item.for_its_cost and item.gain
    return ((item.for_its_cost.value or 0) - (item.bar or 0)) / item.gain.margin
