"""The review app, used in Chromium as a person would."""

import re
import threading

import pytest
from mockportal import COURSES, UNTHROTTLED, S, bullets, facts, labels, link, page
from playwright.sync_api import expect
from rdflib import Graph, Namespace
from reviewing import browsing, reviewing
from test_questions import CRAFTS, add_crafts

from ontocrawl.cli.demo.server import serve

EDU = Namespace("urn:ontocrawl:ontology:education#")
expect.set_options(timeout=30_000)


@pytest.fixture
def tab():
    with browsing() as opened:
        yield opened


def go(tab, name):
    tab.get_by_role("navigation", name="Main").get_by_role("link", name=name).click()
    tab.wait_for_url(re.compile(name.lower()))


def row(tab, text):
    return tab.locator("[data-row]", has_text=text).first


def told(tab, text):
    expect(tab.get_by_role("status")).to_contain_text(text)


def downloaded(tab, number):
    go(tab, "Downloads")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Turtle").nth(number).click()
    return Graph().parse(download.value.path(), format="turtle")


def test_place_reject_undo_recrawl_and_export_on_the_demo(run, tab):
    def crawl():
        done = run.ontocrawl("crawl", url, "--ontology", "education", "-o", "o.ttl", *UNTHROTTLED)
        assert done.returncode == 0, done.output
        return Graph().parse(run.folder / "o.ttl")

    with serve() as url:
        assert labels(crawl(), EDU.Research_Group) == []
        with reviewing(run) as app:
            tab.goto(app.url)
            go(tab, "Collections")
            clubs = row(tab, "Student clubs")
            expect(clubs).to_contain_text("left out")
            clubs.get_by_label("Class").select_option(label="Research Group")
            clubs.get_by_role("button", name="Use as this class").click()
            told(tab, "+6 entities")

            go(tab, "Entities")
            tab.get_by_role("link", name="Research Group 6").click()
            row(tab, "Chess Society").get_by_role("button", name="Reject").click()
            told(tab, "Rejected Chess Society")
            tab.get_by_role("button", name="Undo").click()
            told(tab, "Undone: Rejected Chess Society")
            row(tab, "Rowing Club").get_by_role("button", name="Reject").click()
            told(tab, "Rejected Rowing Club")

            groups = labels(crawl(), EDU.Research_Group)
            assert (len(groups), "Chess Society" in groups, "Rowing Club" in groups) == (
                5,
                True,
                False,
            )
            tab.reload()
            expect(row(tab, "Rowing Club").get_by_role("button", pressed=True)).to_have_text(
                "Rejected"
            )
            assert labels(downloaded(tab, 0), EDU.Research_Group) == groups
    assert run.ontocrawl("export", "-o", "e.ttl").returncode == 0
    assert Graph().parse(run.folder / "e.ttl").isomorphic(Graph().parse(run.folder / "o.ttl"))


def test_a_question_is_answered_and_a_collection_is_changed_beside_its_page(run, tab):
    add_crafts(run.portal)
    run.graph()
    with reviewing(run) as app:
        tab.goto(app.url)
        question = tab.get_by_role("region", name="Question")
        expect(question).to_contain_text("Pontoon Varnishing")
        question.get_by_label("Class").select_option(label="Course")
        question.get_by_role("button", name="Yes, all of them").click()
        told(tab, "+25 entities")
        expect(tab.locator(".classes tr", has_text="Course").locator(".number")).to_have_text("30")

        go(tab, "Decisions")
        tab.get_by_role("link", name="Zork").click()
        tab.get_by_role("link", name="Next").click()
        expect(tab.locator("tbody th")).to_have_text(CRAFTS[20:])
        stored, preview = (tab.get_by_role("region", name=x) for x in ("Stored page", "Preview"))
        expect(stored.locator(".in-name")).to_have_text(CRAFTS)
        tab.get_by_label("What Quux l is").select_option(label="credits")
        expect(preview).to_contain_text("credits: filled")
        tab.get_by_label("What Quux l is").select_option(label="Ignore it")
        stored.get_by_role("button", name="7", exact=True).click()
        tab.get_by_label("What 7 is").select_option(label="credits")
        expect(preview).to_contain_text("credits: filled 24 of 25")
        expect(tab.locator("tbody .new")).to_have_text(["21", "22", "23", "24", "25"])
        preview.get_by_text("1 row fails").click()
        expect(preview).to_contain_text("Oar Mending: cannot read “soon”")
        stored.get_by_role("button", name="Frob").click()
        expect(preview).to_contain_text("in none of the marked rows")
        preview.get_by_role("button", name="Save 2 changes").click()
        told(tab, "filled 24 of 25")
    assert ("Oar Carving", "7") in facts(run.graph(), S.credits)


