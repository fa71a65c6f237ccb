"""A result in plain sentences, for the terminal and the HTML report alike."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from evenhand.experiments.judging.fairness import FINE, UNSURE, Balance, balance_of
from evenhand.experiments.judging.groups import Group, compared_groups, joint_score
from evenhand.experiments.judging.outcomes import (
    Disagreement,
    beats_chance,
    disagreements,
    has_many_draws,
    notable_outcomes,
)
from evenhand.experiments.judging.phrases import NO_DECISIONS, length_text, unfinished_share, unfinished_text
from evenhand.experiments.judging.repeats import how_to_vary, repeats_text
from evenhand.experiments.options.metadata import Metadata
from evenhand.experiments.results.documents import Experiment
from evenhand.experiments.results.simulation import Simulation
from evenhand.reports.text.playbooks import idle_lines
from evenhand.simcore.digits import Digits
from evenhand.simcore.setups.players import Learned, Search
from evenhand.simcore.setups.setup import Setup
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import counted, listing, sentence

Subject = Simulation | Experiment

LEARNERS = "`learned` is several independent learners, and each interval includes the spread between them."
SHORT_LEAGUE = "A short league can miss a plan that `evenhand learn` finds, and the intervals cover only luck."
ONE_LEARNER = "One learned player is one opinion, and the intervals cover only luck. For a finding, use -s learned."
ALL_SEARCH = (
    "Search is not best play, at any budget: it can be sure of the wrong seat, even in a small solved game. "
    "Try to overturn this with -s learned."
)
LONE_WINNERS = (
    "Some games name a single winner, and count as wins for the whole table. If they aren't, set cooperative=False."
)
OUTCOMES = {
    "draw": "{} of games are drawn.",
    "no_winner": "Nobody wins {} of games.",
    "shared_win": "The win is shared in {} of games.",
}


@dataclass(frozen=True)
class Finding:
    text: str
    section: str  # of the report, where its evidence is
    size: float


def findings(result: Simulation) -> list[Finding]:
    """Return the findings, with the largest first."""
    if result.games == 0:
        return []
    found = []
    if result.finished < result.games:
        found.append(Finding(unfinished_text(result), "length", 1 - result.finished / result.games))
    if result.metadata.has_decisions is False:
        found.append(Finding(NO_DECISIONS, "length", 3))
    if result.distinct_games:
        found.append(repeats(result, "length"))
    if result.finished:
        found += [_balance(result, balance_of(result, group)) for group in compared_groups(result)]
        if result.is_joint:
            found.append(_joint(result))
        found.append(Finding(sentence(length_text(result)), "length", -1))
    return sorted([*found, *outcomes(result), *warnings(result)], key=lambda finding: -finding.size)


def repeats(result: Simulation, section: str) -> Finding:
    """Say that a run's games repeat. That comes before any other finding."""
    advice = how_to_vary(result.metadata, result.setup.strategies)
    return Finding(repeats_text(result.distinct_games or 0, advice), section, 5)


def unfinished(shares: Mapping[str, Estimate | None], section: str, more: str = "") -> list[Finding]:
    """Say what share of each thing is unfinished, if any is."""
    parts = [f"{shown} of {what}" for what, one in shares.items() if (shown := unfinished_share(one))]
    text = f"Unfinished: {listing(parts)}{more}. They count as wins for nobody."
    return [Finding(text, section, 1)] if parts else []


def warnings(result: Simulation) -> list[Finding]:
    """Return the findings that are about the players."""
    found = [Finding(text, "playbooks", 2) for text in idle_lines(result)]
    if result.finished:
        found += [_disagreement(result.metadata, one) for one in disagreements(result)][:2]
    return found


def headline(result: Subject, varies: Collection[str] = ()) -> str:
    setup = result.setup
    mode = "" if setup.mode == "standard" or "mode" in varies else f", {setup.mode} mode"
    return result.metadata.title + mode + (f", {counted(setup.players, 'player')}" if "players" not in varies else "")


