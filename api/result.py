"""What the public functions return."""

import functools
import io
import json
import tempfile
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand.experiments import saved
from evenhand.experiments.options.declarations import Name
from evenhand.experiments.results.documents import Document
from evenhand.reports.output import saving
from evenhand.reports.views import view_of
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.texts import inputs_so_far
from evenhand.simcore.ownership import Inputs

if TYPE_CHECKING:
    import pandas as pd

    from evenhand.reports.views.view import View


class StoredRows:
    """This stands for a Parquet file of rows, read only if asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._stamp = self._stamp_now()

    @property
    def is_intact(self) -> bool:
        """Tell whether the file is as it was, as a later run in the same folder may have replaced it."""
        return self._stamp is not None and self._stamp == self._stamp_now()

    def _stamp_now(self) -> object:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size


class Result:
    """A result holds what an experiment found."""

    def __init__(
        self, document: Document, rows: StoredRows | bytes | None = None, inputs: Inputs | None = None
    ) -> None:
        """Rows that no folder keeps are held as the bytes of their Parquet file.

        `inputs` are the files that saving it must not replace: by default, those that this call has read.
        """
        self._document = document
        self._rows = rows
        self._inputs = inputs_so_far() if inputs is None else inputs
        self._stored = document.stored

    @property
    def partial(self) -> bool:
        """Tell whether Ctrl-C cut the experiment short."""
        return self._document.partial

    @property
    def findings(self) -> list[str]:
        view = self._view
        return [*map(str, view.verdict), *(finding.text for finding in view.findings), *filter(None, [view.players])]

    @property
    def tables(self) -> dict[str, "pd.DataFrame"]:
        """Return tidy DataFrames, under the names of the CSV files that `out` saves."""
        return {name: frame.copy() for name, frame in self._view.frames.items()}

    @property
    def table(self) -> "pd.DataFrame":
        """Return the result's main table."""
        return next(iter(self.tables.values()))

    @functools.cached_property
    def rows(self) -> "pd.DataFrame":
        """Return a DataFrame with a row for each game, from `simulate(rows=True)`."""
        import pandas as pd

        from evenhand.simcore.migrations import upgrade_rows

        if self._rows is None:
            raise AttributeError("this result has no rows: ask for them with simulate(rows=True).")
        if isinstance(self._rows, bytes):
            return pd.read_parquet(io.BytesIO(self._rows))
        if not self._rows.is_intact:
            raise AttributeError(f"{self._rows.path} was replaced or removed, so these rows are gone.")
        rows = pd.read_parquet(self._rows.path)
        upgrade_rows(rows, self.to_dict())
        return rows

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        document: dict[str, Any] = json.loads(self._stored.to_json())
        return document | self._document.unstored_fields()

    def save(self, folder: Name) -> None:
        """Save it as `out` does, with a warning if a file had to take another name."""
        with tempfile.TemporaryDirectory(prefix="evenhand-") as temporary:
            if isinstance(self._rows, bytes):
                rows: Path | None = Path(temporary, saved.ROWS_FILE)
                Path(temporary, saved.ROWS_FILE).write_bytes(self._rows)
            else:
                rows = self._rows.path if self._rows and self._rows.is_intact else None
            done = saving.save_copy(self._stored, Path(folder), self._inputs, rows)
        self._stored = done.document  # which lists the files
        if done.is_displaced:
            warnings.warn(done.note, stacklevel=2)

    def report(self, file: Name = "report.html") -> None:
        """Write its page, with a warning if that had to take another name."""
        saving.check_output(Path(file))
        done = saving.save_page(self._document, Path(file), self._inputs)
        if done.is_displaced:
            warnings.warn(done.note, stacklevel=2)

    @functools.cached_property
    def _view(self) -> "View":
        return view_of(self._document)

    def __getstate__(self) -> dict[str, Any]:
        """A view holds functions that can't be pickled, and is made again when needed."""
        return {name: part for name, part in vars(self).items() if name != "_view"}

    def __repr__(self) -> str:
        from evenhand.reports.text.findings import caveats

        return "\n".join([self._view.intro, *(f"- {text}" for text in self.findings), *caveats(self._view.subject)])

    def _repr_html_(self) -> str:
        from evenhand.reports.output import html

        return html.fragment(self._view)


def document_of(result: Result) -> Document:
    """Return what the command line prints, which is no part of a result's public interface."""
    return result._document


def save_variant(result: Result) -> saving.Saved:
    """Write the variant that a result suggests in the current folder, as a command does without `--out`."""
    return saving.save_variant(result._document, result._inputs)


class NotSaved(BadInput):
    """The games were played, so the result comes with the error."""

    def __init__(self, cause: BadInput, result: Result) -> None:
        super().__init__(*cause.args)
        self.result = result
