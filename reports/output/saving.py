"""Where `--out` writes. A run replaces our own earlier output, and nothing else."""

import contextlib
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from evenhand.experiments import saved
from evenhand.experiments.check.check import Verdicts
from evenhand.experiments.items.items import PRICED_FILE, PRICED_SIGN
from evenhand.experiments.options.spelling import bad, spelt
from evenhand.experiments.results.documents import Document
from evenhand.experiments.tune.tune import TUNED_FILE, TUNED_SIGN
from evenhand.reports.text import verdicts
from evenhand.reports.views import view_of
from evenhand.simcore.errors import BadInput
from evenhand.simcore.files import check_writable, draft_of, write_together, write_whole
from evenhand.simcore.inputs.cells import escaped
from evenhand.simcore.wording import listing, printable

GENERATOR = '<meta name="generator" content="Evenhand">'
PARTIAL = '<meta name="evenhand" content="partial">'
ROWS_FILE, ROWS_SIGN = "rows.parquet", "evenhand.schema"
# What marks a file of each name as ours.
_SIGNS = {
    saved.FILE_NAME: '{\n  "schema": ',
    "estimates.csv": "metric,value,low,high,games,partial",
    "lengths.csv": "rounds,games,share",
    "differences.csv": "change,metric,value,low,high,significant",
    "sides.csv": "change,metric,value,low,high",
    "cells.csv": ",metric,value,low,high",
    "matchups.csv": "table,entrant,against,value",
    "ratings.csv": "entrant,value,low,high",
    "restrictions.csv": "forbidden,kind,value",
    "findings.csv": "metric,plain,claim,holds",
    "curve.csv": "moves,value,low,high",
    "showings.csv": "rival,value,low,high",
    "worlds.csv": "varied,metric,value",
    "items.csv": "item,name,measure,value",
    "prices.csv": "item,now,suggested,value",
    "pairs.csv": "item,other,confirmed,value",
    "openings.csv": "opening,value,low,high",
    PRICED_FILE: PRICED_SIGN,
    "figure-*.png": "Software\0Evenhand",
    TUNED_FILE: TUNED_SIGN,
    ROWS_FILE: ROWS_SIGN,
}


def check_folder(folder: Path) -> None:
    _check(folder / saved.FILE_NAME, _SIGNS[saved.FILE_NAME])
    for path, sign in _outputs(folder):
        _check(path, sign)


def check_page(path: Path) -> None:
    _check(path, GENERATOR)


def check_variant(name: str) -> None:
    """One that a command writes in the current folder."""
    _check(Path(name), _SIGNS[name])


def save(document: Document, partial: bool, folder: Path, rows: Path | None = None) -> str:
    """Write result.json, tables and figures, and return a note that says what was done. `rows` is a finished draft."""
    from evenhand.reports.charts import figures, fonts

    if partial and _holds_complete_run(folder):
        return f"Nothing saved: {folder} is left as it was."
    view = view_of(document)
    files: dict[str, bytes | str | Path] = {
        f"{name}.csv": frame.map(_as_text).to_csv(index=False, lineterminator="\n")
        for name, frame in view.frames.items()
    }
    missing = set()
    if view.command:  # a plain simulation stays quick, and `report` draws it
        for chart in view.charts:
            figure = figures.titled(chart.draw(), f"{chart.caption} {chart.alt}")
            missing |= {*fonts.fit(figure)}
            files[f"figure-{chart.name}.png"] = figures.drawn(figure, "png")
    files |= getattr(document, "files", {}) | ({ROWS_FILE: rows} if rows else {})
    files[saved.FILE_NAME] = document.to_json()  # last, so that it appears only once the others have
    check_folder(folder)
    stale = [path for path, _ in _outputs(folder) if path.name not in files]
    if folder / ROWS_FILE in stale and _untimed(_held_in(folder)) == _untimed(document):
        stale.remove(folder / ROWS_FILE)  # they are these very games
    write_together({folder / Path(name).name: content for name, content in files.items()}, removing=stale)
    removed = ", and removed an earlier run's rows" if folder / ROWS_FILE in stale else ""
    boxes = f". {fonts.advice(missing)}" if missing else ""
    return f"Saved {'the partial result ' if partial else ''}in {folder}{removed}{boxes}"


def save_copy(document: Document, partial: bool, folder: Path, rows: Path | None) -> None:
    """As `save`, with rows that stay where they are too."""
    if rows is None or rows.resolve() == (folder / ROWS_FILE).resolve():
        save(document, partial, folder)
        return
    draft = draft_of(folder / ROWS_FILE)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        save(document, partial, folder, shutil.copyfile(rows, draft))
    except OSError as error:
        raise BadInput(f"{folder / ROWS_FILE}: can't write it: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def save_variant(files: Mapping[str, str]) -> str:
    write_together({Path(name): content for name, content in files.items()})
    return f"Wrote {listing(files)}"


def save_page(document: Document, path: Path) -> str:
    from evenhand.reports.output import html

    view = view_of(document)
    is_cut_short = view.partial and bool(view.verdict)
    if is_cut_short and path.is_file() and path.stat().st_size and PARTIAL.encode() not in _start_of(path):
        path = path.with_stem(f"{path.stem}-partial")  # beside the complete page
        check_page(path)
    write_whole(path, html.page(view, document.version, GENERATOR + (PARTIAL if is_cut_short else "")))
    return f"Wrote {path}{', with the sections that were finished' if is_cut_short else ''}"


def check_verdict_files(junit: Path | None, markdown: Path | None) -> None:
    if junit and markdown and junit.resolve() == markdown.resolve():
        raise BadInput(f"{spelt('junit')} and {spelt('markdown')} need a file each.")
    if junit:
        _check(junit, '<testsuite name="evenhand"', "junit")
    if markdown:
        _check(markdown, verdicts.HEADING, "markdown")


def save_verdicts(found: Verdicts, junit: Path | None, markdown: Path | None) -> None:
    forms = (junit, verdicts.junit(found)), (markdown, verdicts.markdown(found))
    write_together({path: content for path, content in forms if path})


def _as_text(cell: object) -> object:
    return escaped(printable(cell)) if isinstance(cell, str) else cell


def _outputs(folder: Path) -> Iterator[tuple[Path, str]]:
    with contextlib.suppress(OSError):
        yield from ((path, sign) for name, sign in _SIGNS.items() for path in folder.glob(name))


def _held_in(folder: Path) -> Document | None:
    with contextlib.suppress(BadInput):
        return saved.load(folder)
    return None


def _untimed(document: Document | None) -> object:
    return document and document.model_dump(exclude={"timing"})


def _holds_complete_run(folder: Path) -> bool:
    if not (document := _held_in(folder)):
        return (folder / saved.FILE_NAME).exists()
    return not getattr(document, "baseline", document).model_dump(include={"partial"}).get("partial")


def _check(path: Path, sign: str, option: str = "out") -> None:
    try:
        check_writable(path)
        if path.exists() and path.stat().st_size and sign.encode() not in _start_of(path):
            raise BadInput(f"{path} is not Evenhand's output, so it is not replaced. Move it, or write elsewhere.")
    except OSError as error:
        raise bad(option, f"{path}: {error.strerror}.") from None
    except BadInput as error:
        raise bad(option, error) from None


def _start_of(path: Path) -> bytes:
    """Or for rows, the end, where their metadata is."""
    with path.open("rb") as file:
        if path.name == ROWS_FILE:
            file.seek(max(0, path.stat().st_size - 1_000_000))
        return file.read(1_000_000 if path.name == ROWS_FILE else 500).replace(b"\r\n", b"\n")
