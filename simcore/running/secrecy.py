"""A match's doubts about secrecy: the fields of which we can't tell what a seat may know.

A player that looks ahead or learns could use such a field, and so it is refused.
"""

import ast
import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from evenhand.simcore.errors import BadInput
from evenhand.simcore.kernel.decks import sort_into_decks
from evenhand.simcore.kernel.pools import Doubt, listed
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.views import Part
from evenhand.simcore.records.record import ArrayOf
from evenhand.simcore.running.open_fields import is_per_seat, taken_as_face_up, unsaid_deals
from evenhand.simcore.running.shuffles import shuffled_parts
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.rulebook import Rulebook

Said = dict[str, str | tuple[str, ...]]  # keywords of `declare`


def doubts_about(match: Match) -> Sequence[Doubt]:
    """Return all the doubts about a match's rules, whoever plays. Finding them compiles nothing."""
    return _doubts(match.code, match.rulebook)


@functools.lru_cache(maxsize=8)
def _doubts(code: GameCode, rulebook: Rulebook) -> Sequence[Doubt]:
    doubts = [*_unsaid_fields(code, rulebook), *_unsettled_pools(code, rulebook)]
    if doubts:
        lacks_import = any("declare(" in doubt.remedy for doubt in doubts) and not _imports_declare(code)
        notes = [face_up_note(code.game, doubts), "Import `declare` from evenhand." if lacks_import else ""]
        doubts[-1] = replace(doubts[-1], remedy="\n".join(filter(None, [doubts[-1].remedy, *notes])))
    return doubts


def _imports_declare(code: GameCode) -> bool:
    nodes = (node for source in code.module.sources.values() for node in ast.walk(ast.parse(source)))
    return any(isinstance(node, ast.alias) and node.name in ("declare", "*") for node in nodes)


def refuse_peeking(who: str, doubts: Sequence[Doubt]) -> None:
    if doubts:
        raise BadInput(f"{who} can't play this game yet, as it could peek: {explained(doubts)}")


def explained(doubts: Sequence[Doubt]) -> str:
    """Return each doubt with its remedy, to follow a colon."""
    cases = "\nAlso, ".join(f"{doubt.reason}. {doubt.remedy}" for doubt in doubts)
    return f"{cases}\nSee docs/views.md."


def face_up_note(game: Game, doubts: Sequence[Doubt]) -> str:
    """Return a sentence that names the piles which say nothing and are in no doubt, if there are any."""
    doubted = [doubt.part for doubt in doubts]
    parts = [part for part in taken_as_face_up(game) if part not in doubted]
    return f"Taken as face up, with no `seen_by`: {listed(parts)}." if parts else ""


def _unsaid_fields(code: GameCode, rulebook: Rulebook) -> Iterator[Doubt]:
    game = code.game
    shuffled = [] if game.has_redeal else shuffled_parts(game, rulebook.rules)
    dealt = unsaid_deals(game, shuffled)
    for part in dict.fromkeys([*shuffled, *dealt]):
        name = part.path[-1].lstrip("_")
        sources = dealt.get(part, [])
        deck = tuple(dict.fromkeys(deck for one in sources for deck in one.sight.dealt_from or [str(one)])) or (name,)
        choices: dict[str, Said] = {
            "If it is face down, write": {"seen_by": "nobody", **({} if part.is_pile else {"dealt_from": deck})}
        }
        own: Said = {"seen_by": "owner", "dealt_from": deck}
        if part.seat_level is not None:
            choices["If each seat sees its own"] = own
        elif len(part.path) == 1 and is_per_seat(game, part):
            choices["If each seat sees its own"] = {"per": "seat", **own}
        if sources or part in shuffled:  # any other is one that the game's `redeal` changes
            choices["If it is face up"] = {"seen_by": "all"}
        remedy = "\n".join(f"{case}:\n    {declaration(code, part, **said)}" for case, said in choices.items())
        if name != part.path[-1]:
            remedy = f"Rename it `{name}`. {remedy}"
        how = f"dealt from {listed(sources)}" if sources else "shuffled"
        yield Doubt(part, f"`{part}` is {how}, and the game doesn't say who sees it", remedy)


def _unsettled_pools(code: GameCode, rulebook: Rulebook) -> Iterator[Doubt]:
    for doubt in sort_into_decks(code.game, rulebook):
        line = f"\n    {declaration(code, doubt.part, dealt_from=doubt.dealt_from)}" if doubt.dealt_from else ""
        yield replace(doubt, remedy=doubt.remedy + line)


def declaration(code: GameCode, part: Part, **said: str | tuple[str, ...]) -> str:
    """Return a field's line as the game's file has it, with some keywords of `declare` added or changed."""
    record = code.game.state
    for name in part.path[:-1]:
        kind = record._fields[name].kind
        while isinstance(kind, ArrayOf):
            kind = kind.element
        record = kind  # type: ignore[assignment]
    name = part.path[-1]
    line = next(_lines_of(code.module.sources.values(), [one.__name__ for one in record.__mro__], name), None)
    arguments = ["..."] if line is None else []
    match line and line.value:
        case ast.Call(func=ast.Name(id="declare") | ast.Attribute(attr="declare"), args=given, keywords=keywords):
            arguments = [ast.unparse(one) for one in (*given, *(one for one in keywords if one.arg not in said))]
        case ast.expr() as start:
            arguments = [ast.unparse(start)]
    arguments += [f"{keyword}={_spelt(value)}" for keyword, value in said.items()]
    annotation = ast.unparse(line.annotation) if line else "..."
    return f"{name.lstrip('_')}: {annotation} = declare({', '.join(arguments)})"


def _spelt(value: str | tuple[str, ...]) -> str:
    names = [f'"{name}"' for name in ([value] if isinstance(value, str) else value)]
    return names[0] if len(names) == 1 else f"({', '.join(names)})"


def _lines_of(sources: Iterable[bytes], classes: Sequence[str], field: str) -> Iterator[ast.AnnAssign]:
    """Yield the lines that declare a field in any of some classes."""
    for source in sources:
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ClassDef) and node.name in classes:
                for line in node.body:
                    if isinstance(line, ast.AnnAssign) and ast.unparse(line.target) == field:
                        yield line
