"""What `learn` found: how strong its player is, how it got there, and how it plays differently."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from evenhand.experiments.learn.learn import Learning
from evenhand.experiments.learn.showings import Showing
from evenhand.experiments.learn.style import Frequency, Tendency
from evenhand.experiments.options.spelling import quoted
from evenhand.experiments.training.hyperparameters import SETTLED
from evenhand.reports.charts import figures
from evenhand.reports.text import findings, tables
from evenhand.reports.text.findings import Finding
from evenhand.reports.views.view import Chart, Section, View
from evenhand.simcore.inputs.names import id_of, signs_in
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import counted, listing, sentence

TOLD = 4  # of the differences in play
LISTED = 14
BAR = 24  # characters


def view(learning: Learning) -> View:
    source = "nothing" if learning.start == "random" else learning.start
    whom = f", only against {learning.against}" if learning.against else ""
    intro = f"Learned from {source}{whom}, over {learning.moves:,} moves. All figures are from fresh games."
    if learning.partial:
        intro = f"PARTIAL: interrupted, so this is the best player so far. {intro}"
    found = [Finding(_verdict(learning), "strength", 0)]
    found += [
        Finding(_showing(learning, one), "strength", 0)
        for one in learning.showings
        if learning.improved or one.rival == learning.against
    ]
    shares = {f"its games in the test with {one.rival}": one.unfinished for one in learning.showings}
    found += findings.unfinished(shares, "strength")
    found += [Finding(text, "strength", 0) for text in _settling(learning)]
    found += [Finding(text, "style", 0) for text in (*_holdings(learning), *_takings(learning), *_plan(learning))]
    found += [Finding(_difference(learning, one), "style", 0) for one in learning.tendencies[:TOLD]]
    found += [Finding(text, "style", 0) for text in _unused(learning)]
    if learning.mixes:
        found.append(Finding("It mixes moves that it finds about equally good, which gives less away.", "style", 0))
    sections = [_curve(learning), *_style(learning), *_plans(learning), _next(learning)]
    frames = {
        "curve": tables.tidy(({"moves": point.moves}, point.score) for point in learning.curve),
        "showings": tables.tidy(({"rival": one.rival}, one.score) for one in learning.showings),
    }
    return View("Learning", learning, intro, found, sections, frames, learning.command)


def _is_joint(learning: Learning) -> bool:
    return bool(learning.metadata.cooperative) and not learning.against


def _size(learning: Learning, gain: Estimate) -> str:
    objective = learning.metadata.objective
    digits = objective.digits([gain])
    return f"{digits.bare(gain.value or 0)} ± {digits.up(gain.margin)}{objective.gain_suffix}"


def _verdict(learning: Learning) -> str:
    size = _size(learning, learning.gain)
    if not learning.improved:
        return (
            f"It found nothing clearly better than {learning.start} (a gain of {size}), so the saved player plays just "
            "as that does. A larger --effort may find more."
        )
    if learning.against:
        return f"Practising against {learning.against}, it gains {size} on {learning.start}, where it started."
    return f"It is stronger than {learning.start}, where it started, by {size}."


def _showing(learning: Learning, showing: Showing) -> str:
    metadata = learning.metadata
    players = learning.setup.players
    objective = metadata.objective
    digits = objective.digits([showing.score])
    own = digits.with_margin(showing.score)
    usual = objective.brief(showing.usual)
    result = f"{objective.verb} {own}{objective.score_suffix}"
    if _is_joint(learning):
        return f"It {result}, against {usual} for {showing.rival}."
    where = f"Against {showing.rival}" if players == 2 else f"Among {players - 1} of {showing.rival}"
    text = f"{where} it {result}, where {showing.rival} itself gets {usual}."
    if showing.rival == learning.against:
        edge = objective.advantage(showing.score, showing.usual)
        weakness = f"at least {digits.down(edge.bounds[0])} {objective.gain_unit or 'a game'}"
        if showing.wins_clearly(objective):
            return f"{text} So {showing.rival} can be exploited for {weakness}."
        if showing.loses_clearly(objective):
            return f"{text} This challenger is the weaker, so it shows no weakness, and proves no soundness."
        return f"{text} No weakness was found."
    return text


def _settling(learning: Learning) -> Iterator[str]:
    gain = learning.challenger_gain
    if gain is None:
        if learning.settled is not None:
            yield "No challenger has tried this player, so play may not have settled."
        return
    objective = learning.metadata.objective
    size = _size(learning, gain)
    on = "the best so far" if _is_joint(learning) or learning.against else "a fair share"
    challenger = f"the last challenger gained {size} on {on}"
    more = f"--effort {2 * learning.effort:g}"
    if learning.settled:
        yield f"Play has settled: {challenger}. A plan that nobody tried may still beat it."
    elif learning.struggling:
        why = "it hardly ever wins" if _is_joint(learning) or learning.against else "it is still behind a script"
        yield f"Play has not settled: {why}, and {challenger}. Try {more}."
    elif gain.bounds[0] > 0 and (not objective.is_rate or (gain.value or 0) >= SETTLED / 100):
        yield f"Play has not settled: {challenger}. There is more to find, with {more}."
    else:
        yield f"Play may not have settled: {challenger}, but it proves little with this much practice. Try {more}."


def _plan(learning: Learning) -> Iterator[str]:
    tried = counted(learning.plans_tried, "plan")
    if learning.mix:
        ways = [f'{one.share:.0%} favour "{one.favours}"' for one in learning.mix if one.favours]
        how = f": {listing(ways)}" if ways else ""
        yield f"No one way to play beats the rest, so each seat draws one of {len(learning.mix)} for each game{how}."
    elif learning.plans:
        won = "; and after that, to ".join(learning.plans)
        yield f"Of {tried}, the one that won was to {won}. It learned the rest from there."
    elif learning.plans_tried:
        yield f"It tried {tried}, and none clearly beat practice without one."


def _takings(learning: Learning) -> Iterator[str]:
    """Sum up its way to play by the items that it takes in most games, and more of than the other does."""
    copies = Counter[str]()
    for one in learning.tendencies:
        ours, theirs = (usage.times.value or 0 for usage in (one.learned, one.other))
        if one.item and "count" in one.differs_in and round(ours) > round(theirs):
            copies[one.item] += round(ours)
    if len(copies) > 1:
        taken = [name if count == 1 else f"{count} of {name}" for name, count in copies.most_common(2 * TOLD)]
        yield f"Its way is built on {listing(taken)}, in a typical game."


def _unused(learning: Learning) -> Iterator[str]:
    names = learning.unused
    if names:
        named = listing(names if len(names) <= TOLD + 1 else [*names[:TOLD], f"{len(names) - TOLD} more"], "or")
        yield f"Given a choice, it never takes {named}. If you expect that to pay, try a script that does."


def _holdings(learning: Learning) -> Iterator[str]:
    held = learning.holdings
    if held:
        is_fewer = held.learned < held.other
        what = f"holds {'fewer' if is_fewer else 'more'}"
        if held.is_deck:
            what = f"plays a {'thin' if is_fewer else 'thick'} deck"
        cards = f"{held.learned:.0f} cards in its {listing(held.piles)}"
        yield f"It {what}: it ends a game with {cards}, against {held.other:.0f} for {learning.compared_with}."


def _plans(learning: Learning) -> list[Section]:
    if not learning.plans_learned:
        return []
    text = f"The plans that a learner started from were to {'; '.join(learning.plans_learned)}."
    return [Section("plans", "The plans", [text])]


def _times(usage: Frequency) -> str:
    value = usage.times.value or 0
    return f"{value:.2g}" if 0.05 <= value < 10 else f"{value:.0f}"


def _how_often(usage: Frequency) -> str:
    return "once" if _times(usage) == "1" else f"{_times(usage)} times"


def _when(usage: Frequency) -> str:
    if usage.rounds is None or _times(usage) == "0":
        return ""
    return " to ".join(map(str, dict.fromkeys(usage.rounds)))


def _difference(learning: Learning, tendency: Tendency) -> str:
    ours = tendency.learned
    theirs = tendency.other
    other = learning.compared_with
    rounds = f", mostly in round{'s' if 'to' in _when(ours) else ''} {_when(ours)}" if _when(ours) else ""
    if "count" not in tendency.differs_in:
        way = "earlier" if (ours.mean_round.value or 0) < (theirs.mean_round.value or 0) else "later"
        return f'It chooses "{tendency.name}" {way} than {other}{rounds}, against {_when(theirs)}.'
    if theirs.rounds is None:
        times = f"{_how_often(ours)} a game, which is {_taken(ours)} of its chances"
        return f'It chooses "{tendency.name}", as {other} never does: {times}{rounds}.'
    way = "more" if (ours.times.value or 0) > (theirs.times.value or 0) else "less"
    times = f"{_how_often(ours)} a game against {_times(theirs)}"
    return f'It chooses "{tendency.name}" {way} than {other}: {times}{rounds}.'


def _taken(usage: Frequency) -> str:
    return "" if usage.taken is None else f"{usage.taken:.0%}"


def _curve(learning: Learning) -> Section:
    metadata = learning.metadata
    scores = [point.score for point in learning.curve]
    objective = metadata.objective
    digits = objective.digits(scores)
    values = [objective.merit(score) for score in scores]
    low = 0 if digits.rates else min(values) - ((max(values) - min(values)) / BAR or 1)
    rows = {
        f"{point.moves:,}": {
            objective.heading: digits.with_margin(point.score),
            "": ("#" * round(BAR * (value - low) / (max(values) - low or 1))).ljust(BAR, "."),
        }
        for point, value in zip(learning.curve, values)
    }
    title = "Learning curve" + ("" if _is_joint(learning) else f", against {learning.curve_rival}")
    steps = [point.moves / 1e6 for point in learning.curve]
    labels = "Millions of moves practised", sentence(objective.quantity)
    draw = partial(figures.lines, {"learner": scores}, steps, labels, objective.unit)
    chart = Chart("curve", f"{title}: from {digits.value(scores[0])} to {digits.value(scores[-1])}.", draw)
    return Section("strength", title, charts=[chart], tables=[tables.text(rows, "Moves practised")])


def _style(learning: Learning) -> list[Section]:
    other = learning.compared_with
    rows = {
        one.name: {
            "Times": _times(one.learned),
            "Taken": _taken(one.learned),
            "Rounds": _when(one.learned),
            "Other: times": _times(one.other),
            "taken": _taken(one.other),
            "rounds": _when(one.other),
        }
        for one in learning.tendencies[:LISTED]
    }
    text = (
        f"For the player, then for {other}, each at a table of its like: the times in a game, the share of its chances "
        "that it takes, and the rounds of the middle half. Forced moves aren't counted."
    )
    if not rows:
        text = f"It takes each kind of move and item about as often as {other}. The difference is in which, and where."
    table = [tables.text(rows, "Move")] if rows else []
    return [Section("style", "How it plays differently", [text], tables=table)] if learning.improved else []


def _next(learning: Learning) -> Section:
    text = [f"Seat it with: -s {quoted(learning.spec)}"]
    liked = [one.item for one in learning.tendencies if one.item and (one.learned.taken or 0) > (one.other.taken or 0)]
    if liked and not learning.against:
        item = liked[0] if signs_in(liked[0]) or not liked[0].isascii() else id_of(liked[0])
        without = f"{learning.spec}{',' if learning.spec != learning.file else ':'}never={item}"
        options = f"--from {quoted(without)} --against {quoted(learning.spec)}"
        text.append(f"Is {liked[0]} too strong? Have a player learn to do without it, with: {options}")
    text.append("One league is one opinion. For a finding, use -s learned, which runs several.")
    return Section("player", "The player", text)
