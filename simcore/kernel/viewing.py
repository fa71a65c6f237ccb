"""A seat's view: what it may know of a state, as numbers with names that count from that seat."""

import functools
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from evenhand.simcore.inputs.values import id_of, names_of
from evenhand.simcore.kernel.imagining import imaginer, lister
from evenhand.simcore.kernel.loop import seeder
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.kit.piles import TrackedPile
from evenhand.simcore.kit.state import NOBODY, BaseState
from evenhand.simcore.kit.views import Naming, Part, is_declared, layout_of, named_by
from evenhand.simcore.records.primitives import unheard
from evenhand.simcore.records.record import copy_of, dtype_of, view_of
from evenhand.simcore.setups.rulebook import Rulebook

TRIAL_GAMES, TRIAL_MOVES, TRIAL_STOPS = 4, 600, 12  # in each game, the most moves, and how many are redealt
REDEALS = 8
MOST_COPIES = 2000  # a larger array is taken for bookkeeping


@dataclass(frozen=True)
class Seen:
    """One number or pile, as a seat sees it. What it can't see is None."""

    part: Part
    indexes: tuple[int, ...]
    value: float | list[int | None] | None

    @property
    def owner(self) -> int:
        return self.part.owner_of(self.indexes)


class Viewer:
    def __init__(self, game: Game, rulebook: Rulebook) -> None:
        self.game, self.rulebook, self.players = game, rulebook, rulebook.rules.players
        parts = [one for one in layout_of(game.state) if not one.sight.is_bookkeeping and one.copies <= MOST_COPIES]
        self.parts = parts if is_declared(game.state) else [self._guessed(one) for one in parts]
        self._imagine = imaginer(game)

    def _guessed(self, part: Part) -> Part:
        """In a file that declares nothing, an array as long as the most players is taken to be one for each seat."""
        if part.seat_level is None and part.levels and part.levels[0].length == max(self.game.players):
            return replace(part, levels=(replace(part.levels[0], per="seat"), *part.levels[1:]))
        return part

    def imagined(self, state: BaseState, seat: int, key: int) -> BaseState:
        copy = self.game.state()
        with unheard():
            self._imagine(copy, state, self.rulebook.rules, seat, key, Stream())
        return copy

    def look(self, state: BaseState, seat: int) -> Iterator[Seen]:
        """What a game's own `redeal` changes is hidden too, whatever was declared."""
        varying = self._varying(state, seat) | self._hidden_in_trials[seat] if self.game.has_redeal else set()
        for part in self.parts:
            viewer = part.sight.seen_by
            shown_to = (
                None if viewer in ("all", "owner", "nobody") else _read(state, named_by(part, viewer, self.game.state))
            )
            for indexes, at in self._cells(part):
                is_shown = not part.is_hidden or seat == (part.owner_of(indexes) if viewer == "owner" else shown_to)
                value = _read(state, part, at)
                if is_shown and at not in varying:
                    yield Seen(part, indexes, value)
                elif part.is_pile:
                    pile: Any = view_of(part.kind, state._buffer, state._at + at)
                    is_tracked = isinstance(pile, TrackedPile) and not is_shown
                    yield Seen(
                        part,
                        indexes,
                        [card if is_tracked and pile.knows(seat, place) else None for place, card in enumerate(value)],
                    )
                else:
                    yield Seen(part, indexes, None)

    def numbers(self, state: BaseState, seat: int) -> dict[str, float | None]:
        """By name. `rival` is the rival who leads, and a seat is counted clockwise from this one."""
        rules, honest = self.rulebook.rules, self.imagined(state, seat, 0)
        rivals = [state.after(seat, steps) for steps in range(1, self.players)]
        rival = max(rivals, key=lambda other: self.game.progress(honest, rules, other), default=seat)
        prefixes = {rival: "rival.", seat: "my.", NOBODY: ""}
        found: dict[str, float | None] = {}
        for seen in self.look(state, seat):
            if seen.owner in prefixes:
                name, value, holds = prefixes[seen.owner] + self.name_of(seen), seen.value, seen.part.sight.holds
                if isinstance(value, list):
                    is_open = self._may_see(seen, seat) or issubclass(seen.part.kind, TrackedPile)
                    names = self.names_for(holds) if is_open else {}
                    found |= {name: len(value)} | {
                        f"{name}.{id_of(word)}": value.count(card) for card, word in names.items()
                    }
                elif self._may_see(seen, seat):
                    is_seat = holds == "seat" and value is not None and 0 <= value < self.players
                    found[name] = (cast(int, value) - seat) % self.players if is_seat else value
        for other in {rival, seat} if self.game.has_progress else ():
            found[f"{prefixes[other]}progress"] = self.game.progress(honest, rules, other)
        return found | {name: function(honest, rules, seat) for name, function in self.game.view.items()}

    def names(self) -> list[str]:
        state = next(self._trial_states(0), None) or self._fresh(0)
        return list(self.numbers(state, 0))

    def _may_see(self, seen: Seen, seat: int) -> bool:
        """Ever. A field may say from move to move who sees it."""
        seen_by, part = seen.part.sight.seen_by, seen.part
        at = part.offset + sum(index * level.step for index, level in zip(seen.indexes, part.levels))
        if seen_by not in ("all", "owner", "nobody"):
            return True
        is_declared_open = seen_by == "all" or (seen_by == "owner" and seen.owner == seat)
        return is_declared_open and not (self.game.has_redeal and at in self._hidden_in_trials[seat])

    def name_of(self, seen: Seen) -> str:
        """Without its seat."""
        words = []
        for depth, name in enumerate(seen.part.path, 1):
            words.append(name)
            for number, (index, level) in enumerate(zip(seen.indexes, seen.part.levels)):
                if level.depth == depth and number != seen.part.seat_level:
                    words.append(id_of(self.names_for(level.per).get(index, str(index))))
        is_in_seats_record = seen.part.seat_level == 0 and seen.part.levels[0].depth == 1 < len(seen.part.path)
        is_own = is_in_seats_record and all(
            other.path != seen.part.path[1:] or other.seat_level is None for other in self.parts
        )
        return ".".join(words[1:] if is_own and is_declared(self.game.state) else words)

    @functools.cache  # noqa: B019
    def names_for(self, naming: Naming) -> Mapping[int, str]:
        """What the numbers of a kind are called."""
        if isinstance(naming, type):
            return {number: name for name, number in names_of(naming).items()}
        if naming in ("item", "faction"):
            return dict(enumerate(self.rulebook.items.values() if naming == "item" else self.game.factions))
        if naming in self.rulebook.tables and naming is not None:
            key = self.game.tables[naming].key
            return {
                number: " ".join(str(row[column]) for column in key)
                for number, row in enumerate(self.rulebook.tables[naming])
            }
        return {}

    def _cells(self, part: Part) -> Iterator[tuple[tuple[int, ...], int]]:
        """Only of the seats that are taken, and of the indexes that stand for something."""
        allowed = [
            range(self.players) if level.per == "seat" else self.names_for(level.per) or range(level.length)
            for level in part.levels
        ]
        return (cell for cell in part.cells() if all(index in some for index, some in zip(cell[0], allowed)))

    def _varying(self, state: BaseState, seat: int, redeals: int = REDEALS) -> set[int]:
        """The offsets of what differs between redeals for a seat."""
        real = np.frombuffer(bytes(state), np.uint8)
        differs = np.zeros(len(real), bool)
        for key in range(redeals):
            differs |= real != np.frombuffer(bytes(self.imagined(state, seat, key)), np.uint8)
        return {at for at, width in self._spans if differs[at : at + width].any()}

    @functools.cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return [(at, dtype_of(part.kind).itemsize) for part in self.parts for _, at in self._cells(part)]

    @functools.cached_property
    def _hidden_in_trials(self) -> list[set[int]]:
        """For each seat, in a file that declares nothing: all that some redeal changed in a few random games."""
        hidden: list[set[int]] = [set() for _ in range(self.players)]
        for key in range(0 if is_declared(self.game.state) else TRIAL_GAMES):
            states = [copy_of(state) for state in self._trial_states(key)]
            for state in states[:: len(states) // TRIAL_STOPS + 1]:
                for seat in range(self.players):
                    hidden[seat] |= self._varying(state, seat, 2)
        return hidden

    def _fresh(self, key: int) -> BaseState:
        state = self.game.state()
        state.players = self.players
        seeder(self.game)(state, key)
        return state

    def _trial_states(self, key: int) -> Iterator[BaseState]:
        """One state, at each decision of a random game."""
        state, rules, moves, luck = self._fresh(key), self.rulebook.rules, Moves(), Stream()
        goes_on = lister(self.game)
        luck._seed(key, 0)
        with unheard():
            self.game.setup(state, rules)
        for _ in range(TRIAL_MOVES):
            with unheard():
                if not goes_on(state, rules, moves):
                    return
            yield state
            with unheard():
                self.game.apply(state, rules, moves[luck.below(len(moves))])


def _read(state: BaseState, part: Part, at: int | None = None) -> Any:
    at = state._at + (part.offset if at is None else at)
    return (
        list(view_of(part.kind, state._buffer, at))
        if part.is_pile
        else struct.unpack_from(part.kind.char, state._buffer, at)[0]
    )
