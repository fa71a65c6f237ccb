"""What rewritten syntax calls. These have no plain form: `overloads` gives each its compiled one."""

from typing import Any

from evenhand.simcore.source.aids import PREFIX


def new_list() -> Any: ...


def new_set() -> Any: ...


def new_dict() -> Any: ...


def has_room(values: Any) -> Any:
    """Return whether a list can take another value."""


def take_back(values: Any, is_unwanted: bool) -> Any:
    """Remove a list's last value, or not, without a branch."""


def bind(function: Any, variables: Any) -> Any:
    """Return the function, with a tuple of variables for its first argument."""


def new_cell(name: str) -> Any:
    """Return a place for a variable that changes while a closure may still read it."""


def keep(cell: Any, value: Any) -> Any:
    """Put a value in a cell, and return it."""


def kept(cell: Any) -> Any:
    """Return the value in a cell."""


def given_or(argument: Any, default: Any) -> Any:
    """Return the argument, or the default if the call gave none."""


def started(values: Any) -> Any:
    """Return the values for a loop that runs later, but begins now, with the size that they have now."""


def replaced(named_tuple: Any, **changes: Any) -> Any:
    """Return a named tuple with some fields changed, as its `_replace` does."""


def refuse(text: str) -> Any:
    """Stand for syntax that can't be compiled, so that it is reported with all the other problems."""


def never() -> Any:
    """Return False, so that the code behind the test is given types but is never run."""


def harmless(variable: Any, doing: str) -> Any:
    """Refuse to compile if narration would change a value of this type, by a `Use` of it at some depth."""


def holds_no(variable: Any, class_name: str) -> Any:
    """Refuse to compile if a value of this type may hold an object whose special methods change the game."""


def inverted(value: Any) -> Any:
    """Return `~value`, taking True for 1."""


def low_bits(count: int) -> Any:
    """Return `(1 << count) - 1`, which fits for one count more than its first step does."""


def iterator(values: Any) -> Any:
    """Return the iterator that a `for` goes through."""


def upwards(stop_or_start: int, stop: int = 0) -> Any:
    """Return the iterator that a `for` goes through in a range with no step."""


def advanced(values: Any) -> Any:
    """Return whether an iterator has another value, and that value."""


_OF_CLOSURES = (bind, new_cell, keep, kept, given_or)
_OF_LOOPS = (iterator, started, upwards, advanced)
FORMS: dict[str, Any] = {
    PREFIX + form.__name__: form
    for form in (new_list, new_set, new_dict, refuse, inverted, low_bits, *_OF_CLOSURES, *_OF_LOOPS)
}
FORMS |= {PREFIX + form.__name__: form for form in (never, harmless, holds_no, has_room, take_back)}
