from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.frontier.priority_queue import PriorityQueue


@given(st.lists(st.tuples(st.integers(0, 9), st.none() | st.integers(0, 5)), max_size=150))
def test_the_best_is_the_first_to_come_of_those_with_the_highest_priority(changes):
    ranking, model = PriorityQueue(), {}
    for key, priority in changes:
        if priority is None:
            ranking.discard(key)
            model.pop(key, None)
        else:
            ranking.put(key, priority)
            model[key] = priority
        assert ranking.best() == max(model.items(), key=lambda item: item[1], default=None)
    assert list(ranking) == list(model.items())
