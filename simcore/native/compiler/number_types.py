"""The kinds of number that Python tells apart and numba doesn't: NumPy's scalars, and one kind or another by path."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numba.core.typing.context import BaseContext
from numba.extending import models, register_model

from evenhand.simcore.native.compiler.problems import Refusal

_PYTHONS = (types.boolean, types.int64, types.uint64, types.float64)  # uint64 is an int from 2**63 up


class NumPyScalar(types.Type):
    """This is the type of one of NumPy's numbers.

    It is held as the `plain` type is, but keeps to the range and precision of `dtype`.
    """

    dtype: np.dtype[Any]
    plain: Any

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return context.can_convert(self.plain, other)


class NumPyBool(NumPyScalar, types.Boolean):
    def __init__(self, dtype: np.dtype[Any]) -> None:
        types.Boolean.__init__(self, f"numpy.{dtype}")
        self.dtype = dtype
        self.plain = types.boolean


class NumPyInteger(NumPyScalar, types.Integer):
    def __init__(self, dtype: np.dtype[Any]) -> None:
        is_signed = dtype != np.uint64
        types.Integer.__init__(self, f"numpy.{dtype}", 64, is_signed)
        self.dtype = dtype
        self.plain = types.int64 if is_signed else types.uint64


class NumPyFloat(NumPyScalar, types.Float):
    bitwidth = 64

    def __init__(self, dtype: np.dtype[Any]) -> None:
        types.Type.__init__(self, f"numpy.{dtype}")
        self.dtype = dtype
        self.plain = types.float64


class NumberUnion(types.Type):
    """This is the type of a number whose kind depends on the path taken.

    An example is `total`, after `total = 0` and a loop with `total += 0.5`. It is held as a tag that says which of the
    `options` it is, and one word.
    """

    def __init__(self, options: tuple[Any, ...]) -> None:
        super().__init__(" | ".join(map(str, options)))
        self.options = options


register_model(NumPyBool)(models.BooleanModel)
register_model(NumPyInteger)(models.IntegerModel)


@register_model(NumPyFloat)
class _Double(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: NumPyFloat) -> None:
        super().__init__(manager, kind, ir.DoubleType())


def numpy_scalar(dtype: np.dtype[Any]) -> NumPyScalar | None:
    """Return the type of NumPy's numbers of this dtype, or None if compiled code has none."""
    if dtype in (np.float32, np.float64):
        return NumPyFloat(dtype)
    if dtype.kind in "iu":
        return NumPyInteger(dtype)
    return NumPyBool(dtype) if dtype.kind == "b" else None


def type_of_numbers(values: Sequence[Any]) -> Any:
    """Return the type of some constant numbers, which are all of one class."""
    first = values[0]
    if isinstance(first, np.generic):
        if (kind := numpy_scalar(first.dtype)) is None:
            raise Refusal(f"compiled code has no {first.dtype}: take float() of it beforehand")
        return kind
    if isinstance(first, bool | float):
        return types.boolean if isinstance(first, bool) else types.float64
    if not -(2**63) <= min(values) <= max(values) < (2**64 if min(values) >= 0 else 2**63):
        raise Refusal("this number needs more than 64 bits, which is all that compiled code has")
    return types.int64 if max(values) < 2**63 else types.uint64


def options_of(kind: Any) -> tuple[Any, ...]:
    """Return the kinds of number that a value of this type may be. There are none if it is no number."""
    if isinstance(kind, NumberUnion):
        return kind.options
    kind = types.unliteral(kind)
    return (kind,) if kind in _PYTHONS or isinstance(kind, NumPyScalar) else ()


def union_of(kinds: Iterable[Any]) -> Any:
    options = sorted({option for kind in kinds for option in options_of(kind)}, key=str)
    return options[0] if len(options) == 1 else NumberUnion(tuple(options))


def for_numba(kind: Any) -> Any:
    """Return the nearest of numba's own types, for the operations that are left to numba."""
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.BaseTuple.from_types([for_numba(part) for part in kind])
    if isinstance(kind, NumberUnion):
        return cpu_target.typing_context.unify_types(*map(for_numba, kind.options))
    return kind.plain if isinstance(kind, NumPyScalar) else kind


class _Typing:
    """This is numba's typing context, except that two kinds of number meet in a union and neither is converted."""

    def __getattr__(self, name: str) -> Any:
        return getattr(cpu_target.typing_context, name)

    def unify_pairs(self, one: Any, other: Any) -> Any:
        if one != other and options_of(one) and options_of(other):
            return union_of([one, other])
        return BaseContext.unify_pairs(self, one, other)

    def unify_types(self, *kinds: Any) -> Any:
        return BaseContext.unify_types(self, *kinds)


TYPING = _Typing()
