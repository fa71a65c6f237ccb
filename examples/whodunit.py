"""Whodunit: one of thirteen suspects did it, and the players hold the alibis of the other twelve.

On your turn, look at one of a rival's alibis, or accuse a suspect. Name the culprit and you win. Name another and you
are out, and your alibis are shown to all. On the last night you must accuse. If all are wrong, the culprit escapes.

    evenhand play examples/whodunit.py
    evenhand simulate examples/whodunit.py -p 2 -s sleuth -s forgetful
"""

from enum import IntEnum

from evenhand import (
    Array,
    BaseRules,
    BaseState,
    Game,
    Mind,
    Pile,
    Stream,
    TrackedPile,
    declare,
    pack,
    setting,
    size,
    strategy,
    tell,
    unpack,
)

Suspect = IntEnum("Suspect", "ABBOT BARON COOK DOCTOR EARL FARMER GROOM HEIR JUDGE MAID NURSE POET TAILOR", start=0)
SUSPECTS = len(Suspect)
SOLVED, ESCAPED = 0, 1


class Move(IntEnum):
    LOOK = 0  # at a rival's alibi, by its place in the hand
    ACCUSE = 1


class Rules(BaseRules):
    nights: int = setting(6, "the round in which everyone must accuse", 1, 20)


class State(BaseState):
    envelope: Pile = declare(size(SUSPECTS), seen_by="nobody", holds=Suspect)
    alibis: Array[TrackedPile] = declare(size(4, 6), per="seat", seen_by="owner", holds=Suspect, dealt_from="envelope")
    out: Array[bool] = declare(size(4), per="seat")
    shuffle: Stream


def setup(state, rules):
    state.envelope = list(range(SUSPECTS))
    state.envelope.shuffle(state.shuffle)
    for seat in range(state.players):
        state.envelope.deal(state.alibis[seat], (SUSPECTS - 1) // state.players)


def legal(state, rules, moves):
    for rival in range(state.players):
        if rival != state.seat and not state.out[rival] and state.round < rules.nights:
            for place in range(len(state.alibis[rival])):
                moves.add(pack(Move.LOOK, rival, place))
    for suspect in range(SUSPECTS):
        moves.add_if(suspect not in state.alibis[state.seat], pack(Move.ACCUSE, suspect))


def apply(state, rules, move):
    kind, target, place, _ = unpack(move)
    if kind == Move.LOOK:
        suspect = state.alibis[target].peek(state.seat, place)
        tell(f"It clears the {name(suspect)}.", to=[state.seat, target])
    elif target == state.envelope[0]:
        tell(f"The {name(target)} confesses.")
        state.win(state.seat, SOLVED)
    else:
        drop_out(state)
    if not state.is_over():
        state.pass_turn()
        while state.out[state.seat]:
            state.pass_turn()


def drop_out(state):
    state.out[state.seat] = True
    for place in range(len(state.alibis[state.seat])):
        suspect = state.alibis[state.seat].reveal(place)
        tell(f"Seat {state.seat + 1} is out, and shows the {name(suspect)}'s alibi.")
    if all(state.out[seat] for seat in range(state.players)):
        state.finish(0, ESCAPED)


def name(suspect):
    return Suspect(suspect).name.title()


def move_text(state, rules, move):
    kind, target, place, _ = unpack(move)
    return f"looks at seat {target + 1}'s alibi {place + 1}" if kind == Move.LOOK else f"accuses the {name(target)}"


def investigate(state, mind, moves, remembers):
    """Look at a new alibi while two suspects or more are left and time allows. Then accuse one of those left."""
    cleared = set(state.alibis[state.seat])
    looks = []
    for rival in range(state.players):
        for place in range(len(state.alibis[rival])):
            if remembers and state.alibis[rival].knows(state.seat, place):
                cleared.add(state.alibis[rival][place])
            elif pack(Move.LOOK, rival, place) in moves:
                looks.append(pack(Move.LOOK, rival, place))
    left = [pack(Move.ACCUSE, suspect) for suspect in range(SUSPECTS) if suspect not in cleared]
    choices = looks if looks and len(left) > 1 else left
    return choices[mind.luck.below(len(choices))]


@strategy
def sleuth(state, rules, mind: Mind, moves):
    """Rules out its own alibis, and all that it has been shown."""
    return investigate(state, mind, moves, True)


@strategy
def forgetful(state, rules, mind: Mind, moves):
    """Plays as the sleuth does, but rules out only its own alibis."""
    return investigate(state, mind, moves, False)


GAME = Game(
    title="Whodunit",
    state=State,
    rules=Rules,
    players=[2, 3, 4],
    default_players=3,
    setup=setup,
    legal=legal,
    apply=apply,
    move_text=move_text,
    move_kinds=Move,
    endings=["solved", "escaped"],
)
