"""How strong learned players are. `make strength` runs it."""
