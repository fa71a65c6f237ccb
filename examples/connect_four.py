"""Connect Four, with each player's discs as the bits of one integer.

A column takes seven bits, of which the top one stays empty, so that no line of four can wrap round an edge.
"""

from evenhand import EVERYONE, Array, BaseState, Game, Int64, declare, size, unpack

COLUMNS, ROWS = 7, 6
LINE, FULL_BOARD = range(2)  # the endings


class State(BaseState):
    discs: Array[Int64] = declare(size(2), per="seat")
    height: Array[int] = size(COLUMNS)
    full: int = declare(bookkeeping=True)  # a bit for each column


def setup(state, rules):
    """The board starts empty."""


def legal(state, rules, moves):
    moves.add_each(0, ~state.full & (1 << COLUMNS) - 1)


def apply(state, rules, move):
    column = column_of(move)
    state.discs[state.seat] |= 1 << column * (ROWS + 1) + state.height[column]
    state.height[column] += 1
    if state.height[column] == ROWS:
        state.full |= 1 << column
    if has_four(state.discs[state.seat]):
        state.win(state.seat, LINE)
    elif state.full == (1 << COLUMNS) - 1:
        state.finish(EVERYONE, FULL_BOARD)
    else:
        state.pass_turn()


def column_of(move):
    return unpack(move)[1]


def has_four(discs):
    found = 0
    for step in (1, ROWS, ROWS + 1, ROWS + 2):  # up, and the three ways across
        pairs = discs & discs >> step
        found |= pairs & pairs >> 2 * step
    return found != 0


def picture(state, rules, seat):
    def cell(bit):
        return "X" if state.discs[0] >> bit & 1 else "O" if state.discs[1] >> bit & 1 else "."

    lines = [" ".join(cell(c * (ROWS + 1) + row) for c in range(COLUMNS)) for row in reversed(range(ROWS))]
    if seat is not None:  # someone is playing, not reading a replay
        lines += [" ".join(str(c + 1) for c in range(COLUMNS)), f"Your discs are {'XO'[seat]}."]
    return "\n".join(lines)


GAME = Game(
    title="Connect Four",
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    endings=["four in a row", "draw"],
    move_text=lambda state, rules, move: f"drops a disc in column {column_of(move) + 1}",
    state_text=picture,
)
