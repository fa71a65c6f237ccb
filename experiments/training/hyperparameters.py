"""The hyperparameters of the trainer and the league. A step is one update of the weights, and a course is many steps.

What a saved player needs in order to play stays in `strategies.learned`: the network's width and limits in `records`,
and the ways of sampling in `network`. The cost model, whose unit is work, is in `workload`, and the fixed-point scale
is in `adam`. Small margins and roundings stand where they are used.
"""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Schedule:
    """A schedule holds the hyperparameters that depend on what a learner starts from. Its age runs from 0 to 1."""

    entropy_start: float  # The entropy coefficient at age 0, before it is divided by the root of a game's length.
    entropy_end: float  # The same at age 1. It falls geometrically.
    opening_entropy: float  # What a first decision gets besides at age 0, so that it learns to play every opening.
    shaping_weight: float  # The weight of the shaping advantage at age 0, where the game's own goal has 1.
    shaping_until: float  # The age by which that weight has fallen linearly to 0.
    rivalry: float  # The weight of the rivals' progress in shaping at age 0. At 0, a seat first learns to score at all.
    novelty: float  # The shaping reward for the rarest kind of move, at age 0.
    gae_lambda: float  # The lambda of generalised advantage estimation, for each of a seat's own decisions.
    learning_rate: float  # Its peak, at age 0.
    batch_scale: float  # A step's batch has this many moves, times the root of the course's moves.


FROM_SCRATCH = Schedule(
    entropy_start=0.18,
    entropy_end=0.025,
    opening_entropy=0.08,
    shaping_weight=1.5,
    shaping_until=0.9,
    rivalry=0,
    novelty=0.7,
    gae_lambda=0.85,
    learning_rate=0.006,
    batch_scale=1,
)
FINE_TUNING = replace(
    FROM_SCRATCH,
    entropy_start=0.07,
    entropy_end=0.012,
    opening_entropy=0.03,
    shaping_weight=0.4,
    shaping_until=0.7,
    rivalry=1,
    novelty=0,
    gae_lambda=0.8,
)
# This is for a learner that trusts its guide. It strays seldom, so its signal is faint, and it takes smaller steps.
CAUTIOUS = replace(
    FINE_TUNING,
    entropy_start=0.12,
    entropy_end=0.016,
    opening_entropy=0,
    shaping_weight=0.8,
    shaping_until=1,
    gae_lambda=0.7,
    learning_rate=0.004,
    batch_scale=1.5,
)
# Beyond so many decisions of a seat, a game is long. Each decision then shows so faintly in the result that the
# learner needs less entropy, larger batches and smaller steps, by a factor that grows as the root of the length.
LONG_GAME = 20
MOST_FAINTNESS = 3  # That factor is at most this.
OPENING = 4  # So many of a seat's decisions are its opening, such as a choice of faction.
OPENING_UNTIL = 0.8  # By this age an opening has no more entropy than the rest.

# Advantages. The game's own reward is not discounted.
MAX_ADVANTAGE = 16.0  # Each advantage is clipped to this size. That doesn't bound the sum of a batch's gradients.
SHAPING_HORIZON = 0.1  # The share of a game's rounds over which the shaping reward counts, which sets its discount.
SHORTEST_HORIZON = 8  # It counts over at least so many rounds.
SHAPING_STDS = 4  # The shaping reward is measured in units of so many standard deviations of the lead.
STRUGGLING_AGE = 0.6  # A learner that seldom wins keeps the shaping of this age.
ROUND_REWARD = 0.7  # The shaping reward for lasting a whole game more, in a co-operative game that is seldom won.
RARE_KIND = 1e-4  # The reward for novelty levels off for a kind that is this share of the moves.
COMMON_KIND = 0.03  # A kind that is this share of them gets none.
NOVELTY_UNTIL = 0.7  # The age by which that reward has fallen to 0.
LOOP_COST = 4  # What a move that leads nowhere costs, in entropy coefficients.
REWARD_STDS = 2  # A payoff or a co-operative win is divided by so many of its standard deviations.
MIN_REWARD_SCALE = 0.25  # The least that a co-operative win is divided by, for games that are seldom won.
NEGLIGIBLE = 2e-5  # A logit's gradient is skipped when it is no larger than this.

