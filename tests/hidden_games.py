"""Seeded games of guessing, put together from every shape of hidden field.

Each shape plants a secret that is odd exactly half of the time, whatever seat 0 has seen. Seat 1 first makes a move
that random play all but never finds, on which some cards move. Seat 0 then guesses each secret's parity in turn.
"""

import random
from dataclasses import dataclass, field

RARE_MOVE = 137
CARDS = 8  # in a deck
LOW, HIGH = set(range(CARDS)), set(range(CARDS, 2 * CARDS))
NOBODY, OWNER = 'seen_by="nobody"', 'per="seat", seen_by="owner"'

# The ways to write that the top card of one pile goes to another.
PASSES = [
    "{0}.deal({1}, 1)",
    "{1}.add({0}.draw())",
    "card = {0}.take(len({0}) - 1); {1}.put_under(card)",
    "pass_card({0}, {1})",
    "source, target = {0}, {1}; target.add(top_of(source))",
    "held = [{0}.draw() for _ in range(1)]; {1}.add(held[0])",
    "held = [{0}.draw()]; {1}.add(held.pop())",
]

TEMPLATE = """
from evenhand import *

class State(BaseState):
    luck: Stream
    step: int = declare(0)
    points: Array[int] = metric("points")
    {fields}

def top_of(pile):
    return pile.draw()

def pass_card(source, target):
    target.add(source.draw())

def hand_over(source, target):
    first = second = third = -1
    for turn in range(4):
        if turn == 3:
            target.add(third)
        third, second = second, first
        first = source.draw() if turn == 0 else -1

def relay(target, steps, first, second, third, fourth):
    if steps == 0:
        target.add(first)
    else:
        relay(target, steps - 1, second, third, fourth, -1)

def setup(state, rules):
    state.seat = 1
    {setup}

def legal(state, rules, moves):
    for move in range(2) if state.step else range({first_move}, {rare_move} + 1):
        moves.add(move)

def secret(state, step):
    {secrets}
    return 0

def apply(state, rules, move):
    if move == {rare_move}:
        state.seat = 0
        {late}
    elif state.step:
        right = int(move == secret(state, state.step) % 2)
        state.points[0] += right
        {scoring}
    if state.step == {steps} or state.seat:
        state.finish(state.best(state.points))
    state.step += 1

def redeal(state, rules, seat, stream):
    {redeal}

GAME = Game(
    state=State, setup=setup, legal=legal, apply=apply, payoff="points", cooperative=False, {has_redeal}
    progress=lambda state, rules, seat: state.points[seat],
)
"""


@dataclass
class Shape:
    """In its text, `$name` is a field of the state. A pair in `moves` is a card that passes between two piles."""

    fields: dict[str, str]
    setup: list[str]
    moves: list
    secret: str
    within: dict[str, set[int]] = field(default_factory=dict)  # the cards that seat 0 knows a pile to be among
    known: list[str] = field(default_factory=list)  # what seat 0 has seen
    redeal: str = ""
    refused_for: str = ""  # the field that nothing can redeal soundly


def pile(how=NOBODY, kind="Pile", copies=0):
    sizes = f"{copies}, {3 * CARDS}" if copies else 3 * CARDS
    return f"{f'Array[{kind}]' if copies else kind} = declare(size({sizes}), {how})"


def filled(name, cards=LOW):
    return f"{name} = {sorted(cards)}; {name}.shuffle(state.luck)"


def deck_and(fields, moves, secret, deck="Pile", **more):
    return Shape({"deck": pile(kind=deck), **fields}, [filled("$deck")], moves, secret, **more)


def two_decks_and(fields, moves, secret, second=HIGH, how=NOBODY, **more):
    setup = [filled("$decks[0]"), filled("$decks[1]", second)]
    within = {"$decks[0]": LOW, "$decks[1]": second} | more.pop("within", {})
    return Shape({"decks": pile(how, copies=2), **fields}, setup, moves, secret, within=within, **more)


FROM_DECK = ', dealt_from="@deck"'
BOX = [("$deck", "$box")]
HAND = [("$deck", "$hand[1]")]
MIXED = [("$decks[0]", "$hand[0]"), ("$decks[1]", "$hand[1]")]
BY_SEAT = ["for side in range(2): $decks[side].deal($hand[side], 1)"]
ANY_DECK = ["for side in range(2): $hand[1].add($decks[(side + state.players) % 2].draw())"]
SORTING = "for side in range(2): $hand[side].sort()"

