"""From a playbook's words to a game's moves and view."""

import functools
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.names import id_of, named, signs_in
from evenhand.simcore.kernel.viewing import Viewer, viewer_for
from evenhand.simcore.kit.game import Game
from evenhand.simcore.records.primitives import aligned
from evenhand.simcore.setups.rulebook import Rulebook
from evenhand.simcore.wording import counted, unknown
from evenhand.strategies.playbook import book as words
from evenhand.strategies.playbook.book import ANY, MAX_NAMES, MAX_STEPS, MOST_SHOWN, Book, Rule, Span
from evenhand.strategies.playbook.names import ViewName, names_in, point
from evenhand.strategies.playbook.syntax import Line, Mistake, Node, Script, advice_on

MOST_MISTAKES = 30


@dataclass(frozen=True, eq=False)
class Playbook:
    """A playbook carries the habits and slips of the strategy that it falls back on.

    Only a seat could otherwise have those.
    """

    path: str
    text: str
    script: Script
    always: Sequence[str] = ()
    never: Sequence[str] = ()
    slips: float = 0.0
    learners = 1

    @property
    def digest(self) -> str:
        lines = [(line.number, line.text) for line in self.script.lines]
        return hashlib.sha256(repr([lines, sorted(self.script.parameters)]).encode()).hexdigest()[:16]

    @property
    def lines(self) -> list[Line]:
        """Return the lines in the order that they are tried.

        The last always decides, and is line 0 if nobody wrote it.
        """
        own = [line for line in self.script.lines if line.does != words.OTHERWISE]
        last = (
            self.script.lines[-1] if len(own) < len(self.script.lines) else Line(0, "otherwise random", words.OTHERWISE)
        )
        habits = [(words.NEVER, name) for name in self.never] + [(words.TAKE, name) for name in self.always]
        return [*own, *(replace(last, does=does, target=[name]) for does, name in habits), last]

    def fitted(self, game: Game, rulebook: Rulebook, also: Sequence[tuple[int, str]] = ()) -> Book:
        """Fit the playbook to a game, or raise all its mistakes at once, with those that are `also` known."""
        binder = _Binder(viewer_for(game, rulebook), self.script)
        mistakes = [*self.script.mistakes, *also]
        for line in self.lines[: len(binder.book.rules)]:
            mistakes += [(line.number, text) for text in binder.add(line)]
        if mistakes:
            told = [
                f"{self.path}, line {number}: {text.rstrip('.')}." for number, text in sorted(dict.fromkeys(mistakes))
            ]
            head = [f"the playbook has {counted(len(told), 'mistake')}:"] if len(told) > 1 else []
            raise BadInput("\n".join([*head, *told[:MOST_MISTAKES]]))
        binder.book.slips = self.slips
        return binder.book


def names_used(playbook: Playbook, viewer: Viewer) -> list[ViewName]:
    """Return the names of the view that a playbook reads."""
    binder = _Binder(viewer, playbook.script)
    for line in playbook.script.lines:
        binder.add(line)
    return [binder._view[key][1] for key in binder._used]


def _key(name: str) -> str:
    """Names that differ only in - and _ are the same."""
    return ".".join(id_of(part).replace("_", "-") for part in name.split("."))


