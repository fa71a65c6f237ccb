"""Python's built-in functions, lists and sets, written in the Python that compiles.

A function with no body here is an instruction or two, which the module that uses it writes.
"""

# mypy: disable-error-code="empty-body"
import math
import operator
from collections.abc import Callable
from typing import Any, TypeVar

from evenhand.simcore.native.faults import Cause
from evenhand.simcore.records.record import expect
from evenhand.simcore.source.aids import held
from evenhand.simcore.source.definitions import UNKNOWN

F = TypeVar("F", bound=Callable[..., Any])
FRACTION = int(Cause.FRACTION)


def makes_list(function: F) -> F:
    """Its result is always a new list, whose item's type the caller may still widen."""
    vars(function)["makes_list"] = True
    return function


def stop(cause: int) -> None: ...


# Numbers


def whole_power(base: int, exponent: int) -> int:
    if exponent < 0:
        expect(base != 0, "")
        if base != 1 and base != -1:
            stop(FRACTION)
        return base if exponent & 1 else 1
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def round_whole(number: int, ndigits: int) -> int:
    if ndigits >= 0 or ndigits < -18:
        return +number if ndigits >= 0 else 0
    unit = whole_power(10, -ndigits)
    units, rest = number // unit, number % unit
    return (units + (2 * rest + (units & 1) > unit)) * unit


def product_error(one: float, other: float, product: float) -> float:
    """`one * other - product`, with no rounding between."""


def round_float(number: float, ndigits: int) -> float:
    """Python rounds the exact decimal value. Scaling may land on a half that it isn't, so its error decides there."""
    unit = 10.0 ** min(abs(ndigits), 308)
    scaled = number * unit if ndigits >= 0 else number / unit
    if not abs(scaled) < 2.0**53:
        return number
    error = product_error(number, unit, scaled) if ndigits >= 0 else -product_error(scaled, unit, number)
    units = round(scaled)
    if abs(scaled - units) == 0.5 and error != 0:
        units = math.floor(scaled) + (error > 0)
    elif scaled == units and abs(error) == 0.5 and ndigits >= 0 and units & 1:
        units += 1 if error > 0 else -1
    return math.copysign(units / unit if ndigits >= 0 else units * unit, number)


def log_to_base(number: float, base: float) -> float:
    return math.log(number) / math.log(base)


def ones(number: int) -> int: ...


def bit_count(number: int) -> int:
    return ones(abs(number))


def bit_length(number: int) -> int:
    length, number = 0, abs(number)
    while number >> length:
        length += 1
    return length


def _abs(number: int) -> int:
    return -number if number < 0 else +number


def _divmod(top: int, bottom: int) -> tuple[int, int]:
    return top // bottom, top % bottom


def _gcd(one: int, other: int) -> int:
    while other:
        one, other = other, one % other
    return abs(one)


def _isqrt(number: int) -> int:
    root = int(math.sqrt(number))
    return root - 1 if root > 0 and root > number // root else root


def _comb(count: int, chosen: int) -> int:
    expect(count >= 0 and chosen >= 0, "")
    ways = int(chosen <= count)
    for step in range(1, min(chosen, count - chosen) + 1):
        common = _gcd(ways, step)
        ways = ways // common * ((count - step + 1) // (step // common))
    return ways


def _factorial(count: int) -> int:
    expect(count >= 0, "")
    product = 1
    for factor in range(2, count + 1):
        product *= factor
    return product


def _pow(base: int, exponent: int, modulus: int) -> int:
    if exponent < 0:
        stop(FRACTION)
    result, base = 1 % modulus, base % modulus
    while exponent:
        if exponent & 1:
            result = result * base % modulus
        base, exponent = base * base % modulus, exponent >> 1
    return result


OF_WHOLE_NUMBERS: dict[Any, Any] = {
    abs: _abs,
    divmod: _divmod,
    pow: _pow,
    math.gcd: _gcd,
    math.isqrt: _isqrt,
    math.comb: _comb,
    math.factorial: _factorial,
}


# Any values that can be looped over


def add_up(total: Any, error: Any, value: Any) -> Any:
    return total + value, error


def add_carefully(total: float, error: float, value: float) -> tuple[float, float]:
    rounded = total + value
    lost = (total - rounded) + value if abs(total) >= abs(value) else (value - rounded) + total
    return rounded, error + lost


def sum_(values: Any, start: Any = 0) -> Any:
    total, error = start, 0
    for value in values:
        total, error = add_up(total, error, value)
    return total + error if error and math.isfinite(error) else total


