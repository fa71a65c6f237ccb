"""The variables of a function that narrates: what they may hold, and whether the game goes on to read them."""

import ast
import functools
import inspect
from collections import defaultdict
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from evenhand.simcore.records.record import Record
from evenhand.simcore.source.definitions import COMPREHENSIONS
from evenhand.simcore.source.effects import CONTAINERS, Impure, Use
from evenhand.simcore.source.names import name_bound_by, name_called, names_of
from evenhand.simcore.source.neighbours import Neighbours
from evenhand.simcore.source.points_to import Borrowed, Constant, Own, Value
from evenhand.simcore.source.purity import Proof

_COPIERS = ("list", "set", "dict", "sorted", "Counter", "defaultdict", "zeros")
_SUMMARIES = ("len", "sum", "any", "all", "min", "max", "next", "tuple", *_COPIERS)  # these don't keep their argument
_LAZY = ("iter", "map", "filter", "zip", "enumerate", "reversed", "combinations")


class Variables:
    """This holds the bindings and reads of a function's variables.

    A function's inner functions and comprehensions count as part of it, so one name may be several variables.
    """

    def __init__(self, definition: ast.FunctionDef, dropped: Sequence[ast.AST]) -> None:
        self.definition = definition
        self.parents: dict[ast.AST, Any] = {}
        self.kept: list[ast.AST] = [definition]
        self.bindings: dict[str, list[Any]] = defaultdict(list)
        inner = (node for part in dropped for node in ast.walk(part))
        self.words: list[Any] = [node for node in inner if isinstance(node, ast.stmt | ast.NamedExpr)]  # these assign
        left_out = set(dropped)
        for node in self.kept:
            for part in ast.iter_child_nodes(node):
                self.parents[part] = node
                if part not in left_out:
                    self.kept.append(part)
            if node is not definition and (name := name_bound_by(node)):
                self.bindings[name].append(node)
        self.reads = [node for node in self.kept if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]

    def source_of(self, binding: ast.AST) -> Any:
        """Return the expression that a binding gives its variable, or None if that is not plain to see."""
        match parent := self.parents[binding]:
            case _ if isinstance(binding, ast.FunctionDef):
                return None if binding.decorator_list else binding
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if target is binding:
                return value
            case ast.For() | ast.comprehension():
                return ast.Subscript(parent.iter, ast.Constant(0))
        return None

    @functools.cached_property
    def attributes(self) -> dict[str, set[str]]:
        """Return the attributes that the function asks of each variable."""
        found = defaultdict(set)
        for node in ast.walk(self.definition):
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                found[node.value.id].add(node.attr)
        return found

    def around(self, node: ast.AST, kinds: Any) -> set[ast.AST]:
        found = set()
        while node := self.parents.get(node):  # type: ignore[assignment]
            if isinstance(node, kinds):
                found.add(node)
        return found

    def later_reads(self, name: str, narration: Any) -> list[ast.Name]:
        """Return the reads that may follow some narration, or that may give the value another name."""
        bindings = self.bindings[name]
        functions = ast.FunctionDef | ast.Lambda | ast.GeneratorExp
        loops = self.around(narration, ast.For | ast.While | ast.ListComp | ast.SetComp | ast.DictComp)
        repeating = {loop for loop in loops if not all(self.parents.get(self.parents[one]) is loop for one in bindings)}
        found = []
        for read in (read for read in self.reads if read.id == name):
            parent = self.parents[read]
            is_kept = not (
                isinstance(parent, ast.Subscript | ast.Compare | ast.If)
                or (isinstance(parent, ast.Attribute) and isinstance(self.parents[self.parents[parent]], ast.Expr))
                or (isinstance(parent, ast.For | ast.comprehension) and parent not in loops)
                or (isinstance(parent, ast.Call) and name_called(parent) in _SUMMARIES and parent.args[:1] == [read])
            )
            is_later = not min(map(_place_of, bindings)) < _place_of(read) < _place_of(narration)
            is_deferred = len(self.around(read, functions) | self.around(narration, functions)) > 1
            if is_kept or is_later or is_deferred or repeating & self.around(read, ast.AST):
                found.append(read)
        return found


