"""Limits that keep a mistake from hanging a run. A user's file raises one by setting a constant of its name."""

LIMITS = {"MAX_LOOP_TURNS": 10_000_000, "MAX_CALL_DEPTH": 10_000, "MAX_LIST_LENGTH": 1000}


def limit(name: str, *functions: object) -> int:
    """It can't be lowered, as an older file may have a constant of that name for a reason of its own."""
    asked = (getattr(function, "__globals__", {}).get(name) for function in functions)
    return max([LIMITS[name], *(int(min(value, 2**62)) for value in asked if isinstance(value, int | float))])


def how_to_raise(name: str, value: int) -> str:
    return f"If that is meant, put {name} = {10 * value:_} at the top of the file."


def too_many_turns(turns: int) -> str:
    return f"this loop is still going after {turns:,} turns. {how_to_raise('MAX_LOOP_TURNS', turns)}"


def too_deep(depth: int) -> str:
    return f"this call goes more than {depth:,} deep. {how_to_raise('MAX_CALL_DEPTH', depth)}"
