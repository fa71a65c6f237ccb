"""What holds after every move of Dynasty."""

from evenhand import NOBODY, zeros
from evenhand.simcore.games.dynasty.components import NONE, TRAITS, Rules
from evenhand.simcore.games.dynasty.state import Phase, State


def invariants(state: State, rules: Rules) -> None:
    cards = zeros(TRAITS)
    people = len(state.vacant)
    for seat in range(state.players):
        house = state.house[seat]
        assert min(house.goods) >= 0 and state.prestige[seat] >= 0, "nobody owes tokens"
        earned = state.exploring_prestige[seat] + state.family_prestige[seat] + state.item_prestige[seat]
        earned += state.trader_prestige[seat] + state.building_prestige[seat] + state.traded_prestige[seat]
        assert state.prestige[seat] == earned, "all prestige has a source"
        untapped = 0
        for index in house.family:
            person = state.person[index]
            cards[person.trait] += not person.is_suitor
            untapped += not person.tapped
            if person.spouse != NONE:
                spouse = state.person[person.spouse]
                assert spouse.spouse == index and person.spouse in house.family, "spouses are in one family"
                assert spouse.female != person.female and spouse.generation == person.generation, "and are a couple"
        assert house.crew.members == untapped, "the untapped are counted"
        people += len(house.family)
    assert people == state.people and sum(state.traded_prestige) == 0, "people and traded prestige are conserved"
    for trait in range(TRAITS):
        assert cards[trait] + state.supply[trait] == rules.cards_per_trait, "family cards are conserved"
    assert min(state.supply) >= 0 and min(state.free_hexes) >= 0, "no supply is overdrawn"
    if state.phase not in (Phase.FOUND, Phase.DRAFT):
        decks_are_whole(state, rules)


def decks_are_whole(state: State, rules: Rules) -> None:
    for building in range(rules.buildings):
        copies = state.unbuilt[building]
        for house in state.house:
            assert min(house.owned[building]) >= 0, "nobody gives a building that they lack"
            copies += sum(house.owned[building])
        assert copies == rules.building[building].copies, "building cards are conserved"
    items = len(state.items)
    for buyer in state.buyer:
        items += buyer != NOBODY
    assert items == rules.items_in_play, "items are conserved"
    assert len(state.events) + len(state.past_events) == len(rules.events), "events are conserved"
