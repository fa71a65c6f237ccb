"""What holds after every move of Patrimonia."""

from evenhand import NOBODY, Array, Pile, zeros
from evenhand.simcore.games.patrimonia.components import NONE, QUICK, Good, Kind, Profession, Rules
from evenhand.simcore.games.patrimonia.state import FURTHER_GOODS, HOLDERS, Phase, State, count_of


def invariants(state: State, rules: Rules) -> None:
    every_card_is_somewhere(state, rules)
    blocked = 0
    for bridge in state.blockers:
        assert state.blocked[bridge] and rules.section[bridge].kind == Kind.BRIDGE, "blockers stand on bridges"
    for section in range(rules.sections):
        blocked += state.blocked[section]
    assert blocked == len(state.blockers) <= rules.blockers, "each blocker has a bridge of its own"

    for seat in range(state.players):
        player = state.player[seat]
        assert 0 <= player.place < rules.sections, "a boat is on the board"
        assert count_of(state, seat, Good.APPLICATION) <= rules.applications_held, "one application at a time"
        face_up = face_down = 0
        for monument in state.renovated:
            face_up += state.owner[monument] == seat and not state.face_down[monument]
            face_down += state.owner[monument] == seat and state.face_down[monument]
        assert player.face_up == face_up and player.face_down == face_down, "a player's monuments are counted"
        if rules.mode != QUICK and state.finisher in (NOBODY, seat):
            assert (face_up >= rules.quota) == (state.finisher == seat), "the first to reach the quota has finished"

    for monument in state.renovated:
        if rules.mode != QUICK and not state.face_down[monument]:
            assert state.top_monument != NONE and not state.face_down[state.top_monument], "the top card is held"
            assert rules.monument[monument].points <= rules.monument[state.top_monument].points, "by the best"


def every_card_is_somewhere(state: State, rules: Rules) -> None:
    """Count each card up where it lies and down from the box, which must leave nothing."""
    for good in range(Good.PROFESSION + 1):
        cards = zeros(128)
        if state.phase == Phase.ANSWER and state.deal.offered == good != Good.PROFESSION:
            cards[state.deal.card] += 1
        if good < FURTHER_GOODS:
            tally(cards, state.deal.more_offered[good], 1)
        count_cards(state, rules, good, cards)
        assert not any(cards), "all cards are conserved"
    luck = zeros(128)
    tally(luck, state.luck, 1)
    tally(luck, rules.luck_deck, -1)
    assert not any(luck), "the luck cards are conserved"


def count_cards(state: State, rules: Rules, good: int, cards: Array[int]) -> None:
    if good == Good.MONUMENT:
        for hand in state.hand:
            tally(cards, hand, 1)
        tally(cards, state.monument_stack, 1)
        tally(cards, state.renovated, 1)
        for monument in range(rules.monuments):
            cards[monument] -= 1
    elif rules.mode == QUICK:
        for holder in range(state.players):
            cards[0] += count_of(state, holder, good)
    elif good <= Good.MATERIALS:
        for pile in state.cards[good]:
            tally(cards, pile, 1)
        tally(cards, state.drawn, int(good == Good.FOUNDATIONS))
        tally(cards, rules.cards[good], -1)
    elif good <= Good.APPLICATION:
        for holder in range(HOLDERS):
            assert count_of(state, holder, good) >= 0, "nobody owes papers"
            cards[0] += count_of(state, holder, good)
        cards[0] -= rules.permits if good == Good.PERMIT else rules.applications
    else:
        tally(cards, state.professions, 1)
        for player in state.player:
            if player.profession != NONE:
                cards[player.profession] += 1
        for profession in range(len(Profession)):
            cards[profession] -= 1


def tally(cards: Array[int], pile: Pile, sign: int) -> None:
    for card in pile:
        cards[card] += sign
