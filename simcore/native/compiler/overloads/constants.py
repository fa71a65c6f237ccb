"""Constant lists, dicts, sets, texts, enums and objects. What can be asked of one is worked out now, as a table."""

import contextlib
import enum
import functools
import inspect
import itertools
import operator
import random
from collections import OrderedDict
from collections.abc import Container
from dataclasses import replace
from types import FunctionType, MappingProxyType, SimpleNamespace
from typing import Any

import numpy as np
from numba import types
from numba.core import imputils

from evenhand.simcore.native import reads
from evenhand.simcore.native.compiler.calling import call_of
from evenhand.simcore.native.compiler.operations import (
    ANY,
    NUMBER,
    WHOLE,
    WORD,
    Builder,
    Operand,
    Operation,
    constant_operation,
    method,
    operation,
    overload,
)
from evenhand.simcore.native.compiler.overloads.calls import CHANCE, member_of_class
from evenhand.simcore.native.compiler.prelude import iterables, lists, mappings, sets
from evenhand.simcore.native.compiler.problems import Refusal
from evenhand.simcore.native.compiler.tables import for_each, looked_up, position
from evenhand.simcore.native.compiler.types import Bound, words_for
from evenhand.simcore.native.compiler.values import Constants, library_values, number_of, recorder
from evenhand.simcore.source.aids import are_named_members, in_set_order, text_of
from evenhand.simcore.source.origins import origin_of
from evenhand.simcore.wording import unknown

COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
FIXED = "a constant can't change during a game: make a list of it, or keep it in the state"


def are_all(kind: Any, classes: Any) -> bool:
    return isinstance(kind, Constants) and all(isinstance(one, classes) for one in kind.objects)


def are_dicts(kind: Any) -> bool:
    return isinstance(kind, Constants) and all(
        type(one) in (dict, OrderedDict, MappingProxyType) for one in kind.objects
    )


