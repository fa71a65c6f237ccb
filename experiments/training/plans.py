"""Plans that need no knowledge of the game: commitments to what a player ignores, or against what it relies on.

A learner improves one move at a time, so it never finds what pays only when several unusual moves come together. A
plan makes them all at once. The plans come from a sample of the player's own games.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.experiments.training.hyperparameters import (
    COUNT_RATIO,
    COUNTS,
    FEW_DETAILS,
    FEW_UNLOCKED,
    FEW_VALUES,
    IDLE,
    IGNORED,
    MIXED_PLANS,
    PIONEER_TIMES,
    SAVING_PLANS,
    SELDOM_TAKEN,
    UNSEEN,
)
from evenhand.experiments.training.trajectories import Trajectories
from evenhand.simcore.kernel.viewing import Viewer
from evenhand.simcore.kit.moves import MAX_KINDS, pack
from evenhand.simcore.wording import listing
from evenhand.strategies.learned.binding import kinds_of
from evenhand.strategies.learned.network import MOST_TIMES, Clause, Plan
from evenhand.strategies.learned.records import MAX_CLAUSES

NAMED = 5  # A plan's words name at most so many things.


@dataclass(frozen=True)
class Option:
    """An option is something that a player can choose: an item, a kind of move, or a kind with one first detail."""

    name: str
    subject: Clause
    times: float  # How often a seat chooses it in a game.
    chances: float  # At how many of its decisions it could.

    @property
    def is_ignored(self) -> bool:
        return self.times < IGNORED

    @property
    def is_passed_over(self) -> bool:
        return self.times <= SELDOM_TAKEN * self.chances

    @property
    def verb(self) -> str:
        return "take" if self.subject.item else "choose"

    def wanted(self, times: int) -> Clause:
        return self.subject.model_copy(update={"times": times})


@dataclass(frozen=True)
class Plans:
    broad: list[Plan]  # Each tries many things at once. They are worth learning however badly they play at first.
    narrow: list[Plan]
    lines: Sequence[Plan] = ()  # They are always screened.


def plans_for(viewer: Viewer, seen: Trajectories, seed: int) -> Plans:
    kinds, items, details = options_in(viewer, seen)
    always = min(MOST_TIMES, 2 + 2 * seen.decisions // seen.games)  # Never more, as a move might lead nowhere.
    things = items or details
    broad = list(_of_each(things, np.random.default_rng(seed)))
    options = [*kinds, *items, *details]
    unlocked = [one for one in [*kinds, *items] if one.chances < UNSEEN]
    unlocked = unlocked if len(unlocked) <= FEW_UNLOCKED else []
    narrow = [plan for one in options for plan in _of_one(one, always, unlocked)]
    narrow += _saving(things, always)
    narrow += _of_columns(viewer, items, always)
    distinct = {plan.clauses: plan for plan in reversed([*broad, *narrow])}
    return Plans(*([plan for plan in plans if distinct[plan.clauses] is plan] for plans in (broad, narrow)))


def pioneering(viewer: Viewer, seen: Trajectories) -> Plan | None:
    """Return a plan to take one of each thing that a player ignores, and to make the kinds of move that it ignores."""
    kinds, items, details = options_in(viewer, seen)
    unused = [one for one in kinds if one.is_ignored][: MAX_CLAUSES // 2]
    things = [one for one in items or details if one.is_ignored][: MAX_CLAUSES - len(unused)]
    if len(things) < 2:
        return None
    clauses = (*(one.wanted(1) for one in things), *(one.wanted(PIONEER_TIMES) for one in unused))
    return Plan(about=f"try one each of {_names(things)}", clauses=clauses)


def one_for_each_subject(plans: Iterable[Plan]) -> list[Plan]:
    """Keep the first of the plans that differ only in how often they want the same things."""
    found: dict[object, Plan] = {}
    for plan in plans:
        subjects = tuple((one.item, one.kind, one.detail, one.times > 0) for one in plan.clauses)
        found.setdefault((subjects, plan.line, plan.faction), plan)
    return list(found.values())


def without_idle_moves(viewer: Viewer, seen: Trajectories) -> Plan | None:
    """Return a plan to leave out the kinds of move after which the position often comes again, if there are any."""
    made = Counter[int]()
    idle = Counter[int]()
    later: dict[tuple[int, ...], int] = {}  # By game, round, seat and position: the next transition that had them.
    following: dict[int, int] = {}  # By seat.
    transitions = seen.transitions[["game", "round", "seat", "chosen"]].tolist()
    for index in reversed(range(len(transitions) if seen.positions.any() else 0)):
        game, round_number, seat, chosen = transitions[index]
        kind = int(seen.actions["move"][chosen]) % MAX_KINDS
        visit = game, round_number, seat, int(seen.positions[index])
        made[kind] += 1
        idle[kind] += visit in later and later[visit] != following[seat]
        later[visit] = following[seat] = index
    names = [name for name, kind in kinds_of(viewer).items() if idle[kind] > max(IDLE * made[kind], seen.games)]
    clauses = tuple(Clause(kind=name, times=0) for name in names)
    return Plan(about="leave out the moves that mostly lead nowhere", clauses=clauses) if clauses else None


def options_in(
    viewer: Viewer, seen: Trajectories, seats: Sequence[Sequence[int]] = ()
) -> tuple[list[Option], list[Option], list[Option]]:
    """Return the kinds of move, the items, and the first details of kinds that have few and no items.

    If the decisions of some `seats` are given, only those count as chosen.
    """
    moves, items = seen.actions["move"], seen.actions["item"].astype(np.int64)
    chosen = seen.transitions["chosen"]
    decisions = np.repeat(np.arange(len(chosen)), np.diff(seen.transitions["first_action"], append=len(moves)))
    seat_games = len(seats) or len(np.unique(seen.transitions["game"])) * viewer.players
    counted = chosen[np.concatenate(seats)] if seats else chosen

    def counts(keys: np.typing.NDArray[np.int64]) -> tuple[Counter[int], Counter[int]]:
        offered = np.unique(keys * len(chosen) + decisions) // len(chosen)
        return Counter(keys[counted].tolist()), Counter(offered.tolist())

    def option(name: str, key: int, tallies: tuple[Counter[int], Counter[int]], **subject: object) -> Option:
        clause = Clause.model_validate({"times": 0, **subject})
        return Option(name, clause, tallies[0][key] / seat_games, tallies[1][key] / seat_games)

    game = viewer.game
    of_kinds, of_items, of_details = counts(moves % MAX_KINDS), counts(items), counts(moves & 0xFFFFFF)
    kinds: list[Option] = []
    details: list[Option] = []
    for name, kind in kinds_of(viewer).items():
        if kind in of_kinds[1] or name in game.kinds:
            kinds.append(option(f'"{name}"' if game.kinds else f'"move {name}"', kind, of_kinds, kind=name))
        own = sorted(key for key in of_details[1] if key % MAX_KINDS == kind)
        if 1 < len(own) <= FEW_DETAILS and (items[moves % MAX_KINDS == kind] < 0).all():
            for detail in (key // MAX_KINDS for key in own):
                move = pack(kind, detail)
                details.append(option(f'"{name}({detail})"', move, of_details, kind=name, detail=detail))
    named = list(enumerate(viewer.rulebook.items.items())) if (items >= 0).any() else []
    return kinds, [option(name, number, of_items, item=key) for number, (key, name) in named], details


def _of_each(things: Sequence[Option], rng: np.random.Generator) -> Iterator[Plan]:
    """Yield plans to try one of each: of what the player ignores, of everything, and of random halves."""
    things = things[:MAX_CLAUSES]
    ignored = [one for one in things if one.is_ignored]
    halves = [[one for one in things if rng.random() < 0.5] for _ in range(MIXED_PLANS)]
    for group in (ignored, things, *halves):
        if len(group) > 1 and any(one.is_ignored for one in group):
            what = "everything" if group is things else _names(group)
            yield Plan(about=f"try one each of {what}", clauses=tuple(one.wanted(1) for one in group))


def _of_one(option: Option, always: int, unlocked: Sequence[Option]) -> Iterator[Plan]:
    """Yield the plans about one option that would change how the player plays.

    Investing pays only if it stops in time, and what it unlocks is then used. So there are plans for several counts,
    and all of them want whatever the player hardly ever has the chance of.
    """
    rest = tuple(one.wanted(always) for one in unlocked if one is not option)
    if option.is_passed_over and option.chances >= UNSEEN:
        yield Plan(about=f"{option.verb} {option.name} at every chance", clauses=(option.wanted(always), *rest))
        for count in sorted({round(COUNT_RATIO**power) for power in range(COUNTS)}):
            if option.times + 1 - IGNORED <= count < option.chances:
                when = "its first chance" if count == 1 else f"its first {count} chances"
                yield Plan(about=f"{option.verb} {option.name} at {when}", clauses=(option.wanted(count), *rest))
    if not option.is_ignored and option.times < option.chances:
        yield Plan(about=f"do without {option.name}", clauses=(option.wanted(0), *rest))


def _saving(things: Sequence[Option], always: int) -> Iterator[Plan]:
    """Yield plans to pass over all that the player usually takes, for the sake of something that it doesn't."""
    shunned = {one: one.wanted(0) for one in things[: MAX_CLAUSES - 1] if one.times > 0}
    ignored = [one for one in things if one.is_ignored]
    for wanted in sorted(ignored, key=lambda one: one.chances)[:SAVING_PLANS]:  # What is dear is seldom on offer.
        others = [clause for one, clause in shunned.items() if one is not wanted]
        if others:
            about = f"save up for {wanted.name}, and {wanted.verb} nothing else"
            yield Plan(about=about, clauses=(wanted.wanted(always), *others))


def _of_columns(viewer: Viewer, items: Sequence[Option], always: int) -> Iterator[Plan]:
    by_id = {one.subject.item: one for one in items}
    for what, group in column_groups(viewer) if items else ():
        yield Plan(about=f"favour {what}", clauses=tuple(by_id[item].wanted(always) for item in group))
        yield Plan(about=f"try one each of {what}", clauses=tuple(by_id[item].wanted(1) for item in group))


def column_groups(viewer: Viewer) -> Iterator[tuple[str, list[str]]]:
    """Yield each group of items that share a value in a column of their table, with its words."""
    for rows in viewer.rulebook.tables.values():
        for column in rows[0].cells if rows else ():
            groups: dict[object, list[str]] = {}
            for row in rows:
                if row.id in viewer.rulebook.items:
                    groups.setdefault(row[column], []).append(row.id)
            for value, group in groups.items() if 1 < len(groups) <= FEW_VALUES else ():
                if len(group) > 1:
                    yield f"the items whose {column} is {value if value != '' else 'empty'}", group


def _names(group: Sequence[Option]) -> str:
    names = [one.name for one in group]
    return listing(names if len(names) <= NAMED else [*names[: NAMED - 1], f"{len(names) - NAMED + 1} more"])
