"""`scrapy crawl portal`, end to end."""

import signal
import sqlite3
import threading

import pytest
from mockportal import (
    COURSES,
    SCHOOL,
    TEACHERS,
    Reply,
    S,
    bullets,
    facts,
    labels,
    link,
    page,
    school_pages,
)
from rdflib import OWL, PROV, RDF, RDFS, XSD, Graph, Literal, URIRef

ROPES = URIRef("urn:ontocrawl:127.0.0.1:rope-making")


def test_a_portal_becomes_a_graph(run, portal):
    graph = run.graph()
    assert labels(graph, S.Course) == sorted(COURSES)
    assert labels(graph, S.Teacher) == TEACHERS
    assert labels(graph, S.Person) == []
    assert facts(graph, S.taughtBy) == {(name, by) for name, (_, by) in COURSES.items()}
    assert facts(graph, S.teaches) == {(by, name) for name, (_, by) in COURSES.items()}
    assert graph.value(ROPES, S.credits) == Literal("3", datatype=XSD.integer)
    assert set(map(str, graph[ROPES : PROV.wasDerivedFrom])) == {
        portal.url + "/courses/",
        portal.url + "/courses/rope-making",
    }
    assert (S.Course, RDF.type, OWL.Class) in graph
    assert len(portal.log) == len(set(portal.log))


def test_classes_crop_the_graph(run):
    graph = run.graph(classes="Person")
    assert labels(graph, S.Teacher) == TEACHERS
    assert labels(graph, S.Course) == []


def test_known_things_keep_their_iris(run, tmp_path):
    oona = URIRef("http://staff.example/17")
    (tmp_path / "known.ttl").write_text(
        f'<{oona}> a <{S.Teacher}> ; <{RDFS.label}> "Oona Trevisick" .'
    )
    assert run.graph(known="known.ttl").value(ROPES, S.taughtBy) == oona


def test_the_same_portal_gives_the_same_file(run, tmp_path):
    run.graph("-s", "ONTOCRAWL_BASE_IRI=https://data.example/id/")
    first = (tmp_path / "out.nt").read_text()
    run.graph("-s", "ONTOCRAWL_BASE_IRI=https://data.example/id/", fresh="true")
    assert (tmp_path / "out.nt").read_text() == first
    assert "<https://data.example/id/rope-making>" in first


def test_links_that_name_a_class_come_first_and_the_tree_is_recorded(run, portal, tmp_path):
    run.graph("-s", "CONCURRENT_REQUESTS=1")
    assert portal.log[:4] == ["/robots.txt", "/", "/courses/", "/teachers/"]
    assert portal.log[-2:] == ["/about", "/sitemap.xml"]
    with sqlite3.connect(next(tmp_path.glob(".ontocrawl/*.sqlite"))) as db:
        query = "SELECT parent, link_text FROM visits WHERE url LIKE '%/rope-making'"
        assert db.execute(query).fetchall() == [(portal.url + "/courses/", "Rope Making")]


def test_frames_refreshes_and_link_elements_are_followed(run, portal):
    portal.pages["/"] = '<meta content="0; URL=frames.html" http-equiv="Refresh">'
    portal.pages["/frames.html"] = '<frameset><frame src="inner.html"></frameset>'
    portal.pages["/inner.html"] = '<link rel="contents" href="/about"><p>Hello</p>'
    assert labels(run.graph(), S.Course) == sorted(COURSES)


def test_pagination_is_followed_to_its_end(run, portal):
    trades = [
        f"{kind} {trade}"
        for kind in ("Basic", "Further")
        for trade in ("Caulking", "Tarring", "Rigging", "Sculling", "Splicing", "Mooring")
    ]
    for n in range(4):
        rows = "".join(f"<tr><td>{name}<td>4" for name in trades[3 * n : 3 * n + 3])
        more = link("›", f"/list?p={n + 1}").replace("<a", '<a rel="next"') * (n < 3)
        path = f"/list?p={n}" if n else "/courses/"
        portal.pages[path] = page(
            "Courses", f"<table><tr><th>Course<th>Credits{rows}</table>{more}"
        )
    assert labels(run.graph(), S.Course) == sorted(trades)


def add_translation(portal, code):
    """The whole portal once more below /`code`/, which every page offers first."""
    for path, html in list(portal.pages.items()):
        mirror = html.replace('href="/', f'href="/{code}/').replace('lang="en"', f'lang="{code}"')
        portal.pages[f"/{code}{path}"] = mirror
        switch = f'<a hreflang="{code}" href="/{code}{path}">Courses in {code}</a>'
        about = bullets(f"Quay {n}" for n in range(20))
        portal.pages[path] = html.replace("<nav>", "<nav>" + switch) + f"<footer>{about}</footer>"


