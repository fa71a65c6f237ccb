"""What any experiment has to show, before it is set on a screen, on a page or in files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd
from matplotlib.figure import Figure

from evenhand.reports.text.findings import Finding, Subject


@dataclass(frozen=True)
class Chart:
    name: str
    alt: str
    draw: Callable[[], Figure]
    caption: str = ""
    is_wide: bool = False
    is_tall: bool = False  # if so, all its section's tables stand beside it


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    text: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[pd.DataFrame] = ()  # of text. A column with no heading is only for the terminal
    commands: Mapping[str, str] = field(default_factory=dict)  # by what each is for
    is_sortable: bool = False  # its tables, on a page
    terms: Mapping[str, str] = field(default_factory=dict)  # what each means


Rating = Literal["fine", "look at this", "can't tell"]


@dataclass(frozen=True)
class Judgement:
    """One line of a report's verdict."""

    topic: str
    mark: Rating
    text: str
    section: str  # where its evidence is
    advice: str = ""
    scope: str = ""  # at which levels of skill it holds, and how closely it was measured

    def __str__(self) -> str:
        return " ".join(filter(None, [f"{self.topic}: {self.mark}.", self.text, self.advice, self.scope]))


@dataclass(frozen=True)
class View:
    kicker: str
    subject: Subject
    intro: str
    findings: Sequence[Finding]
    sections: Sequence[Section]
    frames: Mapping[str, pd.DataFrame]  # tidy, for analysts; the main one is first
    command: str | None = None
    partial: bool = False
    varies: Sequence[str] = ()  # "players" or "mode", if the headline shouldn't name one
    verdict: Sequence[Judgement] = ()  # before the findings
    caution: str = ""  # about the whole page
    players: str = ""  # who they are, in a sentence or two

    @property
    def charts(self) -> list[Chart]:
        return [chart for section in self.sections for chart in section.charts]
