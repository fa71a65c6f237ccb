"""Which findings hold, whatever the missing cards really say?"""
