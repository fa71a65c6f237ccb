"""A table of Patrimonia whose board, cards and dice are the test's own, so that no test rests on the stand-ins."""

import functools
import itertools
import tempfile
from pathlib import Path

from evenhand.simcore.games.patrimonia.components import NONE, Good, Profession
from evenhand.simcore.games.patrimonia.state import STACKS, Move, Phase, count_of, pass_papers
from evenhand.simcore.games.patrimonia.turn import play_on
from evenhand.simcore.kit import kind_of
from evenhand.simcore.records.record import copy_of
from tests.table import Table

HEADERS = {
    "board": "name,kind,x,y",
    "links": "from,to",
    "monuments": "name,category,points,foundations,materials,permits",
    "foundations": "value,copies",
    "materials": "value,copies",
    "luck": "name,copies,effect,amount,what,place,quick",
}
START = "Centraal Station"
MONUMENTS = {  # only the Tower and the Palace cost anything
    "Tower": "religion,6,4,3,1",
    "Palace": "public,9,0,0,2",
    "Chapel": "religion,2,0,0,0",
    "Church": "religion,4,0,0,0",
    "Mill": "industry,4,0,0,0",
    "Museum": "culture,8,0,0,0",
    "Hall": "public,3,0,0,0",
    "Lock": "water,5,0,0,0",
    "Wharf": "water,10,0,0,0",
    "Stopera": "public,10,0,0,0",
    START: "public,7,0,0,0",
}
LUCK = {
    "Wind": "extra-steps,2,,,yes",
    "Leak": "miss-turn,2,,,yes",
    "Tow": "relocate,,,Yellow,yes",
    "Gain monuments": "gain,2,monument,,yes",
    **{f"Gain {good}": f"gain,2,{good},,no" for good in ("foundations", "materials", "permit", "application")},
    **{f"Lose {good}": f"hand-over,2,{good},,no" for good in ("foundations", "materials")},
    **{f"Lose {good}": f"hand-over,1,{good},,no" for good in ("permit", "application")},
}
BRIDGES = [f"Bridge {number}" for number in range(1, 15)]
KINDS = {
    **{name: name.lower() for name in ("Yellow", "Blue", "M", "P", "Depot", "Police")},
    "Green": "white-and-green",
    **dict.fromkeys(MONUMENTS, "monument"),
}
QUAYS = [*(name for name in KINDS if name != START), *BRIDGES[2:]]
# One long canal, and a short one that branches off it. A section named by a small letter is plain.
CANALS = ((START, *"abcdefgh", "Bridge 1", *"ij", "Bridge 2", "k", *QUAYS), ("g", "y", "z"))
EMPTY_HANDED = dict.fromkeys(["starting_blockers", "starting_monuments", "starting_permits", "quick_monuments"], 0)


def town(canals=CANALS):
    """The lines of each table, below its header."""
    names = dict.fromkeys(itertools.chain(*canals))
    kinds = {name: "bridge" if name.startswith("Bridge") else KINDS.get(name, "plain") for name in names}
    return {
        "board": [f"{name},{kind},{x},0" for x, (name, kind) in enumerate(kinds.items())],
        "links": [f"{one},{other}" for canal in canals for one, other in itertools.pairwise(canal)],
        "monuments": [f"{name},{cells}" for name, cells in MONUMENTS.items()],
        "foundations": [f"{value},5" for value in range(1, 5)],
        "materials": [f"{value},5" for value in range(1, 5)],
        "luck": [f"{name},1,{cells}" for name, cells in LUCK.items()],
    }


def written(folder, tables):
    """Write tables as a user would, and give the settings that name their files."""
    files = {name: Path(folder) / f"{name}.csv" for name in tables}
    for name, lines in tables.items():
        files[name].write_text("\n".join([HEADERS[name], *lines]) + "\n", encoding="utf-8")
    return files


@functools.cache
def _before_setup(players, mode, canals, **settings):
    """Reading the tables takes longer than any test's play."""
    with tempfile.TemporaryDirectory() as folder:
        settings = written(folder, town(canals)) | EMPTY_HANDED | {"haggling": "off"} | settings
        return Table("patrimonia", players=players, mode=mode, settings=settings)


class _DieNotRolled(Exception):
    pass


