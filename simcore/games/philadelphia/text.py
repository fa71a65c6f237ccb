"""Philadelphia in words, for replays."""

from evenhand import Pile, Tables, unpack
from evenhand.simcore.games.philadelphia.components import NONE, Rules
from evenhand.simcore.games.philadelphia.standing import cost_of
from evenhand.simcore.games.philadelphia.state import Move, State, card_name, landmark_resources, owner_of
from evenhand.simcore.games.philadelphia.tables import faction_names


def item_names(rules: Rules, tables: Tables) -> list[str]:
    """Two decks may each have a card of some name."""
    has_factions = rules.decks > 1
    return [
        f"{row['faction']}: {row['name']}" if has_factions and row["faction"] else row["name"]
        for row in tables["cards"]
    ]


def move_text(state: State, rules: Rules, move: int) -> str:
    kind, first, second, _ = unpack(move)
    if kind <= Move.EVENT:
        row = rules.tables["cards"][first]
        facts = [row["component"] or row["needs"] or row["type"], f"cost {cost_of(state, rules, state.turn, first)}"]
        facts += [f"pays {row['resources']}"] if row["resources"] else []
        facts += [f"{row['effect']} {row['amount']}"] if row["amount"] else []
        facts += [row["more_effects"]] if row["more_effects"] else []
        place = f" on {site_name(state, rules, second)}" if kind == Move.COMPONENT else ""
        return f"plays {row['name']} ({', '.join(facts)}){place}"
    match kind:
        case Move.EXCHANGE_HAND:
            return "exchanges the hand"
        case Move.SEARCH | Move.RECOVER:
            return f"takes {card_name(rules, first)} from the {'draw pile' if kind == Move.SEARCH else 'discards'}"
        case Move.TARGET:
            return f"makes seat {first + 1} discard"
        case Move.DISCARD:
            return f"discards {card_name(rules, first)}"
        case Move.REMOVE_COMPONENT:
            return f"removes {card_name(rules, first)} from {site_name(state, rules, second)}"
        case Move.REMOVE_CITIZEN:
            return f"removes seat {second + 1}'s {card_name(rules, first)}"
        case Move.REMOVE_NEIGHBORHOOD | Move.PROTECT:
            return f"{'protects' if kind == Move.PROTECT else 'destroys'} {site_name(state, rules, first)}"
    return "is done"


def state_text(state: State, rules: Rules) -> str:
    lines = []
    if state.landmark != NONE:
        lines.append(f"Landmark: {card_name(rules, state.landmark)}, which pays {landmark_resources(state, rules)}.")
    for seat, player in zip(range(state.players), state.player):
        sites = [state.site[index] for index in player.sites]
        table = [
            f"{card_name(rules, site.card)} ({f'lacks {site.missing}' if site.missing else 'complete'})"
            for site in sites
        ]
        lines.append(f"{seat_name(state, rules, seat)}: {', '.join([f'income {state.income[seat]}', *table])}.")
        lines.append(f"  Hand: {_names(rules, player.hand)}.")
    return "\n".join(lines)


def seat_name(state: State, rules: Rules, seat: int) -> str:
    decks = faction_names(rules, rules.tables)
    return f"Seat {seat + 1}, {decks[state.faction[seat]]}" if decks else f"Seat {seat + 1}"


def _names(rules: Rules, pile: Pile) -> str:
    return ", ".join(card_name(rules, card) for card in pile) or "empty"


def site_name(state: State, rules: Rules, site: int) -> str:
    whose = f"seat {owner_of(site) + 1}'s " if owner_of(site) != state.seat else ""
    return whose + card_name(rules, state.site[site].card)
