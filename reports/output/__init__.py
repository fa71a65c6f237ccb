"""Where results go: the terminal, an HTML page, and saved files."""
