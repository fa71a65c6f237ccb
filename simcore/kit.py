"""Everything that a game or a strategy is written with. `evenhand` offers the same names."""

from simcore.chance import Stream
from simcore.errors import BadInput
from simcore.game import Game, Tables, Variant, strategy
from simcore.moves import Moves, kind_of, pack, unpack
from simcore.piles import Pile
from simcore.primitives import tell, zeros
from simcore.records import Array, Int8, Int16, Int64, Record, size
from simcore.settings import setting
from simcore.state import EVERYONE, NOBODY, BaseRules, BaseState, Mind, metric
from simcore.tables import Table, choice, number, text

__all__ = [
    "EVERYONE",
    "NOBODY",
    "Array",
    "BadInput",
    "BaseRules",
    "BaseState",
    "Game",
    "Int8",
    "Int16",
    "Int64",
    "Mind",
    "Moves",
    "Pile",
    "Record",
    "Stream",
    "Table",
    "Tables",
    "Variant",
    "choice",
    "kind_of",
    "metric",
    "number",
    "pack",
    "setting",
    "size",
    "strategy",
    "tell",
    "text",
    "unpack",
    "zeros",
]
