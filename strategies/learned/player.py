"""A learned player as a kind of player: `learned`, which is trained for each setup, or a .player file."""

from dataclasses import replace
from pathlib import Path

from evenhand.simcore.errors import BadInput
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.players import Learned, Player, Script
from evenhand.simcore.setups.setup import Entrant
from evenhand.simcore.wording import listing
from evenhand.strategies.kinds import Kind, Request, defaults_for, unlabelled
from evenhand.strategies.learned import build
from evenhand.strategies.learned.binding import Ensemble
from evenhand.strategies.learned.files import SavedPlayer, read_player
from evenhand.strategies.playbook.player import PARAMETER, following

SUFFIX = ".player"


def _read(path: str) -> tuple[SavedPlayer, Ensemble]:
    saved = read_player(Path(path))
    return saved, Ensemble([saved.mix])


def _load(request: Request) -> Entrant:
    if request.name == Learned.kind:
        script = request.default_script()
        player = Learned(bases=(script,), base_label=script.usual_label)
        return unlabelled(replace(player, parameters=defaults_for(request, player)))
    saved, ensemble = request.code.store.read(request.name, _read)
    player = Learned(
        name=request.name,
        is_file=True,
        bases=(_base_of(saved, request),),
        base_label=saved.guide.label,
        data=request.code.store.add(ensemble),
    )
    return Entrant(label="", player=player, always=saved.always, never=saved.never)


def _base_of(saved: SavedPlayer, request: Request) -> Player:
    """Return the player that a saved one builds on. A .player file can't have us run a file: the user names that."""
    *_, script = saved.guide.player.walk()
    file = request.paths.get("from")
    if script.files and not file:
        where = script.files[0]
        raise BadInput(f"it builds on {script.name} in {where}, so say where that is: {request.name}:from={where}")
    if file and not script.files and script.name in request.code.strategies(request.mode):
        raise BadInput("from: it builds on no strategy file, so leave that out.")
    try:
        parameters = {
            key: setting.range_in(request.rulebook.tables).read(script.parameters.get(key, setting.default))
            for key, setting in request.code.script(request.mode, script.name, file).parameters.items()
        }
        base = Script(name=script.name, file=file, parameters=parameters)
        kept = saved.playbook
        if kept is None:
            return base
        otherwise = Entrant(label="", player=base, always=kept.always, never=kept.never, mistakes=kept.slips)
        book = following(kept.playbook(), otherwise, request)
        values = {key: PARAMETER.read(saved.guide.parameters.get(key, old)) for key, old in book.parameters.items()}
        return replace(book, parameters=values)
    except BadInput as error:
        raise BadInput(
            f"it learned {saved.schooling.game}, building on the strategy {saved.guide.label}: {error}"
        ) from None


def _notes(player: Player, match: Match) -> list[str]:
    """Say how the rules differ from those that a saved player learned, and refuse one that no longer fits."""
    if not player.is_file:
        return []
    saved, _ = match.code.store.read(player.name, _read)
    try:
        saved.refuse_misfit(match)
    except BadInput as error:
        raise BadInput(f"{player.name}: {error}") from None
    changes = saved.changes_in(match)
    if not changes:
        return []
    return [f"{player.name} learned with {listing(changes)}, and has not adapted. For players who do, use -s learned."]


LEARNED = Kind(
    Learned,
    _load,
    build,
    lambda player: "learned the game by playing it",
    name=Learned.kind,
    suffix=SUFFIX,
    path_options=("from",),
    notes=_notes,
)
