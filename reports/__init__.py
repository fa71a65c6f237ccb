"""Results as people read them: sentences, tables, figures, the terminal and HTML."""
