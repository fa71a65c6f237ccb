"""A player's mind as each game begins, with the minds of its bases inside it."""

import itertools
from collections.abc import Iterator
from typing import Any

from evenhand.simcore.kit.rows import fill
from evenhand.simcore.kit.strategies import Lookahead, Mind, Planner, Strategy, Thinker
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.players import Player, Script
from evenhand.simcore.setups.setup import Entrant


def fresh_mind(match: Match, entrant: Entrant) -> Mind:
    """This refuses a parameter that doesn't fit its field, and tables that lack a row which a strategy names."""
    return _mind_of(match, match.strategy_of(entrant), entrant.player, entrant.never)


def _mind_of(match: Match, strategy: Strategy, player: Player, shunned: list[str]) -> Mind:
    """As a closure this would be a cycle, and keep each match's weights until the garbage is collected."""
    mind: Any = strategy.mind()
    strategy.configure(mind, player.parameters)
    fill(mind, player.parameters, match.game.tables, match.rulebook.tables)
    if isinstance(mind, Lookahead):
        mind._max_rounds = match.setup.max_rounds
    if isinstance(mind, Planner):
        for item, name in enumerate(match.rulebook.items):
            mind.shuns[item] = mind.shuns[item] or name in shunned
    if isinstance(mind, Thinker):  # a search's base plays its rivals too, who have no such habits
        shunned = []
    for field, base_strategy, base in _bases(strategy, player):
        setattr(mind, field, _mind_of(match, base_strategy, base, shunned))
    found: Mind = mind
    return found


def layers_of(strategy: Strategy, player: Player, offset: int = 0) -> Iterator[tuple[int, Strategy, Player]]:
    """Yield a strategy and each one under it, with the offset of its mind in the first one's, and its player."""
    yield offset, strategy, player
    for field, base_strategy, base in _bases(strategy, player):
        yield from layers_of(base_strategy, base, offset + strategy.mind._fields[field].offset)


def _bases(strategy: Strategy, player: Player) -> Iterator[tuple[str, Strategy, Player]]:
    """A player that names no base is built on the game's default script, with that script's own parameters."""
    for (field, base_strategy), base in zip(strategy.bases.items(), itertools.chain(player.bases, [None])):
        yield field, base_strategy, base or Script(name=base_strategy.name)
