"""Where `--out` writes. A run replaces our own earlier output, and nothing else."""

from pathlib import Path

from experiments import result as results
from experiments.result import Result
from simcore.errors import BadInput
from simcore.files import check_writable, write_together, write_whole

GENERATOR = '<meta name="generator" content="Evenhand">'
# How each of our files begins. result.json is last, so that it appears only once the others have.
_SIGNS = {
    "estimates.csv": "metric,value,low,high,games,partial",
    "lengths.csv": "rounds,games,share",
    results.FILE_NAME: '{\n  "schema": ',
}


def check_folder(folder: Path) -> None:
    for name, sign in _SIGNS.items():
        _check(folder / name, sign)


def check_page(path: Path) -> None:
    _check(path, GENERATOR)


def save(result: Result, folder: Path) -> str:
    """Write result.json and the CSV tables, and return a note that says what was done."""
    if result.partial and (result.games == 0 or _holds_complete_run(folder)):
        return f"Nothing saved: {folder} is left as it was."
    from reports import frames

    tables = frames.estimates(result).assign(games=result.games, partial=result.partial), frames.lengths(result)
    contents = [*(table.to_csv(lineterminator="\n") for table in tables), result.to_json()]
    write_together({folder / name: content for name, content in zip(_SIGNS, contents)})
    return f"Saved {'the partial result ' * result.partial}in {folder}"


def save_page(result: Result, path: Path) -> str:
    from reports import html

    write_whole(path, html.page(result))
    return f"Wrote {path}"


def _holds_complete_run(folder: Path) -> bool:
    try:
        return not results.load(folder).partial
    except BadInput:
        return (folder / results.FILE_NAME).exists()


def _check(path: Path, sign: str) -> None:
    try:
        check_writable(path)
        if path.exists():
            with path.open(encoding="utf-8", errors="replace") as file:
                start = file.read(500)
            if start and sign not in start:
                raise BadInput(f"{path} is not Evenhand's output, so it is not replaced. Move it, or write elsewhere.")
    except OSError as error:
        raise BadInput(f"--out: {path}: {error.strerror}.") from None
    except BadInput as error:
        raise BadInput(f"--out: {error}") from None
