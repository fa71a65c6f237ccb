"""A package, as Pgx installs one of this name, which would otherwise hide these."""
