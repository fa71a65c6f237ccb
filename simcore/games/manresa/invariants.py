"""What holds after every move of Manresa."""

from evenhand import NOBODY
from evenhand.simcore.games.manresa.components import BOXES, PRIVILEGES, RESOURCE_BOXES, SITES, UNLIMITED, Rules
from evenhand.simcore.games.manresa.state import State, cards_held, cost_of


def invariants(state: State, rules: Rules) -> None:
    for resource in range(SITES):
        cards = state.pile[resource]
        assert cards >= 0, "a pile is never negative"
        for seat in range(state.players):
            assert state.hand[seat][resource] >= 0, "a hand is never negative"
            cards += state.hand[seat][resource]
        assert rules.supply in (UNLIMITED, cards), "a limited supply is conserved"

    unaccounted = 0
    for seat in range(state.players):
        unaccounted += SITES * rules.starting_cards + state.cards_gathered[seat] - cards_held(state, seat)
        for stage in range(state.built[seat]):
            unaccounted -= sum(cost_of(state, rules, seat, stage))
        assert state.built[seat] <= min(rules.goal, state.round * rules.stages_per_round), "one stage a round"
        workers = 0
        for box in range(BOXES):
            workers += state.worker[box] == seat
        assert workers <= rules.workers + (state.heir == seat), "nobody places more workers than they have"
        for other in range(seat):
            assert state.faction[other] != state.faction[seat], "each class is dealt once"
    assert unaccounted == 0, "every card gathered is in a hand or was paid for a stage"

    for privilege in range(PRIVILEGES):
        if state.owner[privilege] == NOBODY:
            assert state.worker[RESOURCE_BOXES + privilege] == NOBODY, "an absent class's box is closed"
