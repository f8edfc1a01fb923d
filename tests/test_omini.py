"""Omini's parts, one by one."""

from ontocrawl.page.parser import parse_page
from ontocrawl.page.records import separators
from ontocrawl.page.records.cuts import Cutter, refine
from ontocrawl.page.records.omini import fan_out, object_rich_subtrees, size_increase, tag_counter


def subtree(html):
    page = parse_page(html)
    return page, next(node for node in page.nodes if node.element.get("id") == "s")


def ranking(heuristic, content, tag="div"):
    around = "<table><tr>" * (tag == "td")
    return heuristic(*subtree(f"{around}<{tag} id=s>{content}</{tag}>"))


def test_the_three_measures_of_a_subtree():
    page, node = subtree("<ul id=s><li>aaaa<li><b>bb</b>bb<li>cccc</ul>")
    assert (fan_out(node), size_increase(page, node), tag_counter(page)(node)) == (3, 8, 5)


def test_the_smallest_subtree_with_the_objects_beats_menus_and_its_ancestors():
    menu = "<ul>" + "<li><a href=/>Go</a>" * 9 + "</ul>"
    objects = "<p><b>A title</b> and a good deal of text about the object</p>" * 6
    page, node = subtree(f"{menu}<h1>Results</h1><div id=s>{objects}</div><hr><p>End</p>")
    assert object_rich_subtrees(page, 3)[0] is node


def test_sd_prefers_the_tag_with_even_text_between():
    content = "".join(f"<hr>{'x' * n}<br>{'y' * (20 - n)}" for n in (1, 15, 4, 18))
    assert ranking(separators.standard_deviation, content) == ["hr", "br"]


def test_rp_prefers_the_tag_that_is_always_in_its_pair():
    content = "<p><i>x</i></p><h3><a>x</a></h3>" * 3 + "<p>x<i>x</i></p>" * 2
    assert ranking(separators.repeating_pattern, content) == ["h3", "p"]


def test_ips_depends_on_the_root():
    content = "<p>x</p><hr>x"
    assert ranking(separators.identifiable_path_separator, content) == ["p", "hr"]
    assert ranking(separators.identifiable_path_separator, content, "td") == ["hr", "p"]


def test_sb_takes_the_first_tag_of_the_commonest_pair():
    assert ranking(separators.sibling_tag, "<h1>x</h1>" + "<h3>x</h3><p>x</p>" * 3)[0] == "h3"


def test_pp_takes_the_commonest_path_and_then_the_longest():
    content = "<p>x</p><h3><a><b>x</b></a></h3>" * 3 + "<ul><li><a><b>x</b></a></ul>"
    assert ranking(separators.partial_path, content) == ["h3", "p", "ul"]


def test_the_combination_is_the_chance_that_any_heuristic_is_right(monkeypatch):
    heuristics = {lambda *_: ["a", "b"]: (0.6, 0.2), lambda *_: ["b", "a"]: (0.5, 0.0)}
    monkeypatch.setattr(separators, "HEURISTICS", heuristics)
    odds = separators.separator_odds(None, None)
    assert {tag: round(value, 2) for tag, value in odds.items()} == {"a": 0.6, "b": 0.6}


def test_refinement_drops_pieces_that_are_not_like_the_others():
    objects = "<hr><a href=/x>A title</a><p>Some words on it</p>" * 4
    page, node = subtree(f"<div id=s><h2>Results</h2>{objects}<hr><small>© 2031</small></div>")
    marks = {child for child in node.children if child.tag == separators.best_separator(page, node)}
    assert [page.size(*cut[:2]) for cut in refine(page, Cutter(page).runs(node, marks))] == [23] * 4
