"""What would these rule changes do?"""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand.experiments.options.assignments import Change, read_change
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.results.documents import Document
from evenhand.experiments.results.simulation import Simulation
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.experiments.session.trial import Trial
from evenhand.experiments.simulate import note_rounding
from evenhand.simcore.errors import BadInput
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.differences import Difference, Pairing
from evenhand.simcore.stats.estimates import ALPHA, Estimate, metric_names
from evenhand.simcore.stats.keys import key_of

GAMES = 100_000


@dataclass(frozen=True)
class Alternative:
    """Changes that are made together, to be compared with the baseline."""

    name: str
    changes: Sequence[Change | str]


class Candidate(Frozen):
    name: str
    result: Simulation
    differences: dict[str, Difference]


class Comparison(Document):
    kind: Literal["compare"] = "compare"
    command: str
    baseline: Simulation
    candidates: list[Candidate]


def compare(options: Options, alternatives: Sequence[Alternative], effort: Effort, session: Session) -> Comparison:
    """Each change against the baseline, on the same luck. After Ctrl-C, the results are marked as partial."""
    if not alternatives:
        raise BadInput("name at least one change: a variant, a .toml file, another game file, or KEY=VALUE.")
    baseline = session.resolve(options)
    cases = {}
    for one in alternatives:
        try:
            cases[one.name] = session.resolve(options.changed(*one.changes))
        except BadInput as error:
            raise BadInput(str(error) if one.name in str(error) else f"{one.name}: {error}") from error.__cause__
    note_rounding(session, effort, baseline.match.setup.block_size)
    return compared(baseline, cases, effort, session, options.command("compare", *cases, *effort.arguments()))


def read_alternative(given: str | Change) -> Alternative:
    if isinstance(given, Change):
        return Alternative(str(given), [given])
    parts = given.split(" + ")
    if not all(map(str.strip, parts)) or re.match(r"[\w-]+\+[\w.-]+(=|$)(?<!\.toml)(?<!\.py)", given):
        raise BadInput(f'{given}: join changes as in "one + other", with a space on each side of the +.')
    return Alternative(given, [read_change(part) for part in parts])


def compared(
    baseline: Resolved, cases: dict[str, Resolved], effort: Effort, session: Session, command: str
) -> Comparison:
    trial = session.trial(baseline, *cases.values())

    def watched() -> list[Estimate]:
        moves = (found for side in _differences(trial) for name, found in side.items() if key_of(name).is_main_rate)
        return [*trial.win_rates(), *(move for move in moves if move.value is not None)]

    with contextlib.suppress(KeyboardInterrupt):
        trial.partial = True
        trial.play(effort, watched).partial = False
    candidates = [
        Candidate(name=name, result=trial.result(side), differences=differences)
        for side, (name, differences) in enumerate(zip(cases, _differences(trial)), 1)
    ]
    return Comparison(command=command, baseline=trial.result(), candidates=candidates)


def _differences(trial: Trial) -> list[dict[str, Difference]]:
    """With intervals that hold all at once, over every metric of every change."""
    baseline = trial.sample()
    pairings = [Pairing(baseline, trial.sample(side), cross) for side, cross in enumerate(trial.batch.crosses, 1)]
    count = sum(len({*metric_names(baseline.ratios)} & {*metric_names(one.candidate.ratios)}) for one in pairings)
    found = [pairing.differences(ALPHA / count) for pairing in pairings]
    for side, case in enumerate(trial.cases[1:]):
        if case.match.setup == trial.cases[0].match.setup:  # the very same games, so there is no doubt
            found[side] = {
                name: one if one.value is None else Difference(value=0, low=0, high=0)
                for name, one in found[side].items()
            }
    return found
