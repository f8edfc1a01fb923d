from operator import attrgetter

from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.navigation.frontier import MAX_REPEATS, Frontier, Lead


def lead(key, score, pattern="p"):
    return Lead(key, key, score, pattern)


def drain(frontier):
    while best := frontier.peek():
        yield frontier.take(best.key)


@given(st.lists(st.tuples(st.sampled_from("abcdefgh"), st.floats(0.1, 1), st.sampled_from("xyz"))))
def test_each_link_is_served_once_at_its_best_score_and_best_first(offers):
    frontier = Frontier(attrgetter("score"))
    for offer in offers:
        frontier.offer(lead(*offer))
    served = list(drain(frontier))
    best = {key: max(s for k, s, _ in offers if k == key) for key, _, _ in offers}
    assert sorted((each.key, each.score) for each in served) == sorted(best.items())
    assert [each.score for each in served] == sorted(best.values(), reverse=True)


def test_a_review_ranks_the_waiting_links_by_their_present_worth():
    worth = {"news": 0.6, "staff": 0.5, "shop": 0.4}
    frontier = Frontier(lambda each: worth[each.key])
    for key in worth:
        frontier.offer(lead(key, 0.5, key))
    worth |= {"news": 0.1, "shop": 0.9}
    frontier.review()
    assert [each.key for each in drain(frontier)] == ["shop", "staff", "news"]


def test_links_are_left_when_those_like_them_only_repeat():
    frontier = Frontier(attrgetter("score"))
    frontier.offer(lead("news", 0.6, "news"))
    frontier.offer(lead("staff", 0.5, "staff"))
    for _ in range(MAX_REPEATS):
        frontier.report(lead("older news", 0.6, "news"), productive=False, is_repeat=True)
    assert [each.key for each in drain(frontier)] == ["staff"]