# AdamW.
LEARNING_RATE_MOVES = 3e6  # A course of so many moves has the schedule's learning rate.
LEARNING_RATE_POWER = 0.15  # The rate falls as this power of the course's length.
SHORTEST_COURSE = 50_000  # It rises no further for fewer moves than this.
AGEING = 0.6  # It also falls by this share over a learner's life.
WARMUP_STEPS = 30  # The learning rate rises linearly over so many steps.
ANNEAL_FROM = 0.3  # From this share of a course, the learning rate falls linearly.
ANNEAL_TO = 0.02  # It stops falling at this share of the peak.
ADAM_BETA1 = 0.9  # The decay of the gradient's first moment.
ADAM_BETA2 = 0.995  # The decay of its second moment.
ADAM_EPSILON = 0.05  # This is large, so that the weights of what is seldom seen take smaller steps.
WEIGHT_DECAY = 0.05  # A step shrinks every weight by this share, times the learning rate.

# Preconditioning.
DAMPED_DIRECTIONS = 32  # So many of the strongest directions among the observation's features are damped.
MOST_DAMPING = 20  # None is divided by more than this.
WHITENING_DAMPING = 0.01  # This share of the hidden units' mean variance is added to that of every direction.
REFRESH_STEPS = 8  # The preconditioner is computed afresh every so many steps.
COVARIANCE_DECAY = 0.7  # The decay, at each of those, of the covariances that it comes from.

# Batches.
MICROBATCHES = 8  # A batch has up to so many parts, whose gradients are summed. This bounds the useful threads.
OPTIMIZER_SHARE = 0.25  # A batch is large enough that the optimizer's step takes at most this share of its work,
LEAST_STEPS = 200  # unless that would leave a course with fewer steps than this.
LENGTH_DECAY = 0.98  # The decay of the moving averages, such as that of a game's length, which sizes the microbatches.

# Budgets, at an effort of 1.
LEAST_MOVES = 2_000_000  # One learner needs only so many moves for the smallest game.
BITS_TO_DOUBLE = 8  # That number doubles with every so many bits of entropy in the features.
LEAGUE_NEEDS = 2  # A league gets so many times what one learner needs,
LEAGUE_WORK = 900e9  # up to this work.
MOST_OVERRUN = 2.5  # While play is unsettled, it may play up to so many times its rounds, within that limit.
LEARNERS = 6  # The strategy `learned` is so many independent leagues.
ENSEMBLE_NEEDS = 1.6  # They share so many times what one learner needs,
ENSEMBLE_WORK = 275e9  # up to this work.
ADAPTING_EFFORT = 0.5  # A setup that starts from shared players gets this share of their work.


@dataclass(frozen=True)
class Shares:
    """This says how a league shares out its work. Tests take a few hundredths more."""

    first: float  # For the first learners.
    race: float  # For the first plans.
    main: float  # For each round's learner.
    challenge: float  # For each round's challenger.
    closing: float  # For one more learner, if the last challenger gained much.
    rounds: int


