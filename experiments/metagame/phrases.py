"""The sentences about ways to play that `metagame` and a report's verdict share."""

from evenhand.experiments.metagame.judging import Meta, Way
from evenhand.experiments.options.metadata import Metadata
from evenhand.simcore.wording import listing, plural


def title(way: Way, metadata: Metadata) -> str:
    return metadata.name_of("faction", way.faction) if way.faction else way.name


def shape(meta: Meta, metadata: Metadata) -> str:
    """Say whether one way dominates, whether they form a cycle, or how many hold up."""
    objective = metadata.objective
    titles = {way.name: title(way, metadata) for way in meta.ways}
    sound = [titles[way.name] for way in meta.ways if way.holds_up]
    word = metadata.faction_word if meta.ways[0].faction else "way"
    lead = f"With each {word} played in its own best way, " if meta.ways[0].faction else ""
    if meta.dominant:
        others = {way.name: way.score for way in meta.ways if way.name != meta.dominant}
        rival = objective.ranked(others)[0]
        against = meta.matrix[rival].get(meta.dominant)
        result = f"{objective.verb} {objective.brief(against or others[rival])}{objective.score_suffix}"
        text = f"one {word} dominates: {titles[meta.dominant]}. The best of the rest, {titles[rival]}, {result}"
        text += " against it." if against else "."
    elif meta.cycle:
        steps = [f"{titles[a]} beats {titles[b]}" for a, b in zip(meta.cycle, [*meta.cycle[1:], meta.cycle[0]])]
        text = f"{len(sound)} {plural(word)} hold up, and there is a cycle: {listing(steps)}."
    elif len(sound) > 1:
        text = f"{len(sound)} {plural(word)} hold up, and none dominates: {listing(sound)}."
    elif len(meta.ways) > 1:
        text = f"one {word} is best, {sound[0]}, but it doesn't clearly beat every other."
    else:
        text = "all good players play much alike, so only one way was found."
    return lead + text if lead else text[0].upper() + text[1:]
