"""How does the game feel? A person takes one seat, and hears only what that seat may."""

import ast
import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol

from evenhand.experiments.options.lineups import StrategySpec
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.spelling import bad, within
from evenhand.experiments.replay import outcome_of
from evenhand.experiments.session.session import Session
from evenhand.simcore.kernel.viewing import REDEALS, Seen, Viewer
from evenhand.simcore.kit.game import Game, MoveLine
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.kit.secrets import Secrets
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.kit.strategies import ChooseMove
from evenhand.simcore.kit.views import layout_of
from evenhand.simcore.records.primitives import Aside, part, tell, unheard
from evenhand.simcore.records.record import copy_of, parts_of
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.setups.match import Match
from evenhand.simcore.source.definitions import Globals, definition_of
from evenhand.simcore.source.origins import origin_of
from evenhand.simcore.source.reach import Reach
from evenhand.simcore.wording import counted

Answer = int | Literal["undo", "hint", "quit"]  # a number counts the listed moves from 0


@dataclass(frozen=True)
class Turn:
    """All that the person is shown before a decision, or at the end."""

    seat: int
    round: int
    happened: Sequence[str]  # since their last move
    position: str  # in the game's own words, if those are safe to show
    seen: Sequence[Seen]  # otherwise
    derived: dict[str, float]
    moves: Sequence[str]


class Person(Protocol):
    def begin(self, match: Match, viewer: Viewer, notes: Sequence[str]) -> None: ...
    def show(self, turn: Turn) -> None: ...
    def ask(self, turn: Turn) -> Answer: ...
    def say(self, text: str) -> None: ...


class _Leave(BaseException):
    """Out of the game's loop, which takes any Exception for the game's own failure."""


def play(options: Options, seat: int, person: Person, session: Session) -> None:
    """`seat` counts from 1. The strategies take the other seats in order."""
    match = _match_for(options, seat, session)
    sitting = _Sitting(match, seat - 1, person, session)
    person.begin(match, sitting.viewer, sitting.notes())
    while not sitting.is_over:
        with contextlib.suppress(_Leave):
            sitting.play()


def _match_for(options: Options, seat: int, session: Session) -> Match:
    """The person's seat has the game's best script, or else `search`, which gives the hints."""
    rivals = list(options.strategies)
    players = len(rivals) + 1 if options.players is None and len(rivals) > 1 else options.players
    base = session.resolve(
        replace(
            options,
            players=players,
            strategies=(),
            set=[one for one in options.set if not one.key.startswith("strategy.")],
        )
    ).match.setup
    within("seat", seat, 1, base.players)
    if len(rivals) >= base.players:
        raise bad("strategy", f"{len(rivals)} given for {counted(base.players - 1, 'other seat')}.")
    usual = base.strategies[0].name
    rivals = rivals or [StrategySpec(usual)]
    seated = (rivals + rivals[-1:] * base.players)[: base.players - 1]
    seated.insert(seat - 1, StrategySpec("search" if usual == "random" else usual, "you"))
    return session.resolve(replace(options, players=base.players, strategies=seated, fixed_seats=True)).match


