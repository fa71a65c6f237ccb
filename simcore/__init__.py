"""The engine: what a game is, and how millions of them are played and counted."""
