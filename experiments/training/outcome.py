"""What a league hands back: the player to save, its gain on the start, and whether play has settled."""

from dataclasses import dataclass

from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.evaluation import Competitor
from evenhand.experiments.training.hyperparameters import MASTERED, MOST_GAMES, SETTLED, TEST_LOOKS
from evenhand.experiments.training.lineage import Lineage
from evenhand.experiments.training.pool import Member, Pool, mix_of
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.estimates import Estimate
from evenhand.strategies.learned.network import Mix


class Standing(Frozen):
    """This describes a member of the pool at the end."""

    name: str
    plans: list[str]
    share: float  # Of the equilibrium.
    saved_share: float  # Of the player that is handed back.


@dataclass(frozen=True)
class Challenge:
    gain: Estimate  # On the pool's equilibrium.
    is_credible: bool  # Whether the challenger had practice enough to find something, and as much as any member.


@dataclass
class Log:
    """This records what a league has tried so far."""

    screened: set[str]  # Plans, in words.
    learned: dict[str, None]  # Those that a learner started from, in order.
    moves: int = 0  # Those that all its learners practised.
    challenge: Challenge | None = None  # The latest, while no learner has practised since.


@dataclass(frozen=True)
class Outcome:
    mix: Mix
    gain: Estimate  # Over the start.
    has_improved: bool  # If not, the mix plays as the start does.
    lineage: Lineage  # That of the mix's main network, or else of the best that was learned.
    pool: list[Standing]
    challenger_gain: Estimate | None
    is_settled: bool
    is_struggling: bool  # It is far behind a script, or hardly ever wins. Its challengers then prove nothing.
    plans_tried: int
    plans_learned: list[str]
    moves: int


def outcome_of(pool: Pool, start: Member, log: Log, purpose: str, games: int, crew: Crew) -> Outcome:
    """Return the pool's best player or mix, or the start unless that clearly beats it on fresh games."""
    best = pool.best()
    if all(member is start for member, _ in best):
        best = [(pool.champion, 1.0)]
    mix = mix_of(best)
    gain = _tested(pool, pool.setup.competitor(mix), start.competitor, purpose, games, crew)
    has_improved = gain.bounds[0] > 0
    saved = dict(best) if has_improved else {start: 1.0}
    lineage = max((pair for pair in best if pair[0].lineage), key=lambda pair: pair[1])[0].lineage
    assert lineage and start.mix
    standings = [
        Standing(
            name=one.name,
            plans=list(one.lineage.plans if one.lineage else ()),
            share=share,
            saved_share=saved.get(one, 0),
        )
        for one, share in zip(pool.members, pool.shares.tolist())
    ]
    return Outcome(
        mix=mix if has_improved else start.mix,
        gain=gain,
        has_improved=has_improved,
        lineage=lineage,
        pool=standings,
        challenger_gain=log.challenge.gain if log.challenge else None,
        is_settled=_is_settled(pool, log.challenge),
        is_struggling=pool.is_struggling(),
        plans_tried=len(log.screened | log.learned.keys()),
        plans_learned=list(log.learned),
        moves=max(log.moves, lineage.moves),
    )


def _tested(pool: Pool, player: Competitor, start: Competitor, purpose: str, games: int, crew: Crew) -> Estimate:
    """Return a player's gain on the start. While a gain that matters is neither shown nor ruled out, play more."""
    for look, times in enumerate(TEST_LOOKS):
        gain = pool.setup.gain(player, start, f"{purpose} {look}", min(MOST_GAMES, times * games), crew)
        if gain.bounds[0] > 0 or gain.bounds[1] < MASTERED * pool.point or gain.margin < pool.point:
            break
    return gain


def _is_settled(pool: Pool, challenge: Challenge | None) -> bool:
    """Say whether a credible challenger gained little, and no member gains much on the player that is saved."""
    if not (challenge and challenge.is_credible) or pool.is_struggling():
        return False
    gain, little = challenge.gain, SETTLED * pool.point
    is_far_weaker = (gain.value or 0) < -little
    return gain.bounds[1] < little and not is_far_weaker and pool.most_gained_on(pool.best()) < SETTLED / 100
