"""How many ways are there to win?"""
