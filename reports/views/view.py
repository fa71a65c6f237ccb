"""What any experiment has to show, before it is set on a screen, on a page or in files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd
from matplotlib.figure import Figure

from evenhand.experiments.report.verdict import Verdict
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
    verdict: Sequence[Verdict] = ()  # before the findings
    caution: str = ""  # about the whole page
    players: str = ""  # who they are, in a sentence or two

    @property
    def preface(self) -> list[str]:
        """Return what to know before reading the verdict."""
        return [line for line in (self.players, self.caution and f"Rough: {self.caution}") if line]

    @property
    def charts(self) -> list[Chart]:
        return [chart for section in self.sections for chart in section.charts]
