"""Is the game still within its limits?"""
