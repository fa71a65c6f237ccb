"""Who wins, and how long does it take?"""

from collections.abc import Callable, Sequence

from evenhand.experiments.options.metrics import check_metrics
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.spelling import spelt
from evenhand.experiments.results.simulation import Simulation
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.simcore.running.engine import Keep
from evenhand.simcore.stats.rows import GameRows

GAMES = 100_000


def simulate(
    options: Options,
    effort: Effort,
    session: Session,
    take_rows: Callable[[GameRows], None] | None = None,
    metrics: Sequence[str] = (),
) -> Simulation:
    """Play the games. After Ctrl-C, return those that were finished, marked as partial."""
    resolved = session.resolve(options)
    check_metrics(spelt("metric"), metrics, session.metrics(resolved, metrics))
    note_rounding(session, effort, resolved.match.setup.block_size)
    trial = session.trial(
        resolved, keep=Keep(rows=bool(take_rows), items=bool(take_rows)), take_rows=take_rows, games=effort.games
    )
    with session.interruptible():
        trial.play(effort)
    return trial.result()


def note_rounding(session: Session, effort: Effort, size: int) -> None:
    if effort.games % size and not (effort.precision or effort.is_default):
        whole = -(-effort.games // size) * size
        session.progress.note(
            f"Rounded {effort.games:,} up to {whole:,} games: each deal is played in {size} rotations."
        )
