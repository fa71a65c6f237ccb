"""Which fields of a state does a game shuffle?

A few random games in plain Python show what its draws do. The source answers for the lines that they never reach.
"""

import ast
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from types import FunctionType

import numpy as np

from evenhand.simcore.kernel.flow_memory import SHUFFLING
from evenhand.simcore.kernel.loop import seeder
from evenhand.simcore.kernel.observation import ABSENT, observation_table
from evenhand.simcore.kernel.stepping import enforce_limit
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.piles import Pile
from evenhand.simcore.kit.state import BaseRules, BaseState
from evenhand.simcore.kit.views import IndexLevel, Part, Sight
from evenhand.simcore.records.primitives import peek
from evenhand.simcore.records.record import ArrayOf, copy_of, dtype_of
from evenhand.simcore.running.draws import Step, calls_in_step, legal_moves, rerun, shuffled_pile
from evenhand.simcore.source.definitions import definition_of
from evenhand.simcore.source.origins import origin_of
from evenhand.simcore.source.reach import Reach

TRIAL_GAMES = 8
TRIAL_MOVES = 800  # in all the games together
LOOKS = 3  # how many times the steps that draw at the same lines are examined
OTHER_LUCKS = 32  # for each of those: dice all but never fall the same way so often
DRAWING = ("below", "roll", "weighted")  # a stream's

Line = tuple[str, int]  # a file, and a line's number in it


@dataclass(frozen=True)
class _Site:
    """A site is a place in the source that reads as a shuffle."""

    lines: frozenset[Line]
    parts: Sequence[Part]  # that it may shuffle
    is_certain: bool  # whether the source names them
    is_passed_on: bool  # whether they get their cards from another pile, which is shuffled and dealt out whole


@dataclass(frozen=True)
class _Draw:
    count: int
    lines: frozenset[Line]  # of the calls that led to it
    pile_at: int  # the pile that the kit was shuffling, if it was
    state: bytes  # as it was then, for a draw that the game made by hand


def shuffled_parts(game: Game, rules: BaseRules) -> list[Part]:
    """Return the parts that the game shuffles, or may, and that don't say who sees them."""
    if not game.has_chance:
        return []
    trials = _Trials(game, rules)
    sites = [site for function in _functions(game) for site in _sites_in(function, trials.parts)]
    has_suspects = any(_is_unsaid(part) for site in sites for part in site.parts)
    if not has_suspects and any(part.is_hidden for part in trials.parts):
        return []
    trials.play({line for site in sites if site.is_passed_on for line in site.lines})
    found = set(trials.found)
    for site in sites:
        if not site.lines & trials.reached and not _says_who_sees(site):
            found.update(site.parts)
    return [part for part in trials.parts if part in found and _is_unsaid(part)]


def _is_unsaid(part: Part) -> bool:
    return not (part.is_hidden or part.sight.is_face_up)


def _says_who_sees(site: _Site) -> bool:
    """Return whether a site is accounted for. Where it names no field, any that it could mean will do."""
    said = [not _is_unsaid(part) for part in site.parts]
    return all(said) if site.is_certain else any(said)


def _private_parts(state: type[BaseState]) -> Iterator[Part]:
    """Yield the piles and rows of numbers whose names start with _. No view has them, but a search would."""
    for name, field in state._fields.items():
        kind = field.kind
        levels: tuple[IndexLevel, ...] = ()
        while isinstance(kind, ArrayOf):
            levels += (IndexLevel(1, kind.length, dtype_of(kind.element).itemsize, None),)
            kind = kind.element
        if name.startswith("_") and (isinstance(kind, np.dtype) or issubclass(kind, Pile)):
            yield Part((name,), kind, field.offset, levels, Sight())


def _functions(game: Game) -> list[FunctionType]:
    return [one for one in Reach(game.setup, game.apply, game.state).functions if origin_of(one).is_authored]


def _sites_in(function: FunctionType, parts: Sequence[Part]) -> Iterator[_Site]:
    definition = definition_of(function)
    if definition is None:
        return
    aliases = {
        target.id: node.value
        for node in ast.walk(definition)
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }

    receivers = dict(_dealt_whole(definition))

    def site(node: ast.expr | ast.stmt, shuffled: ast.expr, among: Sequence[Part]) -> _Site:
        numbers = range(node.lineno, (node.end_lineno or node.lineno) + 1)
        lines = frozenset((function.__code__.co_filename, number) for number in numbers)
        deal = receivers.get(ast.unparse(shuffled))
        receiver = deal.args[0] if deal and deal.lineno > node.lineno else None
        named = [part for part in among if part.path[-1] == _field_in(receiver or shuffled, aliases)]
        return _Site(lines, named or among, is_certain=bool(named), is_passed_on=bool(receiver and named))

    for node in ast.walk(definition):
        match node:
            case ast.Call(func=ast.Attribute(value=pile, attr=method)) if method in SHUFFLING:
                yield site(node, pile, [part for part in parts if part.is_pile])
            case ast.For() | ast.While():
                for shuffled in _shuffled_by_hand(node):
                    yield site(node, shuffled, [part for part in parts if part.is_pile or part.levels])


