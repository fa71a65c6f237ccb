"""The search behind `tune` uses Optuna over a few values, and a local search from today's over many.

Optuna proposes with the tree-structured Parzen estimator (Bergstra et al. 2011, "Algorithms for Hyper-Parameter
Optimization"). Candidates are then raced by successive halving (Jamieson and Talwalkar 2016, "Non-stochastic Best Arm
Identification and Hyperparameter Optimization"), keeping a third at each stage.
"""

import importlib
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from evenhand.experiments.options.assignments import Change
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.spelling import bad
from evenhand.experiments.options.targets import Target
from evenhand.experiments.options.variables import Variable
from evenhand.experiments.results.documents import Cell
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.simcore.errors import BadInput, needs_extra
from evenhand.simcore.inputs.values import Value
from evenhand.simcore.stats.keys import key_of

FEW_VARIABLES = 4
TRIALS = 60
STEPS = 12
FIRST_STAGE = 2000
GROWTH = 4
# Costs are in points of a rate, or in fiftieths of another metric's value today.
MISS, CHANGE, STEP = 10.0, 1.0, 0.1  # for a point outside a target, a changed value, and each step that it moves
GOAL = 100.0  # for a point of a metric to be made least or greatest
# Spelt out, as Optuna's defaults change from one version to the next.
SAMPLER: dict[str, Any] = {"n_startup_trials": 20, "n_ei_candidates": 24, "multivariate": False, "constant_liar": False}

Point = tuple[Value, ...]  # a value for each variable
Step = tuple[tuple[int, Value], ...]  # new values, by their variables' places
Values = Mapping[str, float]


def check_search(variables: Sequence[Variable]) -> None:
    """Refuse now if the search will need Optuna, and that is missing."""
    if len(variables) <= FEW_VARIABLES and not _can_try_all(variables):
        with needs_extra("tune", "tune"):
            importlib.import_module("optuna")


def check_totals(variables: Sequence[Variable]) -> None:
    """Refuse a cell whose column keeps its total, if no other cell could make up for it."""
    for one in (one for one in variables if one.deck and len(one.values) > 1):
        if sum(other.deck == one.deck for other in variables) == 1:
            table, column, *_ = one.deck or ()
            raise bad(
                "vary", f'{one.key} is part of a fixed total, so vary others with it, as in "{table}.*.{column}=...".'
            )


