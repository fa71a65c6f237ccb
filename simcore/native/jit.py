"""Make numba compile whatever plain function, record method or IntEnum a kernel reaches."""

import enum
import functools
import inspect
import operator
import random
import sys
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import consts, dispatcher, imputils
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.core.typing.context import BaseContext
from numba.core.typing.typeof import typeof_impl
from numba.extending import lower_builtin, models, overload, register_model

from evenhand.simcore.native.digest import LIBRARIES
from evenhand.simcore.native.intrinsics import COMPILED, ClassType
from evenhand.simcore.native.lowering import WORD, ArrayType, ListingType
from evenhand.simcore.native.stripping import stripped
from evenhand.simcore.records.record import Array, Listing, Record
from evenhand.simcore.wording import unknown

# With no runtime (`_nrt`) nothing can allocate, and nothing counts references.
OPTIONS = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

failures: list[tuple[FunctionType, Exception]] = []  # innermost first
_sources: set[FunctionType] = set()


class EnumType(ClassType):
    """An IntEnum class. Its members are plain integers, so they mix freely with fields."""


register_model(EnumType)(models.OpaqueModel)


@functools.cache
def jitted(function: FunctionType) -> Any:
    return numba.njit(_source(function), **OPTIONS)


def _source(function: Any) -> FunctionType:
    # numba names a recursive call wrongly unless it finds the module, and a user's is not kept.
    sys.modules.setdefault(function.__module__, ModuleType(function.__module__))
    _sources.add(source := stripped(function))
    return source


@typeof_impl.register(FunctionType)
def _typeof_function(function: FunctionType, context: Any) -> Any:
    known = cpu_target.typing_context
    if function in COMPILED:
        return known.resolve_value_type(COMPILED[function])
    if known._get_global_type(function) or (function.__module__ or "").split(".")[0] in LIBRARIES:
        return None
    return types.Dispatcher(jitted(function))


@typeof_impl.register(enum.IntEnum)
def _typeof_member(member: enum.IntEnum, context: Any) -> Any:
    return types.int64


def _extend_typeof(python_type: type, base: type, numba_type: type[ClassType]) -> None:
    stock = typeof_impl.dispatch(python_type)
    typeof_impl.register(python_type)(
        lambda value, context: numba_type(value) if issubclass(value, base) else stock(value, context)
    )


_extend_typeof(type, Record, ClassType)
_extend_typeof(enum.EnumMeta, enum.IntEnum, EnumType)


@templates.infer_getattr
class Members(templates.AttributeTemplate):
    key = EnumType

    def generic_resolve(self, enumeration: Any, name: str) -> Any:
        if name not in enumeration.kind.__members__:
            raise TypingError(unknown(f"member of {enumeration.kind.__name__}", name, enumeration.kind.__members__))
        return types.int64


@imputils.lower_getattr_generic(EnumType)
def _member(context: Any, builder: Any, enumeration: Any, value: Any, name: str) -> Any:
    return WORD(enumeration.kind[name].value)


@templates.infer_global(len)
class MemberCount(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        return types.int64(*args) if isinstance(args[0], EnumType) else None


@lower_builtin(len, EnumType)
def _member_count(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return WORD(len(signature.args[0].kind))


_stock_constant = consts.ConstantInference.infer_constant
_stock_compile = dispatcher.Dispatcher.compile
_stock_function_type = BaseContext.resolve_function_type
_stock_template = dispatcher._DispatcherBase.get_call_template


def _call_template(self: Any, args: Any, kws: Any) -> Any:
    """Compile a function once for all integers, not once for each constant that it is called with."""
    if self.py_func in _sources:
        args = [types.unliteral(argument) for argument in args]
        kws = {name: types.unliteral(argument) for name, argument in kws.items()}
    return _stock_template(self, args, kws)


def _compile(self: Any, signature: Any) -> Any:
    """Note where compiling fails before numba wraps the error once for each caller."""
    try:
        entry = _stock_compile(self, signature)
        for result in self.nopython_signatures if self.py_func in _sources else ():
            if getattr(result.return_type, "temporary", False):
                raise TypingError("an array from zeros() can't be returned: have the caller pass it in")
    except Exception as error:
        if self.py_func in _sources:
            failures.append((self.py_func, error))
        raise
    return entry


def _function_type(context: Any, function: Any, args: Any, kws: Any) -> Any:
    """A global generator would make a seed mean nothing."""
    owner = getattr(getattr(function, "typing_key", None), "__self__", None)
    if isinstance(owner, random.Random | np.random.RandomState):
        raise TypingError("chance must come from a Stream in the state, as in state.die.roll(6), or from mind.luck")
    return _stock_function_type(context, function, args, kws)


def _constant(self: Any, *args: Any, **kws: Any) -> Any:
    """An IntEnum's member is a plain integer as a constant index too."""
    value = _stock_constant(self, *args, **kws)
    return int(value) if isinstance(value, enum.IntEnum) else value


BaseContext.resolve_function_type = _function_type
consts.ConstantInference.infer_constant = _constant
dispatcher._DispatcherBase.get_call_template = _call_template
dispatcher.Dispatcher.compile = _compile


@templates.infer_global(float)
class FloatOfBool(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        return types.float64(*args) if isinstance(args[0], types.Boolean) else None


def _sum(values: Any) -> Any:
    total = 0
    for value in values:
        total += value
    return total


def _any(values: Any) -> bool:
    found = False
    for value in values:
        found |= value != 0
    return found


def _all(values: Any) -> bool:
    found = True
    for value in values:
        found &= value != 0
    return found


def _offer_builtin(builtin: Callable[..., Any], form: Callable[[Any], Any]) -> None:
    offer = overload(builtin, jit_options=OPTIONS, strict=False)
    offer(lambda values: form if isinstance(values, ArrayType | ListingType) else None)


def _offer_operator(operation: Callable[..., Any], owner: type, method: Any) -> None:
    def choose(receiver: Any, *args: Any) -> Any:
        return source if isinstance(receiver, owner) else None

    source = _source(method)
    choose.__signature__ = inspect.signature(method)  # type: ignore[attr-defined]
    overload(operation, jit_options=OPTIONS, strict=False)(choose)


_offer_builtin(sum, _sum)
_offer_builtin(any, _any)
_offer_builtin(all, _all)
_offer_operator(len, ListingType, Listing.__len__)
_offer_operator(operator.getitem, ListingType, Listing.__getitem__)
_offer_operator(operator.contains, ListingType, Listing.__contains__)
_offer_operator(operator.contains, ArrayType, Array.__contains__)