def prod(values: Any, start: Any = 1) -> Any:
    for value in values:
        start = start * value
    return start


def any_(values: Any) -> bool:
    for value in values:
        if value:
            return True
    return False


def all_(values: Any) -> bool:
    for value in values:
        if not value:
            return False
    return True


def best(values: Any, beats: Any, key: Any = None, default: Any = UNKNOWN) -> Any:
    """For `min` and `max`: the first that no other beats."""
    is_found = False
    for value in values:
        worth = value if key is None else key(value)
        if not is_found:
            is_found, found, top = True, value, worth
        elif beats(worth, top):
            found, top = value, worth
    return found if is_found else or_fail(found, default)


def or_fail(like: Any, default: Any) -> Any:
    """The default. If none was given, a failure that has the other's type."""


def next_(values: Any, default: Any = UNKNOWN) -> Any:
    for value in values:
        return value
    return or_fail(value, default)


def contains(values: Any, wanted: Any) -> bool:
    for value in values:
        if value == wanted:
            return True
    return False


def count(values: Any, wanted: Any) -> int:
    found = 0
    for value in values:
        found += value == wanted
    return found


def index(values: Any, wanted: Any) -> int:
    for place, value in enumerate(values):
        if value == wanted:
            return place
    raise ValueError


def is_filled(values: Any) -> bool:
    return len(values) != 0


def reversed_range(numbers: range) -> range:
    return range(numbers.start + (len(numbers) - 1) * numbers.step, numbers.start - numbers.step, -numbers.step)


def compare(one: Any, other: Any, test: Any) -> Any:
    for place in range(min(len(one), len(other))):
        if one[place] != other[place]:
            return test(one[place], other[place])
    return test(len(one), len(other))


@makes_list
def list_(values: Any) -> Any:
    made = []
    for value in values:
        made.append(value)
    return made


@makes_list
def sorted_(values: Any, key: Any = None, reverse: Any = False) -> Any:
    made = list(values)
    made.sort(key=key, reverse=reverse)
    return made


@makes_list
def sliced(values: Any, part: slice) -> Any:
    start, stop, step = part.indices(len(values))
    return [values[place] for place in range(start, stop, step)]


@makes_list
def joined(one: Any, other: Any) -> Any:
    made = []
    for value in one:
        made.append(value)
    for value in other:
        made.append(value)
    return made


@makes_list
def repeated(values: Any, times: int) -> Any:
    return [value for _ in range(times if len(values) else 0) for value in values]


def assign(target: Any, values: Any) -> None:
    """To an array. The values may be views of it, so they go into a copy first."""
    expect(len(values) == len(target), "")
    draft = held(target)
    for place, value in enumerate(values):
        draft[place] = value
    overwrite(target, draft)


def refill(target: Any, values: Any) -> None:
    draft = held(target)
    draft._refill(values)
    overwrite(target, draft)


def overwrite(target: Any, source: Any) -> None: ...


# Lists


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


# Sets, which are kept in ascending order


@makes_list
def set_(values: Any) -> Any:
    return {value for value in values}  # noqa: C416


def add(members: Any, value: Any) -> None:
    place = len(members)
    while place > 0 and value < at(members, place - 1):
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


# Constant dicts


def keys_in_order(mapping: Any) -> Any:
    """The keys, sorted if they are whole numbers, and the values in that order."""


def place_of_key(mapping: Any, key: Any) -> int:
    """-1 if it is not there."""
    keys = keys_in_order(mapping)[0]
    for place in range(len(keys)):
        if keys[place] == key:
            return place
    return -1


def place_of_sorted_key(mapping: Any, key: Any) -> int:
    keys = keys_in_order(mapping)[0]
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
    return low if low < len(keys) and keys[low] == key else -1


def find_key(mapping: Any, key: Any) -> int:
    """Whichever of those two suits."""


def has_key(mapping: Any, key: Any) -> bool:
    return find_key(mapping, key) >= 0


def value_for(mapping: Any, key: Any) -> Any:
    place = find_key(mapping, key)
    expect(place >= 0, "")
    return keys_in_order(mapping)[1][place]


def get(mapping: Any, key: Any, default: Any = None) -> Any:
    place = find_key(mapping, key)
    return keys_in_order(mapping)[1][place] if place >= 0 else default


def itself(value: Any) -> Any:
    return value


def member_for(enumeration: Any, value: Any) -> Any:
    for member in enumeration:
        if member.value == value:
            return member
    raise ValueError
