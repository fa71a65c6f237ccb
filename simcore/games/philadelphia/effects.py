"""A card's action, which happens once, as it is played. One that has nothing to act on does nothing."""

from evenhand import Moves, Pile, pack, zeros
from evenhand.simcore.games.philadelphia import neighborhoods
from evenhand.simcore.games.philadelphia.components import MAX_DECK, NONE, Effect, Rules
from evenhand.simcore.games.philadelphia.state import Move, State, draw, owner_of, refill


def begin(state: State, rules: Rules, card: int) -> None:
    printed = rules.card[card]
    if printed.effect == Effect.DRAW:
        draw(state, rules, state.turn, printed.amount)
    elif printed.effect == Effect.EXTRA_RESOURCES:
        state.player[state.turn].windfall += printed.amount
    state.effect, state.choices_left = printed.effect, printed.amount
    go_on(state)


def go_on(state: State) -> None:
    """To the action's next choice, or back to the turn."""
    if state.choices_left and has_subject(state):
        return
    player = state.player[state.turn]
    if state.effect == Effect.SEARCH:
        player.deck.shuffle(state.shuffles[state.turn])
    if state.event != NONE:
        player.discards.add(state.event)
    state.effect, state.event, state.seat = Effect.NONE, NONE, state.turn


def has_subject(state: State) -> bool:
    effect, player = state.effect, state.player[state.seat]
    if effect == Effect.SEARCH:
        refill(state, state.seat)
        return len(player.deck) > 0
    if effect == Effect.RECOVER:
        return len(player.discards) > 0
    if effect == Effect.PROTECT:
        return len(player.sites) > 0
    if state.seat != state.turn:
        return len(player.hand) > 0
    found = False
    for seat in range(state.players if effect >= Effect.DISCARD else 0):
        other, is_rival = state.player[seat], seat != state.turn
        if effect == Effect.DISCARD:
            found |= is_rival and len(other.hand) > 0
        elif effect == Effect.REMOVE_CITIZEN:
            found |= is_rival and len(other.citizens) > 0
        elif effect == Effect.REMOVE_COMPONENT:
            for site in other.built_on:
                found |= is_exposed(state, site)
        else:
            for site in other.sites:
                found |= is_exposed(state, site)
    return found


def is_exposed(state: State, site: int) -> bool:
    return owner_of(site) != state.turn and state.site[site].protected == 0


def legal_choices(state: State, rules: Rules, moves: Moves) -> None:
    effect, player = state.effect, state.player[state.seat]
    if effect == Effect.SEARCH:
        add_cards(rules, moves, player.deck, Move.SEARCH, 0)
    elif effect == Effect.RECOVER:
        add_cards(rules, moves, player.discards, Move.RECOVER, 0)
    elif effect == Effect.PROTECT:
        for site in player.sites:
            moves.add(pack(Move.PROTECT, site))
    elif state.seat != state.turn:
        add_cards(rules, moves, player.hand, Move.DISCARD, 0)
    else:
        for seat in range(state.players):
            legal_attacks(state, rules, moves, seat)


def legal_attacks(state: State, rules: Rules, moves: Moves, seat: int) -> None:
    effect, other = state.effect, state.player[seat]
    if effect == Effect.REMOVE_COMPONENT:
        for place in range(len(other.components)):
            move = pack(Move.REMOVE_COMPONENT, other.components[place], other.built_on[place], seat)
            moves.add_if(is_exposed(state, other.built_on[place]) and move not in moves, move)
    elif effect == Effect.REMOVE_NEIGHBORHOOD:
        for site in other.sites:
            moves.add_if(is_exposed(state, site), pack(Move.REMOVE_NEIGHBORHOOD, site))
    elif seat != state.turn:
        if effect == Effect.REMOVE_CITIZEN:
            add_cards(rules, moves, other.citizens, Move.REMOVE_CITIZEN, seat)
        else:
            moves.add_if(len(other.hand) > 0, pack(Move.TARGET, seat))


def add_cards(rules: Rules, moves: Moves, pile: Pile, kind: int, detail: int) -> None:
    """Each different card once, in the table's order, which gives nothing of the pile's away."""
    copies = zeros(MAX_DECK)
    for card in pile:
        copies[card] += 1
    for card in range(rules.cards):
        moves.add_if(copies[card] > 0, pack(kind, card, detail))


def choose(state: State, rules: Rules, kind: int, first: int, second: int, third: int) -> None:
    player = state.player[state.seat]
    state.choices_left -= kind != Move.TARGET
    if kind in (Move.SEARCH, Move.RECOVER):
        (player.deck if kind == Move.SEARCH else player.discards).remove(first)
        player.hand.add(first)
        player.hand.sort()
    elif kind == Move.TARGET:
        state.seat = first
    elif kind == Move.DISCARD:
        player.hand.remove(first)
        player.discards.add(first)
    elif kind == Move.REMOVE_COMPONENT:
        owner, place = state.player[third], 0
        while owner.components[place] != first or owner.built_on[place] != second:
            place += 1
        neighborhoods.remove_component(state, rules, third, place)
    elif kind == Move.REMOVE_CITIZEN:
        state.player[second].citizens.remove(first)
        state.player[second].discards.add(first)
        state.income[second] -= rules.card[first].resources
    elif kind == Move.REMOVE_NEIGHBORHOOD:
        neighborhoods.destroy(state, rules, first)
    else:  # a protection's amount is how many rounds it lasts
        state.site[first].protected = max(state.site[first].protected, state.choices_left + 1)
        state.choices_left = 0
    go_on(state)
