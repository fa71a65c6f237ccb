"""Finding what an operation means for some types, and writing LLVM's instructions for it."""

import functools
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils, config, imputils
from numba.core.errors import NumbaNotImplementedError
from numba.core.registry import cpu_target

from evenhand.simcore.native.compiler.number_types import TYPING, NumberUnion, NumPyScalar, options_of
from evenhand.simcore.native.compiler.prelude import lists
from evenhand.simcore.native.compiler.problems import Refusal, mixed
from evenhand.simcore.native.compiler.syntax import forms
from evenhand.simcore.native.compiler.types import Bound, Either, Looped, tag_of, words_for
from evenhand.simcore.native.faults import CAUSE_BITS, Cause
from evenhand.simcore.source.origins import Origin
from evenhand.simcore.wording import listing

CHECKED = bool(config.BOUNDSCHECK)
BIT, BYTE, INT32, WORD = ir.IntType(1), ir.IntType(8), ir.IntType(32), ir.IntType(64)
STATUS = INT32  # what each function returns
ADDRESS = BYTE.as_pointer()
NUMBER, WHOLE = (types.Number, types.Boolean), (types.Integer, types.Boolean)
ANY = types.Type


class Operand(NamedTuple):
    type: Any
    llvm: Any
    has_wrapped: Any = None  # a bit that is set if a whole number has lost its bits above the 64th


@dataclass(frozen=True)
class Operation:
    result: Any
    emit: Callable[..., Any]  # from a Builder and each operand's Operand, LLVM's value or a whole Operand
    allocates: bool = False  # whether it leaves something in the scratch space
    is_new: bool = False  # whether the result is a list that nothing else refers to
    takes_wrapped: bool = False  # whether its result's low bits depend only on its operands' low bits


Overload = Callable[..., Operation | None]
M = TypeVar("M", bound=Overload)
_TAKE_EITHER = ("call", "getiter", forms.iterator, reversed, enumerate, zip)  # these pass it on whole
_TAKE_UNION = (min, max, range, forms.upwards, lists.put)
_overloads: dict[object, list[tuple[Sequence[Any], Overload]]] = defaultdict(list)


def overload(names: Any, *operands: Any, first: bool = False) -> Callable[[M], M]:
    """Register what an operator or a function, or each of a list of them, does with operands of some classes.

    A final `...` stands for any more. The first overload that fits and gives an Operation wins. For a list, it is also
    told which of them is meant. With `first`, it is tried before the others.
    """

    def register(find: M) -> M:
        for name in names if isinstance(names, list) else [names]:
            entry = operands, functools.partial(find, name) if isinstance(names, list) else find
            _overloads[name].insert(0 if first else len(_overloads[name]), entry)
        return find

    return register


def has_overload(name: object) -> bool:
    return name in _overloads


def ours(name: object, kinds: Sequence[Any], keywords: Mapping[str, Any] = {}) -> Operation | None:
    """Return our overload of an operation, or None to leave it to numba.

    An operand that may be None is taken for its value, and fails in play if it is None.
    """
    if name in _overloads and name not in _TAKE_EITHER:
        has_union = name not in _TAKE_UNION and any(isinstance(kind, NumberUnion) for kind in kinds)
        if has_union or any(isinstance(kind, Either) for kind in kinds):
            return for_each_option(kinds, functools.partial(_for_option, name, keywords, has_union))
    for wanted, find in _overloads.get(name, ()):
        is_open = ... in wanted
        fixed = wanted[: len(wanted) - is_open]
        fits = len(kinds) >= len(fixed) if is_open else len(kinds) == len(fixed) and not keywords
        if fits and all(map(isinstance, kinds, fixed)) and (found := find(*kinds, **keywords)):
            return found
    sure = [kind.type if isinstance(kind, types.Optional) else kind for kind in kinds]
    if sure != list(kinds) and (inner := ours(name, sure, keywords)):
        return replace(
            inner, emit=lambda out, *values: inner.emit(out, *map(out.cast, values, sure), *values[len(sure) :])
        )
    return None


