"""What would these rule changes do?"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import pydantic

from evenhand.experiments.items.changes import ItemChange, changes_of
from evenhand.experiments.options.assignments import Change, parts_in, read_assignment, read_change
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.results.documents import Document
from evenhand.experiments.results.edits import Edit, edits_between
from evenhand.experiments.results.simulation import Simulation
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.experiments.session.trial import Trial
from evenhand.experiments.simulate import note_rounding
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.names import passed_on
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.differences import Difference, Pairing
from evenhand.simcore.stats.estimates import ALPHA, metric_names
from evenhand.simcore.stats.keys import key_of

GAMES = 100_000


@dataclass(frozen=True)
class Alternative:
    """An alternative is a set of changes that are made together, to be compared with the baseline."""

    name: str
    changes: Sequence[Change | str]
    text: str  # as it is written in a command, which is its name too unless it was given one


class Candidate(Frozen):
    name: str
    result: Simulation
    differences: dict[str, Difference]
    edits: list[Edit] | None = None
    items: list[ItemChange] | None = None  # those whose rows differ
    substitutes: list[ItemChange] = []  # the others that are then taken more, or less

    @property
    def is_idle(self) -> bool:
        """Tell whether every result is just the same as the baseline's."""
        return all(not change.value for change in self.differences.values())


class Comparison(Document):
    kind: Literal["compare"] = "compare"
    command: str
    baseline: Simulation
    candidates: list[Candidate] = pydantic.Field(min_length=1)


def compare(options: Options, alternatives: Sequence[Alternative], effort: Effort, session: Session) -> Comparison:
    """Play each change against the baseline, on the same luck. After Ctrl-C, the results are marked as partial."""
    if not alternatives:
        raise BadInput("name at least one change: a variant, a .toml file, another game file, or KEY=VALUE.")
    baseline = session.resolve(options)
    cases = resolved_alternatives(options, alternatives, session)
    note_rounding(session, effort, baseline.match.setup.block_size)
    command = options.command("compare", *dict.fromkeys(one.text for one in alternatives), *effort.arguments())
    comparer = Comparer(baseline, cases, session)
    with session.interruptible():
        comparer.play(effort)
    return comparer.comparison(command)


def resolved_alternatives(
    options: Options, alternatives: Sequence[Alternative], session: Session
) -> dict[str, Resolved]:
    cases = {}
    texts: dict[str, str] = {}
    for one in alternatives:
        if texts.setdefault(one.name, one.text) != one.text:
            raise BadInput(f"two different changes are called {one.name!r}. Give each its own name.")
        try:
            cases[one.name] = session.resolve(options.changed(*one.changes))
        except BadInput as error:
            is_named = one.name == one.text and one.name in str(error)
            raise BadInput(str(error) if is_named else f"{one.name}: {error}") from error.__cause__
    return cases


def read_alternative(given: str | Change) -> Alternative:
    if isinstance(given, Change):
        if isinstance(given.value, Mapping):
            return _named_alternative(given.key, given.value)
        return Alternative(str(given), [given], str(given))
    parts = given.split(" + ")
    if not all(map(str.strip, parts)) or re.match(r"[\w-]+\+[\w.-]+(=|$)(?<!\.toml)(?<!\.py)", given):
        raise BadInput(f'{given}: join changes as in "one + other", with a space on each side of the +.')
    return Alternative(given, [read_change(part) for part in parts], given)


def _named_alternative(name: str, given: Mapping[str, object]) -> Alternative:
    """Join the changes under one name. As among what is set, cells follow whole tables."""
    if name in ("", "baseline"):
        raise BadInput(f"a change can't be called {name!r}. Give it another name.")
    if not given:
        raise BadInput(f'{name}: expected at least one change, as in {{"KEY": value}}.')
    changes = sorted(map(read_assignment, parts_in(given)), key=lambda change: "." in change.key)
    return Alternative(name, changes, " + ".join(map(str, changes)))


class Comparer:
    """This plays a baseline and its candidates on the same luck, and keeps each part as it is finished."""

    def __init__(self, baseline: Resolved, cases: dict[str, Resolved], session: Session) -> None:
        session.learners.share(baseline, 1 + len(cases))
        self._baseline = baseline
        self._cases = cases
        self._session = session
        self._trial = session.trial(baseline, *cases.values())
        self._item_changes: dict[str, tuple[list[ItemChange], list[ItemChange]]] = {}

    def play(self, effort: Effort) -> None:
        self._trial.play(effort, self._watched)
        before = self._baseline, self._trial.result()
        for side, (name, case) in enumerate(self._cases.items(), 1):
            self._item_changes[name] = changes_of([before, (case, self._trial.result(side))], self._session)

    def comparison(self, command: str) -> Comparison:
        """Return what has been played, marked as partial if that isn't everything."""
        trial = self._trial
        partial = len(self._item_changes) < len(self._cases)
        candidates = [
            Candidate(
                name=name,
                result=trial.result(side),
                differences=differences,
                edits=edits_between(self._baseline.match, case.match),
                items=self._item_changes[name][0] if name in self._item_changes else None,
                substitutes=self._item_changes[name][1] if name in self._item_changes else [],
            )
            for side, ((name, case), differences) in enumerate(zip(self._cases.items(), differences_in(trial)), 1)
        ]
        baseline = trial.result().model_copy(update={"partial": partial})
        return Comparison(
            command=command, setup=baseline.setup, partial=partial, baseline=baseline, candidates=candidates
        )

    def _watched(self) -> list[float]:
        trial = self._trial
        sides = ({name: one for name, one in side.items() if one.low is not None} for side in differences_in(trial))
        return [*trial.margins(), *(margin for side in sides for margin in trial.margins_among(side))]


def differences_in(trial: Trial) -> list[dict[str, Difference]]:
    """Return each change's differences, with intervals that hold all at once, over every metric of every change."""
    baseline = trial.sample()
    pairings = [Pairing(baseline, trial.sample(side), cross) for side, cross in enumerate(trial.batch.crosses, 1)]
    count = sum(len({*metric_names(baseline.ratios)} & {*metric_names(one.candidate.ratios)}) for one in pairings)
    found = [pairing.differences(ALPHA / count) for pairing in pairings]
    for side, case in enumerate(trial.cases[1:]):
        passed = passed_on(trial.cases[0].metadata.names, case.metadata.names)  # these would compare two things
        found[side] = {name: one for name, one in found[side].items() if ".".join(key_of(name)[:2]) not in passed}
        if case.match.setup == trial.cases[0].match.setup:  # the very same games, so there is no doubt
            found[side] = {
                name: one if one.value is None else Difference(value=0, low=0, high=0)
                for name, one in found[side].items()
            }
    return found
