"""Sets, which are lists kept in ascending order."""

# mypy: disable-error-code="empty-body"
import operator
from typing import Any

from evenhand.simcore.native.compiler.prelude import makes_list
from evenhand.simcore.native.compiler.prelude.iterables import joined
from evenhand.simcore.native.compiler.prelude.lists import at, clear, extended, insert, pop, remove


@makes_list
def set_(values: Any) -> Any:
    return {value for value in values}  # noqa: C416


def precedes(one: Any, other: Any) -> bool: ...


def add(members: Any, value: Any) -> None:
    place = len(members)
    while place > 0 and precedes(value, at(members, place - 1)):
        place -= 1
    if place == 0 or at(members, place - 1) != value:
        insert(members, place, value)


def update(members: Any, more: Any) -> None:
    for value in list(more):
        add(members, value)


def discard(members: Any, value: Any) -> None:
    if value in members:
        remove(members, value)


def pop_least(members: Any) -> Any:
    return pop(members, 0)


@makes_list
def union(one: Any, other: Any) -> Any:
    return set(joined(one, other))


@makes_list
def intersection(one: Any, other: Any) -> Any:
    members = set(other)
    return {value for value in one if value in members}


@makes_list
def difference(one: Any, other: Any) -> Any:
    members = set(other)
    return {value for value in one if value not in members}


@makes_list
def symmetric_difference(one: Any, other: Any) -> Any:
    members = set(other)
    return union(difference(one, members), difference(members, one))


def issubset(one: Any, other: Any) -> bool:
    return not difference(one, other)


def issuperset(one: Any, other: Any) -> bool:
    return not difference(other, one)


def isdisjoint(one: Any, other: Any) -> bool:
    return not intersection(one, other)


def compare_sets(one: Any, other: Any, test: Any) -> Any:
    shared = len(intersection(one, other))
    return test(len(one), len(other)) if shared == min(len(one), len(other)) else test is operator.ne


def become(members: Any, other: Any, combine: Any) -> Any:
    made = combine(members, other)
    clear(members)
    return extended(members, made)


SET_METHODS: dict[str, Any] = {
    one.__name__: one
    for one in (
        add,
        update,
        discard,
        remove,
        clear,
        union,
        intersection,
        difference,
        symmetric_difference,
        issubset,
        issuperset,
        isdisjoint,
    )
}
SET_METHODS |= {"copy": set_, "pop": pop_least}
