"""A module for each kind of document, whose `view` says what it shows."""

import importlib
from typing import TYPE_CHECKING

from evenhand.experiments.results.documents import Document

if TYPE_CHECKING:
    from evenhand.reports.views.view import View


def view_of(document: Document) -> "View":
    module = importlib.import_module(f"{__name__}.{type(document).__name__.lower()}")
    view: View = module.view(document)
    return view
