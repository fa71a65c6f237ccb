"""A verdict on one topic of a report, and the levels of skill at which it holds."""

from collections.abc import Mapping

import pydantic

from evenhand.experiments.judging.fairness import FINE, LOOK, UNSURE, Status
from evenhand.experiments.report.levels import LevelName
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.wording import listing

Statuses = Mapping[LevelName, Status]

NO_SAMPLE = "Repeats are no sample, so vary the play."
SO_FAR = "Fine so far."
LEFT_OUT = "A quick report leaves this out."
NOT_REACHED = "The run was interrupted before this was measured."


class Verdict(Frozen):
    topic: str  # its name for scripts, from docs/results.md
    status: Status
    text: str
    advice: str = ""
    levels: list[LevelName] = []  # that were judged, and got this status
    scope: str = ""  # those levels in words, and how closely it was measured
    next: str | None = None  # a command that would settle it, or try a fix
    title: str = pydantic.Field(exclude=True)  # the topic, as people read it
    section: str = pydantic.Field(exclude=True)  # of the page, where its evidence is

    @property
    def mark(self) -> str:
        """Return the status as people read it."""
        return "fine so far" if self.scope.startswith(SO_FAR) else self.status

    @property
    def in_brief(self) -> str:
        """Return all that there is to say of a problem, and of what is fine only what was found."""
        return self.text if self.status == FINE else " ".join(filter(None, [self.text, self.advice, self.scope]))

    def __str__(self) -> str:
        return " ".join(filter(None, [f"{self.title}: {self.status}.", self.text, self.advice, self.scope]))


def levels_with(status: Status, statuses: Statuses) -> list[LevelName]:
    return [name for name, own in statuses.items() if own == status]


def scope_of(statuses: Statuses, top: LevelName, is_everywhere: bool, is_settled: bool) -> str:
    """Say at which levels the top one's status holds. Until play has settled, nothing holds at every level."""
    status = statuses[top]

    def those(status: Status) -> str:
        return listing(f"{name}s" for name in levels_with(status, statuses))

    so_far = f"{SO_FAR} " if status == FINE and not is_settled else ""
    if len(statuses) == 1 or status == UNSURE:
        return so_far.strip()
    if len(set(statuses.values())) == 1:
        return so_far + ("Holds at every level." if is_everywhere else f"Holds for {those(status)}.")
    others = {LOOK: "not for" if status == FINE else None, FINE: "fine for", UNSURE: "can't be told for"}
    parts = [f"{words} {those(own)}" for own, words in others.items() if own != status and own in statuses.values()]
    return f"{so_far}Holds for {those(status)}; {'; '.join(parts)}."
