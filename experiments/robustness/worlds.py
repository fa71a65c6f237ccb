"""What else the stand-ins and the unclear rules might be, and drawing worlds from that.

The worlds are a quasi-Monte Carlo sample, from a scrambled Sobol sequence (Sobol 1967).
"""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.options.variables import Axis, Variable, variables_of, varied
from evenhand.simcore.inputs.values import Range, Value

FLOAT_STEPS = 20

Factors = dict[str, list[Variable]]  # a setting's one variable, or a table's many, by its name


def factors_of(base: Resolved, vary: Sequence[Axis]) -> tuple[Factors, list[str]]:
    """Return what is varied, and the stand-ins and readings that are not, for want of a range."""
    match = base.match
    game = base.match.game
    variables: dict[str, Variable] = {}
    unranged: dict[str, None] = {}
    rows = {(name, row.id): row for name, table in match.rulebook.tables.items() for row in table}
    for variable in variables_of(match):
        name, *cell = variable.key.split(".")
        if name in game.settings and not cell:
            setting = game.settings[name]
            if setting.source == "rulebook" or name in base.supplied or variable.now != setting.default:
                continue
            values = _numbers(setting.range, setting.plausible)
            values += list(setting.range_in(match.rulebook.tables).words) if setting.range.low is None or values else []
        elif name in game.tables and game.tables[name].source != "rulebook":
            row = (name, ".".join(cell[:-1]))
            column = game.tables[name].columns[cell[-1]]
            if all(own[cell[-1]] != rows[row][cell[-1]] for own in match.code.own_rows(*row)):
                continue  # the user's own value
            if base.metadata.sources[name].status == "supplied":
                continue
            if any(fnmatchcase(".".join(cell), pattern) for pattern in game.tables[name].printed):
                continue
            if isinstance(variable.now, str) and column.range and column.range.low is not None:
                continue  # a word in place of a number
            slack = column.give_or_take
            ends = (float(variable.now) - slack, float(variable.now) + slack) if slack else column.plausible
            values = _numbers(column.range, ends) if column.range else []
        else:
            continue
        if values:
            variables[variable.key] = replace(variable, values=values)
        else:
            unranged[f"{name}.*.{cell[-1]}" if cell else name] = None
    variables |= {key: replace(one, deck=None) for key, one in varied(match, vary).items()}
    factors: Factors = {}
    for key, variable in variables.items():
        name = key.split(".")[0]
        factors.setdefault(name if name in game.tables else key, []).append(variable)
    patterns = {key if key in factors else f"{key.split('.')[0]}.*.{key.split('.')[-1]}" for key in variables}
    return factors, [name for name in unranged if name not in patterns]


def _numbers(allowed: Range, ends: tuple[float, float] | None) -> list[Value]:
    if ends is None or allowed.low is None or allowed.high is None:
        return []
    low = max(ends[0], allowed.low)
    high = min(ends[1], allowed.high)
    if allowed.whole:
        return list(range(math.ceil(low), math.floor(high) + 1))
    return [float(f"{low + (high - low) * step / FLOAT_STEPS:.6g}") for step in range(FLOAT_STEPS + 1)]


def drawn(variables: Sequence[Variable], count: int, seed: int) -> list[dict[str, Value]]:
    """Draw worlds from a scrambled Sobol sequence (Sobol 1967), which covers the ranges more evenly than chance."""
    from scipy.stats import qmc

    shares = qmc.Sobol(len(variables), rng=seed).random_base2(math.ceil(math.log2(count)))[:count]
    worlds = [
        {variable.key: variable.values[int(share * len(variable.values))] for variable, share in zip(variables, row)}
        for row in shares
    ]
    luck = random.Random(seed)
    for deck in dict.fromkeys(variable.deck for variable in variables if variable.deck):
        for world in worlds:
            _restore_total(world, [variable for variable in variables if variable.deck == deck], luck)
    return worlds


def _restore_total(world: dict[str, Value], cells: Sequence[Variable], luck: random.Random) -> None:
    """Add or take out one card at a time, anywhere that its range allows."""
    short = sum(int(cell.now) - int(world[cell.key]) for cell in cells)
    step = 1 if short > 0 else -1
    for _ in range(abs(short)):
        with_room = [cell.key for cell in cells if int(world[cell.key]) + step in cell.values]
        key = luck.choice(
            with_room or [cell.key for cell in cells if (int(cell.now) - int(world[cell.key])) * step > 0]
        )
        world[key] = int(world[key]) + step