SHAPES = {
    "order": deck_and({}, [], "$deck[0]"),
    "envelope": deck_and({"box": pile()}, BOX, "$box[0]"),
    "declared_envelope": deck_and({"box": pile(NOBODY + FROM_DECK)}, BOX, "$box[0]"),
    "chain": deck_and({"box": pile(), "safe": pile()}, [*BOX, *BOX, ("$box", "$safe")], "$safe[0]"),
    "there_and_back": deck_and({"box": pile()}, [*BOX, *BOX, ("$box", "$deck")], "$box[0]"),
    "boxes": deck_and({"box": pile(copies=2)}, [("$deck", "$box[0]"), ("$deck", "$box[1]")], "$box[1][0]"),
    "from_hand": deck_and(
        {"hand": pile(OWNER + FROM_DECK, copies=2), "box": pile()}, [*HAND, ("$hand[1]", "$box")], "$box[0]"
    ),
    "hand": deck_and({"hand": pile(OWNER + FROM_DECK, copies=2)}, HAND, "$hand[1][0]"),
    "one_card": deck_and(
        {"card": f"int = declare(-1, {NOBODY}{FROM_DECK})", "box": pile()},
        ["$card = $deck.draw()", *BOX],
        "$box[0]",
    ),
    "seen_by_field": deck_and(
        {"seer": 'int = declare(1, holds="seat")', "box": pile('seen_by="@seer"' + FROM_DECK)}, BOX, "$box[0]"
    ),
    "tracked": Shape(
        {"deck": pile(kind="TrackedPile"), "box": pile(kind="TrackedPile")},
        [filled("$deck"), "$deck.add(20); $deck.reveal(8); $deck.deal($box, 1); $deck.put_under(21); $deck.peek(0, 0)"],
        ["$deck.deal($box, 1)"],
        "$box[1]",
        known=["$box[0]", "$deck[0]"],
    ),
    "face_up_first": Shape(
        {"deck": pile(), "row": pile('seen_by="all"'), "box": pile()},
        [filled("$deck"), "$deck.add(20); $deck.add(21)"],
        [("$deck", "$row"), ("$deck", "$row"), "$row.deal($box, 2); $box.shuffle(state.luck)"],
        "$box[0]",
        within={"$box": {20, 21}, "$deck": LOW},
    ),
    "tiers": two_decks_and({}, [], "$decks[1][0]"),
    "boxed_tiers": two_decks_and(
        {"hand": pile(copies=2)}, BY_SEAT, "$hand[1][0]", second=LOW, within={"$hand[1]": LOW}
    ),
    "own_decks": two_decks_and(
        {"hand": pile(OWNER + ', dealt_from="@decks"', copies=2)},
        MIXED,
        "$hand[1][0]",
        how=f'per="seat", {NOBODY}',
        within={"$hand[1]": HIGH},
        known=["$hand[0][0]"],
    ),
    "several_decks": two_decks_and(
        {"hand": pile(OWNER + ', dealt_from="@decks"', copies=2)},
        ANY_DECK,
        "$hand[1][1]",
        within={"$hand[1][:1]": LOW, "$hand[1][1:]": HIGH},
    ),
    "one_of_each": two_decks_and(
        {"box": pile()},
        [("$decks[0]", "$box"), ("$decks[1]", "$box"), "$box.shuffle(state.luck)"],
        "$box[0] // 8 + $box[1]",
        known=["sum(card < 8 for card in $box)"],
    ),
    "dice": Shape(
        {"die": f"Array[int] = declare(size(2), {OWNER}, among=range(6))"},
        ["$die[0] = state.luck.below(6); $die[1] = state.luck.below(6)"],
        [],
        "$die[1]",
        known=["$die[0]"],
    ),
    "roles": Shape(
        {"role": f'Array[int] = declare(size(2), {NOBODY}, dealt_from="@role")'},
        ["$role[state.luck.below(2)] = 1"],
        [],
        "$role[1]",
    ),
    "only_sorted": deck_and({"hand": pile(OWNER, copies=2)}, HAND, "$hand[1][0]", redeal=SORTING),
    "own_redeal": deck_and(
        {"hand": pile(OWNER, copies=2)}, HAND, "$hand[1][0]", redeal="$deck.remix($hand, 1 << seat, stream)"
    ),
    # We can't tell what a seat knows in these.
    "equal_numbers": two_decks_and(
        {"hand": pile(OWNER + ', dealt_from="@decks"', copies=2)}, ANY_DECK, "$hand[1][1]", LOW, refused_for="hand"
    ),
    "copied": deck_and({"box": pile()}, ["$box.add($deck[-1]); $deck.draw()"], "$box[0]", refused_for="box"),
    "renumbered": deck_and({"box": pile()}, ["$box.add($deck.draw() + 10)"], "$box[0]", refused_for="box"),
    "burnt": deck_and({}, ["$deck.draw()"], "sum($deck)", refused_for="deck"),
    "dropped": deck_and({}, ["card = top_of($deck)"], "sum($deck)", refused_for="deck"),
    "by_name": deck_and({"box": pile()}, ['getattr(state, "@deck").deal($box, 1)'], "$box[0]", refused_for="box"),
    "cut_from_a_list": Shape(
        {"deck": pile()},
        ["cards = list(range(8)); cards.pop(state.luck.below(8)); $deck = cards"],
        [],
        "sum($deck)",
        refused_for="deck",
    ),
    "rolled": Shape({"box": pile()}, [], ["$box.add(state.luck.below(8))"], "$box[0]", refused_for="box"),
    "tossed": Shape({"box": pile()}, [], ["$box.add(1 if state.luck.below(2) else 0)"], "$box[0]", refused_for="box"),
    "shuffled_in": Shape(
        {"deck": pile(), "box": pile()}, [filled("$deck"), filled("$box", HIGH)], BOX, "sum($box)", refused_for="box"
    ),
    "handed_over": deck_and({"box": pile()}, ["hand_over($deck, $box)"], "$box[0]", refused_for="box"),
    "relayed": deck_and({"box": pile()}, ["relay($box, 3, -1, -1, -1, $deck.draw())"], "$box[0]", refused_for="box"),
    "half_seen": deck_and(
        {"row": pile('seen_by="all"'), "box": pile()},
        ["$row.add(20)", ("$row", "$box"), *BOX],
        "sum($box)",
        refused_for="box",
    ),
    "forgotten": Shape(
        {"die": f"int = declare({NOBODY})"},
        ["$die = state.luck.below(6)"],
        [],
        "$die",
        redeal="pass",
        refused_for="die",
    ),
}
PLAYABLE = [name for name, shape in SHAPES.items() if not shape.refused_for]