# The league.
LONG_SHARES = Shares(first=0.05, race=0.18, main=0.27, challenge=0.09, closing=0.12, rounds=2)
SHORT_SHARES = Shares(first=0.12, race=0.26, main=0.46, challenge=0.09, closing=0.12, rounds=1)
LONG_LEAGUE = 60  # A league is long if its work would pay for so many of the least courses.
# The ages at which each kind of course begins and ends.
FIRST_AGES = 0.0, 0.15
RACE_AGES = 0.15, 0.35
FIRST_MAIN_AGES = 0.3, 0.75
MAIN_AGES = 0.6, 1.0
ONLY_MAIN_AGES = 0.3, 1.0
CLOSING_AGES = 0.75, 1.0
CHALLENGE_AGES = 0.5, 1.0
ADAPTING_AGE = 0.4  # A player that has learned before is never younger than this.
MOST_SCRIPTS = 4  # So many of a game's scripts join the pool.
SCRIPT_SHARE = 0.75  # The share of a learner's games that are among a script which it doesn't yet beat by far.
POOL_SHARE = 0.25  # The share of the other games that are among the pool's equilibrium.
EXPLOITED_POOL_SHARE = 0.6  # The same, once a challenger has beaten the learner.
SETTLED = 5  # Play has settled if a challenger surely gains fewer points. It joins the pool if it gains more.
NEAR_EQUILIBRIUM = 0.1  # A member may be saved in place of the equilibrium if none gains this share of a win on it.
MASTERED = 1  # A small game needs no second round if the first challenger surely gains fewer.
SELDOM_WON = 0.01  # A co-operative table that wins less often than this is struggling.

# Plans, and their race.
IGNORED = 0.3  # A player ignores what it chooses less often than this in a game.
SELDOM_TAKEN = 0.6  # It passes over what it chooses at no more than this share of its chances.
UNSEEN = 0.02  # What it has the chance of less often than this may be what an investment unlocks.
FEW_UNLOCKED = 12  # Plans want all such things, unless they are more than this, and so are merely rare.
COUNT_RATIO = 1.25  # The counts that plans want something for grow by this ratio: 1, 2, 3, 4, 5, 6, 7, 9, 12...
COUNTS = 17  # There are so many powers of it.
IDLE = 0.35  # A kind of move leads nowhere if the position comes again after more than this share of its uses.
FEW_DETAILS = 40  # A kind with no items has plans for each first detail, if it has at most so many.
FEW_VALUES = 8  # A column has plans for each value, if it has at most so many.
MIXED_PLANS = 2  # So many plans each take a random half of the items.
PIONEER_TIMES = 6  # A pioneer makes each kind of move that others ignore so many times in a game.
PIONEER_COURSES = 6  # It needs the work of so many of the least courses,
PIONEER_SHARE = 0.55  # and the pioneers have at most this share of the work for the first plans.
PIONEER_SCRIPT_SHARE = 0.25  # The share of its games that are among a script, where its plan would only lose at first.
SAVING_PLANS = 16  # At most so many each save up for one item.
LINES = 3  # So many plans each replay an opening with which random play had a windfall:
WINDFALL = 2  # a gain in progress of so many times what all but the largest fiftieth of moves bring.
RUN_LENGTHS = (3, 4, 5)  # In a game with no `progress`, each replays a run of so many moves that always won.
LINE_DECISIONS = 150_000  # They come from at most so many decisions.
PLAN_SHARE = 0.85  # The chance that a seat follows the plan, at first.
PLAN_HELD = 0.45  # From this share of its first course, that chance falls.
PLAN_RELEASED = 0.75  # By this share it is 0.
IMITATION_WEIGHT = 0.25  # The weight of the cross-entropy by which a network takes a plan's choices for its own.
RUNGS = (12, 4, 2), (8, 2), (6, 2), (4, 2), (2,)  # The entries on each rung, for the races from the largest down.
COURSE_SHARE = 0.025  # An entry needs this share of what one learner does, to show what it is worth,
LEAST_COURSE = 1.5e8  # but at least this work,
ENOUGH_TO_JUDGE = 4.5e9  # and at most this.
SCREENING_SHARE = 0.12  # The share of a race's work that goes to trying plans with no learning.
SCREENING_CUT = 4  # One in so many of them is tried a second time.
NOTABLE_GAIN = 0.02  # A plan that gains less than this share of a win is never named, however sure that is.
JUDGING_SHARE = 0.15  # The share of an entry's work that goes to judging it.
LEAD_WEIGHT = 0.03  # In ranking players, the lead has this weight, in the units of the shaping reward.

