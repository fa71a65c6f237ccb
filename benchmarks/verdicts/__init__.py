"""A scoreboard of the report's verdicts, on small games whose truth is known by construction."""
