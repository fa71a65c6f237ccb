"""What one run plays: the code of a game and its strategies, a setup, and the two joined as a match."""
