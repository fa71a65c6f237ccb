"""The documents that experiments give, and reading them back."""
