"""Which numbers make this game fair?"""
