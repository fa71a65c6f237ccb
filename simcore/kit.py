"""Everything that a game or a strategy is written with. `evenhand` offers the same names."""

from simcore.board import Board, Place, place_count
from simcore.chance import Stream
from simcore.errors import BadInput, unknown
from simcore.game import Game, Tables, Variant, strategy
from simcore.moves import Moves, kind_of, pack, unpack
from simcore.offers import Offer
from simcore.piles import Pile
from simcore.primitives import tell, zeros
from simcore.records import Array, Int8, Int16, Int64, Record, size
from simcore.secrets import Secrets
from simcore.settings import setting
from simcore.state import EVERYONE, NOBODY, BaseRules, BaseState, Mind, Planner, metric
from simcore.tables import Row, Rows, Table, choice, number, switch, text
from simcore.values import id_of, words_of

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