def test_with_several_portals_undo_asks_and_names_the_portal(run, tab, elsewhere):
    run.graph()
    run.graph(url=elsewhere.url)
    with reviewing(run) as app:
        tab.goto(app.url)
        tab.get_by_role("link", name="entities").first.click()
        row(tab, "Rope Making").get_by_role("button", name="Reject").click()
        told(tab, "Rejected Rope Making")
        tab.keyboard.press("u")
        expect(tab.get_by_role("dialog")).to_contain_text("Rope Making” on 127.0.0.1?")
        tab.get_by_role("button", name="No").click()
        expect(row(tab, "Rope Making").get_by_role("button", pressed=True)).to_have_text("Rejected")


def test_keys_judge_one_row_after_another_and_a_whole_filter(run, tab):
    run.graph()
    with reviewing(run) as app:
        tab.goto(f"{app.url[:-1]}{app.portal}entities?class={S.Course.replace('#', '%23')}")
        for key in "jarru":  # at once, without waiting for each
            tab.keyboard.press(key)
        told(tab, "Undone: Rejected Lighthouse Optics")
        pressed = tab.get_by_role("button", pressed=True)
        expect(pressed).to_have_text(["Accepted", "Rejected"])
        tab.get_by_role("link", name="undecided 3").click()
        tab.wait_for_url(re.compile("undecided"))
        tab.keyboard.press("R")  # as `r` comes with Caps Lock
        expect(tab.get_by_role("dialog")).to_contain_text("Reject all 3 entities of 127.0.0.1")
        tab.keyboard.press("Enter")
        tab.keyboard.press("A")
        tab.get_by_role("button", name="Yes").click()
        told(tab, "Accepted 3 entities")
        strict = downloaded(tab, 1)
    assert labels(strict, S.Course) == sorted(set(COURSES) - {"Celestial Navigation"})
    assert labels(strict, S.Teacher) == []


def test_quick_clicks_are_all_saved_and_undoing_tells_what_holds(run, tab):
    run.graph()
    with reviewing(run) as app:
        tab.goto(f"{app.url[:-1]}{app.portal}entities")
        tab.get_by_role("button", name="Accept", exact=True).evaluate_all(
            "buttons => [...buttons.slice(0, 6), buttons[5]].forEach(each => each.click())"
        )
        expect(tab.get_by_role("button", pressed=True)).to_have_count(6)
        row(tab, "Bell Founding").get_by_role("button", name="Reject").click()
        told(tab, "Rejected Bell Founding")
        go(tab, "Decisions")
        expect(tab.locator("main .row")).to_have_count(7)
        accepted = tab.locator("main .row").filter(has=tab.get_by_text("Accepted Bell Founding"))
        expect(accepted).to_contain_text("Overruled by the later “Rejected Bell Founding”")
        accepted.get_by_role("button", name="Undo").click()
        accepted.get_by_role("button", name="Redo").click()
        told(tab, "Overruled by the later")
        accepted.get_by_role("link").click()
        expect(tab.locator("h1")).to_contain_text("Bell Founding")


def test_a_faulty_query_is_marked_and_back_returns_to_the_last_results(run, tab):
    def ask(query):
        tab.get_by_label("Query").fill(query)
        tab.get_by_role("button", name="Run", exact=True).click()

    run.graph()
    with reviewing(run) as app:
        tab.goto(f"{app.url}sparql")
        ask("SELECT (CONCAT('=', ?name) AS ?x) { ?c a :Course ; rdfs:label ?name } ORDER BY ?x")
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Download CSV").click()
        assert download.value.path().read_text().splitlines()[:2] == ["x", "'=Bell Founding"]
        ask("SELECT * {\n ?c a :Course\n ?c rdfs:label ?name }")
        expect(tab.get_by_role("alert")).to_contain_text("Line 2, column 14: a dot is missing")
        expect(tab.locator("pre")).to_have_text("?c a :Course▸")
        tab.go_back()
        expect(tab.locator("tbody tr")).to_have_count(len(COURSES))
        expect(tab.get_by_role("button", name="Run", exact=True)).to_be_visible()


