"""Night after night: conditional requests, differences, reports, and portals that fail."""

import hashlib
import json
import sqlite3
from contextlib import closing

import pyoxigraph as ox
import pytest
from mockportal import (
    COURSES,
    SCHOOL,
    UNTHROTTLED,
    Reply,
    S,
    facts,
    labels,
    page,
    redirect,
    school_pages,
    slug,
)
from rdflib import Dataset, Graph, URIRef

from ontocrawl.graph.update import sparql_update
from ontocrawl.items import Entity

NEXT_YEAR = {name: value for name, value in COURSES.items() if name != "Sail Repair"}
NEXT_YEAR |= {"Rope Making": (4, "Oona Trevisick"), "Net Mending": (1, "Zoë Marchetti")}


def with_validators(portal, pages, validator, condition):
    """Returns the list of the pages that were sent in full."""
    sent, portal.pages = [], {}

    def answer(path):
        if not isinstance(html := pages.get(path, Reply(status=404)), str):
            return html
        tag = f'"{hashlib.sha256(html.encode()).hexdigest()}"'
        if portal.headers_of_this_thread()[condition] == tag:
            return Reply(status=304)
        sent.append(path)
        return Reply(html, headers={validator: tag})

    portal.fallback = answer
    return sent


@pytest.mark.parametrize(
    "names", [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
def test_only_changed_pages_are_sent_again(run, portal, names):
    moved = {"/teachers/": redirect("/staff/"), "/staff/": school_pages()["/teachers/"]}
    with_validators(portal, school_pages() | moved, *names)
    run.graph()
    for expected in (["/courses/", "/courses/net-mending", "/courses/rope-making"], []):
        sent = with_validators(portal, school_pages(NEXT_YEAR) | moved, *names)
        graph = run.graph()
        assert sorted(sent) == expected
        assert facts(graph, S.credits) == {(n, str(c)) for n, (c, _) in NEXT_YEAR.items()}
    run.graph(fresh="true")
    assert "/staff/" in sent


def test_without_validators_only_changed_pages_are_read_again(run, portal):
    run.graph()
    portal.pages["/courses/rope-making"] = portal.pages["/courses/rope-making"].replace(
        ">3<", ">4<"
    )
    done = run.crawl()
    assert f"{len(portal.pages) - 1} of them had not changed" in done.output
    assert not any("If-None-Match" in each for each in portal.headers)
    assert ("Rope Making", "4") in facts(Graph().parse(run.folder / "out.nt"), S.credits)


def test_diff_tells_the_changes_and_updates_a_store(run, portal):
    def update(*options):
        done = run.ontocrawl("diff", "--sparql", "--graph", "urn:x:school", *options)
        store.update(done.output)
        held = store.quads_for_pattern(None, None, None, ox.NamedNode("urn:x:school"))
        return {str(quad.triple) for quad in held}

    def instances():
        quads = ox.parse(path=run.folder / "out.nt")
        return {str(q.triple) for q in quads if str(q.subject).startswith("<urn:ontocrawl:127")}

    store = ox.Store()
    run.graph()
    assert update() == instances()
    store.update("INSERT { GRAPH <urn:x:other> { ?s ?p ?o } } WHERE { GRAPH ?g { ?s ?p ?o } }")
    others = len(store) // 2
    portal.pages = school_pages(NEXT_YEAR)
    run.graph()
    assert update() == instances() == update("--replace")
    assert len(store) == others + len(instances())
    told = run.ontocrawl("diff").output
    assert "+ Net Mending (Course)\n- Sail Repair (Course)\n" in told
    assert "~ Rope Making (Course)\n    - credits: 3\n    + credits: 4\n" in told
    data = json.loads(run.ontocrawl("diff", "--json").output)
    assert [each["label"] for each in data["gone"]] == ["Sail Repair"]


def test_text_stays_text_in_an_update():
    label = 'a\\u0022 } } ; DROP ALL ; # "\n\\U0000005C'
    update = "\n".join(sparql_update([], [Entity("urn:x:a", "urn:x:C", label)], "urn:x:g"))
    store, dataset = ox.Store(), Dataset()
    store.update(update)
    dataset.update(update)
    assert label in {quad.object.value for quad in store}
    assert label in set(map(str, dataset.graph(URIRef("urn:x:g")).objects()))


@pytest.mark.parametrize(
    "failure",
    [
        Reply(page("Service Unavailable")),
        Reply(""),
        Reply(status=403),
        redirect("/courses/rope-making"),
        redirect("http://127.0.0.1:9/sign-on"),
        Reply('{"error": "slow down"}', headers={"Content-Type": "application/json"}),
        "<b>Fatal error</b>: too many connections",
    ],
    ids=["notice", "empty", "forbidden", "loop", "elsewhere", "data", "crash"],
)
def test_a_page_that_fails_keeps_its_facts_for_a_month(run, portal, failure):
    run.graph()
    portal.pages["/courses/rope-making"] = failure
    assert ("Rope Making", "3") in facts(run.graph(), S.credits)
    with closing(sqlite3.connect(next(run.folder.glob(".ontocrawl/*.sqlite")))) as db, db:
        db.execute("UPDATE visits SET read = '2001-01-01T00:00:00+00:00' WHERE problem != ''")
    assert "Rope Making" not in dict(facts(run.graph(), S.credits))


@pytest.mark.parametrize(
    "target",
    [Reply(status=503), page("Log in", "<input type=password>"), page("Ours")],
    ids=["down", "login", "another page"],
)
def test_pages_that_redirect_to_a_place_without_their_things_keep_them(run, portal, target):
    before = facts(run.graph(), S.credits)
    portal.pages |= {f"/courses/{slug(name)}": redirect("/hub") for name in list(COURSES)[:2]}
    portal.pages["/hub"] = target
    assert facts(run.graph(), S.credits) == before


@pytest.mark.parametrize(("status", "kept"), [(503, True), (200, True), (404, False)])
def test_a_failing_sitemap_keeps_the_pages_that_it_led_to(run, portal, status, kept):
    portal.pages["/courses/net-mending"] = school_pages(NEXT_YEAR)["/courses/net-mending"]
    listed = f"<urlset><url><loc>{portal.url}/courses/net-mending</loc></url></urlset>"
    portal.pages["/sitemap.xml"] = Reply(listed, headers={"Content-Type": "application/xml"})
    assert "Net Mending" in labels(run.graph(), S.Course)
    portal.pages["/sitemap.xml"] = Reply("<p>Back soon", status)
    assert ("Net Mending" in labels(run.graph(), S.Course)) is kept


def test_one_portals_failure_changes_nothing_for_the_others(run, portal, elsewhere, tmp_path):
    elsewhere.pages = school_pages({"Net Mending": (1, "Zoë Marchetti"), **COURSES})
    (tmp_path / "portals.toml").write_text(
        f'[defaults]\nontology = "{SCHOOL}"\n[portals.north]\nurl = "{portal.url}"\n'
        f'[portals.south]\nurl = "{elsewhere.url}"\nheaders = "X-Key: ${{KEY}}"\n'
    )

    def crawl():
        done = run.ontocrawl("crawl", "--config", "portals.toml", "-o", "all.nt", *UNTHROTTLED)
        reports = (json.loads(path.read_text()) for path in tmp_path.glob(".ontocrawl/reports/*"))
        states = {report["portal"]: (report["status"], report["exit_code"]) for report in reports}
        return done.returncode, states, (tmp_path / "all.nt").read_text()

    run.env["KEY"] = "open"
    code, states, whole = crawl()
    assert (code, states) == (0, {"north": ("ok", 0), "south": ("ok", 0)})
    assert "Net Mending" in labels(Graph().parse(data=whole), S.Course)
    elsewhere.pages = {"/": page("Welcome")}
    assert crawl() == (4, {"north": ("ok", 0), "south": ("failed", 4)}, whole)
    del run.env["KEY"]
    assert crawl() == (2, {"north": ("ok", 0), "south": ("failed", 2)}, whole)
    next(tmp_path.glob(".ontocrawl/south*.sqlite")).write_bytes(b"damaged" * 999)
    run.env["KEY"] = "open"
    assert crawl() == (5, {"north": ("ok", 0), "south": ("failed", 5)}, whole)


def test_a_workspace_that_fills_the_disk_fails_clearly_and_resumes(run, portal):
    run.graph()
    earlier = (run.folder / "out.nt").read_bytes()
    portal.pages = school_pages(NEXT_YEAR)
    done = run.finish(run.start_crawl(file_limit=40_000))
    assert (done.returncode, "cannot use the workspace file" in done.output) == (5, True)
    assert ("Traceback" in done.output, (run.folder / "out.nt").read_bytes()) == (False, earlier)
    assert labels(run.graph(), S.Course) == sorted(NEXT_YEAR)


def test_a_damaged_page_in_the_workspace_gives_a_clear_error(run):
    run.graph()
    with closing(sqlite3.connect(next(run.folder.glob(".ontocrawl/*.sqlite")))) as db, db:
        db.execute("UPDATE visits SET observation = x'0102'")
    for done in (run.crawl(max_pages=2), run.ontocrawl("collections")):
        assert (done.returncode, "it is damaged" in done.output, "Traceback" in done.output) == (
            5,
            True,
            False,
        )
