"""What a crawl says is probably missing, and the commands that it gives for that."""

import json
import re
import shlex

import pytest
from advising import BERTHS, add_berths
from mockportal import SCHOOL, UNTHROTTLED, S, labels
from rdflib import Graph
from reviewing import reviewing
from sites import COURSES, PEOPLE, Website, attribute, bullets, classes, fields, link, slug, table

from ontocrawl.graph.gaps.finding import find_gaps
from ontocrawl.graph.gaps.model import Commands
from ontocrawl.hints import WORKSPACE, Launch, commands_for
from ontocrawl.portals import Portal, portal_from

TERMS = classes("Course") + attribute("credits", "Course", "integer")
LISTED = table(["Course", "Credits"], [(name, n + 1) for n, name in enumerate(COURSES)])


def gaps(site, terms=TERMS):
    found = find_gaps(site.read(terms).findings, Commands(), lambda url: True)
    return {gap.kind: gap for gap in found}


def test_a_whole_graph_has_no_gaps():
    assert gaps(Website().section("Courses", f"<p>6 courses</p>{LISTED}")) == {}


@pytest.mark.parametrize(
    "total", ["249 rows", "Showing 1–6 of 249", "Mostrando 1 a 6 de 249", "249 courses"]
)
def test_a_stated_total_is_held_against_what_was_found(total):
    text = gaps(Website().section("Courses", f"<p>{total}</p>{LISTED}"))["total"].text
    assert re.fullmatch(r'/courses says ".*249.*", and 6 Course were found', text)


@pytest.mark.parametrize("text", ["2026 Courses", "249 visitors", "Call 555-1234 or 249"])
def test_other_numbers_are_no_totals(text):
    assert gaps(Website().section("Courses", f"<p>{text}</p>{LISTED}")) == {}


def test_a_pager_that_was_not_read_is_named():
    site = Website().section("Courses", f'{LISTED}<a rel="next" href="/courses/?page=2">Next</a>')
    assert gaps(site)["pager"].text.endswith("such as https://site.example/courses/?page=2")


@pytest.mark.parametrize(
    ("withheld", "remedy"),
    [("/courses/?page=*", "ontocrawl crawl --trust"), ("/cart", "ontocrawl explain")],
)
def test_trust_is_offered_only_for_a_pager_that_was_withheld(withheld, remedy):
    site = Website().section("Courses", f'{LISTED}<a rel="next" href="/courses/?page=2">Next</a>')
    found = find_gaps(site.read(TERMS).findings, Commands(), lambda url: True, [withheld])
    assert next(gap.command for gap in found if gap.kind == "pager").startswith(remedy)


@pytest.mark.parametrize(("last", "is_told"), [(COURSES[-1], False), ("Net Mending", True)])
def test_the_pager_of_a_list_in_another_order_is_no_gap(last, is_told):
    rows = [(name, n + 1) for n, name in enumerate([*COURSES[:-1], last])][::-1]
    varied = table(["Course", "Credits"], rows) + '<a rel="next" href="?by=x&page=2">Next</a>'
    site = Website().section("Courses", LISTED).page("/courses/?by=x", "Courses", varied)
    assert ("pager" in gaps(site)) is is_told


def test_a_total_is_quoted_in_whole_words():
    site = Website().section("Courses", f"<p>Showing 6 of 80 courses</p>{LISTED}")
    assert '"6 of 80 courses"' in gaps(site)["total"].text


def test_an_empty_property_and_an_unread_value_are_named():
    details = {x: fields({"Credits": n or "as agreed"}) for n, x in enumerate(COURSES)}
    found = gaps(Website().catalogue("Courses", details), TERMS + attribute("room", "Course"))
    assert found["property"].text.startswith("No Course has room")
    assert '1 text could not be read as credits, such as "as agreed"' in found["value"].text


def test_subclasses_that_got_nothing_are_named():
    terms = classes("Person") + classes("Bosun", under="Person")
    gap = gaps(Website().section("People", bullets(PEOPLE)), terms)["subclass"]
    assert gap.text.startswith("6 things are only Person, and may be Bosun")


@pytest.mark.parametrize("heading", ["A", "Sort by", "Contents"])
def test_a_list_is_named_so_that_a_user_knows_it(heading):
    cards = bullets(link(name, "/v/") for name in COURSES)
    site = Website().section("Voyages", f"<h2>{heading}</h2>{cards}")
    for name in COURSES:
        site.page(f"/v/{slug(name)}", name, fields({"Berth": name[0]}))
    texts = [gap.text for gap in gaps(site, classes("Invoice")).values()]
    assert any('the list "Voyages" of 6 on /voyages (Marine Ecology;' in text for text in texts)


def test_the_gaps_come_first_everywhere_and_their_commands_mend_them(run, portal):
    add_berths(portal)
    where = "--workspace", "my space"
    command = "crawl", portal.url, "--ontology", SCHOOL, "-o", "out.nt", *where, *UNTHROTTLED
    lines = run.ontocrawl(*command).output.partition("pages read\n")[2].splitlines()
    assert lines[0] == "Probably missing:"
    (report,) = (run.folder / "my space" / "reports").iterdir()
    (gap,) = (
        x for x in json.loads(report.read_text())["figures"]["missing"] if x["kind"] == "class"
    )
    assert f"  - {gap['text']}: {gap['command']}" in lines
    assert run.ontocrawl(*shlex.split(gap["command"])[1:]).returncode == 0
    run.ontocrawl("export", "-o", "out.nt", *where)
    assert labels(Graph().parse(run.folder / "out.nt"), S.Course) == sorted(BERTHS)


def test_review_shows_them(run, portal):
    add_berths(portal)
    run.graph()
    with reviewing(run) as app:
        shown = app.request("GET", app.portal)[1].partition("Your classes")[2]
    assert re.search(r"Course\s*</th>\s*<td class=.number.>0<.*?>Berths</a>", shown, re.S)


def test_a_suggested_crawl_keeps_the_gates():
    portal = Portal("http://x.test/", "education", expect=(("Course", 40), ("Person", 2)))
    assert " --expect Course=40,Person=2 " in commands_for(portal, Launch(WORKSPACE), "").crawl()


def test_a_suggested_crawl_adds_to_a_portals_lists_and_holds_no_secret(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    entry = '[portals.north]\nurl = "x.test"\nontology = "education"\ntrust = ["/a"]\ndeny = ["/b"]'
    (tmp_path / "portals.toml").write_text(entry)
    given = {"portal": "north", "render": "never", "cookies": "sid=s3cret", "fresh": "true"}
    commands = commands_for(portal_from(given), Launch(WORKSPACE, "n.nt", ("RETRY_TIMES=1",)), "")
    assert commands.crawl("--trust", "/c/*") == (
        "ontocrawl crawl north --render never --cookies '${COOKIES}' --config portals.toml -o n.nt "
        "--trust /a --trust '/c/*' -s RETRY_TIMES=1"
    )
