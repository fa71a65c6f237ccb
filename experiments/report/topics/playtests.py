"""Do people's games differ from the simulated ones?"""

from collections.abc import Iterator
from functools import partial

from evenhand.experiments.judging.fairness import FINE, LOOK, UNSURE
from evenhand.experiments.report.document import Report
from evenhand.experiments.report.playtests import Agreement, Aspect, Comparison, mean_of, side_of
from evenhand.experiments.report.topics.evidence import Evidence
from evenhand.experiments.report.verdict import Verdict
from evenhand.simcore.wording import listing, sentence, some

LIKE_MINUTES = 2  # times the simulation's rounds, for a length that doesn't give its unit


def judge(evidence: Evidence) -> Iterator[Verdict]:
    verdict = partial(Verdict, topic="playtests", title="Playtests", section="playtests")
    report = evidence.report
    found = report.playtests
    if not found or not found.reading:
        return
    read = f"{sentence(found.reading.summary)}."
    alarms = {aspect: one for aspect, one in found.aspects.items() if one.is_alarm}
    question = ""
    if found.reading.may_be_minutes and "rounds" in alarms and _is_like_minutes(alarms["rounds"]):
        length = mean_of(alarms.pop("rounds").seen)
        question = (
            f" Is their length, {length:.0f} on average, in minutes? If so, call that column minutes; if not, rounds."
        )
    if alarms:
        told = "; ".join(_alarm(report, aspect, one) for aspect, one in alarms.items())
        like = resemblance(report, found)
        yield verdict(
            status=LOOK,
            text=f"{read} They differ from every level's beyond chance: {told}.{question} {like}".strip(),
            advice="The cause may be our players as well as the rules, so compare a game of yours with a replay.",
            levels=list(report.levels),
            scope=limits(found),
            next=report.replay_command,
        )
    elif question or not found.aspects:
        why = question or " They hold nothing that the simulation can be compared by, such as a winner or rounds."
        yield verdict(status=UNSURE, text=read + why, next=report.command)
    else:
        results = "".join(
            f" {sentence(text)}." for aspect, one in found.aspects.items() for text in _results(report, aspect, one)
        )
        text = f"{read}{results} Nothing disagrees with the simulation beyond chance. {resemblance(report, found)}"
        levels = [name for name in report.levels if name in found.resembles]
        yield verdict(status=FINE, text=text.strip(), levels=levels, scope=limits(found))


def _is_like_minutes(found: Agreement) -> bool:
    return all(mean_of(found.seen) > LIKE_MINUTES * mean_of(fit.expected) for fit in found.fits.values())


def resemblance(report: Report, found: Comparison) -> str:
    if found.tried < 2 or not found.aspects:
        return ""
    best, *others = (f"{name}s" if name in report.levels else name for name in found.resembles)
    if any(one.is_alarm for one in found.aspects.values()):
        return f"Of our players, they are least unlike {best}."
    if len(found.resembles) == found.tried:
        return "So few games can't say which way to play they resemble."
    return f"They are most like {best}" + (f", or perhaps {some(others, 'or')}." if others else ".")


def limits(found: Comparison) -> str:
    """Say how little so few games can show."""
    parts = [
        f"{max(0.1, one.least_shown):.1f} rounds in length"
        for aspect, one in found.aspects.items()
        if aspect == "rounds"
    ]
    if rates := [one.least_shown for aspect, one in found.aspects.items() if aspect != "rounds"]:
        parts.append(f"{min(100, 100 * min(rates)):.0f} points in a win rate")
    return f"This many games can easily miss an error of under {listing(parts, 'or')}."


def _results(report: Report, aspect: Aspect, found: Agreement) -> list[str]:
    """Say how the table did, or how each side did whose results were logged, if they are few."""
    wins = [value for value in found.seen if value % 2] if aspect == "side" else [1] if aspect == "is_won" else []
    return [_record(report, aspect, found, value) for value in wins] if len(wins) < 3 else []


def _record(report: Report, aspect: Aspect, found: Agreement, value: int) -> str:
    games = found.seen.get(value, 0) + found.seen.get(value - 1, 0) if aspect == "side" else found.games
    who = "the players" if aspect == "is_won" else _who(report, aspect, value)
    return f"{who} won {found.seen.get(value, 0)} of {games}"


def _alarm(report: Report, aspect: Aspect, found: Agreement) -> str:
    if aspect == "rounds":
        means = _span([mean_of(fit.expected) for fit in found.fits.values()])
        return f"they last {mean_of(found.seen):.1f} rounds, and the simulation's {means}"
    expected = found.fits["regular"].expected
    odd = max(expected, key=lambda one: (found.seen[one] - expected[one]) ** 2 / expected[one])
    odd = odd | 1 if aspect in ("is_won", "side") else odd
    counts = _span([fit.expected.get(odd, 0) for fit in found.fits.values()])
    return f"{_record(report, aspect, found, odd)}, where the simulation expects {counts}"


def _span(numbers: list[float]) -> str:
    return " to ".join(dict.fromkeys(f"{end(numbers):.1f}" for end in (min, max)))


def _who(report: Report, aspect: Aspect, value: int) -> str:
    kind, number = side_of(value)[0] if aspect == "side" else (aspect, value)
    names = list(report.result.metadata.named(kind).values())
    return names[number] if number < len(names) else f"{kind} {number + 1}"


def name_of(report: Report, aspect: Aspect, value: int) -> str:
    result = "won" if value % 2 else "lost"
    return result if aspect == "is_won" else _who(report, aspect, value) + (f" {result}" if aspect == "side" else "")
