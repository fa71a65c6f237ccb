"""A name and a sentence for each way to play, from what sets it apart."""

from collections.abc import Mapping, Sequence

from evenhand.experiments.metagame.profiles import ALIKE, Profile
from evenhand.experiments.metagame.search import FoundWay
from evenhand.simcore.inputs.names import id_of
from evenhand.simcore.setups.setup import Entrant
from evenhand.simcore.wording import listing

TOLD = 3  # things in a sentence
APART = 0.4  # times a game, and as a share of the larger count, for a thing to set a way apart
LONGEST_NAME = 30


def names_for(ways: Sequence[FoundWay], earlier: Mapping[str, Profile]) -> list[str]:
    """Name each way. One that plays like an `earlier` way keeps that name, and no other takes it."""
    names: list[str] = []
    for way in ways:
        alike = sorted((way.profile.distance([old]), name) for name, old in earlier.items() if name not in names)
        if way.faction:
            names.append(way.faction)
        elif alike and alike[0][0] < 1.5 * ALIKE:
            names.append(alike[0][1])
        else:
            taken = {*names, *earlier, "equilibrium", ""}
            numbered = (f"way-{number}" for number in range(len(names) + 1, 1000))
            names.append(next(name for name in (*_wishes(way, ways), *numbered) if name not in taken))
    return names


def about(way: FoundWay, ways: Sequence[FoundWay], builds_decks: bool, items: Sequence[str]) -> str:
    """Say what a way takes more of than the others, and what it passes over. Items go by its typical game."""
    counts = _counts(way.profile) | {name: way.profile.typical.get(item, 0) for item, name in enumerate(items)}
    more, less = _apart(way, ways)
    usual = sorted(way.profile.things or counts, key=lambda name: -counts[name])
    shown = [name for name in more if counts[name] >= APART] or [name for name in usual if counts[name] >= APART]
    parts = [_amount(name, counts[name]) for name in shown[:TOLD]]
    verb = "A deck with" if builds_decks else "It goes for"
    text = f"{verb} {listing(parts)}" if parts else "It differs in when it moves, more than in what it takes"
    skipped = [name for name in less if max(counts.get(name, 0), way.profile.things.get(name, 0)) < APART / 2]
    if skipped:
        text += f", and {'no' if builds_decks else 'does without'} {listing(skipped[:TOLD], 'or')}"
    script = f"The script {way.player.label}. " if isinstance(way.player, Entrant) else ""
    return f"{script}{text}."


def _amount(name: str, times: float) -> str:
    count = max(1, round(times))
    if name.startswith('"'):  # a move
        return f"{name} {'once' if count == 1 else f'{count} times'} a game"
    return name if count == 1 else f"{count} of {name}"


def _counts(profile: Profile) -> dict[str, float]:
    return profile.kinds | profile.things


def _apart(way: FoundWay, ways: Sequence[FoundWay]) -> tuple[list[str], list[str]]:
    """Return what a way takes clearly more of than the others do, and clearly less, with the clearest first."""
    own = _counts(way.profile)
    others = [_counts(one.profile) for one in ways if one is not way]
    gaps = {}
    for name in dict.fromkeys([*own, *(name for other in others for name in other)]) if others else ():
        times, usual = own.get(name, 0), sum(other.get(name, 0) for other in others) / len(others)
        if abs(times - usual) >= APART * max(1, times, usual):
            gaps[name] = (times - usual) / (1 + times + usual) ** 0.5 * (2 if name in way.profile.things else 1)
    ranked = sorted(gaps, key=lambda name: -abs(gaps[name]))
    return [name for name in ranked if gaps[name] > 0], [name for name in ranked if gaps[name] < 0]


def _wishes(way: FoundWay, ways: Sequence[FoundWay]) -> list[str]:
    if isinstance(way.player, Entrant):
        return [way.player.label]
    more, less = _apart(way, ways)
    counts = _counts(way.profile)
    usual = [] if len(ways) > 1 else sorted(counts, key=lambda name: -counts[name])[:1]
    names = [*map(id_of, more), *(f"no-{id_of(name)}" for name in less), *map(id_of, usual)]
    return [name[:LONGEST_NAME] for name in names if name.isascii() and name != "no-"]