def test_an_entity_is_corrected_merged_and_split_on_its_page(run, tab):
    run.graph()
    with reviewing(run) as app:
        tab.goto(f"{app.url[:-1]}{app.portal}entities")
        tab.get_by_role("link", name="Rope Making").click()
        expect(tab.locator("svg.wide")).to_contain_text("Oona Trevisick")
        credits = row(tab, "Credits: 3")
        expect(credits.get_by_role("link")).to_have_attribute(
            "href", f"{run.portal.url}/courses/rope-making"
        )
        credits.get_by_text("Edit", exact=True).click()
        for value, news in (("many", "does not fit credits"), ("4", "Corrected Rope Making")):
            credits.get_by_label("The right value").fill(value)
            credits.get_by_role("button", name="Save").click()
            told(tab, news)
        tab.locator("svg.wide a").first.click()
        tab.get_by_label("Merge into").fill("yusuf pendarves")
        tab.get_by_role("button", name="Merge into it").click()
        expect(tab.locator("h1")).to_contain_text("Yusuf Pendarves")
        graph = downloaded(tab, 0)
        assert ("Rope Making", "4") in facts(graph, S.credits)
        assert ("Rope Making", "Yusuf Pendarves") in facts(graph, S.taughtBy)

        go(tab, "Entities")
        tab.get_by_role("link", name="Sail Repair").click()
        tab.get_by_role("link", name="Split…").click()
        tab.get_by_role("checkbox").last.check()
        tab.get_by_role("button", name="Split them off").click()
        told(tab, "Split Sail Repair in two")
        assert labels(downloaded(tab, 0), S.Course).count("Sail Repair") == 2


def test_a_pages_script_stays_text_on_every_page(run, tab):
    attack = "<script>alert(1)</script> Knots <img src=x onerror=alert(2)>"
    escaped = attack.replace("<", "&lt;")
    entries = [link(name, "javascript:alert(3)") for name in (escaped, *COURSES)]
    run.portal.pages["/courses/"] = page(
        f"{escaped} Courses", "<h2>Courses</h2>" + bullets(entries)
    )
    run.portal.pages["/"] = page("Welcome", link(escaped, "/more"))
    assert attack in labels(run.graph(), S.Course)
    with reviewing(run) as app:
        home = app.url[:-1] + app.portal
        tab.goto(home + "entities")
        row(tab, attack).get_by_role("button", name="Accept").click()
        told(tab, attack)
        visited = [home + "entities", home + "collections", home + "tree", app.url + "decisions"]
        visited.append(app.url + "sparql?query=SELECT * { ?s rdfs:label ?o }")
        visited.append(app.url[:-1] + row(tab, attack).locator("a.value").get_attribute("href"))
        tab.goto(home + "collections?text=Knots")
        visited.append(app.url[:-1] + tab.locator("article h2 a").first.get_attribute("href"))
        for url in visited:
            tab.goto(url)
            expect(tab.locator("main")).to_contain_text("<script>alert(1)</script>")
            assert tab.locator("main script, main img, a[href^=javascript]").count() == 0


def test_the_unified_form_asks_the_library_and_ranks_the_answers(run, tab):
    with serve() as url:
        asked = ("--ontology", "books", "--where", "pages < 100", *UNTHROTTLED)
        assert run.ontocrawl("search", url + "library/", *asked).returncode == 0
        with reviewing(run) as app:
            tab.goto(app.url + "search")
            tab.get_by_label("Has author", exact=True).fill("Calloway")
            tab.get_by_label("pages up to").fill("140")
            tab.get_by_role("button", name="Search").click()
            names = tab.locator("tbody th")
            expect(names).to_have_count(2)
            assert set(names.all_inner_texts()) == {
                "A Short History of Tides",
                "Sea Charts for Beginners",
            }


def test_a_source_that_hangs_is_said_not_to_have_answered(run, tab):
    released = threading.Event()
    box = '<label>Title <input type="search" name="title"></label><button>Search</button>'
    run.portal.pages["/"] = page("Library", f'<form action="/find">{box}</form>')
    titles = (link(f"Tides of the {sea}", f"/b/{sea}") for sea in ("North", "South", "West"))
    found = page("Books", bullets(titles))
    run.portal.fallback = lambda _: found
    asked = ("--ontology", "books", "--where", "title contains Tides", *UNTHROTTLED)
    assert run.ontocrawl("search", run.portal.url, *asked).returncode == 0
    run.portal.fallback = lambda path: ("find" in path and released.wait(60) and "late") or ""
    with reviewing(run, "-s", "DOWNLOAD_TIMEOUT=1", "-s", "RETRY_TIMES=0") as app:
        tab.goto(app.url + "search")
        tab.locator("main input[name^=is]").first.fill("Tides")
        tab.get_by_role("button", name="Search").click()
        expect(tab.get_by_role("alert")).to_contain_text("timed out")
    released.set()
