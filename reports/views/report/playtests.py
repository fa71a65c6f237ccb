"""People's games beside the simulated ones."""

import pandas as pd

from evenhand.experiments.report.document import Report
from evenhand.experiments.report.playtests import Agreement, Aspect, mean_of
from evenhand.experiments.report.topics.playtests import limits, name_of, resemblance
from evenhand.reports.text import tables
from evenhand.reports.views.view import Section
from evenhand.simcore.wording import counted, sentence


def section(report: Report) -> list[Section]:
    found = report.playtests
    if not found or not found.reading:
        return []
    reading = found.reading
    columns = "; ".join(dict.fromkeys(what.partition(", for seat")[0] for what in reading.columns.values()))
    passed = (
        f" {sentence(counted(len(reading.passed_over), 'other column'))} went unused." if reading.passed_over else ""
    )
    minutes = f" A game took {reading.minutes:.0f} minutes on average." if reading.minutes else ""
    text = [f"{sentence(reading.summary)}. Their columns gave: {columns}.{passed}{minutes}"]
    if found.aspects:
        text += [
            "Beside people's games is what each level would give in as many, with the same numbers of players. "
            + resemblance(report, found),
            "Chance is how often that level would give a sheet as far off as this one. The verdict raises an alarm "
            f"only where no level fits, which the true rules do in at most one sheet in twenty. {limits(found)}",
        ]
    shown = [_table(report, aspect, one) for aspect, one in found.aspects.items()]
    return [Section("playtests", "Against real playtests", text, tables=shown)]


def _table(report: Report, aspect: Aspect, found: Agreement) -> pd.DataFrame:
    fits = {f"{name}s": fit for name, fit in found.fits.items()}
    if aspect == "rounds":
        rows = {"mean": {"people": f"{mean_of(found.seen):.1f}"}}
        rows["mean"] |= {name: f"{mean_of(fit.expected):.1f}" for name, fit in fits.items()}
    else:
        rows = {
            name_of(report, aspect, value): {"people": str(count)}
            | {name: f"{fit.expected.get(value, 0):.1f}" for name, fit in fits.items()}
            for value, count in found.seen.items()
        }
    rows["chance"] = {name: "under 0.1%" if fit.chance < 0.001 else f"{fit.chance:.1%}" for name, fit in fits.items()}
    words = {"rounds": "rounds", "seat": "winning seat", "team": "winning team", "is_won": "result", "side": "result"}
    what = words.get(aspect, f"winning {report.result.metadata.faction_word}")
    return tables.text(rows, f"{sentence(what)}, in {counted(found.games, 'game')}")
