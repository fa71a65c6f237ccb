"""Working files to start from."""
