"""Advantage actor-critic, A2C, the synchronous form of A3C (Mnih et al. 2016), with a hand-written backward pass.

Each batch of games is played with the current weights, gives one gradient step, and is thrown away. So there is no
replay buffer, target network, importance ratio or PPO clipping. Games are played to their end, but transitions are
dropped once a microbatch has filled its buffers. A seat's last kept decision then bootstraps from its game's result.

The gradient, which `adam` ascends, has these parts:

- The policy gradient uses generalised advantage estimation, GAE (Schulman et al. 2016), with no discount. The only
  reward is the game's result. A seat's next state is its own next decision, so other seats are part of its environment.
  Advantages are clipped, and not normalised by batch.
- The critic regresses on the lambda-return, as in TD(lambda), with a weight of 1. It shares the actor's torso.
- Entropy regularisation (Williams and Peng 1991) keeps moves mixed. With a guide, it is the KL divergence from the
  guide's prior that is penalised; without one the prior is uniform, and the two are the same.
- Reward shaping pays a seat for each change in its lead in `progress`. That is a difference of potentials, as in Ng et
  al. (1999), but without their guarantee: the last potential isn't zeroed, and the differences are discounted by the
  round. So it has a critic and a GAE of its own, and its weight is annealed to 0 unless the learner seldom wins. Its
  critic goes on training the torso, as an auxiliary task. A learner with no guide is also paid at first for rare kinds
  of move, which is count-based exploration (Bellemare et al. 2016). In a co-operative game that is seldom won, it is
  paid for lasting.
- Where a plan narrows the moves, the policy gradient is that of the choice that is left, and a cross-entropy has the
  network imitate the plan. So it keeps the plan once it is let off, unless it learns better.

Mnih et al., "Asynchronous Methods for Deep Reinforcement Learning", arXiv:1602.01783.
Schulman et al., "High-Dimensional Continuous Control Using Generalized Advantage Estimation", arXiv:1506.02438.
Williams and Peng, "Function Optimization Using Connectionist Reinforcement Learning Algorithms", Connection Science 3.
Ng, Harada and Russell, "Policy Invariance Under Reward Transformations", ICML 1999.
Bellemare et al., "Unifying Count-Based Exploration and Intrinsic Motivation", arXiv:1606.01868.
"""

from collections.abc import Callable
from typing import Any

from evenhand.experiments.training.adam import GRADIENT_SCALE, AdamState, Gradient, Shard, apply_updates, find_updates
from evenhand.experiments.training.hyperparameters import (
    IMITATION_WEIGHT,
    MAX_ADVANTAGE,
    NEGLIGIBLE,
    OPENING,
)
from evenhand.experiments.training.loops import LEFT, LOOPED, History, Successor, enter_visit, forget_visits
from evenhand.experiments.training.preconditioning import precondition
from evenhand.simcore.kernel.rewards import rewarder
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import MAX_KINDS, kind_of
from evenhand.simcore.kit.state import MAX_PLAYERS
from evenhand.simcore.native.cache import Program
from evenhand.simcore.records.fields import Int64, size
from evenhand.simcore.records.primitives import copy_bytes, record_at, zeros
from evenhand.simcore.records.record import Array, Record
from evenhand.simcore.records.vectors import (
    Vector,
    add_whole,
    load,
    total,
    where_positive,
)
from evenhand.simcore.setups.code import GameCode
from evenhand.strategies.learned.encoding import standing_finder, to_fixed_point
from evenhand.strategies.learned.forward import action_embedding, list_active_units, torso_output
from evenhand.strategies.learned.recording import forget_transitions
from evenhand.strategies.learned.records import (
    BIAS,
    SECOND_BIAS,
    SECOND_LAYER,
    SHAPING_VALUE,
    VALUE,
    Buffers,
    Transition,
    Weights,
)

BACKWARD, FIND_UPDATES, PRECONDITION, APPLY_UPDATES = range(4)
SUCCESSOR_BYTES = Successor._dtype.itemsize


class StepConfig(Record):
    """This holds the coefficients of one step, which `calibration` and `schedules` set."""

    cooperative: bool
    reward_mean: float
    reward_scale: float
    lead_scale: float
    shaping_weight: float
    shaping_gamma: float
    entropy_weight: float
    opening_entropy: float  # What is added to that for a seat's first decision.
    learning_rate: float
    beta2: float  # Adam's decay of the second moment.
    gae_lambda: float
    loop_cost: float
    rivalry: float  # The weight of the rivals' progress in the potential, against the seat's own.
    round_reward: float  # What each round adds to the potential.
    novelty: Array[float] = size(MAX_KINDS)  # The shaping reward for each kind of move.


