"""Rewriting a function's syntax into the part of Python that the later stages know."""
