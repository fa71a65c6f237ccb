"""A result as tidy pandas tables."""

import pandas as pd

from experiments.result import Result


def estimates(result: Result) -> pd.DataFrame:
    """One row for each metric: value, low and high."""
    rows = {name: estimate.model_dump() for name, estimate in result.estimates.items()}
    return pd.DataFrame.from_dict(rows, orient="index", dtype=float).rename_axis("metric")


def lengths(result: Result) -> pd.DataFrame:
    """Finished games by their length in rounds."""
    games = pd.Series(result.length_histogram, dtype=int).rename_axis("rounds")
    return pd.DataFrame({"games": games, "share": games / games.sum()})