def _dealt_whole(definition: ast.FunctionDef) -> Iterator[tuple[str, ast.Call]]:
    """Yield the text of each pile that a function deals out whole, and the call that does so."""
    for node in ast.walk(definition):
        match node:
            case ast.Call(func=ast.Attribute(value=pile, attr="deal"), args=[_, count]):
                if ast.unparse(count) == f"len({ast.unparse(pile)})":
                    yield ast.unparse(pile), node


def _field_in(node: ast.expr, aliases: dict[str, ast.expr]) -> str | None:
    """Return the name of the field that an expression, such as `state.decks[seat]`, stands for."""
    match node:
        case ast.Subscript(value=outer):
            return _field_in(outer, aliases)
        case ast.Name(id=name) if name in aliases:
            return _field_in(aliases[name], {other: aliases[other] for other in aliases if other != name})
        case ast.Attribute(attr=name):
            return name
    return None


def _shuffled_by_hand(loop: ast.For | ast.While) -> Iterator[ast.expr]:
    """Yield what a loop swaps at a random place, and what it adds a card to that was taken from one."""
    assignments = [node for node in ast.walk(loop) if isinstance(node, ast.Assign)]
    drawn = {
        name.id
        for one in assignments
        if _is_random(one.value, set())
        for name in ast.walk(one.targets[0])
        if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
    }
    written = [place for one in assignments for place in _places(one.targets[0])]
    read = {ast.unparse(place) for one in assignments for place in _places(one.value)}
    for place in written:
        if ast.unparse(place) in read and _is_random(place.slice, drawn):
            yield place.value
    for node in ast.walk(loop):
        match node:
            case ast.Call(
                func=ast.Attribute(value=pile, attr="add" | "put_under"),
                args=[ast.Call(func=ast.Attribute(attr="take" | "pop"), args=[index])],
            ) if _is_random(index, drawn):
                yield pile


def _places(node: ast.expr) -> list[ast.Subscript]:
    return [one for one in (node.elts if isinstance(node, ast.Tuple) else [node]) if isinstance(one, ast.Subscript)]


def _is_random(node: ast.expr, drawn: set[str]) -> bool:
    return any(
        (isinstance(one, ast.Attribute) and one.attr in DRAWING) or (isinstance(one, ast.Name) and one.id in drawn)
        for one in ast.walk(node)
    )