# The network at the start. Its width, `HIDDEN_UNITS`, is fixed by that of the compiled vectors.
PRIOR_WEIGHT = 1.0  # At 1 it takes its guide's move about half the time.
TRUST_A_DECISION = 0.35  # A learner that trusts its guide has this prior weight for each of its decisions in a game,
MOST_TRUST = 30.0  # up to this.
INITIAL_STD = 0.5  # The standard deviation that the first layer's pre-activations should roughly have.
INITIAL_BIAS = 0.1  # The first layer's bias.

# Features, which are chosen from a sample of games.
SAMPLE_DECISIONS = 30_000  # The sample has about so many decisions.
SAMPLE_GAMES = 60  # It has at least so many games.
SAMPLE_SHARE = 0.002  # A later sample takes at most this share of the league's work.
SAMPLE_OBSERVATIONS = 4000  # It keeps the observations of up to so many decisions.
SAMPLE_PRIOR_WEIGHT = 1.5  # The sample follows a guide about 60% of the time, a little more than a new learner.
SAMPLE_EPSILON = 0.1  # The share of the sample's moves that are made at random.
LATER_EPSILON = 0.01  # The same, where a learner plays, whose habits the sample should show.
LONG_PILE = 24  # A pile with more cards than this on average is dropped: the others tell as much, for less.
SET_OF_BITS = 128  # A number that reaches this may be a set of bits.
MOSTLY_HIDDEN = 0.5  # A value is hidden if a redeal changes it in over this share of the times that it is unusual.
MAX_AMOUNT_BIT = 20  # Such a number is taken for a set, and not an amount, if it uses a higher bit than this.
MIN_AMOUNT_FILL = 0.5  # It is also a set if its distinct values fill less than this share of what they could.
MAX_TOP_BIT_SHARE = 0.1  # It is also a set if its top bit is on in more than this share of the sample.
MAX_NUMBER_BUCKETS = 128  # A number in the observation is cut into at most so many buckets.
MAX_DETAIL_BUCKETS = 1024  # A move's detail, or a card without a name, is cut into about so many at most.
MAX_ONE_HOT = 40  # A number with more buckets than this has only basis functions that its buckets share.
RAMP_CLIP = 4  # The linear basis function levels off at so many standard deviations from its centre.
TENT_WIDTHS = (4, 16)  # The half-widths of the triangular basis functions, in buckets.
FEW_ROWS = 5  # A table or a board with no more rows or places than this describes nothing.
MOST_DESCRIPTORS = 32  # A table gives at most so many basis functions.
OWN_SCALE = 0.5  # The one-hot of a value that has descriptors is scaled by this, so that they come first.
PLACES_COVERED = 0.7  # A field is taken to hold a place if it takes more than this share of their numbers.
FEW_MOVES = 32  # In a game with `progress`, a kind with no more moves than this needs no afterstates.
MANY_MOVES = 16  # A kind gets none if it usually has more legal moves than this at once.
MOST_TRIED = 1.0  # A kind that doesn't need them gets them too, if it has no more moves than this for each decision.

# Evaluation.
SNAPSHOTS = 0.25, 0.6, 1.0  # The shares of a long course at which its network is kept, for the curve and for Ctrl-C.
CURVE_SHARE = 0.0015  # A point on the learning curve takes about this share of the league's work.
TEST_SHARE = 0.01  # A test takes about this share, and so do a new member's games against the pool.
HASTE = 0.06  # After Ctrl-C, the tests take this share of their usual work.
TEST_LOOKS = 1, 4, 14  # The last test takes so many times that, for as long as it is undecided.
LEAST_GAMES = 40  # An evaluation asks for at least so many games.
MOST_GAMES = 200_000  # It asks for at most so many.
MIN_GREEDY_GAIN = 0.015  # A mixed policy is made nearly greedy only if that gains this share of a win.
