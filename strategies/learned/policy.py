"""A learned player's decision: the `forward` pass of a policy and value network, and sampling from it.

- The observation is one determinization of the game, encoded as sparse one-hot features (see `encoding`).
- The torso sums those features' embeddings, and has two ReLU layers of 64 units with a skip connection round the
  second. The value is a linear head on it.
- A move's logit is the dot product of the torso's output and the sum of the move's own embeddings, as in the deep
  reinforcement relevance network (He et al. 2016). The softmax is over the legal moves only.
- Some kinds of move are also described by their `afterstates`. A learner with a guide gets none.
- With a guide, this is residual policy learning (Silver et al. 2018), but with the residual in the logits, not in the
  action: the guide's move gives a fixed prior, which the softmax multiplies. The advice is a feature too.
- Training samples from that policy as it is. A finished player lowers its temperature, or cuts its tail by min-p
  (Nguyen et al. 2024). In training it may also be `following` a plan.
- A player may be a mix of networks, of which each seat draws one for each game.

Only arithmetic is used, in a fixed order, so every machine makes the same choice.

He et al., "Deep Reinforcement Learning with a Natural Language Action Space", arXiv:1511.04636.
Nguyen et al., "Turning Up the Heat: Min-p Sampling for Creative and Coherent LLM Outputs", arXiv:2407.01082.
Silver et al., "Residual Policy Learning", arXiv:1812.06298.
"""

from collections.abc import Callable
from typing import Any

from evenhand.simcore.kernel.determinization import determinizer
from evenhand.simcore.kernel.item_spans import span_finder
from evenhand.simcore.kernel.rewards import fair_share_finder
from evenhand.simcore.kernel.workspace import Schedule
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import Moves, kind_of
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.kit.strategies import ChooseMove, Evaluator, Strategy
from evenhand.simcore.records.primitives import STATE, mix, number_from, read_only, record_at
from evenhand.simcore.records.record import Array
from evenhand.simcore.records.vectors import load, total
from evenhand.strategies.learned.afterstates import afterstate_encoder
from evenhand.strategies.learned.encoding import derive_for, encode_observation, relate, row_for, standing_finder
from evenhand.strategies.learned.following import begin_plan, count_move, restrict_to_plan
from evenhand.strategies.learned.forward import (
    exp_negative,
    forward_actions,
    forward_torso,
    sample_action,
    torso_output,
)
from evenhand.strategies.learned.recording import make_room
from evenhand.strategies.learned.records import (
    ACTION_IS_ADVISED,
    ACTION_KIND_ADVISED,
    ITEM,
    LEGAL,
    STATE_ADVISED_KIND,
    VALUE,
    Action,
    Buffers,
    EnsembleWeights,
    Learner,
    Transition,
    Weights,
    buffers_for,
    observation_for,
)

PATIENCE = 16  # A seat looks for a cycle after so many decisions in a round, and leaves it after so many repeats.
UNIFORM_STEPS = 2**40  # A uniform random number is one of so many.


