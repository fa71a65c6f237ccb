"""Setting up, and the six steps of a turn."""

from evenhand import NOBODY, Moves, pack, tell
from evenhand.simcore.games.philadelphia import effects, neighborhoods
from evenhand.simcore.games.philadelphia.components import NONE, BuildOn, Rules, Type
from evenhand.simcore.games.philadelphia.state import Move, State, Step, draw, landmark_resources

MOST_WASTED = 1_000_000  # the most that a metric can hold


def setup(state: State, rules: Rules) -> None:
    state.landmark, state.landmark_owner = rules.charter, NOBODY if rules.charter == NONE else 0
    for seat in range(state.players):
        state.player[seat].deck = rules.deck
        state.player[seat].deck.shuffle(state.shuffles[seat])
        draw(state, rules, seat, rules.hand_size)
    start_turn(state, rules)


def start_turn(state: State, rules: Rules) -> None:
    seat = state.turn = state.seat
    player = state.player[seat]
    for index in player.sites:
        site = state.site[index]
        site.protected = max(0, site.protected - 1)
        if site.waiting:
            state.win(seat)
            return
    draw(state, rules, seat, rules.draws if rules.first_player_draws or seat or state.round > 1 else 0)
    state.budget = state.income[seat] + landmark_resources(state, rules) + player.windfall
    state.step, state.landmarks_played, player.windfall = Step.EXCHANGE, 0, 0
    tell(f"Seat {seat + 1} has {state.budget} to spend.")


def step_of(card_type: int) -> int:
    if card_type == Type.LANDMARK:
        return Step.LANDMARK
    return Step.BUILD if card_type <= Type.COMPONENT else Step.CITIZENS_AND_EVENTS


def can_play(state: State, rules: Rules, card: int) -> bool:
    """Apart from having a neighborhood to put a component on."""
    printed = rules.card[card]
    is_allowed = (printed.type != Type.LANDMARK) | (state.landmarks_played < rules.landmarks_per_turn)
    return (printed.cost <= state.budget) & (step_of(printed.type) >= state.step) & is_allowed


def legal_plays(state: State, rules: Rules, moves: Moves) -> None:
    hand, previous = state.player[state.turn].hand, NONE
    moves.add(Move.END_TURN)
    moves.add_if((state.step == Step.EXCHANGE) & (len(hand) > 0), Move.EXCHANGE_HAND)
    for card in hand:
        is_playable, previous = (card != previous) & can_play(state, rules, card), card
        if rules.card[card].type != Type.COMPONENT:
            moves.add_if(is_playable, pack(rules.card[card].type, card))
        elif is_playable:
            for seat in range(state.players):
                if seat == state.turn or rules.build_on == BuildOn.ANY:
                    for site in state.player[seat].sites:
                        moves.add(pack(Move.COMPONENT, card, site))


def play(state: State, rules: Rules, card: int, site: int) -> None:
    seat, player, printed = state.turn, state.player[state.turn], rules.card[card]
    player.hand.remove(card)
    player.has_played[card] = True
    state.cards_played[seat] += 1
    state.budget -= printed.cost
    state.step = step_of(printed.type)
    if printed.type == Type.LANDMARK:
        replace_landmark(state, card)
    elif printed.type == Type.EVENT:
        state.event = card
    else:
        state.income[seat] += printed.resources
        if printed.type == Type.NEIGHBORHOOD:
            neighborhoods.found(state, rules, card)
        elif printed.type == Type.COMPONENT:
            neighborhoods.build(state, rules, card, site)
        else:
            player.citizens.add(card)
    if not state.is_over():
        effects.begin(state, rules, card)


def replace_landmark(state: State, card: int) -> None:
    if state.landmark != NONE:
        state.player[state.landmark_owner].discards.add(state.landmark)
    state.landmark, state.landmark_owner = card, state.turn
    state.landmarks_played += 1


def exchange_hand(state: State, rules: Rules) -> None:
    player = state.player[state.turn]
    count = len(player.hand)
    player.hand.deal(player.discards, count)
    draw(state, rules, state.turn, -(-count // rules.exchange_rate))
    state.hand_exchanges[state.turn] += 1
    end_turn(state, rules)


def end_turn(state: State, rules: Rules) -> None:
    state.resources_wasted[state.turn] = min(MOST_WASTED, state.resources_wasted[state.turn] + state.budget)
    for site in state.player[state.turn].sites:
        state.site[site].waiting = state.site[site].missing == 0
    if can_never_end(state, rules):
        tell("Nobody can ever again afford a component, or more resources.")
        state.stall()
        return
    state.pass_turn()
    start_turn(state, rules)


def can_never_end(state: State, rules: Rules) -> bool:
    for seat in range(state.players):
        player = state.player[seat]
        if state.income[seat] + landmark_resources(state, rules) + player.windfall >= rules.least_to_progress:
            return False
        for site in player.sites:
            if state.site[site].missing == 0:
                return False
    return True
