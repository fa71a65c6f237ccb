"""Each game's options, and the right status of each topic that it settles. A fault comes with words that name it."""

from pathlib import Path
from typing import Any

TESTS = Path(__file__).parents[2] / "tests" / "games"
KNOWN = TESTS / "known"
FINE = "fine"
NOTHING_WRONG = dict.fromkeys(["seats", "strategies", "length", "skill"], FINE)

TRUTHS: dict[str, tuple[Path, dict[str, Any], dict[str, str]]] = {
    "a sound game": (KNOWN / "market_day.py", {"mode": "sound"}, NOTHING_WRONG | {"suspense": FINE}),
    "a head start": (KNOWN / "market_day.py", {"mode": "head-start"}, {"seats": "from seat 1", "skill": FINE}),
    "a small head start": (KNOWN / "market_day.py", {"mode": "small-head-start"}, {"seats": "from seat 1"}),
    "a plan for one seat": (KNOWN / "market_day.py", {"mode": "late-bonus"}, {"seats": "from seat 2"}),
    "a runaway leader": (KNOWN / "market_day.py", {"mode": "snowball"}, {"suspense": "round 1 of"}),
    "many draws": (KNOWN / "market_day.py", {"mode": "wide-draws"}, {"draws": "drawn", "length": FINE}),
    "doing nothing wins": (KNOWN / "market_day.py", {"mode": "hoard"}, {"strategies": '"wait"', "seats": FINE}),
    "a bad script": (KNOWN / "market_day.py", {"mode": "bad-script"}, NOTHING_WRONG),
    "even factions": (KNOWN / "guilds.py", {"mode": "even"}, NOTHING_WRONG | {"factions": FINE}),
    "a strong faction": (KNOWN / "guilds.py", {"mode": "strong"}, {"factions": "Weaken the Masons", "seats": FINE}),
    "counters": (KNOWN / "guilds.py", {"mode": "counters"}, {"factions": "the deal decides", "seats": FINE}),
    "a faction's trick": (KNOWN / "guilds.py", {"mode": "trick"}, {"factions": "Weaken the Weavers"}),
    "a sham choice": (KNOWN / "guilds.py", {"mode": "luck"}, {"skill": "Luck decides", "factions": FINE}),
    "a fair co-op": (KNOWN / "expedition.py", {"mode": "fair"}, {"difficulty": FINE, "skill": FINE, "length": FINE}),
    "a hard solitaire": (KNOWN / "expedition.py", {"mode": "hard", "players": 1}, {"difficulty": FINE, "skill": FINE}),
    "a hopeless co-op": (KNOWN / "expedition.py", {"mode": "hopeless"}, {"difficulty": "easier"}),
    "a trivial co-op": (KNOWN / "expedition.py", {"mode": "trivial"}, {"difficulty": "harder"}),
    "harder for three": (KNOWN / "expedition.py", {"mode": "crowd"}, {"difficulty": "with 3 players"}),
    "a role in a hard co-op": (KNOWN / "expedition.py", {"mode": "guide"}, {"factions": "Weaken the Guide"}),
    "three with no script": (KNOWN / "council.py", {"mode": "plain"}, NOTHING_WRONG | {"suspense": FINE}),
    "a kingmaker": (KNOWN / "council.py", {"mode": "patron"}, {"suspense": "chooses who does"}),
    "ganging up": (KNOWN / "feud.py", {}, {"seats": FINE}),
    "a hidden sequence": (KNOWN / "lock.py", {}, {"strategies": "5, 2, 6, 3", "skill": FINE, "seats": FINE}),
    "a forced win": (KNOWN / "matches.py", {"mode": "first"}, {"seats": "Seat 1 wins by force"}),
    "a forced win for seat 2": (KNOWN / "matches.py", {"mode": "second"}, {"seats": "Seat 2 wins by force"}),
    "a forced draw": (KNOWN / "matches.py", {"mode": "truce"}, {"draws": "always draws"}),
    "equal cards": (TESTS / "allotment.py", {}, {"items": FINE, "strategies": FINE, "seats": FINE}),
    "a forced opening": (
        TESTS / "allotment.py",
        {"set": {"cards.peas.cost": 21, "cards.peas.income": 5}},
        {"items": "Weaken Peas", "seats": FINE},
    ),
    "one dominant plan": (TESTS / "schools.py", {"mode": "dominant"}, {"strategies": "relies on Sword"}),
    "two equal plans": (TESTS / "schools.py", {"mode": "equal"}, {"strategies": FINE, "items": FINE}),
}
