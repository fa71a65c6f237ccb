"""Reading a playbook's text. What its words mean in a game is left to `binding`."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from evenhand.simcore.inputs.names import id_of
from evenhand.simcore.kit.strategies import MAX_LINES
from evenhand.strategies.playbook import book
from evenhand.strategies.playbook.book import MAX_DEPTH, MAX_PARAMETERS

MAX_LENGTH = 500
MOST_LINES = MAX_LINES // 2
LARGEST = 10**9
KEYWORDS = ("set", "never", "most", "least", "otherwise", "if", "at", "times", "and", "or", "not")

_TYPED = str.maketrans(
    dict.fromkeys("“”„«»″", '"')
    | dict.fromkeys("‘’‚", "'")
    | dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("\u200b\ufeff\u00ad", "")
    | {"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "×": "*", "÷": "/"}
)
_TOKEN = re.compile(
    r"""\s*(?:(?P<quoted>"[^"]*"|'[^']*')|(?P<word>\.?\w(?:[\w.'-]*\w)?)|(?P<sign><=|>=|=<|=>|==|!=|<>|[-+*/()<>=])|(?P<other>\S))"""
)
_COMMENT = re.compile(r"""((?:"[^"]*"|[^#])*)""")
_DECORATION = re.compile(r"^(?:[0-9]+[.)]|[-*•])\s+(?=[^\W\d])|(?<=[^\W\d])\.$")  # of a list, or of a sentence
_INSTEAD = {
    **dict.fromkeys(["don't", "dont", "avoid"], "write `never`"),
    **dict.fromkeys(["else", "default"], "write `otherwise`"),
    **dict.fromkeys(["when", "while"], "write `if`, after the move"),
    **dict.fromkeys(["is", "equals"], "write = or !="),
    "unless": "write `if not`",
    "always": "just name the move: a line is followed whenever it can be",
    "twice": "write 2",
    "once": "write 1",
}
_NUMBER = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+")
_SUMS = {"+": book.ADD, "-": book.SUBTRACT}
_PRODUCTS = {"*": book.MULTIPLY, "/": book.DIVIDE}
_TESTS = {
    "<": book.BELOW,
    "<=": book.AT_MOST,
    "=<": book.AT_MOST,
    "=": book.EQUAL,
    "==": book.EQUAL,
    "!=": book.UNEQUAL,
    "<>": book.UNEQUAL,
}
_TURNED = {">": book.BELOW, ">=": book.AT_MOST, "=>": book.AT_MOST}


class Mistake(Exception):
    """A mistake is a fault in one line of a playbook."""


class Node(NamedTuple):
    """A node is a number, a name, or something done to other nodes."""

    does: int
    value: float | str = 0
    parts: tuple["Node", ...] = ()


class Token(NamedTuple):
    text: str
    sort: str  # a group of _TOKEN

    def is_(self, *words: str) -> bool:
        return self.sort != "quoted" and self.text in words


@dataclass
class Line:
    number: int
    text: str
    does: int = book.TAKE
    target: list[str] = field(default_factory=list)  # the words that name a kind of move, an item or both
    condition: Node | None = None
    limit: Node | None = None
    measure: Node | None = None


@dataclass
class Script:
    lines: list[Line] = field(default_factory=list)  # with an `otherwise` last, if it has one
    parameters: dict[str, float] = field(default_factory=dict)
    set_at: dict[str, int] = field(default_factory=dict)
    otherwise: str = "random"
    mistakes: list[tuple[int, str]] = field(default_factory=list)


def parse(text: str) -> Script:
    """Every line is read, whatever was wrong with those before it."""
    script = Script()
    if text.lstrip().startswith("{\\rtf"):
        return Script(mistakes=[(1, "this is rich text. In TextEdit, choose Format, Make Plain Text, and save again")])
    for number, written in enumerate(text.split("\n"), 1):
        try:
            _add(script, number, written)
        except Mistake as mistake:
            script.mistakes.append((number, str(mistake)))
    if not (script.lines or script.mistakes):
        script.mistakes.append((1, "the playbook names no move, and has no `otherwise`"))
    return script


def _add(script: Script, number: int, written: str) -> None:
    found = _COMMENT.match(written.translate(_TYPED))
    text = found[1].strip() if found else ""
    if not text:
        return
    if len(text) > MAX_LENGTH:
        raise Mistake(f"a line has at most {MAX_LENGTH} characters, not counting its comment")
    text = _DECORATION.sub("", text) or text
    first, *rest = text.split(None, 1)
    if first.lower() == "set":
        _set(script, number, _Parser(text))
        return
    if script.lines and script.lines[-1].does == book.OTHERWISE:
        raise Mistake(f"it would never be reached, as `otherwise` on line {script.lines[-1].number} always decides")
    if len(script.lines) == MOST_LINES:
        raise Mistake(f"a playbook has at most {MOST_LINES} lines, not counting comments and `set`")
    if first.lower() != "otherwise":
        script.lines.append(_Parser(text).line(Line(number, text)))
        return
    if not rest:
        raise Mistake("name a strategy after `otherwise`, such as random")
    script.otherwise = rest[0].strip("\"'")
    script.lines.append(Line(number, text, book.OTHERWISE))