class _Binder:
    def __init__(self, viewer: Viewer, script: Script) -> None:
        self.book = aligned(Book)
        self._viewer = viewer
        self._steps = 0
        self._parameters = {_key(name): index for index, name in enumerate(sorted(script.parameters))}
        self._kinds = {_key(name): kind for name, kind in viewer.game.kinds.items()}
        self._items = {_key(name): item for item, name in enumerate(viewer.rulebook.items)}
        self._used: dict[str, int] = {}
        self._mistakes: list[str] = []

    def add(self, line: Line) -> list[str]:
        """Add a line to the book, and return what is wrong with it."""
        rule = self.book.rules[self.book.count]
        self._mistakes = []
        rule.does = line.does
        rule.kind = ANY
        rule.detail = ANY
        rule.item = ANY
        caption = (f"line {line.number}: {line.text}" if line.number else "no line fits, so at random").encode()[
            :MOST_SHOWN
        ]
        np.asarray(self.book.captions[self.book.count].letters)[: len(caption)] = np.frombuffer(caption, np.int8)
        self.book.count += 1
        try:
            self._aim(rule, line.target)
        except Mistake as mistake:
            self._mistakes.append(advice_on(line.target) or str(mistake))
        for span, node in ((rule.condition, line.condition), (rule.limit, line.limit), (rule.measure, line.measure)):
            if node:
                self._write(span, list(self._terms(node)))
        return self._mistakes

    def _aim(self, rule: Rule, target: Sequence[str]) -> None:
        """Of a kind and an item with one name, the kind is meant. Either may be written with spaces."""
        ids = [self._id_in_target(word) for word in target]
        splits = [("-".join(ids[:cut]), "-".join(ids[cut:])) for cut in range(len(ids), -1, -1)]
        for kind, rest in splits if target else ():
            is_detail = bool(kind) and rest not in self._items and bool(re.fullmatch("[0-9]{1,5}", rest))
            if (kind or rest) and (not kind or kind in self._kinds) and (not rest or rest in self._items or is_detail):
                rule.kind, rule.item = self._kinds.get(kind, ANY), self._items.get(rest, ANY)
                rule.detail = int(rest) if is_detail else ANY
                return
        if len(ids) == 1 and re.fullmatch("[0-9]{1,18}", ids[0]):
            rule.is_one_move = True
            rule.move = int(ids[0])
        elif target and not (self._kinds or self._items):
            raise Mistake("this game names no kinds of move and no items, so give a move's number, or use `most`")
        elif rests := [rest for kind, rest in splits if kind in self._kinds]:
            raise Mistake(unknown("item", rests[0], self._items))
        elif rests := [kind for kind, rest in splits if rest in self._items]:
            raise Mistake(unknown("kind of move", rests[-1], self._kinds))
        elif target:
            raise Mistake(unknown("kind of move or item", "-".join(ids), [*self._kinds, *self._items]))

    def _id_in_target(self, word: str) -> str:
        """A name with a sign in it, such as "Jab+", is that very item's."""
        if not signs_in(word):
            return _key(word.replace(".", " "))
        item = named(word, self._viewer.rulebook.items)
        if item is None:
            raise Mistake(unknown("item", word, self._viewer.rulebook.items.values()))
        return _key(item)

    def _write(self, span: Span, terms: Sequence[tuple[int, float]]) -> None:
        if self._steps + len(terms) > MAX_STEPS:
            self._mistakes.append(f"a playbook has at most {MAX_STEPS:,} numbers, names and signs in all")
            return
        span.start, span.end = self._steps, self._steps + len(terms)
        for does, value in terms:
            term = self.book.terms[self._steps]
            self._steps = self._steps + 1
            term.does = does
            term.number = value
            term.index = 0 if does == words.NUMBER else int(value)

    def _terms(self, node: Node, beside: Mapping[str, int] = {}) -> Iterator[tuple[int, float]]:
        """Yield a node's terms in stack order. `beside` has the words for the values of what it is compared with."""
        if node.does == words.NAME:
            yield self._named(str(node.value), beside)
            return
        is_test = node.does in (words.EQUAL, words.UNEQUAL)
        for part, other in zip(node.parts, reversed(node.parts)):
            yield from self._terms(part, self._words_for(other) if is_test else {})
        yield node.does, float(node.value)

    @functools.cached_property
    def _view(self) -> dict[str, tuple[str, ViewName]]:
        return {_key(name): (name, one) for name, one in names_in(self._viewer).items()}

    def _words_for(self, node: Node) -> dict[str, int]:
        _, name = self._view.get(_key(str(node.value)), ("", None)) if node.does == words.NAME else ("", None)
        if not (name and name.part) or name.part.is_pile:
            return {}
        return {
            _key(word.replace(".", " ")): value for value, word in self._viewer.ids_for(name.part.sight.holds).items()
        }

    def _named(self, text: str, beside: Mapping[str, int]) -> tuple[int, float]:
        key = _key(text)
        if key in self._parameters:
            return words.PARAMETER, self._parameters[key]
        if key in beside:
            return words.NUMBER, beside[key]
        if key not in self._view:
            known = [*self._parameters, *beside, *(name for name, one in self._view.values() if not one.is_hidden)]
            sides = [side for cut in re.finditer("-", text) for side in (text[: cut.start()], text[cut.end() :])]
            is_minus = any(_key(side) in (*self._view, *self._parameters) for side in sides)
            self._mistakes.append(
                f"{text}: a minus needs a space on each side"
                if is_minus
                else advice_on([text]) or unknown("name", text, known)
            )
        elif self._view[key][1].is_hidden:
            self._mistakes.append(f"{text} is hidden from the player, so a playbook can't use it")
        elif self._used.setdefault(key, len(self._used)) >= MAX_NAMES:
            self._mistakes.append(f"a playbook uses at most {MAX_NAMES} different names")
        else:
            point(self.book.lookups[self._used[key]], self._view[key][1], self._viewer)
        return words.NAME, self._used.get(key, 0)
