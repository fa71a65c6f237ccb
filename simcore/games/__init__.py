"""The built-in games, one folder each. Each folder's `__init__` declares its `GAME`."""