def _set(script: Script, number: int, parser: "_Parser") -> None:
    _, *tokens = parser.tokens
    value = "".join(token.text for token in tokens[2:])
    if (
        len(tokens) < 3
        or tokens[0].sort != "word"
        or not tokens[1].is_("=")
        or not re.fullmatch(r"[-+]?[0-9.]+", value)
    ):
        raise Mistake("a parameter is written as in `set copies = 2`")
    name = id_of(tokens[0].text)
    if name in (*KEYWORDS, "always") or not re.match("[a-z]", name) or "." in tokens[0].text:
        raise Mistake(f"a parameter can't be called {tokens[0].text}. Start with a letter, and avoid dots and keywords")
    if name in script.parameters:
        raise Mistake(f"{name} was already set, on line {script.set_at[name]}")
    if len(script.parameters) == MAX_PARAMETERS:
        raise Mistake(f"a playbook has at most {MAX_PARAMETERS} parameters")
    script.parameters[name] = _number(value.lstrip("+-")) * (-1 if value[0] == "-" else 1)
    script.set_at[name] = number


def advice_on(words: Sequence[str]) -> str:
    """Say what to write for a word that plain English has and playbooks lack, in a line that can't be understood."""
    return next((f"in place of `{word}`, {_INSTEAD[word]}" for word in words if word in _INSTEAD), "")


def _number(text: str) -> float:
    if not _NUMBER.fullmatch(text) or float(text) > LARGEST:
        raise Mistake(f"{text} is no number up to {LARGEST:,}")
    return int(float(text)) if float(text).is_integer() else float(text)


def _tokens(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(unicodedata.normalize("NFKC", text).casefold()):
        sort = str(found.lastgroup)
        yield Token(found[sort][1:-1] if sort == "quoted" else found[sort], sort)


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = list(_tokens(text))
        self._at = 0
        self._depth = 0
        for token in self.tokens:
            if token.sort == "other":
                hints = {
                    ",": ". Give each move its own line, and a decimal a point",
                    '"': ", which is never closed",
                    "&": ". Write `and`",
                }
                raise Mistake(f"can't read {token.text!r}{hints.get(token.text, '')}")

    def line(self, line: Line) -> Line:
        line.does = book.NEVER if self._take("never") else book.TAKE
        while self._next.sort in ("word", "quoted") and not self._next.is_(*KEYWORDS):
            line.target.append(self._pop().text)
        if line.does == book.TAKE and self._next.is_("most", "least"):
            line.does = book.MOST if self._pop().text == "most" else book.LEAST
            line.measure = self._either()
        elif not line.target:
            raise self._unexpected("a kind of move or an item; one that is spelt like a keyword goes in quotes")
        while self._next.sort:
            if line.condition is None and self._take("if"):
                line.condition = self._either()
            elif line.limit is None and line.does != book.NEVER and self._take("at"):
                if not self._take("most"):
                    raise self._unexpected("`most`, as in `at most 2`")
                line.limit = self._sum()
                self._take("times", "time")
            else:
                raise self._unexpected(
                    "`if` or the end of the line"
                    if line.does == book.NEVER
                    else "`if`, `at most` or the end of the line"
                )
        return line

    @property
    def _next(self) -> Token:
        return self.tokens[self._at] if self._at < len(self.tokens) else Token("", "")

    def _pop(self) -> Token:
        self._at += 1
        return self.tokens[self._at - 1]

    def _take(self, *words: str) -> bool:
        return self._next.is_(*words) and bool(self._pop())

    def _unexpected(self, wanted: str) -> Mistake:
        before = self.tokens[self._at - 1] if self._at else Token("", "")
        found = self._next
        if before.is_("my", "rival") and found.sort == "word":
            return Mistake(f"join the name with a dot: {before.text}.{found.text}")
        hint = advice_on([token.text for token in self.tokens[: self._at + 1] if token.sort == "word"])
        return Mistake(hint or f"{f'found {found.text!r}' if found.sort else 'the line ends'}, but expected {wanted}")

    def _either(self) -> Node:
        node = self._both()
        while self._take("or"):
            node = Node(book.OR, parts=(node, self._both()))
        return node

    def _both(self) -> Node:
        node = self._test()
        while self._take("and"):
            node = Node(book.AND, parts=(node, self._test()))
        return node

    def _test(self) -> Node:
        """As in Python, `1 < x < 5` is two tests."""
        if self._take("not"):
            return Node(book.NOT, parts=(self._inside(self._test),))
        left = self._sum()
        node = None
        while self._next.is_(*_TESTS, *_TURNED):
            sign = self._pop().text
            right = self._sum()
            test = (
                Node(_TESTS[sign], parts=(left, right)) if sign in _TESTS else Node(_TURNED[sign], parts=(right, left))
            )
            node, left = Node(book.AND, parts=(node, test)) if node else test, right
        return node or left

    def _sum(self) -> Node:
        node = self._product()
        while self._next.is_(*_SUMS):
            node = Node(_SUMS[self._pop().text], parts=(node, self._product()))
        return node

    def _product(self) -> Node:
        node = self._atom()
        while self._next.is_(*_PRODUCTS):
            node = Node(_PRODUCTS[self._pop().text], parts=(node, self._atom()))
        return node

    def _atom(self) -> Node:
        if self._take("-"):
            return Node(book.NEGATE, parts=(self._inside(self._atom),))
        if self._take("("):
            node = self._inside(self._either)
            if not self._take(")"):
                raise self._unexpected("a closing bracket")
            return node
        if self._next.sort not in ("word", "quoted") or self._next.is_(*KEYWORDS):
            raise self._unexpected("a number or a name")
        token = self._pop()
        is_number = token.sort == "word" and re.fullmatch(r"[0-9.]+", token.text)
        return Node(book.NUMBER, _number(token.text)) if is_number else Node(book.NAME, token.text)

    def _inside(self, read: Callable[[], Node]) -> Node:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Mistake(f"brackets, `not` and minus signs nest at most {MAX_DEPTH} deep")
        node = read()
        self._depth -= 1
        return node
