"""All that a balance report needs, in about a minute.

Each part gets a share of a budget of moves, not of time, so that the same command gives the same report anywhere.
"""

import math
from dataclasses import replace

import numpy as np

from evenhand.experiments.options.assignments import Change
from evenhand.experiments.options.lineups import StrategySpec, line_up
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.results.documents import Cell, Document, context_of
from evenhand.experiments.results.simulation import Simulation
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.experiments.session.trial import SLOW_GAMES
from evenhand.experiments.simulate import note_rounding
from evenhand.experiments.study.course import Course, Curves, Notable, Observer
from evenhand.experiments.tournament.tournament import (
    Tournament,
    entrants_of,
    restrictions,
    score_of,
    splits,
    strategy_matchups,
)
from evenhand.simcore.kernel.recording import MAX_POINTS, MOVES, ROUNDS
from evenhand.simcore.running.engine import Keep
from evenhand.simcore.setups.setup import Entrant, Frozen
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.rows import GameRows

MOVE_BUDGET = 200_000_000
MAIN, COUNTS, MATCHUPS, KINDS, LADDER, SEARCH = 0.25, 0.2, 0.12, 0.15, 0.03, 0.25
GAMES, PILOT = 1_000_000, 200


class Rung(Frozen):
    """One player's win rate or payoff at a table of others. In a solo or co-operative game, it takes every seat."""

    player: str
    among: str | None
    games: int
    score: Estimate


class Study(Document):
    command: str
    replay_command: str  # but for its index
    result: Simulation
    by_players: dict[int, Cell]
    matchups: Tournament | None
    move_kinds: Tournament | None
    ladder: list[Rung]
    course: Course | None
    curves: dict[str, Curves]
    notables: list[Notable]


class _Budget:
    def __init__(self, moves_a_game: float) -> None:
        self.moves = moves_a_game + 20  # setting up and counting take about that long

    def games(self, share: float, setups: float = 1, least: int = 200, most: int = 200_000) -> Effort:
        games = min(most, max(least, MOVE_BUDGET * share / (self.moves * setups)))
        return Effort(int(float(f"{games:.1g}")))


def study(options: Options, effort: Effort, session: Session) -> Study:
    """`effort` is for the main run. If it is the default, that too is cut to the budget."""
    base = session.surveyed(session.resolve(options))
    match, command = base.match, options.command("report", *effort.arguments())
    game, setup = match.game, match.setup
    searches = any(strategy.is_slow for strategy in match.strategies)
    session.learners.share(base, len(game.players) + len(game.kinds))
    note_rounding(session, effort, setup.block_size)
    budget, long_game = _pilot(base, 8 if searches else PILOT, session)
    if searches:
        budget.moves = math.inf
    if effort.is_default:
        effort = Effort(SLOW_GAMES) if searches else budget.games(MAIN, least=1000, most=GAMES)
    is_fixed = options.players is not None or len(options.strategies) > 1
    counts = [] if is_fixed else [n for n in game.players if n != setup.players and n >= len(options.factions)]
    each_count = budget.games(COUNTS, sum(counts) / setup.players or 1)
    session.progress.expect(effort.likely + len(counts) * each_count.games)

    observer = Observer(stride=math.ceil(long_game / MAX_POINTS))
    keep = Keep(rows=True, points=long_game // observer.stride, stride=observer.stride)
    trial = session.trial(base, keep=keep, each=lambda chunk: observer.take(GameRows(match, chunk.rows)))
    result = trial.play(effort).result()
    by_players = {count: session.cell(replace(options, players=count), each_count) for count in counts}
    by_players[setup.players] = Cell(games=result.games, estimates=result.estimates)

    free = replace(options, players=setup.players, factions=(), fixed_seats=False)
    if len(options.strategies) == 1:  # it meets the game's own scripts
        own = setup.strategies[0]
        rivals = [
            StrategySpec(name) for name in match.code.strategies(setup.mode) if name != own.label and not searches
        ]
        free = replace(free, strategies=[own, *rivals] if rivals else ())
    head, matchups, kinds = {"command": command, **context_of(base)}, None, None
    entrants = len(entrants_of(free, base))
    has_play = result.finished and base.legend.has_decisions
    if has_play and not result.is_joint and entrants > 1:
        each = budget.games(MATCHUPS, math.comb(entrants, 2) * len(splits(setup.players)))
        matchups = Tournament.model_validate(head | strategy_matchups(free, base, each, session, with_alone=False))
    if has_play and setup.players > 1 and game.kinds and not searches:
        each = budget.games(KINDS, len(game.kinds))
        kinds = Tournament.model_validate(head | restrictions(free, base, list(game.kinds), each, session))
    return Study(
        command=command,
        replay_command=options.command("replay"),
        result=result,
        by_players=dict(sorted(by_players.items())),
        matchups=matchups,
        move_kinds=kinds,
        ladder=_ladder(free, base, result.is_joint, budget, session) if has_play and not searches else [],
        course=observer.course(),
        curves=observer.curves(),
        notables=observer.notables(),
    )


def _pilot(base: Resolved, games: int, session: Session) -> tuple[_Budget, int]:
    """What a game costs, and how many rounds a long one takes."""
    chunks = []
    session.trial(base, keep=Keep(rows=True), each=lambda chunk: chunks.append(chunk.rows)).play_to(games)
    cells = np.concatenate(chunks)
    return _Budget(float(cells[:, MOVES].mean())), max(1, int(np.percentile(cells[:, ROUNDS], 95)))


def _ladder(options: Options, base: Resolved, is_joint: bool, budget: _Budget, session: Session) -> list[Rung]:
    """Luck against skill: `random`, the first player's script and `search`, each against the next."""
    match, players = base.match, base.match.setup.players
    own = match.setup.strategies[0]
    if own.name == "random":
        own = _entrant(base, StrategySpec(next(iter(match.code.strategies(match.setup.mode)))))
    decisions = (
        budget.moves / (1 if is_joint else players) / 2
    )  # each of which costs about half a game for each one imagined
    imagined = int(float(f"{min(400, max(20, MOVE_BUDGET * SEARCH / (400 * decisions * budget.moves / 2))):.1g}"))
    random = _entrant(base, StrategySpec("random"))
    search = StrategySpec("search", options=[Change("budget", imagined)])
    scripted, searched = budget.games(LADDER, 4), budget.games(SEARCH, imagined * decisions / 2, 40, 4000)
    steps = [("random", random, own, scripted)] if own.name != "random" or is_joint else []
    if own.name != "random":
        steps.append((own.label, own, random, scripted))
    steps.append((search.spec, _entrant(base, search), own, searched))
    rungs = []
    for name, player, among, effort in steps:
        table = [player] if is_joint else [player.labelled("_alone"), among]
        cell = session.cell(replace(options, strategies=table), effort)
        score = cell.estimates[base.legend.joint_metric(players)] if is_joint else score_of(cell, "_alone", base.legend)
        rungs.append(Rung(player=name, among=None if is_joint else among.label, games=cell.games, score=score))
    return rungs


def _entrant(base: Resolved, spec: StrategySpec) -> Entrant:
    return line_up(base.match.code, base.match.setup.mode, 1, [spec], base.match.rulebook)[0]
