"""Plans from luck: in a short game, the lines of moves with which random play happened to do far better than usual.

Some rewards need several particular moves in one order, which no plan about how often to make each can find.
"""

import math
from collections import Counter
from collections.abc import Mapping

import numpy as np

from evenhand.experiments.training.calibration import Calibration
from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.evaluation import Competitor
from evenhand.experiments.training.hyperparameters import LINE_DECISIONS, LINES, RUN_LENGTHS, WINDFALL
from evenhand.experiments.training.setup import TrainingSetup
from evenhand.experiments.training.trajectories import Trajectories, collect
from evenhand.simcore.kit.moves import unpack
from evenhand.simcore.setups.players import Script
from evenhand.strategies.learned.binding import kinds_of
from evenhand.strategies.learned.network import Network, Plan
from evenhand.strategies.learned.records import MAX_LINE

Line = tuple[int, ...]


def lucky_lines(setup: TrainingSetup, calibration: Calibration, purpose: str, work: float, crew: Crew) -> list[Plan]:
    """Return plans to open with the few most promising lines, from so much work of random play."""
    if calibration.decisions / calibration.players > MAX_LINE:
        return []
    decisions = min(LINE_DECISIONS, int(work / calibration.move_work))
    has_progress = setup.viewer.game.has_progress
    # A win over a script is rarer than one over random play, and so tells more. A script's moves aren't recorded.
    script = Competitor(setup.start) if isinstance(setup.start.player, Script) and not has_progress else None
    table = setup.table(setup.competitor(Network.blank(0)), script)
    seen = collect(setup.evaluator.engine(table, purpose), decisions, 1, crew)
    lines = _windfalls(seen) if has_progress else _unbeaten(seen)
    kinds = {kind: name for name, kind in kinds_of(setup.viewer).items()}
    return [Plan(about=f"open with {_words(line, kinds)}", clauses=(), line=line) for line in lines[:LINES]]


def _words(line: Line, kinds: Mapping[int, str]) -> str:
    names = []
    for kind, *details in map(unpack, line):
        given = ", ".join(map(str, np.trim_zeros(details, "b")))
        names.append(f"{kinds[kind]}({given})" if given else kinds[kind])
    return f'the moves "{", ".join(names)}"'


def _windfalls(seen: Trajectories) -> list[Line]:
    """Return the openings that end in a windfall of `progress`, the shortest first."""
    steps = seen.transitions[np.lexsort((seen.transitions["seat"], seen.transitions["game"]))]
    goes_on = (np.diff(steps["game"]) == 0) & (np.diff(steps["seat"]) == 0)
    if not goes_on.any():
        return []
    gains = np.diff(steps["own"]) * goes_on
    usual = np.percentile(abs(gains[goes_on]), 98)
    starts = np.flatnonzero(np.concatenate([[True], ~goes_on]))
    moves = seen.actions["move"][steps["chosen"]]
    ends = np.flatnonzero(gains > WINDFALL * usual)
    lines = {tuple(moves[starts[starts.searchsorted(end, "right") - 1] : end + 1].tolist()) for end in ends[:1000]}
    return sorted((line for line in lines if len(line) <= MAX_LINE), key=lambda line: (len(line), line))


def _unbeaten(seen: Trajectories) -> list[Line]:
    """Return the runs of a seat's moves that won every time, and too often for chance, the commonest first."""
    moves = seen.actions["move"][seen.transitions["chosen"]].tolist()
    played = {key: [moves[index] for index in own] for key, own in seen.by_seat().items()}
    wins, losing = Counter[Line](), set[Line]()
    winners = seen.winners.tolist()
    won = {(game, seat) for game, seat in played if winners[game] >> seat & 1}
    if not 0 < len(won) < len(played):
        return []
    for key, own in played.items():
        runs = {tuple(own[at : at + length]) for length in RUN_LENGTHS for at in range(len(own) - length + 1)}
        (wins if key in won else losing).update(runs)
    by_chance = math.log(1 + len(wins)) / math.log(len(played) / len(won))
    lines = [line for line, count in wins.items() if count > by_chance and line not in losing]
    return sorted(lines, key=lambda line: (-wins[line], line))
