"""A league's features, budget and reward scales. They follow from a sample of the game, and never from the clock."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.descriptors import BOARD, Descriptors
from evenhand.experiments.training.evaluation import Competitor, Evaluator
from evenhand.experiments.training.feature_selection import action_features, observation_features, within_capacity
from evenhand.experiments.training.hyperparameters import (
    BITS_TO_DOUBLE,
    FEW_MOVES,
    LATER_EPSILON,
    LEAGUE_NEEDS,
    LEAGUE_WORK,
    LEAST_MOVES,
    MANY_MOVES,
    MIN_REWARD_SCALE,
    MOST_OVERRUN,
    MOST_TRIED,
    REWARD_STDS,
    SAMPLE_DECISIONS,
    SAMPLE_EPSILON,
    SAMPLE_GAMES,
    SAMPLE_OBSERVATIONS,
    SAMPLE_PRIOR_WEIGHT,
    SHAPING_STDS,
)
from evenhand.experiments.training.loops import position_keys
from evenhand.experiments.training.trajectories import Trajectories, collect
from evenhand.experiments.training.workload import CHECKED_AFTERSTATE, PLAYING_SHARE, move_work
from evenhand.simcore.errors import BadInput
from evenhand.simcore.kernel.viewing import Viewer, viewer_for
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import MAX_KINDS
from evenhand.simcore.kit.piles import TrackedPile
from evenhand.simcore.kit.secrets import Secrets
from evenhand.simcore.kit.views import layout_of
from evenhand.simcore.records.record import parts_of
from evenhand.simcore.running.engine import CHECKED
from evenhand.simcore.setups.players import Learned
from evenhand.simcore.setups.setup import Entrant
from evenhand.strategies.learned.binding import Ensemble, kinds_of
from evenhand.strategies.learned.network import LEAD_GAIN, NONE, ON_POLICY, VALUE_GAIN, Feature, Mix, Network
from evenhand.strategies.learned.records import MAX_AFTERSTATES, observation_for


class NothingToLearn(BadInput):
    pass


@dataclass(frozen=True)
class Calibration:
    sample: Trajectories
    features: list[Feature]
    afterstate_kinds: list[str]
    players: int
    is_cooperative: bool
    move_work: float  # The work of training on one decision.
    script_work: float  # That of a script's decision.
    decisions: float  # The mean for one game, over all seats.
    active_rows: float  # The mean for one observation.
    # The others stay as a league's first sample gave them.
    natural_work: float  # What one learner needs to master the game, going by how much there is to see.
    lead_scale: float
    reward_mean: float
    reward_scale: float

    def with_scales_of(self, first: "Calibration") -> "Calibration":
        kept = "natural_work", "lead_scale", "reward_mean", "reward_scale"
        return replace(self, **{name: getattr(first, name) for name in kept})

    @property
    def league_work(self) -> float:
        """Return a league's budget at an effort of 1."""
        return min(LEAGUE_WORK, LEAGUE_NEEDS * self.natural_work)

    @property
    def spare_effort(self) -> float:
        """Return how many times its budget a league may take."""
        return min(MOST_OVERRUN, LEAGUE_WORK / self.league_work)

    @property
    def game_work(self) -> float:
        """Return the work of a game that nobody learns from."""
        return max(PLAYING_SHARE * self.move_work, self.script_work / 2) * self.decisions

    def work_among(self, rival: Competitor | None) -> float:
        """Return the work of one of a learner's decisions, with the rivals' decisions that come with it."""
        if rival is None:
            return self.move_work
        is_learned = isinstance(rival.entrant.player, Learned)
        return self.move_work + (self.players - 1) * (
            PLAYING_SHARE * self.move_work if is_learned else self.script_work
        )


def has_secrets(game: Game) -> bool:
    """Say whether a seat can know what another doesn't. Only then can bluffing pay."""
    is_private = any(part.sight.seen_by not in ("all", "nobody") for part in layout_of(game.state))
    return is_private or game.has_redeal or any(any(parts_of(game.state, kind)) for kind in (Secrets, TrackedPile))


