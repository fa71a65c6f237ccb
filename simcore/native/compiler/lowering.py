"""From one function's typed statements to LLVM's instructions."""

import operator
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from numba import types
from numba.core import cgutils, ir, lowering
from numba.core.errors import NumbaError

from evenhand.simcore.native.compiler.compiled import Compiled
from evenhand.simcore.native.compiler.operations import Builder, Operand, Operation
from evenhand.simcore.native.compiler.problems import Refusal, Refused, unexpected
from evenhand.simcore.native.compiler.scratch import Lifetimes
from evenhand.simcore.native.compiler.steps import NOT_NONE, is_expression, read_by, step_of
from evenhand.simcore.native.compiler.types import Local
from evenhand.simcore.native.compiler.views import Kinds
from evenhand.simcore.native.compiler.watching import ViewKeeper
from evenhand.simcore.native.faults import site_of_line
from evenhand.simcore.native.routine import SCRATCH_TOP
from evenhand.simcore.source.origins import Origin


class Unlowered(Exception):
    """A statement could not be lowered. The arguments are its line and the reason."""


class Lowerer(lowering.Lower):
    """numba lowers the statements that have no operation of ours, and the flow between them."""

    operations: dict[Any, Operation]
    origin: Origin
    lines: Sequence[int]  # those of the function in whose text it stands
    target: Compiled
    lifetimes: Lifetimes | None  # None if it makes nothing
    may_overwrite: Kinds

    def init(self) -> None:
        self._held: dict[str, Any] = {}  # the values of the variables that need no place in memory

    def setup_function(self, descriptor: Any) -> None:
        super().setup_function(descriptor)
        self.out = self.builder.owner = Builder(self.context, self.builder, self.origin, self.target)
        self._views = ViewKeeper(self, self.target.overwrites, self.may_overwrite)
        self._labels = {id(block): label for label, block in self.blocks.items()}
        self._wrapped: dict[str, Any] = {}
        self._uses = defaultdict(list)
        self._assignments = defaultdict(list)
        for label, block in self.blocks.items():
            for statement in block.body:
                for variable in read_by(statement):
                    self._uses[variable.name].append((label, statement))
                if isinstance(statement, ir.Assign):
                    self._assignments[statement.target.name].append((label, statement))
        # Where the scratch space ended as the function began, and as each loop did.
        self._marks = {loop.header: self._mark() for loop in self.lifetimes.loops_that_free} if self.lifetimes else {}
        self._first_mark = self._mark() if self.lifetimes and not self.lifetimes.outlives_call else None

    def loadvar(self, name: str) -> Any:
        return self._held[name] if name in self._held else self.builder.load(self.getvar(name))

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        if self._needs_no_place(name):
            self._held[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    def getvar(self, name: str) -> Any:
        if name not in self.varmap:
            self.varmap[name] = self.out.variable(self.typeof(name))
        return self.varmap[name]

    def _needs_no_place(self, name: str) -> bool:
        """Return whether a variable needs no place in memory.

        That holds if this is its only assignment, and every path to a use of it passes here.
        """
        if self.generator_info or name in self.varmap or len(self._assignments[name]) != 1:
            return False
        if name in self._views.exposed:
            return False
        if self._label == self.firstblk and not hasattr(self.builder, "_in_try_block"):
            return True
        return all(label == self._label for label, _ in self._uses[name])

    def _mark(self) -> Any:
        return cgutils.alloca_once_value(self.builder, self.builder.load(self.out.shared(SCRATCH_TOP)))

    def _free_from(self, mark: Any) -> None:
        self.builder.store(self.builder.load(mark), self.out.shared(SCRATCH_TOP))

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        self._label = self._labels[id(block)]
        self.out.may_use_stack = bool(self.lifetimes and self.lifetimes.dies_in_time(self._label))
        if self._label in self._marks:
            self._free_from(self._marks[self._label])

    def lower_block(self, block: Any) -> None:
        self.pre_block(block)
        for statement in block.body:
            self.loc = statement.loc
            self.lower_inst(statement)
        self.post_block(block)

    def lower_inst(self, statement: Any) -> None:
        try:
            with self._views.around(self._label, statement):
                self._lower(statement)
        except Refused:
            raise
        except NumbaError as error:
            error.loc = statement.loc  # it may have had a line in numba's own source
            raise
        except Exception as error:
            raise Unlowered(
                statement.loc.line, str(error) if isinstance(error, Refusal) else unexpected(error)
            ) from None

    def _lower(self, statement: Any) -> None:
        self.out.line_site = site_of_line(self.lines, statement.loc.line)
        if isinstance(statement, ir.Return) and self._first_mark:
            self._free_from(self._first_mark)
        elif statement.is_terminator and self.lifetimes:
            for loop in self.lifetimes.loops_that_free:
                if self._label in loop.entries:
                    self.builder.store(self.builder.load(self.out.shared(SCRATCH_TOP)), self._marks[loop.header])
        if found := self.operations.get(statement):
            result = self.out.do(found, *self._operands(statement, found))
            if isinstance(statement, ir.Assign):
                self._assign(statement.target, result, found.is_new)
        elif isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Var):
            self._assign(statement.target, self._value(statement.value), is_new=False)
        elif isinstance(statement, ir.Assign) and is_expression(statement.value, NOT_NONE):
            value = self._value(statement.value.value)
            kind = self.typeof(statement.target.name)
            if value.type == types.none:  # so this is never reached
                value = Operand(kind, self.context.get_constant_null(kind))
            self._assign(statement.target, value, is_new=False)
        elif isinstance(statement, ir.Assign):
            self.storevar(self.lower_assign(self.typeof(statement.target.name), statement), statement.target.name)
        else:
            super().lower_inst(statement)

    def _operands(self, statement: Any, found: Operation) -> list[Operand]:
        step = step_of(statement)
        if step is None:
            return []
        if step.name in (operator.getitem, operator.setitem):
            sources = [source.value for _, source in self._assignments[step.operands[1].name]]
            self.out.index_is_written = step.operands[1].is_temp and all(isinstance(one, ir.Const) for one in sources)
        values = [self._value(variable) for variable in step.operands]
        values += self.out.items(self._value(step.spread)) if step.spread else []
        values += [self._value(variable) for _, variable in step.keywords]
        return values if found.takes_wrapped else [self.out.settled(value) for value in values]

    def _value(self, variable: Any) -> Operand:
        return Operand(self.typeof(variable.name), self.loadvar(variable.name), self._wrapped.get(variable.name))

    def _assign(self, target: Any, value: Operand, is_new: bool) -> None:
        kind = self.typeof(target.name)
        if value.has_wrapped is not None and kind == value.type and self._may_stay_wrapped(target):
            self._wrapped[target.name] = value.has_wrapped
        else:
            value = self.out.settled(value)
        if is_new and value.type != kind and isinstance(kind, Local):
            value = self.out.apply("widen", value, Operand(kind, None))
        self.storevar(self.out.cast(value, kind).llvm, target.name)

    def _may_stay_wrapped(self, variable: Any) -> bool:
        """Return whether a variable's overflow check can wait.

        `(h * 31 + x) & MASK` has its answer though `h * 31` overflows, so the check waits while that may follow.
        """

        def passes_it_on(statement: Any) -> bool:
            if statement in self.operations:
                return self.operations[statement].takes_wrapped
            return isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Var)

        uses = self._uses[variable.name]
        is_local = all(label == self._label and passes_it_on(statement) for label, statement in uses)
        return bool(uses) and is_local and len(self._assignments[variable.name]) == 1
