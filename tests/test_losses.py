"""Nothing that a portal still has is lost between two nights, and what it withdrew goes."""

import signal
import sqlite3
import time
from contextlib import closing

import pyoxigraph as ox
import pytest
from mockportal import (
    COURSES,
    SCHOOL,
    UNTHROTTLED,
    S,
    bullets,
    facts,
    labels,
    link,
    page,
    redirect,
    school_pages,
    slug,
)
from rdflib import RDFS, Graph

from ontocrawl.page.parser import parse_page
from ontocrawl.page.standins import has_lost_its_things

NOTICE = page("Huoltokatko", "<p>Palaamme pian asiaan.</p>")
FEWER = dict(list(COURSES.items())[1:])


def table(*names):
    rows = "".join(f"<tr><td>{name}<td>{len(name)}" for name in names)
    return f"<table><tr><th>Name<th>Credits{rows}</table>"


def listing(*names):
    return bullets(link(name, f"/c/{slug(name)}") for name in names)


THREE, OTHERS = list(COURSES)[:3], ["Net Mending", "Oar Carving", "Hull Caulking"]


@pytest.mark.parametrize(
    ("before", "now", "is_lost"),
    [
        (listing(*THREE), listing(THREE[0]), False),
        (listing(*THREE), listing(OTHERS[0]), False),
        (table(*THREE), table(*OTHERS), False),
        (table(*THREE), f"<section><h3>{'</h3><h3>'.join(THREE)}</h3></section>", False),
        ("<dl><dt>Credits<dd>13</dl>", "<dl><dt>Credits<dd>4</dl>", False),
        ("<p>Credits: 13</p>", "<p>Credits: 4</p><p>New!</p>", False),
        (
            "<dl><dt>Credits<dd>13<dt>Hours<dd>20</dl>",
            "<dl><dt>Credits<dd><a href=/4>4</a><dt>Hours<dd><a href=/8>8</a></dl>",
            False,
        ),
        (listing(*THREE), "<p>Ei tuloksia.</p>", True),
        (listing(*THREE), bullets([link("Etusivulle", "/")]), True),
        (table(*THREE), table().replace("</t", "<tr><td colspan=2>Virhe</t"), True),
        ("<dl><dt>Credits<dd>13</dl>", "<p>Tietokanta ei vastaa.</p>", True),
        ("<p>Credits: 13</p>", f"<p>{'Tietokanta ei vastaa, yritä myöhemmin. ' * 2}</p>", True),
        (table(*THREE), table(*OTHERS).replace("Name<th>Credits", "Palvelu<th>Tila"), True),
        (listing(*THREE), bullets(link(n, f"//status.example/{n}") for n in OTHERS), True),
        (table(*THREE) + listing("Sail Repair"), "<p>Virhe</p>" + listing("Sail Repair"), True),
    ],
)
def test_what_is_a_notice(before, now, is_lost):
    old, new = (
        parse_page(page("A", each), "https://a.example/").observation for each in (before, now)
    )
    assert has_lost_its_things(old, new, {*COURSES, "13", "11", "20"}, ()) is is_lost


def age_the_failing_pages(run):
    with closing(sqlite3.connect(next(run.folder.glob(".ontocrawl/*.sqlite")))) as db, db:
        db.execute("UPDATE visits SET read = '2001-01-01T00:00:00+00:00'")


@pytest.mark.parametrize("stand_in", [NOTICE, redirect("/"), redirect("/about")])
def test_a_notice_counts_as_last_read_until_it_persists(run, portal, stand_in):
    before = facts(run.graph(), S.credits)
    age_the_failing_pages(run)  # a long pause between two crawls is no persistence
    portal.pages["/courses/rope-making"] = stand_in
    done = run.crawl()
    assert f"as behind a notice:\n          {portal.url}/courses/rope-making\n" in done.output
    assert facts(Graph().parse(run.folder / "out.nt"), S.credits) == before
    assert facts(run.graph(), S.credits) == before - {("Rope Making", "3")}


def test_force_believes_it_at_once(run, portal):
    run.graph()
    portal.pages["/courses/rope-making"] = NOTICE
    assert "Rope Making" in dict(facts(run.graph(), S.credits))
    assert "Rope Making" in dict(facts(run.graph(), S.credits))
    assert "Rope Making" not in dict(facts(run.graph(force="true"), S.credits))