def calibrate(
    evaluator: Evaluator,
    player: Entrant,
    script_work: float,
    start: Network | None,
    purpose: str,
    size: float,
    crew: Crew,
) -> Calibration:
    """Sample some games, with a few random moves, and measure them. `size` is a share of the usual sample.

    They are played by `start`, if there is one. Otherwise they follow the guide with `SAMPLE_PRIOR_WEIGHT`, which is
    not the weight that training starts with, or are random if there is no guide.
    """
    game = evaluator.match.game
    players = evaluator.match.setup.players
    viewer = viewer_for(game, evaluator.match.rulebook)
    prior_weight = SAMPLE_PRIOR_WEIGHT if is_guided(player) else 0
    network = start.with_sampling(**ON_POLICY) if start else Network.blank(prior_weight)
    mistakes = LATER_EPSILON if start else SAMPLE_EPSILON
    sampler = Competitor(player.model_copy(update={"mistakes": mistakes}), Ensemble([Mix.of(network)]))
    decisions, games, observations = (
        math.ceil(size * most) for most in (SAMPLE_DECISIONS, SAMPLE_GAMES, SAMPLE_OBSERVATIONS)
    )
    keys = position_keys(network.features, viewer) if network.features else None
    seen = collect(evaluator.engine([sampler], purpose), decisions, games, crew, observations, keys)
    if not len(seen.observations):
        raise NothingToLearn(f"{game.title} has no decisions, so there is nothing to learn.")
    seat_at = game.state._fields["seat"].offset
    seats = seen.observations[:, 0, observation_for(game)._fields["copy"].offset + seat_at].astype(np.int64)
    of_moves = list(action_features(viewer, seen.actions["move"], seen.actions["item"]))
    found = within_capacity(observation_features(viewer, seen.observations, seats), of_moves)
    active_rows = sum(one.rows for one in found)
    entropy = sum(one.entropy for one in found)

    afterstate_kinds = start.afterstate_kinds if start else []
    if not start and not is_guided(player):
        afterstate_kinds = _afterstate_kinds(viewer, of_moves, seen)
    choices = np.diff(seen.transitions["first_action"], append=len(seen.actions))
    is_tried = np.isin(seen.actions["move"] % MAX_KINDS, [kinds_of(viewer).get(name, -1) for name in afterstate_kinds])
    tries = (is_tried & np.repeat(choices <= MAX_AFTERSTATES, choices)).sum() / len(choices)
    if evaluator.build in CHECKED:
        tries *= CHECKED_AFTERSTATE
    work = move_work(game, len(found), active_rows, choices.mean(), tries, script_work if is_guided(player) else 0)
    reward_mean = 1 / players
    reward_scale = 1.0
    if not game.objective.fair_share(players) or evaluator.survey.cooperative:
        # Results are scaled so that they stray about as far as a duel's wins and losses do.
        spread = REWARD_STDS * float(seen.results.std())
        reward_mean = float(seen.results.mean())
        reward_scale = max(game.objective.noticeable(MIN_REWARD_SCALE), spread) or 1.0
    return Calibration(
        sample=replace(seen, observations=seen.observations[:0].copy()),  # they are large, and no longer needed
        features=[*(one.feature for one in found), *of_moves, *_lookahead_features(afterstate_kinds)],
        afterstate_kinds=afterstate_kinds,
        players=players,
        is_cooperative=evaluator.survey.cooperative,
        move_work=work,
        script_work=script_work,
        decisions=seen.decisions / seen.games,
        active_rows=active_rows,
        natural_work=work * LEAST_MOVES * 2 ** min(60, entropy / BITS_TO_DOUBLE),
        lead_scale=SHAPING_STDS * float((seen.transitions["own"] - seen.transitions["rivals"]).std()) or 1.0,
        reward_mean=reward_mean,
        reward_scale=reward_scale,
    )


def is_guided(player: Entrant) -> bool:
    return not player.base.is_random


def _afterstate_kinds(viewer: Viewer, features: Sequence[Feature], seen: Trajectories) -> list[str]:
    """Choose the kinds of move whose afterstates are tried.

    A kind needs them if its details point at something, such as a place, so that a move's number says little of what it
    does. They cost more than the rest of a decision. So cards, which a table describes, are learned without, and so are
    a few moves where `progress` shows the way, and a kind that comes in crowds. If any kind needs them, the cheap ones
    get them too.
    """
    game = viewer.game
    moves = seen.actions["move"]
    choices = np.diff(seen.transitions["first_action"], append=len(moves))
    decisions = np.repeat(np.arange(len(choices)), choices)
    descriptors = Descriptors(viewer)
    details = [(one.name.split()[1], descriptors.source_of(one)) for one in features if one.form == "number"]
    of_places = {name for name, source in details if source == BOARD}
    numbered = {name for name, source in details if source is None}
    used = {one.name.split()[1] for one in features}
    needing = []
    cheap = []
    for name, kind in kinds_of(viewer).items():
        is_own = moves % MAX_KINDS == kind
        if name not in used or is_own.sum() > MANY_MOVES * len(np.unique(decisions[is_own])):
            continue
        distinct = len(np.unique(moves[is_own] if game.kinds else moves))  # without kinds, moves may be plain numbers
        is_obscure = distinct > (FEW_MOVES if game.has_progress else 2) and (name in numbered or not game.kinds)
        if is_obscure or name in of_places:
            needing.append(name)
        elif is_own.sum() <= MOST_TRIED * len(choices):
            cheap.append(name)
    return needing + cheap if needing else []


def _lookahead_features(kinds: Sequence[str]) -> list[Feature]:
    words = (NONE, *kinds)
    names = (VALUE_GAIN, LEAD_GAIN) if kinds else ()
    return [Feature(name=name, of_move=True, form="word", words=words, buckets=len(words)) for name in names]