class Totals(Record):
    """These count what the backward pass has seen since they were emptied, in whole numbers, to add in any order."""

    games: Int64
    rounds: Int64
    kinds: Array[Int64] = size(MAX_KINDS)  # The moves of each kind.


class WorkItem(Record):
    """This holds the task that one thread is to run, with its working memory."""

    task: int
    last_states: Int64  # The address of the games' final states.
    game: int  # The one whose end is being read, counted within the microbatch, and its last round.
    round: int
    successors: Array[Successor] = size(MAX_PLAYERS)
    totals: Totals
    history: History


def update_program(code: GameCode) -> Program:
    """Return the compiled half of a step. Any task empties the buffers, and returns their count of decisions."""
    backward = backward_for(code.game)

    def update(
        work: WorkItem,
        shard: Shard,
        config: StepConfig,
        weights: Weights,
        buffers: Buffers,
        gradient: Gradient,
        adam: AdamState,
        rules: Any,
    ) -> int:
        if work.task == BACKWARD:
            backward(work, config, weights, buffers, gradient, rules)
        elif work.task == FIND_UPDATES:
            find_updates(adam, shard, config.beta2)
        elif work.task == PRECONDITION:
            precondition(adam.preconditioner)
        else:
            apply_updates(adam, shard, weights, config.learning_rate)
        decisions = buffers.decisions
        buffers.decisions = 0
        forget_transitions(buffers)
        return decisions

    return Program(update, (WorkItem, Shard, StepConfig, Weights, Buffers, Gradient, AdamState, code.game.rules))


def backward_for(game: Game) -> Callable[[WorkItem, StepConfig, Weights, Buffers, Gradient, Any], None]:
    State = game.state
    state_size = game.state._dtype.itemsize
    reward = rewarder(game)
    progress = game.progress
    standing_of = standing_finder(game)

    def start_from_terminal(work: WorkItem, config: StepConfig, rules: Any, number: int) -> None:
        """Set each seat's successor to the game's end, whose value is the normalised reward."""
        state = record_at(work.last_states + number * state_size, State)
        work.game, work.round = number, state.round
        work.totals.games += 1
        work.totals.rounds += state.round
        final_progress = zeros(MAX_PLAYERS)
        for seat in range(state.players):
            final_progress[seat] = to_fixed_point(float(progress(state, rules, seat)))
        for seat in range(state.players):
            successor = work.successors[seat]
            outcome = reward(state, rules, seat, config.cooperative)
            successor.value = (outcome - config.reward_mean) / config.reward_scale
            own, rivals = standing_of(state, rules, final_progress, seat, config.cooperative)
            successor.potential = potential_of(config, own, rivals, state.round)
            successor.round = state.round
            successor.advantage = successor.shaping_value = successor.shaping_advantage = 0.0

    def backward(
        work: WorkItem, config: StepConfig, weights: Weights, buffers: Buffers, gradient: Gradient, rules: Any
    ) -> None:
        """Add every recorded transition's gradient, last first.

        A seat bootstraps from its own next decision, as the others' observations lack its secrets. Where the rest of a
        game wasn't kept, its result stands in for that value, of which it is an unbiased sample.
        """
        number = -1
        forget_visits(work.history)
        for index in range(buffers.transition_count - 1, -1, -1):
            transition = buffers.transitions[index]
            if transition.game != number:
                number = transition.game
                start_from_terminal(work, config, rules, number)
            following = work.successors[transition.seat]
            outcome = enter_visit(work.history, buffers, transition, index)
            visit = work.history.visits[work.history.latest]
            if outcome != LEFT:
                copy_bytes(following, visit.estimates, SUCCESSOR_BYTES)
            accumulate_gradient(transition, following, outcome, config, weights, buffers, gradient)
            copy_bytes(visit.estimates, following, SUCCESSOR_BYTES)
            work.totals.kinds[kind_of(buffers.actions[transition.chosen].move)] += 1

    return backward


