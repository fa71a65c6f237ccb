"""Results in words and numbers."""
