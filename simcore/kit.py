"""Everything that a game or a strategy is written with. `evenhand` offers the same names."""

from evenhand.simcore.board import Board, Place, place_count
from evenhand.simcore.chance import Stream
from evenhand.simcore.errors import BadInput, unknown
from evenhand.simcore.game import Game, Tables, Variant, strategy
from evenhand.simcore.moves import Moves, kind_of, pack, unpack
from evenhand.simcore.offers import Offer
from evenhand.simcore.piles import Pile
from evenhand.simcore.primitives import tell, zeros
from evenhand.simcore.records import Array, Int8, Int16, Int64, Record, size
from evenhand.simcore.secrets import Secrets
from evenhand.simcore.settings import setting
from evenhand.simcore.state import EVERYONE, NOBODY, BaseRules, BaseState, Mind, Planner, metric
from evenhand.simcore.tables import Row, Rows, Table, choice, number, switch, text
from evenhand.simcore.values import id_of, words_of

__all__ = [
    "EVERYONE",
    "NOBODY",
    "Array",
    "BadInput",
    "BaseRules",
    "BaseState",
    "Board",
    "Game",
    "Int8",
    "Int16",
    "Int64",
    "Mind",
    "Moves",
    "Offer",
    "Pile",
    "Place",
    "Planner",
    "Record",
    "Row",
    "Rows",
    "Secrets",
    "Stream",
    "Table",
    "Tables",
    "Variant",
    "choice",
    "id_of",
    "kind_of",
    "metric",
    "number",
    "pack",
    "place_count",
    "setting",
    "size",
    "strategy",
    "switch",
    "tell",
    "text",
    "unknown",
    "unpack",
    "words_of",
    "zeros",
]
