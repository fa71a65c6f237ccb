"""Scripted players: a module for each built-in game, whose first strategy is its default, and four for any game."""

FOR_ANY_GAME = (f"{__name__}.random", f"{__name__}.search", f"{__name__}.learned", f"{__name__}.playbook")