def _for_option(name: object, keywords: Mapping[str, Any], is_number: bool, kinds: Sequence[Any]) -> Operation | None:
    found = ours(name, kinds, keywords)
    if found or keywords or not is_number or isinstance(name, str):
        return found
    return numbas_operation(name, *kinds)


def for_each_option(kinds: Sequence[Any], find: Callable[[Sequence[Any]], Operation | None]) -> Operation | None:
    """Branch on the first operand that may be of several sorts, to the operation that `find` gives for each."""
    place = next(place for place, kind in enumerate(kinds) if isinstance(kind, Either | NumberUnion))
    options = kinds[place].options
    found = [find([*kinds[:place], option, *kinds[place + 1 :]]) for option in options]
    ways = [way for way in found if way]
    if len(ways) < len(options):
        return None
    result = common_result(ways)

    def emit(out: Builder, *values: Operand) -> Any:
        tag, word = (out.builder.extract_value(values[place].llvm, part) for part in range(2))
        cases = {}
        for option, way in zip(options, ways):
            sure = Operand(option, _from_word(out.builder, word, out.context.get_value_type(option)))
            cases[tag_of(option)] = way, [*values[:place], sure, *values[place + 1 :]]
        return out.switch(tag, cases, result)

    return Operation(
        result,
        emit,
        allocates=any(way.allocates for way in ways),
        is_new=all(way.is_new and way.result == result for way in ways),
        takes_wrapped=all(way.takes_wrapped for way in ways),
    )


def _from_word(builder: Any, word: Any, wanted: Any) -> Any:
    if isinstance(wanted, ir.IntType):
        return builder.trunc(word, wanted)
    return builder.bitcast(word, wanted) if isinstance(wanted, ir.DoubleType) else builder.inttoptr(word, wanted)


def _to_word(builder: Any, value: Any) -> Any:
    if isinstance(value.type, ir.IntType):
        return builder.zext(value, WORD)
    return builder.bitcast(value, WORD) if isinstance(value.type, ir.DoubleType) else builder.ptrtoint(value, WORD)


