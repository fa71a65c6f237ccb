"""Is there one best way to play, or one best faction? And what is each move or card worth?"""