def test_translations_get_only_what_is_left_of_the_budget(run, portal):
    originals = list(portal.pages)
    add_translation(portal, "pt")
    graph = run.graph("-s", "CONCURRENT_REQUESTS=1", max_pages=len(originals) + 2)
    assert sorted(portal.log[1:-1]) == sorted([*originals, "/sitemap.xml"])
    assert portal.log[-1].startswith("/pt/")
    assert len(facts(graph, S.credits)) == len(COURSES)


def test_a_start_page_may_only_offer_a_choice_of_languages(run, portal):
    add_translation(portal, "en")
    portal.pages["/"] = '<html lang="de"><h1>Quayside</h1>' + bullets(
        f'<a hreflang="{code}" href="/{code}/">{name}</a>'
        for code, name in (("de", "Deutsch"), ("en", "English"))
    )
    graph = run.graph()
    assert facts(graph, S.credits) == {(name, str(n)) for name, (n, _) in COURSES.items()}
    assert labels(graph, S.Teacher) == TEACHERS


def test_max_pages_is_a_budget(run, portal):
    done = run.crawl(max_pages=6)
    assert done.returncode == 0
    assert len(portal.log) == 1 + 6
    assert "max_pages=6 was reached" in done.output
    assert "give -a max_pages=60" in done.output


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_the_same_command_resumes(run, portal, tmp_path, how):
    reached, signalled = threading.Event(), threading.Event()
    path = "/teachers/yusuf-pendarves"
    html = portal.pages[path]
    portal.pages[path] = lambda: (reached.set(), signalled.wait(30), html)[-1]
    process = run.start_crawl("-s", "CONCURRENT_REQUESTS=1")
    assert reached.wait(60)
    process.send_signal(how)
    while how == signal.SIGINT and "Closing spider" not in process.stdout.readline():
        assert process.poll() is None
    signalled.set()
    if run.finish(process).returncode == 130:
        assert labels(Graph().parse(tmp_path / "out.nt"), S.Course) == sorted(COURSES)
    else:
        assert how == signal.SIGKILL
    portal.log.clear()
    assert len(facts(run.graph(), S.email)) == len(TEACHERS)
    assert "/courses/" not in portal.log
    run.graph()
    assert "/courses/" in portal.log


def test_a_collapse_keeps_the_earlier_graph_unless_forced(run, portal, tmp_path):
    many = COURSES | {f"Knots {c}{c}": (1, TEACHERS[0]) for c in "ABCDEFGHIJKLMNOPQRST"}
    portal.pages = school_pages(many)
    run.graph()
    earlier = (tmp_path / "out.nt").read_bytes()
    portal.pages = school_pages()
    done = run.crawl()
    assert done.returncode == 4
    assert "gave 9 entities, after 29 last time" in done.output
    assert (tmp_path / "out.nt").read_bytes() == earlier
    assert labels(run.graph(force="true"), S.Course) == sorted(COURSES)


def test_pages_that_fail_for_now_or_are_not_reached_keep_their_facts(run, portal):
    before = facts(run.graph(), S.credits)
    portal.pages["/courses/rope-making"] = Reply("Prove that you are human", 403)
    assert facts(run.graph(), S.credits) == before
    assert facts(run.graph(max_pages=3), S.credits) == before
    portal.pages["/courses/rope-making"] = Reply("Gone", 404)
    assert facts(run.graph(), S.credits) == before - {("Rope Making", "3")}


def test_a_portal_that_mostly_fails_is_a_failure_whatever_labels_are_added(run, portal, tmp_path):
    (tmp_path / "mine.ttl").write_text(SCHOOL.read_text())
    run.graph(ontology="mine.ttl")
    (tmp_path / "mine.ttl").write_text(SCHOOL.read_text() + ':Course rdfs:label "Module" .')
    for path in [path for path in portal.pages if path.count("/") == 2 and path[-1] != "/"]:
        portal.pages[path] = Reply("Prove that you are human", 403)
    done = run.crawl(ontology="mine.ttl", max_pages=999)
    assert done.returncode == 4
    assert "failed on 9 of its 13 pages (HTTP 403)" in done.output


def test_a_new_thing_never_takes_a_known_things_iri(run, tmp_path):
    (tmp_path / "known.ttl").write_text(f'<{ROPES}> a <{S.Teacher}> ; <{RDFS.label}> "R. Maker" .')
    graph = run.graph(known="known.ttl")
    assert labels(graph, S.Course) == sorted(COURSES)
    assert (ROPES, None, None) not in graph


def test_a_range_that_bounds_its_values_is_obeyed(run, tmp_path):
    bounded = "[ a rdfs:Datatype ; owl:onDatatype xsd:integer ; "
    bounded += "owl:withRestrictions ( [ xsd:maxInclusive 3 ] ) ]"
    (tmp_path / "mine.ttl").write_text(SCHOOL.read_text().replace("xsd:integer", bounded))
    assert facts(run.graph(ontology="mine.ttl"), S.credits) == {
        ("Rope Making", "3"),
        ("Sail Repair", "2"),
    }
