"""Compiling one function for the types of its arguments."""

import functools
import itertools
import operator
from types import FunctionType
from typing import Any

from numba import types
from numba.core import (
    analysis,
    bytecode,
    compiler,
    errors,
    funcdesc,
    ir,
    typed_passes,
    untyped_passes,
)
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack

from evenhand.simcore.native.compiler.compiled import Compiled, authors, compiled, units
from evenhand.simcore.native.compiler.inference import Inferer
from evenhand.simcore.native.compiler.linking import unit_of
from evenhand.simcore.native.compiler.lowering import Lowerer, Unlowered
from evenhand.simcore.native.compiler.narrowing import narrow
from evenhand.simcore.native.compiler.operations import (
    CHECKED,
    Operation,
    unified,
)
from evenhand.simcore.native.compiler.problems import MADE_ELSEWHERE, Refusal, Refused, mixed, unexpected
from evenhand.simcore.native.compiler.reuse import reuse
from evenhand.simcore.native.compiler.scratch import Lifetimes
from evenhand.simcore.native.compiler.syntax.preparing import Prepared, source_of
from evenhand.simcore.native.compiler.types import words_for
from evenhand.simcore.native.compiler.unset import check_unset_variables, stop_at_variables_never_set
from evenhand.simcore.native.compiler.views import Kinds, note_generator, overwritten
from evenhand.simcore.source.reach import lines_of

MAX_GUESSES = 6

_FLAGS = compiler.Flags()
_FLAGS.nrt = False  # with no runtime nothing can allocate, and nothing counts references
_FLAGS.no_cpython_wrapper = _FLAGS.no_cfunc_wrapper = _FLAGS.no_compile = True
_FLAGS.boundscheck = CHECKED


def compile_function(function: FunctionType, arguments: tuple[Any, ...]) -> Compiled:
    """Compile a function for some argument types, or return it if it is compiled already.

    A function that is reached again while it is being compiled goes by a guess at its result, until that holds.
    """
    key = function, arguments
    if key not in compiled and (earlier_one := reuse.find(function, arguments)):
        compiled[key] = earlier_one
    if key not in compiled:
        try:
            source = source_of(function)
        except (SyntaxError, ValueError) as error:
            raise Refusal(f"in {function.__name__}(), {unexpected(error)}") from None
        guesses = [types.int64 if source.returns_value else types.none]
        earlier = len(compiled)
        for guess in itertools.islice(guesses, MAX_GUESSES):
            for later in list(compiled)[earlier:]:  # these went by a wrong guess
                del compiled[later]
            attempt = compiled[key] = Compiled(result=guess, makes_list=source.makes_list)
            try:
                _translate(source, arguments, attempt)
            except (Refusal, Refused) as failure:
                attempt.failure = failure
            except Exception as error:
                attempt.failure = source.refused([(source.line, unexpected(error))])
            attempt.is_done = attempt.overwrites.is_complete = True
            if not attempt.is_guess_used or (attempt.result == guess and not attempt.failure):
                break
            better = attempt.returned if attempt.failure else [attempt.result]
            attempt.failure = attempt.failure or Refusal("can't tell what this recursion returns")
            guesses += [kind for kind in dict.fromkeys(better) if kind not in guesses]
    found = compiled[key]
    if found.failure:
        raise found.failure
    found.is_guess_used |= not found.is_done
    return found


def _translate(source: Prepared, arguments: tuple[Any, ...], target: Compiled) -> None:
    with ConfigStack().enter(_FLAGS.copy()):
        state = _untyped(source, arguments, target.symbol)
        inferer = Inferer(state.func_ir, source.origin.is_authored)
        with state.typingctx.callstack.register(state.targetctx.target, inferer, state.func_id, arguments):
            inferer.infer(arguments)
        target.returned = [types.unliteral(kind) for kind in map(inferer.kind, inferer._get_return_vars()) if kind]
        _refuse_failures(source, inferer)
        if not state.func_ir.is_generator:
            _settle_result(source, inferer, target)
        try:
            state.typemap, state.return_type, state.calltypes = inferer.unify()
            typed_passes.PreLowerStripPhis().run_pass(state)
            target.result = state.return_type
            _lower(source, state, inferer.operations, target)
        except Unlowered as error:
            raise source.refused([error.args]) from None
        except errors.NumbaError as error:
            line = getattr(error.loc, "line", 0) or source.line
            raise source.refused([(line, _cause_of(error))]) from None


def _untyped(source: Prepared, arguments: tuple[Any, ...], symbol: str) -> Any:
    state = compiler.StateDict(_blank_state(), args=arguments, metadata={}, locals={})
    function = FunctionType(source.code, source.scope | {"__name__": __name__})
    function.__qualname__ = symbol  # numba names a generator's parts after it
    state.func_id = bytecode.FunctionIdentity.from_function(function)
    state.nargs = len(arguments)
    passes = untyped_passes
    try:
        for stage in (passes.ExtractByteCode, passes.TranslateByteCode, passes.IRProcessing):
            stage().run_pass(state)
        if source.has_inner_functions:
            passes.InlineClosureLikes().run_pass(state)
        _decide_tests_for_none(state.func_ir, arguments)
        analysis.dead_branch_prune(state.func_ir, arguments)
        passes.GenericRewrites().run_pass(state)
        if source.origin.is_authored:
            _see_to_unset_variables(source, state.func_ir)
        passes.ReconstructSSA().run_pass(state)
        if source.origin.is_authored:
            narrow(state.func_ir)
    except (errors.NumbaError, errors.UnsupportedBytecodeError, NotImplementedError) as error:
        line = getattr(getattr(error, "loc", None), "line", 0) or source.line
        raise source.refused([(line, _cause_of(error))]) from None
    return state


