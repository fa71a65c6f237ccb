"""A table of Dynasty whose families, goods and dice are the test's own."""

import copy

from evenhand.simcore.games.dynasty import GAME
from evenhand.simcore.games.dynasty.buildings import count_bonuses
from evenhand.simcore.games.dynasty.components import Good, Trait
from evenhand.simcore.games.dynasty.family import join, new_person, take_census
from evenhand.simcore.games.dynasty.state import Move, Phase, award
from evenhand.simcore.records.record import copy_of
from tests.table import Table, fix

CROP, WOOD, STONE, GOLD, PRESTIGE, PAYMENT, ACCESS, MARRIAGE = Good
PLAIN = Trait.MINER  # no different from anyone else until stone is harvested
WIFE, HUSBAND, THEIR_WIFE, THEIR_HUSBAND = range(4)  # the founders of seats 0 and 1
GREAT_GRANDPARENT, GRANDPARENT, PARENT = 1, 6, 9  # faces of the death roll
BARE = {
    "starting_resources": 0,
    "starting_gold": 0,
    "cards_per_trait": 15,
    **{f"events.{row.id}.copies": 0 for row in GAME.tables["events"].read()},
}


def priced(building, stage="", crop=0, wood=0, stone=0, gold=0, actions=0):
    """Settings that give a building this cost; with the stage "improve_", its improvement."""
    cost = {"crop": crop, "wood": wood, "stone": stone, "gold": gold, "actions": actions}
    return {f"buildings.{building}.{stage}{name}": count for name, count in cost.items()}


def always(event, amount):
    """Settings that make this the event of every round."""
    return {f"events.{event}.copies": 1, f"events.{event}.amount": amount}


class Box(Table):
    """A game as printed, before `start`. The invariants are checked after every move."""

    def __init__(self, players=2, mode="short", factions=(), seed=0, **settings):
        super().__init__("dynasty", players=players, mode=mode, factions=factions, seed=seed, settings=settings)

    def play(self, kind, *details):
        super().play(kind, *details)
        self.game.invariants(self.state, self.rules)

    def copy(self):
        other = copy.copy(self)
        other.state = copy_of(self.state)
        return other

    def found(self, wife=PLAIN, husband=PLAIN):
        """Seat 0 takes this dominant wife and recessive husband, and the others plain ones."""
        for couple in [(wife, husband)] + [(PLAIN, PLAIN)] * (self.state.players - 1):
            self.play(Move.FOUND, couple[0], 1)
            self.play(Move.FOUND, couple[1], 0)
        return self

    def draft(self):
        """Everyone takes the first resource left. Tells who picked."""
        seats = []
        while self.state.phase == Phase.DRAFT:
            seats.append(self.state.seat)
            self.play(Move.DRAFT, self.options(Move.DRAFT)[0])
        return seats

    def options(self, kind):
        """The first detail of each legal move of a kind."""
        return [first for first, _, _ in self.legal(kind)]

    def index(self, table, name):
        return [row.id for row in self.rules.tables[table]].index(name)

    def each(self, field):
        return list(getattr(self.state, field))[: self.state.players]

    def goods(self, seat=0):
        """Crop, wood, stone and gold."""
        return tuple(self.state.house[seat].goods)

    def family(self, seat=0):
        return list(self.state.house[seat].family)

    def untapped(self, seat=0):
        return [index for index in self.family(seat) if not self.state.person[index].tapped]


class Dynasty(Box):
    """The first turn of a game without events, in which everyone has a couple and nothing else."""

    def __init__(self, wife=PLAIN, husband=PLAIN, **settings):
        super().__init__(**BARE | settings)
        self.start().found(wife, husband)

    def add(self, trait=PLAIN, seat=0, female=True, generation=1):
        """An untapped, unmarried person out of the supply."""
        index = new_person(self.state, trait, female, False, generation)
        self.state.supply[trait] -= 1
        self.state.person[index].tapped = self.state.person[index].has_traded = False
        join(self.state, seat, index)
        take_census(self.state, seat)
        return index

    def descend(self, generations, seat=0):
        """One descendant in each generation, until the family has so many."""
        return [self.add(seat=seat, generation=generation) for generation in range(1, generations)]

    def give(self, seat=0, crop=0, wood=0, stone=0, gold=0, prestige=0):
        for good, count in enumerate((crop, wood, stone, gold)):
            self.state.house[seat].goods[good] += count
        award(self.state, seat, self.state.exploring_prestige, prestige)

    def own(self, name, seat=0, improved=False):
        building = self.index("buildings", name)
        self.state.unbuilt[building] -= 1
        self.state.house[seat].owned[building][improved] += 1
        count_bonuses(self.state, self.rules, seat)
        return building

    def owned(self, building, seat=0):
        """Plain and improved copies."""
        return tuple(self.state.house[seat].owned[building])

    def stock(self, *names):
        """Make these the items for sale."""
        self.state.items.clear()
        for name in names:
            self.state.items.add(self.index("items", name))
        return list(self.state.items)

    def suitor(self, trait=PLAIN, female=False):
        """Put such a suitor on top of the face-up pile."""
        cards = self.rules.suitor
        self.state.suitors.add(
            next(n for n in self.rules.suitors if (cards[n].trait, cards[n].female) == (trait, female))
        )

    def do(self, kind, *details, by):
        """An action, and the people who are tapped for it."""
        self.play(kind, *details)
        for index in by:
            self.play(Move.TAP, index)

    def baby(self, *pips, mother=WIFE):
        fix(self.state.births[self.state.seat], *pips)
        self.play(Move.BABY, mother)
        return self.state.person[self.family(self.state.seat)[-1]]

    def propose(self, given=(), asked=(), answer=Move.ACCEPT):
        for side, goods in enumerate((given, asked)):
            for good in goods:
                self.play(Move.ADD_GOOD, side, good)
        self.play(Move.PROPOSE)
        self.play(answer)

    def trade(self, given=(), asked=(), by=WIFE, partner=1):
        self.play(Move.TRADE, partner)
        self.propose(given, asked)
        self.play(Move.TAP, by)

    def court(self, own, theirs, leaving, partner=1):
        """Open a marriage deal, up to its terms."""
        self.play(Move.ARRANGE_MARRIAGE, own, partner)
        self.play(Move.MATCH, theirs, leaving)

    def end_round(self, death=GREAT_GRANDPARENT):
        """Everyone still to play passes. Tells who did."""
        fix(self.state.death_die, death)
        seats, number = [], self.state.round
        while self.state.round == number and self.state.phase == Phase.ACT and not self.state.is_over():
            seats.append(self.state.seat)
            self.play(Move.END_TURN)
        return seats
