"""What a crawl's summary advises."""

import pytest
from sites import COURSES, Website, card, classes, fields, grid, slug

from ontocrawl.graph.gaps.unplaced import unplaced_tables
from ontocrawl.hints import WORKSPACE, Launch, commands_for
from ontocrawl.portals import Portal
from ontocrawl.summary import Summary

CARDS = grid(card(name, "Monday", f"B{n}") for n, name in enumerate(COURSES))


def summary_of(site):
    findings = site.read(classes("Course")).findings
    return Summary("", unplaced=unplaced_tables(findings))


@pytest.mark.parametrize(
    ("title", "heading"),
    [("Autumn", "Voyages"), ("Autumn", "Voyages ¶"), ("Voyages", "Table of Contents")],
)
def test_the_title_to_add_as_a_label_says_something(title, heading):
    site = Website().section(title, f"<h2>{heading}</h2>{CARDS}")
    assert [each.title for each in summary_of(site).unplaced] == ["Voyages"]


@pytest.mark.parametrize("layout", ["list", "pages"])
def test_no_title_is_made_up_where_the_site_has_no_words(layout):
    site = Website()
    if layout == "list":
        site.section("Table of Contents", CARDS)
    for n, name in enumerate(COURSES if layout == "pages" else ()):
        site.page(f"/{slug(name)}", name, fields({"Room": f"B{n}"}))
    assert [each.title for each in summary_of(site).unplaced] == [""]


@pytest.mark.parametrize(
    ("cause", "remedy"),
    [
        ("max_pages=6 was reached", "; deny sections, or give --max-pages 60"),
        ("max_minutes=2 was reached", "; deny sections, or give --max-minutes 20"),
        ("interrupted; the same command resumes", ""),
    ],
)
def test_an_early_stop_names_its_remedy(cause, remedy):
    portal = Portal("http://x.test/", "education", max_pages=6, max_minutes=2)
    summary = Summary("", stopped_by=cause, commands=commands_for(portal, Launch(WORKSPACE), cause))
    assert f"Stopped early: {cause}{remedy}" in summary.lines()
    assert cause + remedy in summary.diagnosis()
