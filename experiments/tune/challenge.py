"""Checking what `tune` found against a player that it was not tuned for."""

from collections.abc import Sequence
from dataclasses import replace

from evenhand.experiments.options.options import Options
from evenhand.experiments.options.targets import Target
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.keys import key_of

WORK = 110e9
GAMES = 20_000
LEAST_GAMES = 500


class Challenge(Frozen):
    has_improved: bool  # whether a short league found a clearly better player
    estimates: dict[str, Estimate] = {}  # of the targets, with that player in every seat
    broken: list[str] = []  # the metrics that then surely miss their targets


def challenge(options: Options, targets: Sequence[Target], size: float, session: Session) -> Challenge | None:
    """Seat the player of a short league everywhere. There is none for a line-up of several, or that can't learn.

    `size` is the share of the usual work to spend.
    """
    case = session.surveyed(session.resolve(options))
    setup = case.match.setup
    is_about_players = any(key_of(target.metric).kind == "strategy" for target in targets)
    if len(setup.labels) > 1 or setup.has_learners or is_about_players:
        return None
    session.progress.note("Checking that against a fresh challenger.")
    start = setup.strategies[0]
    player = session.learners.best(case, size * WORK)
    if player is None or player is start:
        return Challenge(has_improved=False) if player else None
    seated = replace(options, players=setup.players, strategies=[player], precision=None)
    cell = session.cell(seated, Effort(max(LEAST_GAMES, int(size * GAMES))))
    estimates = {target.metric: cell.estimates[target.metric] for target in targets}
    broken = [target.metric for target in targets if target.is_missed(estimates[target.metric])]
    return Challenge(has_improved=True, estimates=estimates, broken=broken)