def _trials(variables: Sequence[Variable]) -> int:
    return TRIALS * max(1, len(variables) // 2)


def _can_try_all(variables: Sequence[Variable]) -> bool:
    return math.prod(len(variable.values) for variable in variables) <= _trials(variables)


class Tuner:
    def __init__(
        self, options: Options, variables: Sequence[Variable], targets: Sequence[Target], games: int, session: Session
    ) -> None:
        self.options = options
        self.variables = variables
        self.targets = targets
        self.session = session
        count = 1 + max(0, math.ceil(math.log(games / FIRST_STAGE, GROWTH)))
        self.stages = [min(games, FIRST_STAGE * GROWTH**stage) for stage in range(count)]
        self.today: Point = tuple(variable.now for variable in variables)
        self.rejected: set[Point] = set()
        self._measured: dict[tuple[Point, int], Values] = {}
        first = self._cell(self.today, self.stages[0])
        estimates = [first.estimates[target.metric] for target in targets]
        self._units = [
            0.01 if key_of(target.metric).is_rate else max(abs(estimate.value or 0), 0.5) / 50
            for target, estimate in zip(targets, estimates)
        ]
        # Aim far enough inside the limits for the confirming run to show it.
        margins = [0 if first.distinct_games else min(1e9, estimate.margin) for estimate in estimates]
        self._safety = [1.3 * margin * math.sqrt(first.games / games) for margin in margins]

    @property
    def tried(self) -> int:
        return len({point for point, _ in self._measured})

    def changes(self, point: Point) -> list[Change]:
        return [Change(variable.key, value) for variable, value in zip(self.variables, point) if value != variable.now]

    def best(self, count: int) -> list[Point]:
        self._descend(self._race(self._explore(), 0)[0] if len(self.variables) <= FEW_VARIABLES else self.today)
        most_played = dict(sorted(self._measured, key=lambda seen: seen[1]))
        ranked = sorted(most_played, key=lambda point: (-most_played[point], self._cost_at(point, most_played[point])))
        return sorted(ranked[: 2 * count], key=lambda point: self._cost_at(point, self.stages[-1]))[:count]

    def cost(self, point: Point, values: Values) -> float:
        """Return a point's cost, where lower is better: first the targets, then the size of the change."""
        total = 0.0
        for target, unit, safety in zip(self.targets, self._units, self._safety):
            if math.isnan(value := target.value_in(values)):
                return math.inf
            total += MISS * target.miss(value, safety) / unit * (GOAL if any(t.goal for t in self.targets) else 1)
            total += GOAL * {"min": 1, "max": -1, None: 0}[target.goal] * value / unit
        for variable, setting in zip(self.variables, point):
            if setting != variable.now:
                total += CHANGE + STEP * abs(_place(variable, setting) - _place(variable, variable.now))
        return total

    def _explore(self) -> list[Point]:
        """Return all points if they are few, or else Optuna's proposals, each after the first stage's games."""
        if _can_try_all(self.variables):
            every = [self.today, *itertools.product(*(variable.values for variable in self.variables))]
            return sorted(
                filter(self._keeps_totals, dict.fromkeys(every)), key=lambda point: self._cost_at(point, self.stages[0])
            )[:32]
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(seed=self.options.seed % 2**32, **SAMPLER)
        study = optuna.create_study(direction="minimize", sampler=sampler)
        costs = {self.today: self._cost_at(self.today, self.stages[0])}
        for _ in range(_trials(self.variables)):
            trial = study.ask()
            point = tuple(
                variable.values[trial.suggest_int(variable.key, 0, len(variable.values) - 1)]
                for variable in self.variables
            )
            point = self._evened(point)
            costs[point] = self._cost_at(point, self.stages[0])
            study.tell(trial, min(costs[point], 1e12))
        return sorted(costs, key=costs.__getitem__)[:32]

    def _descend(self, point: Point) -> None:
        """Measure every single step, then race the best of them, and the sums of them that look best on paper."""
        stage = 0
        for _ in range(STEPS):
            games = self.stages[stage]
            here = self._values(point, games)
            steps = {
                step: there for step in self._steps(point) if (there := self._values(_moved(point, [step]), games))
            }
            winner = self._race([point, *self._promising(point, here, steps)], min(stage + 1, len(self.stages) - 1))[0]
            if winner == point and (stage >= min(2, len(self.stages) - 1) or self._is_met(point)):
                return
            stage += winner == point or (stage == 0 and len(self.stages) > 1)
            point = winner

    def _steps(self, point: Point) -> Iterator[Step]:
        """Yield each change of one value to the next. In a column that keeps its total, another makes up for it."""
        for index, (variable, value) in enumerate(zip(self.variables, point)):
            place = _place(variable, value)
            near = variable.values[max(0, math.ceil(place) - 1) : math.floor(place) + 2]
            others = variable.values if isinstance(value, str) else near
            for other in (one for one in dict.fromkeys([*others, variable.now]) if one != value):
                if variable.deck is None:
                    yield ((index, other),)
                    continue
                partners = self._partners(point, index, int(other) - int(value))
                if partners:  # Of many, each cell takes two. Later steps reach the other exchanges.
                    chosen = partners if len(partners) <= FEW_VARIABLES else partners[:: len(partners) // 2][:2]
                    yield from (tuple(sorted([(index, other), partner])) for partner in chosen)

    def _partners(self, point: Point, index: int, excess: int) -> list[tuple[int, Value]]:
        """Return each change of another cell that would take up a cell's excess, from the next cell on."""
        order = [*range(index + 1, len(point)), *range(index)]
        fellows = (at for at in order if self.variables[at].deck == self.variables[index].deck)
        changes = ((at, int(point[at]) - excess) for at in fellows)
        return [(at, value) for at, value in changes if value in (*self.variables[at].values, self.variables[at].now)]

    def _excesses(self, point: Point) -> Counter[object]:
        found = Counter[object]()
        for variable, value in zip(self.variables, point):
            if variable.deck:
                found[variable.deck] += int(value) - int(variable.now)
        return found

    def _keeps_totals(self, point: Point) -> bool:
        return not any(self._excesses(point).values())

    def _evened(self, point: Point) -> Point:
        """Return the point with its totals restored, or today's if no one cell of each can do that."""
        for deck, excess in self._excesses(point).items():
            first = next(at for at, variable in enumerate(self.variables) if variable.deck == deck)
            point = _moved(point, [tuple(self._partners(point, first, excess)[:1])])
        return point if self._keeps_totals(point) else self.today

    def _promising(self, point: Point, here: Values, steps: Mapping[Step, Values]) -> list[Point]:
        def predicted(group: Sequence[Step]) -> float:
            values = {name: value + sum(steps[step][name] - value for step in group) for name, value in here.items()}
            return self.cost(_moved(point, group), values)

        singles = sorted(([step] for step in steps), key=predicted)[:120]
        found = singles[:8]
        groups = singles
        for _ in range(2):  # pairs, then threes
            larger = {
                tuple(sorted([*group, step], key=lambda one: one[0][0])): None
                for group, (step,) in itertools.product(groups, singles)
                if not any(dict(step).keys() & dict(other).keys() for other in group)
            }
            groups = sorted(map(list, larger), key=predicted)[:24]
            found += groups[:12]
        return [_moved(point, group) for group in found]

    def _race(self, points: Sequence[Point], first_stage: int) -> list[Point]:
        """Drop poor candidates after few games, and give close ones more. The first stays in, as the one to beat."""
        holder = points[0]
        left = list(dict.fromkeys(points))
        for games in self.stages[first_stage:]:
            left = sorted(dict.fromkeys([holder, *left]), key=lambda point: self._cost_at(point, games))
            left = left[: max(3, len(left) // 3)]
        return left

    def _is_met(self, point: Point) -> bool:
        values = self._values(point, self.stages[-1])
        misses = (target.miss(target.value_in(values), safety) for target, safety in zip(self.targets, self._safety))
        return bool(values) and not any(misses)

    def _cost_at(self, point: Point, games: int) -> float:
        values = self._values(point, games)
        return self.cost(point, values) if values else math.inf

    def _values(self, point: Point, games: int) -> Values:
        """Return a point's measured values, or none for a setup that the game rejects."""
        if (point, games) not in self._measured and point not in self.rejected:
            try:
                self.session.resolve(self._options(point))
            except BadInput:
                self.rejected.add(point)
                return {}
            estimates = self._cell(point, games).estimates
            wanted = {target.metric for target in self.targets}
            self._measured[point, games] = {
                name: math.nan if estimate.value is None else estimate.value
                for name, estimate in estimates.items()
                if name in wanted or key_of(name).is_main_rate
            }
        return self._measured.get((point, games), {})

    def _options(self, point: Point) -> Options:
        return replace(self.options, changes=(*self.options.changes, *self.changes(point)))

    def _cell(self, point: Point, games: int) -> Cell:
        return self.session.cell(self._options(point), Effort(games))


def _moved(point: Point, steps: Sequence[Step]) -> Point:
    moves = dict(itertools.chain(*steps))
    return tuple(moves.get(index, value) for index, value in enumerate(point))


def _place(variable: Variable, value: Value) -> float:
    """Return a value's place among the variable's values. Today's may lie between two, or outside them."""
    if value in variable.values:
        return variable.values.index(value)
    if isinstance(value, str):
        return -0.5
    return sum(other < value for other in variable.values if not isinstance(other, str)) - 0.5
