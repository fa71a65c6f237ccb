"""From counts to estimates: metrics, tallies, intervals and differences."""
