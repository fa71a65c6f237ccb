"""Following a plan: of the legal moves, a seat chooses only among those that the plan likes best."""

from evenhand.strategies.learned.records import Action, Buffers, Transition, Weights

SLACK = 0.1  # A network imitates a plan until other moves have only this chance, so that it can still stray.
SLIGHT = 1e-3  # A move that the plan wants has at least this weight, however little the network thinks of it.


def begin_plan(weights: Weights, buffers: Buffers, seat: int) -> None:
    for clause in range(weights.plan.count + 1):
        buffers.taken[seat][clause] = 0


def restrict_to_plan(
    weights: Weights, buffers: Buffers, transition: Transition, seat: int, faction: int, decision: int
) -> None:
    """Give all the probability to the moves that the plan wants or, failing those, to those that it doesn't shun.

    A plan for one faction has the others shun what it wants. They share its weights, and would take it up too.
    """
    is_for_another = weights.plan.faction != 0 and weights.plan.faction != faction + 1
    best = -1
    worst = 1
    for index in range(transition.first_action, transition.end_action):
        action = buffers.actions[index]
        action.liking = liking_for(weights, buffers, action, seat)
        if decision < weights.plan.line_length and action.move == weights.plan.line[decision]:
            action.liking = 1
        if is_for_another:
            action.liking = -max(0, action.liking)
        best = max(best, action.liking)
        worst = min(worst, action.liking)
    if best == worst:
        return
    planned = total_weight = 0.0
    for index in range(transition.first_action, transition.end_action):
        action = buffers.actions[index]
        if action.liking == best:
            planned += action.probability
            total_weight += action.probability + SLIGHT
    pull = max(0.0, 1 - SLACK / max(SLACK, 1 - planned))
    for index in range(transition.first_action, transition.end_action):
        action = buffers.actions[index]
        restricted = (action.probability + SLIGHT) / total_weight if action.liking == best else 0.0
        action.imitation = pull * (restricted - action.probability)
        action.probability = restricted


def liking_for(weights: Weights, buffers: Buffers, action: Action, seat: int) -> int:
    """Return 1 for a move under a clause whose quota isn't met, -1 for one under a quota of 0, and otherwise 0."""
    liking = 0
    for index in range(action.added_start, action.afterstate_start):
        clause = weights.plan.clause_of[buffers.indexes[index]]
        if clause and weights.plan.quotas[clause] == 0:
            liking = -1
        elif clause and buffers.taken[seat][clause] < weights.plan.quotas[clause]:
            return 1
    return liking


def count_move(weights: Weights, buffers: Buffers, action: Action, seat: int) -> None:
    for index in range(action.added_start, action.afterstate_start):
        clause = weights.plan.clause_of[buffers.indexes[index]]
        buffers.taken[seat][clause] = min(weights.plan.quotas[clause], buffers.taken[seat][clause] + 1)
