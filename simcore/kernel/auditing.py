"""Compiled, for `verify`: would this choice be the same if all that the seat can't see were different?"""

from collections.abc import Callable
from typing import Any

from evenhand.simcore.kernel.choosing import Chooser
from evenhand.simcore.kernel.workspace import Plan, Player
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.kit.secrets import redealer
from evenhand.simcore.kit.state import BaseState, Mind
from evenhand.simcore.records.primitives import copy_bytes, part, same


class Leak(Exception):
    """Hidden information reached the legal moves or a redealt copy."""


class Cheat(Exception):
    """A strategy used what its seat can't see, or changed the game."""


def seed_streams(plan: Plan, state: BaseState, key: int) -> None:
    for index in range(plan.streams):
        part(state, plan.stream[index].offset, Stream)._seed(key, plan.stream[index].salt)


def auditor(
    game: Game,
    list_moves: Callable[[Any, Any, Moves], None],
    narrow: Callable[[Player, Any, Any, Moves], None],
    choose: Chooser,
) -> Callable[[Plan, Player, Any, Any], int]:
    State, redeal, invariants, progress = game.state, redealer(game), game.invariants, game.progress
    state_size = State._dtype.itemsize

    def redealt(plan: Plan, state: BaseState, rules: Any, slot: int, key: int) -> BaseState:
        copy = part(plan, plan.spare_state_at + slot * state_size, State)
        copy_bytes(copy, state, state_size)
        seed_streams(plan, copy, key)
        plan.luck._seed(key, 0)
        redeal(copy, rules, state.seat, plan.luck)
        return copy

    def audited_choice(plan: Plan, player: Player, state: BaseState, rules: Any) -> int:
        progress(state, rules, state.seat)
        key = plan.luck.below(2**62)
        other = redealt(plan, state, rules, 0, key)
        invariants(other, rules)
        if not same(redealt(plan, other, rules, 1, key + 1), redealt(plan, state, rules, 2, key + 1)):
            raise Leak("redeal's result depends on the hidden order: sort before shuffling")

        moves, others = plan.moves, plan.spare_moves
        list_moves(other, rules, others)
        narrow(player, state, rules, moves)
        narrow(player, other, rules, others)
        alike = len(moves) == len(others)
        for index in range(min(len(moves), len(others))):
            alike &= moves[index] == others[index]
        if not alike:
            raise Leak(f"the legal moves depend on what the seat can't see: {moves}, but {others} after a redeal")
        if len(moves) == 1:
            return moves[0]

        before = part(plan, plan.spare_state_at + state_size, State)
        copy_bytes(before, state, state_size)
        copy_bytes(part(plan, plan.spare_mind_at, Mind), part(plan, player.mind_at, Mind), player.mind_size)
        move = choose(plan, player.script, state, rules, player.mind_at, moves)
        if not same(before, state):
            raise Cheat("changed the state, or drew from one of its streams")
        if move != choose(plan, player.script, other, rules, plan.spare_mind_at, others):
            raise Cheat("chose another move once hidden cards were redealt and future dice reseeded")
        return move

    return audited_choice
