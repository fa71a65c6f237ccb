"""What a matrix of pairings says: who dominates, who beats whom in a circle, and what mix can't be beaten."""

import itertools
from collections.abc import Sequence

from evenhand.experiments.options.metadata import Metadata
from evenhand.simcore.stats.estimates import Estimate, pooled

Matrix = dict[str, dict[str, Estimate]]

LEAST_LEAD = 0.02  # in the share of games: a smaller one changes the winner of fewer than one game in fifty


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    return pooled([(1, one) for one in estimates])


def beats(matrix: Matrix, one: str, other: str, metadata: Metadata, least: float = LEAST_LEAD) -> bool:
    """Return whether one leads beyond doubt, allowing for the number of pairings, and by enough to notice."""
    objective = metadata.objective
    pairings = sum(map(len, matrix.values())) // 2
    scores = [score.among(pairings, objective.is_rate) for score in (matrix[one][other], matrix[other][one])]
    lead = objective.advantage(*scores)
    return lead.bounds[0] > 0 and (lead.value or 0) >= objective.noticeable(least)


def dominant_in(matrix: Matrix, metadata: Metadata) -> str | None:
    return next((one for one, row in matrix.items() if all(beats(matrix, one, other, metadata) for other in row)), None)


def cycle_in(matrix: Matrix, metadata: Metadata, least: float = LEAST_LEAD) -> list[str]:
    """Return the shortest circle in which each beats the next, or none."""
    beaten = {
        one: [other for other in row if beats(matrix, one, other, metadata, least)] for one, row in matrix.items()
    }
    cycles = []
    for start in matrix:
        paths = [[start]]
        seen = {start}
        for path in paths:
            if start in beaten[path[-1]]:
                cycles.append(path)
                break
            paths += [[*path, other] for other in beaten[path[-1]] if other not in seen]
            seen.update(beaten[path[-1]])
    return min(cycles, key=len, default=[])


def equilibrium_of(matrix: Matrix, metadata: Metadata) -> dict[str, float]:
    """Return the Nash equilibrium between two players, by linear programming: the mix that no entrant beats."""
    from scipy.optimize import linprog

    def edge(one: str, other: str) -> float:
        return 0 if one == other else metadata.objective.advantage(matrix[one][other], matrix[other][one]).value or 0

    edges = [edge(*pair) for pair in itertools.product(matrix, repeat=2)]
    size = len(matrix)
    rows = [edges[start : start + size] for start in range(0, len(edges), size)]
    mix = linprog([0] * size, A_ub=rows, b_ub=[0] * size, A_eq=[[1] * size], b_eq=[1]).x
    assert mix is not None, "a symmetric game of two always has an equilibrium"
    return {name: round(max(0.0, float(share)), 6) for name, share in zip(matrix, mix)}
