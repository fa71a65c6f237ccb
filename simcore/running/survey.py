"""What kind of game this is, from its source and some trial games, whose seed is fixed."""

import contextlib
import io
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from evenhand.simcore.errors import BadInput
from evenhand.simcore.kernel.counting import ALL_ALIKE, FINISHED, LENGTH, NO_WINNER, UNFINISHED, Counts
from evenhand.simcore.kit.strategies import Strategy
from evenhand.simcore.records.record import ArrayOf, copy_of
from evenhand.simcore.running.interrupts import interruptibly
from evenhand.simcore.running.winners import Winners, winners_in_source
from evenhand.simcore.running.workspaces import blank_workspace
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.players import Script
from evenhand.simcore.setups.setup import RANDOM
from evenhand.simcore.stats.estimates import Estimate, Sample
from evenhand.simcore.stats.measures import Measures
from evenhand.simcore.stats.tally import Tally

# These limits apply to each table that is tried.
MOST_GAMES = 1024
MOST_SCRIPTED_GAMES = 64
MOST_ROUNDS = 20_000
MOST_UNFINISHED = 16
NEVER_ENDS = 4  # if none of so many games finishes, more would only be slow
ENOUGH_GAMES = 30  # all won or lost together, to take a game whose source says nothing for co-operative
TOGETHER = {Winners.ALL, Winners.NONE}


@dataclass(frozen=True)
class Survey:
    cooperative: bool  # a solo game is too: it has no draws
    has_decisions: bool
    at_random: dict[str, Estimate]  # in a co-operative game, how random play does
    is_in_doubt: bool = False  # then it is played as competitive, and a run must show that it is

    def confirm(self, match: Match, tally: Tally) -> None:
        """Refuse a run whose games belie the survey, or leave its doubt open."""
        if self.is_in_doubt and tally.sums[FINISHED] and not _has_losers(tally):
            raise which_kind(match)
        if self.cooperative and _has_losers(tally) and declared_kind(match) is None:
            raise BadInput(
                f"{match.game.title} looked co-operative, but in this run some players won while others lost. "
                "Add cooperative=False to its Game(...), or cooperative=True if one player's win is everyone's."
            )


def which_kind(match: Match) -> BadInput:
    return BadInput(
        f"can't tell whether {match.game.title} is co-operative, as no game had both a winner and a loser. "
        "Add cooperative=False to its Game(...) if those games are draws, "
        "or cooperative=True if the players win or lose together."
    )


def declared_kind(match: Match) -> bool | None:
    """Return whether the game is co-operative, if that is known without playing it."""
    game = match.game
    if match.setup.players == 1:
        return True
    if game.cooperative is None and game.payoff:  # such a game need name no winners
        return not isinstance(game.metrics[game.objective.field].kind, ArrayOf)
    return game.cooperative


def survey(match: Match, kernel: Callable[..., int], scripts: Sequence[Strategy]) -> Survey:
    """Find what kind of game this is. `kernel` is the loop with these `scripts`, compiled or not."""
    cooperative = declared_kind(match)
    sample, has_decisions = _play(match, kernel, scripts, cooperative)
    if cooperative is None:
        cooperative = False if _has_losers(sample.tally) else _inferred_kind(match, kernel, scripts, sample.tally)
    return Survey(bool(cooperative), has_decisions, sample.estimates() if cooperative else {}, cooperative is None)


def _inferred_kind(match: Match, kernel: Callable[..., int], scripts: Sequence[Strategy], seen: Tally) -> bool | None:
    """Return whether a game is co-operative, where random play showed no winner beside a loser, or None if unsure."""
    ways = winners_in_source(match)
    if ways == TOGETHER:
        return True
    cases = [match]
    if not _has_both_results(seen):  # a changed setting may have made every game end the same way
        with contextlib.suppress(BadInput):
            if (printed := _as_printed(match)) is not match:
                cases.append(printed)
                ways |= winners_in_source(printed)
                seen += _play(printed, kernel, scripts, None)[0].tally
    for case in cases:
        for script in case.code.strategies(case.setup.mode).values():
            if script.name != "random" and not script.compiled_apart:
                for seats in (1, case.setup.players):
                    if not _has_losers(seen):
                        seen += _play(case, kernel, scripts, None, [script.name] * seats)[0].tally
    if _has_losers(seen) or ways <= {Winners.NONE}:
        return False
    if Winners.SOME in ways:  # beside a joint win and a joint loss, that ending may belong to another mode
        return None if ways >= TOGETHER or Winners.UNKNOWN in ways else False
    if ways == TOGETHER or (_has_both_results(seen) and seen.sums[FINISHED] >= ENOUGH_GAMES):
        return True
    return None


