"""Whom a learner practises against: a rival for each microbatch, where None is self-play."""

import numpy as np

from evenhand.experiments.training.evaluation import Competitor
from evenhand.experiments.training.hyperparameters import (
    EXPLOITED_POOL_SHARE,
    MICROBATCHES,
    PIONEER_SCRIPT_SHARE,
    POOL_SHARE,
    SCRIPT_SHARE,
    SETTLED,
)
from evenhand.experiments.training.pool import Member, Pool
from evenhand.experiments.training.setup import Field, TrainingSetup


def practice_rivals(setup: TrainingSetup, pool: Pool, champion: Member | None) -> list[Competitor | None]:
    """Share a learner's games among itself, the equilibrium and the scripts."""
    if not setup.is_self_play:
        return [setup.against]
    field: list[tuple[Competitor | None, float]] = [*sparring_scripts(setup, pool, champion)]
    left = 1 - sum(share for _, share in field)
    beating = [one for one in pool.members if champion and one.lineage and pool.gain(one, champion) > SETTLED / 100]
    if beating:
        field += [(one.competitor, left * EXPLOITED_POOL_SHARE / len(beating)) for one in beating]
    else:
        field += [(rival, left * POOL_SHARE * share) for rival, share in pool.field() if rival and rival.data]
    return tables_for([*field, (None, 1 - sum(share for _, share in field))])


def pioneer_rivals(setup: TrainingSetup, pool: Pool) -> list[Competitor | None]:
    """Have a learner on a broad plan mostly play itself, as its rivals then carry the same burden."""
    if not setup.is_self_play:
        return [setup.against]
    field = [(script, PIONEER_SCRIPT_SHARE) for script, _ in sparring_scripts(setup, pool, None)]
    return tables_for([*field, (None, 1 - sum(share for _, share in field))])


def sparring_scripts(setup: TrainingSetup, pool: Pool, champion: Member | None) -> list[tuple[Competitor, float]]:
    """Return the scripts to practise among, with their shares: the best one, and any that the champion loses to.

    They get fewer games the more surely they are beaten, as in prioritised fictitious self-play (Vinyals et al. 2019).
    A learner that always turned to the script that it beats least would unlearn how to play the best one.
    """
    scripts = [one for one in pool.members if not one.lineage and not one.competitor.entrant.is_random]
    if not scripts:
        return []
    best = min(scripts, key=lambda one: max(pool.gain(other, one) for other in scripts))
    if champion is None:
        return [(best.competitor, SCRIPT_SHARE)]
    chosen = [one for one in scripts if one is best or pool.gain(champion, one) < min(0, pool.gain(champion, best))]
    share = SCRIPT_SHARE * min(1, 3 - 3 * min(pool.gain(champion, one) for one in chosen) / setup.most_gain)
    return [(one.competitor, share / len(chosen)) for one in chosen] if share * MICROBATCHES > 1 else []


def tables_for(field: Field) -> list[Competitor | None]:
    """Give each microbatch to the rival who is furthest behind its share, which spaces each one's evenly."""
    shares = np.array([share for _, share in field])
    owed = np.zeros(len(field))
    tables = []
    for _ in range(MICROBATCHES):
        owed += shares
        furthest = int(owed.argmax())
        tables.append(field[furthest][0])
        owed[furthest] -= 1
    return tables
