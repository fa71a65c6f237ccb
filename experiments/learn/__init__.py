"""Teach a player in a league, and say what it found."""
