from types import SimpleNamespace

from evenhand.simcore.kernel.item_spans import SLOTS, ItemSpans, span_finder


def spans_by(move_has_item):
    find, spans = span_finder(SimpleNamespace(move_has_item=move_has_item)), ItemSpans()
    return lambda move, state=None: find(spans, state, None, move, 12)


def test_a_span_holds_just_the_items_of_a_move_however_many_moves_share_a_slot():
    span = spans_by(lambda state, rules, move, item: item in (move % 17, move % 19))
    for move in [*range(SLOTS + 50), *range(50)]:
        own = [item for item in (move % 17, move % 19) if item < 12]
        assert span(move) == ((min(own), max(own) + 1) if own else (0, 0))


def test_a_move_is_looked_into_once():
    asked = []
    span = spans_by(lambda state, rules, move, item: asked.append(item) or item == move)
    assert [span(3), span(3)] == [(3, 4)] * 2
    assert len(asked) == 12


def test_nothing_is_remembered_where_the_state_may_matter():
    for has_item in (
        lambda table, rules, move, item: table[move] == item,
        lambda table, rules, move, item: any(table[move] == item for _ in "a"),
    ):
        assert spans_by(has_item)(0, [5]) == (0, 12)
