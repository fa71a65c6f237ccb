"""This module saves a run, a variant or a page, as far as `simcore/ownership.py` allows, and says what stayed."""

import contextlib
import itertools
import shutil
from pathlib import Path
from typing import NamedTuple

from evenhand.experiments import saved
from evenhand.experiments.options.spelling import bad
from evenhand.experiments.results.documents import Document
from evenhand.reports.output.folders import Content, Placement
from evenhand.reports.views import view_of
from evenhand.simcore import ownership
from evenhand.simcore.errors import BadInput
from evenhand.simcore.files import check_writable, draft_of, write_whole
from evenhand.simcore.inputs.cells import escaped
from evenhand.simcore.ownership import Inputs
from evenhand.simcore.wording import listing, printable

_PAGE, _PARTIAL_PAGE = "page", "partial page"


class Saved(NamedTuple):
    document: Document  # with its list of the files
    note: str
    is_displaced: bool = False  # whether any file had to take another name


def check_output(path: Path, option: str = "out") -> None:
    """Fail before any game is played, if nothing can be written there."""
    try:
        check_writable(path)
    except BadInput as error:
        raise bad(option, error) from None


def save(
    document: Document, folder: Path, inputs: Inputs, rows: Path | None = None, is_displaced: bool = False
) -> Saved:
    """Write result.json, tables and figures. `rows` is a finished draft. A displaced run was meant for elsewhere."""
    if document.partial and _holds_complete_run(folder):
        return Saved(document, f"Nothing saved: {folder} is left as it was.")
    files, advice = _files_of(document)
    last = saved.file_in(folder)
    earlier = saved.unedited(last) if not ownership.is_read(last, inputs) else None
    listed = earlier.written if earlier else {}
    checksums = {one.name: one.checksum for one in listed.values() if one.checksum and one.name != last.name}
    suggested = [earlier.name_of(name) for name in earlier.files] if earlier else []
    placement = Placement(folder, inputs, checksums, suggested, replacing=last if earlier else None)
    old_rows = saved.rows_of(earlier, folder) if earlier else None
    if rows:
        files[saved.ROWS_FILE] = rows
    elif old_rows in placement.ours and earlier and _untimed(earlier) == _untimed(document):
        placement.keep(saved.ROWS_FILE, listed[saved.ROWS_FILE])  # they are these very games
    left = _left_variants(document, folder)
    if left:
        files = {name: content for name, content in files.items() if name not in document.files}
    placement.add(files, document.misses_targets)

    if earlier:
        placement.ours.add(last)
    path = next(filter(placement.is_free, saved.next_names(folder, replacing=last if earlier else None)))
    document = saved.listing(document, path.name, placement.written, is_displaced)
    placement.put(saved.FILE_NAME, path, document.to_json())  # last, so that it appears only once the others have
    placement.write()
    removed = ", and removed an earlier run's rows" if not rows and old_rows in placement.stale else ""
    done = f"Saved {'the partial result ' if document.partial else ''}in {folder}{removed}"
    variants = [folder / document.name_of(name) for name in document.suggested_files if name.endswith(".toml")]
    if variants:
        done += f". The suggested variant is {listing(variants)}"
    return Saved(document, ". ".join([done, *left, *placement.notes(), *advice]), placement.is_displaced or bool(left))


def save_beside(document: Document, folder: Path, inputs: Inputs, rows: Path | None, error: BadInput) -> BadInput:
    """Save in another folder after `save` failed, as when a file is held open. Return the error, with that folder."""
    with contextlib.suppress(OSError, ValueError):
        for number in itertools.count(2):
            other = folder.resolve().with_name(f"{folder.resolve().name}-{number}")
            is_new = not other.exists()
            if is_new or (not document.partial and saved.was_displaced(other)):
                with contextlib.suppress(BadInput):
                    save(document, other, inputs, rows, is_displaced=True)
                    advice = "If another program has it open, close that."
                    return BadInput(f"{error} {advice} {folder} is as it was, and this run is in {other}")
            if is_new:
                break
    return error