@imputils.lower_cast(Constants, Constants)
@imputils.lower_cast(Bound, Bound)
def _same_bits(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return context.cast(builder, value, source.owner, target.owner) if isinstance(source, Bound) else value


@imputils.lower_cast(types.Function, Constants)
def _function_as_a_number(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return WORD(number_of(library_values[source]))


@overload("getattr", Constants, ...)
def _attribute(kind: Constants, name: str) -> Operation | None:
    first = kind.objects[0]
    if are_dicts(kind) and name in ("keys", "values", "items"):
        views = for_each(kind, kind.ask(reads.view_of, name))
        return Operation(Bound(mappings.itself, views.result), lambda out, value: views.emit(out, value).llvm)
    if are_dicts(kind) and name == "get":
        return method(mappings.get, kind)
    if are_all(kind, list | tuple | range) and name in ("index", "count") and not hasattr(first, "_fields"):
        return method(getattr(iterables, name), kind)
    if are_all(kind, list | dict | set) and name in (*lists.LIST_METHODS, *sets.SET_METHODS, "setdefault"):
        if name == "copy" or name.startswith(("is", "union", "inter", "diff", "symm")):
            return method((lists.LIST_METHODS if are_all(kind, list) else sets.SET_METHODS)[name], kind)
        raise Refusal(FIXED)
    if isinstance(first, str) and not isinstance(first, enum.Enum):
        raise Refusal("text can be compared, but worked on only inside tell(), print(), assert or raise")
    if isinstance(first, random.Random | np.random.Generator | np.random.RandomState):
        raise Refusal(CHANCE)
    for one in kind.objects:
        if not (origin_of(one).is_authored or isinstance(one, SimpleNamespace | range)):
            raise Refusal(
                f"compiled code can't look into {words_for(kind)}: copy what you need into the rules in `prepare`"
            )
    classes = [recorder.ask(type, one) for one in kind.objects if not isinstance(one, type)]
    members = {recorder.ask(inspect.getattr_static, one, name, None) for one in classes}
    if (
        len(members) == 1
        and isinstance(members.pop(), FunctionType | property)
        and not any(kind.ask(reads.has_own, name))
    ):
        return member_of_class(kind, type(first), name)
    if lacking := [one for one, has in zip(kind.objects, kind.ask(hasattr, name)) if not has]:
        owner = lacking[0] if isinstance(lacking[0], type) else type(lacking[0])
        known = getattr(owner, "__members__", None) or [one for one in dir(lacking[0]) if not one.startswith("_")]
        raise Refusal(unknown(f"member of {owner.__name__}", name, known))
    found = for_each(kind, kind.ask(getattr, name))
    return _undescribed(found) if name.startswith("__") else found


def _undescribed(found: Operation) -> Operation:
    """Return the operation, marked as going by what no fingerprint holds, such as a class's name or a `repr`.

    Its function is then translated for each program, so that the program's trace holds the read.
    """

    def emit(out: Builder, *values: Operand) -> Any:
        out.target.is_described = False
        return found.emit(out, *values)

    return replace(found, emit=emit)


@overload(["setattr", operator.setitem, operator.delitem], Constants, ...)
def _change(what: Any, /, *kinds: Any, **details: Any) -> Operation:
    raise Refusal(FIXED)


@overload([len, bool, operator.not_], Constants)
def _measure(function: Any, kind: Constants) -> Operation:
    try:
        return for_each(kind, kind.ask(function))
    except TypeError:
        raise Refusal(f"{words_for(kind)} has no length") from None


@overload([float, int, ord], Constants)
def _number_in_text(function: Any, kind: Constants) -> Operation | None:
    """Convert constant text to a number while compiling, as for `float("inf")`."""
    try:
        return for_each(kind, kind.ask(function)) if are_all(kind, str) else None
    except (TypeError, ValueError) as error:
        raise Refusal(str(error)) from None


@overload([operator.is_, operator.is_not], Constants, Constants)
def _identity(function: Any, left: Any, right: Any) -> Operation:
    return Operation(
        types.boolean,
        lambda out, a, b: out.builder.icmp_signed("==" if function is operator.is_ else "!=", a.llvm, b.llvm),
    )


@overload([operator.is_, operator.is_not], types.Callable, types.Callable)
def _same_function(function: Any, left: Any, right: Any) -> Operation:
    return constant_operation(types.boolean, (left == right) == (function is operator.is_))


@overload(COMPARISONS, Constants, Constants)
def _comparison(test: Any, left: Constants, right: Constants) -> Operation:
    """Compare constants by each object's rank among all of them, where equal ones rank the same."""
    if test in (operator.eq, operator.ne):
        return _by_rank(test, reads.ranks_as_given, left, right)
    try:
        return _by_rank(test, reads.ranks_in_order, left, right)
    except TypeError:
        raise Refusal(f"{words_for(left)} and {words_for(right)} can't be put in order") from None


@overload(sets.precedes, ANY, ANY)
def _precedes(left: Any, right: Any) -> Operation:
    """Return the operation that orders two members of a set, which may hold constants that `<` can't compare."""
    try:
        return operation(operator.lt, left, right)
    except Refusal:
        if not (isinstance(left, Constants) and isinstance(right, Constants)):
            raise
    ranked = in_set_order([*left.objects, *right.objects])
    if any(one != other and text_of(one) == text_of(other) for one, other in itertools.pairwise(ranked)):
        raise Refusal(f"{words_for(left)} has no order that is the same in every run, as a set needs: use a list")
    found = _by_rank(operator.lt, reads.ranks_in_a_set, left, right)
    is_as_defined = len(set(map(type, ranked))) == 1 and are_named_members(ranked)
    return found if is_as_defined else _undescribed(found)


def _by_rank(test: Any, ranking: Any, left: Constants, right: Constants) -> Operation:
    found = recorder.ask(ranking, *left.objects, *right.objects)
    ranks = for_each(left, found[: len(left.objects)]), for_each(right, found[len(left.objects) :])
    return Operation(types.boolean, lambda out, *values: out.apply(test, *map(out.do, ranks, values)))


@overload([operator.eq, operator.ne], Constants, (*NUMBER, types.NoneType))
@overload([operator.eq, operator.ne], (*NUMBER, types.NoneType), Constants)
def _unlike(test: Any, *kinds: Any) -> Operation:
    if any(isinstance(one, int | float) for kind in kinds for one in getattr(kind, "objects", ())):
        raise Refusal("a constant list must hold all numbers or none")
    return constant_operation(types.boolean, test is operator.ne)


@overload(operator.getitem, Constants, ANY)
def _item(kind: Constants, index: Any) -> Operation | None:
    is_known = isinstance(index, types.IntegerLiteral) or (isinstance(index, Constants) and len(index.objects) == 1)
    if is_known and (are_dicts(kind) or are_all(kind, list | tuple | enum.EnumMeta)):
        with contextlib.suppress(LookupError, TypeError):  # then it fails in play, if that line is reached
            key = index.objects[0] if isinstance(index, Constants) else index.literal_value
            return for_each(kind, kind.ask(operator.getitem, key))
    if are_dicts(kind):
        return call_of(mappings.value_for, [kind, index])
    if not isinstance(index, WHOLE) or not are_all(kind, list | tuple | range | str):
        return None

    def emit(out: Builder, sequence: Operand, given: Operand) -> Operand:
        place = wrapped_index(out, out.whole(given), out.whole(out.apply(len, sequence)))
        return out.apply(lists.at, sequence, Operand(types.int64, place))

    return Operation(kind.item, emit)


def wrapped_index(out: Builder, index: Any, length: Any) -> Any:
    """Return a checked index into a Python list, where a negative one counts from the end."""
    index = out.builder.select(out.builder.icmp_signed("<", index, WORD(0)), out.builder.add(index, length), index)
    out.check(out.builder.icmp_unsigned("<", index, length))
    return index


@overload(lists.at, Constants, WHOLE)
def _at(kind: Constants, index: Any) -> Operation:
    starts = for_each(kind, [0, *itertools.accumulate(map(len, kind.rows))][:-1])
    flat = [value for row in kind.rows for value in row] or [0]
    return Operation(
        kind.item,
        lambda out, value, place: looked_up(
            out, kind.item, flat, out.builder.add(out.do(starts, value).llvm, out.whole(place))
        ),
    )


@overload(operator.contains, Constants, ANY)
def _contains(kind: Constants, wanted: Any) -> Operation | None:
    if isinstance(wanted, Constants) and are_all(kind, Container | enum.EnumMeta):
        answers = [answer for row in kind.ask(reads.members_in, *wanted.objects) for answer in row]

        def emit(out: Builder, whole: Operand, one: Operand) -> Operand:
            index = out.builder.add(
                out.builder.mul(position(out, whole), WORD(len(wanted.objects))), position(out, one)
            )
            return looked_up(out, types.boolean, answers, index)

        return Operation(types.boolean, emit)
    return call_of(mappings.has_key, [kind, wanted]) if are_dicts(kind) else None


def _has_whole_keys(kind: Constants) -> bool:
    return all(isinstance(key, int) for one in kind.objects for key in one)


@overload(mappings.keys_in_order, Constants)
@functools.cache
def _keys_in_order(kind: Constants) -> Operation:
    orders = kind.ask(sorted if _has_whole_keys(kind) else list)
    parts = (
        for_each(kind, orders),
        for_each(kind, [recorder.ask(reads.values_for, one, keys) for one, keys in zip(kind.objects, orders)]),
    )
    result = types.Tuple([part.result for part in parts])
    return Operation(result, lambda out, value: out.packed(result, [out.do(part, value) for part in parts]))


@overload(mappings.find_key, Constants, ANY)
def _find_key(kind: Constants, key: Any) -> Operation:
    is_worth_halving = _has_whole_keys(kind) and isinstance(key, NUMBER) and max(map(len, kind.objects)) > 8
    return call_of(mappings.place_of_sorted_key if is_worth_halving else mappings.place_of_key, [kind, key])


@overload(isinstance, Constants, ANY)
def _is_instance(kind: Constants, classes: Any) -> Operation | None:
    is_known = isinstance(classes, Constants) and len(classes.objects) == 1
    return for_each(kind, kind.ask(isinstance, classes.objects[0])) if is_known else None
