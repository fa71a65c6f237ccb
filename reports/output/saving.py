"""Where `--out` writes. A run replaces our own earlier output, and nothing else."""

import contextlib
import itertools
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from evenhand.experiments import saved
from evenhand.experiments.check.check import Verdicts
from evenhand.experiments.items.items import PRICED_FILE, PRICED_SIGN
from evenhand.experiments.options.spelling import bad, spelt
from evenhand.experiments.results.documents import Document
from evenhand.experiments.tune.tune import TUNED_FILE, TUNED_SIGN, Tuning
from evenhand.reports.text import verdicts
from evenhand.reports.views import view_of
from evenhand.simcore.errors import BadInput
from evenhand.simcore.files import check_writable, draft_of, write_together, write_whole
from evenhand.simcore.inputs.cells import escaped
from evenhand.simcore.inputs.names import id_of
from evenhand.simcore.inputs.texts import read_bytes
from evenhand.simcore.wording import listing, printable

GENERATOR = '<meta name="generator" content="Evenhand">'
PARTIAL = '<meta name="evenhand" content="partial">'
_END_MARK = "<!-- The end of Evenhand's checks in "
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


def save_beside(document: Document, partial: bool, folder: Path, rows: Path | None, error: BadInput) -> BadInput:
    """After `save` failed, as when a spreadsheet holds a file open: the error, with where the run is instead."""
    names = (folder.resolve().with_name(f"{folder.resolve().name}-{number}") for number in itertools.count(2))
    with contextlib.suppress(BadInput, OSError, ValueError):
        other = next(name for name in names if not name.exists())
        save(document, partial, other, rows)
        return BadInput(
            f"{error} If another program has it open, close that. {folder} is as it was, and this run is in {other}"
        )
    return error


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


def suggested_files(document: Document) -> Mapping[str, str]:
    """The variant that `tune` or `items` suggests, unless that changes nothing."""
    if isinstance(document, Tuning) and not document.finalists[0].changes:
        return {}
    return getattr(document, "files", {})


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
        _check(markdown, "", "markdown")
        _other_text(markdown)


def save_verdicts(found: Verdicts, name: str, junit: Path | None, markdown: Path | None) -> None:
    """The Markdown takes the place of the last for a balance file of this `name`, or else follows what is there."""
    files = {junit: verdicts.junit(found)} if junit else {}
    if markdown:
        held, heading, end = _other_text(markdown), verdicts.HEADING.encode(), _end_mark(name)
        before, _, after = held.partition(end)
        before = before.rpartition(heading)[0] if end in held else held
        gap = b"" if not before or re.search(rb"\n\r?\n$", before) else b"\n" if before.endswith(b"\n") else b"\n\n"
        own = verdicts.markdown(found).encode(errors="backslashreplace")
        files[markdown] = before + gap + own + b"\n" + end + (after or b"\n")
    write_together(files)


def _end_mark(name: str) -> bytes:
    return f"{_END_MARK}{id_of(name)} -->".encode()


def _other_text(path: Path) -> bytes:
    """Nothing, if it is all our own from version 0.1, which left no mark at its end."""
    held = read_bytes(path) if path.exists() else b""
    if b"\0" in held:
        raise bad("markdown", f"{path} is not UTF-8 text, so nothing is added to it.")
    is_ours = held.startswith(verdicts.HEADING.encode()) and not re.search(rb"\n(##? |<!--)", held)
    return b"" if is_ours else held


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
