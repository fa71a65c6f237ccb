"""A result in plain sentences, for the terminal and the HTML report alike."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from evenhand.experiments.options.legend import Legend
from evenhand.experiments.results.documents import Experiment
from evenhand.experiments.results.rates import FAIR_GAP, decided
from evenhand.experiments.results.simulation import Simulation
from evenhand.reports.text.naming import sentence
from evenhand.reports.text.numbers import Digits, share
from evenhand.simcore.stats.estimates import Estimate, gap
from evenhand.simcore.wording import counted, listing

Subject = Simulation | Experiment


@dataclass(frozen=True)
class Group:
    """Win rates that are compared with one another: of the seats, the factions or the strategies."""

    kind: str
    word: str
    rates: dict[str, Estimate]  # by display name
    gap: Estimate | None
    details: dict[str, str]  # how strategies of one name differ

    def subject(self, name: str) -> str:
        return f"seat {name}" if self.kind == "seat" else f"the {name} {self.word}{self.details.get(name, '')}"


@dataclass(frozen=True)
class Finding:
    text: str
    section: str  # of the report, where its evidence is
    size: float


def groups(result: Simulation) -> list[Group]:
    """Those with more than one member, except that seats are always there."""
    found, entrants = [], result.setup.strategies
    details = {
        entrant.label: f" ({entrant.options})"
        for entrant in entrants
        if entrant.options and any(other.name == entrant.name and other != entrant for other in entrants)
    }
    for kind, word in (("strategy", "strategy"), ("faction", result.legend.faction_word), ("seat", "seat")):
        rates = {result.legend.name_of(kind, name): rate for name, rate in result.group(kind).items()}
        rates = {name: rate for name, rate in rates.items() if rate.value is not None or kind == "seat"}
        if len(rates) > 1 or kind == "seat":
            found.append(Group(kind, word, rates, result.estimates.get(f"{kind}_gap"), details))
    return found


def findings(result: Simulation) -> list[Finding]:
    """Largest first."""
    if result.games == 0:
        return []
    found = [_unfinished(result)] if result.finished < result.games else []
    if result.finished:
        found += _together(result) or [_balance(result, group) for group in groups(result)] + _outcomes(result)
        found.append(_length(result))
    return sorted(found, key=lambda finding: -finding.size)


def headline(result: Subject, varies: Collection[str] = ()) -> str:
    setup = result.setup
    mode = "" if setup.mode == "standard" or "mode" in varies else f", {setup.mode} mode"
    return result.legend.title + mode + (f", {counted(setup.players, 'player')}" if "players" not in varies else "")


def line_up(result: Subject) -> str:
    setup = result.setup
    players = [entrant.spec for entrant in setup.strategies]
    for index, faction in enumerate(setup.factions):
        players[index] += f" as {faction}"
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


def caveats(result: Subject) -> list[str]:
    """What the result rests on, other than the printed rules."""
    labels = {
        "assumed": "Assumed, so this is no finding about the published game",
        "reading": "Unclear rules, as read here",
        "house rule": "House rules",
        "supplied": "Supplied by you",
    }
    parts: dict[str, list[str]] = {label: [] for label in labels}
    for name, source in result.legend.sources.items():
        if source.status in parts:
            is_table = source.value.endswith("built in")
            detail = "" if is_table and source.is_default else f" ({source.value})" if is_table else f"={source.value}"
            parts[source.status].append(name + detail)
    return [f"{labels[status]}: {', '.join(names)}." for status, names in parts.items() if names]


def _together(result: Simulation) -> list[Finding]:
    """Of a game in which all win or all lose."""
    shared, seats = result.estimates["shared_win"], [rate.value or 0 for rate in result.group("seat").values()]
    if len(seats) == 1 or len(set(seats)) > 1 or abs(sum(seats) - (shared.value or 0)) > 1e-12 or result.games < 20:
        return []
    return [Finding(f"The players win together in {Digits.of([shared], most=1).value(shared)} of games.", "length", 1)]


def _balance(result: Simulation, group: Group) -> Finding:
    known = {name: rate for name, rate in group.rates.items() if rate.value is not None}
    ranked = sorted(known, key=lambda name: -(known[name].value or 0))
    digits = Digits.of(known.values(), most=1)
    if len(ranked) < 2:
        rate = result.estimates["seat.1.win_rate"]
        text = f"The player wins {digits.value(rate)}." if group.kind == "seat" else f"No {group.word} to compare."
        return Finding(text, group.kind, float(group.kind == "seat"))
    best, worst = known[ranked[0]], known[ranked[-1]]
    won = decided(result.estimates)
    spread = group.gap or gap([rate.among(len(known)) for rate in known.values()])
    size, least, most = spread.value or 0, spread.low or 0, 1 if spread.high is None else spread.high
    if most < FAIR_GAP * won:  # where few games are won at all, a small gap is still a large share of them
        text = f"Fair by {group.word}: win rates are within {digits.up(most)} points of each other."
        return Finding(text, group.kind, 0)
    if least == 0:
        text = f"No {group.word} is clearly ahead, but a gap of up to {digits.up(most)} points could have been missed."
        return Finding(text, group.kind, 0)
    fair = 1 / result.setup.players
    if fair - (worst.value or 0) > 1.5 * ((best.value or 0) - fair) and won > 1 - FAIR_GAP / 2:
        ranked.reverse()  # the story is the one that loses
    first, second, last = (known[name] for name in (ranked[0], ranked[1], ranked[-1]))
    text = f"{sentence(group.subject(ranked[0]))} wins {digits.value(first)}"
    if won > 1 - FAIR_GAP / 2:
        edge = (first.value or 0) - fair
        text += f", {digits.bare(abs(edge))} points {'over' if edge > 0 else 'under'} a fair share"
    if len(ranked) > 2 and abs((first.value or 0) - (second.value or 0)) <= first.margin + second.margin:
        text += f", and {group.subject(ranked[1])} about as often"
    text += f"; {group.subject(ranked[-1])} wins {digits.value(last)}."
    if tied := _tied_to(result, group.kind):
        text += f" That mixes in the effect of {listing(tied)}, which didn't change hands."
    return Finding(text, group.kind, size)


def _tied_to(result: Simulation, kind: str) -> list[str]:
    """What the options keep together with a seat, a faction or a strategy, so that neither can take the credit."""
    setup = result.setup
    held = {"seat": setup.seating == "fixed", "faction": bool(setup.factions), "strategy": len(setup.labels) > 1}
    words = {"faction": result.legend.faction_word}
    return [words.get(other, other) for other in held if other != kind and held[other] and held[kind]]


def _unfinished(result: Simulation) -> Finding:
    count = result.games - result.finished
    reasons = ["stall, and can never end"] if result.stalled else []
    reasons += [f"are still going at the limit of {counted(result.setup.max_rounds, 'round')}"] if result.capped else []
    text = f"{sentence(share(count, result.games))} of games are unfinished: they {', or '.join(reasons)}."
    return Finding(text, "length", count / result.games)


def _outcomes(result: Simulation) -> list[Finding]:
    words = {"shared_win": "The win is shared in {} of games.", "no_winner": "Nobody wins {} of games."}
    rates = {name: result.estimates[name] for name in words}
    return [
        Finding(words[name].format(Digits.of([rate], most=1).value(rate)), "length", -0.5)
        for name, rate in rates.items()
        if (rate.value or 0) >= FAIR_GAP
    ]


def _length(result: Simulation) -> Finding:
    mean, short, long = (result.estimates[f"length.{name}"] for name in ("mean", "p5", "p95"))
    if len(result.length_histogram) == 1:
        return Finding(f"Every finished game lasted {counted(min(result.length_histogram), 'round')}.", "length", -1)
    text = (
        f"Finished games last {Digits.of([mean], rates=False, most=1).value(mean)} rounds on average; "
        f"at least nine in ten take {short.value:.0f} to {long.value:.0f}."
    )
    if length := minutes(result.legend, result.estimates, result.setup.players):
        text += f" At {result.legend.seconds_per_turn:g} seconds a turn, that is about {length:.0f} minutes."
    return Finding(text, "length", -1)


def minutes(legend: Legend, estimates: Mapping[str, Estimate], players: int) -> float:
    """0 if the game doesn't say how long a turn takes. A player has one turn a round, unless the game counts them."""
    turns = estimates.get("metric.turns", estimates["length.mean"]).value or 0
    return turns * players * (legend.seconds_per_turn or 0) / 60
