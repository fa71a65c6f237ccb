"""Everything that a game or a strategy is written with. `evenhand` offers the same names."""

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.columns import choice, number, switch, text
from evenhand.simcore.inputs.effects import effects
from evenhand.simcore.inputs.names import id_of, ids_for
from evenhand.simcore.inputs.tables import Row, Rows, Table, Tables
from evenhand.simcore.inputs.values import words_of
from evenhand.simcore.kit.board import Board, Place, place_count
from evenhand.simcore.kit.card_effects import CardEffect, CardEffects, EffectStack
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.game import Game, Variant
from evenhand.simcore.kit.moves import Moves, kind_of, pack, unpack
from evenhand.simcore.kit.offers import Offer
from evenhand.simcore.kit.piles import Pile, TrackedPile
from evenhand.simcore.kit.rows import from_table, row_of
from evenhand.simcore.kit.secrets import Secrets
from evenhand.simcore.kit.settings import setting
from evenhand.simcore.kit.state import EVERYONE, NOBODY, BaseRules, BaseState, metric
from evenhand.simcore.kit.strategies import Mind, Planner, strategy
from evenhand.simcore.kit.views import declare
from evenhand.simcore.records.fields import Int8, Int16, Int64, size
from evenhand.simcore.records.primitives import tell, zeros
from evenhand.simcore.records.record import Array, Record
from evenhand.simcore.wording import unknown

__all__ = [
    "EVERYONE",
    "NOBODY",
    "Array",
    "BadInput",
    "BaseRules",
    "BaseState",
    "Board",
    "CardEffect",
    "CardEffects",
    "EffectStack",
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
    "TrackedPile",
    "Variant",
    "choice",
    "declare",
    "effects",
    "from_table",
    "id_of",
    "ids_for",
    "kind_of",
    "metric",
    "number",
    "pack",
    "place_count",
    "row_of",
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
