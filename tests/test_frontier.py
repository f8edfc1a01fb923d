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
    frontier = Frontier()
    for offer in offers:
        frontier.offer(lead(*offer))
    served = list(drain(frontier))
    best = {key: max(s for k, s, _ in offers if k == key) for key, _, _ in offers}
    assert sorted((each.key, each.score) for each in served) == sorted(best.items())
    assert [each.score for each in served] == sorted(best.values(), reverse=True)


def test_what_pages_yield_re_scores_the_links_that_wait():
    frontier = Frontier()
    frontier.offer(lead("news", 0.6, "news"))
    frontier.offer(lead("staff", 0.5, "staff"))
    frontier.report(lead("older news", 0.6, "news"), productive=False)
    assert frontier.peek().key == "staff"
    for _ in range(MAX_REPEATS):
        frontier.report(lead("still older news", 0.6, "news"), productive=False, is_repeat=True)
    assert [each.key for each in drain(frontier)] == ["staff"]
