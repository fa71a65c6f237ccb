"""Teach a player by self-play, and say what it found."""