@functools.cache
def _blank_state() -> Any:
    return compiler.CompilerBase(cpu_target.typing_context, cpu_target.target_context, None, (), None, _FLAGS, {}).state


def _see_to_unset_variables(source: Prepared, code: Any) -> None:
    unset = stop_at_variables_never_set(code)
    statements = [statement for block in code.blocks.values() for statement in block.body]
    if code.is_generator:
        lacks_result = not any(isinstance(getattr(one, "value", None), ir.Yield) for one in statements)
    else:
        lacks_result = source.returns_value and not any(isinstance(one, ir.Return) for one in statements)
    if unset and lacks_result:  # its callers would have no type to go by
        raise source.refused([(one.loc.line, f"`{one.name}` is used before it is given a value") for one in unset])
    if CHECKED:
        check_unset_variables(code)


def _decide_tests_for_none(code: Any, arguments: tuple[Any, ...]) -> None:
    """Decide each test of an argument for None, so that only one side of `if key is None` need compile.

    numba does this only where the argument is None.
    """
    for statement in (statement for block in code.blocks.values() for statement in block.find_insts(ir.Assign)):
        test = statement.value
        if isinstance(test, ir.Expr) and test.op == "binop" and test.fn in (operator.is_, operator.is_not):
            match [code._definitions[variable.name] for variable in (test.lhs, test.rhs)]:
                case [[ir.Arg(index=index)], [ir.Const(value=None)]]:
                    if not isinstance(arguments[index], types.Optional | types.NoneType):
                        statement.value = ir.Const(test.fn is operator.is_not, test.loc)
                        code._definitions[statement.target.name] = [statement.value]


def _cause_of(error: Exception) -> str:
    if "NRT required" in str(error):
        return "a NumPy array or a text can't be made during a game: index the array, and loop or make a list"
    if "Cannot cast Local" in str(error):
        return MADE_ELSEWHERE
    return "compiled code can't do this. docs/compiled.md lists what it can"


def _refuse_failures(source: Prepared, inferer: Inferer) -> None:
    inner = [error for error in inferer.failures.values() if isinstance(error, Refused)]
    own = [(one.loc.line, inferer.explanation(one)) for one, error in inferer.failures.items() if error not in inner]
    problems = [problem for error in inner for problem in error.problems]
    if own and (source.origin.is_authored or not problems):
        failure = source.refused(own)
        if not isinstance(failure, Refused):
            raise failure
        problems += failure.problems
    if problems:
        raise Refused(problems)


def _settle_result(source: Prepared, inferer: Inferer, target: Compiled) -> None:
    if not target.returned:  # it only ever raises
        return
    result = unified(
        [*target.returned, *([target.result] if target.is_guess_used and target.result in target.returned else [])]
    )
    last = max(variable.loc.line for variable in inferer._get_return_vars())
    if result is None:
        raise source.refused([(last, mixed("the result", list(dict.fromkeys(map(words_for, target.returned)))))])
    for variable in inferer._get_return_vars():
        inferer.typevars[variable.name].type = result


def _lower(source: Prepared, state: Any, operations: dict[Any, Operation], target: Compiled) -> None:
    context = state.targetctx
    code = state.func_ir
    descriptor = funcdesc.PythonFunctionDescriptor.from_specialized_function(
        code,
        state.typemap,
        state.return_type,
        state.calltypes,
        context.mangler,
        inline=False,
        noalias=False,
        abi_tags=(),
    )
    descriptor.mangled_name = target.symbol
    library = context.codegen().create_library(target.symbol)
    lifetimes = None
    making = {statement for statement, found in operations.items() if found.allocates}
    if makers := {label for label, block in code.blocks.items() if not making.isdisjoint(block.body)}:
        lifetimes = Lifetimes(code, state.typemap, state.args, state.return_type, makers)
        target.allocates = lifetimes.outlives_call
    with context.push_code_library(library):
        lowerer = Lowerer(context, library, descriptor, code, metadata=state.metadata)
        lowerer.operations = operations
        lowerer.origin = source.origin
        lowerer.lifetimes = lifetimes
        lowerer.lines = lines_of(source.written)
        lowerer.target = target
        lowerer.may_overwrite = _may_overwrite(target)
        lowerer.lower()
    units[target.symbol] = unit_of(target, library, code.is_generator)
    if source.origin.is_authored:
        authors[target.symbol] = source.written
    if code.is_generator:
        note_generator(state.return_type, target.overwrites)


def _may_overwrite(target: Compiled) -> Kinds:
    """Return the kinds that a function may overwrite, or None if it may be any.

    Once a function is typed, so is each store that it can reach, unless it calls back into one of its callers.
    """
    calls_back = any(one.is_guess_used and not one.is_done and one is not target for one in compiled.values())
    return None if calls_back else frozenset(overwritten)