class NarrationProof(Proof):
    """This is the proof for one piece of narration. What it leaves to the compiler to check is in `uses`."""

    def __init__(
        self,
        function: FunctionType,
        variables: Variables,
        narration: ast.AST,
        neighbours: Neighbours,
        is_read: Callable[[set[str], FunctionType], bool],
    ) -> None:
        super().__init__(function, variables.definition, neighbours)
        self._variables = variables
        self._narration = narration
        self._is_read = is_read
        scopes = variables.around(narration, (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS))
        self.top.names = {name for scope in scopes for name in names_of(scope)[0]}
        self._followed: set[str] = set()

    def prove(self, parts: Sequence[Any], is_looped: bool) -> None:
        """Prove that the parts change nothing, or raise Impure.

        `is_looped` says that the parts after the first are gone through, as the seats of `tell` are.
        """

        def step() -> None:
            for number, part in enumerate(parts):
                value = self._told(part)
                self.shown(self.looped(value) if is_looped and number else value)

        self.settle(step)
        self.uses = {(name, depth, use) for name, depth, use in self.uses if not self._is_idle(name, depth, use)}

    def _told(self, node: ast.AST) -> Value:
        if not isinstance(node, ast.stmt):
            return self.value(node)
        self.statement(node)
        return set()

    def _is_idle(self, name: str, depth: int, use: Use) -> bool:
        """Return whether a use of a variable can't affect the game.

        A key that a defaultdict gains makes no difference to code that only looks keys up.
        """
        if use is not Use.INDEXED or depth or not all(map(_is_copy, self._sources(name))):
            return False
        reads = self._variables.later_reads(name, self._narration)
        return all(isinstance(self._variables.parents[read], ast.Subscript) for read in reads)

    def change_global(self, names: set[str]) -> None:
        if self._is_read(names, self.frame.function):
            raise Impure

    def change_variable(self, name: str) -> None:
        if any(read.id == name for read in self._variables.reads):
            raise Impure

    def _sources(self, name: str) -> list[Any]:
        return [self._variables.source_of(binding) for binding in self._variables.bindings.get(name, ())]

    def variable(self, name: str) -> Value:
        if name in self._followed:
            return {Borrowed(name)} if self._sources(name) else set()
        self._followed.add(name)
        frame = self.frame
        place = self.place
        self.frame = self.top
        for node in self._variables.words:
            if name in map(name_bound_by, ast.iter_child_nodes(node)):
                self.attempt(functools.partial(self._told, node))  # if this fails, its own line is refused
        found = set().union(*(self._value_from(name, source) for source in self._sources(name)))
        self.frame = frame
        self.place = place
        self._followed.remove(name)
        return found | self.top.ever[name]

    def _value_from(self, name: str, source: Any) -> Value:
        if isinstance(source, ast.FunctionDef | ast.Lambda):
            return self.value(source)
        sources = self._sources(name)
        is_new = all(_is_copy(one) or self._is_lazy(one) for one in sources)
        if is_new and not self._variables.later_reads(name, self._narration):  # so it is narration's to use up
            self.place = source
            return self.value(source) if self._is_lazy(source) else {self.made({Borrowed(name, 1)})}
        if _is_path(source):
            uses = set(self.uses)
            found = self.value(source)
            self.uses = uses
            if not any(isinstance(one, Own) or (isinstance(one, Borrowed) and not one.kind) for one in found):
                return found
        return {Borrowed(name, 0, kind) for kind in self._classes_for(name)}

    def _is_lazy(self, node: Any) -> bool:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            called = [one.value for one in self.value(node.func) if isinstance(one, Constant)]
            if called and all(map(inspect.isgeneratorfunction, called)):
                return True
        return isinstance(node, ast.GeneratorExp) or name_called(node) in _LAZY

    def _classes_for(self, name: str) -> Sequence[type | None]:
        """Return the classes that a variable may hold.

        A record must have each attribute that the function asks of its variable.
        """
        asked = self._variables.attributes[name] - {"tables"}
        if any(all(hasattr(kind, one) for one in asked) for kind in (*CONTAINERS, str, int, float)):
            return [None]
        classes = self.neighbours.classes
        fitting = [kind for kind in classes if issubclass(kind, Record) and all(hasattr(kind, one) for one in asked)]
        others = [kind for kind in classes if not issubclass(kind, Record) and any(hasattr(kind, one) for one in asked)]
        return [*fitting, *others] if fitting else [None]


def _place_of(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _is_copy(node: Any) -> bool:
    """Return whether an expression makes a list, a set or a dict that nothing else refers to."""
    displays = ast.List | ast.Set | ast.Dict | ast.ListComp | ast.SetComp | ast.DictComp
    return isinstance(node, displays) or (name_called(node) in _COPIERS and isinstance(node.func, ast.Name))


def _is_path(node: Any) -> bool:
    """Return whether an expression only names something that is there already."""
    return node is not None and not any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(node))
