"""Do games end, and take about as long as one another?"""

from collections.abc import Iterator
from functools import partial

from evenhand.experiments.judging.fairness import FINE, LOOK, UNSURE
from evenhand.experiments.judging.phrases import length_text, minutes, unfinished_share, unfinished_text
from evenhand.experiments.report.levels import LevelName
from evenhand.experiments.report.topics.evidence import Evidence
from evenhand.experiments.report.verdict import NO_SAMPLE, Verdict, levels_with
from evenhand.experiments.results.documents import Cell
from evenhand.experiments.results.simulation import Simulation
from evenhand.simcore.wording import sentence

MANY_UNFINISHED = 0.01
LONGER = 1.5  # times as long for experts as for regulars, or the other way
UNEVEN = 4  # times as long for a long game as for a short one


def judge(evidence: Evidence) -> Iterator[Verdict]:
    verdict = partial(Verdict, topic="length", title="Length", status=LOOK, section="length")
    top = evidence.report.top
    results = {name: level.result for name, level in evidence.report.levels.items()}
    stuck = {name: LOOK if is_often_unfinished(result) else FINE for name, result in results.items()}
    uneven = {name: LOOK if _is_uneven(result) else FINE for name, result in results.items()}
    means = {name: results[name].estimates["length.mean"] for name in ("regular", top)}
    short, long = (end(means, key=lambda name: means[name].value or 0) for end in (min, max))
    text = sentence(evidence.among() + length_text(results[top])) + _unfinished_among(evidence, top)
    is_scripted = not results["regular"].setup.has_learners  # A young learner's games say little of people's.
    if stuck[top] == LOOK:
        fix = evidence.tuning("round rounds limit", f"unfinished<={MANY_UNFINISHED}")
        yield verdict(
            text=text,
            advice="Add a rule that ends the game.",
            levels=levels_with(LOOK, stuck),
            scope=evidence.scope(stuck),
            next=fix,
        )
    elif is_scripted and means[long].bounds[0] > LONGER * means[short].bounds[1]:
        text += f" Regulars take {means['regular'].value:.1f}."
        yield verdict(
            text=text,
            advice="Check that the box's time covers both.",
            levels=list(means),
            scope="The levels disagree.",
            section="levels",
        )
    elif uneven[top] == LOOK:
        advice = f"Long games take over {UNEVEN} times as long as short ones."
        yield verdict(text=text, advice=advice, levels=levels_with(LOOK, uneven), scope=evidence.scope(uneven))
    elif results[top].distinct_games and results[top].metadata.has_decisions:
        again = evidence.command_with_variety(top)
        yield verdict(
            status=UNSURE,
            text=f"{text} {evidence.repeats(top)}",
            advice=NO_SAMPLE if again else "",
            levels=[top],
            next=again,
        )
    else:
        statuses = {name: LOOK if LOOK in (stuck[name], uneven[name]) else FINE for name in results}
        yield verdict(
            status=FINE,
            text=_in_brief(results[top]),
            levels=levels_with(FINE, statuses),
            scope=evidence.scope(statuses),
        )


def _in_brief(result: Simulation) -> str:
    if len(result.length_histogram) == 1:
        return sentence(length_text(result))
    mean, short, long = (result.estimates[f"length.{name}"].value for name in ("mean", "p5", "p95"))
    time = minutes(result.metadata, result.estimates, result.setup.players)
    unfinished = unfinished_share(result.estimates["unfinished"])
    text = f"{mean:.1f} rounds{f', or about {time:.0f} minutes' if time else ''}; "
    text += f"nine in ten take {short:.0f} to {long:.0f}"
    return f"{text}{f', and {unfinished} are unfinished' if unfinished else ''}."


def is_often_unfinished(result: Simulation | Cell) -> bool:
    unfinished = result.estimates["unfinished"]
    return ((unfinished.value or 0) if result.distinct_games else unfinished.bounds[0]) > MANY_UNFINISHED


def _is_uneven(result: Simulation) -> bool:
    return result.estimates["length.p95"].bounds[0] > UNEVEN * max(2, result.estimates["length.p5"].bounds[1])


def _unfinished_among(evidence: Evidence, level: LevelName) -> str:
    """Return a sentence to add about a level's unfinished games, or nothing if it has none."""
    result = evidence.report.levels[level].result
    return f" {unfinished_text(result)}" if result.finished < result.games else ""
