"""A strategy for Pig with a mistake in it."""

from evenhand import strategy


@strategy
def illegal(state, rules, mind, moves):
    """Returns a move that is never legal."""
    return 123_456_789
