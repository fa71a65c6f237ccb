"""examples/cider.playbook, written in Python. Both must play the very same games."""

from typing import Any

from evenhand import Mind, Moves, kind_of, pack, row_of, strategy

PLAY, REMOVE, GAIN, BUY, END = range(5)


class Twin(Mind):
    grove: int = row_of("cards", "Old grove")
    row: int = row_of("cards", "Apple row")
    sapling: int = row_of("cards", "Sapling")
    scrumper: int = row_of("cards", "Scrumper")
    guinea: int = row_of("cards", "Guinea")
    pickers: int = row_of("cards", "Pickers")
    press: int = row_of("cards", "Cider press")
    shilling: int = row_of("cards", "Shilling")
    scrumpers_bought: int
    pickers_bought: int
    presses_bought: int


@strategy
def twin(state: Any, rules: Any, mind: Twin, moves: Moves) -> int:
    """Money and points, with a few special cards."""
    if kind_of(moves[0]) == PLAY:  # the last move is END
        return moves[0] if len(moves) == 2 else moves[mind.luck.below(len(moves) - 1)]
    groves, seat = state.supply[mind.grove], state.seat
    if pack(BUY, mind.grove) in moves:
        return pack(BUY, mind.grove)
    if pack(BUY, mind.row) in moves and groves <= 4:
        return pack(BUY, mind.row)
    if pack(BUY, mind.sapling) in moves and groves <= 2 and state.points[seat] <= state.points[1 - seat]:
        return pack(BUY, mind.sapling)
    if pack(BUY, mind.scrumper) in moves and mind.scrumpers_bought < 2 and state.round <= 10:
        mind.scrumpers_bought += 1
        return pack(BUY, mind.scrumper)
    if pack(BUY, mind.guinea) in moves:
        return pack(BUY, mind.guinea)
    if pack(BUY, mind.pickers) in moves and mind.pickers_bought < 1:
        mind.pickers_bought += 1
        return pack(BUY, mind.pickers)
    if pack(BUY, mind.press) in moves and mind.presses_bought < 1:
        mind.presses_bought += 1
        return pack(BUY, mind.press)
    return pack(BUY, mind.shilling) if pack(BUY, mind.shilling) in moves else END
