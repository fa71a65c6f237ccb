"""Scripted players: a module for each built-in game, whose first strategy is its default, and `random`."""

FOR_ANY_GAME = ("strategies.random",)
