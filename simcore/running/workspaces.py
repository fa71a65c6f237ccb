"""From a match to the plan that the loop reads."""

from collections.abc import Sequence

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.values import id_of
from evenhand.simcore.kernel.workspace import MAX_STREAMS, Plan, Player
from evenhand.simcore.kit.chance import Stream, salt_of
from evenhand.simcore.kit.settings import configure
from evenhand.simcore.kit.state import NOBODY, Mind, Planner
from evenhand.simcore.records.primitives import copy_bytes, mix, part
from evenhand.simcore.records.record import Record, parts_of
from evenhand.simcore.setups.match import Match
from evenhand.simcore.stats.measures import Measures


def blank_plan(match: Match, measures: Measures, scripts: Sequence[int], addresses: Sequence[int]) -> Plan:
    """Each player has the number of one of the kernel's `scripts`, or the address of a strategy compiled apart."""
    game, setup, strategies = match.game, match.setup, match.strategies
    state_room, mind_room = _room(game.state), max(_room(strategy.mind) for strategy in strategies)
    plan = Plan(spare=4 * state_room + (2 * setup.players + 1) * mind_room)
    plan.seed_key = mix(setup.seed ^ salt_of("seed"))
    plan.rotations, plan.max_rounds = setup.block_size, setup.max_rounds
    plan.shuffle_seats = setup.seating == "rotated" and (len(setup.labels) > 1 or bool(setup.factions))
    plan.win_unit, plan.columns = measures.win_unit, measures.columns
    plan.items, plan.metrics = len(match.rulebook.items), len(measures.metrics)
    for index, slot in enumerate(measures.metrics):
        plan.metric[index] = slot
    plan.width, plan.pairs = measures.width, len(measures.pairs)
    for index, pair in enumerate(measures.pairs):
        plan.pair[0][index], plan.pair[1][index] = pair
    streams = list(parts_of(game.state, Stream))
    if len(streams) > MAX_STREAMS:
        raise BadInput(f"a state has at most {MAX_STREAMS} streams.")
    plan.streams = len(streams)
    for stream, (name, offset) in zip(plan.stream, streams):
        stream.offset, stream.salt = offset, salt_of(name)

    fresh = game.state()
    fresh.players = setup.players
    plan.fresh_state_at = Plan._dtype.itemsize
    copy_bytes(part(plan, plan.fresh_state_at, game.state), fresh, fresh._dtype.itemsize)
    plan.spare_state_at = plan.fresh_state_at + state_room
    plan.spare_mind_at = plan.spare_state_at + 3 * state_room
    for index in range(setup.players):
        plan.seat_salt[index] = salt_of(f"seat {index}")
        player = plan.players[index]
        player.mind_at = plan.spare_mind_at + (2 * index + 1) * mind_room
        player.fresh_mind_at = player.mind_at + mind_room
        player.script, player.address = scripts[index], addresses[index]
        _enter(match, plan, player, index)
    return plan


def _enter(match: Match, plan: Plan, player: Player, index: int) -> None:
    game, setup = match.game, match.setup
    entrant, strategy = setup.strategies[index], match.strategies[index]
    player.label = setup.labels.index(entrant.label)
    factions = [id_of(name) for name in game.factions]
    player.faction = factions.index(setup.factions[index]) if index < len(setup.factions) else NOBODY
    mind = strategy.mind()
    configure(mind, entrant.parameters)
    habits = dict.fromkeys(entrant.always, 1) | dict.fromkeys(entrant.never, -1)
    player.has_habits = bool(habits)
    for name, kind in game.kinds.items():
        player.kind_habit[kind] = habits.get(name, 0)
    for item, name in enumerate(match.rulebook.items):
        if name in habits:
            slot = player.item_habit[player.item_habits]
            slot[0], slot[1] = item, habits[name]
            player.item_habits += 1
            if isinstance(mind, Planner):
                mind.shuns[item] = habits[name] < 0
    player.mind_size = mind._dtype.itemsize
    copy_bytes(part(plan, player.fresh_mind_at, Mind), mind, player.mind_size)


def _room(record: type[Record]) -> int:
    return -(-record._dtype.itemsize // 8) * 8
