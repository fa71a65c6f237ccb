"""Who wins, and how long does it take?"""

from experiments.options import Options, Resolved, game_count, resolve
from experiments.result import Map, PlaceTotals, Result, Timing
from simcore import plan
from simcore.board import PlaceCount
from simcore.engine import Engine
from simcore.estimates import estimates
from simcore.runner import Run, Watcher, Workers, run
from simcore.tally import Tally

DEFAULT_GAMES = 100_000


def simulate(
    options: Options, games: int | str = DEFAULT_GAMES, workers: Workers | None = None, watcher: Watcher | None = None
) -> Result:
    """Play the games. After Ctrl-C, return those that were finished, marked as partial."""
    watcher, wanted = watcher or Watcher(), game_count(games)
    resolved = resolve(options)
    size = resolved.match.setup.block_size
    blocks = -(-wanted // size)
    for note in resolved.notes:
        watcher.note(note)
    if blocks * size != wanted:
        watcher.note(f"Rounded {wanted:,} up to {blocks * size:,} games: each deal is played in {size} rotations.")
    engine = Engine(resolved.match, resolved.build, watcher.compiling)
    played = run(engine, range(blocks), workers or Workers.checked(), watcher)
    return result_of(resolved, engine, played, partial=played.tally.blocks < blocks)


def result_of(resolved: Resolved, engine: Engine, played: Run, partial: bool) -> Result:
    setup, tally = resolved.match.setup, played.tally
    games = tally.blocks * setup.block_size
    return Result(
        setup=setup,
        games=games,
        finished=tally.sums[plan.FINISHED],
        stalled=tally.sums[plan.STALLS],
        capped=tally.sums[plan.CAPS],
        partial=partial,
        estimates=estimates(tally, engine.measures.ratios, setup.block_size, setup.max_rounds),
        length_histogram=dict(sorted(tally.lengths.items())),
        assumptions=list(resolved.legend.with_status("assumed")),
        legend=resolved.legend,
        map=_map(engine, tally),
        timing=Timing(seconds=round(played.seconds, 6), games_per_second=round(games / played.seconds, 1)),
    )


def _map(engine: Engine, tally: Tally) -> Map | None:
    board, counts = engine.match.rulebook.board, {}
    for name, field in engine.match.game.place_counts.items():
        assert isinstance(field.declared, PlaceCount)
        totals = [tally.sums[column] for column in engine.measures.place_columns[name]]
        counts[name] = PlaceTotals(about=field.declared.about, totals=totals)
    return Map(board=board, counts=counts) if board else None
