"""This module is the screen and the keyboard of `evenhand play`."""

import contextlib
import io
import itertools
import re
import sys
from collections.abc import Iterable, Sequence

from rich.columns import Columns
from rich.padding import Padding
from rich.text import Text

from evenhand.experiments.play import Answer, Turn
from evenhand.reports.output.console import console, grid, plain
from evenhand.simcore.kernel.viewing import Seen, Viewer
from evenhand.simcore.kit.state import NOBODY
from evenhand.simcore.kit.views import Naming, Part
from evenhand.simcore.setups.match import Match
from evenhand.simcore.wording import listing

COMMANDS: dict[str, Answer] = {"undo": "undo", "hint": "hint", "quit": "quit", "exit": "quit"}
HOW = "Type a move's number, or undo, hint or quit."


class Terminal:
    def __init__(self) -> None:
        self._out = console()
        self._out.file = sys.stdout  # while a game is played, its own prints go to standard error
        if isinstance(sys.stdin, io.TextIOWrapper):
            with contextlib.suppress(io.UnsupportedOperation):  # once it has been read from
                sys.stdin.reconfigure(errors="replace")  # a stray byte is a typo, not the game's failure

    def begin(self, match: Match, viewer: Viewer, notes: Sequence[str]) -> None:
        self._viewer = viewer
        setup = match.setup
        self._out.print(plain(f"{match.game.title}, seed {setup.seed}", "bold"))
        self.say(f"Seats, in order: {listing(one.label for one in setup.strategies)}. {HOW}")
        for note in notes:
            self._out.print(plain(note, "yellow"))

    def show(self, turn: Turn) -> None:
        out = self._out
        out.print()
        for line in turn.happened:
            out.print(Padding.indent(plain(line), 2))
        title = f"Round {turn.round}. You are seat {turn.seat + 1}." if turn.moves else "The game is over."
        out.print(plain(("\n" if turn.happened else "") + title, "bold"))
        if turn.position:
            for line in turn.position.split("\n"):
                self._hang(plain(line), len(line) - len(line.lstrip()) + 2)
        else:
            self._show_view(turn)
        width = len(str(len(turn.moves)))
        moves = [plain(f"{number:>{width}}  ", "cyan") + plain(words) for number, words in enumerate(turn.moves, 1)]
        out.print()
        if len(moves) > 12:
            out.print(Columns(moves, padding=(0, 3), column_first=True))
        else:
            for move in moves:
                self._hang(move, width + 2)

    def ask(self, turn: Turn) -> Answer:
        while True:
            line = self._read_line()
            typed = line.strip().lstrip("\ufeff").lower()
            if not (line and sys.stdin.isatty()):  # a terminal has shown it already
                self.say(typed)
            if not line:
                self.say("Input has ended, so the game stops here.")
                return "quit"
            if re.fullmatch(r"[0-9]{1,9}", typed) and 1 <= int(typed) <= len(turn.moves):
                return int(typed) - 1
            for word, answer in COMMANDS.items():
                if typed in (word, word[0]):
                    return answer
            self.say(f"Type a number from 1 to {len(turn.moves)}, or undo, hint or quit.")

    def _read_line(self) -> str:
        print("> ", end="", file=self._out.file, flush=True)
        try:
            return sys.stdin.readline() if sys.stdin else ""
        except KeyboardInterrupt:
            self.say("")  # so that the shell's prompt starts a line
            raise

    def say(self, text: str) -> None:
        self._out.print(plain(text))

    def _hang(self, line: Text, indent: int) -> None:
        """Print a line, and indent what doesn't fit."""
        out = self._out
        parts = [line] if line.cell_len <= out.width else line.wrap(out, max(20, out.width - indent))
        for number, part in enumerate(parts):
            part.rstrip()
            out.print(Text(" " * indent if number else "") + part)

    def _show_view(self, turn: Turn) -> None:
        """Show a row for each field, and a column for each seat that has its own."""
        fields: dict[Part, dict[int, list[Seen]]] = {}
        for seen in turn.seen:
            fields.setdefault(seen.part, {}).setdefault(seen.owner, []).append(seen)
        shared = [[name, f"{value:g}"] for name, value in turn.derived.items()]
        own: list[list[str]] = []
        for part, by_owner in fields.items():
            if NOBODY not in by_owner:
                cells = (self._cell(by_owner[seat]) if seat in by_owner else "" for seat in range(self._viewer.players))
                own.append([str(part), *cells])
            elif str(part) not in ("players", "seat", "round"):
                shared.append([str(part), self._cell(by_owner[NOBODY])])
        if own:
            seats = [f"Seat {seat + 1}{' (you)' if seat == turn.seat else ''}" for seat in range(self._viewer.players)]
            self._out.print(grid(["", *seats], own))
        if shared:
            table = grid(["", ""], shared)
            table.show_header = False
            self._out.print(table)

    def _cell(self, cells: Sequence[Seen]) -> str:
        """Return all of one field that is one seat's, or nobody's."""
        part = cells[0].part
        levels = [number for number in range(len(part.levels)) if number != part.seat_level]
        if not levels:
            return self._value(cells[0])
        if any(self._viewer.names_for(part.levels[number].per) for number in levels):
            return ", ".join(self._labelled(seen, levels) for seen in cells if not _is_empty(seen)) or "none"
        rows = itertools.groupby(cells, lambda seen: [seen.indexes[number] for number in levels[:-1]])
        separator = "; " if part.is_pile else " "
        return " / ".join(separator.join(map(self._value, row)) for _, row in rows)

    def _labelled(self, seen: Seen, levels: Sequence[int]) -> str:
        words = []
        for number in levels:
            index = seen.indexes[number]
            per = seen.part.levels[number].per
            words.append(self._word(index, per))
        label = " ".join(words)
        return label if seen.value is True else f"{label}: {self._value(seen)}"

    def _value(self, seen: Seen) -> str:
        if not isinstance(seen.value, list):
            return self._word(seen.value, seen.part.sight.holds)
        if all(card is None for card in seen.value):
            return f"{len(seen.value)} unseen" if seen.value else "none"
        return _with_runs_counted(self._word(card, seen.part.sight.holds) for card in seen.value)

    def _word(self, value: float | None, holds: Naming) -> str:
        if value is None:
            return "?"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if holds == "seats":
            return listing(f"seat {seat + 1}" for seat in range(self._viewer.players) if int(value) >> seat & 1)
        if holds is not None and value < 0:
            return "none"
        if holds == "seat":
            return f"seat {value + 1}"
        return self._viewer.names_for(holds).get(int(value), str(value)) if isinstance(value, int) else f"{value:g}"


def _is_empty(seen: Seen) -> bool:
    """Say whether there is nothing to show. A count of 0 is nothing, but 0 is also the first seat or card."""
    if isinstance(seen.value, int) and seen.part.sight.holds not in (None, "seats"):
        return seen.value < 0
    return seen.value in (0, [])


def _with_runs_counted(words: Iterable[str]) -> str:
    shown = []
    for word, group in itertools.groupby(words):
        run = list(group)
        shown += [f"{len(run)} unseen"] if word == "?" and len(run) > 2 else run
    return ", ".join(shown)
