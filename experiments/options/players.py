"""Saved players, as options name them."""

from pathlib import Path

from evenhand.simcore.errors import BadInput
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.setup import Entrant, is_player_file
from evenhand.simcore.wording import listing
from evenhand.strategies.learned.files import SavedPlayer, read_player
from evenhand.strategies.learned.fitting import Ensemble


def saved_player(code: GameCode, path: str) -> tuple[SavedPlayer, Ensemble]:
    """A file is read once for a command."""
    if path not in code.data:
        saved = read_player(Path(path))
        ensemble = Ensemble([saved.network])
        code.data[path] = saved, code.data.setdefault(ensemble.digest, ensemble)
    found: tuple[SavedPlayer, Ensemble] = code.data[path]
    return found


def guide_of(saved: SavedPlayer, path: str, code: GameCode, mode: str, file: str | None) -> Entrant:
    """A player's file can't have us run another file: the user names that."""
    guide = saved.guide
    if guide.file and not file:
        raise BadInput(f"it builds on {guide.name} in {guide.file}, so say where that is: {path}:from={guide.file}")
    if file and not guide.file:
        raise BadInput("from: it builds on no strategy file, so leave that out.")
    try:
        declared = code.strategy(mode, guide.name, file).parameters
        parameters = {key: guide.parameters.get(key, setting.default) for key, setting in declared.items()}
        parameters = {
            key: value if declared[key].table else declared[key].range.read(value) for key, value in parameters.items()
        }
    except BadInput as error:
        raise BadInput(f"it learned {saved.schooling.game}, building on the strategy {guide.name}: {error}") from None
    return Entrant(label=guide.label, name=guide.name, file=file, parameters=parameters, always=[], never=[])


def notes_on_players(match: Match) -> list[str]:
    """This refuses one that no longer fits the game."""
    notes = []
    for path in dict.fromkeys(one.name for one in match.setup.strategies if is_player_file(one.name)):
        saved, _ = saved_player(match.code, path)
        try:
            saved.refuse_misfit(match)
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None
        if changes := saved.changes_in(match):
            notes.append(f"{path} learned with {listing(changes)}, and hasn't adapted. `-s learned` does.")
    return notes