def accumulate_gradient(
    transition: Transition,
    following: Successor,
    outcome: int,
    config: StepConfig,
    weights: Weights,
    buffers: Buffers,
    gradient: Gradient,
) -> None:
    """Add one transition's gradient, and make it the successor of its seat's previous one.

    `outcome` is what `enter_visit` said of its position.
    """
    hidden = torso_output(transition)
    value = total(hidden * load(weights.rows[VALUE]))
    shaping_value = total(hidden * load(weights.rows[SHAPING_VALUE]))

    # GAE, for the game's own reward and then for the shaping reward.
    gae_lambda = config.gae_lambda if outcome == LEFT else 1.0
    td_error = following.value - value
    advantage = clip_advantage(td_error + gae_lambda * following.advantage)
    potential = potential_of(config, transition.own, transition.rivals, transition.round)
    shaping_reward = following.potential - potential
    if outcome == LEFT:
        shaping_reward += config.novelty[kind_of(buffers.actions[transition.chosen].move)]
    discount = config.shaping_gamma if following.round > transition.round else 1.0
    bootstrap = discount * (following.shaping_value + gae_lambda * following.shaping_advantage)
    shaping_advantage = clip_advantage(shaping_reward + bootstrap - shaping_value)
    following.round = transition.round
    following.value = value
    following.advantage = advantage
    following.potential = potential
    following.shaping_value = shaping_value
    following.shaping_advantage = shaping_advantage

    # The critics: an advantage is also the error of a value against its lambda-return.
    hidden = hidden * GRADIENT_SCALE
    add_whole(gradient.rows[VALUE], hidden * advantage)
    add_whole(gradient.rows[SHAPING_VALUE], hidden * shaping_advantage)
    torso_gradient = load(weights.rows[VALUE]) * advantage
    torso_gradient += load(weights.rows[SHAPING_VALUE]) * shaping_advantage

    # The actor: the policy gradient of a softmax, and the entropy bonus.
    total_advantage = -config.loop_cost if outcome == LOOPED else advantage + config.shaping_weight * shaping_advantage
    entropy_weight = config.entropy_weight
    if transition.number < OPENING:
        entropy_weight += config.opening_entropy / (1 + transition.number)
    mean_logit = 0.0
    for index in range(transition.first_action, transition.end_action):
        mean_logit += buffers.actions[index].probability * buffers.actions[index].logit
    for index in range(transition.first_action, transition.end_action):
        action = buffers.actions[index]
        logit_gradient = total_advantage * ((index == transition.chosen) - action.probability)
        logit_gradient -= entropy_weight * action.probability * (action.logit - mean_logit)
        logit_gradient += IMITATION_WEIGHT * action.imitation
        if abs(logit_gradient) > NEGLIGIBLE:
            kind = weights.kinds[kind_of(action.move)]
            if kind.value_gain_row:
                add_whole(gradient.rows[kind.value_gain_row], hidden * (logit_gradient * action.value_gain))
                add_whole(gradient.rows[kind.lead_gain_row], hidden * (logit_gradient * action.lead_gain))
            torso_gradient += action_embedding(weights, buffers, action) * logit_gradient
            scatter_add(gradient, buffers, action.added_start, action.removed_start, hidden * logit_gradient)
            scatter_add(gradient, buffers, action.removed_start, action.removed_end, hidden * -logit_gradient)

    # The torso: back through the second layer, its skip connection and the first layer.
    torso_gradient = torso_gradient * GRADIENT_SCALE
    second = where_positive(load(transition.second), torso_gradient)
    add_whole(gradient.rows[SECOND_BIAS], second)
    for index in range(list_active_units(buffers, transition)):
        unit = buffers.active_units[index]
        add_whole(gradient.rows[SECOND_LAYER + unit], second * transition.first.lane[unit])
        buffers.hidden_gradient.lane[unit] = total(second * load(weights.rows[SECOND_LAYER + unit]))
    first = where_positive(load(transition.first), torso_gradient + load(buffers.hidden_gradient))
    add_whole(gradient.rows[BIAS], first)
    scatter_add(gradient, buffers, transition.first_row, transition.end_row, first)


def potential_of(config: StepConfig, own: float, rivals: float, round_number: int) -> float:
    return (own - config.rivalry * rivals) / config.lead_scale + config.round_reward * round_number


def clip_advantage(advantage: float) -> float:
    """Bound an advantage, to limit a freak game's effect. The gradient's 32-bit sum is not itself bounded."""
    return max(-MAX_ADVANTAGE, min(MAX_ADVANTAGE, advantage))


def scatter_add(gradient: Gradient, buffers: Buffers, start: int, end: int, vector: Vector) -> None:
    """Add a vector to the gradient of each row in a range of `buffers.indexes`."""
    for index in range(start, end):
        add_whole(gradient.rows[buffers.indexes[index]], vector)
