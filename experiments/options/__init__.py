"""From what a user asks for to one validated match. Text is parsed once, here."""