class Patrimonia(Table):
    """A started game with empty hands, no blockers out and no haggling, which waits for the test at every roll."""

    def __init__(self, players=2, mode="standard", canals=CANALS, **settings):
        blank = _before_setup(players, mode, canals, **settings)
        vars(self).update(vars(blank), state=copy_of(blank.state))
        self.sections, self.monuments, self.luck_cards = (
            [row["name"] for row in self.rules.tables[name]] for name in ("board", "monuments", "luck")
        )
        self._pips = []
        vars(self.state.die)["below"] = self._face
        self._run(self.start)

    def _face(self, faces):
        if not self._pips:
            raise _DieNotRolled
        assert self._pips[0] <= faces
        return self._pips.pop() - 1

    def _run(self, action, *arguments):
        """Every step of every test is also a check that all cards are conserved."""
        self.awaits_roll = False
        try:
            action(*arguments)
        except _DieNotRolled:
            self.awaits_roll = True
        self.game.invariants(self.state, self.rules)

    # Arranging the table.

    def put(self, seat, name):
        self.state.player[seat].place = self.sections.index(name)

    def block(self, *names):
        for bridge in map(self.sections.index, names):
            self.state.blockers.add(bridge)
            self.state.blocked[bridge] = True

    def give(self, holder, foundations=(), materials=(), permits=0, applications=0, monuments=(), profession=NONE):
        """Out of the stacks. A profession has already waited its turn."""
        state = self.state
        for good, values in enumerate((foundations, materials)):
            for value in values:
                state.cards[good][STACKS].remove(value)
                state.cards[good][holder].add(value)
        pass_papers(state, Good.PERMIT, STACKS, holder, permits)
        pass_papers(state, Good.APPLICATION, STACKS, holder, applications)
        for monument in map(self.monuments.index, monuments):
            state.monument_stack.remove(monument)
            state.hand[holder].add(monument)
        if profession != NONE:
            state.professions.remove(profession)
            state.player[holder].profession, state.player[holder].can_practise = profession, True
        return self

    def stack(self, good):
        """The foundations or materials beside the board, bottom card first."""
        return self.state.cards[good][STACKS]

    # Playing.

    def play(self, kind, *details):
        """A name stands for its section or its monument."""
        assert not self.awaits_roll, "the die comes first"
        names = self._names_in(kind)
        self._run(super().play, kind, *(names.index(one) if isinstance(one, str) else one for one in details))

    def roll(self, pips):
        assert self.awaits_roll, f"a decision comes first: {self.kinds}"
        self._pips.append(pips)
        self._run(play_on, self.state, self.rules)

    def draw_luck(self, name):
        on_top(self.state.luck, self.luck_cards.index(name))
        self.roll(3)

    def draw_profession(self, profession):
        on_top(self.state.professions, profession)
        self.play(Move.DRAW_PROFESSION)

    def arrive(self, name):
        """Sail to a section from the one beside it."""
        self.state.player[self.state.turn].place = self.rules.section[self.sections.index(name)].links[0]
        self.roll(2)
        self.play(Move.SAIL, name)

    def stay(self):
        self.roll(2)
        self.play(Move.STAY)

    def idle(self, turns=1):
        """Play out turns in which nobody does anything, and tell whose they were."""
        seats = []
        for _ in range(turns):
            seats.append(self.state.turn)
            while self.state.phase in (Phase.HAGGLE, Phase.BRIDGE_KEEPER):
                self.play(Move.PASS)
            if self.awaits_roll:
                self.roll(2)
            if self.state.phase == Phase.HAGGLE:
                self.play(Move.PASS)
            if self.state.phase == Phase.SAIL:
                self.play(Move.STAY)
            while self.state.phase in (Phase.MOOR, Phase.PRACTISE):
                self.play(Move.PASS)
        return seats

    def turn_of(self, seat):
        while self.state.turn != seat:
            self.idle()

    def renovate(self, seat, *names, move=Move.RENOVATE):
        """A turn for each of some monuments that cost nothing."""
        for name in names:
            self.turn_of(seat)
            self.give(seat, monuments=[name]).arrive(name)
            self.play(move, name)

    def expose(self, seat, name):
        """A turn in which a seat blows the whistle on a monument."""
        self.turn_of(seat)
        self.give(seat, profession=Profession.WHISTLE_BLOWER).stay()
        self.play(Move.EXPOSE, name)

    # Looking.

    def _names_in(self, kind):
        return self.sections if kind in (Move.SAIL, Move.LIFT_BLOCKER, Move.PLACE_BLOCKER) else self.monuments

    def targets(self, kind):
        """The sections or monuments that moves of a kind can name."""
        return {self._names_in(kind)[first] for first, _, _ in self.legal(kind)}

    def choices(self, kind):
        """The cards or seats that moves of a kind can name."""
        return sorted(first for first, _, _ in self.legal(kind))

    def holds(self, holder):
        """All that a seat or the Depot has, in the words of `give`."""
        state, seated = self.state, holder < self.state.players
        found = {
            "foundations": sorted(state.cards[Good.FOUNDATIONS][holder]),
            "materials": sorted(state.cards[Good.MATERIALS][holder]),
            "permits": count_of(state, holder, Good.PERMIT),
            "applications": count_of(state, holder, Good.APPLICATION),
            "monuments": sorted(self.monuments[card] for card in state.hand[holder]) if seated else [],
        }
        found = {name: cards for name, cards in found.items() if cards}
        if seated and state.player[holder].profession != NONE:
            found["profession"] = state.player[holder].profession
        return found

    def place(self, seat):
        return self.sections[self.state.player[seat].place]

    def each(self, metric):
        return list(getattr(self.state, metric))[: self.state.players]

    def next_to_roll(self):
        return self.state.turn if self.awaits_roll else None

    @property
    def kinds(self):
        return set() if self.awaits_roll else {Move(kind_of(move)) for move in self.moves}

    @property
    def blocked(self):
        return {self.sections[bridge] for bridge in self.state.blockers}


def on_top(pile, *cards):
    """Move cards to the top of their pile, to be drawn in this order."""
    for card in cards:
        pile.remove(card)
    for card in reversed(cards):
        pile.add(card)
