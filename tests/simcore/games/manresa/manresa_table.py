"""A table of Manresa whose costs and dice are the test's own, so that no test rests on the stand-in costs."""

from evenhand.experiments.options.options import read_options
from evenhand.simcore.games.manresa.components import CLASSES, RESOURCES, SALT, WATER, WOOD
from evenhand.simcore.games.manresa.state import Move, Phase
from evenhand.simcore.kit.state import PLAYING
from tests.table import Table, fix

STONE_2, STONE_1, SALT_2, SALT_1, WATER_2, WATER_1, WOOD_2, WOOD_1 = RESOURCE_BOXES = range(8)
PURCHASE_BOX, HEIR_BOX, PROSPERITY_BOX, PROTECTION_BOX = range(8, 12)
BAD, GOOD = 1, 6  # faces that mean the same on all three dice
FREE, DEAR = (0, 0, 0, 0), (9, 9, 9, 9)  # stone, salt, water, wood

# Seats 0, 1, 1, 0 of a two-player round: the first player gets 3 stone and the other 3 salt.
STONE_AND_SALT = (STONE_2, SALT_2, SALT_1, STONE_1)


def priced(*stages, banner=None, classes=CLASSES):
    """Settings that give classes these costs. The last one given also serves for later stages and the banner."""
    stages = [*stages, stages[-1], stages[-1]][:3]
    cells = {
        f"costs.{name}.{stage}.{resource}": cards
        for name in classes
        for stage, cost in enumerate(stages, 1)
        for resource, cards in zip(RESOURCES, cost)
    }
    return cells | {f"banner.{resource}.cards": cards for resource, cards in zip(RESOURCES, banner or stages[-1])}


def options_of(settings, **options):
    return read_options("manresa", set=[f"{key}={value}" for key, value in settings.items()], **options)


class Manresa(Table):
    """A started game. Nothing is affordable and every die is good until a test says otherwise."""

    def __init__(self, *classes, mode="complete", costs=None, **settings):
        settings = priced(DEAR) | (costs or {}) | settings
        super().__init__("manresa", mode=mode, players=len(classes), factions=classes, settings=settings)
        self.start()
        self.weather()

    def weather(self, salt=GOOD, water=GOOD, wood=GOOD, again=(GOOD,)):
        """This round's dice. `again` are Prosperity's further rolls."""
        for site, pips in ((SALT, salt), (WATER, water), (WOOD, wood)):
            fix(self.state.dice[site], pips)
            fix(self.state.prosperity_dice[site], *again)

    def give(self, seat, cards):
        """Add to a hand, out of the piles if they are limited."""
        for resource, count in enumerate(cards):
            self.state.hand[seat][resource] += count
            if self.rules.supply >= 0:
                self.state.pile[resource] -= count

    def send(self, *boxes):
        """Place the next workers in line, and tell whose they were."""
        seats = []
        for box in boxes:
            seats.append(self.state.seat)
            self.play(Move.GATHER if box in RESOURCE_BOXES else Move.CLAIM_PRIVILEGE, box)
        return seats

    def use(self, privilege, target=0):
        """Play a privilege, after declining those that come before it."""
        while self.state.privilege != privilege:
            self.play(Move.DECLINE)
        self.play(Move.USE_PRIVILEGE, privilege, target)

    def decline(self):
        """Decline the round's remaining privileges, and tell who held which."""
        offers = []
        while self.state.phase == Phase.PRIVILEGES and not self.over:
            offers.append((self.state.seat, self.state.privilege))
            self.play(Move.DECLINE)
        return offers

    def round(self, *boxes, **dice):
        """A whole round without privileges, and the seats in the order that they placed."""
        self.weather(**dice)
        seats = self.send(*boxes)
        self.decline()
        return seats

    def targets(self):
        return [target for _, target, _ in self.legal(Move.USE_PRIVILEGE)]

    def open_boxes(self):
        return [box for box, _, _ in self.legal(Move.GATHER) + self.legal(Move.CLAIM_PRIVILEGE)]

    @property
    def over(self):
        return self.state.ending != PLAYING

    @property
    def hands(self):
        return [tuple(self.state.hand[seat]) for seat in range(self.state.players)]

    @property
    def built(self):
        return list(self.state.built)[: self.state.players]


def family(players=2, **settings):
    return Manresa(*CLASSES[:players], mode="family", **settings)
