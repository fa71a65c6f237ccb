"""Fixed-size records, their plain-Python views, and the operations on their bytes."""