def _has_losers(tally: Tally) -> bool:
    """Return whether any game was won by some players and lost by others."""
    return tally.sums[FINISHED] > tally.sums[ALL_ALIKE]


def _has_both_results(tally: Tally) -> bool:
    """Return whether some games were won, and others were won by nobody."""
    return 0 < tally.sums[NO_WINNER] < tally.sums[FINISHED]


def _as_printed(match: Match) -> Match:
    settings = {name: setting.default for name, setting in match.game.settings.items()}
    if settings == match.setup.settings and not match.setup.tables:
        return match
    return Match.of(match.code, match.setup.model_copy(update={"settings": settings, "tables": {}}))


def _play(
    match: Match,
    kernel: Callable[..., int],
    scripts: Sequence[Strategy],
    cooperative: bool | None,
    seated: Sequence[str] = (),
) -> tuple[Sample, bool]:
    """Play some games, and return their sample and whether anyone had a choice in them.

    The first seats take the scripts that `seated` names, and the others play at random.
    A competitive game stops as soon as both are plain.
    """
    game = match.game
    players = match.setup.players
    names = [*seated, *["random"] * players][:players]
    numbers = [[one.name for one in scripts].index(name) for name in names]
    # They share one label, so they keep their seats, and a block is one game.
    entrants = [RANDOM.with_player(Script(name=scripts[one].name, parameters=scripts[one].defaults)) for one in numbers]
    changes = {"seed": 0, "strategies": entrants, "factions": [], "max_rounds": game.max_rounds}
    most = MOST_SCRIPTED_GAMES if seated else MOST_GAMES
    match = replace(match, setup=match.setup.model_copy(update=changes))
    measures = Measures(match, cooperative=True)
    counts = Counts()
    tally = Tally()
    has_decisions = False
    try:
        work = blank_workspace(match, measures, numbers, [0] * players)
        work.counting.cooperative = True  # only a co-operative game's rates are read
        for player in work.seating.players:
            player.has_habits = True  # so that the loop notes how many moves it had to choose from
        rules = copy_of(match.rulebook.rules)
        while tally.blocks < most and tally.sums[LENGTH] < MOST_ROUNDS and tally.sums[UNFINISHED] < MOST_UNFINISHED:
            work.schedule.first_block = tally.blocks
            work.schedule.blocks = max(1, tally.blocks)
            is_glance = cooperative is False and tally.blocks == 0  # one round usually shows a decision
            work.schedule.max_rounds = 1 if is_glance else game.max_rounds
            with unobserved():
                done = interruptibly(partial(kernel, work, game.state(), rules, counts))
            tally += Tally.of(counts, done, 1, measures.width, measures.pairs)
            has_decisions = any(player.listed for player in work.seating.players)
            if tally.sums[FINISHED] == 0 and tally.blocks >= NEVER_ENDS and has_decisions:
                break
            if has_decisions and (_has_losers(tally) if cooperative is None else not cooperative):
                break
    except Exception:  # a fault is for the run to report, if its own players meet it
        has_decisions = True
    return Sample(tally, measures.ratios, 1, game.max_rounds), has_decisions


@contextlib.contextmanager
def unobserved() -> Iterator[None]:
    """Silence prints and breakpoints.

    Under --debug, a game's prints and breakpoints are for the games that were asked for.
    """
    hook = sys.breakpointhook
    sys.breakpointhook = lambda *args, **kwargs: None
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            yield
    finally:
        sys.breakpointhook = hook