def chooser(game: Game, guide: Strategy) -> ChooseMove:
    OwnBuffers = buffers_for(game)
    follow = guide.choose
    has_item = game.move_has_item
    span_of = span_finder(game)
    determinize = determinizer(game)
    derive = derive_for(game)
    standing_of = standing_finder(game)
    encode_afterstate = afterstate_encoder(game)
    sample_observation = observation_sampler(game)

    def item_of(weights: Weights, buffers: Buffers, state: BaseState, rules: Any, move: int) -> int:
        first, end = span_of(buffers.spans, state, rules, move, weights.items)
        for item in range(first, end):
            if number_from(has_item, has_item(state, rules, move, item)):
                return item
        return -1

    def choose(state: BaseState, rules: Any, mind: Learner, moves: Moves) -> int:
        """Sample a move from the policy. While recording, keep the transition if the buffers have room.

        Recording draws none of the mind's luck, so that a game goes the same way when it is replayed.
        """
        buffers = record_at(mind._buffers, OwnBuffers)
        seat = state.seat
        if not mind.has_begun:
            mind.guide.luck._seed(mind.luck.below(2**62), 0)
            begin_game(mind, buffers, seat, state.faction[seat])
        weights = record_at(mind._weights, Weights)
        advice = int(number_from(follow, follow(state, rules, mind.guide, moves))) if weights.prior_weight else 0
        determinize(buffers.current.copy, state, rules, seat, mind.luck.below(2**62), buffers.dice)
        derive(buffers.current, rules, seat)
        relate(weights, weights.feature_maps[seat], buffers.current)

        is_kept = buffers.is_recording and make_room(buffers, record_at(mind._schedule, Schedule).game)
        transition = buffers.transitions[buffers.transition_count]
        view_end = encode_observation(
            weights, weights.feature_maps[seat], buffers.current, seat, buffers.indexes, buffers.index_count
        )
        transition.first_row = buffers.index_count
        transition.end_row = encode_legal_kinds(weights, buffers, moves, advice, view_end)
        transition.first_action = buffers.action_count
        transition.end_action = buffers.action_count + len(moves)
        forward_torso(weights, buffers, transition)
        end = transition.end_row
        advised = -1
        for index in range(len(moves)):
            action = buffers.actions[transition.first_action + index]
            move = moves[index]
            is_advised = weights.prior_weight > 0 and move == advice
            advised = transition.first_action + index if is_advised else advised
            action.move = move
            action.item = -1
            action.added_start = end
            if buffers.names_items or weights.kinds[kind_of(move)].has_item:
                action.item = item_of(weights, buffers, read_only(buffers.current.copy, STATE), rules, move)
            action.afterstate_start = encode_action(weights, buffers, action, is_advised)
            action.removed_start = action.removed_end = action.afterstate_start
            action.value_gain = action.lead_gain = 0.0
            if weights.kinds[kind_of(move)].has_afterstates and len(moves) <= weights.most_afterstates:
                encode_afterstate(weights, buffers, rules, transition, action, mind._max_rounds)
            end = action.removed_end

        forward_actions(weights, buffers, transition, advised)
        if mind.follows_plan:
            restrict_to_plan(weights, buffers, transition, seat, state.faction[seat], mind.decisions)
        transition.chosen = sample_action(buffers, transition, uniform(mind))
        if weights.leaves_loops and is_stuck(mind, buffers, transition, state.round):
            transition.chosen = transition.first_action + mind.luck.below(len(moves))
        if mind.follows_plan:
            count_move(weights, buffers, buffers.actions[transition.chosen], seat)
        move = buffers.actions[transition.chosen].move
        if buffers.is_recording:
            buffers.decisions += 1
            if (
                buffers.samples
                and buffers.sample_count < buffers.sample_capacity
                and buffers.dice.below(buffers.sample_interval) == 0
            ):
                sample_observation(buffers, state, rules, buffers.dice.below(2**62))
            if is_kept:
                transition.game = record_at(mind._schedule, Schedule).game
                transition.seat = seat
                transition.round = state.round
                transition.number = mind.decisions
                transition.own, transition.rivals = standing_of(
                    buffers.current.copy, rules, buffers.current.derived, seat, buffers.cooperative
                )
                buffers.transition_count += 1
                buffers.action_count = transition.end_action
                buffers.index_count = end
        mind.decisions += 1
        return move

    return choose


def evaluator_of(game: Game, choose: ChooseMove) -> Evaluator:
    fair_share = fair_share_finder(game)

    def evaluator(state: BaseState, rules: Any, mind: Learner, moves: Moves, priors: Array[float]) -> float:
        """Fill in the moves' priors for a search, and return how far above a fair share the seat's team stands.

        A prior is proportional to the move's probability plus exp((logit - max_logit) / 2), as a search is there to
        doubt the policy. That second part leaves out the guide's prior and isn't normalised, so it weighs at least as
        much as the policy.
        """
        choose(state, rules, mind, moves)
        buffers = record_at(mind._buffers, Buffers)
        max_logit = -1e300
        total_prior = 0.0
        for index in range(len(moves)):
            max_logit = max(max_logit, buffers.actions[index].logit)
        for index in range(len(moves)):
            action = buffers.actions[index]
            priors[index] = exp_negative((max_logit - action.logit) / 2) + action.probability
            total_prior += priors[index]
        for index in range(len(moves)):
            priors[index] /= total_prior
        weights = record_at(mind._weights, Weights)
        if weights.feature_maps[state.seat].count == 0:  # A blank network has no opinion.
            return 0.0
        value = total(torso_output(buffers.transitions[0]) * load(weights.rows[VALUE]))
        return value + (1 / state.players - fair_share(state, rules))  # The value head counts from 1 / players.

    return evaluator


