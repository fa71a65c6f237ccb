"""The ways that a search found, played against one another and against their equilibrium."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from evenhand.experiments.metagame import naming
from evenhand.experiments.metagame.search import Found
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.results.documents import context_of
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.experiments.tournament.matchups import Matrix, cycle_in, dominant_in, equilibrium_of, mean_of
from evenhand.experiments.tournament.seating import Side
from evenhand.experiments.tournament.tournament import Tournament, matchups_of, score_of
from evenhand.experiments.training.hyperparameters import SETTLED
from evenhand.simcore.setups.setup import Entrant, Frozen
from evenhand.simcore.stats.estimates import Estimate
from evenhand.strategies.learned.binding import Ensemble
from evenhand.strategies.learned.network import Mix

EQUILIBRIUM = "equilibrium"


class Way(Frozen):
    name: str
    about: str
    file: str | None = None  # its player, once the result is saved. A script has none
    faction: str | None = None
    share: float  # of the equilibrium
    score: Estimate  # against the equilibrium
    holds_up: bool
    items: dict[str, int]  # the copies of one typical game


class Meta(Frozen):
    """This is what was found under one set of rules."""

    ways: list[Way]
    builds_decks: bool  # whether each way's items are a list that it builds by its first moves
    matrix: Matrix
    dominant: str | None
    cycle: list[str]
    item_shares: dict[str, float]
    challenger_gain: Estimate | None
    settled: bool
    unfinished: Estimate | None


@dataclass(frozen=True)
class Judge:
    """This plays the ways that a search found, on games that none of them was chosen on."""

    options: Options
    case: Resolved
    player: Entrant  # that the networks build on
    session: Session
    effort: Effort

    def meta(self, found: Found, names: Sequence[str]) -> Meta:
        metadata = self.case.metadata
        ways = dict(zip(names, found.ways))
        sides = {name: Side(self.entrant(way.player, name), way.faction) for name, way in ways.items()}
        has_rivals = not metadata.cooperative and len(ways) > 1
        played = self._tournament(sides) if has_rivals else None
        matrix = played.matrix if played else {name: {} for name in ways}
        shares = {name: way.share for name, way in ways.items()}
        holds_up = {name: way.holds_up for name, way in ways.items()}
        if played and any(way.faction for way in found.ways):
            shares = equilibrium_of(matrix, metadata)
            scores = {name: self._against(matrix[name], shares) for name in ways}
        else:
            scores = {name: self._score(side, found.mix) for name, side in sides.items()}
        if any(way.faction for way in found.ways):
            holds_up = self._near_the_best(scores)
            shares = shares if played else {name: holds_up[name] / sum(holds_up.values()) for name in ways}
        ids = list(self.case.match.rulebook.items)
        listed = [
            Way(
                name=name,
                about=naming.about(way, found.ways, found.builds_decks, list(self.case.match.rulebook.items.values())),
                faction=way.faction,
                share=round(shares[name], 4),
                score=scores[name],
                holds_up=holds_up[name],
                items={ids[item]: copies for item, copies in way.profile.typical.items()},
            )
            for name, way in ways.items()
        ]
        sound = [name for name in ways if holds_up[name]]
        among_sound = {one: {other: matrix[one][other] for other in sound if other in matrix[one]} for one in sound}
        is_alone = len(sound) == 1 < len(ways) and (not played or dominant_in(matrix, metadata) == sound[0])
        takers = {
            item: sum(shares[name] * way.profile.takers.get(at, 0) for name, way in ways.items())
            for at, item in enumerate(ids)
        }
        return Meta(
            ways=listed,
            builds_decks=found.builds_decks,
            matrix=matrix,
            dominant=sound[0] if is_alone else None,
            cycle=cycle_in(among_sound, metadata, SETTLED / 100),
            item_shares={item: round(min(1, share), 4) for item, share in takers.items()},
            challenger_gain=found.challenger_gain,
            settled=found.is_settled,
            unfinished=played.unfinished if played else None,
        )

    def entrant(self, player: Mix | Entrant, name: str) -> Entrant:
        if isinstance(player, Mix):
            player = self.player.with_data(self.case.match.code.store.add(Ensemble([player])))
        return player.labelled(name)

    def _tournament(self, sides: Mapping[str, Side]) -> Tournament:
        body = matchups_of(self.options, self.case, sides, self.effort, self.session, with_alone=False)
        return Tournament.model_validate({"command": "", "of": "strategies", **body, **context_of(self.case)})

    def _score(self, side: Side, equilibrium: Mix) -> Estimate:
        """Return how a way does at a table of the equilibrium or, where all win together, at one of its own."""
        metadata = self.case.metadata
        table = [side.entrant] if metadata.cooperative else [side.entrant, self.entrant(equilibrium, EQUILIBRIUM)]
        factions = [side.faction] if side.faction else []
        seated = replace(self.options, players=self.case.match.setup.players, strategies=table, factions=factions)
        cell = self.session.cell(seated, self.effort)
        joint = metadata.objective.joint_metric
        return cell.estimates[joint] if metadata.cooperative else score_of(cell, side.entrant.label, metadata)

    def _against(self, row: Mapping[str, Estimate], shares: Mapping[str, float]) -> Estimate:
        """Return a faction's result against the equilibrium's. Against itself, it gets an even share."""
        even = self.case.metadata.fair_share(2)
        mirror = Estimate(value=even, low=even, high=even) if even else mean_of(list(row.values()))
        parts = [(share, row.get(other, mirror)) for other, share in shares.items() if share]
        return Estimate(
            **{
                end: sum(share * (getattr(one, end) or one.value or 0) for share, one in parts)
                for end in ("value", "low", "high")
            }
        )

    def _near_the_best(self, scores: Mapping[str, Estimate]) -> dict[str, bool]:
        objective = self.case.metadata.objective
        best = scores[objective.ranked(scores)[0]]
        point = objective.scale(1, max(one.margin for one in scores.values()), self.effort.games) / 100
        return {name: objective.advantage(one, best).bounds[1] > -SETTLED * point for name, one in scores.items()}