def spelt(text, name, state="state."):
    """Return a shape's text with its own fields' names, so that many shapes fit in one game."""
    return text.replace("$", f"{state}{name}_").replace("@", f"{name}_")


def source_of(names, seed, is_forced=False):
    """Return a game of some shapes. The seed picks how each pass is written, and whether it waits for the rare move."""
    luck = random.Random(seed)
    lines = {key: [] for key in ("fields", "setup", "late", "secrets", "scoring", "redeal")}
    for step, name in enumerate(names, 1):
        shape = SHAPES[name]
        moves = [move if isinstance(move, str) else luck.choice(PASSES).format(*move) for move in shape.moves]
        own = {
            "fields": [*(f"@{key}: {how}" for key, how in shape.fields.items()), f'@right: int = metric("{name}")'],
            "setup": list(shape.setup),
            "late": [],
            "secrets": [f"if step == {step}: return {shape.secret}"],
            "scoring": [f"if state.step == {step}: $right = right"],
            "redeal": [shape.redeal] if shape.redeal else [],
        }
        own[luck.choice(["setup", "late"])] += moves
        for key, texts in own.items():
            lines[key] += [spelt(text, name) for text in texts]
    indents = {key: "\n" + " " * (8 if key in ("late", "scoring") else 4) for key in lines}
    return TEMPLATE.format(
        **{key: indents[key].join(texts) or "pass" for key, texts in lines.items()},
        rare_move=RARE_MOVE,
        first_move=RARE_MOVE if is_forced else 2,
        steps=len(names),
        has_redeal="redeal=redeal," if lines["redeal"] else "",
    )
