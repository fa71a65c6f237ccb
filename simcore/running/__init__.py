"""Playing a match: on one thread, then spread over workers or a cluster."""
