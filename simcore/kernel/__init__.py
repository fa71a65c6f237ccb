"""What runs compiled around a game's own functions. The same code runs in plain Python too."""