@imputils.lower_cast(Looped, Either)
def _tagged(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    if isinstance(source, Either):
        return value
    if source not in target.options:
        raise NumbaNotImplementedError("Cannot cast Local")
    return cgutils.make_anonymous_struct(builder, [WORD(tag_of(source)), _to_word(builder, value)])


@imputils.lower_cast(NumberUnion, NumberUnion)
@imputils.lower_cast(types.Number, NumberUnion)
@imputils.lower_cast(types.Boolean, NumberUnion)
def _tagged_number(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    """Cast a number to a union, as a tag and a word. A list has no option for True, which it keeps as 1."""
    tag = WORD(tag_of(types.unliteral(source)))
    word = None
    if isinstance(source, NumberUnion):
        tag, word = cgutils.unpack_tuple(builder, value, 2)
    if types.boolean in options_of(source) and types.boolean not in target.options:
        is_bool = builder.icmp_signed("==", tag, WORD(tag_of(types.boolean)))
        tag = builder.select(is_bool, WORD(tag_of(types.int64)), tag)
    return cgutils.make_anonymous_struct(builder, [tag, word or _to_word(builder, value)])


@imputils.lower_cast(NumberUnion, types.Number)
@imputils.lower_cast(NumberUnion, types.Boolean)
def _untagged_number(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    tag, word = cgutils.unpack_tuple(builder, value, 2)
    found = None
    for option in source.options:
        number = context.cast(builder, _from_word(builder, word, context.get_value_type(option)), option, target)
        is_this = builder.icmp_signed("==", tag, WORD(tag_of(option)))
        found = number if found is None else builder.select(is_this, number, found)
    return found


def common_result(ways: Sequence[Operation]) -> Any:
    result = unified([way.result for way in ways])
    if result is None:
        raise Refusal(mixed("the result", list(dict.fromkeys(words_for(way.result) for way in ways))))
    return result


def operation(name: Any, *kinds: Any) -> Operation:
    """Return our overload of an operation, or else numba's."""
    return ours(name, kinds) or numbas_operation(name, *kinds)


def numbas_operation(name: Any, *kinds: Any) -> Operation:
    known = cpu_target.typing_context
    function = name if isinstance(name, str) else known.resolve_value_type(name)
    signature = known.resolve_function_type(function, tuple(getattr(kind, "plain", kind) for kind in kinds), {})
    if signature is None:
        raise Refusal(f"can't combine {listing(map(words_for, kinds))} in this way")

    def emit(out: Builder, *values: Operand) -> Any:
        given = [out.cast(value, kind).llvm for value, kind in zip(values, signature.args)]
        for omitted in signature.args[len(values) :]:
            given.append(out.context.get_constant_generic(out.builder, omitted, getattr(omitted, "value", None)))
        return out.context.get_function(function, signature)(out.builder, given)

    return Operation(signature.return_type, emit)


def unified(kinds: Sequence[Any]) -> Any:
    """Return the type that the types have in common, or None if there is none."""
    return TYPING.unify_types(*map(types.unliteral, kinds))


def is_unsigned(kind: Any) -> bool:
    """Return whether a type is NumPy's uint64, or a whole number of Python's that may be 2**63 or more."""
    return isinstance(kind, types.Integer) and not kind.signed and kind.bitwidth == 64


class Builder:
    """A builder writes the instructions of one function."""

    def __init__(self, context: Any, builder: Any, origin: Origin, target: Any) -> None:
        self.target = target  # the `Compiled` that it is for
        self.context = context
        self.builder = builder
        self.checks = CHECKED and origin is not Origin.ENGINE  # whether arithmetic is checked
        self.is_users = origin in (Origin.USER, Origin.INSTALLED)
        self.is_authored = origin.is_authored
        self.line_site = 0  # how a status names the line being written
        self.index_is_written = False  # whether its index is a number written in the brackets
        self.may_use_stack = False  # whether what it makes is sure to be dead before it runs again
        self.overwrites: Any = None  # a `views.Overwrites`, of the statement being written
        self.tags: dict[str, Any] = {}  # the alias tags of loads and stores

    def do(self, found: Operation, *values: Operand) -> Operand:
        result = found.emit(self, *values)
        if isinstance(result, Operand):
            return result
        return Operand(found.result, self.context.get_dummy_value() if result is None else result)

    def apply(self, name: object, *values: Operand) -> Operand:
        return self.settled(self.do(operation(name, *(value.type for value in values)), *values))

    def settled(self, value: Operand) -> Operand:
        if value.has_wrapped is not None:
            self.fail_if(value.has_wrapped, Cause.NUMPY if isinstance(value.type, NumPyScalar) else Cause.TOO_BIG)
        return Operand(value.type, value.llvm)

    def cast(self, value: Operand, kind: Any) -> Operand:
        if value.type == kind:
            return value
        if isinstance(value.type, types.IntegerLiteral) and isinstance(kind, types.Integer):
            return Operand(kind, self.context.get_constant(kind, value.type.literal_value))
        if self.checks and getattr(kind, "signed", False) and is_unsigned(value.type):
            self.fail_if(self.builder.icmp_signed("<", value.llvm, WORD(0)), Cause.TOO_BIG)
        return Operand(kind, self.context.cast(self.builder, value.llvm, value.type, kind))

    def whole(self, value: Operand) -> Any:
        return self.cast(value, types.int64).llvm

    def items(self, value: Operand) -> list[Operand]:
        """Return the items of a tuple."""
        return [Operand(kind, self.builder.extract_value(value.llvm, index)) for index, kind in enumerate(value.type)]

    def packed(self, kind: Any, items: Sequence[Operand]) -> Operand:
        return Operand(
            kind, self.context.make_tuple(self.builder, kind, [self.cast(*pair).llvm for pair in zip(items, kind)])
        )

    def switch(self, tag: Any, cases: Mapping[int, tuple[Operation, Sequence[Operand]]], result: Any) -> Any:
        """Do the operation that a number picks."""
        builder = self.builder
        slot = self.variable(result)
        end = self.builder.append_basic_block()
        switch = builder.switch(tag, end)
        wrapped = None
        for number, (found, values) in cases.items():
            block = builder.append_basic_block()
            switch.add_case(WORD(number), block)
            builder.position_at_end(block)
            value = self.do(found, *values)
            if value.has_wrapped is not None and value.type == result:  # a mask may yet follow
                wrapped = wrapped or self.variable(types.boolean)
                builder.store(value.has_wrapped, wrapped)
                value = Operand(value.type, value.llvm)
            builder.store(self.cast(self.settled(value), result).llvm, slot)
            builder.branch(end)
        builder.position_at_end(end)
        return Operand(result, builder.load(slot), wrapped and builder.load(wrapped))

    def check(self, condition: Any) -> None:
        """Fail unless the condition holds, as plain Python would. Unchecked builds leave the check out."""
        if CHECKED:
            self.fail_if(self.builder.not_(condition))

    def fail_if(self, condition: Any, cause: Cause = Cause.ERROR) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.leave(STATUS(cause))

    def leave(self, status: Any) -> None:
        """Return a failure, which gets this statement's site unless it has one."""
        builder = self.builder
        if getattr(builder, "_in_try_block", False):
            with builder.if_then(
                builder.icmp_signed("==", builder.and_(status, STATUS(CAUSE_BITS)), STATUS(Cause.ERROR))
            ):
                self.context.call_conv.return_user_exc(builder, AssertionError)
        if self.is_authored:
            sited = builder.or_(builder.load(self._function_site()), builder.or_(status, STATUS(self.line_site)))
            is_new = isinstance(status, ir.Constant)
            status = (
                sited
                if is_new
                else builder.select(builder.icmp_unsigned(">", status, STATUS(CAUSE_BITS)), status, sited)
            )
        builder.ret(status)

    def _function_site(self) -> Any:
        module = self.builder.module
        name = site_symbol(self.target.symbol)
        if name not in module.globals:
            ir.GlobalVariable(module, STATUS, name).global_constant = True
        return module.globals[name]

    def shared(self, word: int) -> Any:
        """Return a pointer to one of the words that all functions share."""
        words = self.context.call_conv._get_excinfo_argument(self.builder.function)
        return self.builder.gep(self.builder.bitcast(words, WORD.as_pointer()), [WORD(word)], inbounds=True)

    def at(self, address: Any, offset: Any) -> Any:
        if offset == 0:
            return address
        return self.builder.gep(address, [WORD(offset) if isinstance(offset, int) else offset], inbounds=True)

    def intrinsic(self, name: str, result: Any, *arguments: Any) -> Any:
        prototype = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, prototype, name), arguments)

    def variable(self, kind: Any) -> Any:
        return cgutils.alloca_once(self.builder, self.context.get_value_type(kind))


def site_symbol(function: str) -> str:
    """Return the name of the constant, set when the program is linked, by which a status names this function."""
    return f"{function}_site"


def builder_of(builder: Any) -> Builder:
    """Return the Builder that owns one of LLVM's, for the overloads that numba's own code calls."""
    return cast(Builder, builder.owner)


def constant_operation(result: Any, value: Any) -> Operation:
    return Operation(result, lambda out, *values: out.context.get_constant(result, value))


def method(function: Any, owner: Any) -> Operation:
    """Return the operation that reads a method of its first operand."""
    return unchanged(Bound(function, owner))


def unchanged(result: Any, index: int = 0) -> Operation:
    """Return the operation that gives one of its operands, under another type."""
    return Operation(result, lambda out, *values: values[index].llvm)
