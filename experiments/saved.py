"""A saved run's result.json: which file that is, the files that it lists, and reading it back."""

import contextlib
import importlib.util
import itertools
import json
import pkgutil
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from evenhand import experiments
from evenhand.experiments.results.documents import KINDS, Document, WrittenFile
from evenhand.experiments.results.reading import read_document, validated
from evenhand.experiments.session.checkpoints import CELLS
from evenhand.simcore import migrations, ownership
from evenhand.simcore.errors import BadInput
from evenhand.simcore.setups import loading
from evenhand.simcore.wording import unknown

FILE_NAME = "result.json"
ROWS_FILE = "rows.parquet"
_RESULT = "result"
_DISPLACED = "displaced result"


def is_saved_run(target: str) -> bool:
    """Say whether a name means a saved run. A game's name means the game, and ./NAME a folder of that name."""
    if target in loading.built_in_games() or loading.is_file(target):
        return False
    return Path(target).name != target or (bool(target) and Path(target).exists())


def load(path: Path) -> Document:
    """Read a saved run, given its folder or its result.json."""
    file = file_in(path) if path.is_dir() else path
    if not file.exists() and (path / CELLS).exists():
        raise BadInput(f"{path}: that run was stopped. Give its command again, and it goes on to the end.")
    content = read_document(file, "result")
    model = model_of(str(content.get("kind")), file)
    migrations.upgrade_result(content, file.parent)
    document: Document = validated(model, content, file)
    players = {usual: one for usual, one in document.written.items() if usual.endswith(".player")}
    texts = {usual: ownership.text_in(file.parent / Path(one.name).name) for usual, one in players.items()}
    kept = {usual: text.decode(errors="replace") for usual, text in texts.items() if text}
    return document.model_copy(update={"attachments": kept}) if kept else document


def file_in(folder: Path) -> Path:
    """Return the folder's latest result: result.json, unless that had to stay and a later run took another name."""
    results = _results_in(folder)
    return results[max(results)] if results else folder / FILE_NAME


def next_names(folder: Path, replacing: Path | None) -> Iterator[Path]:
    """Yield the names under which `file_in` would find a new result."""
    last = max((number for number, path in _results_in(folder).items() if path != replacing), default=0)
    return itertools.islice(ownership.names_for(folder / FILE_NAME), last, None)


def listed_by_others(folder: Path, replacing: Path | None) -> set[Path]:
    """Return the files that the results which stay list. Their text is only searched, so that a slip loses none."""
    texts = [ownership.text_in(path) for path in _results_in(folder).values() if path != replacing]
    names = {name for text in texts for name in re.findall(rb'"name":\s*("[^"]+")', text)}
    return {path for path in folder.glob("*") if json.dumps(path.name).encode() in names}


def listing(document: Document, name: str, files: Mapping[str, WrittenFile], is_displaced: bool) -> Document:
    """Return the document with the list of its files. It comes first itself, with its seal for a checksum."""

    def with_seal(seal: str) -> Document:
        return document.listing({FILE_NAME: WrittenFile(name=name, checksum=seal), **files})

    return with_seal(
        ownership.seal_of(with_seal(ownership.BLANK_SEAL).to_json(), _DISPLACED if is_displaced else _RESULT)
    )


def unedited(file: Path) -> Document | None:
    """Return the result, if it is just as we wrote it under this name. Only then can its list be trusted."""
    if any(ownership.is_sealed(ownership.text_in(file), kind) for kind in (_RESULT, _DISPLACED)):
        with contextlib.suppress(BadInput):
            document = load(file)
            return document if document.name_of(FILE_NAME) == file.name else None
    return None


def was_displaced(folder: Path) -> bool:
    """Say whether the folder's run is unedited, and is there only because it couldn't go where it was asked to."""
    return ownership.is_sealed(ownership.text_in(file_in(folder)), _DISPLACED)


def rows_of(document: Document, folder: Path) -> Path | None:
    """Return where a saved run's rows are, if it has any."""
    if ROWS_FILE not in document.written:
        return None
    return folder / Path(document.name_of(ROWS_FILE)).name


@contextlib.contextmanager
def blaming_edits(path: Path) -> Iterator[None]:
    """A result can be valid field by field, and still lack what its other fields refer to. Ours never do."""
    try:
        yield
    except (
        ArithmeticError,
        AssertionError,
        AttributeError,
        LookupError,
        StopIteration,
        TypeError,
        ValueError,
    ) as error:
        file = file_in(path) if path.is_dir() else path
        if isinstance(error, BadInput) or unedited(file):
            raise
        raise BadInput(f"{file}: a part of this result is empty or missing. Restore it, or play it again.") from error


def model_of(kind: str, file: Path) -> type[Document]:
    """Return the class of this kind of result, which its experiment defines: NAME.py, or NAME/NAME.py."""
    found = {module.name: module for module in pkgutil.iter_modules(experiments.__path__)}
    for module in [found[kind]] if kind in found else found.values():
        name = f"{experiments.__name__}.{module.name}"
        if module.ispkg:
            name += f".{module.name}"
        if importlib.util.find_spec(name):
            importlib.import_module(name)
    if kind not in KINDS:
        raise BadInput(f"{file}: {unknown('kind of result', kind, sorted(KINDS))}")
    return KINDS[kind]


def _results_in(folder: Path) -> dict[int, Path]:
    """Return the results that list themselves, edited or not, by number. A copy under another name doesn't."""
    found = {}
    for path in folder.glob("result*.json"):
        name = re.fullmatch(r"result(?:-([1-9][0-9]{0,3}))?\.json", path.name)
        if name and re.search(rb'"name":\s*' + re.escape(json.dumps(path.name).encode()), ownership.text_in(path)):
            found[int(name[1] or 1)] = path
    return found
