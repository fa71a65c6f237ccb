"""A table of Philadelphia whose deck, hands and neighborhoods are the test's own."""

import copy
import csv
import tempfile
from itertools import chain
from pathlib import Path

from evenhand.simcore.games.philadelphia.state import Move
from evenhand.simcore.records.record import copy_of
from tests.table import Table

COLUMNS = ["name", "type", "copies", "cost", "resources", "component", "needs", "effect", "amount", "starts_in_play"]


def card(name, kind, copies=4, **cells):
    return {"name": name, "type": kind, "copies": copies, **cells}


def action(effect, amount=1, kind="event", **cells):
    """The card called Action."""
    return card("Action", kind, effect=effect, amount=amount, **cells)


DECK = [
    card("Charter", "landmark", 1, resources=2, starts_in_play="yes"),
    card("Bell", "landmark", resources=5),
    card("Tower", "landmark", cost=1, resources=3),
    card("Lane", "neighborhood", needs="house + school"),
    card("Square", "neighborhood", resources=1, needs="2 house + 2 school"),
    card("House", "component", component="house"),
    card("School", "component", component="school"),
    card("Shop", "component", resources=2, component="shop"),
    card("Dancer", "citizen", cost=1, resources=4),
    card("Mayor", "citizen", cost=3),
    card("Idler", "citizen", 20),
    card("Parade", "event"),
    card("Fire", "event", effect="remove-component", amount=1),
    card("Flood", "event", effect="remove-neighborhood", amount=1),
]


class Box(Table):
    """A game before `start`, with these rows as its deck or else the built-in one. Every move checks the invariants."""

    def __init__(self, deck=None, players=2, seed=0, factions=(), variants=(), **settings):
        with tempfile.TemporaryDirectory() as folder:
            if deck:
                settings["cards"] = Path(folder) / "deck.csv"
                with settings["cards"].open("w", newline="", encoding="utf-8") as file:
                    writer = csv.DictWriter(file, list(dict.fromkeys(chain(COLUMNS, *deck))))
                    writer.writeheader()
                    writer.writerows(deck)
            super().__init__(
                "philadelphia", players=players, seed=seed, factions=factions, variants=variants, settings=settings
            )
        self.rows = self.rules.tables["cards"]
        self.ids = {row["name"]: index for index, row in enumerate(self.rows)}

    def play(self, kind, *details):
        """A card may be given by its name."""
        super().play(kind, *(self.ids.get(detail, detail) for detail in details))
        self.game.invariants(self.state, self.rules)

    def copy(self):
        other = copy.copy(self)
        other.state = copy_of(self.state)
        return other

    def each(self, field):
        return list(getattr(self.state, field))[: self.state.players]

    def names(self, pile, seat=0):
        return sorted(self.rows[index]["name"] for index in getattr(self.state.player[seat], pile))

    def sizes(self, pile):
        return [len(self.names(pile, seat)) for seat in range(self.state.players)]

    def offered(self, kind):
        """The card named by each legal move of a kind."""
        return sorted(self.rows[index]["name"] for index, _, _ in self.legal(kind))

    def sites(self, kind):
        """The neighborhoods that moves of a kind can aim at."""
        return {details[kind in (Move.COMPONENT, Move.REMOVE_COMPONENT)] for details in self.legal(kind)}

    def give(self, *names, seat=None, pile="hand"):
        """Move cards out of a draw pile: by default into the hand of whoever decides."""
        player = self.state.player[self.state.seat if seat is None else seat]
        for name in names:
            player.deck.remove(self.ids[name])
            getattr(player, pile).add(self.ids[name])
        player.hand.sort()

    def put(self, name, *site):
        """Play a card straight out of the draw pile."""
        self.give(name)
        self.play(Move[self.rows[self.ids[name]]["type"].upper()], name, *site)

    def develop(self, neighborhood, *components):
        """Build a neighborhood and these components on it. Tells its site."""
        self.put(neighborhood)
        site = list(self.state.player[self.state.turn].sites)[-1]
        for name in components:
            self.put(name, site)
        return site

    def done(self, turns=1):
        for _ in range(turns):
            self.play(Move.END_TURN)


class City(Box):
    """The first turn with `DECK` and any more rows. Unless settings say otherwise, no card is dealt or drawn."""

    def __init__(self, *more, **settings):
        super().__init__([*DECK, *more], **{"hand_size": 0, "draws": 0} | settings)
        self.start()