def save_copy(document: Document, folder: Path, inputs: Inputs, rows: Path | None) -> Saved:
    """Save as `save` does, with a copy of the rows."""
    check_output(folder / saved.FILE_NAME)
    earlier = saved.unedited(saved.file_in(folder))
    held = saved.rows_of(earlier, folder) if earlier else None
    if rows is None or (held and ownership.is_read(held, [rows])):
        return save(document, folder, inputs)
    draft = draft_of(folder / saved.ROWS_FILE)
    try:
        return save(document, folder, inputs, shutil.copyfile(rows, draft))
    except OSError as error:
        raise BadInput(f"{folder / saved.ROWS_FILE}: can't write it: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def save_variant(document: Document, inputs: Inputs) -> Saved:
    """Write the suggested variant and its sheets in the current folder."""
    if not document.suggested_files:
        return Saved(document, ". ".join(_left_variants(document, Path())))
    placement = Placement(Path(), inputs, {})
    placement.add(document.suggested_files, document.misses_targets)
    placement.write()
    written = placement.written
    done = f"Wrote {listing(file.name for file in written.values())}"
    return Saved(document.model_copy(update={"written": written}), ". ".join([done, *placement.notes()]))


def save_page(document: Document, wanted: Path, inputs: Inputs) -> Saved:
    from evenhand.reports.output import html

    view = view_of(document)
    is_cut_short = view.partial and bool(view.verdict)
    kinds = [_PARTIAL_PAGE] if is_cut_short else [_PAGE, _PARTIAL_PAGE]
    if is_cut_short and not ownership.is_free(wanted, wanted, kinds, inputs):
        wanted = wanted.with_stem(f"{wanted.stem}-partial")  # beside the complete page
    path = ownership.place_for(wanted, kinds, inputs)
    write_whole(path, ownership.sealed(html.page(view, document.version), ownership.kind_at(path, wanted, kinds[0])))
    done = f"Wrote {path}{', with the sections that were finished' if is_cut_short else ''}"
    if path == wanted:
        return Saved(document, done)
    return Saved(document, f"{done}. {ownership.why_kept([wanted], inputs)}", is_displaced=True)


def _files_of(document: Document) -> tuple[dict[str, Content], list[str]]:
    """Return the tables, figures and variant under their usual names, and any advice on fonts."""
    from evenhand.reports.charts import figures, fonts

    view = view_of(document)
    files: dict[str, Content] = {
        f"{name}.csv": frame.map(_as_text).to_csv(index=False, lineterminator="\n")
        for name, frame in view.frames.items()
    }
    missing = set()
    if document.command:  # a plain simulation stays quick, and `report` draws it
        for chart in view.charts:
            figure = figures.titled(chart.draw(), f"{chart.caption} {chart.alt}")
            missing |= {*fonts.fit(figure)}
            files[f"figure-{chart.name}.png"] = figures.drawn(figure, "png")
    files |= document.files | document.attachments
    return {Path(name).name: content for name, content in files.items()}, [fonts.advice(missing)] if missing else []


def _left_variants(document: Document, folder: Path) -> list[str]:
    """If the document suggests no change, return a note on each older variant that could be taken for its own."""
    if document.suggested_files:
        return []
    texts = {folder / name: ownership.encoded(text) for name, text in document.files.items() if name.endswith(".toml")}
    older = [path for path, text in texts.items() if path.exists() and not ownership.text_in(path).startswith(text)]
    return [f"This run suggests no change, so {path} is still an earlier one's" for path in older]


def _as_text(cell: object) -> object:
    return escaped(printable(cell)) if isinstance(cell, str) else cell


def _untimed(document: Document) -> object:
    return document.model_dump(exclude={"timing", "written"})


def _holds_complete_run(folder: Path) -> bool:
    try:
        return not saved.load(folder).partial
    except BadInput:
        return False
