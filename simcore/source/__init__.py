"""A game's Python as its author wrote it: what it reaches, and what it means where a record differs from a list.

Plain play and the compiler both go by these rewrites, so that they agree.
"""
