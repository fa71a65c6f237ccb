"""The values that the proof of narration works with.

A value is the set of all that it may be, as in a points-to analysis (Andersen 1994).
"""

import ast
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from evenhand.simcore.source.neighbours import ATOMS
from evenhand.simcore.source.origins import Origin, origin_of

DEEPEST = 3  # this depth stands for all below it too
PLAIN = "plain"  # a number, a text, or a part of `rules.tables`, which compiled code never reads
Value = set[Hashable]


@dataclass(frozen=True)
class Borrowed:
    """This stands for what the game has too: a variable of the narrating function, or something inside one."""

    variable: str
    depth: int = 0
    kind: Any = None  # a class or an ArrayOf, if that is known

    def inner(self, kind: Any = None) -> Hashable:
        return PLAIN if isinstance(kind, np.dtype) else Borrowed(self.variable, min(self.depth + 1, DEEPEST), kind)


@dataclass(frozen=True)
class Constant:
    identity: int
    value: Any = field(compare=False)


@dataclass(frozen=True)
class Own:
    """This stands for all that narration makes at one place, and so may change."""

    place: Hashable
    kind: type | None = None  # if it is of an author's class
    is_opaque: bool = False  # whether it comes from a library that we know nothing of
    length: int = 0  # the length of a tuple whose parts are told apart


@dataclass(frozen=True)
class Closure:
    node: ast.FunctionDef | ast.Lambda
    frame: Any


@dataclass(frozen=True)
class Method:
    owner: Hashable
    function: Any  # or the name of a library's method


@dataclass
class Arguments:
    positional: list[Value] = field(default_factory=list)
    named: dict[str, Value] = field(default_factory=dict)
    spread: Value = field(default_factory=set)  # what any other parameter may get

    def all(self) -> Value:
        return self.spread.union(*self.positional, *self.named.values())

    def after(self, first: Hashable) -> "Arguments":
        return replace(self, positional=[{first}, *self.positional])


def constant(value: object) -> Hashable:
    is_plain = isinstance(value, ATOMS | np.generic) and origin_of(value) is Origin.LIBRARY
    return PLAIN if is_plain else Constant(id(value), value)
