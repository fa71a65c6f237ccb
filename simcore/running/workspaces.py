"""A match is laid out as the workspace that the loop reads."""

from collections import Counter
from collections.abc import Mapping, Sequence

from evenhand.simcore.kernel.counting import Counting
from evenhand.simcore.kernel.holdings import goes_by_moves
from evenhand.simcore.kernel.item_spans import ItemSpans
from evenhand.simcore.kernel.seating import ALWAYS_SLIPS, Player, Seating
from evenhand.simcore.kernel.workspace import Signal, Workspace
from evenhand.simcore.kit.chance import salt_of
from evenhand.simcore.kit.state import NOBODY
from evenhand.simcore.kit.strategies import Informed, LineCounts, Mind, Thinker
from evenhand.simcore.native.routine import address_of
from evenhand.simcore.records.primitives import aligned, copy_bytes, mix, part
from evenhand.simcore.records.record import Record
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.minds import fresh_mind, layers_of
from evenhand.simcore.setups.rulebook import Rulebook
from evenhand.simcore.setups.setup import Setup
from evenhand.simcore.stats.measures import Measures
from evenhand.simcore.stats.rows import traced_offsets


def blank_workspace(match: Match, measures: Measures, scripts: Sequence[int], addresses: Sequence[int]) -> Workspace:
    """Return the workspace that a match starts from.

    Each player has the number of one of the kernel's `scripts`, or the address of a strategy compiled apart.
    """
    game = match.game
    setup = match.setup
    state_room = _room(game.state)
    mind_room = max(_room(strategy.mind) for strategy in match.strategies)
    room = 4 * state_room + (2 * setup.players + 1) * mind_room
    work = Workspace(spare=room + (_room(ItemSpans) if goes_by_moves(game) else 0))
    work.counting.holdings.spans_at = Workspace._dtype.itemsize + room - work.counting.holdings._at
    work.schedule.seed_key = _seed_key(setup)
    work.schedule.rotations = setup.block_size
    work.schedule.max_rounds = setup.max_rounds
    _set_counting(work.counting, measures, match.rulebook)
    for index, offset in enumerate(traced_offsets(match)):
        work.recording.traced_offset[index] = offset
        work.recording.traced = index + 1

    fresh = game.state()
    fresh.players = setup.players
    work.fresh_state_at = Workspace._dtype.itemsize
    copy_bytes(part(work, work.fresh_state_at, game.state), fresh, fresh._dtype.itemsize)
    work.audit.copies_at = work.fresh_state_at + state_room - work.audit._at

    seating = work.seating
    seating.shuffles = shuffles(setup)
    work.audit.spare_mind_at = work.fresh_state_at + 4 * state_room - seating._at
    for index in range(setup.players):
        seating.seat_salt[index] = salt_of(f"seat {index}")
        player = seating.players[index]
        player.mind_at = work.audit.spare_mind_at + (2 * index + 1) * mind_room
        player.fresh_mind_at = player.mind_at + mind_room
        player.script = scripts[index]
        player.address = addresses[index]
        _enter(match, seating, player, index)
    return work


def shuffles(setup: Setup) -> bool:
    """Return whether each block draws an order of the players."""
    return setup.seating == "rotated" and (len(setup.labels) > 1 or bool(setup.factions))


def block_key(match: Match, block: int) -> int:
    """Return the key from which the loop seeds a block's streams."""
    return mix(_seed_key(match.setup) ^ block)


def _seed_key(setup: Setup) -> int:
    return mix(setup.seed ^ salt_of("seed"))


def connect(
    work: Workspace,
    match: Match,
    data: Mapping[str, Record],
    signal: Signal | None,
    first_buffers: Record | None = None,
) -> None:
    """Give each mind the addresses that it needs. The workspace keeps the buffers, by label and place in the mind."""
    all_buffers = vars(work).setdefault("_all_buffers", {} if first_buffers is None else {(0, 0): first_buffers})
    for player, entrant, strategy in zip(work.seating.players, match.setup.strategies, match.strategies):
        for offset, layer, owner in layers_of(strategy, entrant.player):
            mind = part(work.seating, player.fresh_mind_at + offset, layer.mind)
            place = player.label, offset
            if isinstance(mind, Thinker):
                mind._signal = address_of(signal) if signal else 0
            elif isinstance(mind, Informed) and layer.buffers:
                if place not in all_buffers:
                    all_buffers[place] = aligned(layer.buffers)
                mind._data = address_of(data[str(owner.data)])
                mind._buffers = address_of(all_buffers[place])
                mind._schedule = address_of(work.schedule)


def line_uses(work: Workspace) -> Counter[tuple[int, int]]:
    """Count how often each line decided, by label and line. A strategy that is another's base isn't counted."""
    uses: Counter[tuple[int, int]] = Counter()
    for (label, offset), buffers in vars(work).get("_all_buffers", {}).items():
        if isinstance(buffers, LineCounts) and offset == 0:
            uses.update({(label, line): times for line, times in enumerate(buffers.uses) if times})
    return uses


def _set_counting(counting: Counting, measures: Measures, rulebook: Rulebook) -> None:
    counting.win_unit = measures.win_unit
    counting.columns = measures.columns
    counting.width = measures.width
    counting.items = len(rulebook.items)
    counting.factions = len(rulebook.factions)
    counting.metrics = len(measures.metrics)
    counting.pairs = len(measures.pairs)
    for index, slot in enumerate(measures.metrics):
        counting.metric[index] = slot
    for index, pair in enumerate(measures.pairs):
        counting.pair[0][index], counting.pair[1][index] = pair


def _enter(match: Match, seating: Seating, player: Player, index: int) -> None:
    game = match.game
    setup = match.setup
    entrant = setup.strategies[index]
    player.label = setup.labels.index(entrant.label)
    factions = list(match.rulebook.factions)
    player.faction = factions.index(setup.factions[index]) if index < len(setup.factions) else NOBODY
    mind = fresh_mind(match, entrant)
    habits = dict.fromkeys(entrant.always, 1) | dict.fromkeys(entrant.never, -1)
    player.slips = round((entrant.mistakes or 0) * ALWAYS_SLIPS)
    player.has_habits = bool(habits or player.slips)
    for name, kind in game.kinds.items():
        player.kind_habit[kind] = habits.get(name, 0)
    for item, name in enumerate(match.rulebook.items):
        if name in habits:
            slot = player.item_habit[player.item_habits]
            slot[0], slot[1] = item, habits[name]
            player.item_habits += 1
    player.mind_size = mind._dtype.itemsize
    copy_bytes(part(seating, player.fresh_mind_at, Mind), mind, player.mind_size)


def _room(record: type[Record]) -> int:
    return -(-record._dtype.itemsize // 8) * 8