class _Sitting:
    """One game. To take a move back, it is played again from the start with the moves that are left."""

    def __init__(self, match: Match, seat: int, person: Person, session: Session) -> None:
        self.game, self.rules, self.seat, self.person = match.game, match.rulebook.rules, seat, person
        self.viewer, self.is_over = Viewer(match.game, match.rulebook), False
        self.is_discreet = not self.game.hides_something or _says_who_hears(self.game)
        self._engine = Engine(match, "python", session.progress.watcher.compiling).with_strategy(seat, self._choosing)
        self._made: list[int] = []
        self._happened: list[str] = []
        self._decisions = 0

    def notes(self) -> list[str]:
        if not self.is_discreet:
            return [
                "This game hides something and doesn't say who may hear its lines, so they are withheld, and so are "
                "the others' moves. To show them, give each private line its seats: tell(text, to=[seat])."
            ]
        has_piles = any(part.is_pile for part in layout_of(self.game.state))
        return (
            ["This game declares nothing hidden, so every pile is shown."]
            if has_piles and not self.game.hides_something
            else []
        )

    def play(self) -> None:
        self._happened, self._decisions = [], 0
        state = self._engine.replay(0, self._hear)
        self.person.show(self._turn(state, []))
        self.person.say(outcome_of(state))
        self.is_over = True

    def _hear(self, seating: object, state: BaseState, line: str) -> None:
        if isinstance(line, MoveLine):
            line = self._move_as_heard(state, line.move)
        elif not (line.seats >> self.seat & 1 if isinstance(line, Aside) else self.is_discreet):
            return
        is_withheld_again = not self.is_discreet and self._happened[-1:] == [line]
        if line and not is_withheld_again:
            self._happened.append(line)

    def _move_as_heard(self, state: BaseState, move: int) -> str:
        if state.seat != self.seat and not self.is_discreet:
            words = "moves"
        elif state.seat != self.seat and not self.game.speaks_to_seats("move_text") and self._is_secret(state, move):
            words = "chooses in secret"
        else:
            words = self._words_for(state, move)
        return words and f"Seat {state.seat + 1} {words}."

    def _is_secret(self, state: BaseState, move: int) -> bool:
        """Whether it goes into one of the state's Secrets."""
        offsets = [offset for _, offset in parts_of(self.game.state, Secrets)]
        if not offsets:
            return False
        with unheard():
            self.game.apply(after := copy_of(state), self.rules, move)
        return any(part(after, at, Secrets)._chosen & ~part(state, at, Secrets)._chosen for at in offsets)

    def _choosing(self, advise: ChooseMove) -> ChooseMove:
        def choose(state: BaseState, rules: Any, mind: Any, moves: Moves) -> int:
            self._decisions += 1
            if self._decisions > len(self._made):
                self._made.append(
                    self._ask(state, list(dict.fromkeys(moves)), lambda copy: advise(copy, rules, copy_of(mind), moves))
                )
            self._happened = []
            return self._made[self._decisions - 1]

        return choose

    def _ask(self, state: BaseState, moves: list[int], advise: Callable[[BaseState], int]) -> int:
        turn = self._turn(state, moves)
        self.person.show(turn)
        while not isinstance(answer := self.person.ask(turn), int):
            if answer == "hint":
                with unheard():
                    move = advise(self.viewer.imagined(state, self.seat, self._decisions))
                name = self._engine.match.setup.strategies[self.seat].name
                self.person.say(
                    f"The {name} strategy would take {moves.index(move) + 1}: {turn.moves[moves.index(move)]}."
                    if move in moves
                    else "There is no hint here."
                )
            elif answer == "undo" and not self._made:
                self.person.say("There is no move to take back.")
            else:
                self.is_over = answer == "quit"
                del self._made[-1:]
                raise _Leave
        return moves[answer]

    def _turn(self, state: BaseState, moves: Sequence[int]) -> Turn:
        game = self.game
        is_safe = not game.hides_something or game.speaks_to_seats("state_text")
        position = game.position(state, self.rules, self.seat) if is_safe else ""
        honest = self.viewer.imagined(state, self.seat, 0)
        derived = {name: function(honest, self.rules, self.seat) for name, function in game.view.items()}
        words = [self._words_for(state, move) or game.name_of(move) for move in moves]
        seen = [] if position else list(self.viewer.look(state, self.seat))
        return Turn(self.seat, state.round, self._happened, position, seen, derived, words)

    def _words_for(self, state: BaseState, move: int) -> str:
        """Words that were not written for a listener may name a hidden card. Then the move goes by its plain name."""
        if self.game.speaks_to_seats("move_text") or not self.game.hides_something or not self.game.move_text:
            return self.game.words_for(state, self.rules, move, self.seat)
        if state.seat != self.seat:  # they may well name a card that it plays from its hand
            return self.game.words_for(state, self.rules, move)
        copies = [state, *(self.viewer.imagined(state, self.seat, key) for key in range(REDEALS))]
        wordings = {self.game.words_for(copy, self.rules, move, self.seat) for copy in copies}
        return wordings.pop() if len(wordings) == 1 else f"plays {self.game.name_of(move)}"


def _says_who_hears(game: Game) -> bool:
    """Whether any of its lines is told to some seats only."""
    if game.speaks_to_seats("move_text"):
        return True
    for function in Reach(game.setup, game.apply, game.state).functions:
        definition, names = definition_of(function) if origin_of(function).is_authored else None, Globals(function)
        for node in ast.walk(definition) if definition else ():
            if (
                isinstance(node, ast.Call)
                and names.value_of(node.func) is tell
                and len(node.args) + len(node.keywords) > 1
            ):
                return True
    return False
