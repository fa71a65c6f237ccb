"""The methods of a list."""

# mypy: disable-error-code="empty-body"
from typing import Any

from evenhand.simcore.native.compiler.prelude.iterables import index, list_, repeated, sort_by
from evenhand.simcore.records.record import expect


def expect_room(values: Any, length: int) -> None: ...


def resize(values: Any, length: int) -> None: ...


def put(values: Any, place: int, value: Any) -> None:
    """Store a value at a position in a list or a set, with no check."""


def at(values: Any, place: int) -> Any:
    """Return the value at a position in a list or a set, with no check."""


def append(values: Any, value: Any) -> None:
    length = len(values)
    expect_room(values, length + 1)
    put(values, length, value)
    resize(values, length + 1)  # last, so that LLVM knows the length without reading it again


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
    sort_by(values, values if key is None else keys_of(values, key), reverse)


def keys_of(values: Any, key: Any) -> Any:
    """Return each value's key, by one of the two functions below."""


def keys_apart(values: Any, key: Any) -> Any:
    return [key(value) for value in values]


def keys_while_empty(values: Any, key: Any) -> Any:
    """Return each value's sort key, where the key function may reach the list.

    As in CPython, it finds the list empty, and it is an error to add to it.
    """
    keys = []
    length = len(values)
    if length:
        first = at(values, 0)
        resize(values, 0)
        mark(values)
        has_failed = False
        for place in range(length):
            try:
                keys.append(key(at(values, place) if place else first))
            except Exception:
                has_failed = True
            if has_failed or not is_marked(values):
                has_failed = True
                break
        resize(values, length)
        put(values, 0, first)
        if has_failed:
            raise ValueError
    return keys


def mark(values: Any) -> None:
    """Write a pattern over an empty list's first place, which whatever is added will overwrite."""


def is_marked(values: Any) -> bool: ...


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