def test_a_page_that_others_are_sent_to_is_still_read_itself(run, portal):
    run.graph()
    portal.pages = school_pages(FEWER) | {"/teachers/": redirect("/courses/")}
    portal.pages["/"] = portal.pages["/"].replace(">Courses<", ">Ours<")
    assert labels(run.graph(), S.Course) == sorted(FEWER)


def test_a_page_whose_name_sounds_like_a_notice_is_read(run, portal):
    portal.pages = school_pages(COURSES | {"Access Denied": (9, "Oona Trevisick")})
    assert ("Access Denied", "9") in facts(run.graph(), S.credits)


def test_the_collapse_guard_spares_only_what_deny_explains(run, portal):
    many = {f"{name} {level}": COURSES[name] for name in COURSES for level in ("A", "B", "C")}
    portal.pages = school_pages(many)
    run.graph()
    portal.pages = school_pages(dict(list(many.items())[:2]))
    assert run.crawl(deny="/news/").returncode == 4
    assert labels(run.graph(deny="/courses/"), S.Course) == []


class Store:
    """A triple store that is kept up to date by `diff --sparql`."""

    def __init__(self, run):
        self._run, self._store = run, ox.Store()

    def update(self):
        self._store.update(self._run.ontocrawl("diff", "--sparql").output)
        quads = self._store.quads_for_pattern(None, ox.NamedNode(RDFS.label), None, None)
        return {quad.object.value for quad in quads} & COURSES.keys()


def test_editing_a_portals_url_retires_the_old_data(run, portal, elsewhere):
    def crawl(url):
        config = f'[portals.north]\nurl = "{url}"\nontology = "{SCHOOL}"\n'
        (run.folder / "portals.toml").write_text(config)
        done = run.ontocrawl("crawl", "--config", "portals.toml", "-o", "all.nt", *UNTHROTTLED)
        assert done.returncode == 0, done.output

    store, elsewhere.pages = Store(run), school_pages(FEWER)
    crawl(portal.url)
    assert store.update() == set(COURSES)
    crawl(elsewhere.url + "/about")
    assert store.update() == set(FEWER)
    run.ontocrawl("export", "-o", "export.nt")
    assert labels(Graph().parse(run.folder / "export.nt"), S.Course) == sorted(FEWER)
    assert len(list(run.folder.glob(".ontocrawl/reports/*"))) == 1


@pytest.mark.parametrize("is_applied", [False, True])
def test_a_night_whose_output_fails_stays_in_the_next_diff(run, portal, is_applied):
    def crawl(output):
        command = ("crawl", portal.url, "--ontology", SCHOOL, "-o", output, *UNTHROTTLED)
        return run.ontocrawl(*command).returncode

    (run.folder / "full.nt").symlink_to("/dev/full")
    store, (first, second, *rest) = Store(run), COURSES
    portal.pages = school_pages(FEWER)
    assert (crawl("out.nt"), store.update()) == (0, set(FEWER))
    portal.pages = school_pages({name: COURSES[name] for name in (first, *rest)})
    assert crawl("full.nt") == 5
    if is_applied:
        assert store.update() == {first, *rest}
    portal.pages = school_pages({name: COURSES[name] for name in rest})
    assert (crawl("out.nt"), store.update()) == (0, set(rest))
    assert f"- {second}" in run.ontocrawl("diff").output
    assert (crawl("out.nt"), run.ontocrawl("diff", "--sparql").output) == (0, "")


def test_ctrl_c_while_the_output_is_written_does_not_lose_it(run):
    (run.folder / "slow.py").write_text(
        "import asyncio, pathlib\n"
        "class Pipeline:\n"
        "    async def close_spider(self):\n"
        "        pathlib.Path('closing').touch()\n"
        "        await asyncio.sleep(1.5)\n"
    )
    crawl = run.start_crawl("-s", 'ITEM_PIPELINES={"slow.Pipeline": 300}')
    while not (run.folder / "closing").exists() and crawl.poll() is None:
        time.sleep(0.02)
    crawl.send_signal(signal.SIGINT)
    assert run.finish(crawl).returncode == 0, crawl.output
    assert labels(Graph().parse(run.folder / "out.nt"), S.Course) == sorted(COURSES)


@pytest.mark.parametrize(
    "filler", ["<li>x" * 160_000, "<pre>" + "x\n" * 160_000], ids=["tags", "lines"]
)
def test_a_dense_page_is_refused_with_a_warning(run, portal, filler):
    portal.pages["/about"] = page("About", filler)
    done = run.crawl()
    assert done.returncode == 0
    assert "/about was not read: more tags than ONTOCRAWL_MAX_TAGS" in done.output