def begin_game(mind: Learner, buffers: Buffers, seat: int, faction: int) -> None:
    """Draw a network from the mix of the learner whose block this is, and draw whether to follow its plan.

    Luck is drawn only where there is a choice.
    """
    ensemble = record_at(mind._data, EnsembleWeights)
    schedule = record_at(mind._schedule, Schedule)
    own = ensemble.mixes[(schedule.first_block + schedule.game // schedule.rotations) % ensemble.count]
    member = 0
    if own.count > 1:
        lot = uniform(mind)
        for index in range(own.count):
            only_for = record_at(own.members[index], Weights).faction
            if only_for == 0 and lot >= 0:
                member = index
                lot -= own.shares[index]
            elif only_for > 0 and only_for == faction + 1:  # These come last.
                member = index
    mind.has_begun = True
    mind._weights = own.members[member]
    weights = record_at(mind._weights, Weights)
    mind.follows_plan = weights.plan.share > 0 and uniform(mind) < weights.plan.share
    if mind.follows_plan:
        begin_plan(weights, buffers, seat)


def is_stuck(mind: Learner, buffers: Buffers, transition: Transition, round_number: int) -> bool:
    """Say whether a position keeps coming again in this round, by Brent's way of finding cycles.

    A player that always takes its best move could otherwise take one that changes nothing, for ever.
    """
    if round_number != mind.round:
        mind.round, mind.steps, mind.repeats = round_number, 0, 0
    mind.steps += 1
    if mind.steps < PATIENCE:
        return False
    position = 0
    for index in range(transition.first_row, transition.end_row):
        position ^= mix(buffers.indexes[index] + (index - transition.first_row << 32))
    if mind.steps & mind.steps - 1 == 0:
        mind.landmark = position
    elif position == mind.landmark:
        mind.repeats += 1
    return mind.repeats > PATIENCE and (position == mind.landmark or mind.steps % PATIENCE == 0)


def uniform(mind: Learner) -> float:
    return mind.luck.below(UNIFORM_STEPS) / UNIFORM_STEPS


def encode_legal_kinds(weights: Weights, buffers: Buffers, moves: Moves, advice: int, end: int) -> int:
    """Add rows for the kinds of move that are legal, and for the kind that the guide advises."""
    previous = 0
    for move in moves:
        row = weights.kinds[kind_of(move)].row
        buffers.indexes[end] = row + LEGAL
        end += (row != previous) & (row != 0)
        previous = row
    row = weights.kinds[kind_of(advice)].row
    buffers.indexes[end] = row + STATE_ADVISED_KIND
    return end + (weights.prior_weight > 0 and row != 0)


def encode_action(weights: Weights, buffers: Buffers, action: Action, is_advised: bool) -> int:
    """Write the rows for a move's kind, its details and its item, and return where they end."""
    kind = weights.kinds[kind_of(action.move)]
    end = action.added_start
    buffers.indexes[end] = kind.row
    buffers.indexes[end + 1] = ACTION_IS_ADVISED
    buffers.indexes[end + 2] = kind.row + ACTION_KIND_ADVISED
    end += 1 + is_advised * (1 + (kind.row != 0))
    for index in range(kind.details):
        row = buffers.indexes[end] = row_for(weights, kind.bucketizers[index], action.move >> 8 + 16 * index & 0xFFFF)
        end += row != 0
    if kind.has_item:
        buffers.indexes[end] = row_for(weights, kind.bucketizers[ITEM], action.item)
        end += buffers.indexes[end] != 0
    return end


def observation_sampler(game: Game) -> Callable[[Buffers, BaseState, Any, int], None]:
    OwnObservation = observation_for(game)
    determinize = determinizer(game)
    derive = derive_for(game)
    size = OwnObservation._dtype.itemsize

    def sample_observation(buffers: Buffers, state: BaseState, rules: Any, key: int) -> None:
        """Keep two determinizations of one position, which differ only in what the seat can't see."""
        for index in range(2):
            observation = record_at(buffers.samples + (2 * buffers.sample_count + index) * size, OwnObservation)
            determinize(observation.copy, state, rules, state.seat, key + index, buffers.dice)
            derive(observation, rules, state.seat)
        buffers.sample_count += 1

    return sample_observation