def line_up(result: Subject) -> str:
    setup = result.setup
    typed = {key: name for key, name in result.metadata.named("item").items() if not name.isascii()}
    players = [
        re.sub(r"(?<==)[\w.-]+", lambda found: typed.get(found[0], found[0]), one.spec) for one in setup.strategies
    ]
    for index, faction in enumerate(setup.factions):
        players[index] += f" as {result.metadata.name_of('faction', faction)}"
    if len(set(players)) == 1:
        return f"Every seat plays {players[0]}."
    if setup.seating == "fixed":
        return f"Seats are fixed, in this order: {listing(players)}."
    return f"Taking each seat equally often: {listing(players)}."


def completion(result: Simulation) -> str:
    if result.finished == result.games:
        return "Every game finished."
    reasons = [f"{result.stalled:,} stalled (they could never end)"] if result.stalled else []
    if result.capped:
        limit = counted(result.setup.max_rounds, "round")
        reasons.append(f"{result.capped:,} capped (still going after {limit}, or stuck within one)")
    return f"Unfinished: {listing(reasons)}. They count as wins for nobody, and are left out of game length."


def milestones(result: Simulation) -> list[str]:
    """Return a line for each of the game's own measures that isn't always reached."""
    lines = []
    for metric, rate in result.group("metric", "reached").items():
        mean = result.estimates[f"metric.{metric}"]
        whole = "players" if result.group("seat", metric) else "games"
        text = f"{Digits.of([mean], rates=False, most=2).value(mean)} on average, in the "
        text += f"{Digits.of([rate], most=1).value(rate)} of {whole} that reach it"
        lines.append(
            f"{sentence(result.metadata.name_of('metric', metric))}: {text if rate.value else 'never reached'}."
        )
    return lines


def caveats(result: Subject) -> list[str]:
    """Say what the result rests on, other than the printed rules."""
    labels = {
        "assumed": "Assumed, so this is no finding about the published game",
        "reading": "Unclear rules, as read here",
        "house rule": "House rules",
        "supplied": "Supplied by you",
    }
    parts: dict[str, list[str]] = {label: [] for label in labels}
    for name, source in result.metadata.sources.items():
        if source.status in parts:
            is_table = source.value.endswith("built in")
            detail = "" if is_table and source.is_default else f" ({source.value})" if is_table else f"={source.value}"
            parts[source.status].append(name + detail)
    lines = [f"{labels[status]}: {', '.join(names)}." for status, names in parts.items() if names]
    return lines + about_players(result.setup)


def about_players(setup: Setup) -> list[str]:
    entrants = setup.strategies
    if setup.has_learners:
        is_asked_for = any(isinstance(one, Learned) and one.parameters for one in setup.all_players)
        return [LEARNERS if is_asked_for else SHORT_LEAGUE]
    if setup.players > 1 and all(isinstance(entrant.player, Search) for entrant in entrants):
        return [ALL_SEARCH]
    named = [entrant.player.named for entrant in entrants]
    if setup.players > 1 and len({one.data for one in named}) == 1 and isinstance(named[0], Learned):
        return [ONE_LEARNER]
    return []


def _disagreement(metadata: Metadata, found: Disagreement) -> Finding:
    """Say where each learner's own games tell another story. Only repeats come before that."""

    def name(member: str) -> str:
        return f"seat {member}" if found.kind == "seat" else metadata.name_of(found.kind, member)

    low, high = map(metadata.objective.brief, (found.lowest, found.highest))
    text = f"The learners disagree: {name(found.member)} gets {low} under one, and {high} under another."
    if len(found.bests) > 1:
        text += f" Best is {listing(f'{name(one)} for {count}' for one, count in found.bests.most_common())}."
    return Finding(text + " A larger effort may settle it.", found.kind, 4)


def _joint(result: Simulation) -> Finding:
    """Say how a solo or co-operative table does, beside what random play gets."""
    objective = result.metadata.objective
    random = result.at_random
    is_solo = result.setup.players == 1
    value = objective.brief(joint_score(result))
    if objective.is_rate:
        text = f"the {'player wins' if is_solo else 'players win together in'} {value} of games"
    else:
        text = f"the {'player averages' if is_solo else 'players average'} {value}{objective.score_suffix}"
    if random is not None and random.value is not None and result.metadata.has_decisions:
        if all(entrant.is_random and not entrant.options for entrant in result.setup.strategies):
            text = f"at random, {text}. To see how much skill matters, run report, or try the search strategy"
        elif result.distinct_games:
            text = f"{text}, against {objective.brief(random)} at random"
        else:
            lead = "skill matters" if beats_chance(result, random) else "this play is not clearly better than chance"
            text = f"{lead}: {text}, against {objective.brief(random)} at random"
    return Finding(f"{sentence(text)}.", "seat", 1)