class _Trials:
    """This plays random games from fixed seeds, and notes what their draws shuffle."""

    def __init__(self, game: Game, rules: BaseRules) -> None:
        self._game = game
        self._rules = rules
        self._table = observation_table(game.state)
        self._seed = seeder(game)
        self._ignored: set[Line] = set()
        self._looks = Counter[frozenset[Line]]()
        self.parts = [
            part
            for part in (*self._table.parts, *_private_parts(game.state))
            if part.path[0] not in BaseState._fields and (part.is_pile or part.kind.kind != "f")
        ]
        self.found: set[Part] = set()
        self.reached: set[Line] = set()

    def play(self, ignored: set[Line]) -> None:
        """Play the games, and take no notice of the draws at some lines."""
        self._ignored = ignored
        game = self._game
        rules = self._rules
        luck = Stream()
        moves_left = TRIAL_MOVES
        for key in range(TRIAL_GAMES):
            fresh = game.state()
            fresh.players = rules.players
            self._seed(fresh, key)
            state = self._after(lambda copy: game.setup(copy, rules), fresh)
            while moves_left and state is not None and enforce_limit(state, game.max_rounds):
                moves = legal_moves(game, rules, state)
                if not moves:
                    break
                moves_left -= 1
                state = self._after(partial(_make, game, rules, moves[luck.below(len(moves))]), state)

    def _after(self, step: Step, before: BaseState) -> BaseState | None:
        draws = []

        def note(state: BaseState, count: int, drawn: int) -> int:
            calls = calls_in_step()
            lines = frozenset((call.f_code.co_filename, call.f_lineno) for call in calls)
            codes = [call.f_code for call in calls]
            if lines & self._ignored or BaseState.deal_factions.__code__ in codes:
                return drawn
            pile = shuffled_pile(calls)
            if pile is not None:
                draws.append(_Draw(count, lines, pile._at, b""))
            else:
                draws.append(_Draw(count, lines, ABSENT, bytes(state)))
            return drawn

        ran = rerun(step, before, note)
        if ran is None:
            return None
        lines = frozenset(line for draw in draws for line in draw.lines)
        self.reached |= lines
        piles = {draw.pile_at for draw in draws} - {ABSENT}
        self._looks[lines] += 1
        if piles:
            self._note_piles(piles, step, before, ran[0])
        by_hand = [draw for draw in draws if draw.pile_at == ABSENT]
        if by_hand and self._looks[lines] <= LOOKS and not any(part.is_hidden for part in self.parts):
            self._note_by_hand(by_hand, step, before, ran[0])
        self.found.update(self._swapped(by_hand, ran[0]))
        return ran[0]

    def _note_piles(self, piles: set[int], step: Step, before: BaseState, after: BaseState) -> None:
        """Note the piles that the kit shuffled. For one that was dealt out whole, note where its cards went."""
        for part in self.parts:
            cells = [cell for cell in self._table.cells(part).values() if cell.at in piles] if part.is_pile else []
            if any(peek(after, cell.count_at) for cell in cells):
                self.found.add(part)
            elif cells and _is_unsaid(part):
                self._blame(list(self._varying(step, before, after)) or [part])

    def _note_by_hand(self, draws: Sequence[_Draw], step: Step, before: BaseState, after: BaseState) -> None:
        """Note the parts that hold the same values whatever the luck, or that were drawn without replacement."""
        varying = self._varying(step, before, after)
        for part, runs in varying.items():
            places = sum(len(set(values)) > 1 for values in zip(*runs))
            is_enough = len(draws) >= max(1 if part.is_pile else 2, places // 2)  # a die that moves a pawn is not
            if is_enough and len({tuple(sorted(run)) for run in runs}) == 1:
                self.found.add(part)
                return
        counts = [draw.count for draw in draws]
        strides = [(later - count, last - later) for count, later, last in zip(counts, counts[1:], counts[2:])]
        pooled = {tuple(sorted(itertools.chain(*run))) for run in zip(*varying.values())}
        is_dealt = len(varying) > 1 and len(pooled) == 1 and len(draws) > 2 and any(part.is_pile for part in varying)
        if is_dealt or (1, 1) in strides or (-1, -1) in strides:
            self._blame(sorted(varying, key=lambda part: -len(varying[part][0])))

    def _blame(self, parts: Sequence[Part]) -> None:
        """Note the first of the parts among which cards were dealt, unless one of them says who sees it."""
        if all(map(_is_unsaid, parts)):
            self.found.update(parts[:1])

    def _swapped(self, draws: Sequence[_Draw], after: BaseState) -> Iterator[Part]:
        """Yield the parts whose values changed places again and again between the draws of one step."""
        if len(draws) <= 2:
            return
        for part in self.parts:
            if _is_unsaid(part) and part not in self.found and (part.is_pile or part.levels):
                rows = [self._values(draw.state, part) for draw in draws]
                swaps = sum(old != new and sorted(old) == sorted(new) for old, new in itertools.pairwise(rows))
                if swaps >= max(3, len(rows[0]) // 2) and self._values(bytes(after), part):
                    yield part

    def _varying(self, step: Step, before: BaseState, after: BaseState) -> dict[Part, list[list[int]]]:
        """Return the piles and arrays that a step fills differently with other luck, and their values each time."""
        ends = [bytes(after)]
        for key in range(TRIAL_GAMES, TRIAL_GAMES + OTHER_LUCKS):
            other = copy_of(before)
            self._seed(other, key)
            if ran := rerun(step, other):
                ends.append(bytes(ran[0]))
        runs = {part: [self._values(end, part) for end in ends] for part in self.parts if part.is_pile or part.levels}
        return {part: own for part, own in runs.items() if any(run != own[0] for run in own)}

    def _values(self, state: bytes, part: Part) -> list[int]:
        """Return the numbers or cards in all the copies of a part."""
        if not part.is_pile:
            shape, strides = zip(*((level.length, level.step) for level in part.levels))
            return list(np.ndarray(shape, part.kind, state, part.offset, strides).ravel().tolist())
        cards: list[int] = []
        for cell in self._table.cells(part).values():
            (count,) = np.frombuffer(state, np.int32, 1, cell.count_at)
            cards += np.frombuffer(state, f"i{cell.width}", count, cell.values_at).tolist()
        return cards


def _make(game: Game, rules: BaseRules, move: int, state: BaseState) -> None:
    game.apply(state, rules, move)
