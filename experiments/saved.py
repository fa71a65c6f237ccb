"""Reading back what `--out` saved."""

from pathlib import Path

from evenhand.experiments.compare import Comparison
from evenhand.experiments.items.items import Items
from evenhand.experiments.learn.learn import Learning
from evenhand.experiments.results.documents import Document
from evenhand.experiments.results.reading import read_document, validated
from evenhand.experiments.results.simulation import Simulation
from evenhand.experiments.robustness.robustness import Robustness
from evenhand.experiments.session.checkpoints import CELLS
from evenhand.experiments.sweep import Sweep
from evenhand.experiments.tournament.tournament import Tournament
from evenhand.experiments.tune.tune import Tuning
from evenhand.simcore.errors import BadInput
from evenhand.simcore.setups import loading
from evenhand.simcore.wording import unknown

FILE_NAME = "result.json"
_KINDS: dict[str, type[Document]] = {
    "simulate": Simulation,
    "compare": Comparison,
    "sweep": Sweep,
    "tournament": Tournament,
    "tune": Tuning,
    "robustness": Robustness,
    "learn": Learning,
    "items": Items,
}


def is_saved_run(target: str) -> bool:
    """A game's name always means the game, even beside a folder of that name: write ./NAME for the folder."""
    if target in loading.built_in_games() or loading.is_file(target):
        return False
    return Path(target).name != target or (bool(target) and Path(target).exists())


def load(path: Path) -> Document:
    """Read a saved run, given its folder or its result.json."""
    file = path / FILE_NAME if path.is_dir() else path
    if not file.exists() and (path / CELLS).exists():
        raise BadInput(f"{path}: that run was stopped. Give its command again, and it goes on to the end.")
    content = read_document(file, "result")
    if str(content.get("kind")) not in _KINDS:
        raise BadInput(f"{file}: {unknown('kind of result', content.get('kind'), _KINDS)}")
    document: Document = validated(_KINDS[content["kind"]], content, file)
    return document
