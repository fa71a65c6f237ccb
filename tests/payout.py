"""A game of one move, whose only metric shows which code and data were played."""

GAME = """
from pathlib import Path
from evenhand import *
HERE = Path(__file__).parent
{top}

class Rules(BaseRules):
    unused: int = setting(1, "has no effect", 1, 9)
    prepared: int

class State(BaseState):
    initial: int = {initial}
    payout: int = metric("the payout")

def prepare(rules, tables):
    {prepare}

def setup(state, rules):
    state.payout = state.initial + rules.prepared + {constant}

def legal(state, rules, moves):
    moves.add(0)

def apply(state, rules, move):
    state.win(0)

GAME = Game(state=State, rules=Rules, prepare=prepare, setup=setup, legal=legal, apply=apply)
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def write_game(folder, top="", prepare="pass", constant="0", initial="0"):
    return write(folder / "game.py", GAME.format(top=top, prepare=prepare, constant=constant, initial=initial))
