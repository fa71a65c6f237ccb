"""For five rounds each player trains in secret at one of three schools, and then the two fight.

A player scores the square of its lessons at its main school, and two dice: so it pays to keep to one.

- dominant: the Sword scores twice that.
- cycle: the Sword beats the Bow, the Bow the Pike, and the Pike the Sword, by 40.
- equal: the Sword and the Bow score twice that.
- clans: the Hill clan scores twice at the Bow, and the Coast clan three times at the Pike.
"""

from evenhand import Array, BaseRules, BaseState, Game, Stream, declare, metric, setting, size, strategy

SCHOOLS = ["Sword", "Bow", "Pike"]
SWORD, BOW, PIKE = range(3)
DOMINANT, CYCLE, EQUAL, CLANS = range(4)
HILL, COAST = range(2)


class Rules(BaseRules):
    handicap: int = setting(0, "points for the Coast", 0, 50)


class State(BaseState):
    dice: Stream
    deal: Stream
    lessons: Array[Array[int]] = declare(size(2, 3), per=("seat", "item"), seen_by="owner", among=[0])
    points: Array[int] = metric("points")


def setup(state, rules):
    if rules.mode == CLANS:
        state.deal_factions(state.deal, 2)


def legal(state, rules, moves):
    for school in range(3):
        moves.add(school)


def main_school(state, seat):
    return max(range(3), key=lambda school: state.lessons[seat][school])


def worth(state, rules, seat, school):
    if rules.mode == CLANS:
        return 1 + (school == BOW if state.faction[seat] == HILL else 2 * (school == PIKE))
    return 1 + (school == SWORD and rules.mode != CYCLE) + (school == BOW and rules.mode == EQUAL)


def apply(state, rules, move):
    state.lessons[state.seat][move] += 1
    if state.round < 5 or state.seat == 0:
        state.pass_turn()
        return
    for seat in range(2):
        school = main_school(state, seat)
        state.points[seat] = worth(state, rules, seat, school) * state.lessons[seat][school] ** 2
        state.points[seat] += 40 * (rules.mode == CYCLE and main_school(state, 1 - seat) == (school + 1) % 3)
        state.points[seat] += state.dice.roll(12) + state.dice.roll(12)
        state.points[seat] += rules.handicap * (state.faction[seat] == COAST)
    state.finish(state.best(state.points))


@strategy
def soldier(state, rules, mind, moves):
    """Keeps to the Bow."""
    return BOW if BOW in moves else moves[0]


GAME = Game(
    title="Schools",
    state=State,
    rules=Rules,
    setup=setup,
    legal=legal,
    apply=apply,
    modes=["dominant", "cycle", "equal", "clans"],
    cooperative=False,
    factions=lambda rules, tables: ["Hill", "Coast"] if rules.mode == CLANS else [],
    faction_word="clan",
    items=lambda rules, tables: SCHOOLS,
    move_has_item=lambda state, rules, move, item: move == item,
)