def _balance(result: Simulation, balance: Balance) -> Finding:
    group = balance.group
    objective = balance.objective
    digits = objective.brief_digits(group.rates.values())
    if result.distinct_games:
        scores = [group.scores(name, digits.value(score), objective) for name, score in group.rates.items()]
        return Finding(f"In these games, {listing(scores)}{objective.score_suffix}.", group.kind, 0)
    most = "" if balance.gap.high is None else f"{digits.up(balance.gap.high)} {objective.gain_unit}".rstrip()
    if balance.status == FINE:
        text = f"Fair by {group.word}: {objective.mean_quantities} are within {most} of each other."
        if balance.is_clear:
            text += f" {_ends(balance)}{_mixed_in(result, group)}"
        return Finding(text, group.kind, 0)
    if not balance.is_clear:
        missed = f", but a gap of up to {most} could have been missed" if most else ""
        return Finding(f"No {group.word} is clearly ahead{objective.score_suffix}{missed}.", group.kind, 0)
    text = _ends(balance) + _mixed_in(result, group)
    if balance.status == UNSURE:
        text += " More games would tell whether the gap matters."
    size = balance.gap.value or 0
    return Finding(text, group.kind, size if objective.is_rate else min(1, size / balance.scale))


def _ends(balance: Balance) -> str:
    """Say how the best and the worst do."""
    group = balance.group
    objective = balance.objective
    ranked = balance.by_interest()
    digits = objective.brief_digits(group.rates.values())
    first, last = ranked[0], ranked[-1]
    shown = {name: digits.value(score) for name, score in group.rates.items()}
    if not objective.is_rate:
        return (
            f"In {objective.quantity}, the best result goes to {group.subject(first)}, at {shown[first]} a game, "
            f"and the worst to {group.subject(last)}, at {shown[last]}."
        )
    text = sentence(group.scores(first, shown[first], objective))
    if group.fair and balance.is_nearly_always_won:
        edge = digits.rounded(group.rates[first].value or 0) - digits.rounded(group.fair)  # so that the figures add up
        text += f", {digits.bare(abs(edge))} points {'over' if edge > 0 else 'under'}"
        text += f" a fair share of {digits.bare(group.fair)}%"
    if len(ranked) > 2 and balance.are_level(first, ranked[1]):
        text += f", and {group.subject(ranked[1])} about as often"
    return f"{text}; {group.scores(last, shown[last], objective)}."


def _mixed_in(result: Simulation, group: Group) -> str:
    tied = _tied_to(result, "seat" if group.kind == "team" else group.kind)
    return f" That mixes in the effect of {listing(tied)}, which didn't change hands." if tied else ""


def _tied_to(result: Simulation, kind: str) -> list[str]:
    """Return what the options keep together with a seat, a faction or a strategy, so that none can take the credit."""
    setup = result.setup
    held = {"seat": setup.seating == "fixed", "faction": bool(setup.factions), "strategy": len(setup.labels) > 1}
    words = {"faction": result.metadata.faction_word}
    return [words.get(other, other) for other in held if other != kind and held[other] and held[kind]]


def outcomes(result: Simulation, but: str = "") -> list[Finding]:
    if "draw" in result.metadata.objective.side_issues or not result.finished:
        return []
    if result.is_joint:
        has_lone_winners = (
            result.setup.players > 1 and joint_score(result).value != result.estimates["shared_win"].value
        )
        return [Finding(LONE_WINNERS, "length", 1)] if has_lone_winners else []
    found = []
    for name in (name for name in notable_outcomes(result) if name != but):
        rate = result.estimates[name]
        size = (rate.value or 0) if name == "draw" and has_many_draws(result) else -0.5
        found.append(Finding(OUTCOMES[name].format(result.metadata.objective.brief(rate)), "length", size))
    return found
