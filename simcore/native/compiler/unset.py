"""Stopping where Python would for a variable that has no value yet. Left alone, it would hold whatever was handy."""

from typing import Any

from numba.core import analysis, ir, ir_utils

from evenhand.simcore.native.compiler.steps import read_by
from evenhand.simcore.records.record import expect


def check_unset_variables(code: Any) -> None:
    """Give each variable that may be read too early a flag, and test that where it is read."""
    graph = analysis.compute_cfg_from_blocks(code.blocks)
    assigned = {label: {one.target.name for one in block.find_insts(ir.Assign)} for label, block in code.blocks.items()}
    everything, first = set().union(*assigned.values()), graph.entry_point()
    surely = {label: set() if label == first else everything for label in code.blocks}  # as the block begins
    while True:
        before = dict(surely)
        for label in code.blocks.keys() - {first}:
            surely[label] = everything.intersection(
                *(surely[other] | assigned[other] for other, _ in graph.predecessors(label))
            )
        if surely == before:
            break

    doubts: dict[Any, list[str]] = {}
    for label, block in code.blocks.items():
        known = set(surely[label])
        for statement in block.body:
            own = statement.target if isinstance(statement, ir.Assign) else None
            doubts[statement] = [one.name for one in read_by(statement) if not one.is_temp and one.name not in known]
            known.add(own.name if own else "")

    start = code.blocks[first]
    flags = {name: start.scope.redefine(f"{name}_is_set", start.loc) for name in sorted(set().union(*doubts.values()))}
    for block in code.blocks.values() if flags else ():
        body = [_set(flag, False) for flag in flags.values()] if block is start else []
        for statement in block.body:
            for name in doubts[statement]:
                function, result = (block.scope.make_temp(statement.loc) for _ in range(2))
                body.append(ir.Assign(ir.Global("expect", expect, statement.loc), function, statement.loc))
                body.append(ir.Assign(ir.Expr.call(function, [flags[name]], (), statement.loc), result, statement.loc))
            body.append(statement)
            if isinstance(statement, ir.Assign) and statement.target.name in flags:
                body.append(_set(flags[statement.target.name], True))
        block.body = body
    code._definitions = ir_utils.build_definitions(code.blocks)


def _set(flag: Any, value: bool) -> Any:
    return ir.Assign(ir.Const(value, flag.loc), flag, flag.loc)
