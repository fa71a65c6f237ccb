"""The methods of a list."""

# mypy: disable-error-code="empty-body"
from typing import Any

from evenhand.simcore.native.compiler.prelude.iterables import index, list_, repeated
from evenhand.simcore.records.record import expect


def resize(values: Any, length: int) -> None: ...


def put(values: Any, place: int, value: Any) -> None:
    """With no check, and into a set too."""


def at(values: Any, place: int) -> Any:
    """Likewise."""


def append(values: Any, value: Any) -> None:
    resize(values, len(values) + 1)
    put(values, len(values) - 1, value)


def extend(values: Any, more: Any) -> None:
    for value in list(more):  # it may be the same list
        append(values, value)


def insert(values: Any, place: int, value: Any) -> None:
    place = max(0, place + len(values)) if place < 0 else min(place, len(values))
    resize(values, len(values) + 1)
    for above in range(len(values) - 1, place, -1):
        put(values, above, at(values, above - 1))
    put(values, place, value)


def pop(values: Any, place: int = -1) -> Any:
    place = place + len(values) if place < 0 else place
    expect(0 <= place < len(values), "")
    value = at(values, place)
    for above in range(place + 1, len(values)):
        put(values, above - 1, at(values, above))
    resize(values, len(values) - 1)
    return value


def set_slice(values: Any, part: slice, given: Any) -> None:
    start, stop, step = part.indices(len(values))
    more = list(given)
    if step == 1:
        delete_slice(values, part)
        for offset, value in enumerate(more):
            insert(values, start + offset, value)
        return
    expect(len(more) == len(range(start, stop, step)), "")
    for offset, value in enumerate(more):
        put(values, start + offset * step, value)


def delete_slice(values: Any, part: slice) -> None:
    start, stop, step = part.indices(len(values))
    for gone, place in enumerate(range(start, stop, step)):
        pop(values, place - gone if step > 0 else place)


def remove(values: Any, value: Any) -> None:
    pop(values, index(values, value))


def clear(values: Any) -> None:
    resize(values, 0)


def reverse(values: Any) -> None:
    for place in range(len(values) // 2):
        first = values[place]
        values[place] = values[len(values) - 1 - place]
        values[len(values) - 1 - place] = first


def sort(values: Any, key: Any = None, reverse: Any = False) -> None:
    """By insertion, which is stable, and quick for so few."""
    keys = values if key is None else [key(value) for value in values]
    for start in range(1, len(values)):
        value, own, place = values[start], keys[start], start
        while place > 0 and (keys[place - 1] < own if reverse else own < keys[place - 1]):
            values[place], keys[place] = values[place - 1], keys[place - 1]
            place -= 1
        values[place], keys[place] = value, own


def extended(values: Any, more: Any) -> Any:
    extend(values, more)
    return values


def multiplied(values: Any, times: int) -> Any:
    made = repeated(values, times)
    clear(values)
    return extended(values, made)


LIST_METHODS: dict[str, Any] = {
    one.__name__: one for one in (append, extend, insert, pop, remove, clear, reverse, sort)
}
LIST_METHODS["copy"] = list_
